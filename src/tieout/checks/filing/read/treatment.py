"""Decides from a row's codes whether it is cash, and in which direction."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tieout.checks.filing.read import vocabulary
from tieout.checks.filing.read.vocabulary import NON_GAMING, shows, without
from tieout.checks.filing.records import DIRECTIONS, CashDoubt, Treatment, Ways
from tieout.checks.filing.rulebook import FilingRules, TypeRule
from tieout.core.errors import BadValue, UsageError
from tieout.core.names import NameMap
from tieout.core.words import fold
from tieout.intake.formats import Formats, is_blank

VOIDED = "voided"
CASH_BY_TITLE = "cash, by the title"
UNSURE_HEADING = "perhaps not cash: "
"""The prefix of a tender that is only a heading, whose column may or may not hold cash."""
NOT_GAMING = "not gaming (Form 8300)"

# A shorter word may be a code for anything.
_SHORTEST_WORD = 5
# These types are gaming in any room, though neither of their words says so.
_OF_GAMING = ({"buy", "in"}, {"front", "money"})
_PLAIN_TYPES = {
    "cash_in": TypeRule(counts="cash_in"),
    "cash_out": TypeRule(counts="cash_out"),
    "exchange": TypeRule(counts="both"),
    "exempt": TypeRule(counts="exempt"),
    "not_cash": TypeRule(counts="never"),
    NON_GAMING: TypeRule(counts="never"),
    vocabulary.NOT_A_TRANSACTION: TypeRule(counts="never"),
}


Place = Literal["", "table", "slot", "other_trade"]
"""Where a row was, if that bears on how it counts. Another trade is a hotel, shop or the like."""


class RowCodes(NamedTuple):
    """A row's cells, as written. `tender` is None where the log has no such column."""

    type: str
    tender: str | None = None
    direction: str = ""
    voided: str = ""
    status: str = ""
    currency: str = ""
    place: Place = ""
    tender_out: str = ""
    """What the patron was given, where the log has that beside what they handed in."""


@dataclass(frozen=True, eq=False, slots=True)
class RowKind:
    """What the rows that share their codes have in common."""

    label: str
    treatment: Treatment
    live: Treatment
    """How such a row would count if it were neither void nor a reversal."""
    is_known: bool = True
    """Whether its codes are known ones. A known tender vouches for an unknown type."""
    undoes: Literal["", "perhaps", "surely"] = ""
    """Whether its codes say that it undoes another row."""
    foreign: str = ""
    """Its currency, if that is not the rulebook's."""
    ways: Ways = ()
    """Which way its money went, whether or not it counts. Empty where the row does not show it."""

    @property
    def is_void(self) -> bool:
        return self.treatment.reason == VOIDED


OUT_OF_PLACE = RowKind("", Treatment("", DIRECTIONS), Treatment("", DIRECTIONS), is_known=False)


class Classifier:
    """Finds the kind of a row from its codes.

    The user's map comes first, then the rulebook's own names, then everyday ones.
    """

    def __init__(self, rules: FilingRules, names: NameMap, formats: Formats) -> None:
        self._types = _PLAIN_TYPES | rules.types
        self._own_names = {fold(name): name for name in self._types}
        self._names = names
        self._formats = formats
        self._currency = rules.currency.upper()
        self._kinds: dict[RowCodes, RowKind] = {}

    def type_of(self, code: str) -> str:
        """The rulebook's name for the type; empty when it has none."""
        meaning = self._meaning("type", code, self._guess_type)
        return meaning if meaning in self._types else ""

    def kind(self, codes: RowCodes) -> RowKind:
        if codes not in self._kinds:
            self._kinds[codes] = self._kind(self._with_tender(self._without_gloss(codes)))
        return self._kinds[codes]

    def _without_gloss(self, codes: RowCodes) -> RowCodes:
        """The codes, with a type's ending such as "(cash in)" moved to the tender and direction.

        A row's own tender or direction stays.
        """
        parts = vocabulary.split_gloss(codes.type)
        if not parts or self._names.code("type", codes.type):
            return codes
        bare, gloss = parts
        has_tender = codes.tender and codes.tender != CASH_BY_TITLE
        if vocabulary.denies_cash(gloss):
            return codes if has_tender else codes._replace(type=bare, tender="non cash")
        rule, ways = self._types.get(self.type_of(bare)), self._stated_directions(gloss)
        if vocabulary.split_type(bare) or (rule and rule.directions != ways):
            return codes._replace(type=bare) if rule and rule.counts == "exempt" else codes
        tender = codes.tender if has_tender else "cash"
        return codes._replace(type=bare, tender=tender, direction=codes.direction or gloss)

    def _with_tender(self, codes: RowCodes) -> RowCodes:
        """The codes with the tender that decides, where another column or the type gives it."""
        if not codes.tender and fold(codes.direction) in ("notcash", "noncash"):
            # "Not cash" stands where In or Out would.
            return codes._replace(tender=codes.direction, direction="")
        if codes.tender == CASH_BY_TITLE:
            # A log of cash may still note a marker, a wire or a check.
            plain = self._with_tender(codes._replace(tender=None))
            rule = self._types.get(self._name(plain, self._stated_directions(codes.direction)))
            is_cash = rule and rule.often_not_cash and not rule.chips_at_a_table
            return plain._replace(tender=plain.tender or "cash") if is_cash else plain
        if codes.tender_out:
            stated = self._stated_directions(codes.direction)
            rule = self._types.get(self._name(codes, stated))
            is_out = (stated or (rule and rule.directions)) == ("cash_out",)
            if is_out or self._tender_of(codes.tender_out) == "cash":
                return codes._replace(tender=codes.tender_out)
        parts = None if self._names.code("type", codes.type) else vocabulary.split_type(codes.type)
        return codes._replace(tender=parts[1]) if parts and not codes.tender else codes

    def _kind(self, codes: RowCodes) -> RowKind:
        treatment, plain = self._treat(codes), codes._replace(voided="", status="")
        undoes: Literal["", "perhaps", "surely"] = ""
        rule = self._types.get(self.type_of(codes.type))
        stated = self._stated_directions(codes.direction)
        if rule is None and (shows("reversal", codes.type) or shows("void", codes.type)):
            undoes = "surely" if shows("reversal", codes.type) else "perhaps"
            plain = plain._replace(
                type=without("void", without("reversal", codes.type)), direction=""
            )
            ways = self._treat(plain)
            if stated and ways.type and set(stated).isdisjoint(ways.directions or stated):
                undoes = "surely"
        elif rule and rule.directions and not set(stated) <= set(rule.directions):
            undoes, plain = "surely", plain._replace(direction="")
        if self._meaning("transaction_status", codes.status, vocabulary.guess_status) == "reversal":
            undoes = "surely"
        at_home = vocabulary.is_dollars(codes.currency) or codes.currency.upper() == self._currency
        return RowKind(
            label=codes.type or codes.direction.replace("_", " "),
            treatment=treatment,
            live=self._treat(plain),
            is_known=self._knows(codes),
            undoes=undoes,
            foreign="" if at_home else codes.currency,
            ways=stated or self._ways_of(plain),
        )

    def _ways_of(self, codes: RowCodes) -> Ways:
        """Which way the type moves money, whether or not it counts."""
        name = self._name(codes, ())
        if name == NON_GAMING:
            return ("cash_out",) if shows("void", codes.type) else ("cash_in",)
        if name in ("wire_received", "wire_sent"):
            # Their rules count the cash that changed hands, which goes against the wire.
            return ("cash_in",) if name == "wire_received" else ("cash_out",)
        if (rule := self._types.get(name)) and rule.directions:
            return rule.directions
        return ("cash_out",) if shows("leaving", name) else ()

    def _knows(self, codes: RowCodes) -> bool:
        stated = self._stated_directions(codes.direction)
        kind = self.type_of(codes.type) or self._directed_type(codes.type, stated)
        return bool(
            (kind if codes.tender is None else self._tender_of(codes.tender))
            and (stated or not codes.direction)
            and self._is_voided(codes) is not None
        )

    def _tender_of(self, code: str) -> str | None:
        if code.startswith(UNSURE_HEADING):
            return None
        return self._meaning("tender", code, vocabulary.tender_within)

    def _treat(self, codes: RowCodes) -> Treatment:
        stated = self._stated_directions(codes.direction)
        name = self._name(codes, stated)
        rule = self._types.get(name)
        voided = self._is_voided(codes)
        tender = self._tender(codes, rule)
        if voided:
            return Treatment(name, (), VOIDED)
        if name == NON_GAMING and tender in ("cash", None):
            return Treatment(name, (), NOT_GAMING)
        if rule and not rule.directions:
            return Treatment(name, (), "exempt" if rule.counts == "exempt" else "not cash")
        if tender not in ("cash", None):
            return Treatment(name, (), "not cash" if tender == "not_cash" else f"by {tender}")
        ways, doubts = _ways(codes, rule, stated)
        if tender is None and codes.tender is None and rule:
            return _without_tender(codes, name, rule, ways[0])
        if tender is None:
            doubts.append(self._tender_doubt(codes))
        if voided is None:
            mark = codes.voided or codes.status
            doubts.append((f'status "{mark}"', f'"{mark}" does not say whether the row is void'))
        if not doubts:
            return Treatment(name, ways[0])
        subjects, notes = zip(*doubts, strict=True)
        doubt = CashDoubt(" with ".join(subjects), "; ".join(notes), (*ways, ()))
        return Treatment(name, ways[0], doubt=doubt)

    def _name(self, codes: RowCodes, stated: Ways) -> str:
        """The rulebook's name for the row's type, given its direction and place; or empty."""
        name = self.type_of(codes.type) or self._directed_type(codes.type, stated)
        if not name and codes.place == "slot" and shows("jackpot", codes.type):
            name = self.type_of("slot jackpot")
        if not (name or stated) and codes.place == "table":
            drawn = self._directed_type(codes.type, ("cash_out",))
            name = drawn if drawn and self._types[drawn].chips_at_a_table else ""
        # The log itself says which way the cash went, and nothing in the type exempts it.
        if not name and len(stated) == 1 and self._is_plainly_cash(codes, stated):
            name = stated[0]
        # At a hotel's desk a "deposit" or a "payment" is for the room. Chips are gaming anywhere.
        is_gaming = shows("gaming", codes.type) or name in ("exchange", "check_cashing")
        is_gaming = is_gaming or any(own <= vocabulary.words_of(codes.type) for own in _OF_GAMING)
        is_mapped = self._names.code("type", codes.type)
        is_elsewhere = codes.place == "other_trade"
        return NON_GAMING if is_elsewhere and not (is_gaming or is_mapped) else name

    def _is_plainly_cash(self, codes: RowCodes, stated: Ways) -> bool:
        """Whether a type that is not known leaves no room for an exemption or another tender."""
        if any(shows(sign, codes.type) for sign in ("void", "reversal")):
            return False
        if shows("blocks", codes.type) and (
            codes.tender is None or vocabulary.blocks_cash(codes.type, stated[0])
        ):
            return False
        words = vocabulary.words_of(codes.type)
        is_spelt_out = any(len(word) >= _SHORTEST_WORD for word in words)
        if codes.tender is None:
            return is_spelt_out and {*map(vocabulary.guess_tender, words)} <= {None, "cash"}
        is_told = is_spelt_out or stated == ("cash_in",) or shows("leaving", codes.type)
        return is_told and self._tender_of(codes.tender) == "cash"

    def _guess_type(self, code: str) -> str | None:
        if known := self._own_names.get(fold(code)) or vocabulary.guess_type(code):
            return known
        # Only cash that counts is known by a part of its name. Nothing is exempt on a guess.
        known = (vocabulary.split_type(code) or [vocabulary.type_within(code)])[0]
        known = known or self._common_type(vocabulary.types_joined(code))
        return known if known in self._types and self._types[known].directions else None

    def _common_type(self, names: list[str]) -> str | None:
        """The first of several types, if a row would count alike as any of them."""
        rules = (self._types.get(name) for name in names)
        ways = {r and (r.counts, r.usually_cash, r.often_not_cash, r.hands_in) for r in rules}
        return names[0] if len(ways) == 1 else None

    def _meaning(self, column: str, code: str, guess: Callable[[str], str | None]) -> str | None:
        mapped = self._names.code(column, code)
        meaning = guess(mapped or code)
        if mapped and meaning is None:
            raise UsageError(
                f'The map says that the {column} "{code}" means "{mapped}", which is no {column} '
                "of a cage log. `tieout map init FILE` lists the meanings."
            )
        return meaning

    def _stated_directions(self, code: str) -> Ways:
        meaning = self._meaning("direction", code, vocabulary.guess_direction)
        return tuple(way for way in DIRECTIONS if meaning in (way, "both"))

    def _directed_type(self, code: str, stated: Ways) -> str:
        meaning = vocabulary.guess_directed_type(code, stated[0]) if len(stated) == 1 else None
        return meaning if meaning in self._types else ""

    def _is_voided(self, codes: RowCodes) -> bool | None:
        """Whether the row is void; None where its mark or status is not known."""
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

    def _tender(self, codes: RowCodes, rule: TypeRule | None) -> str | None:
        """What changed hands; None where the row does not say."""
        code = codes.tender or ""
        tender = self._tender_of(code)
        if tender is None and is_blank(code):
            if "cash" in fold(codes.type):
                return "cash"
            if rule and not rule.usually_cash:
                return "not_cash"
            is_open = rule and rule.often_not_cash and not self._names.code("type", codes.type)
            return "cash" if codes.tender is None and not is_open else None
        if rule and tender == rule.hands_in and not self._names.code("tender", code):
            return None
        return tender

    def _tender_doubt(self, codes: RowCodes) -> tuple[str, str]:
        code = codes.tender or ""
        if is_blank(code):
            return f'"{codes.type}" with no tender', "the row does not say whether it was cash"
        if (heading := code.removeprefix(UNSURE_HEADING)) != code:
            return f'the column "{heading}"', f'"{heading}" may or may not hold cash'
        if self._tender_of(code):
            note = f'the tender "{code}" is what was handed in, not how the patron was paid'
            return f'"{codes.type}" by "{code}"', note
        return f'tender "{code}"', f'the tender "{code}" is not known to be cash or not'


def _without_tender(codes: RowCodes, name: str, rule: TypeRule, ways: Ways) -> Treatment:
    """How a type that is often a check, a wire or chips counts in a log with no tenders."""
    if rule.chips_at_a_table and codes.place == "table":
        return Treatment(name, (), "chips, drawn at a table")
    choices = ((), ways) if rule.chips_at_a_table else (ways, ())
    note = "the log has no tender column, and this type is often not cash"
    doubt = CashDoubt(f'"{codes.type}" and no tender', note, choices, is_general=True)
    return Treatment(type=name, directions=choices[0], reason="not cash", doubt=doubt)


def _ways(
    codes: RowCodes, rule: TypeRule | None, stated: Ways
) -> tuple[tuple[Ways, ...], list[tuple[str, str]]]:
    """The directions in which the row may count if it is cash, and any doubt about them."""
    if rule is None:
        doubt = (f'type "{codes.type}"', f'the type "{codes.type}" is not in the rulebook')
        order = DIRECTIONS[::-1] if shows("leaving", codes.type) else DIRECTIONS
        return (stated,) if stated else (*((way,) for way in order), DIRECTIONS), [doubt]
    if set(stated) <= set(rule.directions):
        return (stated or rule.directions,), []
    subject = f'"{codes.type}" marked "{codes.direction}"'
    return (stated, rule.directions), [(subject, "the type and the direction disagree")]
