"""Reads a register that dates each status, and may have a row for each state of one report."""

from contextlib import suppress
from datetime import date

from tieout.checks.filing.read.report_notes import RowDrafts, set_life
from tieout.checks.filing.read.spare import explain
from tieout.checks.filing.records import STAGES
from tieout.checks.filing.rulebook import FilingRules
from tieout.core.errors import BadValue
from tieout.tables import Table
from tieout.tables.account import Fate

_EARLIER_STATE = Fate("excluded", "another row has a later state of the same report")


def read_histories(table: Table, drafts: RowDrafts, rules: FilingRules) -> None:
    """Keep each report's latest state, with the date on which it last went."""
    dates = _status_dates(table, drafts)
    for row, day in dates.items():
        life = drafts[row][0].life
        if life.status == "filed" and not life.filed_on:
            set_life(drafts, row, life._replace(filed_on=day))
    states: dict[object, list[int]] = {}
    for row, own in drafts.items():
        first = own[0]
        # With no date, a deleted row may as well be the one that was entered again.
        if first.life.status == "deleted" and row not in dates:
            continue
        content = [(draft.direction, draft.cents) for draft in own]
        report = first.id, first.patron or first.patron_name, first.day, first.life.corrects
        states.setdefault((*report, *content), []).append(row)
    for rows in states.values():
        if len({drafts[row][0].life.status for row in rows}) > 1:
            _keep_latest(table, drafts, rows, dates)
    _doubt_late_answers(table, drafts, dates, rules)


def _keep_latest(table: Table, drafts: RowDrafts, rows: list[int], dates: dict[int, date]) -> None:
    lives = {row: drafts[row][0].life for row in rows}
    # A row with no date is taken to be as late as any, so that its stage decides.
    when = {row: dates.get(row) or life.filed_on for row, life in lives.items()}
    last = max(filter(None, when.values()), default=date.min)
    latest = max(rows, key=lambda row: (when[row] or last, STAGES.index(lives[row].status)))
    sent = max(filter(None, (life.filed_on for life in lives.values())), default=None)
    set_life(drafts, latest, lives[latest]._replace(filed_on=lives[latest].filed_on or sent))
    earlier = [row for row in rows if row != latest]
    table.leave_out(earlier, _EARLIER_STATE)
    for row in earlier:
        del drafts[row]


def _status_column(table: Table) -> int | None:
    """The position of the spare column that dates each status, if there is one."""
    dates = (at for at, f in table.spare_fields() if f.holds == "date" and "status" in f.words)
    return next(dates, None)


def _status_dates(table: Table, drafts: RowDrafts) -> dict[int, date]:
    dates = {}
    if (at := _status_column(table)) is not None:
        cells = table.grid.fields[at].cells
        for row in drafts:
            with suppress(BadValue):
                dates[row] = table.formats.date(cells[row])
    return dates


def _doubt_late_answers(
    table: Table, drafts: RowDrafts, dates: dict[int, date], rules: FilingRules
) -> None:
    """Ask about a sent report with no filing date, unless its status is dated by the due date.

    A later acknowledgement does not show whether the report went in time.
    """
    if (at := _status_column(table)) is None:
        return
    rows = [
        row
        for row, (draft, *_) in drafts.items()
        if draft.life.status in ("filed", "acknowledged") and draft.day
        if not (draft.life.filed_on or draft.life.corrects)
        if dates.get(row, date.max) > (rules.due(draft.day) or date.max)
    ]
    why = "a date after a report was due" if rows else "it dates each status"
    explain(table, at, why, rows or None)
