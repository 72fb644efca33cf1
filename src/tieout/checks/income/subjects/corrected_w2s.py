"""Applies each Form W-2c to the W-2 that it corrects."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.checks.income.employers import same_employer
from tieout.checks.income.records import W2
from tieout.checks.income.statement import value_of
from tieout.core.people import compare_people

_BOXES = ("wages", "social_security_wages", "medicare_wages", "deferrals")


def with_w2cs_applied(forms: Sequence[W2]) -> list[W2]:
    """The W-2s with their corrections. A W-2c with no W-2 stands in for it."""
    result = [form for form in forms if not form.corrects]
    corrections = [form for form in forms if form.corrects]
    # Of two for one W-2, the later has the earlier's figures as those previously reported.
    for correction in sorted(
        corrections, key=lambda one: sum(_follows(one, c) for c in corrections)
    ):
        if not any(_is_about(correction, form) for form in result):
            result.append(correction)
            continue
        result = [
            _applied(correction, form) if _is_about(correction, form) else form for form in result
        ]
    return result


def _follows(later: W2, earlier: W2) -> bool:
    """Whether the later W-2c corrects a figure that the earlier one gave."""
    before = (value_of(getattr(earlier, box)) == was for box, was in later.previously.items())
    return later is not earlier and _is_about(later, earlier) and any(before)


def _is_about(correction: W2, form: W2) -> bool:
    """Whether the W-2c is for the form's person, year and employer."""
    employees = value_of(correction.employee_name), value_of(form.employee_name)
    employers = value_of(correction.employer_name), value_of(form.employer_name)
    digits = value_of(correction.tax_digits), value_of(form.tax_digits)
    same_name = bool(
        employees[0] and employees[1] and compare_people(employees[0], employees[1]) == "same"
    )
    same_figure = any(
        value_of(getattr(form, box)) == was for box, was in correction.previously.items()
    )
    # A W-2c may correct the name or the number itself, and then its old figures or the other tell.
    same_person = (
        digits[0] == digits[1] if all(digits) and not same_figure else same_name or same_figure
    )
    return (
        same_person
        and value_of(correction.year) in (None, value_of(form.year))
        and (bool(correction.year) or same_figure)
        and (not (employers[0] and employers[1]) or same_employer(employers[0], employers[1]))
    )


def _applied(correction: W2, form: W2) -> W2:
    boxes = {
        box: getattr(correction, box)
        for box in _BOXES
        if getattr(correction, box) or box in correction.doubts
    }
    kept_doubts = {name: why for name, why in form.doubts.items() if name not in boxes}
    return replace(
        form,
        doubts=kept_doubts | dict(correction.doubts),
        unconfirmed=(form.unconfirmed - boxes.keys()) | correction.unconfirmed,
        corrected_by=(*form.corrected_by, correction.source),
        **boxes,
    )
