"""Findings that do not depend on the total: identification, deadlines and the state of the rows."""

from collections.abc import Iterator, Sequence
from datetime import date

from tieout.checks.filing.records import Draft, Identification, Transaction, quotes_of
from tieout.checks.filing.rulebook import FilingRules
from tieout.core.results import Finding
from tieout.core.words import counted, listed, some_of


def missing_elements(identification: Identification, rules: FilingRules) -> list[str]:
    return [name for name in rules.identification if identification.stated.get(name) is False]


def identification_findings(
    identification: Identification, day: date | None, rules: FilingRules
) -> Iterator[Finding]:
    holder, captured = identification.holder, identification.captured_on
    if missing := missing_elements(identification, rules):
        message = f"{holder} lacks the {listed(missing)}, which a report must carry."
        yield rules.finding("identification_gap", message, identification.evidence)
    if captured and day and (age := (day - captured).days) > rules.id_max_age_days:
        yield rules.finding(
            "identification_gap",
            f"Identification was captured on {captured}, {counted(age, 'day')} before the gaming "
            f"day. It is stale after {rules.id_max_age_days}, so it is "
            f"{counted(age - rules.id_max_age_days, 'day')} too old.",
            identification.captured_evidence,
        )
    if identification.dated and captured is None:
        yield rules.finding(
            "identification_undated",
            f"{holder} does not say when identification was captured, so its age is unknown.",
            identification.evidence,
        )


def deadline_findings(draft: Draft, as_at: date, rules: FilingRules) -> Iterator[Finding]:
    due = rules.due(draft.day) if draft.day else None
    if due is None or draft.corrects:
        return
    if draft.filed_on and draft.filed_on > due:
        late = counted((draft.filed_on - due).days, "day")
        message = (
            f"The report was due by {due} and its filing date is {draft.filed_on}, {late} late."
        )
        yield rules.finding("filed_late", message, draft.quotes("filed_on"))
    elif as_at > due and not draft.sent:
        message = (
            f"The report was due by {due}, {counted((as_at - due).days, 'day')} before {as_at}"
        )
        if draft.sent is False:
            yield rules.finding("past_due", f"{message}, and has no filing date.")
        else:
            message += ". Nothing here shows whether it has gone to the regulator."
            yield rules.finding("past_due", message, draft.quotes("gaming_day"), "info")


def row_findings(entries: Sequence[Transaction], rules: FilingRules) -> Iterator[Finding]:
    """What a reviewer should know about the rows behind a total."""
    if ragged := [entry for entry in entries if entry.ragged]:
        message = (
            f"{counted(len(ragged), 'row')} here had too few or too many cells. The cells that "
            "matter were plainly in place, and were used."
        )
        yield rules.finding("ragged_row", message, quotes_of(ragged), "info")
    if repeated := [entry for entry in entries if entry.copies > 1]:
        message = (
            f"{counted(len(repeated), 'row')} stood in the logs more than once and counted once."
        )
        yield rules.finding("row_counted_once", message, quotes_of(repeated), "info")


def flaws_of(entries: Sequence[Transaction]) -> str:
    return some_of(f"{entry.label} {entry.flaw}" for entry in entries)
