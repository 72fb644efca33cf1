"""Why a result needs attention, in the few words that the queue has room for."""

from collections.abc import Iterable

from tieout.core.results import Finding

_MOST_IN_A_HEADLINE = 2
# A code that is not here says it well enough by itself.
_REASONS = {
    "bonus_not_yet_paid": "no bonus yet this year",
    "check_number_twice": "one check number twice",
    "conflicting_duplicate": "two papers conflict",
    "dated_ahead": "a stub is dated ahead",
    "earlier_fall": "pay fell between earlier years",
    "frequency_conflict": "dates do not fit the frequency",
    "gross_to_net": "net pay does not add up",
    "history_conflict": "the employer's figures conflict",
    "hours_cut": "hours were cut",
    "income_falling": "pay is falling",
    "income_not_worked_out": "other income not worked out",
    "income_rising": "pay has risen sharply",
    "income_unknown": "base pay or date not found",
    "job_ended": "the job has ended",
    "last_year_lower": "last year's pay was lower",
    "lines_to_gross": "earnings do not add up to gross",
    "main_job_new": "main job too new beside a second",
    "medicare_rate": "Medicare is off its rate",
    "more_pay_than_time": "more pay than the time employed allows",
    "ocr_unconfirmed": "nothing bears out a scanned figure",
    "overtime_left_out": "overtime's periods not stated",
    "pay_fell": "the latest stub pays less",
    "period_dates": "period ends before it starts",
    "raise_unconfirmed": "one stub alone shows a raise",
    "rate_times_hours": "rate times hours is off",
    "second_job_short": "second job needs a justification",
    "social_security_rate": "Social Security is off its rate",
    "stated_rate_differs": "stated rate differs from the pay",
    "stub_incomplete": "name or date not found",
    "stub_void": "void",
    "tax_digits_differ": "social security numbers differ",
    "unclassed_earnings": "pay of unknown class",
    "w2_mismatch": "W-2 does not match",
    "ytd_below_current": "year to date below this period",
    "ytd_gross_to_net": "the year's net pay does not add up",
    "ytd_missing": "no year to date",
    "ytd_pace": "year to date does not fit the pay",
    "ytd_sequence": "stubs do not follow on",
}


def reasons(findings: Iterable[Finding]) -> list[str]:
    """A few words for each kind of finding that needs action."""
    codes = dict.fromkeys(finding.code for finding in findings if finding.severity == "action")
    return [_REASONS.get(code, code.replace("_", " ")) for code in codes]


def headline(outcome: str, findings: Iterable[Finding]) -> str:
    why = reasons(findings)
    more = len(why) - _MOST_IN_A_HEADLINE
    return "; ".join([outcome, *why[:_MOST_IN_A_HEADLINE], *([f"{more} more"] if more > 0 else [])])
