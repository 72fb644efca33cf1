"""`tieout check`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tieout.api import start
from tieout.cli import options as shared
from tieout.cli.output import FORMATS, choose_format, deliver, progress_for
from tieout.cli.progress import say
from tieout.core.errors import Unreadable, UsageError
from tieout.core.results import Status
from tieout.core.words import counted
from tieout.intake.sources import Source, find_sources, identity_of
from tieout.pipeline.collector import only_run
from tieout.pipeline.options import Options, context_of
from tieout.pipeline.parsing import FileToParse, Parser
from tieout.pipeline.run import Run
from tieout.readers import DEFAULT_READER

app = typer.Typer()

_FAILING: dict[str | None, tuple[Status, ...]] = {
    None: (),
    "attention": ("attention", "undecided"),
    "undecided": ("undecided",),
}


@app.command()
def check(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH...", help="Files, folders and .zip archives, in any mix."),
    ] = None,
    format: Annotated[
        str | None,
        Option(
            "--format",
            "-f",
            metavar="|".join(FORMATS),
            help="[default: table, or by the suffix of -o]",
        ),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the results here.")
    ] = None,
    show: Annotated[
        list[str] | None,
        Option(metavar="ID|KIND|all", help="Print these worksheets in place of the queue."),
    ] = None,
    list_name: Annotated[
        str | None,
        Option(
            "--list",
            metavar="NAME",
            help="Write one list of the summary as CSV, such as a book's corrections.",
        ),
    ] = None,
    rulebook: shared.Rulebooks = None,
    settings: shared.Settings = None,
    reader: shared.ReaderName = DEFAULT_READER,
    as_at: shared.AsAt = None,
    covers: shared.Covers = None,
    map_file: shared.MapFile = None,
    date_order: shared.DateOrder = None,
    decimal_mark: shared.DecimalMark = None,
    encoding: shared.Encoding = None,
    password: shared.Passwords = None,
    schema: Annotated[
        str | None, Option(metavar="FILE", help="FinCEN's XSD, to validate CTR batches against.")
    ] = None,
    patterns: Annotated[
        bool, Option("--patterns", help="Add the confidential list of patterns in a cage log.")
    ] = False,
    only_unsure: Annotated[
        bool, Option("--only-unsure", help="Send the LLM only what the local reader is unsure of.")
    ] = False,
    send_unknown: Annotated[
        bool, Option("--send-unknown", help="Send the LLM whole documents of unknown layout.")
    ] = False,
    jobs: shared.Jobs = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Share the work out on this Dask cluster.")
    ] = None,
    fail_on: Annotated[
        str | None,
        Option(
            metavar="attention|undecided", help="Exit with 3 if a result is at least this urgent."
        ),
    ] = None,
    workspace: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Add the files to this workspace, and give all its results. PATH may be left out.",
        ),
    ] = None,
    save: Annotated[
        bool, Option("--save", help='Add the files to the workspace "default", for the desk.')
    ] = False,
) -> None:
    """Check pay stubs, cash reports and instalment plans.

    Each file is known by its content. One result prints as a worksheet, and several as a queue.

    Exit status: 2 a wrong call, setting or rulebook; 1 something was unreadable or nothing could
    be checked; 3 --fail-on was met; otherwise 0, whatever was found.
    """
    if not paths and workspace is None:
        raise UsageError(
            "Give the files or folders to check, or a workspace with --workspace NAME."
        )
    kept = save or workspace is not None
    if fail_on not in _FAILING:
        raise UsageError(f'--fail-on is attention or undecided, not "{fail_on}".')
    format = choose_format(format or ("csv" if list_name else None), output)
    if list_name and (format != "csv" or (output and output.suffix.lower() == ".xlsx")):
        raise UsageError("--list writes CSV. A workbook has each list as a sheet without it.")
    if show and format != "table":
        raise UsageError("--show goes with the table format. The other formats hold every result.")
    options = replace(
        shared.options_from(
            rulebook, settings, as_at, covers, map_file, date_order, decimal_mark, password
        ),
        encoding=encoding,
        patterns=patterns,
        worksheets=format != "csv" or bool(list_name),
        reader=reader,
        only_unsure=only_unsure,
        send_unknown=send_unknown,
        jobs=jobs,
        cluster=cluster,
    )
    given = [*(paths or ()), *filter(None, [schema])]
    sources = find_sources(given)
    if output is not None and output.is_file():
        sources = _without_old_report(sources, output, options)
    bar = progress_for(format, output)
    run = start(sources if given else None, options, bar, save=save, workspace=workspace)
    with only_run():
        deliver(run, bar, format, output, show or (), list_name)
    if kept:
        _say_what_changed(run)
    raise typer.Exit(_exit_status(run, _FAILING[fail_on], had_paths=bool(given)))


def _say_what_changed(run: Run) -> None:
    from tieout.cli.workspace import told
    from tieout.store.saving import SavedRun

    if not isinstance(run, SavedRun) or run.added is None:
        return
    batch, new = run.added.batch, run.added.new_files
    done = f"Saved {counted(new, 'file')} in the workspace {run.workspace.name}"
    if batch.for_all_files:
        done = f"Kept the options for the workspace {run.workspace.name}"
    elif batch.files > new:
        done += f", which held {batch.files - new:,} already"
    for line in told(f"{done}.", batch, run.changes):
        say(line)


def _without_old_report(sources: list[Source], output: Path, options: Options) -> list[Source]:
    """Leaves an earlier output out of the inputs. Refuses to replace a real input."""
    identity = identity_of(output)
    for source in sources:
        if source.identity == identity and _is_real_input(source, options):
            raise UsageError(f"{output} is one of the files to check. Write the results elsewhere.")
    return [source for source in sources if source.identity != identity]


def _is_real_input(source: Source, options: Options) -> bool:
    try:
        job = FileToParse(source.name, source.read(), source.named)
    except Unreadable:
        return False
    [parsed] = Parser(context_of(replace(options, settings={}))).parse_all([job])
    is_table = any(table.match.complete for table in parsed.tables)
    return source.named or is_table or any(owner for owner, _ in parsed.items)


def _exit_status(run: Run, failing: tuple[Status, ...], *, had_paths: bool) -> int:
    if run.counts["unreadable"]:
        return 1
    if had_paths and run.files_known <= 0:
        say("Nothing could be checked: no file is a document or table that tieout knows.")
        return 1
    return 3 if any(run.counts[status] for status in failing) else 0
