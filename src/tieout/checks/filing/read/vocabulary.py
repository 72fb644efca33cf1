"""Everyday names for a log's types, tenders, directions and statuses, from vocabulary.toml.

A name is known only as a whole. "Chip purchase reversal" is no chip purchase.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from tieout.checks.filing.records import Direction
from tieout.core.words import fold
from tieout.tables import words as shared
from tieout.tables.words import phrases

NOT_A_TRANSACTION = "not_a_transaction"
NON_GAMING = "non_gaming"


def _meaning_of(groups: Mapping[str, str]) -> dict[str, str]:
    return {name: meaning for meaning, names in groups.items() for name in phrases(names)}


class Looks:
    """The words of descriptions."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.meaning_of = _meaning_of(data["same"])
        self.asides, self.common, self.colours, self.things = (
            frozenset(phrases(data[name])) for name in ("asides", "common", "colours", "things")
        )


class Codes:
    """Knows a name as it is written, or with each word cut to its stem."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.meanings = tuple(names)
        self._names = names

    @cached_property
    def _known(self) -> shared.Vocabulary:
        def with_stems(meaning: str, others: str) -> str:
            return ",".join(
                [others, *(" ".join(sorted(words_of(n))) for n in (meaning, *phrases(others)))]
            )

        return shared.Vocabulary.of({m: with_stems(m, others) for m, others in self._names.items()})

    def meaning(self, name: str) -> str | None:
        return self._known.whole(name) or self.of_words(words_of(name))

    def of_words(self, words: frozenset[str]) -> str | None:
        return self._known.whole(" ".join(sorted(words)))


class Vocabulary:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self.types, self.tenders, self.directions, self.statuses, self.forms = (
            Codes(data[name]) for name in ("types", "tenders", "directions", "statuses", "forms")
        )
        self.stems = _meaning_of(data["stems"])
        self.signs = {name: frozenset(phrases(words)) for name, words in data["signs"].items()}
        self.filing_statuses = {
            status: re.compile("|".join(phrases(parts)))
            for status, parts in data["filing_statuses"].items()
        }
        self.looks = Looks(data["looks"])


@cache
def vocabulary() -> Vocabulary:
    text = files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8")
    return Vocabulary(tomllib.loads(text))


def words_of(name: str) -> frozenset[str]:
    stems, words = vocabulary().stems, shared.words_of(name)
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in words)
    return frozenset(stems.get(word, word) for word in singular)


def shows(sign: str, name: str) -> bool:
    """Whether the name has one of the words under [signs]."""
    return not words_of(name).isdisjoint(vocabulary().signs[sign])


def without(sign: str, name: str) -> str:
    return " ".join(word for word in shared.words_of(name) if not shows(sign, word))


def known_type(name: str) -> str | None:
    types, words = vocabulary().types, words_of(name) - vocabulary().signs["aside"]
    return types.meaning(name) or types.of_words(words) or types.of_words(words - {"cash"})


def guess_type(name: str) -> str | None:
    is_other_trade = shows("other_trade", name) and not shows("gaming", name)
    return known_type(name) or (NON_GAMING if is_other_trade else None)


def guess_directed_type(name: str, direction: Direction) -> str | None:
    """A type such as "Marker", which means something only beside its direction."""
    return guess_type(f"{name} {direction.removeprefix('cash_')}")


def guess_tender(name: str) -> str | None:
    return vocabulary().tenders.meaning(name)


def guess_direction(name: str) -> str | None:
    return vocabulary().directions.meaning(name)


def guess_status(name: str) -> str | None:
    return vocabulary().statuses.meaning(name)


def guess_form(name: str) -> str | None:
    known = vocabulary().forms.meaning(name)
    if known is None and re.search("amend|correct", fold(name)):
        return "other_form" if "sar" in words_of(name) else "correction"
    return known


def guess_filing_status(name: str) -> str | None:
    text, statuses = fold(name), vocabulary().filing_statuses
    if text in statuses:
        return text
    return next((status for status, parts in statuses.items() if parts.search(text)), None)
