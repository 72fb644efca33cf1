"""The API for users. It is for admins, and never leaves the desk without one."""

from typing import Annotated

from fastapi import APIRouter, Path
from pydantic import BaseModel, ConfigDict, Field

from tieout.core.errors import UsageError
from tieout.desk import users
from tieout.desk.users import Role, User
from tieout.desk.web.context import Admin, TheDesk

router = APIRouter(tags=["users"])

UserName = Annotated[str, Path(max_length=200)]


class ListedUser(BaseModel):
    name: str = Field(max_length=200)
    role: Role


class NewUser(ListedUser):
    password: str = Field(max_length=1000)


class UserChange(BaseModel):
    """A new role or password. What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    role: Role | None = None
    password: str | None = Field(default=None, max_length=1000)


@router.get("/users")
def list_users(desk: TheDesk, _: Admin) -> list[ListedUser]:
    """List the users and their roles."""
    with desk.store.reading() as connection:
        return [ListedUser(name=name, role=role) for name, role in users.list_users(connection)]


@router.post("/users", status_code=204)
def add_user(desk: TheDesk, person: Admin, sent: NewUser) -> None:
    """Add a user. Once one exists, every page and route needs a sign-in."""
    if sent.role != "admin" and not list_users(desk, person):
        raise UsageError("The first user must be an admin, who can then add the others.")
    users.add_user(desk.store, User(sent.name.strip(), sent.role), sent.password, person.name)


@router.post("/users/{name}", status_code=204)
def change_user(desk: TheDesk, person: Admin, name: UserName, sent: UserChange) -> None:
    """Change another user's role or password. A new password ends their sessions."""
    _refuse_oneself(person, name)
    users.change_user(desk.store, name, person.name, role=sent.role, password=sent.password)


@router.delete("/users/{name}", status_code=204)
def remove_user(desk: TheDesk, person: Admin, name: UserName) -> None:
    """Remove another user, with their sessions and tokens."""
    _refuse_oneself(person, name)
    users.remove_user(desk.store, name, person.name)


def _refuse_oneself(person: User, name: str) -> None:
    if name.lower() == person.name:
        raise UsageError("Only another admin can change or remove you here.")
