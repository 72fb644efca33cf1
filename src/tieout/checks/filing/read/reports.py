"""A register of reports, as drafts: one for each direction that a row reports."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple, cast

from tieout.checks.contract import Context
from tieout.checks.filing.read.placeholders import (
    has_figure,
    is_marked,
    is_stated,
    is_yes,
    names_a_patron,
)
from tieout.checks.filing.read.vocabulary import guess_direction, guess_filing_status, guess_form
from tieout.checks.filing.records import DIRECTIONS, Direction, Draft, FilingStatus, Life
from tieout.core.errors import BadValue
from tieout.core.results import Result, unreadable
from tieout.core.words import fold
from tieout.tables import Table
from tieout.tables.account import Fate

_NOT_YET = re.compile(r"|draft|unfiled|not(?:yet)?(?:filed|sent|submitted)?(?:yet)?")
_READ_FIELDS = (
    *("filing_id", "patron_record_id", "gaming_day", "draft_direction", "draft_reported_total"),
    *("filed_on", "filing_status"),
)
_COLUMNS = (
    *("filing_id", "patron_id", "patron_name", "first_name", "last_name", "date_of_birth"),
    *("gaming_day", "cash_in", "cash_out", "direction", "amount"),
    *("filed_on", "filing_status", "bsa_id", "acknowledged_on", "rejected", "deleted"),
    *("amends", "amendment", "version", "report_type"),
)
_BSA_ID_DIGITS = 14


class Listed(NamedTuple):
    draft: Draft
    born: date | None


class BadRow(NamedTuple):
    result: Result
    patron: str


class Register:
    def __init__(self, table: Table, context: Context) -> None:
        self.table = table
        self.drafts: list[Listed] = []
        self.bad_rows: list[BadRow] = []
        self.other_forms: list[int] = []
        """The rows that are SARs, W-2Gs and the like."""
        self._first_version = "0" if "0" in table.texts("version") else "1"
        self._form = cache(lambda code: guess_form(context.names.code("report_type", code) or code))
        self._status = cache(
            lambda code: guess_filing_status(context.names.code("filing_status", code) or code)
        )
        for row, texts in enumerate(zip(*map(table.texts, _COLUMNS), strict=True)):
            cells = dict(zip(_COLUMNS, texts, strict=True))
            if self._form(cells["report_type"]) == "other_form":
                self.other_forms.append(row)
                continue
            try:
                self.drafts += list(self._drafts(row, cells))
            except BadValue as error:
                name, fault = cells["filing_id"] or table.source, error.at(table.place(row))
                result = unreadable(fault, (table.source,), id=name, check="filing", kind="draft")
                self.bad_rows.append(BadRow(result, cells["patron_id"]))
                table.leave_out([row], Fate("unread", error.cause))
        table.leave_out(self.other_forms, Fate("excluded", "it is a report of another kind"))

    def _drafts(self, row: int, cells: dict[str, str]) -> Iterator[Listed]:
        table = self.table
        if row in table.faults:
            raise BadValue(table.faults[row], "Correct the row and check it again")
        life = self._life(cells)
        name = cells["filing_id"] or life.bsa_id or table.place(row)
        patron, day, born = cells["patron_id"], cells["gaming_day"], cells["date_of_birth"]
        written = cells["patron_name"] or f"{cells['first_name']} {cells['last_name']}".strip()
        if " " in patron and not has_figure(patron):
            patron, written = "", written or patron
        draft = Draft(
            key=f"filing:draft:{name}",
            id=name,
            source=table.source,
            patron=patron if names_a_patron(patron) else None,
            day=table.formats.date(day) if is_stated(day) else None,
            direction=None,
            cents=None,
            patron_name=written if is_stated(written) else None,
            life=life,
            evidence=dict.fromkeys(_READ_FIELDS, (table.cite(row),)),
        )
        is_needed = draft.patron is None and has_figure(born)
        birth = table.formats.date(born, birth=True) if is_needed else None
        totals = {way: cents for way, cents in self._totals(cells).items() if cents}
        for way, cents in totals.items():
            one = draft._replace(key=f"{draft.key}:{way}", direction=way, cents=abs(cents))
            yield Listed(one, birth)
        if not totals:
            amount = (
                abs(table.formats.units(cells["amount"])) if is_stated(cells["amount"]) else None
            )
            yield Listed(draft._replace(cents=amount), birth)

    def _totals(self, cells: dict[str, str]) -> dict[Direction, int]:
        units = self.table.formats.units
        totals = {way: units(cells[way]) for way in DIRECTIONS if is_stated(cells[way])}
        if totals or not is_stated(cells["amount"]):
            return totals
        stated = guess_direction(cells["direction"]) or guess_direction(cells["report_type"])
        return {way: units(cells["amount"]) for way in DIRECTIONS if stated == way}

    def _life(self, cells: dict[str, str]) -> Life:
        table, word = self.table, cells["filing_status"]
        filed_on, has_gone = self._filing(cells["filed_on"])
        is_bsa_id = cells["filing_id"].isdigit() and len(cells["filing_id"]) == _BSA_ID_DIGITS
        bsa_id = cells["bsa_id"] or (cells["filing_id"] if is_bsa_id else "")
        bsa_id = bsa_id if has_figure(bsa_id) else ""
        status = cast("FilingStatus | None", self._status(word)) if is_stated(word) else None
        unknown = word if status is None and is_stated(word) else ""
        if status is None and any(map(table.has, ("filed_on", "filing_status", "bsa_id"))):
            status = "filed" if has_gone else "draft"
        # FinCEN gives a BSA ID only in its acknowledgement.
        answer = cells["acknowledged_on"]
        is_accepted = bsa_id or has_figure(answer) or is_yes(answer)
        if status == "filed" or not is_stated(word):
            if is_accepted:
                status = "acknowledged"
            elif is_marked(cells["rejected"]) or (has_gone and self._is_refusal(answer)):
                status = "rejected"
        if is_marked(cells["deleted"]):
            status = "deleted"
        prior = cells["amends"] if has_figure(cells["amends"]) else ""
        is_flagged = is_yes(cells["amends"]) or is_yes(cells["amendment"])
        is_revised = cells["version"] not in ("", self._first_version)
        is_correction = self._form(cells["report_type"]) == "correction" or is_flagged or is_revised
        is_amendment = status not in ("amended", "superseded") and self._form(word) == "correction"
        return Life(
            status=status,
            filed_on=filed_on,
            bsa_id=bsa_id,
            corrects=is_correction or is_amendment or bool(prior),
            prior=prior,
            unknown_status=unknown,
        )

    def _is_refusal(self, answer: str) -> bool:
        """A no under "Accepted" is. Under "Acknowledged" it means not yet."""
        if fold(answer) not in ("n", "no", "false"):
            return self._status(answer) == "rejected"
        return "accept" in fold(self.table.headings[self.table.positions["acknowledged_on"]])

    def _filing(self, text: str) -> tuple[date | None, bool]:
        """The filing date, and whether the report has gone. The column may say only yes or no."""
        if _NOT_YET.fullmatch(fold(text)):
            return None, False
        try:
            return None, self.table.formats.flag(text)
        except BadValue:
            return (self.table.formats.date(text), True) if is_stated(text) else (None, False)
