"""Decides from a row's codes whether it is cash, and in which direction."""

from collections.abc import Callable
from typing import NamedTuple

from tieout.checks.filing.read import vocabulary
from tieout.checks.filing.records import DIRECTIONS, Direction, Doubt, Treatment
from tieout.checks.filing.rulebook import FilingRules, TypeRule
from tieout.core.errors import BadValue, UsageError
from tieout.core.names import NameMap
from tieout.core.words import fold
from tieout.intake.formats import Formats, is_blank

VOIDED = "voided"

_PLAIN_TYPES = {
    "cash_in": TypeRule(counts="cash_in"),
    "cash_out": TypeRule(counts="cash_out"),
    "exchange": TypeRule(counts="both"),
    "exempt": TypeRule(counts="exempt"),
    "not_cash": TypeRule(counts="never"),
    vocabulary.NOT_A_TRANSACTION: TypeRule(counts="never"),
}


class Codes(NamedTuple):
    """A row's cells, as written. `tender` is None where the log has no such column."""

    type: str
    tender: str | None = None
    direction: str = ""
    voided: str = ""
    status: str = ""


class Classifier:
    """The user's map comes first, then the rulebook's own names, then everyday ones."""

    def __init__(self, rules: FilingRules, names: NameMap, formats: Formats) -> None:
        self._types = _PLAIN_TYPES | rules.types
        self._own_names = {fold(name): name for name in self._types}
        self._names = names
        self._formats = formats

    def type_of(self, code: str) -> str:
        """The rulebook's name for the type; empty when it has none."""
        meaning = self._meaning("type", code, self._guess_type)
        return meaning if meaning in self._types else ""

    def knows(self, codes: Codes) -> bool:
        """Whether the codes are known ones. A known tender vouches for an unknown type."""
        stated = self._stated_directions(codes.direction)
        kind = self.type_of(codes.type) or self._directed_type(codes.type, stated)
        return bool(
            (kind if codes.tender is None else self._tender_of(codes.tender))
            and (stated or not codes.direction)
            and self._is_voided(codes) is not None
        )

    def _tender_of(self, code: str) -> str | None:
        return self._meaning("tender", code, vocabulary.guess_tender)

    def treat(self, codes: Codes) -> Treatment:
        stated = self._stated_directions(codes.direction)
        name = self.type_of(codes.type) or self._directed_type(codes.type, stated)
        rule = self._types.get(name)
        voided = self._is_voided(codes)
        tender = self._tender(codes, rule)
        if voided:
            return Treatment(name, (), VOIDED)
        if rule and not rule.directions:
            return Treatment(name, (), "exempt" if rule.counts == "exempt" else "not cash")
        if tender not in ("cash", None):
            return Treatment(name, (), f"by {codes.tender.lower()}" if codes.tender else "not cash")
        ways, doubts = _ways(codes, rule, stated)
        if tender is None:
            doubts.append(self._tender_doubt(codes))
        if voided is None:
            mark = codes.voided or codes.status
            doubts.append((f'status "{mark}"', f'"{mark}" does not say whether the row is void'))
        if not doubts:
            return Treatment(name, ways[0])
        subjects, notes = zip(*doubts, strict=True)
        doubt = Doubt(" with ".join(subjects), "; ".join(notes), (*ways, ()))
        return Treatment(name, ways[0], doubt=doubt)

    def _guess_type(self, code: str) -> str | None:
        return self._own_names.get(fold(code)) or vocabulary.guess_type(code)

    def _meaning(self, column: str, code: str, guess: Callable[[str], str | None]) -> str | None:
        mapped = self._names.code(column, code)
        meaning = guess(mapped or code)
        if mapped and meaning is None:
            raise UsageError(
                f'The map says that the {column} "{code}" means "{mapped}", which is no {column} '
                "of a cage log. `tieout map init FILE` lists the meanings."
            )
        return meaning

    def _stated_directions(self, code: str) -> tuple[Direction, ...]:
        meaning = self._meaning("direction", code, vocabulary.guess_direction)
        return tuple(way for way in DIRECTIONS if meaning in (way, "both"))

    def _directed_type(self, code: str, stated: tuple[Direction, ...]) -> str:
        meaning = vocabulary.guess_directed_type(code, stated[0]) if len(stated) == 1 else None
        return meaning if meaning in self._types else ""

    def _is_voided(self, codes: Codes) -> bool | None:
        status = self._meaning("transaction_status", codes.status, vocabulary.guess_status)
        try:
            flagged = self._formats.flag(codes.voided)
        except BadValue:
            word = self._meaning("voided", codes.voided, vocabulary.guess_status)
            if word is None and status != "void":
                return None
            flagged = word == "void"
        if flagged or status == "void":
            return True
        return False if status or is_blank(codes.status) else None

    def _tender(self, codes: Codes, rule: TypeRule | None) -> str | None:
        """What changed hands; None where the row does not say."""
        code = codes.tender or ""
        tender = self._tender_of(code)
        if tender is None and is_blank(code):
            if "cash" in fold(codes.type):
                return "cash"
            if rule and not rule.usually_cash:
                return "not_cash"
            return "cash" if codes.tender is None else None
        if rule and tender == rule.hands_in and not self._names.code("tender", code):
            return None
        return tender

    def _tender_doubt(self, codes: Codes) -> tuple[str, str]:
        code = codes.tender or ""
        if is_blank(code):
            return f'"{codes.type}" with no tender', "the row does not say whether it was cash"
        if self._tender_of(code):
            note = f'the tender "{code}" is what was handed in, not how the patron was paid'
            return f'"{codes.type}" by "{code}"', note
        return f'tender "{code}"', f'the tender "{code}" is not known to be cash or not'


def _ways(
    codes: Codes, rule: TypeRule | None, stated: tuple[Direction, ...]
) -> tuple[tuple[tuple[Direction, ...], ...], list[tuple[str, str]]]:
    """The directions in which the row may count if it is cash, and any doubt about them."""
    if rule is None:
        doubt = (f'type "{codes.type}"', f'the type "{codes.type}" is not in the rulebook')
        order = DIRECTIONS[::-1] if vocabulary.leans_out(codes.type) else DIRECTIONS
        return (stated,) if stated else (*((way,) for way in order), DIRECTIONS), [doubt]
    if set(stated) <= set(rule.directions):
        return (stated or rule.directions,), []
    subject = f'"{codes.type}" marked "{codes.direction}"'
    return (stated, rule.directions), [(subject, "the type and the direction disagree")]
