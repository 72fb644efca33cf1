"""Pay that varies: gathers its history from a job's papers, and makes its line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor

from tieout.checks.income.amounts import ZERO, shown, total
from tieout.checks.income.months import PERIOD_DAYS, PERIODS_A_YEAR
from tieout.checks.income.pay_kinds import VARIABLE_PAY, PayKind, lines_of, name_of
from tieout.checks.income.records import Cited
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.averages import History, averaged
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import (
    MATERIAL,
    IncomeLine,
    Missing,
    Remark,
    Span,
    confirmation,
    itemised_stub,
    not_counted,
    year_end_paper,
)
from tieout.checks.income.rules.reasons import reasons
from tieout.checks.income.rules.years import Year
from tieout.checks.income.statement import Statement, value_of
from tieout.core.money import round_half_up
from tieout.core.results import Finding, Severity

_YEARS_BACK = 2
_QUARTERLY = re.compile(r"quarter|qtr|\bq[1-4]\b", re.IGNORECASE)
_OFTEN = re.compile(r"month|week", re.IGNORECASE)
# Pay that has not come for this many days has stopped. Commission may come once a quarter.
_STOPPED_DAYS: dict[PayKind, int] = {"overtime": 56, "premium": 56, "tips": 56, "commission": 100}
# Pay that comes with most stubs is in doubt after this many days without it.
_PAUSED_DAYS = 28
# Most yearly bonuses are paid by the end of this month.
_BONUS_SEASON = 3
# A year that paid less than this share of today's rate was not worked throughout.
_PART_YEAR = Fraction(3, 4)
# Pay has dwindled when the recent stubs pay less than this share of its average.
_DWINDLED = Fraction(2, 5)
# A verified bonus that is this near to last year's monthly rate comes through the year.
_ON_PACE = Fraction(1, 100)


def variable_lines(job: Job, base: IncomeLine, rules: AgencyRulebook) -> Iterator[IncomeLine]:
    """A line for each kind of pay that this year or last year shows."""
    now = job.this_year
    if now is None:
        return
    last_year = job.earlier_year(now.covered.year - 1)
    fixed = None if base.spans else base.monthly
    for kind in VARIABLE_PAY:
        paid_now = job.latest and _paid(job.latest, kind)
        if not (paid_now or now.amount(kind) or last_year.amount(kind)):
            continue
        if kind == "bonus":
            line = _bonus_line(job, now, fixed, rules)
        else:
            line = _if_still_paid(job, varying(job, now, kind, rules, fixed_base=fixed))
            line = line.noting(*_if_dwindled(job, now, line))
        yield _if_likely_to_go_on(job, line)


def varying(
    job: Job,
    now: Year,
    kind: PayKind,
    rules: AgencyRulebook,
    *,
    months_each: int | None = None,
    fixed_base: Decimal | None = None,
) -> IncomeLine:
    """The line for one kind of pay that varies. `months_each` is what one lump of it covers."""
    averaging = rules.variable_base if kind == "base" else rules.variable_pay
    ytd, yearly = now.pay.get(kind), months_each == 12
    if ytd is None:
        why = f"no year-to-date {name_of(kind)} was found"
        line = not_counted(kind, why, averaging.guide)
        line = replace(line, monthly=None, working=why) if kind == "base" else line
        return line.noting(Missing(itemised_stub(job.employer), why, rules.papers.guide))
    too_early = now.covered.days < rules.integrity.min_ytd_days
    awaited = not now.covered.to_year_end if yearly else too_early
    if ytd.value <= 0 and not awaited:
        return not_counted(kind, "none was paid this year", averaging.guide, ytd.evidence)

    earlier, lacking = _earlier_spans(job, now, kind, yearly, fixed_base)
    label = f"{now.covered.year}{'' if now.covered.to_year_end else ' to date'}"
    current = Span(
        year=now.covered.year,
        label=label,
        amount=Fraction(ytd.value),
        months=now.covered.months,
        evidence=ytd.evidence,
        months_paid=now.months_paid,
    )
    if months_each:
        current = _in_whole_payments(current, months_each, earlier)
    counts = ytd.value > 0 and (yearly or not too_early)
    spans = [current, *earlier] if counts else earlier
    if not spans:
        return _too_early(job, now, kind, lacking, averaging.guide)
    # One yearly payment is not yet a year of history.
    length = Fraction(sum(span.months for span in spans)) if earlier else now.covered.months
    if kind == "base" and job.hired is None and counts and earlier:
        # With no hire date, a small first year is taken to be a short one.
        first, least = earlier[-1], current.by_pays.monthly * _PART_YEAR
        length -= first.months - min(first.months, first.amount / least)
    history = History(
        kind=kind,
        employer=job.employer,
        spans=spans,
        months=length,
        job_monthly=Fraction(now.recurring) / now.covered.months,
        lacking=lacking,
        paid_once=yearly and not counts and len(spans) == 1,
        lately=None if months_each else _lately(job, kind),
    )
    line = averaged(history, averaging)
    if any(span.estimated for span in spans):
        line = _estimated(job, line, rules)
    if too_early and not counts:
        working = f"{ytd.value:,} in {now.covered.days} days is too short to average"
        line = line.noting(Remark(label, working, ytd.evidence))
    return line


def _in_whole_payments(span: Span, months_each: int, earlier: Sequence[Span]) -> Span:
    """The span with the months that its quarterly or yearly payments stand for."""
    if months_each == 12:
        return span._replace(months=Fraction(12), months_paid=None)
    counts = {max(each(span.months / months_each), 1) for each in (floor, ceil)}
    usual = earlier[0].monthly if earlier else 0
    count = min(counts, key=lambda count: (abs(span.amount / (count * months_each) - usual), count))
    return span._replace(months=Fraction(count * months_each), months_paid=None)


def _paid(statement: Statement, kind: PayKind) -> Decimal:
    kinds = ("base", "leave") if kind == "base" else (kind,)
    return total(line.current for line in lines_of(statement.stub, *kinds))


def _paydays(job: Job) -> list[Statement]:
    """The recent stubs, but for a check that only pays a bonus or makes up another."""
    regular = [s for s in job.recent if s.day and s.stub.gross.current and _paid(s, "base") > 0]
    by_period = {value_of(s.stub.period_end) or s.day: s for s in reversed(regular)}
    return list(reversed(by_period.values()))


def _days(job: Job, stubs: Sequence[Statement]) -> int:
    frequencies = (value_of(job.frequency(statement)) for statement in stubs)
    return sum(PERIOD_DAYS[frequency] for frequency in frequencies if frequency)


def _lately(job: Job, kind: PayKind) -> Fraction | None:
    """A month of this pay, by the recent stubs."""
    paydays = _paydays(job)
    frequency = value_of(job.frequency(paydays[-1])) if paydays else None
    if frequency is None:
        return None
    paid = total(_paid(statement, kind) for statement in job.recent)
    return Fraction(paid) / len(paydays) * PERIODS_A_YEAR[frequency] / 12


def _earlier_spans(
    job: Job, now: Year, kind: PayKind, yearly: bool, fixed_base: Decimal | None
) -> tuple[list[Span], list[int]]:
    """The unbroken years with this pay, and the years beyond them that lack a paper."""
    spans: list[Span] = []
    lacking: list[int] = []
    for number in range(now.covered.year - 1, now.covered.year - 1 - _YEARS_BACK, -1):
        year, label, estimated = job.earlier_year(number), str(number), False
        pay = year.pay.get(kind)
        if pay is None and (wages := job.wages(number)):
            if kind == "base" and now.recurring == now.amount("base"):
                pay, label = wages, f"{number} (W-2)"
            # A year by kind that is on file outranks a guess at the year before it.
            elif all(span.from_w2 for span in spans):
                pay = _share_of_wages(job, now, year, kind, wages, fixed_base)
                label, estimated = f"{number} (estimate)", True
        if pay is None and job.was_held_in(number):
            lacking.append(number)
        elif pay is None or pay.value <= 0 or lacking:
            break
        else:
            span = Span(
                year=number,
                label=label,
                amount=Fraction(pay.value),
                months=Fraction(12) if yearly else year.covered.months,
                evidence=pay.evidence,
                months_paid=None if yearly else year.months_paid,
                from_w2=kind not in year.pay,
                estimated=estimated,
            )
            spans.append(span)
    return spans, lacking


def _share_of_wages(
    job: Job, now: Year, year: Year, kind: PayKind, wages: Cited[Decimal], base: Decimal | None
) -> Cited[Decimal] | None:
    """What a W-2 holds beyond today's base pay, shared out as this year's pay is.

    Base pay was seldom higher then, so the rest is seldom overstated.
    """
    months = year.covered.months
    rest = Fraction(wages.value) + Fraction(job.untaxed_a_year) * months / 12
    among = Fraction(now.recurring)
    if base is not None:
        rest -= Fraction(year.amount("base")) or Fraction(base) * (year.months_paid or months)
        among -= Fraction(now.amount("base"))
    if rest <= 0 or among <= 0 or not now.amount(kind):
        return None
    return Cited(round_half_up(rest * Fraction(now.amount(kind)) / among), wages.evidence)


def _estimated(job: Job, line: IncomeLine, rules: AgencyRulebook) -> IncomeLine:
    """Marks a line that rests on W-2 totals. Only base pay, the bulk of a W-2, still counts."""
    name = name_of(line.kind)
    estimate = line.monthly or line.left_out
    line = replace(line, findings=(), missing=()) if line.kind != "base" else line
    if line.kind != "base" and rules.papers.w2_estimate == "leave_out":
        line = line.set_aside("its history is only an estimate from W-2s")
    how = "W-2 wages, shared out as this year's pay is"
    how = how if line.kind == "base" else "W-2 wages less base pay, shared out as this year's is"
    years = [span.year for span in line.spans if span.estimated]
    years = years[: rules.variable_base.earlier_years] if line.kind == "base" else years
    papers = [
        Missing(year_end_paper(year, job.employer), f"a W-2 does not show {name} apart", line.guide)
        for year in years
    ]
    adds, confirms = line.left_out, line.monthly or ZERO
    papers[:1] = (paper._replace(could_add=adds, confirms=confirms) for paper in papers[:1])
    message = (
        f"{name.capitalize()} at {job.employer} is about {estimate:,} a month, if its earlier "
        f"years are {how}. It is {'counted' if line.monthly else 'not counted'}."
    )
    return line.noting(Finding("w2_estimate", line.guide, "info", message, line.evidence), *papers)


def _too_early(job: Job, now: Year, kind: PayKind, lacking: list[int], guide: str) -> IncomeLine:
    """Leaves out pay of early January with no earlier year: it holds December's work."""
    why = f"{now.covered.days} days are too few to average, with no earlier year"
    line = not_counted(kind, why, guide, now.pay[kind].evidence)
    needs = f"{name_of(kind)} needs its history"
    line = line.noting(*(Missing(year_end_paper(y, job.employer), needs, guide) for y in lacking))
    return replace(line, monthly=None) if kind == "base" else line


def _days_unpaid(job: Job, kind: PayKind) -> tuple[int, date | None]:
    """For how many days the stubs show none of this pay, and since when."""
    latest, paydays = job.latest, _paydays(job)
    if latest is None or latest.day is None or not paydays or _paid(paydays[-1], kind):
        return 0, None

    def so_far(statement: Statement) -> Decimal:
        return total(line.ytd for line in lines_of(statement.stub, kind))

    this_year = [s for s in job.stubs if s.day and s.day.year == latest.day.year]
    if any(_paid(s, kind) for s in job.recent[job.recent.index(paydays[-1]) :]):
        return 0, None
    first = next(s for s in this_year if so_far(s) == so_far(latest))
    idle = (latest.day - (first.day or latest.day)).days
    idle += 0 if _paid(first, kind) or not _paid(first, "base") else _days(job, [first])
    return idle, latest.day - timedelta(days=idle)


def _if_still_paid(job: Job, line: IncomeLine) -> IncomeLine:
    """Reports pay that the latest stubs no longer show, and leaves it out once it has stopped."""
    idle, since = _days_unpaid(job, line.kind)
    if not (line.monthly and idle):
        return line
    name, spans = name_of(line.kind), [span.by_pays for span in line.spans]
    behind = len(spans) > 1 and spans[0].monthly < spans[1].monthly
    several = idle >= _PAUSED_DAYS and len(_paydays(job)) > 1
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
    lately, days = _lately(job, line.kind), _days(job, _paydays(job))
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


def _bonus_line(job: Job, now: Year, base: Decimal | None, rules: AgencyRulebook) -> IncomeLine:
    inferred = rules.bonus_paid == "infer"
    months_each = _months_between_bonuses(job)
    before = Fraction(job.earlier_year(now.covered.year - 1).amount("bonus")) / 12
    on_pace = abs(Fraction(now.amount("bonus")) / now.covered.months - before) < before * _ON_PACE
    if months_each == 12 and on_pace and job.latest is None and not now.covered.to_year_end:
        months_each = None
    if not inferred:
        months_each = (
            12 if rules.bonus_paid == "yearly" else None if months_each == 12 else months_each
        )
    line = varying(job, now, "bonus", rules, months_each=months_each, fixed_base=base)
    if not line.spans:
        return line
    how = {12: "once a year, so each year counts as 12 months", 3: "once a quarter"}
    taken = how.get(months_each or 0, "through the year")
    line = line.noting(Remark("paid", f"{'taken as ' if inferred else ''}{taken}"))
    if months_each == 12 and line.monthly and not now.amount("bonus"):
        return line.noting(_not_yet_paid(job, now, line))
    if months_each == 12 and inferred and any(f.code == "income_falling" for f in line.findings):
        monthly = round_half_up(Fraction(now.amount("bonus")) / now.covered.months)
        working = f"{monthly:,} a month this year; --set income.bonus_paid=through_the_year"
        return line.noting(Remark("if paid more often", working))
    return line


def _months_between_bonuses(job: Job) -> int | None:
    """12 or 3; or None if their name or their number shows that they come more often."""
    payments: Counter[int] = Counter()
    labels = " ".join(line.label for s in job.stubs for line in lines_of(s.stub, "bonus"))
    if _QUARTERLY.search(labels):
        return 3
    for statement in job.stubs:
        paid, ytd = (
            _paid(statement, "bonus"),
            total(x.ytd for x in lines_of(statement.stub, "bonus")),
        )
        if paid > 0 and statement.day:
            payments[statement.day.year] += 2 if ytd >= 2 * paid else 1
    return None if _OFTEN.search(labels) or any(count > 1 for count in payments.values()) else 12


def _not_yet_paid(job: Job, now: Year, line: IncomeLine) -> Finding:
    final = job.year_end_stub(now.covered.year - 1)
    promised = job.verification and value_of(job.verification.continues.get("bonus"))
    if final and _paid(final, "bonus"):
        why = "Last year's came with the year's last stub"
    elif promised:
        why = "The employer expects it to go on"
    elif now.covered.last.month <= _BONUS_SEASON:
        why = f"Only {shown(now.covered.months, 1)} months of the year have passed"
    else:
        why = ""
    message = f"No bonus has been paid at {job.employer} so far in {now.covered.year}. " + (
        f"{why}, so earlier years are counted."
        if why
        else "Earlier years are counted, though nothing shows that this year's is still to come."
    )
    severity: Severity = "info" if why else "action"
    return Finding("bonus_not_yet_paid", line.guide, severity, message, line.evidence)
