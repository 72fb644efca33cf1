"""Parses printed values into records, for account files, tables and filled forms alike."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from operator import attrgetter

from tieout.checks.contract import Context
from tieout.checks.plan.read.codes import first_item, guess_row
from tieout.checks.plan.records import (
    REFUND,
    REVERSAL,
    REVERSED,
    SETTLED,
    UNKNOWN,
    LedgerRow,
    Quotable,
    ValuePlace,
)
from tieout.core import limits
from tieout.core.errors import BadValue, Unreadable
from tieout.core.money import digits_of
from tieout.core.names import NameMap
from tieout.intake.dates import dates_in
from tieout.intake.formats import LONGEST_BLANK, Formats, is_blank

ENTRY_COLUMNS = (
    *("receipt_id", "received", "amount", "status", "applied_to"),
    *("method", "memo", "note", "reference"),
)
NO_AS_AT = BadValue(
    "no as-at date is stated, and today's would invent arrears on an older export",
    "Give --as-at with the day of the export",
)
_SIGNS = {"£": "GBP", "€": "EUR"}
_DAYS = re.compile(r"(?i)\s*(?:calendar\s+)?days?$")
_CODE_LENGTHS = (2, 3)
_LONGEST_PLAIN_COUNT = 8
_DAY = attrgetter("day")


def currency_of(text: str) -> str | None:
    """The currency's code, or None for a blank or for "$", which many currencies use."""
    if not text or is_blank(text) or text == "$":
        return None
    code = _SIGNS.get(text, text.upper())
    if not (code.isalpha() and len(code) in _CODE_LENGTHS):
        raise BadValue(f'"{text[:60]}" is not a currency code', "Use a code such as USD or EUR")
    return code


class Cells:
    """A row's printed values by name, parsed on demand.

    A blank gives None, and a bad value raises an `Unreadable` that names its line. `currency`
    applies where the row states none.
    """

    __slots__ = ("_digits", "_formats", "_values", "currency", "place")

    def __init__(
        self,
        values: Mapping[str, str],
        place: ValuePlace,
        formats: Formats,
        currency: str | None = None,
        in_cents: bool = False,
    ) -> None:
        self._values = values
        self._formats = formats
        self.place = place
        try:
            stated = currency_of(values["currency"]) if "currency" in values else None
        except BadValue as error:
            raise self.bad("currency", error) from error
        self.currency = stated or currency
        self._digits = 0 if in_cents else digits_of(self.currency)

    def in_currency(self, currency: str | None) -> "Cells":
        """The same row, read in this currency whatever it states."""
        return Cells({**self._values, "currency": ""}, self.place, self._formats, currency)

    def has_any(self, names: Iterable[str]) -> bool:
        return not self._values.keys().isdisjoint(names)

    def text(self, name: str) -> str:
        text = self._values.get(name)
        # The length spares most cells the call.
        return "" if not text or (len(text) <= LONGEST_BLANK and is_blank(text)) else text

    def money(self, name: str, *, signed: bool = False) -> int | None:
        """The amount in minor units. A negative one is refused unless `signed`."""
        text = self._values.get(name)
        if not text or (len(text) <= LONGEST_BLANK and is_blank(text)):
            return None
        try:
            units = self._formats.units(text, self._digits)
            if units < 0 and not signed:
                raise BadValue(f"{text} is negative")
        except BadValue as error:
            raise self.bad(name, error) from error
        return units

    def day(self, name: str) -> date | None:
        if name not in self._values:
            return None
        try:
            return self._formats.date(text) if (text := self.text(name)) else None
        except BadValue as error:
            raise self.bad(name, error) from error

    def day_in(self, name: str) -> date | None:
        """The date among a cell's words, if there is exactly one."""
        with suppress(BadValue, ValueError):
            (written,) = dates_in(self.text(name))
            return self._formats.date(written)
        return None

    def flag(self, name: str) -> bool:
        try:
            return self._formats.flag(self.text(name))
        except BadValue as error:
            raise self.bad(name, error) from error

    def required_money(self, name: str, *, signed: bool = False) -> int:
        if (units := self.money(name, signed=signed)) is None:
            raise self.missing(name)
        return units

    def required_day(self, name: str) -> date:
        if (day := self.day(name)) is None:
            raise self.missing(name)
        return day

    def count(self, name: str) -> int | None:
        text = self._values.get(name, "")
        if text.isdecimal() and len(text) <= _LONGEST_PLAIN_COUNT:
            return int(text)
        if is_blank(text):
            return None
        try:
            return self._formats.count(_DAYS.sub("", text))
        except BadValue as error:
            raise self.bad(name, error) from error

    def instalments(self) -> int:
        count = self.count("instalments")
        if count is None:
            raise self.missing("instalments")
        if not 0 < count <= limits.INSTALMENTS:
            cause = f"{count:,} is not between 1 and the limit of {limits.INSTALMENTS:,}"
            raise self.bad("instalments", BadValue(cause))
        return count

    def bad(self, name: str, error: BadValue) -> Unreadable:
        """The error to raise for a value that cannot be used."""
        place = self.place.cite(name)[0].place
        return Unreadable(place, f"{name.replace('_', ' ')}: {error.cause}", error.remedy)

    def missing(self, name: str) -> Unreadable:
        return self.bad(name, BadValue("it is not stated", "Add it and check again"))


def as_at_of(cells: Cells, context: Context) -> date:
    day = cells.day("as_at") or default_as_at(context)
    if day is None:
        raise NO_AS_AT.at(cells.place.cite()[0].place)
    return day


def default_as_at(context: Context) -> date | None:
    return context.as_at or (context.covers.last if context.covers else None)


class LedgerRowReader:
    """Reads one source's ledger rows, whose cells come in the order of ENTRY_COLUMNS."""

    def __init__(self, source: Quotable, formats: Formats, names: NameMap) -> None:
        self._source = source
        self._formats = formats
        self._names = names
        self._states: dict[str, str] = {}

    def entries(self, rows: Iterable[tuple[int, Sequence[str]]], digits: int) -> list[LedgerRow]:
        """A `LedgerRow` for each line and its cells, in a currency with `digits` decimals."""
        source, formats, states = self._source, self._formats, self._states
        entries = []
        # A plan's rows mostly have one amount.
        printed_amount, size = None, 0
        for line, cells in rows:
            name, received, amount, status, applied_to, method, memo, note, reference = cells
            try:
                day = formats.date(received)
                if amount != printed_amount:
                    printed_amount, size = amount, formats.units(amount, digits)
                if not name:
                    raise BadValue("the row has no receipt id", "Give it one")
            except BadValue as error:
                raise error.at(source.cite(line).place) from error
            units, state = size, states.get(status) or self._state_of(status)
            if units < 0 or state == REFUND:
                units, state = -abs(units), state_of_money_out(state, status)
            if note and is_blank(note):
                note = ""
            if reference and is_blank(reference):
                reference = ""
            entries.append(
                LedgerRow(
                    id=name,
                    day=day,
                    amount=units,
                    state=state,
                    status=status,
                    applied_to=first_item(applied_to),
                    method=method,
                    memo=memo,
                    note=note,
                    reference=reference,
                    source=source,
                    line=line,
                )
            )
        return entries

    def _state_of(self, status: str) -> str:
        self._states[status] = state_of(status, self._names)
        return self._states[status]


def state_of(status: str, names: NameMap) -> str:
    """What a row's printed status means: SETTLED, REVERSED and so on, or UNKNOWN."""
    mapped = names.code("status", status) if names.codes else None
    return guess_row(mapped or ("" if is_blank(status) else status)) or UNKNOWN


def state_of_money_out(state: str, status: str) -> str:
    """The state of a row whose money goes out: a reversal or a refund, unless it never moved."""
    if state == REVERSED or (state in (SETTLED, REFUND) and status.casefold() == REVERSAL):
        return REVERSAL
    return REFUND if state == SETTLED else state


def by_date(entries: Iterable[LedgerRow]) -> tuple[LedgerRow, ...]:
    return tuple(sorted(entries, key=_DAY))
