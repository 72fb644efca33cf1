"""A register of reports, as drafts: one for each direction that a row reports."""

import re
from datetime import date
from functools import cache
from typing import NamedTuple, cast

from tieout.checks.contract import Context
from tieout.checks.filing.read.appearance import card_and_name
from tieout.checks.filing.read.histories import read_histories
from tieout.checks.filing.read.patrons import noted_in
from tieout.checks.filing.read.placeholders import (
    has_figure,
    is_marked,
    is_stated,
    is_yes,
    names_a_patron,
)
from tieout.checks.filing.read.report_notes import RowDrafts, read_report_notes
from tieout.checks.filing.read.vocabulary import guess_direction, guess_filing_status, guess_form
from tieout.checks.filing.records import (
    DIRECTIONS,
    Direction,
    Draft,
    FilingStatus,
    Life,
    RowEvidence,
)
from tieout.checks.filing.rulebook import FilingRules
from tieout.core.errors import BadValue
from tieout.core.records import Record
from tieout.core.results import Result, unreadable
from tieout.core.words import fold
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.fields import content_of
from tieout.tables.matches import Ground
from tieout.tables.offers import says
from tieout.tables.words import QUALIFIERS, words_of

_NOT_YET = re.compile(r"|draft|unfiled|not(?:yet)?(?:filed|sent|submitted)?(?:yet)?")
_READ_FIELDS = (
    *("filing_id", "patron_record_id", "gaming_day", "draft_direction", "draft_reported_total"),
    *("filed_on", "filing_status"),
)
_BSA_ID_DIGITS = 14
# Beside a filing date, these say no more than that the casino is done with it.
_FINISHED = (
    *("complete", "completed", "closed", "done", "final", "approved", "reviewed"),
    *("ok", "success", "successful", "processed"),
)
# As FinCEN's own acknowledgement writes them.
_STATUS_CODES = {"A": "acknowledged", "R": "rejected"}


class ContentCells(NamedTuple):
    """The cells of a row that say what it reports, by their columns' names."""

    filing_id: str
    patron_id: str
    patron_name: str
    first_name: str
    last_name: str
    date_of_birth: str
    gaming_day: str
    cash_in: str
    cash_out: str
    direction: str
    amount: str
    amended_in: str
    amended_out: str
    amended_amount: str


class StateCells(NamedTuple):
    """The cells of a row that say how far the report has come, by their columns' names."""

    filed_on: str
    refiled_on: str
    filing_status: str
    response: str
    """FinCEN's status, where the register has it beside a status of the casino's own."""
    replaced_by: str
    bsa_id: str
    acknowledged_on: str
    rejected: str
    deleted: str
    amends: str
    amendment: str
    version: str
    report_type: str


class RegisterRow(Record):
    """A draft, and the birth date that helps to find its patron by name."""

    draft: Draft
    born: date | None


class UnreadReport(NamedTuple):
    """A row that could not be read, and the patron whose report it may be."""

    result: Result
    patron: str


class Register:
    """A table of reports. Reads every row at once, into `drafts` or `bad_rows`."""

    def __init__(self, table: Table, rules: FilingRules, context: Context) -> None:
        self.table = table
        _find_report_numbers(table)
        _find_answers(table)
        self._titled = _status_in_title(table)
        drafts: RowDrafts = {}
        self._births: dict[int, date] = {}
        self.bad_rows: list[UnreadReport] = []
        self.other_forms: list[int] = []
        """The rows that are SARs, W-2Gs and the like."""
        self._notes_ids = any(map(table.has, ("id_expires_on", "tin", "address")))
        self._ids = set(table.texts("filing_id"))
        self._first_version = "0" if "0" in table.texts("version") else "1"
        self._form = cache(lambda code: guess_form(context.names.code("report_type", code) or code))
        self._status = cache(
            lambda code: guess_filing_status(context.names.code("filing_status", code) or code)
        )
        self._life_of = cache(self._life)
        self._day_of = cache(lambda text: table.formats.date(text) if is_stated(text) else None)
        contents = map(ContentCells, *map(table.texts, ContentCells._fields))
        states = map(StateCells, *map(table.texts, StateCells._fields))
        for row, (cells, state) in enumerate(zip(contents, states, strict=True)):
            if self._form(state.report_type) == "other_form":
                self.other_forms.append(row)
                continue
            try:
                drafts[row] = self._drafts(row, cells, state)
            except BadValue as error:
                name, fault = cells.filing_id or table.source, error.at(table.place(row))
                result = unreadable(fault, (table.source,), id=name, check="filing", kind="draft")
                self.bad_rows.append(UnreadReport(result, cells.patron_id))
                table.leave_out([row], Fate("unread", error.cause))
        read_histories(table, drafts, rules)
        read_report_notes(table, drafts)
        self.drafts = [
            RegisterRow(draft, self._births.get(row))
            for row, own in drafts.items()
            for draft in own
        ]
        table.leave_out(self.other_forms, Fate("excluded", "it is a report of another kind"))

    def _drafts(self, row: int, cells: ContentCells, state: StateCells) -> list[Draft]:
        table = self.table
        if row in table.faults:
            raise BadValue(table.faults[row], "Correct the row and check it again")
        if len(cells.filing_id) == _BSA_ID_DIGITS and cells.filing_id.isdigit():
            state = state._replace(bsa_id=state.bsa_id or cells.filing_id)
        life = self._life_of(state)
        name = cells.filing_id or life.bsa_id or table.place(row)
        written = cells.patron_name or f"{cells.first_name} {cells.last_name}".strip()
        patron, in_card = card_and_name(cells.patron_id)
        in_name, written = card_and_name(written)
        if " " in patron and not has_figure(patron):
            patron = ""
        if not (patron and names_a_patron(patron)):
            patron = in_name if has_figure(in_name) else ""
        written = written or (in_card if in_card != patron else "")
        if not patron and has_figure(cells.date_of_birth):
            self._births[row] = table.formats.date(cells.date_of_birth, birth=True)
        evidence = dict.fromkeys(_READ_FIELDS, RowEvidence(table, row))
        return [
            Draft(
                key=f"filing:draft:{name}:{way}" if way else f"filing:draft:{name}",
                id=name,
                source=table.source,
                patron=patron or None,
                day=self._day_of(cells.gaming_day),
                direction=way,
                cents=cents,
                patron_name=written if written and is_stated(written) else None,
                life=life,
                noted=noted_in(table, row) if self._notes_ids else None,
                evidence=evidence,
            )
            for way, cents in self._totals(cells, state).items()
        ]

    def _totals(self, cells: ContentCells, state: StateCells) -> dict[Direction | None, int | None]:
        """The row's cents by direction. With no direction, its amount, if any, is under None."""
        units = self.table.formats.units
        if has_figure(cells.amended_in + cells.amended_out + cells.amended_amount):
            cells = _as_amended(cells)
        totals: dict[Direction | None, int | None] = {}
        for way, text in zip(DIRECTIONS, (cells.cash_in, cells.cash_out), strict=True):
            if text and is_stated(text) and (cents := units(text)):
                totals[way] = abs(cents)
        if totals or not is_stated(cells.amount):
            return totals or {None: None}
        stated = guess_direction(cells.direction) or guess_direction(state.report_type)
        return {next((way for way in DIRECTIONS if way == stated), None): abs(units(cells.amount))}

    def _life(self, cells: StateCells) -> Life:
        table, answer = self.table, cells.acknowledged_on
        if has_figure(cells.refiled_on):
            cells = cells._replace(filed_on=cells.refiled_on, rejected="")
        filed_on, has_gone = self._filing(cells.filed_on)
        word = self._status_word(cells, has_gone=has_gone) or self._titled
        bsa_id = cells.bsa_id if has_figure(cells.bsa_id) and not self._status(cells.bsa_id) else ""
        status = cast("FilingStatus | None", self._status(word)) if word else None
        unknown = word if status is None else ""
        if status is None and any(
            map(table.has, ("filed_on", "filing_status", "response", "bsa_id"))
        ):
            status = "filed" if has_gone else "draft"
        if status == "filed" or not word:
            # FinCEN gives a BSA ID only in its acknowledgement.
            if bsa_id:
                status = "acknowledged"
            elif "rejected" in (self._status(cells.bsa_id), self._status(answer)):
                status = "rejected"
            elif has_figure(answer) or is_yes(answer):
                status = "acknowledged"
            elif is_marked(cells.rejected) or (has_gone and self._is_refusal(answer)):
                status = "rejected"
        if cells.replaced_by and cells.replaced_by in self._ids:
            status = "superseded"
        if is_marked(cells.deleted):
            status = "deleted"
        prior = cells.amends if has_figure(cells.amends) else ""
        is_flagged = is_yes(cells.amends) or is_yes(cells.amendment)
        is_revised = cells.version not in ("", self._first_version)
        words = (cells.report_type, "" if unknown or status in ("amended", "superseded") else word)
        is_correction = is_flagged or is_revised or "correction" in map(self._form, words)
        return Life(
            status=status,
            filed_on=filed_on,
            bsa_id=bsa_id,
            corrects=is_correction or bool(prior),
            prior=prior,
            unknown_status=unknown,
        )

    def _status_word(self, cells: StateCells, *, has_gone: bool) -> str:
        """The status that decides. FinCEN's does, unless the report was replaced or deleted."""
        own, theirs = (self._telling(w, has_gone) for w in (cells.filing_status, cells.response))
        if not theirs or self._status(own) in ("amended", "superseded", "deleted"):
            return own
        answer = self._status(theirs)
        is_open = answer is None and self._status(own) != "rejected"
        return theirs if answer in ("rejected", "acknowledged") or is_open or not own else own

    def _telling(self, word: str, has_gone: bool) -> str:
        """The status, or nothing for one that tells no more than the filing date does."""
        if has_gone and fold(word) in _FINISHED:
            return ""
        if has_gone and self._status(word) is None:
            word = _STATUS_CODES.get(word.upper(), word)
        # "Refused" and "Declined" also stand in for a value that a patron did not give.
        return word if is_stated(word) or self._status(word) == "rejected" else ""

    def _is_refusal(self, answer: str) -> bool:
        """Whether the cell is a no under "Accepted". Under "Acknowledged" a no means not yet."""
        if fold(answer) not in ("n", "no", "false"):
            return False
        return "accept" in fold(self.table.headings[self.table.positions["acknowledged_on"]])

    def _filing(self, text: str) -> tuple[date | None, bool]:
        """The filing date, and whether the report has gone. The column may say only yes or no."""
        if _NOT_YET.fullmatch(fold(text)):
            return None, False
        try:
            return None, self.table.formats.flag(text)
        except BadValue:
            return (self.table.formats.date(text), True) if is_stated(text) else (None, False)


def _find_answers(table: Table) -> None:
    """Take a spare column such as "Accepted by FinCEN" for the acknowledgement.

    It may hold yes and no, or dates with a word among them.
    """
    column = table.spec.by_name["acknowledged_on"]
    for at, field in () if table.has(column.name) else table.spare_fields():
        is_answer = field.holds == "flag" or "date" in map(content_of, field.sample)
        if is_answer and says(column.hints, [field.words]):
            table.recast(at, column.name, Ground.CONTENT)
            return


def _status_in_title(table: Table) -> str:
    """The status "rejected" or "deleted", if the title or sheet lists only such reports."""
    words = {word for line in (*table.title, table.document.sheet or "") for word in words_of(line)}
    said = {guess_filing_status(word) for word in words - {"error", "errors"}} - {None}
    is_plain = said in ({"rejected"}, {"deleted"}) and words.isdisjoint(QUALIFIERS)
    return str(said.pop()) if is_plain else ""


def _as_amended(cells: ContentCells) -> ContentCells:
    """The cells, with any corrected amounts in place of those that were first filed."""
    cash_in, cash_out = cells.amended_in or cells.cash_in, cells.amended_out or cells.cash_out
    if cells.amended_amount and not (has_figure(cash_in) and has_figure(cash_out)):
        cash_in, cash_out = (
            cells.amended_amount if has_figure(c) else "" for c in (cash_in, cash_out)
        )
    return cells._replace(
        cash_in=cash_in, cash_out=cash_out, amount=cells.amended_amount or cells.amount
    )


def _find_report_numbers(table: Table) -> None:
    """Take a spare first column that differs in every row for the reports' ids."""
    first = table.grid.fields[0]
    is_spare = 0 in dict(table.spare_fields())
    is_naming = first.holds in ("id", "whole") and first.is_unique and all(first.cells)
    if is_spare and is_naming and not table.has("filing_id"):
        table.recast(0, "filing_id", Ground.CONTENT)
