"""`tieout demo`."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from tieout.cli.output import choose_format, deliver, progress_for
from tieout.cli.progress import say
from tieout.core.errors import UsageError
from tieout.intake.sources import Source
from tieout.pipeline.demo import DEMO_AS_AT, example_sources, examples_folder
from tieout.pipeline.options import Options
from tieout.pipeline.run import Run

app = typer.Typer()

_EXPORTS = "examples/exports/"
_NEXT = f"""
All of these documents are invented. Try next:

  tieout demo --show borrower       worksheets, with the line behind each figure
  tieout demo -o report.html        summaries, and worksheets with their sources
  tieout serve --demo               the review desk, in your browser
  tieout demo --copy examples       the files themselves, to look at and change
  tieout check FOLDER --as-at DATE  your own files (the demo uses {DEMO_AS_AT})"""


@app.command()
def demo(
    format: Annotated[str | None, typer.Option("--format", "-f", help="As for check.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="As for check.")
    ] = None,
    show: Annotated[
        list[str] | None, typer.Option(metavar="ID|KIND|all", help="As for check.")
    ] = None,
    copy: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Copy the examples here instead.")
    ] = None,
) -> None:
    """Check a few invented documents of each kind."""
    if copy is not None:
        if copy.exists():
            raise UsageError(f"{copy} already exists. Name a new folder.")
        shutil.copytree(examples_folder(), copy)
        say(f"Copied. Check them with: tieout check {copy} --as-at {DEMO_AS_AT}")
        return
    format = choose_format(format, output)
    bar = progress_for(format, output)
    sources, options = example_sources(), Options(as_at=DEMO_AS_AT, today=DEMO_AS_AT)
    is_tour = format == "table" and output is None and not show
    if is_tour:
        _show_an_export([s for s in sources if s.name.startswith(_EXPORTS)], options)
    run = Run(sources, options, bar)
    deliver(run, bar, format, output, show or (), summary=not is_tour)
    if is_tour:
        print(_NEXT)
    raise typer.Exit(1 if run.counts["unreadable"] else 0)


def _show_an_export(sources: Sequence[Source], options: Options) -> None:
    from tieout.report.inspection import print_accounts
    from tieout.report.terminal import open_console

    print("How a raw export is read, as `tieout inspect` shows it:\n", flush=True)
    print_accounts(open_console(None), Run(sources, options).inspect()[:1])
    print("What all the examples come to, as `tieout check` shows it:\n", flush=True)
