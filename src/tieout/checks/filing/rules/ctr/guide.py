"""FinCEN's error codes and lists of values, from fincen.toml, and findings that cite them."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal, TypeAlias

from pydantic import BeforeValidator

from tieout.checks.filing.read.nodes import BatchNode
from tieout.checks.filing.records import Quotes
from tieout.core.results import Finding, Severity
from tieout.core.rulebooks import Rules

Level: TypeAlias = Literal["fatal", "primary", "warning"]
Words: TypeAlias = Annotated[frozenset[str], BeforeValidator(str.split)]
GUIDE = "FinCEN CTR XML User Guide"

_CONSEQUENCES = {
    "fatal": "the whole batch would be rejected",
    "primary": "the report would need a correction",
    "warning": "the report would draw a warning",
}
_LINES_CITED = 10
_WHOLE_DOLLARS = re.compile(r"[1-9][0-9]{0,14}|0")


class ItemErrors(Rules):
    """The error codes of one item. A state with no code is no fault."""

    absent: str = ""
    empty: str = ""
    invalid: str = ""


class Institution(Rules):
    """A type of party that is no person."""

    name: str
    missing: str
    """The error code for a report with no such party."""
    most: int
    too_many: str
    """The error code for a report with more than `most` of them."""
    id_types: tuple[Words, Words] = (frozenset(), frozenset())
    """The type codes of its tax id, and those of its second number."""
    items: dict[str, ItemErrors]


class Guide(Rules):
    """The contents of fincen.toml."""

    countries: Words
    territories: Words
    states: dict[str, Words]
    levels: dict[Level, Words]
    not_checked: dict[str, str]
    parties: dict[str, Institution]
    person: dict[str, ItemErrors]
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


def fincen(code: str, message: str, *nodes: BatchNode, severity: Severity = "action") -> Finding:
    """A finding with one of FinCEN's error codes, its level and its consequence."""
    level = guide().level(code) or "warning"
    return Finding(
        code=code,
        rule=f"FinCEN error {code}, {level}",
        severity=severity,
        message=f"{message} FinCEN error {code} ({level}): {_CONSEQUENCES[level]}.",
        evidence=_cited(nodes),
    )


def fault(code: str, message: str, *nodes: BatchNode, severity: Severity = "action") -> Finding:
    """A finding on something against the guide's instructions, for which FinCEN has no code."""
    return Finding(
        code=code, rule=GUIDE, severity=severity, message=message, evidence=_cited(nodes)
    )


def amount_faults(code: str, amount: BatchNode) -> list[Finding]:
    if not amount.text or _WHOLE_DOLLARS.fullmatch(amount.text):
        return []
    message = f'{amount.name} is "{amount.text[:30]}", and must be whole dollars in digits alone.'
    return [fincen(code, message, amount)]


def _cited(nodes: tuple[BatchNode, ...]) -> Quotes:
    return tuple(dict.fromkeys(quote for node in nodes[:_LINES_CITED] for quote in node.quotes))
