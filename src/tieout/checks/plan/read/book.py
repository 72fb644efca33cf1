"""A servicer's tables, joined by plan. An account is built only when it is asked for."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from itertools import chain, filterfalse

from tieout.checks.contract import Context
from tieout.checks.plan.read import stages
from tieout.checks.plan.read.bank.items import BankFile
from tieout.checks.plan.read.cells import Cells, as_at_of, by_date, default_as_at
from tieout.checks.plan.read.columns import (
    AMENDMENTS,
    BOOK_TABLES,
    ENDINGS,
    HOLIDAYS,
    NOTES,
    PLANS,
    RECEIPTS,
    SCHEDULE,
)
from tieout.checks.plan.read.contracts import payer_of, system_of, terms_of
from tieout.checks.plan.read.index import RowsByPlan
from tieout.checks.plan.read.receipts import ReceiptTables
from tieout.checks.plan.read.scheduled import plan_of, states_plans
from tieout.checks.plan.read.usual_words import usual_words
from tieout.checks.plan.records import (
    Account,
    AccountNote,
    Amendment,
    DueItem,
    Gap,
    Holiday,
    LedgerRow,
    ScheduleRow,
    Terms,
)
from tieout.core import limits
from tieout.core.errors import BadValue, Unreadable
from tieout.core.results import Finding
from tieout.intake.formats import id_key
from tieout.tables import Table, TableSpec
from tieout.tables.account import Fate

_NO_PLAN = Fate("unassigned", "the plans table has no such plan")


class Book:
    """All of a run's plans, receipts and other tables. A `key` is the `id_key` of a plan's id."""

    def __init__(
        self, tables: Sequence[Table], context: Context, bank_files: Sequence[BankFile] = ()
    ) -> None:
        self._context = context
        ledgers = [table for table in tables if table.spec == RECEIPTS]
        plans = [table for table in tables if table.spec == PLANS]
        as_at = default_as_at(context)
        stages.settle_ledgers(ledgers, plans, as_at)
        self._cadence_inferred = stages.settle_plans(plans, ledgers, bank_files, as_at)
        """The plans whose cadence comes from their receipts."""
        indexes = stages.index_by_plan(tables)
        stages.finish_ledgers(ledgers, plans, indexes[PLANS.name])
        self.receipts = ReceiptTables(ledgers, plans)
        self.indexes = {RECEIPTS.name: self.receipts.indexes, **indexes}
        """By the kind of table."""
        self._usual_words = usual_words(ledgers)
        schedules = self.indexes[SCHEDULE.name]
        may_have_plans = plans or context.unread or context.unknown
        self._is_scheduled = not may_have_plans and states_plans(schedules)
        self.registers = schedules if self._is_scheduled else self.indexes[PLANS.name]
        """The tables that say which plans there are."""
        self.plans = dict.fromkeys(key for index in self.registers for key in index.rows if key)
        self._every_index = [i for spec in BOOK_TABLES for i in self.indexes[spec.name]]
        others = (index for index in self._every_index if index.table.spec not in (PLANS, RECEIPTS))
        self._in_other_tables = {key for index in others for key in index.rows}
        """The plans with a row in a table of schedules, changes, endings or notes."""
        self._sources: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._spoiled: dict[str, Unreadable] = {}
        self._unplaced: list[Unreadable] = []
        self._place_faults()

    def plan_id(self, key: str) -> str:
        """The id as the first table to hold it writes it."""
        index = next(index for index in self._every_index if key in index.rows)
        return index.table.texts("plan_id")[index.rows[key][0]]

    def holding(self, key: str) -> list[RowsByPlan]:
        """The indexes of the tables that have a row for the plan."""
        return [index for index in self._every_index if key in index.rows]

    def sources(self, key: str) -> tuple[str, ...]:
        """The files that have a row for the plan. Plans in the same files share one tuple."""
        holding = tuple([i.table.source for i in self._every_index if key in i.rows])
        return self._sources.get(holding) or self._sources.setdefault(
            holding, (*dict.fromkeys(holding),)
        )

    @cached_property
    def strays(self) -> list[str]:
        """The keys that rows give and the plans table lacks."""
        keys = chain.from_iterable(index.rows for index in self._every_index)
        return list(dict.fromkeys(filterfalse(self.plans.__contains__, keys)))

    def facts(self, key: str) -> tuple[object, ...]:
        """The book's part of a plan's facts: how its tables are read, and which rows stand."""
        tables = [(i.table.fingerprint, i.rows[key]) for i in self._every_index if key in i.rows]
        reading = self._day_first, self._doubtful_words
        return tables, self._spoiled.get(key), self.receipts.shared.findings(key), reading

    def unplaced_faults(self) -> list[Unreadable]:
        """The damaged rows that name no plan."""
        return self._unplaced

    def account_for_rows(self) -> None:
        """Tell each table which of its rows are unread, left out, or of no known plan."""
        self.receipts.account_for_rows()
        for key in self.strays if self.plans else ():
            for index in self.holding(key):
                for row in index.rows[key]:
                    index.table.fates.setdefault(row, _NO_PLAN)

    def plan_row(self, key: str) -> tuple[Cells, tuple[Finding, ...]]:
        """The plan's row, and a finding if it is repeated. Rows that disagree are unreadable."""
        if self._is_scheduled:
            message = "With no plans table, the schedule is taken as all that the plan owes."
            finding = Finding("plan_from_schedule", "A-2", "info", message)
            return plan_of(self._rows(SCHEDULE, key)), (finding,)
        first, *repeats = self._rows(PLANS, key)
        if not repeats:
            return first, ()
        evidence = tuple(row.place.cite()[0] for row in (first, *repeats))
        for row in repeats:
            if any(
                row.text(column.name) != first.text(column.name) for column in PLANS.columns[1:]
            ):
                raise Unreadable(
                    row.place.cite()[0].place,
                    f"the plan id is repeated, with other values than at {evidence[0].place}",
                    "Keep one row for each plan"
                    if evidence[0].source == evidence[-1].source
                    else "Nothing shows which table is the later: remove or mend the older",
                )
        message = f"The plan stands {len(evidence)} times in the plans table, and is checked once."
        return first, (Finding("repeated_id", None, "info", message, evidence),)

    def currency(self, key: str) -> str | None:
        stated = self.plan_row(key)[0].currency if key in self.plans else None
        return stated or self.receipts.currency(key)

    def entries(self, key: str, currency: str | None) -> tuple[LedgerRow, ...]:
        return by_date(self.receipts.entries(key, currency))

    def account(self, key: str) -> Account:
        """Builds one plan's account from its rows in all the tables. May raise `Unreadable`."""
        if key in self._spoiled:
            raise self._spoiled[key]
        cells, findings = self.plan_row(key)
        names, currency = self._context.names, cells.currency or self.receipts.currency(key)
        if currency != cells.currency:
            cells = cells.in_currency(currency)
        entries = self.entries(key, currency)
        notes = self.notes(key, cells)
        opening_paid, opening_date = cells.money("opening_paid"), cells.day("opening_date")
        if opening_paid is not None and opening_date is None and self._context.covers:
            # An export that ends before the period came without one, and its rows count too.
            first = self._context.covers.first
            opening_date = first if first <= self.receipts.first_end else None
        as_at = as_at_of(cells, self._context)
        if opening_date is not None and (opening_date - as_at).days > 1:
            raise cells.bad("opening_date", BadValue(f"it is after the as-at date, {as_at}"))
        terms = terms_of(cells, names)
        if key in self._cadence_inferred:
            message = f"The table gives no plain cadence, and the receipts come {terms.cadence}."
            findings += (Finding("cadence_from_receipts", "A-2", "info", message),)
        has_more = key in self._in_other_tables
        for row in self._rows(ENDINGS, key) if has_more else ():
            ended_on = terms.ended_on or row.day("effective") or row.day("ended_on")
            terms = terms._replace(ended_on=ended_on or row.day("term_ends"))
        return Account(
            plan_id=cells.text("plan_id"),
            sources=self.sources(key),
            as_at=as_at,
            currency=currency,
            terms=terms,
            place=cells.place,
            entries=entries,
            system=system_of(cells, names),
            notes=notes,
            opening_paid=opening_paid,
            opening_date=None if opening_paid is None else opening_date,
            supplied=self.schedule(key, currency) if has_more else (),
            changes=self.changes(key, currency) if has_more else (),
            gap=_opening_gap(terms, opening_date, entries) if opening_paid is None else None,
            payer_name=payer_of(cells) or None,
            usual_words=self._usual_words,
            findings=(*findings, *self.receipts.shared.findings(key)),
            day_first=self._day_first,
        )

    def notes(self, key: str, plan: Cells) -> tuple[AccountNote, ...]:
        """The plan's notes in order of date, after those that have none."""
        notes = []
        if text := plan.text("notes"):
            notes.append(AccountNote(text, None, plan.place.cite(), plan.text("own notes")))
        for row in self._rows(NOTES, key):
            if text := row.text("note"):
                notes.append(
                    AccountNote(text, row.day("date"), row.place.cite(), row.text("own note"))
                )
        return tuple(sorted(notes, key=lambda note: note.day or date.min)) if notes else ()

    def schedule(self, key: str, currency: str | None) -> tuple[ScheduleRow, ...]:
        """The supplied schedule. A row with a zero amount marks a holiday, and is no instalment."""
        rows = [
            (row.required_day("due"), row.required_money("amount"), row.place)
            for row in self._rows(SCHEDULE, key, currency)
        ]
        if not rows:
            return ()
        place = rows[0][2].cite()[0].place
        limits.enforce(len(rows), limits.INSTALMENTS, "instalments", place, "Check its plan ids")
        owed = sorted((row for row in rows if row[1]), key=lambda row: row[0]) or rows[:1]
        return tuple(
            ScheduleRow(DueItem(number, due, amount), place.source, place.line)
            for number, (due, amount, place) in enumerate(owed, 1)
        )

    def changes(self, key: str, currency: str | None) -> tuple[Amendment | Holiday, ...]:
        changes: list[Amendment | Holiday] = []
        for row in self._rows(AMENDMENTS, key, currency):
            effective, amount = (
                row.required_day("effective_date"),
                row.required_money("instalment_amount"),
            )
            changes.append(Amendment(effective, row.instalments(), amount, row.place.cite()))
        for row in self._rows(HOLIDAYS, key):
            first, last = row.required_day("holiday_from"), row.required_day("holiday_to")
            if last < first:
                raise row.bad("holiday_to", BadValue("it is before the holiday's first day"))
            changes.append(Holiday(first, last, row.place.cite()))
        return tuple(changes)

    @cached_property
    def _doubtful_words(self) -> list[str]:
        """The book's usual words that would go to a reader if they were not usual."""
        return sorted(filterfalse(self._context.is_routine, self._usual_words))

    @cached_property
    def _day_first(self) -> bool | None:
        """How the book writes 03/04, for its notes."""
        orders = {index.table.formats.day_first for index in self.registers} - {None}
        return orders.pop() if len(orders) == 1 else self._context.conventions.day_first

    def _rows(self, spec: TableSpec, key: str, currency: str | None = None) -> list[Cells]:
        rows: list[Cells] = []
        for index in self.indexes[spec.name]:
            if key in index.rows:
                rows += index.cells(key, currency)
        return rows

    def _place_faults(self) -> None:
        """Blames each damaged row on the plan whose id is in any cell, since cells may slide."""
        for index in self._every_index:
            table = index.table
            for row in table.faults.keys() - table.fates.keys():
                cells = (table.texts("plan_id")[row], *table.grid.cells_at(table.line(row)))
                if key := next(filter(self.plans.__contains__, map(id_key, cells)), None):
                    self._spoiled[key] = index.fault(row)
                else:
                    self._unplaced.append(index.fault(row))


def _opening_gap(
    terms: Terms, opening_date: date | None, entries: Sequence[LedgerRow]
) -> Gap | None:
    """The gap in a plan that has an opening date, but no record of what was paid before it."""
    if opening_date is None or opening_date <= terms.start:
        return None
    if entries and entries[0].day < opening_date:
        return None
    reason = f"The plan has an opening date of {opening_date}, but no opening_paid."
    return Gap(reason, is_certain=True)
