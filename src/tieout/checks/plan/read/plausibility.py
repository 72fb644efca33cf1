"""Asks about a book that is implausible as it was read, whatever its headings and codes say.

Payers seldom pay much more than is due, and mostly pay their instalment. A book in which most do
otherwise has more likely been misread: its amounts are cents, or its charges count as payments.
So has one in which most are behind by just what was not counted.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice, pairwise
from typing import NamedTuple

from tieout.checks.plan.read.book import Book
from tieout.checks.plan.read.cells import state_of
from tieout.checks.plan.read.columns import PLANS
from tieout.checks.plan.read.index import RowsByPlan
from tieout.checks.plan.read.parts import level_instalment
from tieout.checks.plan.read.postings import UNPAID
from tieout.checks.plan.read.receipts import NOT_MONEY
from tieout.checks.plan.read.sides import CHARGE
from tieout.checks.plan.read.strangers import doubt_strays
from tieout.checks.plan.read.unowned import SPOILED
from tieout.checks.plan.records import (
    FAILED,
    PENDING,
    REFUND,
    REVERSAL,
    REVERSED,
    SETTLED,
    Account,
    LedgerRow,
)
from tieout.core.errors import Unreadable
from tieout.core.money import digits_of
from tieout.intake.dates import MONTHS
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.account import REPLACED
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, figure
from tieout.tables.joins import TITLE
from tieout.tables.matches import AMOUNT
from tieout.tables.offers import says
from tieout.tables.words import phrases, words_of

_PLANS_COMPARED = 60
# Fewer plans than this may all be unusual by chance.
_FEWEST_PLANS = 3
_FEWEST_LEVELLED = 2
_NEVER_MONEY = (
    CHARGE,
    UNPAID,
    SPOILED,
    REPLACED,
    *(NOT_MONEY[s] for s in (FAILED, REVERSED, PENDING)),
)
_OF_A_BILL = frozenset(("due", "scheduled", "expected", "billed", "invoiced", "invoice"))
_FAR_AHEAD = 1.5
_FAR_SLOWER = 1.25
_FEWEST_GAPS = 2
# Nobody pays this many times what is due, unless it is the whole contract.
_ABSURD = 20
_NEARLY_ALL = 0.75
# A payment within this share of a period of a due date is for it.
_PUNCTUAL, _MONTH = 0.1, 30
_UNITS_A_YEAR = (1, 12, 52, 360)
_OF_A_COUNT = frozenset(("instalments", "instalment", "payments", "payment", "count", "drafts"))
_OF_MONEY_IN = frozenset(
    ("payments", "received", "receipts", "collected", "collections", "deposits")
)
# In a heading, these say that the money went to the payer.
_OF_MONEY_OUT = phrases(
    """refund, refunded, repaid, rebate, reimbursement, reimbursed, disbursement, disbursed, payee,
    payable to, paid to, sent to, recipient, beneficiary, credit note, credit memo, approved by"""
)
# A processor's or a ledger's id for a refund, or a word that explains one.
_OF_A_REFUND = re.compile(r"(?i:re_\w|overpa|reimburs|rebate)|(?:RF|RFD|RFND|CN|CM)[-_ ]?\d")
_OF_A_PERIOD = frozenset((*MONTHS, "sheet", "q", "am", "pm"))
_INSPECT = "`tieout inspect` shows how it was read, and a map corrects that"

# Adds an account's payments from a processor's or a bank's export that serves as a ledger.
_Banked = Callable[[Account], Account]


class _Standing(NamedTuple):
    """Roughly where a plan stands. Amounts are in minor units."""

    account: Account
    instalment: int
    due: int
    whole: int | None
    """All that is ever to be paid, if the plan has an end."""
    receipts: list[LedgerRow]
    paid: int

    @property
    def is_confirmed(self) -> bool:
        """Whether the system or the contract has the same figure."""
        return self.paid in (self.whole, self.account.system and self.account.system.paid)

    @property
    def is_far_ahead(self) -> bool:
        least = max(self.due * _FAR_AHEAD, self.due + self.instalment)
        return self.paid >= least and not self.is_confirmed

    @property
    def is_overpaid(self) -> bool:
        most = self.due * _ABSURD if self.whole is None else self.whole + self.instalment
        return self.paid > most and not self.is_confirmed

    @property
    def pays_another_instalment(self) -> bool:
        """Whether it pays one sum again and again, and never a number of its instalments."""
        sizes = Counter(row.amount - row.other_parts for row in self.receipts if row.amount > 0)
        rounding: int = 10 ** digits_of(self.account.currency)
        fits = (size >= self.instalment - rounding for size in sizes if self.is_round(size))
        is_stated = self.account.system and self.account.system.arrears is not None
        return max(sizes.values(), default=0) > 1 and not any(fits) and not is_stated

    @property
    def pays_its_total_again(self) -> bool:
        total = self.account.terms.contract_total
        days = {row.day for row in self.receipts if total and row.amount >= total}
        return len(days) > 1 and self.instalment != total

    @property
    def pays_by_length(self) -> bool:
        """Whether its payments are instalments only if its count is months, weeks or days."""
        terms, sizes = self.account.terms, {row.amount for row in self.receipts}
        if terms.instalment_amount or not terms.instalments or self.paid == self.whole:
            return False
        rounding: int = 10 ** digits_of(self.account.currency)
        if any(abs(size - self.instalment) <= rounding for size in sizes):
            return False
        step = terms.cadence
        a_year = 12 / step.months if step.months else 364 // step.days
        counts = {round(terms.instalments * a_year / units) for units in _UNITS_A_YEAR} - {0, 1}
        return any(abs(size - terms.spread // n) <= rounding for size in sizes for n in counts)

    @property
    def pays_at_another_pace(self) -> bool:
        """Whether it pays far too seldom every time, and is as far behind."""
        days = sorted({row.day for row in self.receipts if row.amount > 0})
        gaps = [(later - day).days for day, later in pairwise(days)]
        if len(gaps) < _FEWEST_GAPS or (self.account.system and self.account.system.arrears):
            return False
        is_seldom = min(gaps) > self.account.terms.cadence.length * _FAR_SLOWER
        return is_seldom and self.paid * _FAR_SLOWER < self.due

    def may_be_a_refund(self, row: LedgerRow) -> bool:
        """Whether other tables had paid as much by then, and it meets no due date they missed."""
        earlier = [r for r in self.receipts if r.source is not row.source and r.day <= row.day]
        first, step = self.account.terms.first_due, self.account.terms.cadence
        is_monthly = step.months and not step.twice_monthly
        length = _MONTH if is_monthly else step.length
        after = (row.day.day - first.day if is_monthly else (row.day - first).days) % length
        is_punctual = min(after, length - after) <= length * _PUNCTUAL
        lately = (r for r in earlier if (row.day - r.day).days < length / 2)
        return _paid(lately if is_punctual else earlier) >= row.amount

    def is_level_with(self, more: Decimal) -> bool:
        """Whether so much more makes up what is due, which is known to within an instalment."""
        paid = self.paid + more.scaleb(digits_of(self.account.currency))
        return more > 0 and abs(paid - self.due) in (0, self.instalment)

    def is_round(self, size: int) -> bool:
        """Whether it is a whole number of instalments."""
        rest = size % self.instalment
        rounding: int = 10 ** digits_of(self.account.currency)
        return min(rest, self.instalment - rest) <= rounding


def doubt_the_implausible(book: Book, banked: _Banked, *, has_other_receipts: bool) -> None:
    ledgers = book.receipts.indexes
    begun = list(_standings(book, _sample(book), banked))
    standings = [each for each in begun if each.receipts]
    tables = [index.table for index in ledgers]
    _doubt_lengths(book, standings, banked)
    doubt_strays(ledgers, book.plans)
    for table in tables:
        _doubt_the_uncounted(table, begun)
    if not has_other_receipts and _has_no_payment(book):
        note = "As it was read, none of its rows is a payment."
        for table in tables:
            doubt(table, "the lack of payments", note, None, _INSPECT)
    elif unjoined := [i.table for i in ledgers if _names_no_plan(i, book)]:
        note = "As it was read, its rows all have one id, which is no plan's."
        for table in unjoined:
            doubt(table, "whose its rows are", note, None, _INSPECT)
    elif strange := _strange_tables(standings, tables):
        note = (
            "Nothing shows that its rows are instalments that the plans lack. They may be refunds"
        )
        _ask(strange, "what the table is", f"{note}, or the same payments again.")
    elif mispriced := _plans_tables(standings, _pay_their_totals):
        note = "Most plans pay again and again what was read as their total."
        _ask(mispriced, "the totals", f"{note} It may be the instalment.")
    elif inflated := _inflated_tables(standings, tables):
        note = "As it was read, most plans have paid far more than is due. Its amounts may be in"
        _ask(inflated, "the size of the payments", f"{note} cents, or some rows no payments.")
    elif mispriced := _plans_tables(standings, _pay_other_instalments):
        note = "Nearly all plans pay a steady sum that is not their instalment as it was read."
        _ask(mispriced, "the instalments", note)
    elif mistimed := _plans_tables(standings, _pay_at_another_pace):
        note = "Nearly all plans pay less often than their cadence as it was read."
        _ask(mistimed, "the cadence", note)


def _doubt_the_uncounted(table: Table, standings: Sequence[_Standing]) -> None:
    """Asks once where most plans are behind, and would be level with what was not counted."""
    behind = {id_key(s.account.plan_id): s for s in standings if s.paid < s.due}
    least = max(len(standings) // 2 + 1, _FEWEST_LEVELLED)
    if len(behind) < least:
        return
    rows = list(table.coded("plan_id").rows_where(lambda id: id_key(id) in behind))
    for what, added in _uncounted(table, rows):
        sums: defaultdict[str, Decimal] = defaultdict(Decimal)
        for row, size in added.items():
            sums[id_key(table.texts("plan_id")[row])] += size
        if sum(behind[key].is_level_with(size) for key, size in sums.items()) >= least:
            note = f"Most plans are behind as it was read, and would be level with {what}."
            _ask([table], "what was not counted", note)
            return


def _uncounted(table: Table, rows: Sequence[int]) -> Iterator[tuple[str, dict[int, Decimal]]]:
    """What each other reading would add, by row: of rows left out for a word, or of a column."""
    amounts = {row: abs(figure(table.texts(AMOUNT)[row]) or Decimal(0)) for row in rows}
    left_out = [r for r in rows if r in table.fates and table.fates[r].part == "excluded"]
    left_out = [row for row in left_out if table.fates[row] not in _NEVER_MONEY]
    yield "the rows that were left out", {row: amounts[row] for row in left_out}
    # True fees may stand beside those that are none.
    types = table.texts("type")
    for text in sorted({types[row] for row in left_out} - {""}):
        yield f'the rows of "{text}"', {r: amounts[r] for r in left_out if types[r] == text}
    taken = table.match.taken.get(AMOUNT)
    for left in table.leftovers if taken and not taken.is_firm else ():
        field = table.grid.fields[left.position]
        if field.is_numeric and not (left.doubted or left.is_ignored or field.words & _OF_A_BILL):
            more = {r: abs(field.figure(r)) - amounts[r] for r in rows if r not in table.fates}
            yield f'"{field.heading}" as the amount', more


def _sample(book: Book) -> Iterable[str]:
    """Plans from all over each table, since a site or a product may be misread by itself."""
    keys: dict[str, None] = {}
    for index in (*book.receipts.indexes, *book.indexes[PLANS.name]):
        step = -(-len(index.rows) // _PLANS_COMPARED) or 1
        keys |= dict.fromkeys(islice(index.rows, 0, None, step))
    return filter(book.plans.__contains__, keys)


def _plans_tables(
    standings: Sequence[_Standing], are_odd: Callable[[Sequence[_Standing]], bool]
) -> list[Table]:
    """Those whose own plans are odd; or all, if the book's are."""
    by_table: defaultdict[Table, list[_Standing]] = defaultdict(list)
    for each in standings:
        if isinstance(table := each.account.place.source, Table):
            by_table[table].append(each)
    odd = [table for table, own in by_table.items() if are_odd(own)]
    return odd or (list(by_table) if are_odd(standings) else [])


def _inflated_tables(standings: Sequence[_Standing], ledgers: Sequence[Table]) -> Sequence[Table]:
    if _is_too_much(standings, ledgers):
        return ledgers
    by_table: defaultdict[object, list[_Standing]] = defaultdict(list)
    for each in standings if ledgers[1:] else ():
        for source in {row.source for row in each.receipts}:
            by_table[source].append(each)
    large = (table for table in ledgers if len(by_table[table]) >= _FEWEST_PLANS)
    return [table for table in large if _is_too_much(by_table[table], [table])]


def _ask(tables: Iterable[Table], subject: str, note: str) -> None:
    for table in tables:
        doubt(table, subject, note, range(len(table)), _INSPECT)


def _standings(book: Book, keys: Iterable[str], banked: _Banked) -> Iterator[_Standing]:
    """Those of the plans that have begun, and run as they were signed."""
    for key in keys:
        with suppress(Unreadable):
            account = banked(book.account(key))
            terms, elapsed = account.terms, (account.as_at - account.terms.first_due).days
            rows = [row for row in account.entries if row.state in (SETTLED, REFUND, REVERSAL)]
            rows = [row for row in rows if row.day <= account.as_at]
            is_plain = not (account.supplied or account.changes or terms.unworkable)
            if not (is_plain and elapsed >= 0 and (each := level_instalment(terms))):
                continue
            down, whole = terms.down_payment or 0, terms.contract_total
            if whole is None and terms.instalments:
                whole = down + each * terms.instalments + (terms.balloon or 0)
            due = down + each * (elapsed // terms.cadence.length + 1)
            due = min(due, whole or due) - (account.opening_paid or 0)
            yield _Standing(account, each, due, whole, rows, _paid(rows))


def _paid(rows: Iterable[LedgerRow]) -> int:
    return sum(row.amount - row.other_parts for row in rows)


def _has_no_payment(book: Book) -> bool:
    """A status may well say so of every row. A title or a heading is more likely misread."""
    tables = [index.table for index in book.receipts.indexes]
    if sum(map(len, tables)) < _FEWEST_PLANS or book.receipts.has_payments:
        return False
    statuses = ((text, table) for table in tables for text in table.coded("status").meanings)
    return all(state_of(text, table.names) == SETTLED for text, table in statuses)


def _names_no_plan(ledger: RowsByPlan, book: Book) -> bool:
    """The only ledger is not all one stranger's: that id is the bank account's, or the branch's."""
    is_alone = len(book.receipts.indexes) == 1 and len(book.plans) > 1
    is_one = len(ledger.rows) == 1 and len(ledger.table) >= _FEWEST_PLANS
    return is_alone and is_one and next(iter(ledger.rows)) not in book.plans


def _is_too_much(standings: Sequence[_Standing], ledgers: Sequence[Table]) -> bool:
    """A column of unknown sorts may be what tells the charges, so beside one fewer plans do."""
    if len(standings) == 1:
        has_decimals = any(field.holds == "amount" for t in ledgers for field in t.grid.fields)
        return (
            not has_decimals
            and standings[0].is_overpaid
            and standings[0].paid > standings[0].due * _ABSURD
        )
    has_sorts = any(left.may_sort for table in ledgers for left in table.leftovers)
    is_enough = has_sorts or len(standings) >= _FEWEST_PLANS
    odd = sum(each.is_overpaid or (is_enough and each.is_far_ahead) for each in standings)
    return odd * 2 > len(standings)


def _strange_tables(standings: Sequence[_Standing], ledgers: Sequence[Table]) -> list[Table]:
    """Those of another layout than the largest ledger, whose money fits no plan."""
    main = max(ledgers, key=len, default=None)
    others = [table for table in ledgers if main and _layout(table) != _layout(main)]
    shares: defaultdict[Table, list[tuple[_Standing, int]]] = defaultdict(list)
    for each in standings:
        for table in others:
            if (own := _paid(row for row in each.receipts if row.source is table)) > 0:
                shares[table].append((each, own))
    return [table for table, own in shares.items() if main and _is_strange(table, own, main)]


def _layout(table: Table) -> tuple[object, ...]:
    # The title of one payer's sheet has that payer's name.
    title = () if table.grid.fields[table.positions["plan_id"]].heading == TITLE else table.title
    words = (word for line in title for word in words_of(line) if word.isalpha())
    return table.headings, frozenset(words) - _OF_A_PERIOD


def _is_strange(table: Table, shares: Sequence[tuple[_Standing, int]], main: Table) -> bool:
    if table.misgiving or any(each.is_confirmed for each, _ in shares):
        return False
    is_spare = all(each.paid - own >= each.due for each, own in shares)
    if _lists_payments(table):
        # One payer may pay ahead, but several are more likely counted twice.
        return is_spare and len(shares) > 1
    if _signs_of_money_out(table) - _signs_of_money_out(main):
        return True
    rows = [(each, row) for each, _ in shares for row in each.receipts if row.source is table]
    if sum(each.may_be_a_refund(row) for each, row in rows) >= len(rows) * _NEARLY_ALL:
        return True
    is_like_a_ledger = table.has("status") or table.has("method") or table.headings == main.headings
    if is_like_a_ledger and not any(table.grid.title):
        return is_spare
    return is_spare or not any(each.paid == each.due or each.is_round(own) for each, own in shares)


def _signs_of_money_out(table: Table) -> set[str]:
    """The headings that suggest money paid out, or whose cells all do. Sparse columns are marks."""
    return {
        field.heading
        for field in table.grid.fields
        if all(field.cells[:SAMPLE]) and not field.is_numeric and not field.is_flag
        if says(_OF_MONEY_OUT, [field.words]) or all(map(_OF_A_REFUND.match, field.sample))
    }


def _lists_payments(table: Table) -> bool:
    """Whether it says so. A refund has a "Payment Date" and a "Receipt No" too."""
    headings = (
        table.headings[at] for n, at in table.positions.items() if n in (AMOUNT, "received")
    )
    words = {word for text in (*table.title, *headings) for word in words_of(text)}
    return table.has("type") or table.has("side") or not words.isdisjoint(_OF_MONEY_IN)


def _doubt_lengths(book: Book, sample: Sequence[_Standing], banked: _Banked) -> None:
    """A "Term" of 24 may be months, where the payments are those of so long a plan."""
    for table, own in _by_length(
        _standings(book, book.plans, banked) if _by_length(sample) else ()
    ).items():
        heading = table.grid.fields[table.positions["instalments"]].heading
        note = f'"{heading}" was taken to count instalments, but the payments fit a length of time.'
        remedy = 'Name its unit in the heading, as "Term (months)" does'
        doubt(table, f'the column "{heading}"', note, sorted(own), remedy)


def _by_length(standings: Iterable[_Standing]) -> dict[Table, list[int]]:
    rows: defaultdict[Table, list[int]] = defaultdict(list)
    for each in standings:
        table, row = each.account.place.source, each.account.place.line
        if isinstance(table, Table) and "instalments" in table.positions and each.pays_by_length:
            words = table.grid.fields[table.positions["instalments"]].words
            is_plain = table.unit("instalments") or not words.isdisjoint(_OF_A_COUNT)
            if not is_plain and table.texts("instalments")[row].isdecimal():
                rows[table].append(row)
    return rows


def _pay_their_totals(standings: Sequence[_Standing]) -> bool:
    steady = [each for each in standings if each.receipts[1:]]
    return sum(each.pays_its_total_again for each in steady) * 2 > len(steady)


def _pay_other_instalments(standings: Sequence[_Standing]) -> bool:
    steady = [each for each in standings if each.receipts[1:]]
    odd = sum(each.pays_another_instalment for each in steady)
    # Two are enough where nobody at all has paid an instalment, whole or in pieces.
    is_unpaid = not any(
        each.is_round(row.amount - row.other_parts)
        or len(each.receipts) > each.due // each.instalment + 1
        for each in standings
        for row in each.receipts
    )
    return odd >= max(_FEWEST_PLANS - is_unpaid, len(steady) * _NEARLY_ALL)


def _pay_at_another_pace(standings: Sequence[_Standing]) -> bool:
    steady = [each for each in standings if each.receipts[_FEWEST_GAPS:]]
    odd = sum(each.pays_at_another_pace for each in steady)
    return odd >= max(_FEWEST_PLANS, len(steady) * _NEARLY_ALL)
