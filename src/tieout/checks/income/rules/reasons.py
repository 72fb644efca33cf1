"""Why a result needs attention, in the few words that the queue has room for."""

from collections.abc import Iterable

from tieout.core.results import Finding

_MOST_IN_A_HEADLINE = 2
# A code that is not here says it well enough by itself.
_REASONS = {
    "bonus_not_yet_paid": "no bonus yet this year",
    "conflicting_duplicate": "two papers conflict",
    "frequency_conflict": "dates do not fit the frequency",
    "gross_to_net": "net pay does not add up",
    "history_conflict": "history table conflicts",
    "income_falling": "pay is falling",
    "income_rising": "pay has risen sharply",
    "income_unknown": "base pay or date not found",
    "last_year_lower": "last year's pay was lower",
    "lines_to_gross": "earnings do not add up to gross",
    "main_job_new": "main job too new beside a second",
    "medicare_rate": "Medicare is off its rate",
    "overtime_left_out": "overtime's periods not stated",
    "paper_unreadable": "a paper could not be read",
    "period_dates": "period ends before it starts",
    "rate_times_hours": "rate times hours is off",
    "social_security_rate": "Social Security is off its rate",
    "stub_incomplete": "name or date not found",
    "unclassed_earnings": "pay of unknown class",
    "w2_mismatch": "W-2 does not match",
    "ytd_below_current": "year to date below this period",
    "ytd_missing": "no year to date",
    "ytd_pace": "year to date does not fit the pay",
    "ytd_sequence": "stubs do not follow on",
}


def reasons(findings: Iterable[Finding]) -> list[str]:
    codes = dict.fromkeys(finding.code for finding in findings if finding.severity == "action")
    return [_REASONS.get(code, code.replace("_", " ")) for code in codes]


def headline(outcome: str, findings: Iterable[Finding]) -> str:
    why = reasons(findings)
    more = len(why) - _MOST_IN_A_HEADLINE
    return "; ".join([outcome, *why[:_MOST_IN_A_HEADLINE], *([f"{more} more"] if more > 0 else [])])
