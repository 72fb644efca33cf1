"""`tieout rulebook`."""

from pathlib import Path
from typing import Annotated

import typer

from tieout.checks import all_checks
from tieout.core.errors import UsageError
from tieout.core.files import whole_file
from tieout.core.results import Row, Section
from tieout.core.rulebooks import INVENTED_NOTICE
from tieout.intake.text import decode, text_document
from tieout.pipeline.rulebooks import load_rulebook, rulebook_path, shipped_rulebooks
from tieout.report.display import safe
from tieout.report.terminal import open_console, print_section

app = typer.Typer(no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME|FILE", help="As `rulebook list` names it.")]


@app.callback()
def rulebook() -> None:
    """List, read and copy the rulebooks."""


@app.command("list")
def list_rulebooks() -> None:
    """List the rulebooks that come with tieout."""
    rows = []
    for name in shipped_rulebooks():
        book = load_rulebook(name)
        check = all_checks()[book.check]
        uses = {check.sample_rulebook: "sample layout", check.default_rulebook: "default"}
        rows.append(Row((name + " *" * book.invented, book.check, uses.get(name), book.title)))
    columns = ("Name", "Check", "Used as", "Title")
    print_section(
        open_console(), Section("Rulebooks", columns, tuple(rows), f"* {INVENTED_NOTICE}")
    )


@app.command()
def show(name: Name) -> None:
    """Print a rulebook with its comments, after validating it."""
    stamp = load_rulebook(name).stamp
    print(
        safe(f"# {stamp.name}, digest {stamp.digest}. {INVENTED_NOTICE * stamp.invented}").strip()
    )
    for line in text_document(name, decode(name, rulebook_path(name).read_bytes())).lines:
        print(safe(line))


@app.command()
def copy(
    name: Name,
    destination: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="[default: NAME.toml]")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="The same as FILE.")
    ] = None,
) -> None:
    """Copy a rulebook to a file that you can edit and give to --rulebook."""
    original = rulebook_path(name)
    target = destination or output or Path()
    if target.is_dir():
        target /= original.name
    if target.exists():
        raise UsageError(f"{target} already exists. Name a new file.")
    with whole_file(target, private=False) as stream:
        stream.write(original.read_bytes())
    print(safe(f"Wrote {target}. Use it with --rulebook {target}"))
