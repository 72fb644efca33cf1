"""Tells a minus sign that only shows a direction from one that marks a reversal."""

from collections.abc import Hashable

from tieout.checks.filing.read.treatment import RowKind
from tieout.checks.filing.subjects.ledger import Ledger

# With this many rows of a type, a log shows by itself which sign it gives that type.
_ROWS_THAT_TELL = 3


def settle_signs(ledger: Ledger) -> None:
    """Drop the minus sign from types that a log always writes as negative, such as cash out."""
    if not ledger.has_negative_rows:
        return
    votes: dict[Hashable, _Vote] = {}
    for number, log in enumerate(ledger.logs):
        of_kinds: dict[RowKind, _Vote] = {}
        for row, (kind, cents) in enumerate(zip(log.kinds, log.cents, strict=True)):
            if cents and not kind.undoes and row not in log.undoes:
                (of_kinds.get(kind) or of_kinds.setdefault(kind, _Vote())).add(cents)
        for kind, vote in of_kinds.items():
            for key in (
                (number, _type(kind)),
                (log.shape, _type(kind)),
                (log.shape, kind.live.directions),
            ):
                votes.setdefault(key, _Vote()).join(vote)
    for number, log in enumerate(ledger.logs):
        turned = {
            kind for kind in log.distinct_kinds if _is_negative(kind, number, log.shape, votes)
        }
        for row in ledger.span(number) if turned else ():
            if ledger.kind[row] in turned:
                ledger.cents[row] = ledger.cents[row] and -(ledger.cents[row] or 0)


class _Vote:
    """How many more of some rows are negative than positive, and by how many cents."""

    def __init__(self) -> None:
        self.rows = self.lead = self.cents = 0

    def add(self, cents: int) -> None:
        self.rows += 1
        self.lead += 1 if cents < 0 else -1
        self.cents -= cents

    def join(self, other: "_Vote") -> None:
        self.rows += other.rows
        self.lead += other.lead
        self.cents += other.cents

    @property
    def is_negative(self) -> bool:
        return self.lead > 0 and self.cents > 0


def _type(kind: RowKind) -> Hashable:
    """A key for the rows whose signs are counted together."""
    return kind.live.type or kind.label, kind.live.directions


def _is_negative(kind: RowKind, log: int, shape: Hashable, votes: dict[Hashable, _Vote]) -> bool:
    """Whether the log writes this kind as negative, by its own rows or else by like logs'."""
    own, of_shape, of_direction = (
        votes.get(key) or _Vote()
        for key in ((log, _type(kind)), (shape, _type(kind)), (shape, kind.live.directions))
    )
    vote = own if own.rows >= _ROWS_THAT_TELL else of_shape
    # Hardly any log writes one kind of cash in as negative and another as positive.
    is_lone_cash_in = vote.rows < _ROWS_THAT_TELL and kind.live.directions == ("cash_in",)
    # Where cash out is negative, so may be a type that is not known.
    if not kind.live.type and (votes.get((shape, ("cash_out",))) or _Vote()).is_negative:
        is_lone_cash_in = False
    return of_direction.is_negative if is_lone_cash_in or not vote.lead else vote.is_negative
