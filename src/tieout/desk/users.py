"""Users, their sessions and their API tokens. Only hashes and digests of secrets are stored."""

import hashlib
import re
import secrets
from datetime import datetime, timedelta
from functools import cache
from typing import Literal, NamedTuple, TypeAlias, get_args

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection, delete, func, insert, select, update

from tieout.core.errors import NotFound, UsageError
from tieout.core.words import listed
from tieout.store import audit
from tieout.store.columns import now
from tieout.store.database import Store
from tieout.store.schema import credentials, sign_in_attempts, users

Role: TypeAlias = Literal["viewer", "reviewer", "admin"]
Kind: TypeAlias = Literal["session", "token"]

ROLES: tuple[Role, ...] = get_args(Role)
SESSION_LENGTH = timedelta(hours=8)
SHORTEST_PASSWORD = 12

_NAME = re.compile(r"\w[\w.@+-]{0,63}")
_THROTTLE_WINDOW = timedelta(minutes=15)
_ATTEMPTS_FOR_A_NAME = 5
_ATTEMPTS_FROM_AN_ADDRESS = 25

_hasher = PasswordHasher()


class NotSignedIn(UsageError):
    """The request has no valid session, token or password."""


class NotAllowed(UsageError):
    """The user may not do that."""


class Throttled(UsageError):
    """There have been too many wrong passwords."""


class User(NamedTuple):
    """Someone who may sign in."""

    name: str
    role: Role

    def is_at_least(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"


class Token(NamedTuple):
    """An API token as it is listed. Its secret is not kept."""

    number: int
    user: str
    expires_at: datetime


def any_users(connection: Connection) -> bool:
    return connection.scalar(select(users.c.name).limit(1)) is not None


def list_users(connection: Connection) -> list[User]:
    query = select(users.c.name, users.c.role).order_by(users.c.name)
    return [User(row.name, row.role) for row in connection.execute(query)]


def as_role(name: str) -> Role:
    for role in ROLES:
        if role == name.lower():
            return role
    raise UsageError(f'The role is {listed(ROLES, "or")}, not "{name}".')


def add_user(store: Store, person: User, password: str, actor: str) -> None:
    name = person.name.lower()
    if not _NAME.fullmatch(name):
        raise UsageError("A user's name is up to 64 letters, digits and . _ @ + -, with no spaces.")
    hashed = _hash(password)
    with store.writing() as connection:
        if connection.scalar(select(users.c.name).filter_by(name=name)):
            raise UsageError(f"There is already a user {name}.")
        connection.execute(insert(users).values(name=name, role=person.role, password_hash=hashed))
        _record(connection, actor, f"Added the {person.role} {name}")


def change_user(
    store: Store, name: str, actor: str, *, role: Role | None = None, password: str | None = None
) -> None:
    """Changes a role or a password. A new password ends the sessions, and lifts a lock-out."""
    hashed = None if password is None else _hash(password)
    with store.writing() as connection:
        name = _existing(connection, name)
        user = update(users).filter_by(name=name)
        if role is not None:
            connection.execute(user.values(role=role))
            _record(connection, actor, f"Gave {name} the role {role}")
        if hashed is not None:
            connection.execute(user.values(password_hash=hashed))
            connection.execute(delete(credentials).filter_by(user_name=name, kind="session"))
            connection.execute(delete(sign_in_attempts).filter_by(name_digest=_digest(name)))
            _record(connection, actor, f"Changed the password of {name}")


def remove_user(store: Store, name: str, actor: str) -> None:
    with store.writing() as connection:
        name = _existing(connection, name)
        connection.execute(delete(users).filter_by(name=name))
        _record(connection, actor, f"Removed the user {name}")


def change_own_password(store: Store, name: str, current: str, new: str, address: str) -> str:
    """Changes a password, ends the user's sessions, and returns the secret of a new one."""
    try:
        _verify(store, name, current, address)
    except NotSignedIn:
        raise UsageError("That is not your current password.") from None
    change_user(store, name, name, password=new)
    with store.writing() as connection:
        return _issue(connection, name, "session", SESSION_LENGTH)


def sign_in(store: Store, name: str, password: str, address: str) -> str:
    """Checks the password, and returns the secret of a new session."""
    name = name.strip().lower()
    _verify(store, name, password, address)
    with store.writing() as connection:
        _record(connection, name, f"From {address}", "signed_in")
        return _issue(connection, name, "session", SESSION_LENGTH)


def _verify(store: Store, name: str, password: str, address: str) -> None:
    """Checks a password. Neither the reply nor its timing tells whether the name exists."""
    with store.writing() as connection:
        # Counted before the password is tried, so that attempts made at once all count.
        _count_attempt(connection, name, address)
        hashed = connection.scalar(select(users.c.password_hash).filter_by(name=name))
    try:
        _hasher.verify(hashed or _decoy_hash(), password.encode(errors="replace"))
    except VerificationError:
        with store.writing() as connection:
            # An unknown name may be a password typed in the wrong box.
            actor = name if hashed else "(unknown name)"
            _record(connection, actor, f"From {address}", "sign_in_failed")
        raise NotSignedIn("That name and password do not match.") from None
    with store.writing() as connection:
        connection.execute(delete(sign_in_attempts).filter_by(name_digest=_digest(name)))


def sign_out(store: Store, secret: str) -> None:
    with store.writing() as connection:
        if person := holder_of(connection, secret, "session"):
            _record(connection, person.name, "Signed out", "signed_out")
        connection.execute(delete(credentials).filter_by(digest=_digest(secret), kind="session"))


def holder_of(connection: Connection, secret: str, kind: Kind) -> User | None:
    """The user whose unexpired session or token has this secret, if any."""
    query = select(users.c.name, users.c.role).join(credentials)
    query = query.where(credentials.c.digest == _digest(secret), credentials.c.kind == kind)
    row = connection.execute(query.where(credentials.c.expires_at > now())).first()
    return None if row is None else User(row.name, row.role)


def add_token(store: Store, name: str, days: int, actor: str) -> str:
    """Makes an API token, and returns its secret."""
    with store.writing() as connection:
        name = _existing(connection, name)
        _record(connection, actor, f"Made an API token for {name}, good for {days} days")
        return _issue(connection, name, "token", timedelta(days=days))


def list_tokens(connection: Connection) -> list[Token]:
    query = select(credentials.c.number, credentials.c.user_name, credentials.c.expires_at)
    query = query.where(credentials.c.kind == "token", credentials.c.expires_at > now())
    rows = connection.execute(query.order_by(credentials.c.number))
    return [Token(row.number, row.user_name, row.expires_at) for row in rows]


def remove_token(store: Store, number: int, actor: str) -> None:
    with store.writing() as connection:
        if not connection.execute(
            delete(credentials).filter_by(number=number, kind="token")
        ).rowcount:
            raise NotFound(f"There is no token {number}. See `tieout desk token list`.")
        _record(connection, actor, f"Removed API token {number}")


def _count_attempt(connection: Connection, name: str, address: str) -> None:
    attempts = sign_in_attempts
    connection.execute(delete(attempts).where(attempts.c.at < now() - _THROTTLE_WINDOW))
    made = select(func.count()).select_from(attempts)
    for_name = connection.execute(made.filter_by(name_digest=_digest(name))).scalar_one()
    from_address = connection.execute(made.filter_by(address=address)).scalar_one()
    if for_name >= _ATTEMPTS_FOR_A_NAME or from_address >= _ATTEMPTS_FROM_AN_ADDRESS:
        minutes = _THROTTLE_WINDOW // timedelta(minutes=1)
        raise Throttled(f"Too many attempts to sign in. Try again in {minutes} minutes.")
    connection.execute(
        insert(attempts).values(name_digest=_digest(name), address=address, at=now())
    )


def _issue(connection: Connection, name: str, kind: Kind, length: timedelta) -> str:
    secret = f"tieout_{secrets.token_urlsafe(32)}"
    connection.execute(delete(credentials).where(credentials.c.expires_at < now()))
    row = {"digest": _digest(secret), "user_name": name, "kind": kind, "expires_at": now() + length}
    connection.execute(insert(credentials), row)
    return secret


def _existing(connection: Connection, name: str) -> str:
    found: str | None = connection.scalar(select(users.c.name).filter_by(name=name.lower()))
    if found is None:
        raise NotFound(f"There is no user {name}. See `tieout desk user list`.")
    return found


def _hash(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise UsageError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return _hasher.hash(password.encode(errors="replace"))


@cache
def _decoy_hash() -> str:
    return _hasher.hash(secrets.token_bytes())


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _record(
    connection: Connection, actor: str, summary: str, action: audit.Action = "access_changed"
) -> None:
    audit.record(connection, audit.Event(actor, action, summary))
