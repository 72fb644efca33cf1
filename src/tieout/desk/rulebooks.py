"""Rulebooks as a person reads them: each setting with its value and the file's own comment."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from functools import reduce
from operator import getitem
from typing import Any, Literal, NamedTuple, cast, get_args, get_origin

import tomlkit
from pydantic import BaseModel
from sqlalchemy import Connection, select

from tieout.core.errors import NotFound
from tieout.core.rulebooks import Rulebook
from tieout.desk.wording import plainly, value_in_words
from tieout.pipeline.options import context_of
from tieout.pipeline.rulebooks import RulebookText, load_rulebook, shipped_rulebooks
from tieout.report.display import label
from tieout.store.changing import options_for_all
from tieout.store.database import Store
from tieout.store.recipe import Recipe
from tieout.store.rulebooks import KeptRulebook, as_kept, kept_rulebooks
from tieout.store.schema import audit, groups, results
from tieout.store.workspaces import Workspace

_IDENTITY = ("check", "name", "title", "invented")
_ORDER = ("check", "invented", "name")
_CHOICE = re.compile(r'^("\w+") {2,}')
_QUOTED_CODE = re.compile(r'"[a-z]+(?:_[a-z]+)+"')
_TRUTH = re.compile(r"\b(true|false):")
_TABLE = re.compile(r"\[+\s*([^\]]+?)\s*\]+")
_SETTING = re.compile(r"""["']?([\w. -]+?)["']?\s*=(?:[^#"']|"[^"]*"|'[^']*')*(?:#(.*))?""")


class Shelf(NamedTuple):
    """The rulebooks that the desk knows, and which of them are in force."""

    books: list[KeptRulebook]
    in_force: set[str]
    """The digests that the latest batch ran under; with no batch, those of the defaults."""

    def book(self, digest: str) -> KeptRulebook:
        """The rulebook with that digest or, given none, the first that is in force."""
        for book in self.books:
            if book.digest in ([digest] if digest else self.in_force):
                return book
        raise NotFound("Nothing has been checked under that rulebook.")


class Setting(NamedTuple):
    """One setting by its dotted key, with its value in force and the file's comment on it."""

    key: str
    value: Any
    comment: str


class SettingGroup(NamedTuple):
    """One table of a rulebook, with its settings."""

    title: str
    comment: str
    settings: list[Setting]


def shelf_of(store: Store) -> Shelf:
    """The rulebooks that ship with tieout, and every other that a batch has run under."""
    defaults = Recipe(today=date.today())
    with store.reading() as connection:
        kept = kept_rulebooks(connection)
        latest = connection.scalar(select(groups.c.recipe).order_by(groups.c.batch.desc()).limit(1))
    recipe = Recipe.model_validate(latest) if latest else defaults
    in_force = as_kept(context_of(recipe.options()).rulebooks.values(), recipe)
    shipped = as_kept(map(load_rulebook, shipped_rulebooks()), defaults)
    books = {book.digest: book for book in (*kept, *in_force, *shipped)}
    return Shelf(_in_order(books.values()), {book.digest for book in in_force})


def in_use(connection: Connection, workspace: Workspace) -> list[KeptRulebook]:
    """The rulebooks of a workspace's results; or, while it has none, those for new files."""
    current = (results.c.number == audit.c.result) & (results.c.version == audit.c.version)
    query = select(audit.c.rulebook_digest).join(results, current).distinct()
    used = set(connection.scalars(query.where(results.c.workspace == workspace.number)))
    if books := [book for book in kept_rulebooks(connection) if book.digest in used]:
        return _in_order(books)
    recipe = options_for_all(connection, workspace, Recipe(today=date.today())).fitted()
    chosen = context_of(recipe.options()).rulebooks
    return as_kept((book for (_, sample), book in chosen.items() if not sample), recipe)


def _in_order(books: Iterable[KeptRulebook]) -> list[KeptRulebook]:
    return sorted(books, key=lambda book: [book.rules[key] for key in _ORDER])


def as_written(book: KeptRulebook) -> Rulebook:
    """The rulebook as its file has it, before any setting changed it."""
    return load_rulebook(RulebookText(book.rules["name"], book.text))


def choices_of(book: Rulebook, key: str) -> tuple[str, ...]:
    """The values that a setting may take, where its model lists them."""
    *tables, name = key.split(".")
    holder = reduce(lambda table, part: getattr(table, part, None), tables, cast("Any", book))
    field = type(holder).model_fields.get(name) if isinstance(holder, BaseModel) else None
    kind = field.annotation if field else None
    return tuple(map(str, get_args(kind))) if get_origin(kind) is Literal else ()


def changed_settings(book: KeptRulebook) -> dict[str, Any]:
    """The file's own value of each setting that now has another, by dotted key."""
    return dict(_differences(as_written(book).model_dump(mode="json"), book.rules, ""))


def _differences(
    written: Mapping[str, Any], rules: Mapping[str, Any], path: str
) -> Iterator[tuple[str, Any]]:
    for name, value in rules.items():
        if isinstance(value, dict) and isinstance(written.get(name), dict):
            yield from _differences(written[name], value, f"{path}{name}.")
        elif value != written.get(name):
            yield path + name, written.get(name)


def text_with_settings(book: KeptRulebook) -> str:
    """The rulebook's file, comments and all, with the values that are in force."""
    document = tomlkit.parse(book.text)
    for key in changed_settings(book):
        *tables, name = key.split(".")
        table: Any = document
        for part in tables:
            table = table.setdefault(part, {})
        table[name] = reduce(getitem, key.split("."), book.rules)
    return document.as_string()


def parts_of(book: KeptRulebook) -> list[SettingGroup]:
    """A rulebook's settings in groups: the top of the file first, then each of its tables."""
    layout = _layout(book.text)
    layout.comments[""] = layout.comments.get("check", "")
    rules = {key: value for key, value in book.rules.items() if key not in _IDENTITY}
    return [part for part in _parts("", rules, layout) if part.settings or part.comment]


class _Layout(NamedTuple):
    """What a rulebook's text shows beyond its values."""

    comments: dict[str, str]
    """By dotted key."""
    assigned: set[str]
    """The dotted keys that are written `key = value`, and not as a table."""


def _parts(path: str, table: Mapping[str, Any], layout: _Layout) -> Iterator[SettingGroup]:
    settings, tables = [], []
    for name, value in table.items():
        key = f"{path}.{name}".lstrip(".")
        if value and isinstance(value, dict) and key not in layout.assigned:
            tables.append((key, value))
        else:
            settings.append(Setting(key, value, layout.comments.get(key, "")))
    yield SettingGroup(
        ": ".join(map(label, path.split("."))), layout.comments.get(path, ""), settings
    )
    for key, value in tables:
        yield from _parts(key, value, layout)


def _layout(text: str) -> _Layout:
    layout = _Layout({}, set())
    table = ""
    above: list[str] = []
    for line in map(str.strip, text.splitlines()):
        if line.startswith("#"):
            above.append(_CHOICE.sub(r"\n\1: ", line.lstrip("# ")))
            continue
        if found := _TABLE.match(line):
            key = table = found[1].replace('"', "")
        elif found := _SETTING.match(line):
            key = f"{table}.{found[1]}".lstrip(".")
            layout.assigned.add(key)
            above.append((found[2] or "").strip())
        else:
            continue
        layout.comments.setdefault(key, _in_words(" ".join(above)))
        above = []
    return layout


def _in_words(comment: str) -> str:
    """A comment with each value worded as the page's controls show it."""
    comment = _QUOTED_CODE.sub(lambda code: code[0].replace("_", " "), comment)
    comment = _TRUTH.sub(lambda truth: "Yes:" if truth[1] == "true" else "No:", comment)
    return value_in_words("", plainly(comment)).replace("`", "")
