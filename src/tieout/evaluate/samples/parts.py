"""What every sample is made of: files, the lines of its key, notes and invented names."""

import csv
import io
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tieout.core.money import from_units
from tieout.core.serial import Json
from tieout.evaluate.samples.dice import Dice


class Sample(NamedTuple):
    """Invented documents by file name, with the lines of their key."""

    documents: dict[str, bytes]
    key: list[Json]
    as_at: date | None = None
    """The day to check it on, where the documents state none and the day matters."""


class FullName(NamedTuple):
    first: str
    last: str

    def __str__(self) -> str:
        return f"{self.first} {self.last}"


_FIRST_NAMES = (
    *("Adaeze", "Bram", "Corinne", "Dmitri", "Esperanza", "Farid", "Greta", "Hollis", "Ines"),
    *("Joaquín", "Keziah", "Lorcan", "Mirela", "Nobu", "Odalys", "Priya", "Rafferty", "Zoë"),
)
_NAME_STARTS = ("Ashen", "Brack", "Cald", "Dunn", "Elver", "Fox", "Gild", "Hask", "Kest", "Orr")
_NAME_ENDS = ("by", "combe", "fell", "holt", "mere", "stow", "thwaite", "wick")
_ROADS = ("Tanpit Lane", "Heron Quay", "Windlass Road", "Sorrel Court", "Old Kiln Way")


@cache
def notes(group: str) -> Mapping[str, Sequence[str]]:
    """One table of notes.toml: wordings by what they mean."""
    text = Path(__file__).with_name("notes.toml").read_text(encoding="utf-8")
    wordings: Mapping[str, Sequence[str]] = tomllib.loads(text)[group]
    return wordings


def person(dice: Dice) -> FullName:
    surnames = [start + end for start in _NAME_STARTS for end in _NAME_ENDS]
    return FullName(dice.deal(_FIRST_NAMES), dice.deal(surnames))


def street(dice: Dice) -> str:
    return f"{dice.between(2, 480)} {dice.pick(_ROADS)}"


def money(cents: int) -> str:
    return f"{from_units(cents):f}"


def text_file(lines: Iterable[str]) -> bytes:
    return "".join(f"{line.rstrip(' ')}\n" for line in lines).encode()


def underlined(sections: Mapping[str, Sequence[str]]) -> bytes:
    """A text file of sections with underlined titles: the sample layout of stubs and filings."""
    blocks = [[title, "-" * len(title), *lines, ""] for title, lines in sections.items()]
    return text_file([line for block in blocks for line in block][:-1])


def csv_file(rows: Sequence[Mapping[str, object]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
