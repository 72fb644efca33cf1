"""Rulebooks as a person reads them: each setting with its value and the file's own comment."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import select

from tieout.pipeline.options import context_of
from tieout.pipeline.rulebooks import load_rulebook, shipped_rulebooks
from tieout.report.display import label
from tieout.store.database import Store
from tieout.store.recipe import Recipe
from tieout.store.rulebooks import KeptRulebook, as_kept, kept_rulebooks
from tieout.store.schema import groups

_IDENTITY = ("check", "name", "title", "invented")
_ORDER = ("check", "invented", "name")
_TABLE = re.compile(r"\[+\s*([^\]]+?)\s*\]+")
_SETTING = re.compile(r"""["']?([\w. -]+?)["']?\s*=(?:[^#"']|"[^"]*"|'[^']*')*(?:#(.*))?""")


class Shelf(NamedTuple):
    books: list[KeptRulebook]
    in_force: set[str]
    """The digests that the latest batch ran under; with no batch, those of the defaults."""


class Setting(NamedTuple):
    key: str
    value: Any
    comment: str


class Part(NamedTuple):
    title: str
    comment: str
    settings: list[Setting]


def shelf_of(store: Store) -> Shelf:
    """Those that ship with tieout, and every other that a batch has run under."""
    defaults = Recipe(today=date.today())
    with store.reading() as connection:
        kept = kept_rulebooks(connection)
        latest = connection.scalar(select(groups.c.recipe).order_by(groups.c.batch.desc()).limit(1))
    recipe = Recipe.model_validate(latest) if latest else defaults
    in_force = as_kept(context_of(recipe.options()).rulebooks.values(), recipe)
    shipped = as_kept(map(load_rulebook, shipped_rulebooks()), defaults)
    books = {book.digest: book for book in (*kept, *in_force, *shipped)}
    ordered = sorted(books.values(), key=lambda book: [book.rules[key] for key in _ORDER])
    return Shelf(ordered, {book.digest for book in in_force})


def parts_of(book: KeptRulebook) -> list[Part]:
    """The top of the file first, with its opening comment, then each of its tables."""
    layout = _layout(book.text)
    layout.comments[""] = layout.comments.get("check", "")
    rules = {key: value for key, value in book.rules.items() if key not in _IDENTITY}
    return [part for part in _parts("", rules, layout) if part.settings or part.comment]


class _Layout(NamedTuple):
    """By dotted key: the comments, and which settings are written `key = value`."""

    comments: dict[str, str]
    assigned: set[str]


def _parts(path: str, table: Mapping[str, Any], layout: _Layout) -> Iterator[Part]:
    settings, tables = [], []
    for name, value in table.items():
        key = f"{path}.{name}".lstrip(".")
        if value and isinstance(value, dict) and key not in layout.assigned:
            tables.append((key, value))
        else:
            settings.append(Setting(key, value, layout.comments.get(key, "")))
    yield Part(": ".join(map(label, path.split("."))), layout.comments.get(path, ""), settings)
    for key, value in tables:
        yield from _parts(key, value, layout)


def _layout(text: str) -> _Layout:
    layout = _Layout({}, set())
    table = ""
    above: list[str] = []
    for line in map(str.strip, text.splitlines()):
        if line.startswith("#"):
            above.append(line.lstrip("# "))
            continue
        if found := _TABLE.match(line):
            key = table = found[1].replace('"', "")
        elif found := _SETTING.match(line):
            key = f"{table}.{found[1]}".lstrip(".")
            layout.assigned.add(key)
            above.append((found[2] or "").strip())
        else:
            continue
        layout.comments.setdefault(key, " ".join(above).strip().replace("`", ""))
        above = []
    return layout
