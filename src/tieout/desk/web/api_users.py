"""The API for users. It is for admins, and never leaves the desk without one."""

from http import HTTPStatus

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tieout.core.errors import UsageError
from tieout.desk import users
from tieout.desk.users import Role, User
from tieout.desk.web.context import Admin, Name, Password, Sent, TheDesk

router = APIRouter(tags=["users"])


class ListedUser(BaseModel):
    name: str = Field(max_length=200)
    role: Role


class NewUser(ListedUser):
    password: Password


class UserChange(Sent):
    """A new role or password. What is left out stays as it is."""

    role: Role | None = None
    password: Password | None = None


@router.get("/users")
def list_users(desk: TheDesk, _: Admin) -> list[ListedUser]:
    """List the users and their roles."""
    with desk.store.reading() as connection:
        return [ListedUser(name=name, role=role) for name, role in users.list_users(connection)]


@router.post("/users", status_code=HTTPStatus.NO_CONTENT)
def add_user(desk: TheDesk, person: Admin, sent: NewUser) -> None:
    """Add a user. Once one exists, every page and route needs a sign-in."""
    if sent.role != "admin" and not list_users(desk, person):
        raise UsageError("The first user must be an admin, who can then add the others.")
    users.add_user(desk.store, User(sent.name.strip(), sent.role), sent.password, person.name)


@router.post("/users/{name}", status_code=HTTPStatus.NO_CONTENT)
def change_user(desk: TheDesk, person: Admin, name: Name, sent: UserChange) -> None:
    """Change another user's role or password. A new password ends their sessions."""
    _refuse_oneself(person, name)
    users.change_user(desk.store, name, person.name, role=sent.role, password=sent.password)


@router.delete("/users/{name}", status_code=HTTPStatus.NO_CONTENT)
def remove_user(desk: TheDesk, person: Admin, name: Name) -> None:
    """Remove another user, with their sessions and tokens."""
    _refuse_oneself(person, name)
    users.remove_user(desk.store, name, person.name)


def _refuse_oneself(person: User, name: str) -> None:
    if name.lower() == person.name:
        raise UsageError("Only another admin can change or remove you here.")
