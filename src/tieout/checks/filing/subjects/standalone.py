"""A draft that carries its own log, as a case. Its values come from the sample layout or a form."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from typing import TypeVar

from tieout.checks.contract import Context
from tieout.checks.filing.read.placeholders import is_po_box, is_stated
from tieout.checks.filing.read.sample_layout import window_of
from tieout.checks.filing.read.treatment import Classifier, RowCodes
from tieout.checks.filing.read.vocabulary import guess_direction
from tieout.checks.filing.records import (
    DIRECTIONS,
    DOLLAR,
    Direction,
    Draft,
    DraftLine,
    Holders,
    Identification,
    PatronRecord,
    Quotes,
    Transaction,
    in_order,
    quotes_of,
)
from tieout.checks.filing.rulebook import FilingRules, FilingRun
from tieout.checks.filing.rules.draft import DraftCase, corrected
from tieout.checks.filing.rules.judgement import Reported
from tieout.checks.filing.subjects.linking import key_of, link
from tieout.core.errors import BadValue
from tieout.core.forms import FilledForm, Form, Quoted
from tieout.core.people import first_and_last
from tieout.core.results import Finding
from tieout.core.words import listed
from tieout.intake.formats import Formats, id_key

Value = TypeVar("Value")
Cells = Mapping[str, Quoted]

FORM = Form(
    "A casino's draft report of one patron's cash in one gaming day, with its cage log.",
    values={
        "filing_id": "the draft's own id",
        "patron_id": "the id of the patron's record",
        "gaming_day": "the gaming day that the draft reports",
        "direction": "whether it reports cash in or cash out",
        "window": "the hours or kind of day that the draft says it added up",
        "total": "the total that the draft reports",
        "full_name": "the patron's name",
        "date_of_birth": "the patron's date of birth",
        "address": "the patron's address",
        "id_number": "the number or reference of the patron's identification",
        "account_number": "the patron's account number at the casino",
        "captured_on": "the date on which identification was captured",
    },
    tables={
        "lines": {
            "id": "id of a transaction on the draft",
            "type": "its type",
            "amount": "its amount",
        },
        "log": {
            "id": "id of a transaction in the cage log",
            "timestamp": "its date and time",
            "patron_id": "its patron record",
            "type": "its type",
            "amount": "its amount",
            "tender": "cash, check, wire and so on, where the log says",
        },
        "records": {
            "patron_id": "id of another patron record",
            "date_of_birth": "its date of birth",
            "id_number": "its identification number or reference",
        },
    },
)

_FIELDS = {
    "filing_id": "filing_id",
    "patron_record_id": "patron_id",
    "gaming_day": "gaming_day",
    "draft_direction": "direction",
    "draft_reported_total": "total",
    "draft_window_applied": "window",
    "preparer_note": "preparer_note",
}
_ELEMENTS = {
    "full name": "full_name",
    "date of birth": "date_of_birth",
    "residential address": "address",
    "identification reference": "id_number",
    "patron account number": "account_number",
}


class StandaloneReader:
    """Turns a filled form into a draft with its own log and patrons."""

    def __init__(
        self, filled: FilledForm, formats: Formats, rules: FilingRules, context: Context
    ) -> None:
        self._filled = filled
        self._values = filled.values
        self._formats = formats
        self._rules = rules
        self._context = context
        self._classifier = Classifier(rules, context.names, formats)

    def case(self) -> DraftCase:
        context, rules = self._context, self._rules
        draft = self._draft()
        draft = corrected(draft, context.corrections.get(draft.key, {}), context.conventions)
        entries = _once_each(list(map(self._entry, self._filled.tables.get("log", ()))))
        rows = self._filled.tables.get("records", ())
        own = self._patron(self._values, draft.patron or "")
        others = [self._patron(row, _text(row, "patron_id")) for row in rows]
        person = link([own, *others], rules.link_keys).get(id_key(own.id), ())
        linked = tuple(record for record in person if id_key(record) != id_key(own.id))
        subject = Reported(
            named=(own.id,) if own.id else (),
            linked=linked,
            link_evidence=tuple(
                row["patron_id"].evidence for row in rows if _text(row, "patron_id") in linked
            ),
            identification=self._identification(),
            entries=entries,
            obstacle=None if entries else "The draft's log has no rows",
            remarks=tuple(self._possible_links(own, others, linked)),
        )
        smallest = min((e.cents for e in entries if e.cents and e.treatment.directions), default=0)
        floored = 0 < rules.log_floor * DOLLAR <= smallest
        run = FilingRun(rules, context.as_at or context.today, floored=floored)
        return DraftCase(draft, subject, run)

    def _draft(self) -> Draft:
        values, source = self._values, self._filled.source
        name = _text(values, "filing_id") or source
        lines = self._filled.tables.get("lines")
        return Draft(
            key=f"filing:draft:{name}",
            id=name,
            source=source,
            patron=_text(values, "patron_id") or None,
            day=_figure(values, "gaming_day", self._formats.date),
            direction=_parsed(values, "direction", _direction),
            cents=_figure(values, "total", self._formats.units),
            window=_parsed(values, "window", lambda t: window_of(t, self._rules.gaming_day_start)),
            patron_name=_text(values, "full_name") or None,
            lines=None if lines is None else tuple(map(self._line, lines)),
            note=values["preparer_note"].text if "preparer_note" in values else None,
            evidence={field: _quotes(values, name) for field, name in _FIELDS.items()},
        )

    def _line(self, row: Cells) -> DraftLine:
        kind = _text(row, "type")
        cents = _figure(row, "amount", self._formats.units)
        return DraftLine(
            id=_text(row, "id"),
            type=kind,
            meaning=self._classifier.type_of(kind),
            cents=cents,
            evidence=_row_quotes(row),
        )

    def _entry(self, row: Cells) -> Transaction:
        clock, formats, kind = self._rules.clock, self._formats, _text(row, "type")
        placed = _parsed(row, "timestamp", lambda text: clock.place(formats.timestamp(text)))
        at, day = placed or (None, None)
        cents, patron = _figure(row, "amount", formats.units), _text(row, "patron_id")
        return Transaction(
            id=_text(row, "id"),
            at=at,
            day=day,
            holders=Holders(patron, "", (id_key(patron),)),
            type=kind,
            cents=cents,
            treatment=self._classifier.kind(RowCodes(kind, _text(row, "tender") or None)).treatment,
            source=self._filled.source,
            evidence=_row_quotes(row),
            flaw="has no time" if day is None else "has no amount" if cents is None else "",
        )

    def _patron(self, cells: Cells, record: str) -> PatronRecord:
        first, last = first_and_last(_text(cells, "full_name"))
        return PatronRecord(
            id=record,
            date_of_birth=_figure(cells, "date_of_birth", self._birth),
            id_number=_text(cells, "id_number"),
            tin=_text(cells, "tin"),
            first_name=first,
            last_name=last,
            address=_text(cells, "address"),
            account_number=_text(cells, "account_number"),
        )

    def _birth(self, text: str) -> date:
        return self._formats.date(text, birth=True)

    def _identification(self) -> Identification:
        values = self._values
        stated = {element: bool(_text(values, name)) for element, name in _ELEMENTS.items()}
        stated["date of birth"] = bool(_figure(values, "date_of_birth", self._birth))
        if "tin" in values:
            stated["tax identification number"] = bool(_text(values, "tin"))
        return Identification(
            stated,
            evidence=tuple(quote for name in _ELEMENTS.values() for quote in _quotes(values, name)),
            dated=True,
            has_po_box=bool(is_po_box(_text(values, "address"))),
            captured_on=_figure(values, "captured_on", self._formats.date),
            captured_evidence=_quotes(values, "captured_on"),
        )

    def _possible_links(
        self, own: PatronRecord, others: Sequence[PatronRecord], linked: Sequence[str]
    ) -> Iterator[Finding]:
        """A finding for records that agree on part of a link key, where the rest is not stated."""

        def may_link(other: PatronRecord, key: str) -> bool:
            pairs = [(key_of(own, [part]), key_of(other, [part])) for part in key.split("+")]
            known = [ours == theirs for ours, theirs in pairs if ours and theirs]
            return bool(known) and all(known)

        key = next(iter(self._rules.link_keys), None)
        if records := [o.id for o in others if key and o.id not in linked and may_link(o, key)]:
            message = (
                f"{listed(records)} may be the same person, but part of the link key is not "
                "stated. Their cash is not in the total."
            )
            yield self._rules.finding("link_not_checked", message, severity="info")


def _once_each(entries: Sequence[Transaction]) -> list[Transaction]:
    """The rows in order of time, with a row that is there twice under one id taken once."""
    kept: dict[object, Transaction] = {}
    for number, entry in enumerate(entries):
        key = entry._replace(evidence=()) if entry.id else number
        first = kept.setdefault(key, entry)
        if first is not entry:
            kept[key] = first._replace(evidence=quotes_of((first, entry)), copies=first.copies + 1)
    return sorted(kept.values(), key=in_order)


def _text(cells: Cells, name: str) -> str:
    text = cells[name].text if name in cells else ""
    return text if is_stated(text) else ""


def _quotes(cells: Cells, name: str) -> Quotes:
    return (cells[name].evidence,) if name in cells else ()


def _row_quotes(row: Cells) -> Quotes:
    return tuple(dict.fromkeys(cell.evidence for cell in row.values()))


def _parsed(cells: Cells, name: str, parse: Callable[[str], Value]) -> Value | None:
    return _read(cells[name], parse) if _text(cells, name) else None


def _figure(cells: Cells, name: str, parse: Callable[[str], Value]) -> Value | None:
    """A date or an amount. Words in its place, such as "not captured", state none."""
    has_digits = name in cells and any(map(str.isdigit, cells[name].text))
    return _read(cells[name], parse) if has_digits else None


def _read(quoted: Quoted, parse: Callable[[str], Value]) -> Value:
    try:
        return parse(quoted.text)
    except BadValue as error:
        raise error.at(quoted.evidence.place) from error


def _direction(text: str) -> Direction:
    for direction in DIRECTIONS:
        if guess_direction(text) == direction:
            return direction
    raise BadValue(f'"{text[:60]}" is neither cash in nor cash out')
