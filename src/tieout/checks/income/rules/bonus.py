"""A bonus's line: how often it comes, and what it means that this year's has not."""

import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction

from tieout.checks.income.amounts import shown, total
from tieout.checks.income.pay_kinds import lines_of
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import IncomeLine, Remark
from tieout.checks.income.rules.variable import YEARLY, paid_on, varying
from tieout.checks.income.rules.years import Year
from tieout.checks.income.statement import value_of
from tieout.core.money import round_half_up
from tieout.core.results import Finding, Severity

_QUARTERLY = 3
_EACH_QUARTER = re.compile(r"quarter|qtr|\bq[1-4]\b", re.IGNORECASE)
_OFTEN = re.compile(r"month|week", re.IGNORECASE)
# Most yearly bonuses are paid by the end of this month.
_BONUS_SEASON = 3
# A verified bonus that is this near to last year's monthly rate comes through the year.
_ON_PACE = Fraction(1, 100)


def bonus_line(job: Job, now: Year, base: Decimal | None, rules: AgencyRulebook) -> IncomeLine:
    inferred = rules.bonus_paid == "infer"
    months_each = _months_between_bonuses(job)
    before = Fraction(job.earlier_year(now.covered.year - 1).amount("bonus")) / 12
    on_pace = abs(Fraction(now.amount("bonus")) / now.covered.months - before) < before * _ON_PACE
    verified_on_pace = on_pace and job.latest is None and not now.covered.to_year_end
    if rules.bonus_paid == "yearly":
        months_each = YEARLY
    elif months_each == YEARLY and (verified_on_pace or not inferred):
        months_each = None
    line = varying(job, now, "bonus", rules, months_each=months_each, fixed_base=base)
    if not line.spans:
        return line
    how = {YEARLY: "once a year, so each year counts as 12 months", _QUARTERLY: "once a quarter"}
    taken = how.get(months_each or 0, "through the year")
    line = line.noting(Remark("paid", f"{'taken as ' if inferred else ''}{taken}"))
    if months_each == YEARLY and line.monthly and not now.amount("bonus"):
        return line.noting(_not_yet_paid(job, now, line))
    is_falling = any(finding.code == "income_falling" for finding in line.findings)
    if months_each == YEARLY and inferred and is_falling:
        monthly = round_half_up(Fraction(now.amount("bonus")) / now.covered.months)
        working = f"{monthly:,} a month this year; --set income.bonus_paid=through_the_year"
        return line.noting(Remark("if paid more often", working))
    return line


def _months_between_bonuses(job: Job) -> int | None:
    """12 or 3, or None if the bonuses' name or number shows that they come more often."""
    payments: Counter[int] = Counter()
    labels = " ".join(line.label for s in job.stubs for line in lines_of(s.stub, "bonus"))
    if _EACH_QUARTER.search(labels):
        return _QUARTERLY
    for statement in job.stubs:
        paid = paid_on(statement, "bonus")
        ytd = total(line.ytd for line in lines_of(statement.stub, "bonus"))
        if paid > 0 and statement.day:
            payments[statement.day.year] += 2 if ytd >= 2 * paid else 1
    is_often = _OFTEN.search(labels) or any(count > 1 for count in payments.values())
    return None if is_often else YEARLY


def _not_yet_paid(job: Job, now: Year, line: IncomeLine) -> Finding:
    """Reports that this year has no bonus yet. That needs action unless the papers explain it."""
    final = job.year_end_stub(now.covered.year - 1)
    promised = job.verification and value_of(job.verification.continues.get("bonus"))
    if final and paid_on(final, "bonus"):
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
