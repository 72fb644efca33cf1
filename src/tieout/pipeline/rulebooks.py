"""Chooses the rulebooks of a run and applies its settings."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tieout.checks import all_checks
from tieout.core.errors import UsageError
from tieout.core.rulebooks import (
    Rulebook,
    has_setting,
    parse_toml,
    read_toml,
    validate,
    with_setting,
)
from tieout.core.words import listed


class RulebookText(NamedTuple):
    """A user's rulebook given as text, such as an upload. Messages call it `name`."""

    name: str
    text: str

    def __str__(self) -> str:
        return self.name


class ChosenRulebooks(NamedTuple):
    """A run's rulebooks, with its settings applied."""

    in_force: dict[tuple[str, bool], Rulebook]
    """By check, and by whether it is for the sample layout."""
    named_for: frozenset[str]
    """The checks that the user gave a rulebook for."""


def shipped_rulebooks() -> dict[str, Path]:
    return {
        path.stem: path
        for _, check in sorted(all_checks().items())
        for path in sorted(check.rulebook_folder.glob("*.toml"))
    }


def rulebook_path(name: str) -> Path:
    """A shipped rulebook by its name, or the user's own by its path."""
    shipped = shipped_rulebooks()
    if name in shipped:
        return shipped[name]
    if not Path(name).is_file():
        raise UsageError(f'There is no rulebook or file "{name}". tieout has {listed(shipped)}.')
    return Path(name)


def load_rulebook(name: str | RulebookText) -> Rulebook:
    return _build(_data(name), f"The rulebook {name}")


def choose_rulebooks(
    chosen: Sequence[str | RulebookText], settings: Mapping[str, object]
) -> ChosenRulebooks:
    """The rulebooks that the user chose, and each other check's defaults."""
    names: dict[tuple[str, bool], str | RulebookText] = {
        (check.name, sample): check.sample_rulebook if sample else check.default_rulebook
        for check in all_checks().values()
        for sample in (True, False)
    }
    loaded = {name: load_rulebook(name) for name in chosen}
    taken: dict[str, str | RulebookText] = {}
    for name, rulebook in loaded.items():
        check = rulebook.check
        if taken.setdefault(check, name) != name:
            raise UsageError(f"{taken[check]} and {name} are both for the {check} check. Give one.")
        names[check, True] = names[check, False] = name
    rulebooks = {n: loaded.get(n) or load_rulebook(n) for n in dict.fromkeys(names.values())}
    for name, changes in _changes_by_rulebook(rulebooks, settings).items():
        data = _data(name)
        for key, value in changes.items():
            data = with_setting(data, key, value)
        rulebooks[name] = _build(data, f"A setting for the rulebook {name}")
    return ChosenRulebooks({use: rulebooks[name] for use, name in names.items()}, frozenset(taken))


def _changes_by_rulebook(
    rulebooks: Mapping[str | RulebookText, Rulebook], settings: Mapping[str, object]
) -> dict[str | RulebookText, dict[str, object]]:
    changes: dict[str | RulebookText, dict[str, object]] = {}
    for setting, value in settings.items():
        check, _, key = setting.partition(".")
        in_use = {name: book for name, book in rulebooks.items() if book.check == check}
        if not in_use or not key:
            checks = listed(sorted(all_checks()), "or")
            raise UsageError(
                f'The setting "{setting}" must read CHECK.KEY, for the check {checks}.'
            )
        holders = [name for name, book in in_use.items() if has_setting(book, key)]
        if not holders or key == "check":
            known = [k for book in in_use.values() for k in _keys(book.model_dump())]
            close = [k for k in known if k.endswith(f".{key}")] or get_close_matches(key, known, 1)
            hint = f"Did you mean {check}.{close[0]}?" if close else "See `tieout rulebook show`."
            books = listed(map(str, in_use), "or")
            raise UsageError(f'There is no setting "{key}" in {books}. {hint}')
        for name in holders:
            changes.setdefault(name, {})[key] = value
    return changes


def _keys(data: Mapping[str, Any], prefix: str = "") -> list[str]:
    """The dotted key of every setting in the data."""
    return [
        key
        for name, value in data.items()
        for key in (
            _keys(value, f"{prefix}{name}.") if isinstance(value, dict) else [prefix + str(name)]
        )
    ]


def _data(name: str | RulebookText) -> dict[str, Any]:
    if isinstance(name, RulebookText):
        return parse_toml(name.text, f"rulebook {name}")
    path = rulebook_path(name)
    return read_toml(path, "rulebook") if path == Path(name) else _shipped_data(path)


@cache
def _shipped_data(path: Path) -> dict[str, Any]:
    return read_toml(path, "rulebook")


def _build(data: Mapping[str, Any], origin: str) -> Rulebook:
    check = all_checks().get(str(data.get("check")))
    if check is None:
        raise UsageError(
            f"{origin} is wrong. check: it must be {listed(sorted(all_checks()), 'or')}."
        )
    return validate(check.rulebook_model(data), data, origin)
