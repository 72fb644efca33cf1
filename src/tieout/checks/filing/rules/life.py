"""What a report's status and dates call for."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from tieout.checks.filing.records import NOT_ON_FILE, Ask, Draft, Life
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.rules.ctr.guide import guide
from tieout.core.results import Finding
from tieout.core.words import counted, listed

MULTIPLE_BOX = "multiple_transactions_box"

_STATUSES = {
    "filed": "has been filed",
    "draft": "has not been filed",
    "rejected": "was rejected",
}


def status_question(life: Life) -> Ask:
    word = life.unknown_status
    labels = sorted(_STATUSES, key=lambda label: label != life.status)
    return Ask(
        kind="filing_status",
        subject=f'the status "{word}"',
        note=f'The status "{word}" does not say whether a report has been filed.',
        meanings=tuple(
            (label, f'A report that is "{word}" {_STATUSES[label]}') for label in labels
        ),
    )


def timing(day: date, as_at: date, rules: FilingRules) -> str:
    """A sentence on when the day's report is or was due; empty if the rulebook sets no date."""
    due = rules.due(day)
    if due is None:
        return ""
    if due < as_at:
        return f"It was due by {due}, so it is {counted((as_at - due).days, 'day')} overdue."
    return f"It is due by {due}, in {counted((due - as_at).days, 'day')}."


def deadline_findings(draft: Draft, as_at: date, rules: FilingRules) -> Iterator[Finding]:
    life, due = draft.life, rules.due(draft.day) if draft.day else None
    is_owed = life.status in NOT_ON_FILE and not life.corrects
    left = timing(draft.day, as_at, rules) if draft.day and is_owed else ""
    if life.status == "rejected":
        message = f"FinCEN rejected it, and nothing here shows that it was sent again. {left}"
        yield rules.finding("report_rejected", message.strip(), draft.quotes("filing_status"))
    elif life.status == "deleted":
        message = f"The report was deleted, and no other here takes its place. {left}"
        yield rules.finding("report_deleted", message.strip(), draft.quotes("filing_status"))
    elif due is None or life.corrects:
        return
    elif life.filed_on and life.filed_on > due and life.status != "draft":
        late = counted((life.filed_on - due).days, "day")
        message = (
            f"The report was due by {due} and its filing date is {life.filed_on}, {late} late."
        )
        yield rules.finding("filed_late", message, draft.quotes("filed_on"))
    elif as_at > due and life.status in ("draft", None):
        message = (
            f"The report was due by {due}, {counted((as_at - due).days, 'day')} before {as_at}"
        )
        if life.status == "draft":
            yield rules.finding("past_due", f"{message}, and has not been filed.")
        else:
            message += ". Nothing here shows whether it has gone to the regulator."
            yield rules.finding("past_due", message, draft.quotes("gaming_day"), "info")


def correction_date(draft: Draft, rules: FilingRules) -> date | None:
    """When the correction of a primary error is due; None if none is needed.

    An acknowledgement bears no date, so the days are counted from the filing.
    """
    life = draft.life
    if life.status == "acknowledged" and life.filed_on and _primary_errors(life):
        return life.filed_on + timedelta(rules.correction_days)
    return None


def in_its_state(
    findings: Iterable[Finding], draft: Draft, as_at: date, rules: FilingRules
) -> Iterator[Finding]:
    """The findings that still call for something, now that the report has come this far."""
    life = draft.life
    if life.status == "superseded":
        message = f"{life.replaced_by} replaces this report, and is judged in its place."
        yield rules.finding("superseded", message, draft.quotes("filing_status"), "info")
        yield from (f._replace(severity="info") for f in findings if f.code == "filed_late")
        return
    if life.status != "acknowledged" and not life.errors:
        yield from findings
        return
    reported = {error.code for error in life.errors}
    for finding in (finding for finding in findings if finding.code not in reported):
        # FinCEN has accepted it, and asks for no new report over anything but a primary error.
        is_minor = life.status == "acknowledged" and (
            finding.code == MULTIPLE_BOX or guide().level(finding.code) in ("fatal", "warning")
        )
        yield finding._replace(severity="info") if is_minor else finding
    yield from life.errors
    if life.status == "acknowledged" and (primary := _primary_errors(life)):
        message = (
            f"FinCEN accepted it with a primary error ({listed(primary)}), so it needs a correction"
        )
        if due := correction_date(draft, rules):
            days = counted(abs((as_at - due).days), "day")
            message += f" by {due}, {days} ago" if due < as_at else f" by {due}, in {days}"
        message += f". That must cite the BSA ID {life.bsa_id}, and mend the warnings too."
        yield rules.finding("correction_due", message, draft.quotes("bsa_id"))


def _primary_errors(life: Life) -> list[str]:
    return [*dict.fromkeys(error.code for error in life.errors if error.severity == "action")]
