"""Findings that do not depend on the total: identification, deadlines and the state of the rows."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time

from tieout.checks.filing.records import Identification, Transaction, quotes_of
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
    yield from unusable_id_findings(identification, day, rules)
    if identification.dated and captured is None:
        yield rules.finding(
            "identification_undated",
            f"{holder} does not say when identification was captured, so its age is unknown.",
            identification.evidence,
        )


def unusable_id_findings(
    identification: Identification, day: date | None, rules: FilingRules
) -> Iterator[Finding]:
    """The findings on what is on file but cannot serve, such as an expired ID or a PO box."""
    quotes, expired = identification.evidence, identification.expires_on
    captured = identification.captured_on
    if day and expired and expired < day:
        message = (
            f"The ID on file expired on {expired}, {counted((day - expired).days, 'day')} before "
            "the gaming day."
        )
        yield rules.finding("id_expired", message, quotes)
    if day and captured and datetime.combine(captured, time.min) >= rules.clock.closes(day):
        message = (
            f"Identification was verified on {captured}, {counted((captured - day).days, 'day')} "
            "after the gaming day. It is owed before the transaction is completed, and nothing "
            "here shows an earlier check."
        )
        yield rules.finding("id_verified_late", message, identification.captured_evidence)
    if identification.has_impossible_ssn:
        yield rules.finding("ssn_impossible", "The SSN on file is never issued.", quotes)
    if identification.has_po_box:
        message = (
            "The address on file is a PO box, which serves only if there is no street address."
        )
        yield rules.finding("po_box", message, quotes)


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
