"""`tieout map`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from tieout.cli import options as shared
from tieout.cli.progress import say
from tieout.core.errors import TieoutError, Unreadable, UsageError
from tieout.core.files import whole_file
from tieout.intake.documents import is_paged
from tieout.intake.sources import find_sources, identity_of, unpack
from tieout.pipeline.maps import starter_map, survey
from tieout.pipeline.options import Options, context_of
from tieout.pipeline.parsing import Parser
from tieout.tables import Document, Intake, open_documents

app = typer.Typer(no_args_is_help=True)


@app.callback()
def maps() -> None:
    """Tell tieout your own names for columns and codes."""


@app.command()
def init(
    paths: shared.Paths,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the map here.")
    ] = None,
    map_file: Annotated[
        Path | None,
        typer.Option("--map", metavar="FILE", help="Go on from this map, and add what it reveals."),
    ] = None,
) -> None:
    """Write a starter map from the headings and codes of your tables."""
    if (
        output
        and output.exists()
        and not (map_file and identity_of(map_file) == identity_of(output))
    ):
        raise UsageError(f"{output} already exists. To add to it, also give --map {output}.")
    intake = Parser(context_of(Options(names=shared.names_from(map_file)))).intake
    surveys = survey(_documents(paths, intake), intake)
    if not surveys:
        raise TieoutError("None of these files is a table with a row of headings.")
    starter = starter_map(surveys, intake.specs, intake.names).encode()
    if output is None:
        sys.stdout.buffer.write(starter)
        return
    with whole_file(output) as stream:
        stream.write(starter)
    say(f"Wrote {output}. Fill in its blanks, then add --map {output} to `tieout check`.")


def _documents(paths: list[str], intake: Intake) -> Iterator[Document]:
    for member, data in (pair for source in find_sources(paths) for pair in unpack(source)):
        try:
            if isinstance(data, Unreadable):
                raise data
            yield from [] if is_paged(data) else open_documents(member.name, data, intake)
        except Unreadable as error:
            say(f"Warning: {error}")
