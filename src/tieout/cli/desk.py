"""`tieout desk`. The database is imported inside each command, so that help starts at once."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tieout.core.errors import UsageError
from tieout.core.words import counted

if TYPE_CHECKING:
    from tieout.store.database import Store

app = typer.Typer(no_args_is_help=True)
user_app = typer.Typer(no_args_is_help=True, help="Who may sign in.")
token_app = typer.Typer(no_args_is_help=True, help="API tokens for scripts.")
app.add_typer(user_app, name="user")
app.add_typer(token_app, name="token")

Name = Annotated[str, Argument(metavar="NAME", help="The user's name.")]
_ROLES = "viewer|reviewer|admin"


@app.callback()
def desk() -> None:
    """Look after the review desk: users, backups and purging."""


@app.command()
def backup(file: Annotated[Path, Argument(metavar="FILE", help="A new file.")]) -> None:
    """Copy the whole store to one SQLite file. The desk may keep running."""
    from tieout.store.backups import back_up

    with _store() as store:
        held = back_up(store, file, _actor())
    print(f"Wrote {file}, with the {counted(held, 'result')} of {store.place}.")
    print("It holds every document, so guard it as you do the desk.")


@app.command()
def restore(file: Annotated[Path, Argument(metavar="FILE", help="A backup.")]) -> None:
    """Fill a new store, on SQLite or PostgreSQL, from a backup."""
    from tieout.store import backups

    with _store() as store:
        backups.restore(store, file)
        print(f"Restored {file} to {store.place}.")


@app.command()
def purge(
    older_than: Annotated[
        str, Option(metavar="AGE|DATE", help="Since saving: 90d, 12w, 6mo or 5y. Or a date.")
    ],
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would go.")] = False,
) -> None:
    """Remove old files for good, with their results, answers and comments."""
    from tieout.store import purging

    before = purging.cutoff(older_than, datetime.now(UTC))
    with _store() as store:
        purged = purging.purge(store, before, _actor(), dry_run=dry_run)
    print(f"{'Would purge' if dry_run else 'Purged'} {purged}.")
    if purged.kept:
        print(
            f"That leaves {counted(purged.kept, 'older file')}, on which results with newer files "
            "rest. `tieout workspace remove` takes one out."
        )


@user_app.command("add")
def add_user(
    name: Name, role: Annotated[str, Option(metavar=_ROLES, help="What they may do.")] = "reviewer"
) -> None:
    """Add a user. The password is asked for, or read from a pipe."""
    from tieout.desk import users

    person = users.User(name, users.as_role(role))
    with _store() as store:
        users.add_user(store, person, _password(), _actor())
    print(f"Added the {person.role} {name}. Everyone must now sign in to the desk.")


@user_app.command("set")
def set_user(
    name: Name,
    role: Annotated[str | None, Option(metavar=_ROLES, help="A new role.")] = None,
    password: Annotated[bool, Option("--password", help="Ask for a new password.")] = False,
) -> None:
    """Change a user's role or password."""
    from tieout.desk import users

    if role is None and not password:
        raise UsageError("Give --role, --password or both.")
    new_role = None if role is None else users.as_role(role)
    with _store() as store:
        new_password = _password() if password else None
        users.change_user(store, name, _actor(), role=new_role, password=new_password)
    print(f"Changed {name}.")


@user_app.command("list")
def list_users() -> None:
    """List the users and their roles."""
    from tieout.desk import users

    with _store() as store, store.reading() as connection:
        lines = [f"{person.role:<9} {person.name}" for person in users.list_users(connection)]
    print("\n".join(lines) or "There are no users, so the desk stays on this computer.")


@user_app.command("remove")
def remove_user(name: Name) -> None:
    """Remove a user, with their sessions and tokens. The audit trail keeps their name."""
    from tieout.desk import users

    with _store() as store:
        users.remove_user(store, name, _actor())
        with store.reading() as connection:
            others = users.any_users(connection)
    print(f"Removed {name}.")
    if not others:
        print("No user is left, so anyone on this computer can open the desk without signing in.")


@token_app.command("add")
def add_token(
    name: Name, days: Annotated[int, Option(min=1, max=3650, help="How long it lasts.")] = 90
) -> None:
    """Print a new token that acts as this user. It cannot be shown again."""
    from tieout.desk import users

    with _store() as store:
        print(users.add_token(store, name, days, _actor()))


@token_app.command("list")
def list_tokens() -> None:
    """List the tokens by number."""
    from tieout.desk import users

    with _store() as store, store.reading() as connection:
        tokens = users.list_tokens(connection)
    lines = [
        f"{token.number:>4}  until {token.expires_at:%Y-%m-%d}  {token.user}" for token in tokens
    ]
    print("\n".join(lines) or "There are no tokens.")


@token_app.command("remove")
def remove_token(
    number: Annotated[int, Argument(min=1, max=2**31 - 1, help="As `token list` shows it.")],
) -> None:
    """End a token at once."""
    from tieout.desk import users

    with _store() as store:
        users.remove_token(store, number, _actor())
    print(f"Removed token {number}.")


def _store() -> "Store":
    from tieout.store.database import open_store

    return open_store()


def _actor() -> str:
    from tieout.store.audit import local_person

    return local_person()


def _password() -> str:
    """Asks for a password, or reads it from a pipe. Other users could see an argument."""
    if not sys.stdin.isatty():
        # PowerShell and Notepad may put a byte-order mark first.
        return sys.stdin.readline().rstrip("\r\n").removeprefix("\ufeff")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
