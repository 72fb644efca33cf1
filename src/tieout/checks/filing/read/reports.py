"""Drafts given as rows of a table: one for each direction that a row reports."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from tieout.checks.contract import Context, Notice
from tieout.checks.filing.read.placeholders import is_stated, names_a_patron
from tieout.checks.filing.read.vocabulary import guess_form
from tieout.checks.filing.records import DIRECTIONS, Draft
from tieout.core.errors import BadValue
from tieout.core.results import Result, unreadable
from tieout.core.words import counted, fold
from tieout.intake.formats import Formats
from tieout.tables import Record, Table

_NOT_YET = re.compile(r"|draft|unfiled|not(?:yet)?(?:filed|sent|submitted)?(?:yet)?")
_READ_FIELDS = (
    *("filing_id", "patron_record_id", "gaming_day"),
    *("draft_direction", "draft_reported_total", "filed_on"),
)


class BadRow(NamedTuple):
    result: Result
    patron: str


def read_drafts(table: Table, context: Context) -> Iterator[Draft | BadRow | Notice]:
    other_forms = 0
    form_of = cache(lambda code: guess_form(context.names.code("report_type", code) or code))
    for record in table.records():
        form = form_of(record.cells["report_type"])
        if form == "other_form":
            other_forms += 1
            continue
        try:
            yield from _drafts(table, record, corrects=form == "correction", brief=context.brief)
        except BadValue as error:
            name = record.cells["filing_id"] or table.source
            fault = error.at(table.place(record.row))
            result = unreadable(fault, (table.source,), id=name, check="filing", kind="draft")
            yield BadRow(result, record.cells["patron_id"])
    if other_forms:
        yield Notice(
            f"{table.place()}: {counted(other_forms, 'row')} passed over, as reports of another "
            "kind than a currency transaction report."
        )


def _drafts(table: Table, record: Record, *, corrects: bool, brief: bool) -> list[Draft]:
    cells, formats = record.cells, table.formats
    if record.fault:
        raise BadValue(record.fault, "Correct the row and check it again")
    name = cells["filing_id"] or table.place(record.row)
    filed_on, sent = _filing(cells["filed_on"], formats)
    draft = Draft(
        key=f"filing:draft:{name}",
        id=name,
        source=table.source,
        patron=cells["patron_id"] if names_a_patron(cells["patron_id"]) else None,
        day=formats.date(cells["gaming_day"]) if is_stated(cells["gaming_day"]) else None,
        direction=None,
        cents=None,
        filed_on=filed_on,
        sent=sent if table.has("filed_on") else None,
        corrects=corrects,
        evidence={} if brief else dict.fromkeys(_READ_FIELDS, (table.cite(record.row),)),
    )
    totals = {way: formats.units(cells[way]) for way in DIRECTIONS if is_stated(cells[way])}
    reported = [
        draft._replace(key=f"{draft.key}:{direction}", direction=direction, cents=abs(cents))
        for direction, cents in totals.items()
        if cents
    ]
    return reported or [draft]


def _filing(text: str, formats: Formats) -> tuple[date | None, bool]:
    """The filing date, and whether the report has gone. A "Filed" column may say only yes or no."""
    if _NOT_YET.fullmatch(fold(text)):
        return None, False
    try:
        return None, formats.flag(text)
    except BadValue:
        return (formats.date(text), True) if is_stated(text) else (None, False)
