"""What a register's other columns say of a report: that it amends another, or drew an error."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import TypeAlias

from tieout.checks.filing.read.acknowledgement import FincenError, error_finding
from tieout.checks.filing.read.vocabulary import guess_filing_status, guess_form, is_unsettled
from tieout.checks.filing.records import NOT_ON_FILE, Draft, Life
from tieout.checks.filing.rules.ctr.guide import guide
from tieout.tables import Table
from tieout.tables.fields import Field
from tieout.tables.leftovers import Leftover
from tieout.tables.offers import says

RowDrafts: TypeAlias = dict[int, list[Draft]]
"""For each row of a register, a draft for each direction that it reports."""

_AMENDMENT_NUMBER = re.compile(r"(?i)(.*?\d)[-_ /.]?(?:a|amd|amend(?:ed)?|c|corr?)\d?")
_ERROR_CODE = re.compile(r"\b[A-G]\d\d?\b")
_OF_ERRORS = ("error", "errors", "warning", "warnings", "fincen", "ack", "validation", "message")
_OF_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks", "memo")
# A shorter cell may be any count or code.
_SHORTEST_TELLING = 3


def read_report_notes(table: Table, drafts: RowDrafts) -> None:
    """Complete the drafts' lives, and ask no more about the cells that are now understood."""
    spare = dict(table.spare_fields())
    amended = _link_amendments(table, drafts, list(spare.values()))
    for number, left in enumerate(table.leftovers):
        if (field := spare.get(left.position)) is None or left.is_amount:
            continue
        coded = _add_errors(table, drafts, field) if says(_OF_ERRORS, [field.words]) else set()
        open_rows = [
            row
            for row in left.doubted or ()
            if row not in coded and (row, field.cells[row]) not in amended
            if row not in drafts or _could_change(drafts[row][0].life, field, row)
        ]
        if open_rows:
            table.leftovers[number] = left._replace(doubted=open_rows)
        elif left.doubted or coded:
            table.leftovers[number] = Leftover(left.position, "it is read as a note on a report")


def _link_amendments(
    table: Table, drafts: RowDrafts, spare: Sequence[Field]
) -> set[tuple[int, str]]:
    """Mark the later of two reports for one person and day as amending, if either row says so.

    Returns each row and cell that said so.
    """
    columns = [field.cells for field in spare if "duplicate" not in field.words]
    columns += (list(table.texts(name)) for name in ("amendment", "report_type") if table.has(name))
    telling: set[tuple[int, str]] = set()
    for earlier, later in _twins(drafts):
        first, second = drafts[earlier][0], drafts[later][0]
        cells = {
            (row, column[row])
            for row, other in ((earlier, second), (later, first))
            for column in columns
            if _speaks_of_amending(column[row], other)
        }
        numbered = _AMENDMENT_NUMBER.fullmatch(second.id)
        if (cells or (numbered and numbered[1] == first.id)) and not second.life.prior:
            set_life(drafts, later, second.life._replace(corrects=True, prior=first.id))
        telling |= cells
    return telling


def _twins(drafts: RowDrafts) -> Iterator[tuple[int, int]]:
    """Each row, with the next one for the same person, day and direction."""
    rows: dict[object, list[int]] = {}
    for row, own in drafts.items():
        for draft in own:
            subject = draft.patron or draft.patron_name, draft.day, draft.direction
            rows.setdefault(subject, []).append(row)

    def order(row: int) -> tuple[object, ...]:
        draft = drafts[row][0]
        return draft.life.filed_on or date.max, draft.life.corrects, len(draft.id), draft.id

    for same in (sorted(same, key=order) for same in rows.values() if same[1:]):
        yield from pairwise(same)


def _speaks_of_amending(cell: str, other: Draft) -> bool:
    if cell in (other.id, other.life.bsa_id):
        return len(cell) >= _SHORTEST_TELLING
    is_worded = len(cell) >= _SHORTEST_TELLING and guess_form(cell) == "correction"
    return is_worded and not is_unsettled(cell)


def _add_errors(table: Table, drafts: RowDrafts, field: Field) -> set[int]:
    """Add FinCEN's error codes in this column to their reports. Returns the rows that have any."""
    coded = set()
    for row, own in drafts.items():
        levels = {code: guide().level(code) for code in _ERROR_CODE.findall(field.cells[row])}
        if not levels or None in levels.values():
            continue
        coded.add(row)
        life, quotes = own[0].life, (table.cite(row),)
        # A report that FinCEN accepted drew its fatal error on an earlier try.
        is_accepted = life.status in ("acknowledged", "amended", "superseded")
        errors = [
            FincenError(code=code, text="", element="", is_fatal=level == "fatal", evidence=quotes)
            for code, level in levels.items()
            if not (is_accepted and level == "fatal")
        ]
        if life.status != "deleted" and any(error.is_fatal for error in errors):
            life = life._replace(status="rejected")
        set_life(drafts, row, life._replace(errors=(*life.errors, *map(error_finding, errors))))
    return coded


def _could_change(life: Life, field: Field, row: int) -> bool:
    """Whether a cell that is not understood could make a report that looks sound unsound."""
    if life.status in NOT_ON_FILE:
        return False
    note = field.cells[row]
    if field.holds != "words" or not says(_OF_NOTES, [field.words]) or is_unsettled(note):
        return True
    status = guess_filing_status(note)
    is_reviewed = status == "draft" and "review" in note.lower()
    return status not in (None, "filed", "acknowledged", life.status) and not is_reviewed


def set_life(drafts: RowDrafts, row: int, life: Life) -> None:
    drafts[row] = [draft._replace(life=life) for draft in drafts[row]]
