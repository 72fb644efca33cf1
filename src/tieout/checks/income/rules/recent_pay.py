"""The recent pay periods, each with the part of its regular pay that recurs."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, total
from tieout.checks.income.classes import words_of
from tieout.checks.income.months import (
    PERIOD_DAYS,
    PERIODS_A_YEAR,
    WEEKS_A_YEAR,
    WORKING_DAYS,
    weekdays,
)
from tieout.checks.income.pay_kinds import REGULAR, lines_of
from tieout.checks.income.records import Cited, Earning, Frequency
from tieout.checks.income.rulebook import Integrity
from tieout.checks.income.rules.integrity.sequence import is_second_check
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.pace import pace_of
from tieout.checks.income.rules.regular_pay import PeriodPay, pay_of, period_pay, regular_ytd
from tieout.checks.income.rules.year_to_date import periods_so_far, stretch_of
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.dates import ONE_DAY

# A line recurs if its year to date holds at least this share of one payment for each pay date.
_RECURS = Fraction(3, 4)
# Pay this near to the usual amount is that amount.
_SAME = Decimal("0.001")
# Lines that recur and come to this share of the usual pay leave no room for another.
_WHOLE = Decimal("0.93")
_MOST_LINES_TO_TRY = 8
# Leave pay below this share of a stub is an insurance premium, or an hour at the doctor's.
_LEAVE_SHARE = Decimal("0.05")


class PayPeriod(NamedTuple):
    """One period's regular pay, over all its checks."""

    checks: Sequence[Statement]
    pay: PeriodPay
    """What recurs, with the leave that was paid in place of it."""
    frequency: Cited[Frequency]
    extra: tuple[Earning, ...] = ()
    """Lines that are called regular pay or leave, but came on top of the usual pay."""

    @property
    def statement(self) -> Statement:
        """The first check, which has the period's dates and its usual pay date."""
        return self.checks[0]

    @property
    def pays_a_year(self) -> int:
        return PERIODS_A_YEAR[self.frequency.value]

    @property
    def monthly(self) -> Fraction:
        return Fraction(self.pay.amount) * self.pays_a_year / 12

    @property
    def rate(self) -> Fraction | None:
        return Fraction(self.pay.amount) / Fraction(self.pay.hours) if self.pay.hours else None

    @property
    def ytd(self) -> Cited[Decimal] | None:
        """The year's regular pay after the last check, less what came on top in this period."""
        ytd = regular_ytd(self.checks[-1])
        return ytd and ytd._replace(value=ytd.value - total(line.current for line in self.extra))

    def weekly_hours(self, *, by_days: bool) -> Fraction | None:
        """The period's hours as a week, by the calendar or by its working days.

        Half-months and months differ in working days: 80, 88 and 96 may all be 40 a week.
        """
        stub, hours = self.statement.stub, self.pay.hours
        start, end = value_of(stub.period_start), value_of(stub.period_end)
        if hours and by_days and start and end and (days := weekdays(start, end)):
            return Fraction(hours) * WORKING_DAYS / days
        return Fraction(hours) * self.pays_a_year / WEEKS_A_YEAR if hours else None


def recent_periods(job: Job, rules: Integrity) -> list[PayPeriod]:
    """The recent whole periods of work, oldest first. Bonus checks and leave are passed over."""
    periods: list[PayPeriod] = []
    for checks in _by_period(job):
        pays = [pay for pay in map(period_pay, checks) if pay]
        pay = pays[0]
        if pays[1:] and all(each.lines for each in pays):
            pay = pay_of([line for each in pays for line in each.lines], checks[0].stub)
        if frequency := _frequency(job, checks[0], pay, rules):
            period = PayPeriod(checks, pay, frequency)
            before = periods[-1] if periods else None
            periods.append(_made_up(job, _without_extras(job, period, before, rules), before))
    return periods


def _made_up(job: Job, period: PayPeriod, before: PayPeriod | None) -> PayPeriod:
    """The period at its full pay, if a second check of any label pays just what it lacked."""
    short = before.pay.amount - period.pay.amount if before else ZERO
    if before is None or short <= 0:
        return period
    for check in (each for each in job.recent if each not in period.checks):
        owed = total(line.current for line in lines_of(check.stub, "one_time", "unclassed"))
        if owed == short and _makes_up(check, period.statement, job):
            evidence = (*period.pay.evidence, *evidence_of(check.stub.gross.current))
            return period._replace(pay=before.pay._replace(evidence=evidence))
    return period


def _by_period(job: Job) -> list[list[Statement]]:
    """The recent stubs with regular pay for a whole period, grouped by that period."""
    periods: list[list[Statement]] = []
    for statement in job.recent:
        pay = period_pay(statement)
        if not (pay and pay.amount) or is_part_period(job, statement) or leave_pay(statement):
            continue
        earlier = (checks for checks in periods if _makes_up(statement, checks[0], job))
        if (checks := next(earlier, None)) is not None:
            checks.append(statement)
        elif pay.amount > 0:
            periods.append([statement])
    return periods


def _makes_up(check: Statement, first: Statement, job: Job) -> bool:
    """Whether the check is for the first one's period, or is a small one within days of it."""
    ends = [value_of(each.stub.period_end) or each.day for each in (check, first)]
    if ends[0] == ends[1]:
        return True
    frequency = value_of(job.frequency(first))
    if not (frequency and check.day and first.day):
        return False
    soon = (check.day - first.day).days * 2 < PERIOD_DAYS[frequency]
    return soon and is_second_check(first, check)


def leave_pay(statement: Statement) -> list[Earning]:
    """What this stub pays for disability or a leave of absence, unless that is a trifle."""
    lines = [line for line in lines_of(statement.stub, "temporary_leave") if line.current]
    paid = total(line.current for line in statement.stub.earnings)
    return lines if total(line.current for line in lines) > paid * _LEAVE_SHARE else []


def is_part_period(job: Job, statement: Statement) -> bool:
    """Whether the job began after the first working day of the stub's period."""
    start, end = value_of(statement.stub.period_start), value_of(statement.stub.period_end)
    hired = value_of(job.hired)
    if not (start and end and hired and start < hired <= end):
        return False
    return weekdays(start, hired - ONE_DAY) > 0


def _frequency(
    job: Job, statement: Statement, pay: PeriodPay, rules: Integrity
) -> Cited[Frequency] | None:
    """The period's pay frequency.

    Where the printed one and the dates conflict, the year to date decides between them.
    If it cannot, the one that gives less is taken.
    """
    stated = [f for f in (job.frequency(statement), statement.stub.frequency_conflict) if f]

    def doubtfulness(frequency: Cited[Frequency]) -> tuple[bool, int]:
        pace = pace_of(statement, pay.amount, frequency.value, value_of(job.hired), rules)
        return not (pace and pace.holds), PERIODS_A_YEAR[frequency.value]

    return min(stated, key=doubtfulness) if stated[1:] else next(iter(stated), None)


def _without_extras(
    job: Job, period: PayPeriod, before: PayPeriod | None, rules: Integrity
) -> PayPeriod:
    """Keeps the lines that recur, and those others that bring the period up to its usual pay.

    No label is trusted: "Vacation" may be paid in place of work or on top of it.
    """
    lines, statement, hired = period.pay.lines, period.statement, value_of(job.hired)
    if len(lines) < 2:
        return period
    covered = stretch_of(statement, hired)
    pays = covered and periods_so_far(statement, period.frequency.value, covered, hired)
    each = Fraction(period.ytd.value) / pays if period.ytd and pays and pays >= 2 else 0
    if abs(each - Fraction(period.pay.amount)) <= each * Fraction(_SAME):
        return period
    main = max(lines, key=lambda line: (_so_far(line, period), line.current or ZERO))
    occasional = _occasional(period, main, pays or Fraction(1))
    usual = _usual_pay(job, period, before, pays)
    extra = _exactly_on_top(period.pay, occasional, usual)
    if extra is None and pay_of([main], statement.stub).hours:
        extra = [line for line in occasional if not _pays_for_hours(line, main)]
    elif extra is None:
        extra = _likely_on_top(period.pay, occasional, main, usual, rules)
    kept = [line for line in lines if not any(line is each for each in extra)]
    return period._replace(pay=pay_of(kept, statement.stub), extra=tuple(extra))


def _so_far(line: Earning, period: PayPeriod) -> Decimal:
    """The year to date of all the regular lines that have this one's label."""
    lines = lines_of(period.checks[-1].stub, *REGULAR)
    return total(each.ytd for each in lines if words_of(each.label) == words_of(line.label))


def _occasional(period: PayPeriod, main: Earning, pays: Fraction) -> list[Earning]:
    """The lines that the year to date does not show at every pay date."""

    def recurs(line: Earning) -> bool:
        if line.kind == "leave" or words_of(line.label) == words_of(main.label):
            return False
        times = Fraction(_so_far(line, period)) / Fraction(line.current or 1)
        return times >= max(pays * _RECURS, Fraction(2))

    others = (line for line in period.pay.lines if line is not main and (line.current or 0) > 0)
    found = sorted((line for line in others if not recurs(line)), key=lambda x: x.current or ZERO)
    return found[-_MOST_LINES_TO_TRY:]


def _choices(pay: PeriodPay, lines: Sequence[Earning]) -> Iterator[tuple[Decimal, list[Earning]]]:
    """What is left of the pay without each set of the lines, the smallest sets first."""
    for count in range(len(lines) + 1):
        for extra in combinations(lines, count):
            yield pay.amount - total(line.current for line in extra), list(extra)


def _exactly_on_top(
    pay: PeriodPay, occasional: Sequence[Earning], usual: Decimal | None
) -> list[Earning] | None:
    """The fewest lines without which the pay is just the usual pay, if there are any such."""
    choices = _choices(pay, occasional)
    return next((x for left, x in choices if usual and abs(left - usual) <= usual * _SAME), None)


def _pays_for_hours(line: Earning, main: Earning) -> bool:
    """Whether the line pays hours at a real rate, and not a few retroactive cents an hour."""
    if not (line.hours and line.current and main.hours and main.current):
        return False
    return line.current / line.hours * 2 > main.current / main.hours


def _likely_on_top(
    pay: PeriodPay,
    occasional: Sequence[Earning],
    main: Earning,
    usual: Decimal | None,
    rules: Integrity,
) -> list[Earning]:
    """The lines that can be taken from a salary and still leave about the usual pay."""
    if usual is None:
        return [line for line in occasional if line.kind != "leave"]
    could_be_raise = pay.amount <= usual * (1 + rules.ordinary_raise_percent / 100)

    def least(extra: Sequence[Earning]) -> Decimal:
        """Leave and a make-up check complete a salary as a rule, so a small excess is a raise."""
        completes = any(line.kind == "leave" or line.label == main.label for line in extra)
        return usual if could_be_raise and completes else usual * _WHOLE

    enough = [(left, extra) for left, extra in _choices(pay, occasional) if left >= least(extra)]
    work = [(sum(x.kind != "leave" for x in extra), -abs(left - usual)) for left, extra in enough]
    return enough[work.index(max(work))][1] if enough else []


def _usual_pay(
    job: Job, period: PayPeriod, before: PayPeriod | None, pays: Fraction | None
) -> Decimal | None:
    """What a period paid before this one: by the last stub, the year so far, or last year."""
    if before:
        return before.pay.amount
    if (ytd := period.ytd) and pays and pays >= 2 and ytd.value > period.pay.amount:
        return (ytd.value - period.pay.amount) * pays.denominator / (pays - 1).numerator
    if day := period.statement.day:
        year = job.earlier_year(day.year - 1)
        if (paid := year.pay.get("base") or job.wages(day.year - 1)) and year.covered.months == 12:
            return paid.value / period.pays_a_year
    return None
