"""Works out what a case's own figures imply under its rulebook, without using the checks.

That tests a key, or a model's reply, against itself.
"""

from calendar import monthrange
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.income.rulebook import FlatRulebook
from tieout.checks.plan.rulebook import PlanRules
from tieout.core.money import round_half_up
from tieout.core.rulebooks import Rulebook
from tieout.core.serial import Json
from tieout.evaluate.grading import same

_LATE = ("LAPSED", "FEE-DUE", "IN-ARREARS")
# A field that is absent, or is no figure or date, implies nothing.
_UNUSABLE = (KeyError, TypeError, ValueError, ArithmeticError)


class FlatRules(NamedTuple):
    """The settings of a `flat` rulebook that a stub's conclusions depend on."""

    overtime_min_percent: Decimal
    bonus_over_year: bool
    bonus_review_amount: Decimal


def flat_income(stub: Mapping[str, Any], rules: FlatRules) -> Json:
    """A stub's qualifying income and review flag under a `flat` rulebook."""
    end = date.fromisoformat(stub["pay_period_end"])
    months = end.month - 1 + Fraction(end.day, monthrange(end.year, end.month)[1])
    parts = [Fraction(stub["ytd_base_pay"]) / months]
    paid, periods = stub["overtime_periods_paid"], stub["overtime_periods_total"]
    if stub["ytd_overtime_pay"] and paid and paid * 100 >= periods * rules.overtime_min_percent:
        parts.append(Fraction(stub["ytd_overtime_pay"]) / months)
    bonus, recurring = Decimal(stub["ytd_bonus_pay"] or 0), stub["bonus_recurring"] == "yes"
    if recurring:
        parts.append(Fraction(bonus) / (12 if rules.bonus_over_year else months))
    return {
        "qualifying_monthly_income": f"{sum(map(round_half_up, parts)):f}",
        "needs_review": not recurring and bonus > 0 and bonus >= rules.bonus_review_amount,
    }


def implied(fields: Mapping[str, Any], rulebook: Rulebook) -> Json:
    """The conclusions that follow from the other fields, where they are enough to tell."""
    with suppress(*_UNUSABLE):
        if isinstance(rulebook, FlatRulebook):
            rules = FlatRules(
                overtime_min_percent=rulebook.overtime_min_percent,
                bonus_over_year=rulebook.bonus_spread == "year",
                bonus_review_amount=rulebook.bonus_review_amount,
            )
            return flat_income(fields, rules)
        if isinstance(rulebook, FilingRules):
            return _filing(fields, rulebook)
    return {}


def _filing(draft: Mapping[str, Any], rules: FilingRules) -> Json:
    if draft["gaming_day"] is None or draft["log_qualifying_total"] is None:
        defects = ["insufficient_information"]
    elif Decimal(draft["log_qualifying_total"]) <= rules.threshold:
        defects = ["threshold_not_crossed"]
    else:
        defects = [*_wrong_total(draft), *_corrected_in_place(draft, rules)]
    if any(defect in rules.recompute for defect in defects):
        return {"defects_found": defects, "needs_recompute": True}
    # A draft may be sent back for a fault with no defect code, such as a line listed twice.
    agrees = not defects and same("", draft["log_qualifying_total"], draft["draft_reported_total"])
    return {"defects_found": defects} | ({"needs_recompute": False} if agrees else {})


def _wrong_total(draft: Mapping[str, Any]) -> Iterator[str]:
    short = Decimal(draft["log_qualifying_total"]) > Decimal(draft["draft_reported_total"])
    if draft["draft_window_applied"] not in ("gaming_day", None):
        yield "window_misapplied"
    elif short and draft["draft_includes_linked_record"] == "no":
        yield "identity_split"
    elif short:
        yield "missed_aggregation"


def _corrected_in_place(draft: Mapping[str, Any], rules: FilingRules) -> Iterator[str]:
    day, captured = draft["gaming_day"], draft["identification_captured_on"]
    age = (date.fromisoformat(day) - date.fromisoformat(captured or day)).days
    if draft["missing_identification_elements"] or age > rules.id_max_age_days:
        yield "identification_gap"
    if draft["miscoded_transaction_ids"]:
        yield "type_miscode"


def contradictions(fields: Mapping[str, Any], rulebook: Rulebook) -> list[str]:
    """Each way in which the fields disagree with one another, in words."""
    found = [
        f"{name} is {fields[name]}, but the other fields give {value}"
        for name, value in implied(fields, rulebook).items()
        if name in fields and not same(name, value, fields[name])
    ]
    with suppress(*_UNUSABLE):
        if isinstance(rulebook, PlanRules):
            found += _plan_contradictions(fields, rulebook)
        if isinstance(rulebook, FilingRules):
            sent_back = [name for name in fields["defects_found"] if name in rulebook.recompute]
            if sent_back and not fields["needs_recompute"] and not found:
                found.append(f"needs_recompute is false, but {sent_back[0]} is among the defects")
    return found


def _plan_contradictions(account: Mapping[str, Any], rules: PlanRules) -> Iterator[str]:
    """The ways in which an account's fields disagree.

    Any late verdict fits arrears: which one is right depends on terms that the fields lack.
    """
    arrears, verdict = Decimal(account["arrears"]), account["verdict"]
    if (arrears > rules.tolerance) != (verdict in _LATE):
        yield f"verdict is {verdict}, but arrears are {arrears}"
    if not arrears and account.get("days_past_due"):
        yield f"days_past_due is {account['days_past_due']}, but there are no arrears"
    if (account["next_due_amount"] is None) != (account["next_due_date"] is None):
        yield "only one of next_due_amount and next_due_date is given"
    elif arrears and account["next_due_amount"] is None:
        yield f"nothing is next due, but arrears are {arrears}"
