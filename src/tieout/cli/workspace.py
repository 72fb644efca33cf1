"""`tieout workspace`. The store is imported inside each command, so that help starts at once."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from tieout.cli import options as shared
from tieout.cli.progress import say
from tieout.core.errors import UsageError
from tieout.core.words import counted, listed, some_of
from tieout.readers import DEFAULT_READER
from tieout.report.display import safe, totals

if TYPE_CHECKING:
    from tieout.store.batches import Batch
    from tieout.store.database import Store
    from tieout.store.overview import FileShown, ResultChange

app = typer.Typer(no_args_is_help=True)

Name = Annotated[str, Argument(metavar="NAME", help="The workspace's name.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]

_DAY = "%Y-%m-%d"
_CHANGES = ("new", "changed", "resolved")
_FIELDS_LISTED = _FILES_LISTED = 3
_LONGEST_VALUE = 24
_CHANGES_LISTED = 12


@app.callback()
def workspace() -> None:
    """Look after workspaces. `tieout check PATH --workspace NAME` makes one and adds to it."""


@app.command("list")
def list_workspaces() -> None:
    """List the workspaces, with their files and results counted."""
    from tieout.store import overview
    from tieout.store.database import open_store
    from tieout.store.workspaces import all_workspaces

    with open_store() as store, store.reading() as connection:
        found = all_workspaces(connection)
        counts = overview.counts_by_workspace(connection)
        files = overview.files_by_workspace(connection)
    width = max((len(name) for _, name in found), default=0)
    for number, name in found:
        print(safe(f"{name:<{width}}  {counted(files[number], 'file')}. {totals(counts[number])}."))
    if not found:
        print("There are no workspaces. `tieout check PATH --workspace NAME` makes one.")


@app.command()
def show(name: Name) -> None:
    """Show a workspace's files, the options in force for each group of them, and its counts."""
    from tieout.store import overview
    from tieout.store.batches import unfinished_batches
    from tieout.store.changing import options_for_all
    from tieout.store.database import open_store
    from tieout.store.groups import groups_in
    from tieout.store.recipe import Recipe
    from tieout.store.workspaces import get_workspace

    with open_store() as store, store.reading() as connection:
        found = get_workspace(connection, name)
        counts = overview.counts_by_workspace(connection)[found.number]
        files = overview.files_shown(connection, found.number)
        groups = groups_in(connection, found.number)
        for_all = options_for_all(connection, found, Recipe(today=date.today()))
        waiting = unfinished_batches(connection, found.number)
    lines = [f"{found.name}: {counted(len(files), 'file')}. {totals(counts)}."]
    if not for_all.says_nothing:
        lines += [f"For all files: {_options(for_all.shown())}"]
    by_group: dict[int | None, list[str]] = {}
    for file in files:
        by_group.setdefault(file.group, []).append(f"  {file.name}  ({_about(file)})")
    for position, group in enumerate(groups, 1):
        heading = f"Group {position}: {_options(group.recipe.shown()) or 'no options'}"
        lines += ["", heading, *by_group.pop(group.number, ())]
    if rest := [line for some in by_group.values() for line in some]:
        lines += ["", "Not yet checked, or replaced before there were workspaces:", *rest]
    if waiting:
        lines += ["", f"A change is unfinished. `tieout check --workspace {name}` finishes it."]
    print("\n".join(map(safe, lines)))


@app.command()
def remove(
    name: Name,
    file: Annotated[str, Argument(metavar="FILE", help="As `workspace show` lists it.")],
    yes: Yes = False,
) -> None:
    """Take one file out for good. The results are then as if it had never come."""
    from tieout.store import changing
    from tieout.store.audit import local_person
    from tieout.store.database import open_store
    from tieout.store.workspaces import get_workspace

    with open_store() as store:
        with store.reading() as connection:
            found = get_workspace(connection, name)
            held = changing.find_file(connection, found, file)
        _confirm(f"Remove {held.name} from {found.name}, with the history that quotes it?", yes)
        with store.writing() as connection:
            batch = changing.remove_files(connection, found, [held], local_person())
        batch = changing.work_up_to(store, batch)
        _print_changes(store, batch, f"Removed {held.name} from {found.name}.")


@app.command()
def redate(
    name: Name,
    wrong: Annotated[datetime, Argument(metavar="WRONG", formats=[_DAY], help="As it was typed.")],
    right: Annotated[datetime, Argument(metavar="RIGHT", formats=[_DAY], help="As in 2026-09-30.")],
) -> None:
    """Correct a mistyped --as-at or --covers date, as if the right one had been given."""
    from tieout.store import changing
    from tieout.store.audit import local_person
    from tieout.store.database import open_store
    from tieout.store.recipe import Recipe
    from tieout.store.workspaces import get_workspace

    with open_store() as store:
        with store.writing() as connection:
            found, now = get_workspace(connection, name), Recipe(today=date.today())
            days = wrong.date(), right.date()
            batch = changing.correct_date(connection, found, *days, now, local_person())
        batch = changing.work_up_to(store, batch)
        _print_changes(store, batch, f"{batch.label}.")


@app.command()
def delete(name: Name, yes: Yes = False) -> None:
    """Delete a workspace for good, with its files, results and people's decisions."""
    from tieout.store.audit import local_person
    from tieout.store.changing import delete_workspace
    from tieout.store.database import open_store
    from tieout.store.files import files_in
    from tieout.store.workspaces import get_workspace

    with open_store() as store:
        with store.reading() as connection:
            found = get_workspace(connection, name)
            files = counted(len(files_in(connection, found.number)), "file")
        _confirm(f"Delete {found.name}, with its {files} and all decisions on them?", yes)
        delete_workspace(store, found, local_person())
    print(safe(f"Deleted {found.name}, with its {files}."))


@app.command()
def watch(
    name: Name,
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Folders within it count too.")],
    rulebook: shared.Rulebooks = None,
    settings: shared.Settings = None,
    reader: shared.ReaderName = DEFAULT_READER,
    as_at: Annotated[
        str | None,
        Option("--as-at", metavar="DATE|today", help='"today" is the day on which a file arrives.'),
    ] = None,
    map_file: shared.MapFile = None,
    date_order: shared.DateOrder = None,
    decimal_mark: shared.DecimalMark = None,
    encoding: shared.Encoding = None,
    password: shared.Passwords = None,
) -> None:
    """Add a folder's files, and then each that arrives, once it is completely written."""
    from tieout.pipeline.run import Run
    from tieout.store.audit import local_person
    from tieout.store.changing import check_settings
    from tieout.store.database import open_store
    from tieout.store.recipe import recipe_of
    from tieout.store.watching import Inbox, arrivals
    from tieout.store.workspaces import ensure_workspace

    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.")
    day = None if as_at == "today" else as_at
    options = shared.options_from(
        rulebook, settings, day, None, map_file, date_order, decimal_mark, password
    )
    options = replace(options, reader=reader, encoding=encoding)
    Run((), replace(options, settings={}))
    recipe = recipe_of(options)
    with open_store() as store:
        if store.path and folder.resolve() in store.path.resolve().parents:
            raise UsageError(f"{folder} holds the store itself. Watch another folder.")
        with store.writing() as connection:
            found = ensure_workspace(connection, name)
            check_settings(connection, found, recipe)
        inbox = Inbox(store, found, local_person())
        print(safe(f"Watching {folder} for {found.name}. Press Ctrl+C to stop."), flush=True)
        for sources in filter(None, map(inbox.new_among, arrivals(folder))):
            days = {"today": date.today()} | ({"as_at": date.today()} if as_at == "today" else {})
            try:
                batch = inbox.add(sources, recipe.model_copy(update=days), options.passwords)
            except UsageError as error:
                say(f"Warning: {error}")
                continue
            names = some_of((source.name for source in sources), _FILES_LISTED)
            _print_changes(store, batch, f"Added {names}.")


def _print_changes(store: "Store", batch: "Batch", done: str) -> None:
    from tieout.store.overview import changes_of

    with store.reading() as connection:
        changes = changes_of(connection, batch.number, _CHANGES_LISTED)
    print("\n".join(map(safe, told(done, batch, changes))), flush=True)


def told(done: str, batch: "Batch", changes: Sequence["ResultChange"]) -> list[str]:
    """The lines that say what a batch changed, and why."""
    counts = [f"{batch.changes[kind]:,} {kind}" for kind in _CHANGES if batch.changes.get(kind)]
    lines = [f"{done} Results: {listed(counts)}." if counts else f"{done} No outcome changed."]
    # Where all is new, the results themselves say as much.
    if batch.changes.keys() == {"new"} and batch.changes["new"] == sum(batch.counts.values()):
        return lines
    lines += [f"  {change.change:<8}  {change.id}: {_what(change)}" for change in changes]
    if (more := sum(batch.changes.values()) - len(changes)) > 0:
        lines += [f"  and {more:,} more, which the review desk lists"]
    return lines


def _what(change: "ResultChange") -> str:
    status = change.summary.removeprefix("New: ").partition(";")[0].lower()
    moved = [
        f"{name} {_stated(before)} to {_stated(after)}"
        for name, before, after in change.fields
        if max(len(str(before)), len(str(after))) <= _LONGEST_VALUE
        and not any(isinstance(value, list | dict | bool) for value in (before, after))
    ]
    what = ", ".join([status, *moved[:_FIELDS_LISTED]])
    return f"{what}; because {listed(change.why)}" if change.why else what


def _stated(value: object) -> object:
    return "none" if value in (None, "") else value


def _about(file: "FileShown") -> str:
    read_as = dict.fromkeys(str(line["read_as"]) for line in file.account if line.get("read_as"))
    added = f"added {file.added_at.astimezone():%Y-%m-%d} by {file.added_by}"
    return "; ".join(filter(None, (", ".join(read_as), added)))


def _options(shown: Mapping[str, Any]) -> str:
    """The options as they would be typed."""
    words = []
    for name, value in shown.items():
        flag = f"--{name.replace('_', '-')}"
        if name == "set":
            texts = {k: v if isinstance(v, str) else json.dumps(v) for k, v in value.items()}
            words += [f"--set {key}={text}" for key, text in texts.items()]
        elif name == "rulebook":
            words += [f"{flag} {book}" for book in value]
        elif name == "map":
            words.append("--map (kept)")
        else:
            words.append(flag if value is True else f"{flag} {value}")
    return " ".join(words)


def _confirm(question: str, yes: bool) -> None:
    """Asks before a step that cannot be undone. The answer may come from a pipe; none is no."""
    if yes:
        return
    print(safe(f"{question} This cannot be undone. [y/N] "), end="", file=sys.stderr, flush=True)
    # PowerShell may put a byte-order mark first.
    if sys.stdin.readline().strip().removeprefix("\ufeff").lower() not in ("y", "yes"):
        say("Nothing was changed. --yes does it without asking.")
        raise typer.Exit(1)
