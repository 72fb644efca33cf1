"""Allowances and military entitlements, which count in full, and the pay that never counts."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, shown, total
from tieout.checks.income.classes import earning_class, words_of
from tieout.checks.income.months import PERIODS_A_YEAR
from tieout.checks.income.pay_kinds import PayKind, lines_of, name_of
from tieout.checks.income.records import Cited, Earning
from tieout.checks.income.rulebook import AgencyRulebook, Seasoning
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import (
    MATERIAL,
    IncomeLine,
    Missing,
    not_counted,
    year_end_paper,
)
from tieout.checks.income.rules.part_year import is_reservist
from tieout.checks.income.rules.years import Year
from tieout.checks.income.statement import evidence_of, value_of
from tieout.core.evidence import Evidence
from tieout.core.money import round_half_up
from tieout.core.results import Finding, Severity
from tieout.core.words import listed

# A steady payment is on a stub within this many days of the latest.
_MONTHLY_DAYS = 28
# The year to date bears a steady payment out if it holds this share of what that comes to.
_BORNE_OUT = Fraction(85, 100)

_NEVER_COUNTED: dict[PayKind, str] = {
    "one_time": "it is paid once",
    "severance": "it ends with the job",
    "expense": "it repays an expense, or is no taxed wage",
    "not_cash": "it is not paid in cash",
    "draw": "it is an advance that commission has yet to repay",
}
# These may count under rules and on papers that tieout does not have.
_NOT_WORKED_OUT: dict[PayKind, str] = {
    "stock": "it needs its vesting schedule and share price",
    "piecework": "tieout has no rule for it, unless --map classes it as base",
    "temporary_leave": "it needs the date of return to work",
    "other": "tieout has no rule for it, unless --map classes it",
    "unclassed": "its class is unknown, until --map gives one",
}
_RESERVIST_HISTORY_MONTHS = 12


class _Payment(NamedTuple):
    """One line that is paid at a steady amount."""

    monthly: Fraction
    working: str
    evidence: tuple[Evidence, ...]


def other_lines(job: Job, rules: AgencyRulebook) -> Iterator[IncomeLine]:
    now = job.this_year
    if now is None:
        return
    yield from _steady(job, now, "allowance", rules.allowances)
    reserve = Seasoning(guide=rules.military.guide, min_history_months=_RESERVIST_HISTORY_MONTHS)
    yield from _steady(job, now, "military", reserve if is_reservist(job) else rules.military)
    for kind, why in _NEVER_COUNTED.items():
        if paid := _this_year(job, now, kind):
            line = not_counted(kind, why, rules.papers.guide, paid.evidence)
            yield replace(line, working=f"{line.working}; {paid.value:,} this year")
    for kind, why in _NOT_WORKED_OUT.items():
        if paid := _this_year(job, now, kind):
            yield _not_worked_out(job, now, kind, why, paid, rules)


def _this_year(job: Job, now: Year, kind: PayKind) -> Cited[Decimal] | None:
    """This year's pay of a kind, or else the latest stub's. None if there is none."""
    if kind in now.pay:
        return now.pay[kind] if now.amount(kind) > 0 else None
    lines = [x for x in lines_of(job.latest.stub, kind) if x.current] if job.latest else []
    paid = Cited(total(x.current for x in lines), tuple(x.evidence for x in lines))
    return paid if lines else None


def _not_worked_out(
    job: Job, now: Year, kind: PayKind, why: str, paid: Cited[Decimal], rules: AgencyRulebook
) -> IncomeLine:
    """A line that names pay for which tieout has no rule, and leaves it out."""
    line = _so_far(kind, paid, now, rules.papers.guide).set_aside(why)
    if kind == "unclassed":
        return line  # The stub has the finding.
    labels = [f'"{each.label}"' for each in lines_of(job.latest.stub, kind)] if job.latest else []
    message = (
        f"{name_of(kind).capitalize()} at {job.employer} is not counted: {why}. "
        f"{listed(dict.fromkeys(labels)) or 'It'} paid {paid.value:,} this year, "
        f"{line.left_out:,} a month."
    )
    is_the_job = kind == "piecework" and Fraction(paid.value) > Fraction(now.recurring) * MATERIAL
    severity: Severity = "action" if is_the_job else "info"
    return line.noting(Finding("pay_not_counted", None, severity, message, paid.evidence))


def _so_far(kind: PayKind, paid: Cited[Decimal], now: Year, guide: str) -> IncomeLine:
    monthly = round_half_up(Fraction(paid.value) / now.months)
    working = f"{paid.value:,} / {shown(now.months)} months"
    return IncomeLine(kind, monthly, working, guide, paid.evidence)


def _steady(job: Job, now: Year, kind: PayKind, rules: Seasoning) -> Iterator[IncomeLine]:
    """The line for allowances or entitlements, at the amounts that the latest stubs pay."""
    payments = list(_payments(job, now, kind))
    ytd = now.pay.get(kind)
    if not payments and ytd and ytd.value > 0:
        line = _so_far(kind, ytd, now, rules.guide).set_aside("the latest stubs do not pay it")
        paper = f"A recent stub from {job.employer} that pays the {name_of(kind)}"
        yield line.noting(Missing(paper, line.rule, rules.guide, line.left_out, needed=False))
    elif payments:
        line = IncomeLine(
            kind,
            round_half_up(Fraction(sum(payment.monthly for payment in payments))),
            " + ".join(payment.working for payment in payments),
            rules.guide,
            evidence_of(*payments),
        )
        yield _if_long_enough(job, now, line, rules)


def _payments(job: Job, now: Year, kind: PayKind) -> Iterator[_Payment]:
    """Each line at its latest amount, as often as its year to date shows that it comes."""
    if job.latest is None or job.day is None:
        verified = job.verification.entitlements if job.verification and kind == "military" else ()
        lines = [line for line in verified if line.current and earning_class(line.label) != "base"]
        yield from (_each(line, line.current or ZERO, 12) for line in lines)
        return
    frequency = value_of(job.frequency(job.latest))
    paid: dict[str, list[Earning]] = {}
    for statement in job.recent:
        if statement.day and (job.day - statement.day).days < _MONTHLY_DAYS:
            lines = [line for line in lines_of(statement.stub, kind) if (line.current or 0) > 0]
            for name in {words_of(line.label) for line in lines}:
                paid[name] = [line for line in lines if words_of(line.label) == name]
    for name, alike in sorted(paid.items()):
        amount, count = total(x.current for x in alike), PERIODS_A_YEAR[frequency or "monthly"]
        so_far = [x.ytd for x in lines_of(job.latest.stub, kind) if words_of(x.label) == name]
        months = now.months_paid or now.covered.months
        average = Fraction(total(so_far)) / months
        counts = [n for n in (count, 12) if average >= Fraction(amount) * n / 12 * _BORNE_OUT]
        if "clothing" in name:
            yield _each(alike[0], amount, 1)
        elif kind == "military" or not any(so_far):
            yield _each(alike[0], amount, count if kind == "military" else 12)
        elif counts:
            yield _each(alike[0], amount, counts[0])
        else:
            working = f"{alike[0].label} {total(so_far):,} / {shown(months)} months"
            yield _Payment(average, working, (alike[0].evidence,))


def _each(line: Earning, amount: Decimal, times_a_year: int) -> _Payment:
    working = f"{line.label} {amount:,}" + (f" x {times_a_year} / 12" * (times_a_year != 12))
    return _Payment(Fraction(amount) * times_a_year / 12, working, (line.evidence,))


def _if_long_enough(job: Job, now: Year, line: IncomeLine, rules: Seasoning) -> IncomeLine:
    """Leaves steady pay out unless the two years' totals show enough months of it."""
    monthly, name = Fraction(line.monthly or 1), name_of(line.kind)
    before = job.earlier_year(now.covered.year - 1)
    months = now.covered.months
    if now.amount(line.kind):
        months = min(months, Fraction(now.amount(line.kind)) / monthly / _BORNE_OUT)
    earlier = Fraction(before.amount(line.kind)) / monthly
    months += before.covered.months if earlier >= before.covered.months * _BORNE_OUT else earlier
    if months >= rules.min_history_months:
        return line
    why = f"{shown(months, 1)} months of history, and {rules.min_history_months} are needed"
    line = line.set_aside(why)
    if line.kind not in before.pay and job.was_held_in(before.covered.year):
        paper = year_end_paper(before.covered.year, job.employer)
        return line.noting(Missing(paper, f"{name} need their history", line.guide, line.left_out))
    message = (
        f"{name.capitalize()} of {line.left_out:,} a month at {job.employer} are left out: the "
        f"papers show {why}."
    )
    return line.noting(Finding("history_too_short", line.guide, "info", message, line.evidence))
