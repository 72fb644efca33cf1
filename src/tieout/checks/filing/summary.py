"""Totals of a run's filings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Self, cast

from tieout.checks.contract import SharedTally
from tieout.checks.filing.records import SPOKEN, Direction
from tieout.core.results import Cell, Result, Row, Section

_MISSING = "no_report_supplied"
_COLUMNS = (
    *("Gaming day", "Patron", "Name", "Direction", "Cash"),
    *("Report", "Status", "BSA ID", "Due by", "Filed on", "Days to file"),
)


class FilingTally(SharedTally):
    """Adds filings up into the run's summary."""

    has_notices = False

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._days: list[tuple[Cell, ...]] = []

    def add(self, result: Result) -> None:
        counts = self._counts
        if result.fields and result.kind in ("draft", "patron_day"):
            self._days += _reportable(result)
        if result.kind == "draft" and result.error is None:
            counts["drafts"] += 1
            counts["recompute"] += result.fields["needs_recompute"] is True
        elif any(finding.code == _MISSING for finding in result.findings):
            counts["missing"] += 1
            counts["overdue"] += bool(
                result.deadline and result.as_at and result.deadline < result.as_at
            )

    def merge(self, other: Self) -> None:
        self._counts.update(other._counts)
        self._days += other._days

    def summary(self) -> Sequence[Section]:
        labels = {
            "drafts": "Drafts checked, one for each direction",
            "recompute": "  of which need recomputing",
            "missing": "Patron days with no report supplied",
            "overdue": "  of which overdue",
        }
        rows = tuple(
            Row((text, self._counts[key])) for key, text in labels.items() if key in self._counts
        )
        days = tuple(map(Row, sorted(self._days, key=_in_order)))
        sections = (
            Section("Filings", ("", "Count"), rows),
            Section("Reportable patron days", _COLUMNS, days, name="reportable"),
        )
        return [section for section in sections if section.rows]


def _in_order(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
    day, patron, name, direction, _, report = cells[:6]
    return day or date.max, patron or "", name or "", direction or "", report or ""


def _reportable(result: Result) -> Iterator[tuple[Cell, ...]]:
    """The result's rows of "Reportable patron days": one for each direction that is due.

    A replaced or deleted report has none.
    """
    fields = cast("Mapping[str, Cell]", result.fields)
    who = (fields["gaming_day"], fields["patron_record_id"], fields["patron_name"])
    if result.kind == "patron_day":
        person = who if any(who[1:]) else (*who[:2], result.id.removesuffix(f" {who[0]}"))
        status = "in question" if result.alternatives else "no report"
        is_agent = any(finding.code == "handled_for_another" for finding in result.findings)
        for way in cast("list[Direction]", fields["unreported_directions"]):
            state = "on the report of the patron acted for" if is_agent else status
            yield *person, SPOKEN[way], fields[way], None, state, None, fields["due_by"], None, None
    elif fields["filing_status"] not in ("superseded", "deleted") and not any(
        finding.code == "threshold_not_crossed" for finding in result.findings
    ):
        stated = cast("Direction | None", fields["draft_direction"])
        report = (result.id, fields["filing_status"], fields["bsa_id"])
        dates = (fields["due_by"], fields["filed_on"], fields["days_to_file"])
        yield *who, stated and SPOKEN[stated], fields["log_qualifying_total"], *report, *dates
