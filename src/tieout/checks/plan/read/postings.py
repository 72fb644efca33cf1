"""What each row of a ledger does to the money, from its type, side, sign, status and marks."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter, is_
from typing import NamedTuple

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.attempts import are_attempts
from tieout.checks.plan.read.cells import state_of, state_of_money_out
from tieout.checks.plan.read.own_bills import own_bills
from tieout.checks.plan.read.purposes import settle_purposes
from tieout.checks.plan.read.second_thoughts import (
    are_later_payments,
    doubt_card_column,
    doubt_empty_payments,
    doubt_marked_payments,
    doubt_odd_returns,
    doubt_sides,
    doubt_unheaded_reversals,
    doubt_unknown_debits,
)
from tieout.checks.plan.read.tenders import brands_among
from tieout.checks.plan.records import (
    CREDIT,
    FAILED,
    FEE,
    PENDING,
    REFUND,
    REVERSAL,
    REVERSED,
    SETTLED,
    UNKNOWN,
)
from tieout.core.errors import BadValue
from tieout.intake.formats import is_blank
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.coded import Coded, coded, together
from tieout.tables.doubts import doubt
from tieout.tables.fields import figure
from tieout.tables.words import ALARMS, words_of

CHARGE = Fate("excluded", "a charge or an invoice is no receipt")
UNPAID = Fate("excluded", "it is an item that fell due, with no payment on it")
TRANSFER = Fate("excluded", "a transfer of the servicer's own money is no receipt")
HOLD = Fate("excluded", "an authorisation takes no money until it is captured")
_FATES = {"charge": CHARGE, "transfer": TRANSFER, "hold": HOLD}

# With more than this share of rows below zero, they are no refunds: the ledger has two sides.
_MOST_REFUNDS = 1 / 3
_FEW_ROWS = 2
# The memos of a large ledger are looked at for its sides only where it has more than this share.
_FEW_REFUNDS = 0.1
_MOST_ROWS_READ = 2000
# Charges come to about what is paid on them. Much less than that on the other side is refunds.
_LEAST_CHARGED = 0.6
_MOST_KINDS_OF_MEMO = 40
# A notice of change corrects the bank details, and returns nothing.
_NO_RETURN = re.compile(r"(?i)C\d\d|0+(?:[.,]0+)?|ok|none")
_FEE_LABEL = re.compile(r"\D{1,40}")
_OF_A_TENDER = frozenset(("tender", "method", "how"))
_NOT_KNOWN = "is not one that tieout knows."
_BY_TITLE = {"invoice_list": "charge", "credit_note": "credit"}


class Marks(NamedTuple):
    """All that decides what a row does. Many rows share them."""

    type: str
    memo_says: str | None
    """The type that its memo names."""
    listed_as: str
    """What the table's title or the row's section calls it."""
    side: str
    status: str
    is_voided: bool
    is_returned: bool
    is_refunded: bool
    is_negative: bool
    is_own_bill: bool


class Posting(NamedTuple):
    """What a row does to the money."""

    state: str
    sign: int
    """1 for money in or a credit, and -1 for money out."""
    status: str
    """The row's own words for its state."""
    fate: Fate | None = None
    """Why the row is no part of the ledger, if it is not."""


def is_set(table: Table, cell: str) -> bool:
    """A mark may be a yes, or the name, date, code or amount that stands only on such rows."""
    try:
        return table.formats.flag(cell)
    except BadValue:
        return not is_blank(cell) and not _NO_RETURN.fullmatch(cell.strip("$€£ "))


def postings_of(table: Table, plans: Sequence[Table]) -> Coded[Posting]:
    """One for each row. Charges are left out of the table, and unknown types are asked about."""
    amounts = table.coded("amount")
    marks = _marks(table, amounts.map(_is_negative))

    def sizes() -> Counter[Marks]:
        summed: Counter[Marks] = Counter()
        for (each, text), rows in Counter(zip(marks, amounts, strict=True)).items():
            summed[each] += abs(_size(text)) * rows * (not each.is_own_bill)
        return summed

    of_payers = {each: rows for each, rows in marks.counts().items() if not each.is_own_bill}
    ledger = _LedgerSides(table, of_payers, sizes)
    by_marks = {each: ledger.posting(each) for each in set(marks.meanings.values())}
    by_marks |= _attempts(table, marks, by_marks, plans)
    postings = marks.map(by_marks.__getitem__)
    for fate in _FATES.values():
        own = postings.map(attrgetter("fate")).rows_where(partial(is_, fate))
        table.leave_out((row for row in own if row not in table.faults), fate)
    for subject, note, doubted in ledger.doubts():
        concerned = list(marks.rows_where(doubted.__contains__))
        if concerned and all(table.fates.get(row) is TRANSFER for row in concerned):
            continue
        if note.endswith(_NOT_KNOWN) and are_later_payments(table, concerned):
            continue
        doubt(table, subject, note, concerned, "Give its meaning in a map")
    table.leave_out(_unpaid_items(table), UNPAID)

    def is_payment(row: int) -> bool:
        return postings[row].state == SETTLED and postings[row].sign > 0

    doubt_marked_payments(table, is_payment)
    doubt_empty_payments(table, is_payment)
    settle_purposes(table, is_payment, plans)
    if any(posting.fate is CHARGE for posting in by_marks.values()):
        doubt_sides(table, is_payment, lambda row: postings[row].fate is CHARGE)
        doubt_unknown_debits(table, is_payment, lambda row: postings[row].fate is CHARGE)
    doubt_card_column(table, is_payment)
    out = {m for m, p in by_marks.items() if p.sign < 0 and p.state in (REVERSAL, REFUND)}
    if returns := set(filter(ledger.may_be_a_fee, out)):
        memos = table.texts("memo")
        rows = [
            row
            for row in marks.rows_where(returns.__contains__)
            if postings[row].state == REVERSAL
            or "charge" in words_of(f"{marks[row].type} {memos[row]}")
        ]
        doubt_odd_returns(table, is_payment, rows, has_charges=ledger.has_charges)
    doubt_unheaded_reversals(table, lambda row: postings[row].state == REVERSAL)
    return postings


def _attempts(
    table: Table, marks: Coded[Marks], by_marks: Mapping[Marks, Posting], plans: Sequence[Table]
) -> dict[Marks, Posting]:
    """Other postings for the returns that are written as payments are, if they undo nothing."""
    paying = {m for m, posting in by_marks.items() if posting.state == SETTLED and posting.sign > 0}
    sides = {(each.side, each.is_negative) for each in paying}
    returns = {
        each
        for each, posting in by_marks.items()
        if posting.state == REVERSAL and (each.side, each.is_negative) in sides
    }
    rows = list(marks.rows_where(returns.__contains__))
    if rows and are_attempts(table, rows, lambda row: marks[row] in paying, plans):
        return {each: Posting(REVERSED, 1, by_marks[each].status) for each in returns}
    return {}


def _unpaid_items(table: Table) -> list[int]:
    """In a list of what falls due, the rows with neither a day nor an amount of payment."""
    dates = (table.grid.fields[left.position] for left in table.leftovers)
    if not any(field.holds == "date" and "due" in field.words for field in dates):
        return []
    amounts, undated = table.texts("amount"), table.coded("received").rows_where(is_blank)
    if "received" in table.positions and not table.match.parts:
        # Its blanks may have been taken for dittos.
        undated = coded(table.grid.fields[table.positions["received"]].cells).rows_where(is_blank)
    is_nothing = (row for row in undated if is_blank(amounts[row]) or figure(amounts[row]) == 0)
    return [row for row in is_nothing if row not in table.faults]


def _is_negative(amount: str) -> bool:
    return not (amount[:1].isdigit() and amount[-1].isdigit()) and _size(amount) < 0


def _size(amount: str) -> int:
    return int((figure(amount) or 0) * 100)


def _marks(table: Table, negative: Coded[bool]) -> Coded[Marks]:
    below = sum(1 for _ in negative.rows_where(bool))
    has_sides = table.has("side") or below > max(_FEW_ROWS, len(table) * _FEW_REFUNDS)
    flags = {"is_voided": "voided", "is_returned": "return_code", "is_refunded": "refunded"}
    columns: dict[str, Coded[Hashable]] = {
        **{name: table.coded(name) for name in ("listed_as", "side", "status")},
        **{mark: table.coded(name).map(partial(is_set, table)) for mark, name in flags.items()},
        "type": _types(table),
        "memo_says": _memo_types(table, has_sides or (below > 0 and len(table) < _MOST_ROWS_READ)),
        "is_negative": negative,
        "is_own_bill": coded([row in bills for row in range(len(table))])
        if (bills := own_bills(table, negative))
        else negative.map(lambda _: False),
    }
    return together(*(columns[name] for name in Marks._fields)).map(Marks._make)


def _types(table: Table) -> Coded[str]:
    """A way of paying or a status may name a credit; so may a memo, if nothing else speaks."""
    types, methods = _with_cards(table), table.texts("method")
    for at, field in enumerate(table.grid.fields if not table.has("type") else ()):
        if at != table.positions.get("amount") and not ("id" in field.words and all(field.cells)):
            continue
        # "Credit Note No" and "Award Amount" say what every row is.
        label = " ".join(word for word in words_of(field.heading) if word not in ("id", "amount"))
        if codes.names_a_credit(label):
            table.misgiving, types = None, [label] * len(table)
    for column in ("method", "status", "memo"):
        cells = table.texts(column)
        distinct = set(table.coded(column).meanings)
        if column == "memo" and len(distinct) > _MOST_ROWS_READ:
            distinct = {memo for memo in distinct if not any(map(str.isdigit, memo))}
        if column == "method":
            distinct -= brands_among(table, column)
        if named := set(filter(codes.names_a_credit, distinct)):
            types = [
                cell if cell in named and _yields_to(column, own, method) else own
                for own, method, cell in zip(types, methods, cells, strict=True)
            ]
    types = _with_fee_lines(table, types)
    memo = table.grid.fields[table.positions["memo"]] if "memo" in table.positions else None
    is_explained = memo is not None and "reason" in memo.words and all(memo.cells)
    if is_explained and not all(types) and not any(table.texts("listed_as")):
        table.misgiving = "Each of its rows has a reason, as returns and adjustments have"
    elif is_explained and all(map(codes.names_a_credit, set(types))):
        table.misgiving = None
    return table.coded("type") if types is table.texts("type") else coded(types)


def _with_cards(table: Table) -> Sequence[str]:
    """Among ways of paying, and with their sign, a bare "Debit" or "Credit" is a card.

    So is a brand with "Credit" in its name.
    """
    types, kinds = table.texts("type"), set(table.coded("type").meanings)
    bare = {text for text in kinds if words_of(text) in (("debit",), ("credit",))}
    has_credits = any(map(codes.names_a_credit, kinds))
    if not (bare or has_credits) or "type" not in table.positions or table.has("side"):
        return types
    ways = set(filter(codes.guess_method, kinds))
    is_headed = not table.grid.fields[table.positions["type"]].words.isdisjoint(_OF_A_TENDER)
    is_ledger = any(codes.guess_type(text) in ("charge", "payment") for text in kinds - bare - ways)
    if not is_headed and (is_ledger or not ways):
        return types
    signs = set(zip(types, table.coded("amount").map(_is_negative), strict=True))
    paying = {is_negative for text, is_negative in signs if text in ways} or {False}
    cards = {text for text, is_negative in signs if text in bare and is_negative in paying}
    renamed = {text: f"{text} card" for text in cards}
    renamed |= dict.fromkeys(brands_among(table, "type"), "card")
    return [renamed.get(text, text) for text in types]


def _with_fee_lines(table: Table, types: Sequence[str]) -> Sequence[str]:
    """A small row that is described only as a fee is one, as is such a line of a split receipt."""
    for column in ("memo", "applied_to"):
        labels = filter(_FEE_LABEL.fullmatch, table.coded(column).meanings)
        named = set(filter(codes.names_an_extra_fee, labels))
        if not named:
            continue
        # By A-4, what a whole receipt is applied to changes nothing.
        groups = table.texts("plan_id" if column == "memo" else "receipt_id")
        sizes = [abs(_size(amount)) for amount in table.texts("amount")]
        largest: Counter[str] = Counter()
        for group, size in zip(groups, sizes, strict=True):
            largest[group] = max(largest[group], size * bool(group))
        types = [
            "fee"
            if cell in named
            and size * 2 < largest[group]
            and codes.guess_type(own) in (None, "payment")
            else own
            for own, cell, group, size in zip(
                types, table.texts(column), groups, sizes, strict=True
            )
        ]
    return types


def _yields_to(column: str, own_type: str, method: str) -> bool:
    """Whether a credit that this column names outranks the row's own type."""
    if column == "memo":
        return not (own_type or method)
    return codes.guess_type(own_type) in (None, "payment")


def _memo_types(table: Table, has_sides: bool) -> Coded[str | None]:
    """The description may be all that tells an invoice from a payment."""
    memos = table.coded("memo")
    distinct = set(memos.meanings)
    if not has_sides:
        few = distinct if len(distinct) <= _MOST_KINDS_OF_MEMO and not table.has("type") else ()
        openings = {codes.TYPES.whole(" ".join(words_of(memo)[:1])) for memo in few}
        distinct = distinct if {"charge", "payment"} <= openings else set()
    says = memos.map({memo: codes.guess_type(memo) for memo in distinct}.get)
    if not (table.has("side") and table.has("reference")):
        return says
    # A clerk writes REFUND where a check's number would stand.
    references = table.coded("reference")
    words = {cell: codes.TYPES.whole(cell) for cell in filter(str.isalpha, references.meanings)}
    undoing = {cell: kind for cell, kind in words.items() if kind in ("refund", "reversal")}
    if not undoing:
        return says
    return coded([undoing.get(cell, kind) for cell, kind in zip(references, says, strict=True)])


class _LedgerSides:
    """One table's conventions: on which side, or with which sign, it writes a payment.

    A row's side is 1 for a credit and -1 for a debit; in a table with no such columns, its sign.
    """

    def __init__(
        self, table: Table, rows: Mapping[Marks, int], sizes: Callable[[], Mapping[Marks, int]]
    ) -> None:
        self._table, self._rows = table, rows
        self._doubted: defaultdict[tuple[str, str], set[Marks]] = defaultdict(set)
        self._has_columns = any(self._column(marks) for marks in rows)
        self._is_unsigned = not self._has_columns and not any(m.is_negative for m in rows)
        self._is_guess = False
        types = {codes.guess_type(marks.type) for marks in rows}
        self._type_words = {word for marks in rows for word in words_of(marks.type)}
        has_tender = table.has("status") or table.has("method")
        self._collects = has_tender and "payment" not in types and not self._has_columns
        """Whether it lists what was taken and how: a sale, or its usual type, is then a payment."""
        is_told = (table.match.cued or has_tender) and self._is_unsigned
        is_titled = any(marks.listed_as not in ("", "payment") for marks in rows)
        self._lists_payments = is_told and not is_titled and types.isdisjoint(("payment", "charge"))
        """Whether all its rows are money in, so that a type says only what the money is for."""
        usual = (
            m.type for m in rows if ALARMS.isdisjoint(words_of(m.type)) and self._is_usual(m.type)
        )
        self._usual_type = next(usual, None) if table.has("method") else None
        self._paying = self._paying_side()
        has_two_sides = self._has_columns or self._paying < 0
        summed = sizes() if has_two_sides else {}
        paid = sum(size for marks, size in summed.items() if self._side(marks) == self._paying)
        is_balanced = has_two_sides and sum(summed.values()) - paid >= paid * _LEAST_CHARGED
        self.has_charges = is_balanced or self._count(-self._paying, "charge") > 0
        self._lists_returns = len(table) > 0 and all(m.is_returned and not m.status for m in rows)

    def posting(self, marks: Marks) -> Posting:
        if marks.is_own_bill:
            return Posting(FEE, 1, marks.type, TRANSFER)
        is_in = self._side(marks) == self._paying and not self._is_undoing(marks)
        kind, words = self._kind(marks, is_in), marks.status or marks.type
        if kind in _FATES:
            return Posting(FEE, 1, words, _FATES[kind])
        state = (
            SETTLED
            if marks.status == marks.type and kind == "credit"
            else state_of(marks.status, self._table.names)
        )
        if marks.is_voided or kind == "void":
            return Posting(FAILED, 1 if is_in else -1, "voided")
        if kind in ("fee", "pending"):
            return Posting(FEE if kind == "fee" else PENDING, 1, words or kind)
        if kind in ("refund", "reversal"):
            done = REFUND if kind == "refund" else REVERSAL
            return Posting(state if state in (FAILED, PENDING) else done, -1, words or kind)
        if kind == "credit" and state == SETTLED:
            usual = self._count(self._paying, "credit") >= self._count(-self._paying, "credit")
            is_given = is_in == usual or (
                self._is_undoing(marks) and self._side(marks) != self._paying
            )
            return Posting(CREDIT, 1 if is_given else -1, marks.type or "credit")
        if not is_in or state == REFUND:
            state = state_of_money_out(state, marks.status)
            is_offset = state == REFUND and self._table.has("voided") and not marks.status
            return Posting(REVERSAL if is_offset else state, -1, marks.status)
        # The refund's own figure says how much went back.
        if marks.is_refunded and "refund" in marks.status.lower() and state in (REVERSED, UNKNOWN):
            state = SETTLED
        if marks.is_returned and state != REVERSED:
            return Posting(REVERSED, 1, "returned")
        return Posting(state, 1, marks.status)

    def may_be_a_fee(self, marks: Marks) -> bool:
        """Whether it gives money back by its words alone, and stands where a fee would."""
        kinds = ("reversal", "refund") if self.has_charges else ("reversal",)
        return (self._type(marks) or marks.memo_says) in kinds and self._side(marks) != self._paying

    def doubts(self) -> Iterator[tuple[str, str, set[Marks]]]:
        for (subject, note), marks in sorted(self._doubted.items()):
            yield subject, note, marks
        if self._is_guess:
            note = "Its amounts stand on two sides, and nothing says which side is a payment."
            yield "the side of the amounts", note, set(self._rows)

    def _type(self, marks: Marks) -> str | None:
        mapped = self._table.names.code("type", marks.type)
        kind = codes.guess_type(mapped or marks.type)
        if not mapped and (in_trade := codes.type_among(marks.type, self._type_words)) is not None:
            return in_trade or None
        if kind == "hold" and not mapped and self._type_words.isdisjoint(("capture", "captured")):
            # Some gateways list a captured payment only under its authorisation.
            kind = None
        # What nearly every receipt is, as a "Fine/Fee Payment", is no fee on top of the plan.
        is_paid = kind == "fee" and words_of(marks.type)[-1:] == ("payment",)
        is_usual = (kind is None or is_paid) and marks.type == self._usual_type
        if kind is None and self._lists_payments and codes.names_what_is_paid_for(marks.type):
            return "payment"
        if self._collects and marks.type and not mapped:
            return "payment" if is_usual or codes.is_collection(marks.type) else kind
        return kind

    def _charges_fees(self) -> bool:
        others = (marks for marks in self._rows if not codes.is_credit_of_fees(marks.type))
        return any(self._type(marks) == "fee" for marks in others)

    def _is_usual(self, type: str) -> bool:
        return sum(rows for m, rows in self._rows.items() if m.type == type) * 2 > len(self._table)

    def _column(self, marks: Marks) -> str | None:
        return codes.guess_side(self._table.names.code("side", marks.side) or marks.side)

    def _side(self, marks: Marks) -> int:
        column = self._column(marks)
        return -1 if (column == "debit" if column else marks.is_negative) else 1

    def _is_undoing(self, marks: Marks) -> bool:
        """Whether its sign is not the usual one of its column."""
        column = self._column(marks)
        alike = [(m.is_negative, n) for m, n in self._rows.items() if self._column(m) == column]
        is_usual = sum(rows if is_negative else -rows for is_negative, rows in alike) > 0
        return column is not None and marks.is_negative != is_usual

    def _count(self, side: int, *kinds: str) -> int:
        """The rows on that side whose words make them one of these kinds; or all of them."""
        return sum(
            rows
            for marks, rows in self._rows.items()
            if self._side(marks) == side
            if not kinds or (self._type(marks) or marks.memo_says) in kinds
        )

    def _paying_side(self) -> int:
        above, below = self._count(1), self._count(-1)
        has_types = any(self._type(marks) for marks in self._rows)
        paid = self._count(1, "payment") - self._count(-1, "payment")
        if not below:
            return 1
        if not above:
            # A day's export may hold nothing but refunds, or nothing but charges.
            is_listed = any(marks.listed_as not in ("", "payment") for marks in self._rows)
            is_few = below <= _FEW_ROWS and not self._has_columns
            return -1 if paid or not (is_listed or is_few or self._count(-1, "charge")) else 1
        is_many = below > (above + below) * _MOST_REFUNDS
        if paid < 0 and self._has_columns and not has_types and above * 2 >= below:
            # A debit's memo may be "Payment due".
            self._is_guess = not self._count(1, "payment")
            return 1
        # A refund's memo may name the payment that it undoes.
        if paid > 0 or (paid and (has_types or is_many)):
            return 1 if paid > 0 else -1
        others = ("charge", "fee", "refund", "reversal")
        spent = self._count(-1, *others) - self._count(1, *others)
        if spent > 0 or (spent and is_many):
            return 1 if spent > 0 else -1
        if self._has_columns:
            self._is_guess = below > above * 2 + _FEW_ROWS
            return 1
        marked = sum(rows for m, rows in self._rows.items() if m.is_negative and m.status)
        self._is_guess = is_many and below - marked > _FEW_ROWS
        return -1 if self._is_guess and below > above else 1

    def _kind(self, marks: Marks, is_in: bool) -> str | None:
        """What the row is: a meaning of `type`, or None for a payment or its refund."""
        kind = self._type(marks)
        listed = (
            "reversal" if self._lists_returns else _BY_TITLE.get(marks.listed_as, marks.listed_as)
        )
        is_plain = not marks.type or codes.guess_method(marks.type) is not None
        if listed == "adjustment":
            if not kind:
                note = "It lists adjustments, and these rows do not say of what kind."
                self._doubted["the kind of adjustment", note].add(marks)
            return kind or "credit"
        if listed in ("refund", "reversal", "void") and kind in (None, "payment"):
            return listed
        if listed not in ("", "payment") and is_plain and self._is_unsigned:
            return listed
        if kind == "fee" and codes.is_credit_of_fees(marks.type) and not self._charges_fees():
            note = f'"{marks.type}" was taken for a credit, since the ledger has no fee to waive.'
            self._doubted[f'the type "{marks.type}"', note].add(marks)
            return "credit"
        if kind:
            return kind
        is_other_side = self._side(marks) != self._paying
        if marks.type:
            is_alarm = not ALARMS.isdisjoint(words_of(marks.type))
            is_varied = any(other.type != marks.type for other in self._rows)
            if is_alarm or (self._is_unsigned and is_varied):
                note = f'The type "{marks.type}" {_NOT_KNOWN}'
                self._doubted[f'the type "{marks.type}"', note].add(marks)
        if self._is_unsigned or (is_in and marks.memo_says == "credit" and self.has_charges):
            return marks.memo_says
        if is_in or (self._paying > 0 and not self._has_columns and not self.has_charges):
            return None
        if marks.memo_says in ("refund", "reversal", "fee", "void", "credit"):
            return marks.memo_says
        return "charge" if is_other_side and self.has_charges else None
