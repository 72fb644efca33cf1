"""One job's stubs against each other: copies, rival versions, and the year to date running on."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, pairwise
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, difference, total
from tieout.checks.income.months import PERIOD_DAYS
from tieout.checks.income.records import Cited, EarningClass
from tieout.checks.income.rules.regular_pay import period_pay, regular_ytd
from tieout.checks.income.rules.year_to_date import is_fiscal, periods_so_far, stretch_of
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.money import CENT
from tieout.core.results import Finding
from tieout.core.words import listed

_FIGURES = {
    "gross_pay": "gross pay",
    "net_pay": "net pay",
    "ytd_gross_pay": "year-to-date gross",
    "ytd_base_pay": "year-to-date base",
    "ytd_overtime_pay": "year-to-date overtime",
    "ytd_bonus_pay": "year-to-date bonus",
}
_GROSS, _BASE = "gross pay", "base pay and leave"
_RUN_ON: tuple[EarningClass, ...] = ("overtime", "bonus", "commission", "tips")


class Repeat(NamedTuple):
    """A stub for a payment that another stub already shows."""

    kept: Statement
    dropped: Statement

    @property
    def differences(self) -> dict[str, tuple[Cited[Decimal], Cited[Decimal]]]:
        pairs = {what: (self.kept.read(n), self.dropped.read(n)) for n, what in _FIGURES.items()}
        return {what: (a, b) for what, (a, b) in pairs.items() if a and b and a.value != b.value}


class _Step(NamedTuple):
    """One year-to-date figure on two stubs, and what the later stub paid."""

    what: str
    before: Cited[Decimal]
    paid: Decimal
    after: Cited[Decimal]

    @property
    def excess(self) -> Decimal:
        return self.after.value - self.before.value - self.paid


def voided(stubs: Sequence[Statement]) -> list[Statement]:
    """The stubs that are marked void or that a negative stub reverses, with that reversal.

    A mark is overruled where a later stub's year to date takes the payment in.
    """
    marked = [s for s in stubs if s.stub.void]
    live = [s for s in stubs if not s.stub.void]
    void = [s for s in marked if not any(_builds_on(later, s) for later in live)]
    for one, other in combinations(live, 2):
        gross = [value_of(each.stub.gross.current) for each in (one, other)]
        same_period = value_of(one.stub.period_end) == value_of(other.stub.period_end)
        if same_period and all(gross) and not total(gross) and not (one in void or other in void):
            void += (one, other)
    return sorted(void, key=_position)


def _builds_on(later: Statement, void: Statement) -> bool:
    return bool(later.day and void.day and later.day > void.day and follows_on(void, later))


def in_order(stubs: Sequence[Statement], *, higher: bool) -> tuple[list[Statement], list[Repeat]]:
    """Each payment once, oldest first. Of two rival stubs the lower is kept, or the `higher`."""
    kept: list[Statement] = []
    repeats = []
    for statement in sorted(stubs, key=_position):
        twin = next((earlier for earlier in kept if _same_payment(earlier, statement)), None)
        if twin is None:
            kept.append(statement)
            continue
        repeat = Repeat(twin, statement)
        if higher if repeat.differences else _figures_read(statement) > _figures_read(twin):
            kept[kept.index(twin)] = statement
            repeat = Repeat(statement, twin)
        repeats.append(repeat)
    return kept, repeats


def _position(statement: Statement) -> tuple[date, Decimal, Decimal, Decimal]:
    """Sorts stubs by date, and those of one date from the lowest figures."""
    stub = statement.stub
    ytd = value_of(stub.gross.ytd) or total(figure.value for figure in statement.ytd.values())
    gross, net = value_of(stub.gross.current), value_of(stub.net.current)
    return statement.day or date.min, ytd, gross or ZERO, net or ZERO


def _figures_read(statement: Statement) -> tuple[bool, int]:
    return bool(statement.corrected), sum(statement.read(name) is not None for name in _FIGURES)


def _same_payment(one: Statement, other: Statement) -> bool:
    """Whether two stubs show one payment. A bonus or make-up check is a payment of its own."""
    dates = [(one.read(name), other.read(name)) for name in ("pay_period_end", "pay_date")]
    agreed = [a.value == b.value for a, b in dates if a and b]
    if not agreed or not all(agreed):
        return False
    pays = [period_pay(statement) for statement in (one, other)]
    if all(pays) and len({bool(pay and pay.amount) for pay in pays}) > 1:
        return False
    return not is_second_check(one, other)


def is_second_check(earlier: Statement, later: Statement) -> bool:
    """Whether the later stub completes the earlier one's period, and does not repeat it."""
    if not follows_on(earlier, later):
        return False
    low, high = sorted(pay.amount if pay else ZERO for pay in map(period_pay, (earlier, later)))
    frequency, covered = value_of(earlier.stub.frequency), stretch_of(earlier, None)
    if 2 * low <= high or not (frequency and covered and (ytd := regular_ytd(later))):
        return 2 * low <= high
    # Two like checks are one period's pay if the year's other periods paid as much as both.
    usual = Fraction(ytd.value) / periods_so_far(earlier, frequency, covered)
    return usual > Fraction(high + low / 2)


def follows_on(earlier: Statement, later: Statement) -> bool:
    """Whether the later year to date is just the earlier one plus the later stub's pay."""
    gross = next((step for step in _steps(earlier, later) if step.what == _GROSS), None)
    return gross is not None and gross.paid != 0 and abs(gross.excess) <= CENT


def sequence_findings(stubs: Sequence[Statement], repeats: Sequence[Repeat]) -> Iterator[Finding]:
    yield from map(_repeated, repeats)
    for earlier, later in pairwise(stubs):
        yield from _overlap(earlier, later)
        if _in_one_year(earlier, later):
            yield from _runs_on(earlier, later)
    yield from _numbered_twice(stubs)


def _in_one_year(earlier: Statement, later: Statement) -> bool:
    if not (earlier.day and later.day):
        return False
    if not (is_fiscal(earlier.stub) or is_fiscal(later.stub)):
        return earlier.day.year == later.day.year
    stretches = [stretch_of(each, None) for each in (earlier, later)]
    return len({stretch and stretch.first for stretch in stretches}) == 1


def _numbered_twice(stubs: Sequence[Statement]) -> Iterator[Finding]:
    """Reports two payments of one year that have the same check number."""
    for one, other in combinations(stubs, 2):
        first, second = one.stub.check_number, other.stub.check_number
        same_year = one.day and other.day and one.day != other.day and _in_one_year(one, other)
        if first and second and first.value == second.value and same_year:
            message = (
                f"The payments of {one.day} and {other.day} should have numbers of their own. "
                f"Both are check {first.value}."
            )
            yield Finding("check_number_twice", None, "action", message, evidence_of(first, second))
            return


def _repeated(repeat: Repeat) -> Finding:
    kept, dropped = repeat
    if not (differences := repeat.differences):
        message = f"{dropped.id} shows the same payment as {kept.id}, and is counted once."
        return Finding("duplicate_stub", None, "info", message)
    figures = (f"{what} ({a.value:,} against {b.value:,})" for what, (a, b) in differences.items())
    return Finding(
        "conflicting_duplicate",
        None,
        "action",
        f"{kept.id} and {dropped.id} are both the stub for {kept.day}, yet they differ in "
        f"{listed(figures)}. The worksheet uses {kept.id}.",
        evidence_of(*(figure for pair in differences.values() for figure in pair)),
    )


def _overlap(earlier: Statement, later: Statement) -> Iterator[Finding]:
    end, start = earlier.stub.period_end, later.stub.period_start
    pays = [period_pay(statement) for statement in (earlier, later)]
    # Some payrolls print the changeover day in both periods.
    if end and start and start.value < end.value and all(pay and pay.amount for pay in pays):
        same_period = end.value == value_of(later.stub.period_end)
        if not (same_period and is_second_check(earlier, later)):
            message = (
                f"The period of {later.id} starts on {start.value}, before that of {earlier.id} "
                f"ends on {end.value}, and both pay base pay."
            )
            yield Finding("periods_overlap", None, "action", message, evidence_of(end, start))


def _runs_on(earlier: Statement, later: Statement) -> Iterator[Finding]:
    """Reports a year to date that is not the earlier stub's plus the later one's pay.

    Too little is never innocent. Too much is, after a missing stub or an off-cycle check.
    """
    adjacent = _adjacent(earlier, later)
    off = [s for s in _steps(earlier, later) if s.excess < -CENT or (adjacent and s.excess > CENT)]
    if not off:
        return
    serious = [step for step in off if step.excess < 0 or step.what == _BASE]
    step = (serious or off)[0]
    expected = step.before.value + step.paid
    yield Finding(
        "ytd_sequence",
        None,
        "action" if serious else "info",
        f"Year-to-date {step.what} is {step.before.value:,} on {earlier.id}, and {later.id} pays "
        f"{step.paid:,}, which makes {expected:,}. It shows {step.after.value:,}, "
        f"{difference(step.after.value, expected)}."
        + (" An off-cycle check between them would explain it." if step.excess > 0 else ""),
        evidence_of(step.before, step.after),
    )


def _adjacent(earlier: Statement, later: Statement) -> bool:
    """Whether the later stub's period comes straight after the earlier one's."""
    before, after = value_of(earlier.stub.period_end), value_of(later.stub.period_end)
    start, frequency = value_of(later.stub.period_start), value_of(later.stub.frequency)
    if before and start:
        return (start - before).days <= 1
    return bool(before and after and frequency and (after - before).days <= PERIOD_DAYS[frequency])


def _steps(earlier: Statement, later: Statement) -> Iterator[_Step]:
    """Each year-to-date figure that both stubs give."""
    before, (paid, after) = earlier.stub.gross.ytd, later.stub.gross
    if before and after and after.value and paid:
        yield _Step(_GROSS, before, paid.value, after)
    pay = period_pay(later)
    if pay is None or any("earnings" in each.stub.doubts for each in (earlier, later)):
        return
    if (before := regular_ytd(earlier)) and (after := regular_ytd(later)):
        yield _Step(_BASE, before, pay.amount, after)
    for kind in _RUN_ON:
        if (before := earlier.ytd.get(kind)) and (after := later.ytd.get(kind)):
            lines = (line.current for line in later.stub.earnings if line.kind == kind)
            yield _Step(kind, before, total(lines), after)
