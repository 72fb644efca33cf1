"""A stub's own arithmetic: gross to net, lines to gross, rate times hours, and the year so far."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, difference, total
from tieout.checks.income.months import PERIOD_DAYS
from tieout.checks.income.pay_kinds import LEAST_HOURLY_RATE, REGULAR, lines_of
from tieout.checks.income.records import Deduction, Earning, SideAmount, Stub
from tieout.checks.income.rulebook import Integrity
from tieout.checks.income.rules.regular_pay import is_salary
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.evidence import Evidence
from tieout.core.money import CENT, round_half_up
from tieout.core.results import Finding
from tieout.layout.vocabulary import Span

COLUMNS: dict[Span, str] = {"current": "this period", "ytd": "the year to date"}

_HALF_CENT = Decimal("0.005")
# Pay of these classes may be listed and yet stand outside gross, or never be paid in cash.
_MAY_BE_NOTIONAL = ("other", "tips", "allowance", "military", None)
_MOST_OPTIONAL_LINES = 10
# An overtime line may print the base rate and leave its multiple unsaid.
_OVERTIME_MULTIPLES = tuple(map(Decimal, ("0.5", "1", "1.5", "2", "2.5")))
# A salary does not follow the working days of its period.
_SALARY_LATITUDE = Decimal("0.15")
# The share of a year's gross that lines which are no longer printed may explain.
_DROPPED_LINES = Decimal("0.01")


def sum_findings(statement: Statement, rules: Integrity) -> Iterator[Finding]:
    yield from _gross_to_net(statement.stub)
    yield from _year_gross_to_net(statement.stub)
    for column in COLUMNS:
        yield from _lines_to_gross(statement, column)
    if "earnings" not in statement.stub.doubts:
        yield from _rate_times_hours(statement.stub)
        yield from _impossible_hours(statement.stub, rules)
    yield from _year_to_date(statement)


def _explained(gap: Decimal, optional: Iterable[Decimal]) -> bool:
    """Whether some of the optional amounts, or none, make up the gap."""
    sums = {ZERO}
    for amount in [amount for amount in optional if amount][:_MOST_OPTIONAL_LINES]:
        sums |= {so_far + amount for so_far in sums}
    return any(abs(gap - candidate) <= CENT for candidate in sums)


class _Net(NamedTuple):
    """A column that does not come down from gross to net."""

    gross: Decimal
    withheld: Decimal
    added: Decimal
    printed: Decimal
    evidence: tuple[Evidence, ...]

    @property
    def expected(self) -> Decimal:
        return self.gross - self.withheld + self.added

    @property
    def working(self) -> str:
        added = f" and with {self.added:,} added" if self.added else ""
        return (
            f"{self.gross:,} less {self.withheld:,} withheld{added} leaves {self.expected:,}. The "
            f"stub's net pay is {self.printed:,}, {difference(self.printed, self.expected)}."
        )


def _net_that_fails(stub: Stub, column: Span) -> _Net | None:
    """The column's sum from gross to net, if it fails in every way of reading it."""

    def amount(line: object) -> Decimal:
        return getattr(line, column) or ZERO

    gross, net, printed = (getattr(each, column) for each in (stub.gross, stub.net, stub.withheld))
    # A net of nothing is the paper check, after all of it went by direct deposit.
    if gross is None or net is None or not net.value:
        return None
    listed = [line for line in stub.deductions if amount(line)]
    added = total(map(amount, stub.adjustments))
    notional = (line for line in stub.earnings if line.kind in _MAY_BE_NOTIONAL)
    optional = [-amount(line) for line in (*stub.adjustments, *stub.memos, *notional)]
    readings = [total(map(amount, listed)), *([printed.value] if printed else [])]
    if any(_explained(net.value - (gross.value - out + added), optional) for out in readings):
        return None
    evidence = (*evidence_of(gross, printed, net), *(line.evidence for line in listed))
    out = readings[-1] or readings[0]
    return _Net(gross=gross.value, withheld=out, added=added, printed=net.value, evidence=evidence)


def _gross_to_net(stub: Stub) -> Iterator[Finding]:
    net = _net_that_fails(stub, "current")
    if net and ("deductions" in stub.doubts or not net.withheld):
        why = stub.doubts.get("deductions", "no taxes or deductions were found")
        message = f"Gross pay could not be followed down to net pay: {why}."
        yield Finding("net_not_checked", None, "info", message, net.evidence)
    elif net:
        yield Finding("gross_to_net", None, "action", f"Gross pay of {net.working}", net.evidence)


def _year_gross_to_net(stub: Stub) -> Iterator[Finding]:
    """Reports a year's net that does not add up. A small gap may be a line that has ended."""
    lines: list[Deduction | SideAmount] = [*stub.deductions, *stub.adjustments]
    whole = stub.withheld.ytd or all(line.ytd is not None for line in lines if line.current)
    net = _net_that_fails(stub, "ytd") if whole and "deductions" not in stub.doubts else None
    if net and net.withheld:
        large = abs(net.printed - net.expected) > net.gross * _DROPPED_LINES
        message = f"The year's gross pay of {net.working}"
        yield Finding(
            "ytd_gross_to_net", None, "action" if large else "info", message, net.evidence
        )


def _lines_to_gross(statement: Statement, column: Span) -> Iterator[Finding]:
    stub = statement.stub
    gross = getattr(stub.gross, column)
    lines = [line for line in stub.earnings if getattr(line, column) is not None]
    if gross is None or not lines or (column == "ytd" and not _has_whole_ytd(statement)):
        return
    added = total(getattr(line, column) for line in lines)
    if column == "ytd":
        unclassed = (line.ytd for line in lines if line.kind is None)
        added = total((*(ytd.value for ytd in statement.ytd.values()), *unclassed))
    optional = [
        *(-getattr(line, column) for line in lines if line.kind in _MAY_BE_NOTIONAL),
        *(getattr(entry, column) or ZERO for entry in (*stub.memos, *stub.adjustments)),
    ]
    if _explained(gross.value - added, optional):
        return
    doubt = stub.doubts.get("earnings")
    yield Finding(
        "figure_in_doubt" if doubt else "lines_to_gross",
        None,
        "action",
        f"The earnings lines for {COLUMNS[column]} add up to {added:,}. The stub's gross pay is "
        f"{gross.value:,}, {difference(gross.value, added)}."
        + (f" The lines may be misread: {doubt}." if doubt else ""),
        (*gross.evidence, *(line.evidence for line in lines)),
    )


def _has_whole_ytd(statement: Statement) -> bool:
    """Whether every class of pay on the stub has its year-to-date figure."""
    classes = {line.kind for line in statement.stub.earnings if line.current or line.ytd}
    return bool(value_of(statement.stub.gross.ytd)) and classes <= {*statement.ytd, None}


def _rate_times_hours(stub: Stub) -> Iterator[Finding]:
    for line in stub.earnings:
        if line.kind not in (*REGULAR, "overtime") or not (
            line.rate and line.hours and line.current
        ):
            continue
        if not _multiplies_out(line, abs(line.rate), abs(line.hours), abs(line.current)):
            expected = round_half_up(line.rate * line.hours)
            yield Finding(
                "rate_times_hours",
                None,
                "action",
                f"{line.label}: {line.hours} hours at {line.rate} come to {expected:,}. "
                f"The stub pays {line.current:,}, {difference(line.current, expected)}.",
                (line.evidence,),
            )


def _impossible_hours(stub: Stub, rules: Integrity) -> Iterator[Finding]:
    start, end = value_of(stub.period_start), value_of(stub.period_end)
    frequency = value_of(stub.frequency)
    days = max(
        (end - start).days + 1 if start and end else 0, PERIOD_DAYS[frequency] if frequency else 0
    )
    worked = [
        line
        for line in lines_of(stub, "base", "overtime")
        if line.hours and line.current and line.current / line.hours >= LEAST_HOURLY_RATE
    ]
    hours, most = total(line.hours for line in worked), rules.most_hours * days / 7
    if days and hours > most:
        message = (
            f"A period of {days} days can hold about {most:.0f} hours of work. "
            f"The stub pays {hours}, {hours - most:.0f} more."
        )
        yield Finding(
            "impossible_hours", None, "action", message, tuple(x.evidence for x in worked)
        )


def _multiplies_out(line: Earning, rate: Decimal, hours: Decimal, paid: Decimal) -> bool:
    if rate >= paid and hours > 1:
        return line.kind != "overtime"  # the rate is for a period or a year, not for an hour
    if is_salary(line):
        return abs(paid - rate * hours) <= paid * _SALARY_LATITUDE or paid % rate == 0
    # 7.30 may be seven hours and thirty minutes.
    readings = [hours, *([hours // 1 + hours % 1 * 100 / 60] if hours % 1 < Decimal("0.6") else [])]
    multiples = _OVERTIME_MULTIPLES if line.kind == "overtime" else (Decimal(1),)
    rounding = (hours + (rate if hours % 1 else 0)) * _HALF_CENT + CENT
    return any(
        abs(paid - rate * multiple * time) <= rounding * max(multiple, Decimal(1))
        for time in readings
        for multiple in multiples
    )


def _year_to_date(statement: Statement) -> Iterator[Finding]:
    stub = statement.stub
    current, ytd = stub.gross
    if not any(figure.value for figure in filter(None, (ytd, *statement.ytd.values()))):
        if not any(name.startswith("ytd_") for name in stub.doubts):
            message = "The stub shows no year-to-date earnings, so nothing backs its current pay."
            yield Finding("ytd_missing", None, "action", message, evidence_of(ytd, current))
    elif current and ytd and ZERO < ytd.value < current.value:
        message = (
            f"Gross pay for the year should be at least this period's {current.value:,}. "
            f"The stub gives {ytd.value:,}, {difference(ytd.value, current.value)}."
        )
        yield Finding("ytd_below_current", None, "action", message, evidence_of(ytd, current))
