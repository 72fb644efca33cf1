"""Stores each rulebook that was used, settings included, under the digest that results carry."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from tieout.core.rulebooks import Rulebook
from tieout.core.serial import Json
from tieout.store.recipe import Recipe
from tieout.store.schema import rulebooks


class KeptRulebook(NamedTuple):
    """A rulebook as it was used.

    `rules` are the values in force. `text` is the file that they came from, for its comments.
    """

    digest: str
    rules: Json
    text: str


def as_kept(used: Iterable[Rulebook], recipe: Recipe) -> list[KeptRulebook]:
    books = {book.stamp.digest: book for book in used}
    return [
        KeptRulebook(digest, book.model_dump(mode="json"), recipe.text_of(book))
        for digest, book in books.items()
    ]


def keep_rulebooks(connection: Connection, books: Iterable[KeptRulebook]) -> None:
    known = set(connection.scalars(select(rulebooks.c.digest)))
    if rows := [book._asdict() for book in books if book.digest not in known]:
        connection.execute(insert(rulebooks), rows)


def kept_rulebooks(connection: Connection) -> list[KeptRulebook]:
    return [KeptRulebook(**row._mapping) for row in connection.execute(select(rulebooks))]
