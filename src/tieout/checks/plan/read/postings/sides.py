"""Works out on which side a ledger writes its payments, and so what each row does."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.cells import state_of, state_of_money_out
from tieout.checks.plan.read.postings.marks import FEW_ROWS, Marks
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
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.words import ALARMS, words_of

CHARGE = Fate("excluded", "a charge or an invoice is no receipt")
TRANSFER = Fate("excluded", "a transfer of the servicer's own money is no receipt")
HOLD = Fate("excluded", "an authorisation takes no money until it is captured")
FATES = {"charge": CHARGE, "transfer": TRANSFER, "hold": HOLD}

# With more than this share of rows below zero, they are no refunds: the ledger has two sides.
_MOST_REFUNDS = 1 / 3
# Charges come to about what is paid on them. Much less than that on the other side is refunds.
_LEAST_CHARGED = 0.6
NOT_KNOWN = "is not one that tieout knows."
_TAKEN = frozenset(("settled", "captured", "paid", "deposited"))
_OF_A_GATEWAY = frozenset(("success", "successful", "succeeded", "captured", "declined"))
_BY_TITLE = {"invoice_list": "charge", "credit_note": "credit"}


class Posting(NamedTuple):
    """What a row does to the money."""

    state: str
    sign: int
    """1 for money in or a credit, and -1 for money out."""
    status: str
    """The row's own words for its state."""
    fate: Fate | None = None
    """Why the row is no part of the ledger, if it is not."""


class LedgerSides:
    """How one table writes a payment: on which side, or with which sign.

    A row's side is 1 for a credit and -1 for a debit; in a table with no such columns, its sign.
    `rows` counts the rows that have each set of marks, and `sizes` gives their sums.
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
        """Whether the table lists money taken, so that a sale or its usual type is a payment."""
        is_told = (table.match.cued or has_tender) and self._is_unsigned
        is_titled = any(marks.listed_as not in ("", "payment") for marks in rows)
        self._lists_payments = is_told and not is_titled and types.isdisjoint(("payment", "charge"))
        """Whether every row is money in, so that a type says only what the money is for."""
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
        is_in = self.is_in(marks)
        kind, words = self._kind(marks, is_in), marks.status or marks.type
        if kind in FATES:
            return Posting(FEE, 1, words, FATES[kind])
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
        """Whether only its words make the row a return, while it stands on the side of the fees."""
        kinds = ("reversal", "refund") if self.has_charges else ("reversal",)
        return (self._type(marks) or marks.memo_says) in kinds and self._side(marks) != self._paying

    def doubts(self) -> Iterator[tuple[str, str, set[Marks]]]:
        """What `posting` has left in doubt: each subject, its note, and the marks concerned."""
        for (subject, note), marks in sorted(self._doubted.items()):
            yield subject, note, marks
        if self._is_guess:
            note = "Its amounts stand on two sides, and nothing says which side is a payment."
            yield "the side of the amounts", note, set(self._rows)

    def _type(self, marks: Marks) -> str | None:
        """What the row's type means, given the table's other types. None if it is not known."""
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
        """Whether most rows have this type."""
        return sum(rows for m, rows in self._rows.items() if m.type == type) * 2 > len(self._table)

    def _column(self, marks: Marks) -> str | None:
        """ "debit" or "credit" as the row's side column says, or None if there is none."""
        return codes.guess_side(self._table.names.code("side", marks.side) or marks.side)

    def _side(self, marks: Marks) -> int:
        column = self._column(marks)
        return -1 if (column == "debit" if column else marks.is_negative) else 1

    def _is_undoing(self, marks: Marks) -> bool:
        """Whether the row's sign is the opposite of the usual one in its column."""
        column = self._column(marks)
        alike = [(m.is_negative, n) for m, n in self._rows.items() if self._column(m) == column]
        is_usual = sum(rows if is_negative else -rows for is_negative, rows in alike) > 0
        return column is not None and marks.is_negative != is_usual

    def _count(self, side: int, *kinds: str) -> int:
        """How many rows on that side are of these kinds by their words. With no kinds, all rows."""
        return sum(
            rows
            for marks, rows in self._rows.items()
            if self._side(marks) == side
            if not kinds or (self._type(marks) or marks.memo_says) in kinds
        )

    def _paying_side(self) -> int:
        """The side on which payments stand. Sets `_is_guess` where too little shows it."""
        above, below = self._count(1), self._count(-1)
        has_types = any(self._type(marks) for marks in self._rows)
        paid = self._count(1, "payment") - self._count(-1, "payment")
        if not below:
            return 1
        if not above:
            # A day's export may hold nothing but refunds, or nothing but charges.
            is_listed = any(marks.listed_as not in ("", "payment") for marks in self._rows)
            is_few = below <= FEW_ROWS and not self._has_columns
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
            self._is_guess = below > above * 2 + FEW_ROWS
            return 1
        marked = sum(rows for m, rows in self._rows.items() if m.is_negative and m.status)
        self._is_guess = is_many and below - marked > FEW_ROWS
        return -1 if self._is_guess and below > above else 1

    def _doubt_type(self, marks: Marks) -> None:
        note = f'The type "{marks.type}" {NOT_KNOWN}'
        note = note if marks.type else "Some rows have no type, where the others have one."
        self._doubted[f'the type "{marks.type}"', note].add(marks)

    def _lacks_method(self, marks: Marks) -> bool:
        """Whether the row has no way of paying, in a ledger that gives one for every payment."""
        payments = {other.has_method for other in self._rows if self._type(other) == "payment"}
        return payments == {True} and not marks.has_method

    def _may_be_credit(self, marks: Marks) -> bool:
        """Whether a row of an unknown type may be a credit, which has the side of a payment."""
        if codes.may_be_no_money(marks.type):
            return True
        if marks.has_method or marks.memo_says == "payment":
            return False
        if marks.memo_says == "credit" and self.has_charges:
            return False
        paying = (m for m in self._rows if m.type == marks.type and self._side(m) == self._paying)
        is_usual = sum(map(self._rows.__getitem__, paying)) * 2 > self._count(self._paying)
        return not is_usual

    def _is_unproved(self, marks: Marks, kind: str | None, is_in: bool) -> bool:
        """Whether too little supports reading the row as this kind, so that a person is asked."""
        if kind == "hold":
            return not _TAKEN.isdisjoint(words_of(marks.status)) and self._captures_at_once()
        if kind == "charge":
            return self._is_unsigned and self._may_be_collected(marks)
        if kind == "payment" and is_in:
            return codes.may_be_unpaid(marks.type) or self._is_only_scheduled(marks)
        if kind or marks.is_voided or marks.is_returned:
            return False
        if not marks.type:
            return is_in and not marks.memo_says and self._needs_a_type(marks)
        is_told = marks.memo_says in ("refund", "reversal") or state_of(
            marks.status, self._table.names
        ) in (REFUND, REVERSED, FAILED)
        is_out = not is_in and not self.has_charges and not is_told
        is_told_later = self._paying < 0 and marks.memo_says in ("fee", "void", "credit")
        # Under a type that payments have too, the sign alone makes it a refund.
        is_own = all(m.type != marks.type or self._side(m) != self._paying for m in self._rows)
        return is_out and is_own and not is_told_later

    def _may_be_collected(self, marks: Marks) -> bool:
        """Whether a charge such as "Auto Billing" has a gateway's status or a tender."""
        is_taken = not _OF_A_GATEWAY.isdisjoint(words_of(marks.status))
        if "invoice" in words_of(marks.type) or codes.type_among(marks.type, self._type_words):
            return False
        is_usual = self._count(1, "charge") > self._count(1, "payment") * 2
        return is_taken or (marks.has_method and is_usual)

    def _captures_at_once(self) -> bool:
        """Whether the ledger lists no captures as rows apart from their authorisations."""
        return all(words_of(m.type)[:1] not in (("capture",), ("captured",)) for m in self._rows)

    def _is_only_scheduled(self, marks: Marks) -> bool:
        """Whether the row is a "Scheduled Payment" that no status, side or tender shows as paid."""
        if "scheduled" not in words_of(marks.type) or marks.status or self.has_charges:
            return False
        return not marks.has_method or any(
            codes.TYPES.whole(m.type) == "payment" for m in self._rows
        )

    def _needs_a_type(self, marks: Marks) -> bool:
        """Whether an untyped row is doubtful: payments here have a type, and no tender shows it."""
        paid = [m for m in self._rows if self._type(m) == "payment"]
        named = sum(self._rows[m] for m in paid if "payment" in codes.TYPES.within(m.type))
        untyped = sum(rows for m, rows in self._rows.items() if not m.type)
        others = (
            m for m in self._rows if m.type and m not in paid and self._side(m) == self._paying
        )
        is_tendered = marks.has_method and not any(m.has_method for m in others)
        return named >= untyped and not is_tendered

    def is_in(self, marks: Marks) -> bool:
        """Whether the row has the side and the sign of a payment."""
        return self._side(marks) == self._paying and not self._is_undoing(marks)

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
        is_mapped = self._table.names.code("type", marks.type)
        if not is_mapped and self._is_unproved(marks, kind, is_in):
            self._doubt_type(marks)
        if kind:
            return kind
        is_other_side = self._side(marks) != self._paying
        if marks.type:
            is_alarm = not ALARMS.isdisjoint(words_of(marks.type))
            if is_in and not is_alarm and marks.memo_says == "credit" and self._lacks_method(marks):
                return "credit"
            is_varied = any(other.type != marks.type for other in self._rows)
            if is_alarm or (
                is_varied if self._is_unsigned else is_in and self._may_be_credit(marks)
            ):
                self._doubt_type(marks)
        if self._is_unsigned or (is_in and marks.memo_says == "credit" and self.has_charges):
            return marks.memo_says
        if is_in or (self._paying > 0 and not self._has_columns and not self.has_charges):
            return None
        if marks.memo_says in ("refund", "reversal", "fee", "void", "credit"):
            return marks.memo_says
        return "charge" if is_other_side and self.has_charges else None
