"""Whether a report's amounts agree with one another."""

from collections.abc import Iterator
from typing import NamedTuple

from tieout.checks.filing.read.nodes import BatchNode
from tieout.checks.filing.records import (
    DETAIL_CODES,
    DIRECTIONS,
    DOLLAR,
    SPOKEN,
    Direction,
    Subtotal,
)
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.rules.ctr.guide import amount_faults, fault, fincen, guide
from tieout.checks.filing.rules.ctr.parties import BENEFICIARY, SELF
from tieout.checks.filing.rules.ctr.persons import PARTY_AMOUNTS
from tieout.checks.filing.rules.ctr.report import Report
from tieout.core.results import Finding, Severity

_CODE, _AMOUNT = "CurrencyTransactionActivityDetailTypeCode", "DetailTransactionAmountText"
_LONGEST_CODE = 3


class _Side(NamedTuple):
    """The detail and account codes of one direction, and FinCEN's errors for it."""

    other: int
    foreign: int
    account: str
    too_low: str
    bad_total: str
    does_not_add: str
    bad_subtotal: str
    no_description: str
    no_country: str
    bad_country: str
    no_total: str
    bad_person: str
    bad_location: str


_SIDES = {
    "cash_in": _Side(
        other=997,
        foreign=53,
        account="8",
        too_low="D13",
        bad_total="D14",
        does_not_add="D15",
        bad_subtotal="D16",
        no_description="D21",
        no_country="D24",
        bad_country="D25",
        no_total="A23",
        bad_person="C59",
        bad_location="E37",
    ),
    "cash_out": _Side(
        other=998,
        foreign=54,
        account="9",
        too_low="D27",
        bad_total="D28",
        does_not_add="D29",
        bad_subtotal="D30",
        no_description="D35",
        no_country="D38",
        bad_country="D39",
        no_total="A24",
        bad_person="C61",
        bad_location="E39",
    ),
}
# A detail's elements must be there even when empty: FinCEN's error for cash in, and for cash out.
_DETAIL_PARTS = {
    _CODE: ("D19", "D19"),
    _AMOUNT: ("D17", "D31"),
    "OtherCurrencyTransactionActivityDetailText": ("D22", "D36"),
    "OtherForeignCurrencyCountryText": ("D23", "D37"),
}


def reported_directions(report: Report) -> list[Direction]:
    return [way for way in DIRECTIONS if report.total(way).text and report.total(way).cents != 0]


def subtotals(report: Report, direction: Direction) -> tuple[Subtotal, ...]:
    """The direction's subtotals, without foreign cash (53, 54), which is in its own currency."""
    return tuple(
        Subtotal(_code(detail), amount.cents or 0, detail.one(_CODE).quotes + amount.quotes)
        for detail in report.details
        if _code(detail) in DETAIL_CODES[direction] and (amount := detail.one(_AMOUNT))
    )


def shared_faults(report: Report) -> Iterator[Finding]:
    """The faults in a report's amounts that belong to neither direction."""
    if not reported_directions(report):
        yield fincen("D12", "The totals of cash in and cash out are both blank.", report.cash)
    seen: set[int] = set()
    for detail in report.details:
        code, node = _code(detail), detail.one(_CODE)
        is_out = code in DETAIL_CODES["cash_out"] or code == _SIDES["cash_out"].foreign
        for name, errors in _DETAIL_PARTS.items():
            if not detail.one(name).present:
                yield fincen(
                    errors[is_out], f"A detail lacks {name}, needed even if empty.", detail
                )
        is_foreign = any(code == side.foreign for side in _SIDES.values())
        if not is_foreign and not any(code in codes for codes in DETAIL_CODES.values()):
            if node.present:
                yield fincen(
                    "D18" if node.text else "D20", f'"{node.text[:20]}" is no detail code.', node
                )
        elif code in seen and not is_foreign:
            yield fincen("D40", f"The detail code {code} stands more than once.", node)
        seen.add(code)
    for person in report.persons:
        if not any(person.amount(way).text for way in DIRECTIONS):
            yield fincen("C58", f"{person.label} has no amount in or out.", person.node)
    for location in report.locations:
        if not any(location.one(name).text for name in PARTY_AMOUNTS.values()):
            yield fincen("E36", "A location has no amount in or out.", location)


def direction_faults(report: Report, direction: Direction, rules: FilingRules) -> Iterator[Finding]:
    side, total = _SIDES[direction], report.total(direction)
    yield from amount_faults(side.bad_total, total)
    yield from _detail_faults(report, direction)
    for person in report.persons:
        yield from amount_faults(side.bad_person, person.amount(direction))
    for location in report.locations:
        yield from amount_faults(side.bad_location, location.one(PARTY_AMOUNTS[direction]))
    if total.text and total.cents is None:
        return
    yield from _total_faults(report, direction, rules)
    if total.cents:
        yield from _party_faults(report, direction, rules)
    else:
        yield from _unreported_faults(report, direction)


def _detail_faults(report: Report, direction: Direction) -> Iterator[Finding]:
    side = _SIDES[direction]
    for detail in report.details:
        code = _code(detail)
        if code in DETAIL_CODES[direction] or code == side.foreign:
            yield from amount_faults(side.bad_subtotal, detail.one(_AMOUNT))
        description = detail.one("OtherCurrencyTransactionActivityDetailText")
        if code == side.other and not description.text:
            message = f'The code {code}, "other", has no description.'
            yield fincen(side.no_description, message, description)
        country = detail.one("OtherForeignCurrencyCountryText")
        if code == side.foreign and country.text not in guide().countries:
            message = f"The foreign cash of code {code} needs a country's two-letter ISO code."
            yield fincen(side.bad_country if country.text else side.no_country, message, country)


def _total_faults(report: Report, direction: Direction, rules: FilingRules) -> Iterator[Finding]:
    side, total, money = _SIDES[direction], report.total(direction), rules.money
    cents, parts = total.cents or 0, subtotals(report, direction)
    if total.text and cents <= rules.limit:
        severity: Severity = "info" if report.corrects else "action"
        message = (
            f"The total {SPOKEN[direction]} is {money(cents)}. Except in a correction, a direction "
            f"that is not above {money(rules.limit)} is left blank."
        )
        yield fincen(side.too_low, message, total, severity=severity)
    if (added := sum(part.cents for part in parts)) != cents:
        message = (
            f"The subtotals of {SPOKEN[direction]} add up to {money(added)} and the total is "
            f"{money(cents)}, a difference of {money(abs(added - cents))}."
        )
        amounts = (d.one(_AMOUNT) for d in report.details if _code(d) in DETAIL_CODES[direction])
        yield fincen(side.does_not_add, message, total, *amounts)


def _party_faults(report: Report, direction: Direction, rules: FilingRules) -> Iterator[Finding]:
    total, money, way = report.total(direction), rules.money, SPOKEN[direction]
    cents = total.cents or 0

    def differs(who: str, amounts: list[BatchNode]) -> str:
        added = _sum(amounts)
        return (
            f"{who} {money(added)} {way} and the report's total is {money(cents)}, a difference "
            f"of {money(abs(added - cents))}."
        )

    # Each location's amount is rounded up by itself.
    places = [location.one(PARTY_AMOUNTS[direction]) for location in report.locations]
    if places and abs(_sum(places) - cents) >= DOLLAR * max(len(places), len(report.details)):
        message = differs("The locations show", places)
        yield fault("location_amount_mismatch", message, *places, total)
    for person in report.persons:
        if _sum([amount := person.amount(direction)]) > cents:
            message = differs(f"{person.label} alone shows", [amount])
            yield fault("person_amount_above_total", message, amount, total)
    # An agent's amount is the same cash as the beneficiary's, so agents are never added in.
    owners = [p.amount(direction) for p in report.persons if p.role in (SELF, BENEFICIARY)]
    if owners and cents - _sum(owners) >= DOLLAR * max(len(report.details), 1):
        message = differs("The people whose cash it is show", owners)
        yield fault("person_amount_short", message, *owners, total)


def _unreported_faults(report: Report, direction: Direction) -> Iterator[Finding]:
    side, way = _SIDES[direction], SPOKEN[direction]
    amounts = [party.one(PARTY_AMOUNTS[direction]) for party in report.parties]
    if stated := [amount for amount in amounts if amount.text]:
        yield fincen(side.no_total, f"A party shows {way}, and the total {way} is blank.", *stated)
    tags = [
        tag
        for person in report.persons
        for tag in person.node.walk()
        if tag.name == "PartyAccountAssociationTypeCode" and tag.text == side.account
    ]
    if tags:
        message = f"An account is tagged {way} ({side.account}), and the report has no {way}."
        yield fault("account_without_cash", message, *tags, severity="info")


def _sum(amounts: list[BatchNode]) -> int:
    return sum(amount.cents or 0 for amount in amounts)


def _code(detail: BatchNode) -> int:
    text = detail.one(_CODE).text
    return int(text) if text.isdecimal() and len(text) <= _LONGEST_CODE else 0
