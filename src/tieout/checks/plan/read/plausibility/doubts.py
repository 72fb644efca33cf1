"""Asks about a book that is implausible as it was read, whatever its headings and codes say.

Payers seldom pay much more than is due, and mostly pay their instalment. A book in which most do
otherwise has more likely been misread: its amounts are cents, or its charges count as payments.
So has one in which most are behind by just what was not counted.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice

from tieout.checks.plan.read.book import Book
from tieout.checks.plan.read.cells import state_of
from tieout.checks.plan.read.columns import PLANS
from tieout.checks.plan.read.index import RowsByPlan
from tieout.checks.plan.read.ledger.unowned import SPOILED
from tieout.checks.plan.read.plausibility.standings import (
    ABSURD,
    FEWEST_GAPS,
    RoughStanding,
    WithBanked,
    net_paid,
    rough_standings,
)
from tieout.checks.plan.read.plausibility.strangers import doubt_strays
from tieout.checks.plan.read.postings.rows import UNPAID
from tieout.checks.plan.read.postings.sides import CHARGE
from tieout.checks.plan.read.receipts import NOT_MONEY
from tieout.checks.plan.read.settling import NEARLY_ALL, size_of
from tieout.checks.plan.records import (
    FAILED,
    PENDING,
    REVERSED,
    SETTLED,
)
from tieout.intake.dates import MONTHS
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.account import REPLACED
from tieout.tables.doubts import doubt, doubt_column
from tieout.tables.fields import SAMPLE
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


def doubt_the_implausible(book: Book, banked: WithBanked, *, has_other_receipts: bool) -> None:
    ledgers = book.receipts.indexes
    begun = list(rough_standings(book, _sample(book), banked))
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
    elif mispriced := _odd_plans_tables(standings, _pay_their_totals):
        note = "Most plans pay again and again what was read as their total."
        _ask(mispriced, "the totals", f"{note} It may be the instalment.")
    elif inflated := _inflated_tables(standings, tables):
        note = "As it was read, most plans have paid far more than is due. Its amounts may be in"
        _ask(inflated, "the size of the payments", f"{note} cents, or some rows no payments.")
    elif mispriced := _odd_plans_tables(standings, _pay_other_instalments):
        note = "Nearly all plans pay a steady sum that is not their instalment as it was read."
        _ask(mispriced, "the instalments", note)
    elif mistimed := _odd_plans_tables(standings, _pay_at_another_pace):
        note = "Nearly all plans pay less often than their cadence as it was read."
        _ask(mistimed, "the cadence", note)


def _doubt_the_uncounted(table: Table, standings: Sequence[RoughStanding]) -> None:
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
    """Each other reading's name and what it would add by row: rows left out, or another column."""
    amounts = {row: size_of(table.texts(AMOUNT)[row]) for row in rows}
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
    """The keys of plans from all over each table, since one site or product may be misread."""
    keys: dict[str, None] = {}
    for index in (*book.receipts.indexes, *book.indexes[PLANS.name]):
        step = -(-len(index.rows) // _PLANS_COMPARED) or 1
        keys |= dict.fromkeys(islice(index.rows, 0, None, step))
    return filter(book.plans.__contains__, keys)


def _odd_plans_tables(
    standings: Sequence[RoughStanding], are_odd: Callable[[Sequence[RoughStanding]], bool]
) -> list[Table]:
    """The plans tables whose own plans are odd; or all of them, if the whole book's are."""
    by_table: defaultdict[Table, list[RoughStanding]] = defaultdict(list)
    for each in standings:
        if isinstance(table := each.account.place.source, Table):
            by_table[table].append(each)
    odd = [table for table, own in by_table.items() if are_odd(own)]
    return odd or (list(by_table) if are_odd(standings) else [])


def _inflated_tables(
    standings: Sequence[RoughStanding], ledgers: Sequence[Table]
) -> Sequence[Table]:
    """The ledgers by which most plans have paid far too much."""
    if _is_too_much(standings, ledgers):
        return ledgers
    by_table: defaultdict[object, list[RoughStanding]] = defaultdict(list)
    for each in standings if ledgers[1:] else ():
        for source in {row.source for row in each.receipts}:
            by_table[source].append(each)
    large = (table for table in ledgers if len(by_table[table]) >= _FEWEST_PLANS)
    return [table for table in large if _is_too_much(by_table[table], [table])]


def _ask(tables: Iterable[Table], subject: str, note: str) -> None:
    for table in tables:
        doubt(table, subject, note, range(len(table)), _INSPECT)


def _has_no_payment(book: Book) -> bool:
    """Whether no row is a payment although no status says so: a heading is likely misread."""
    tables = [index.table for index in book.receipts.indexes]
    if sum(map(len, tables)) < _FEWEST_PLANS or book.receipts.has_payments:
        return False
    statuses = ((text, table) for table in tables for text in table.coded("status").meanings)
    return all(state_of(text, table.names) == SETTLED for text, table in statuses)


def _names_no_plan(ledger: RowsByPlan, book: Book) -> bool:
    """Whether the only ledger has one id throughout that is no plan's, such as a branch's."""
    is_alone = len(book.receipts.indexes) == 1 and len(book.plans) > 1
    is_one = len(ledger.rows) == 1 and len(ledger.table) >= _FEWEST_PLANS
    return is_alone and is_one and next(iter(ledger.rows)) not in book.plans


def _is_too_much(standings: Sequence[RoughStanding], ledgers: Sequence[Table]) -> bool:
    """Whether most plans are overpaid or far ahead.

    Fewer plans suffice beside a column of unknown categories, which may be what tells the charges.
    """
    if len(standings) == 1:
        has_decimals = any(field.holds == "amount" for t in ledgers for field in t.grid.fields)
        return (
            not has_decimals
            and standings[0].is_overpaid
            and standings[0].paid > standings[0].due * ABSURD
        )
    has_sorts = any(left.may_sort for table in ledgers for left in table.leftovers)
    is_enough = has_sorts or len(standings) >= _FEWEST_PLANS
    odd = sum(each.is_overpaid or (is_enough and each.is_far_ahead) for each in standings)
    return odd * 2 > len(standings)


def _strange_tables(standings: Sequence[RoughStanding], ledgers: Sequence[Table]) -> list[Table]:
    """The ledgers with another layout than the largest, whose rows may be no new payments."""
    main = max(ledgers, key=len, default=None)
    others = [table for table in ledgers if main and _layout(table) != _layout(main)]
    shares: defaultdict[Table, list[tuple[RoughStanding, int]]] = defaultdict(list)
    for each in standings:
        for table in others:
            if (own := net_paid(row for row in each.receipts if row.source is table)) > 0:
                shares[table].append((each, own))
    return [table for table, own in shares.items() if main and _is_strange(table, own, main)]


def _layout(table: Table) -> tuple[object, ...]:
    """The table's headings and its title's words, less those that change with each export."""
    # The title of one payer's sheet has that payer's name.
    title = () if table.grid.fields[table.positions["plan_id"]].heading == TITLE else table.title
    words = (word for line in title for word in words_of(line) if word.isalpha())
    return table.headings, frozenset(words) - _OF_A_PERIOD


def _is_strange(table: Table, shares: Sequence[tuple[RoughStanding, int]], main: Table) -> bool:
    """Whether the table may hold refunds or repeats. `shares` has its sum on each plan."""
    if table.misgiving or any(each.is_confirmed for each, _ in shares):
        return False
    is_spare = all(each.paid - own >= each.due for each, own in shares)
    if _lists_payments(table):
        # One payer may pay ahead, but several are more likely counted twice.
        return is_spare and len(shares) > 1
    if _signs_of_money_out(table) - _signs_of_money_out(main):
        return True
    rows = [(each, row) for each, _ in shares for row in each.receipts if row.source is table]
    if sum(each.may_be_a_refund(row) for each, row in rows) >= len(rows) * NEARLY_ALL:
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
    """Whether the table says that it lists money in. A refund has a "Payment Date" too."""
    headings = (
        table.headings[at] for n, at in table.positions.items() if n in (AMOUNT, "received")
    )
    words = {word for text in (*table.title, *headings) for word in words_of(text)}
    return table.has("type") or table.has("side") or not words.isdisjoint(_OF_MONEY_IN)


def _doubt_lengths(book: Book, sample: Sequence[RoughStanding], banked: WithBanked) -> None:
    """Asks whether a "Term" of 24 is months, where the payments are those of so long a plan."""
    every = rough_standings(book, book.plans, banked) if _rows_paying_by_length(sample) else ()
    for table, own in _rows_paying_by_length(every).items():
        field = table.grid.fields[table.positions["instalments"]]
        heading = field.heading
        note = f'"{heading}" was taken to count instalments, but the payments fit a length of time.'
        remedy = 'Name its unit in the heading, as "Term (months)" does'
        doubt_column(table, field, note, sorted(own), remedy)


def _rows_paying_by_length(standings: Iterable[RoughStanding]) -> dict[Table, list[int]]:
    rows: defaultdict[Table, list[int]] = defaultdict(list)
    for each in standings:
        table, row = each.account.place.source, each.account.place.line
        if isinstance(table, Table) and "instalments" in table.positions and each.pays_by_length:
            words = table.grid.fields[table.positions["instalments"]].words
            is_plain = table.unit("instalments") or not words.isdisjoint(_OF_A_COUNT)
            if not is_plain and table.texts("instalments")[row].isdecimal():
                rows[table].append(row)
    return rows


def _pay_their_totals(standings: Sequence[RoughStanding]) -> bool:
    steady = [each for each in standings if each.receipts[1:]]
    return sum(each.pays_its_total_again for each in steady) * 2 > len(steady)


def _pay_other_instalments(standings: Sequence[RoughStanding]) -> bool:
    steady = [each for each in standings if each.receipts[1:]]
    odd = sum(each.pays_another_instalment for each in steady)
    # Two are enough where nobody at all has paid an instalment, whole or in pieces.
    is_unpaid = not any(
        each.is_round(row.amount - row.other_parts)
        or len(each.receipts) > each.due // each.instalment + 1
        for each in standings
        for row in each.receipts
    )
    return odd >= max(_FEWEST_PLANS - is_unpaid, len(steady) * NEARLY_ALL)


def _pay_at_another_pace(standings: Sequence[RoughStanding]) -> bool:
    steady = [each for each in standings if each.receipts[FEWEST_GAPS:]]
    odd = sum(each.pays_at_another_pace for each in steady)
    return odd >= max(_FEWEST_PLANS, len(steady) * NEARLY_ALL)
