"""Overtime, bonus, commission, tips and premiums: a line for each, and whether it goes on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

from tieout.checks.income.amounts import ZERO, total
from tieout.checks.income.months import PERIOD_DAYS
from tieout.checks.income.pay_kinds import VARIABLE_PAY, PayKind, lines_of, name_of
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.bonus import bonus_line
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import MATERIAL, IncomeLine, Missing, confirmation
from tieout.checks.income.rules.reasons import reasons
from tieout.checks.income.rules.variable import monthly_lately, paid_on, paydays_of, varying
from tieout.checks.income.rules.years import Year
from tieout.checks.income.statement import Statement, value_of
from tieout.core.money import round_half_up
from tieout.core.results import Finding

# Pay that has not come for this many days has stopped. Commission may come once a quarter.
_STOPPED_DAYS: dict[PayKind, int] = {"overtime": 56, "premium": 56, "tips": 56, "commission": 100}
# Pay that comes with most stubs is in doubt after this many days without it.
_PAUSED_DAYS = 28
# Pay has dwindled when the recent stubs pay less than this share of its average.
_DWINDLED = Fraction(2, 5)


def variable_lines(job: Job, base: IncomeLine, rules: AgencyRulebook) -> Iterator[IncomeLine]:
    """A line for each kind of pay that this year or last year shows."""
    now = job.this_year
    if now is None:
        return
    last_year = job.earlier_year(now.covered.year - 1)
    fixed = None if base.spans else base.monthly
    for kind in VARIABLE_PAY:
        paid_now = job.latest and paid_on(job.latest, kind)
        if not (paid_now or now.amount(kind) or last_year.amount(kind)):
            continue
        if kind == "bonus":
            line = bonus_line(job, now, fixed, rules)
        else:
            line = _if_still_paid(job, varying(job, now, kind, rules, fixed_base=fixed))
            line = line.noting(*_if_dwindled(job, now, line))
        yield _if_likely_to_go_on(job, line)


def _days_covered(job: Job, stubs: Sequence[Statement]) -> int:
    frequencies = (value_of(job.frequency(statement)) for statement in stubs)
    return sum(PERIOD_DAYS[frequency] for frequency in frequencies if frequency)


def _days_unpaid(job: Job, kind: PayKind) -> tuple[int, date | None]:
    """For how many days the stubs show none of this pay, and since when."""
    latest, paydays = job.latest, paydays_of(job)
    if latest is None or latest.day is None or not paydays or paid_on(paydays[-1], kind):
        return 0, None

    def so_far(statement: Statement) -> Decimal:
        return total(line.ytd for line in lines_of(statement.stub, kind))

    this_year = [s for s in job.stubs if s.day and s.day.year == latest.day.year]
    if any(paid_on(s, kind) for s in job.recent[job.recent.index(paydays[-1]) :]):
        return 0, None
    first = next(s for s in this_year if so_far(s) == so_far(latest))
    idle = (latest.day - (first.day or latest.day)).days
    idle += 0 if paid_on(first, kind) or not paid_on(first, "base") else _days_covered(job, [first])
    return idle, latest.day - timedelta(days=idle)


def _if_still_paid(job: Job, line: IncomeLine) -> IncomeLine:
    """Reports pay that the latest stubs no longer show, and leaves it out once it has stopped."""
    idle, since = _days_unpaid(job, line.kind)
    if not (line.monthly and idle):
        return line
    name, spans = name_of(line.kind), [span.by_pays for span in line.spans]
    behind = len(spans) > 1 and spans[0].monthly < spans[1].monthly
    several = idle >= _PAUSED_DAYS and len(paydays_of(job)) > 1
    if idle >= _STOPPED_DAYS[line.kind]:
        line = line.set_aside(f"none has been paid since {since}")
    elif line.kind == "commission" or not (behind or several):
        return line
    message = (
        f"The stubs from {job.employer} show no {name} in the {idle} days since {since}"
        f"{', and the year is behind the last' if behind else ''}. It averages "
        f"{line.monthly or line.left_out:,} a month, and "
        f"{'is counted, but may have stopped' if line.monthly else 'is left out as stopped'}."
    )
    paper = confirmation(job.employer, f"{name} goes on")
    why = f"the latest stubs pay no {name}"
    return line.noting(
        Finding("pay_stopped", line.guide, "action", message, line.spans[0].evidence),
        Missing(paper, why, line.guide, line.left_out, confirms=line.monthly or ZERO),
    )


def _if_dwindled(job: Job, now: Year, line: IncomeLine) -> Iterator[Finding | Missing]:
    """Reports pay of which the recent stubs show little, though the year's average holds."""
    lately, days = monthly_lately(job, line.kind), _days_covered(job, paydays_of(job))
    enough = _STOPPED_DAYS[line.kind] - _PAUSED_DAYS
    if not (line.monthly and lately and days >= enough) or reasons(line.findings):
        return
    average = Fraction(line.monthly)
    if (
        lately < average * _DWINDLED
        and (average - lately) * now.months > Fraction(now.recurring) * MATERIAL
    ):
        name = name_of(line.kind)
        message = (
            f"{name.capitalize()} at {job.employer} averages {line.monthly:,} a month, and is "
            f"counted. The last {days} days' stubs pay only {round_half_up(lately):,} a month."
        )
        yield Finding("income_falling", line.guide, "action", message, line.spans[0].evidence)
        paper = confirmation(job.employer, f"{name} goes on")
        yield Missing(paper, f"{name} has dwindled", line.guide, confirms=line.monthly)


def _if_likely_to_go_on(job: Job, line: IncomeLine) -> IncomeLine:
    """Leaves out pay that the verification says is not likely to go on."""
    stated = job.verification.continues.items() if job.verification else ()
    likely = next((answer for kind, answer in stated if kind == line.kind), None)
    if likely is None or likely.value or not (line.monthly or line.left_out):
        return line
    line = replace(line, findings=(), missing=()).set_aside("the employer expects it to end")
    message = (
        f"{name_of(line.kind).capitalize()} of {line.left_out:,} a month is left out: "
        f"{job.employer} says that it is not likely to go on."
    )
    return line.noting(Finding("pay_stopped", line.guide, "info", message, likely.evidence))
