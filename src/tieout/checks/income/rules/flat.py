"""The `flat` rulebook: year-to-date pay over the months elapsed, one stub at a time."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, shown, total
from tieout.checks.income.months import months_elapsed, months_working
from tieout.checks.income.records import Cited
from tieout.checks.income.rulebook import FlatRulebook
from tieout.checks.income.statement import Statement, evidence_of
from tieout.core.evidence import Evidence
from tieout.core.money import round_half_up
from tieout.core.results import Finding, Row, Section, Severity
from tieout.core.words import listed

_COUNTED = ("base", "overtime", "bonus")


class Estimate(NamedTuple):
    """What a rulebook makes of one stub."""

    income: Decimal | None
    """By the month. None where it cannot be worked out."""
    working: str
    needs_review: bool
    review_working: str
    """Why it needs review, or does not."""
    findings: tuple[Finding, ...] = ()
    sections: tuple[Section, ...] = ()
    left_out: Decimal | None = None
    """The monthly pay that was not counted."""


class _MonthlyPart(NamedTuple):
    """One kind of pay by the month, and why it is left out, if it is."""

    name: str
    monthly: Decimal
    formula: str
    evidence: tuple[Evidence, ...]
    left_out: str | None = None

    @property
    def row(self) -> Row:
        if self.left_out:
            return Row((self.name, f"left out: {self.left_out}", ZERO), self.evidence)
        return Row((self.name, self.formula, self.monthly), self.evidence)


def estimate_flat(statement: Statement, recurring: bool, rules: FlatRulebook) -> Estimate:
    """The stub's monthly income. `recurring` says that its bonus was paid twice before."""
    bonus = statement.ytd.get("bonus")
    left_out = bonus.value if bonus and not recurring else ZERO
    review = left_out > 0 and left_out >= rules.bonus_review_amount
    why = (
        f"a bonus of {left_out:,} is left out; review starts at {rules.bonus_review_amount:,.2f}"
        if left_out
        else "no bonus is left out"
    )
    findings = [*_bonus_left_out(statement, rules, review)] if left_out else []
    base, end = statement.ytd.get("base"), statement.stub.period_end
    if base is None or end is None:
        lacking = {"year-to-date base pay": base, "pay period end": end}
        cause = f"the stub gives no {listed((k for k, v in lacking.items() if not v), 'or')}"
        unknown = Finding("income_unknown", None, "action", f"No income is worked out: {cause}.")
        return Estimate(None, cause, review, review_working=why, findings=(unknown, *findings))

    months = months_elapsed(end.value)
    parts = [_spread("Base", base, months)]
    if overtime := statement.ytd.get("overtime"):
        parts.append(_overtime(statement, _spread("Overtime", overtime, months), rules))
        findings += _overtime_left_out(statement, parts[-1])
    if bonus:
        part = _spread("Bonus", bonus, Fraction(12) if rules.bonus_spread == "year" else months)
        parts.append(part if recurring else part._replace(left_out="no history of two payments"))
    counted = [part for part in parts if not part.left_out]
    income = total(part.monthly for part in counted)
    rows = [
        Row(
            ("Months elapsed", f"{months_working(end.value)} = {shown(months)}", None), end.evidence
        ),
        *(part.row for part in parts),
        Row(("Qualifying monthly income", "the sum, each part rounded to the cent", income)),
    ]
    if bonus and recurring:
        without = income - parts[-1].monthly
        rows.append(Row(("Without the bonus", "its history rests on a note", without)))
        findings.append(_rests_on_note(statement, parts[-1].monthly, without))
    return Estimate(
        income=income,
        working=" + ".join(f"{p.monthly:,} {p.name.lower()} ({p.formula})" for p in counted),
        needs_review=review,
        review_working=why,
        findings=(*findings, *_other_pay(statement)),
        sections=(Section("Monthly income", ("Line", "Working", "Monthly"), tuple(rows)),),
        left_out=total(part.monthly for part in parts if part.left_out) or None,
    )


def _spread(name: str, ytd: Cited[Decimal], months: Fraction) -> _MonthlyPart:
    monthly = round_half_up(Fraction(ytd.value) / months)
    return _MonthlyPart(name, monthly, f"{ytd.value:,} / {shown(months)} months", ytd.evidence)


def _overtime(statement: Statement, part: _MonthlyPart, rules: FlatRulebook) -> _MonthlyPart:
    paid, periods = statement.stub.overtime_periods_paid, statement.stub.overtime_periods_total
    if paid is None or periods is None:
        return part._replace(left_out="the stub does not say in how many periods it was paid")
    percent = Fraction(100 * paid.value, periods.value)
    share = f"paid in {paid.value} of {periods.value} periods"
    if percent >= Fraction(rules.overtime_min_percent):
        return part._replace(formula=f"{part.formula}, {share}")
    needed = f"{shown(percent, 1)}%, and {rules.overtime_min_percent}% is needed"
    return part._replace(left_out=f"{share}, which is {needed}")


def _overtime_left_out(statement: Statement, part: _MonthlyPart) -> Iterator[Finding]:
    if part.left_out and part.monthly:
        known = statement.stub.overtime_periods_paid and statement.stub.overtime_periods_total
        message = f"Overtime of {part.monthly:,} a month is left out: {part.left_out}."
        severity: Severity = "info" if known else "action"
        yield Finding("overtime_left_out", None, severity, message, part.evidence)


def _bonus_left_out(statement: Statement, rules: FlatRulebook, review: bool) -> Iterator[Finding]:
    stub = statement.stub
    bonus, note = statement.ytd["bonus"], stub.bonus_note
    cause = "the note does not show" if note else "the stub has no note to show"
    lost = stub.note_lacking
    yield Finding(
        "bonus_left_out",
        None,
        "action" if review or lost else "info",
        f"A bonus of {bonus.value:,} is left out: {cause} that it was paid two or more times "
        f"before. That is {'at or above' if review else 'below'} the "
        f"{rules.bonus_review_amount:,.2f} at which a stub needs review."
        + (" If the file was cut off before its note, export it again." if lost else ""),
        evidence_of(bonus, note),
    )


def _rests_on_note(statement: Statement, monthly: Decimal, without: Decimal) -> Finding:
    return Finding(
        "bonus_rests_on_note",
        None,
        "info",
        f"The bonus adds {monthly:,} a month on the word of a note, and a stub cannot prove its "
        f"own history. Without it the income is {without:,}. The last two year-end stubs, or the "
        "employer's written verification of employment, would confirm it.",
        evidence_of(statement.stub.bonus_note),
    )


def _other_pay(statement: Statement) -> Iterator[Finding]:
    others = {k: ytd for k, ytd in statement.ytd.items() if k not in _COUNTED and ytd.value}
    if others:
        amounts = listed(f"{kind} {ytd.value:,}" for kind, ytd in others.items())
        message = f"This rulebook counts only base, overtime and bonus. Left out: {amounts}."
        yield Finding("pay_not_counted", None, "info", message, evidence_of(*others.values()))
