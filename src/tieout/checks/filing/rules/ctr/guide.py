"""FinCEN's error codes and lists of values, from fincen.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal, TypeAlias

from pydantic import BeforeValidator

from tieout.core.rulebooks import Rules

Level: TypeAlias = Literal["fatal", "primary", "warning"]
Words: TypeAlias = Annotated[frozenset[str], BeforeValidator(str.split)]


class Errors(Rules):
    """The error codes of one item. A state with no code is no fault."""

    absent: str = ""
    empty: str = ""
    invalid: str = ""


class Institution(Rules):
    """A type of party that is no person."""

    name: str
    missing: str
    most: int
    too_many: str
    id_types: tuple[Words, Words] = (frozenset(), frozenset())
    """The type codes of its tax id, and those of its second number."""
    items: dict[str, Errors]


class Guide(Rules):
    countries: Words
    territories: Words
    states: dict[str, Words]
    levels: dict[Level, Words]
    not_checked: dict[str, str]
    parties: dict[str, Institution]
    person: dict[str, Errors]
    allowed: dict[str, Words]
    longest: dict[str, int]

    def level(self, code: str) -> Level | None:
        return next((level for level, codes in self.levels.items() if code in codes), None)

    def has_states(self, country: str) -> bool:
        return country in self.states or country in self.territories


@cache
def guide() -> Guide:
    text = files(__package__).joinpath("fincen.toml").read_text(encoding="utf-8")
    return Guide.model_validate(tomllib.loads(text))
