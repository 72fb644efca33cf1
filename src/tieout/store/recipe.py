"""A run's options in a form that can be stored, and how later ones follow earlier ones."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cache, reduce
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, JsonValue
from pydantic_core import to_jsonable_python

from tieout.core.errors import UsageError
from tieout.core.names import NameMap
from tieout.core.rulebooks import Rulebook, has_setting
from tieout.core.words import digest
from tieout.intake.text import decode
from tieout.pipeline.options import Options, context_of
from tieout.pipeline.rulebooks import RulebookText, choose_rulebooks, shipped_rulebooks
from tieout.readers import DEFAULT_READER
from tieout.store.maps import merged_map

# These mean the same here as in `Options`.
_UNTIL_CHANGED = ("date_order", "decimal_mark", "encoding")
_PLAIN = (*_UNTIL_CHANGED, "names", "patterns", "only_unsure", "send_unknown")
_OF_THE_MOMENT = ("today", "reader", "only_unsure", "send_unknown")


class Recipe(BaseModel):
    """The options that files are checked under.

    It is stored with each batch, so fields can be added but never renamed.
    """

    model_config = ConfigDict(frozen=True)

    today: date
    rulebooks: tuple[str, ...] = ()
    """Names of shipped rulebooks."""
    own_rulebooks: tuple[str, ...] = ()
    """The full text of each of the user's own rulebooks."""
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    """In a batch, None withdraws an earlier setting."""
    names: NameMap = Field(default_factory=NameMap)
    as_at: date | None = None
    covers: tuple[date, date] | None = None
    covered_earlier: tuple[tuple[date, date], ...] = ()
    """Where batches left gaps, the unbroken stretches before `covers`."""
    date_order: str | None = None
    decimal_mark: str | None = None
    encoding: str | None = None
    patterns: bool = False
    reader: str = DEFAULT_READER
    only_unsure: bool = False
    send_unknown: bool = False

    def options(self) -> Options:
        own = (RulebookText(f"file {n}", text) for n, text in enumerate(self.own_rulebooks, 1))
        return Options(
            rulebooks=(*self.rulebooks, *own),
            settings={key: value for key, value in self.settings.items() if value is not None},
            as_at=self.as_at,
            covers=self.covers,
            covered_earlier=self.covered_earlier,
            today=self.today,
            reader=self.reader,
            isolate=True,
            **{name: getattr(self, name) for name in _PLAIN},
        )

    @property
    def stamp(self) -> str:
        """A digest of every option except `today`."""
        return digest(self.model_dump_json(exclude={"today"}))

    @property
    def says_nothing(self) -> bool:
        """Whether it has no option that stays in force."""
        return not self.shown()

    def shown(self) -> dict[str, Any]:
        """The options that stay in force and are not at their defaults, by command-line name."""
        shown = self.model_dump(mode="json", exclude_defaults=True, exclude=set(_OF_THE_MOMENT))
        own = [f"{tomllib.loads(text).get('name')} (your own)" for text in self.own_rulebooks]
        shown.pop("own_rulebooks", None)
        periods = (*shown.pop("covered_earlier", ()), shown.get("covers", ()))
        shown |= {
            "rulebook": [*shown.pop("rulebooks", ()), *own],
            "set": shown.pop("settings", None),
            "map": shown.pop("names", None),
            "covers": " and ".join(map("..".join, periods)),
        }
        return {name: value for name, value in shown.items() if value}

    @property
    def days(self) -> list[date]:
        """The dates that a person typed: the as-at date, and the ends of the period covered."""
        return [day for day in (self.as_at, *(self.covers or ())) if day]

    def redated(self, wrong: date, right: date) -> "Recipe":
        covers = self.covers and tuple(right if day == wrong else day for day in self.covers)
        if covers and covers[0] > covers[1]:
            raise UsageError(f"The exports would then cover {covers[0]} back to {covers[1]}.")
        as_at = right if self.as_at == wrong else self.as_at
        return self.model_copy(update={"as_at": as_at, "covers": covers})

    def then(self, later: "Recipe") -> "Recipe":
        """The options in force once those of a later batch are added.

        The reader never stays in force, so no note goes to a hosted model unless that is asked.
        """
        changed = {_check_of(book) for book in (*later.rulebooks, *later.own_rulebooks)}
        shipped, own = (
            tuple(book for book in books if _check_of(book) not in changed)
            for books in (self.rulebooks, self.own_rulebooks)
        )
        settings = self.settings | later.settings
        kept = {
            "today": max(self.today, later.today),
            "rulebooks": tuple(sorted((*shipped, *later.rulebooks))),
            "own_rulebooks": tuple(sorted((*own, *later.own_rulebooks))),
            "settings": {k: settings[k] for k in sorted(settings) if settings[k] is not None},
            "names": merged_map(self.names, later.names),
            "as_at": max(filter(None, (self.as_at, later.as_at)), default=None),
            "patterns": self.patterns or later.patterns,
            **{name: getattr(later, name) or getattr(self, name) for name in _UNTIL_CHANGED},
        }
        return later.model_copy(update=kept)

    def fitted(self) -> "Recipe":
        """A copy without the settings that its rulebooks lack: those were for an earlier one."""
        if not self.settings:
            return self
        books = choose_rulebooks(self.options().rulebooks, {}).in_force.values()
        fitting = {
            setting: value
            for setting, value in self.settings.items()
            for check, _, key in [setting.partition(".")]
            if any(book.check == check and has_setting(book, key) for book in books)
        }
        return self.model_copy(update={"settings": fitting})

    def text_of(self, rulebook: Rulebook) -> str:
        """The text of the file that one of this recipe's rulebooks was loaded from."""
        for text in self.own_rulebooks:
            if _check_of(text) == rulebook.check:
                return text
        shipped = shipped_rulebooks().get(rulebook.name)
        return shipped.read_text(encoding="utf-8") if shipped else ""


def recipe_of(options: Options) -> Recipe:
    """The options as a recipe, which holds no reader object and no password.

    Raises `UsageError` for a wrong option. Settings are not checked, since that needs the
    workspace.
    """
    context = context_of(replace(options, settings={}))
    shipped = shipped_rulebooks()
    named = [book for book in options.rulebooks if isinstance(book, str)]
    own = [decode(name, Path(name).read_bytes()) for name in named if name not in shipped]
    own += [book.text for book in options.rulebooks if isinstance(book, RulebookText)]
    return Recipe(
        today=context.today,
        rulebooks=tuple(name for name in named if name in shipped),
        own_rulebooks=tuple(own),
        settings=to_jsonable_python(options.settings),
        as_at=context.as_at,
        covers=context.covers and (context.covers.first, context.covers.last),
        reader=options.reader if isinstance(options.reader, str) else DEFAULT_READER,
        **{name: getattr(options, name) for name in _PLAIN},
    )


def in_force(recipes: Sequence[Recipe]) -> Recipe:
    """The options of several batches together, oldest first."""
    folded = reduce(Recipe.then, recipes, Recipe(today=recipes[0].today))
    periods = (p for recipe in recipes for p in (*recipe.covered_earlier, recipe.covers) if p)
    stretches = _stretches(sorted(periods))
    latest = stretches.pop() if stretches else None
    return folded.model_copy(update={"covers": latest, "covered_earlier": tuple(stretches)})


def _stretches(periods: Sequence[tuple[date, date]]) -> list[tuple[date, date]]:
    """Some sorted periods, with those that meet joined."""
    stretches: list[tuple[date, date]] = []
    for first, last in periods:
        if stretches and (first - stretches[-1][1]).days <= 1:
            stretches[-1] = stretches[-1][0], max(stretches[-1][1], last)
        else:
            stretches.append((first, last))
    return stretches


@cache
def _check_of(rulebook: str) -> str:
    """The check that a rulebook is for, given its shipped name or its text."""
    if path := shipped_rulebooks().get(rulebook):
        rulebook = path.read_text(encoding="utf-8")
    return str(tomllib.loads(rulebook).get("check"))
