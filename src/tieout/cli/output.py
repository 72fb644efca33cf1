"""Where a run's results go, and in which format."""

import errno
import io
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

import typer

from tieout.cli.progress import ProgressBar, say
from tieout.core.errors import UsageError
from tieout.core.files import whole_file
from tieout.core.results import Result
from tieout.core.words import listed
from tieout.pipeline.reopen import Originals
from tieout.pipeline.run import Run
from tieout.report import FILE_FORMATS, RunInfo, writer_of
from tieout.report.display import totals

FORMATS = ("table", *FILE_FORMATS)
_SUFFIXES = {".txt": "table", ".htm": "html", ".ndjson": "jsonl"} | {
    f".{f}": f for f in FILE_FORMATS
}
_CLOSED_PIPE = 141


def choose_format(format: str | None, output: Path | None) -> str:
    if format is None and output is not None and output.suffix.lower() not in _SUFFIXES:
        raise UsageError(
            f"The name {output} gives no format. Add --format {listed(FORMATS, 'or')}."
        )
    chosen = (format or (_SUFFIXES[output.suffix.lower()] if output else "table")).lower()
    if chosen not in FORMATS:
        raise UsageError(f'--format is {listed(FORMATS, "or")}, not "{format}".')
    if chosen == "xlsx" and output is None and sys.stdout.isatty():
        raise UsageError("A workbook cannot be shown in a terminal. Add -o FILE.xlsx.")
    return chosen


def progress_for(format: str, output: Path | None) -> ProgressBar:
    """The progress bar, hidden where the results themselves stream to the terminal."""
    return ProgressBar(shown=not (format == "jsonl" and output is None and sys.stdout.isatty()))


def deliver(
    run: Run,
    bar: ProgressBar,
    format: str,
    output: Path | None,
    wanted: Sequence[str] = (),
    list_name: str | None = None,
    *,
    summary: bool = True,
) -> None:
    """Run the check, and write its results to the file or to standard output.

    `wanted` names the worksheets of `--show`, and `list_name` the list of `--list`.
    """
    sections = run.summary if summary else ()
    about = RunInfo(run.notices, sections, Originals(run), for_excel=output is not None)
    with closed_pipe_ends_quietly(), ExitStack() as progress, _destination(output) as stream:
        writer = writer_of(format) if format != "table" and list_name is None else None
        made = run.rendered(writer.render) if writer and writer.render else run
        watched = _until_done(made, progress, bar)
        if list_name is not None:
            _write_list(list_name, watched, stream, about)
        elif writer is None:
            _write_table(watched, stream if output else None, about, wanted)
        else:
            writer.write(watched, stream, about)
        stream.flush()
    run.finish()
    if output is not None:
        say(f"Wrote {output}. {totals(run.counts)}.")


def _until_done(results: Iterable[Any], progress: ExitStack, bar: ProgressBar) -> Iterator[Any]:
    """Shows the bar while the results come, and removes it before they are printed."""
    progress.enter_context(bar)
    yield from results
    progress.close()


def _destination(output: Path | None) -> AbstractContextManager[BinaryIO]:
    return whole_file(output) if output else nullcontext(sys.stdout.buffer)


def _write_list(name: str, results: Iterable[Result], stream: BinaryIO, about: RunInfo) -> None:
    from tieout.report.csv_file import write_list

    deque(results, maxlen=0)
    lists = {section.name: section for section in about.summary if section.name}
    if name not in lists:
        given = f"only {listed(lists)}" if lists else "nor any other"
        raise UsageError(f'These files give no list "{name}", {given}.')
    write_list(lists[name], stream, about)


def _write_table(
    results: Iterable[Result], stream: BinaryIO | None, about: RunInfo, wanted: Sequence[str]
) -> None:
    from tieout.report.queue import print_results
    from tieout.report.terminal import open_console

    text = io.TextIOWrapper(stream, "utf-8", errors="replace") if stream else None
    print_results(open_console(text), results, about, wanted)
    if text:
        text.detach()


@contextmanager
def closed_pipe_ends_quietly() -> Iterator[None]:
    """Exit without a message when the output's reader has gone, as `head` does."""
    try:
        yield
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.errno != errno.EPIPE and not (os.name == "nt" and error.errno == errno.EINVAL):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(_CLOSED_PIPE) from error
