"""Finds the receipts that make up each deposit, where the statement gives only the sum."""

import re
from calendar import SATURDAY
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from itertools import combinations
from math import inf
from typing import NamedTuple

from tieout.checks.plan.read.bank.items import Collected
from tieout.checks.plan.read.codes import is_by_hand
from tieout.intake.formats import id_key

# A ledger may date a receipt this many days after the bank does.
_POSTED_LATE = 2
# A receipt that misses one deposit is in another within this many days.
_HELD_OVER = 4
# With more ways of paying than this, they are tried only singly and all together.
_MOST_CHANNELS = 4
# Among the subsets of more receipts than this, some sum would fit by chance.
_MOST_COMBINED = 10
_MOST_SUMS = 2**_MOST_COMBINED
# A habit is learnt from at least this many deposits, and ignores what is rarer than this share.
_HABIT_MATCHES, _HABIT_SHARE = 4, 0.08
# The most that a processor keeps: a share of the sum, and a flat part of each payment.
_MOST_FEE_PERCENT, _MOST_FLAT_FEE = 5, 50
_NOT_A_LETTER = re.compile(r"\S*\d\S*|\W")


class Takings(NamedTuple):
    """A piece of a deposit: a receipt, or what a processor paid out."""

    day: date
    amount: int
    currency: str | None
    channel: str
    """The way of paying, as "cheque"; or the processor."""
    undone: int = 0
    """How much of it was later taken back, and so may never have been banked."""
    deposit: str = ""
    """The ledger's deposit slip, or the payout's name. Blank where there is none."""
    row: int | None = None
    """Its position among the ledger's rows. A processor's money has none."""


class MatchedDeposit(NamedTuple):
    """A credit on the statement, with the positions of the takings that make it up."""

    credit: Collected
    pieces: tuple[int, ...]
    gap: int = 0
    """What the bank has beyond the pieces. Negative where it has less."""
    fees: int = 0
    """What a processor is taken to have kept."""
    is_picked: bool = False
    """The pieces are not whole days' takings, so others of their size would fit as well."""


class _DayRun(NamedTuple):
    """A candidate for a deposit: all unmatched takings of some channels on consecutive days."""

    groups: tuple["_Group", ...]
    total: int
    lag: int
    """Days from the last of them to the deposit."""
    span: int
    """Days from the first of them to the last."""

    @property
    def pieces(self) -> tuple[int, ...]:
        return tuple(at for group in self.groups for at in group.pieces)


class _Group:
    """One day's unmatched takings of one channel, by position."""

    def __init__(self, channel: str) -> None:
        self.channel = channel
        self.pieces: dict[int, Takings] = {}
        self.total = 0


class _Habit(NamedTuple):
    """The channels and delays that are usual for statement lines with the same wording."""

    channels: frozenset[str]
    lags: range
    """Business days from a piece to its deposit."""


class Deposits:
    """Matches a statement's credits to takings. Exact sums are tried first, and near misses last.

    `days` is the longest that takings wait to be banked. The matches are in `batches`.
    """

    def __init__(self, credits: Sequence[Collected], pieces: Sequence[Takings], days: int) -> None:
        self.pieces, self._days = pieces, days
        self._habits: dict[str, _Habit] = {}
        # A first pass, which is then thrown away, only learns the habits.
        self._start(credits)
        self._each(self._whole_days)
        self._habits = _habits(self.batches, pieces)
        self._start(credits)
        self._each(self._by_deposit_id)
        self._each(lambda credit: None if credit.may_be_batch else self._one_piece(credit))
        self._each(lambda credit: self._whole_days(credit, usual=True))
        self._each(lambda credit: self._near_miss(credit, usual=True))
        for way in (self._whole_days, self._one_piece, self._less_fees, self._near_miss):
            self._each(way)
        self._settle_gaps()

    @property
    def free(self) -> list[int]:
        """The pieces that no deposit holds."""
        return sorted(at for day in self._free.values() for g in day.values() for at in g.pieces)

    def _start(self, credits: Sequence[Collected]) -> None:
        self.left = list(credits)
        """The credits that no pieces explain."""
        self.batches: list[MatchedDeposit] = []
        self._free: defaultdict[date, dict[str, _Group]] = defaultdict(dict)
        for at, piece in enumerate(self.pieces):
            group = self._free[piece.day].setdefault(piece.channel, _Group(piece.channel))
            group.pieces[at] = piece
            group.total += piece.amount

    def _each(self, way: Callable[[Collected], MatchedDeposit | None]) -> None:
        """Try one way of matching on every credit that is still unexplained."""
        left = []
        for credit in self.left:
            if (batch := way(credit)) is None:
                left.append(credit)
            else:
                self.batches.append(batch)
                self._take(batch.pieces)
        self.left = left

    def _take(self, pieces: Sequence[int]) -> None:
        for at in pieces:
            piece = self.pieces[at]
            group = self._free[piece.day][piece.channel]
            group.total -= group.pieces.pop(at).amount
            if not group.pieces:
                del self._free[piece.day][piece.channel]

    def _window(self, credit: Collected) -> Iterator[tuple[int, list[_Group]]]:
        """For each day near a credit, latest first: its lag, and the groups that could fit."""
        habit = self._habits.get(_kind_of(credit))
        for lag in range(-_POSTED_LATE, self._days + 1):
            day = credit.day - timedelta(lag)
            groups = list(self._free.get(day, {}).values())
            if habit is not None:
                waited = _business_days(day, credit.day)
                groups = [g for g in groups if self._may_hold(habit, g.channel, waited)]
            yield lag, [g for g in groups if _fits_currency(credit, next(iter(g.pieces.values())))]

    def _may_hold(self, habit: _Habit, channel: str, waited: int) -> bool:
        """Whether such a deposit may hold that channel's money after so many business days."""
        if channel not in habit.channels:
            is_alike = not is_by_hand(channel) or any(map(is_by_hand, habit.channels))
            return is_alike and not any(channel in h.channels for h in self._habits.values())
        return _may_be_by_hand(channel) or waited <= habit.lags.stop

    def _near(self, credit: Collected) -> list[tuple[int, Takings]]:
        """The unmatched takings that a credit could hold: earlier days first, then the nearest."""
        days = sorted(self._window(credit), key=lambda day: (day[0] < 0, abs(day[0])))
        return [pair for _, groups in days for group in groups for pair in group.pieces.items()]

    def _runs(self, credit: Collected, *, usual: bool = False) -> list[_DayRun]:
        """The candidates for a credit, likeliest first. `usual` keeps to the credit's habit."""
        window, habit = list(self._window(credit)), self._habits.get(_kind_of(credit))
        if usual and habit is None:
            return []
        channels = sorted({group.channel for _, groups in window for group in groups})
        if habit is not None and usual:
            channels = [channel for channel in channels if channel in habit.channels]
            window = [
                (lag, groups)
                for lag, groups in window
                if _business_days(credit.day - timedelta(lag), credit.day) in habit.lags
            ]
        sizes = (
            range(1, len(channels) + 1) if len(channels) <= _MOST_CHANNELS else (1, len(channels))
        )
        runs: dict[tuple[_Group, ...], _DayRun] = {}
        for chosen in (chosen for size in sizes for chosen in combinations(channels, size)):
            days = [(lag, [g for g in groups if g.channel in chosen]) for lag, groups in window]
            days = [day for day in days if day[1]]
            for start, (lag, _) in enumerate(days):
                groups: tuple[_Group, ...] = ()
                for last, more in days[start:]:
                    groups += tuple(more)
                    runs[groups] = _DayRun(
                        groups=groups, total=sum(g.total for g in groups), lag=lag, span=last - lag
                    )
        return sorted(runs.values(), key=_remoteness)

    def _by_deposit_id(self, credit: Collected) -> MatchedDeposit | None:
        slips: defaultdict[str, list[int]] = defaultdict(list)
        for at, piece in self._near(credit):
            if piece.deposit:
                slips[id_key(piece.deposit)].append(at)
        quoted = {id_key(name) for name in (*credit.exact, *credit.text.split())}
        for name, slip in sorted(slips.items(), key=lambda item: item[0] not in quoted):
            gap = self._gap(credit, slip)
            if not gap or (name in quoted and credit.may_be_batch):
                return MatchedDeposit(credit, tuple(slip), gap)
        return None

    def _whole_days(self, credit: Collected, *, usual: bool = False) -> MatchedDeposit | None:
        for run in self._runs(credit, usual=usual):
            if run.total >= credit.amount and not self._gap(credit, run.pieces):
                is_alone = len(run.pieces) == 1 and not usual
                return MatchedDeposit(credit, run.pieces, is_picked=is_alone)
        return None

    def _one_piece(self, credit: Collected) -> MatchedDeposit | None:
        for at, piece in self._near(credit):
            if credit.amount in (piece.amount, piece.amount - piece.undone):
                return MatchedDeposit(credit, (at,), is_picked=True)
        return None

    def _less_fees(self, credit: Collected) -> MatchedDeposit | None:
        """Match a payout to receipts less a plausible fee, where no export itemises it."""
        for run in self._runs(credit) if credit.paid_out_by else ():
            fees, pieces = run.total - credit.amount, run.pieces
            most = run.total * _MOST_FEE_PERCENT // 100 + _MOST_FLAT_FEE * len(pieces)
            by_hand = any(is_by_hand(group.channel) for group in run.groups)
            if 0 < fees <= most and run.lag >= 0 and not by_hand and self._are_rows(pieces):
                return MatchedDeposit(credit, pieces, fees=fees)
        return None

    def _near_miss(self, credit: Collected, *, usual: bool = False) -> MatchedDeposit | None:
        """The takings that come closest, where they explain a good part of the deposit."""
        if not usual and (credit.paid_out_by or not credit.may_be_batch):
            return None
        runs = [run for run in self._runs(credit, usual=usual) if self._are_rows(run.pieces)]
        if (habit := self._habits.get(_kind_of(credit))) and all(map(is_by_hand, habit.channels)):
            # Only an exact sum shows a card or a debit to be among what is carried to the bank.
            runs = [r for r in runs if all(_may_be_by_hand(g.channel) for g in r.groups)]
        close = [(self._gap(credit, run.pieces), run) for run in runs]
        if not usual:
            close = [(gap, run) for gap, run in close if abs(gap) <= min(run.total, credit.amount)]
        if not close:
            return None

        def unlikeliness(pair: tuple[int, _DayRun]) -> tuple[int, ...]:
            gap, run = pair
            is_one_receipt = any(self.pieces[at].amount == -gap for at in run.pieces)
            # A usual deposit takes all that is waiting for it.
            return run.lag < 0, not is_one_receipt, -len(run.pieces) * usual, abs(gap)

        gap, run = min(close, key=unlikeliness)
        return MatchedDeposit(credit, run.pieces, gap)

    def _gap(self, credit: Collected, pieces: Sequence[int]) -> int:
        """The credit less these pieces, leaving out whichever undone receipts fit best."""
        gap = credit.amount - sum(self.pieces[at].amount for at in pieces)
        undone = [self.pieces[at].undone for at in pieces if self.pieces[at].undone]
        if gap >= 0 or not undone:
            return gap
        sums = _subset_sums(undone if len(undone) <= _MOST_COMBINED else [sum(undone)])
        amounts = {self.pieces[at].amount for at in pieces if not self.pieces[at].undone}
        return min(
            (gap + s for s in sums), key=lambda g: (g != 0, -g not in amounts, g > 0, abs(g))
        )

    def _are_rows(self, pieces: Sequence[int]) -> bool:
        return all(self.pieces[at].row is not None for at in pieces)

    def _settle_gaps(self) -> None:
        """Cancel a shortfall against a nearby surplus, or fill a surplus with leftover receipts."""
        self.batches += [MatchedDeposit(credit, (), credit.amount) for credit in self.left]
        self.batches.sort(key=lambda batch: batch.credit.day)
        over = [at for at, batch in enumerate(self.batches) if batch.gap > 0]
        short = [at for at, batch in enumerate(self.batches) if batch.gap < 0]
        for at in over:
            batch = self.batches[at]
            if not batch.credit.may_be_batch and not batch.pieces:
                continue
            for other in short:
                lacking = self.batches[other]
                apart = (batch.credit.day - lacking.credit.day).days
                is_near = lacking.gap == -batch.gap and -_POSTED_LATE <= apart <= _HELD_OVER
                if is_near and (not batch.pieces or self._may_be_held_over(lacking)):
                    self.batches[other] = lacking._replace(gap=0)
                    self.batches[at] = batch._replace(gap=0)
                    break
            else:
                if held := self._adding_up(batch.credit, batch.gap):
                    self._take(held)
                    self.batches[at] = MatchedDeposit(
                        batch.credit, (*batch.pieces, *held), is_picked=True
                    )
        self.left = [batch.credit for batch in self.batches if batch.gap and not batch.pieces]
        self.batches = [batch for batch in self.batches if batch.pieces or not batch.gap]

    def _may_be_held_over(self, lacking: MatchedDeposit) -> bool:
        """Whether the shortfall could be banked later: any part of cash, or whole payments."""
        pieces = [self.pieces[at] for at in lacking.pieces]
        if any(_may_be_by_hand(piece.channel) for piece in pieces):
            return True
        # Largest first, so that the search stops only after the fewest pieces have been tried.
        amounts = sorted((piece.amount for piece in pieces), reverse=True)
        return -lacking.gap in _subset_sums(amounts, most=-lacking.gap)

    def _adding_up(self, credit: Collected, amount: int) -> tuple[int, ...]:
        """The positions of nearby unmatched receipts that come to the amount, if any do."""
        near = [(at, p) for at, p in self._near(credit) if p.row is not None and not p.undone]
        sums = _subset_sums([piece.amount for _, piece in near[:_MOST_COMBINED]])
        return tuple(near[nth][0] for nth in sums.get(amount, ()))


def _subset_sums(amounts: Sequence[int], most: float = inf) -> dict[int, tuple[int, ...]]:
    """Each sum of some of the amounts, up to `most`, with the earliest positions that make it.

    Once `_MOST_SUMS` are known, the remaining amounts are not tried.
    """
    sums: dict[int, tuple[int, ...]] = {0: ()}
    for at, amount in enumerate(amounts):
        if len(sums) >= _MOST_SUMS:
            break
        sums = {n + amount: (*used, at) for n, used in sums.items() if n + amount <= most} | sums
    return sums


def _may_be_by_hand(channel: str) -> bool:
    """Whether such money may be carried to the bank: cash, a cheque, or no way given."""
    return not channel or is_by_hand(channel)


def _remoteness(run: _DayRun) -> tuple[int, ...]:
    """Sort key: the nearest takings come first, but a processor pays out its oldest first."""
    piece = next(iter(run.groups[0].pieces.values()))
    is_held = piece.row is None and not piece.deposit
    return run.lag < 0, run.span, -run.lag if is_held else abs(run.lag), len(run.groups)


def _fits_currency(credit: Collected, piece: Takings) -> bool:
    return not (credit.currency and piece.currency) or credit.currency == piece.currency


def _kind_of(credit: Collected) -> str:
    """A line's words without its numbers, which a bank repeats for each deposit of one kind."""
    return _NOT_A_LETTER.sub("", credit.text).casefold()


def _habits(batches: Sequence[MatchedDeposit], pieces: Sequence[Takings]) -> dict[str, _Habit]:
    """The habit of each kind of statement line that has enough matched deposits."""
    kinds: defaultdict[str, list[MatchedDeposit]] = defaultdict(list)
    for batch in batches:
        kinds[_kind_of(batch.credit)].append(batch)
    habits = {}
    for kind, alike in kinds.items():
        if len(alike) < _HABIT_MATCHES:
            continue
        channels: Counter[str] = Counter()
        soonest, latest = [], []
        for batch in alike:
            channels.update(pieces[at].channel for at in batch.pieces)
            lags = [_business_days(pieces[at].day, batch.credit.day) for at in batch.pieces]
            soonest.append(min(lags))
            latest.append(max(lags))
        often, many = len(alike) * _HABIT_SHARE, channels.total() * _HABIT_SHARE
        habits[kind] = _Habit(
            frozenset(channel for channel, count in channels.items() if count >= many),
            range(sorted(soonest)[int(often)], sorted(latest)[-1 - int(often)] + 1),
        )
    return habits


@lru_cache(maxsize=4096)
def _business_days(first: date, last: date) -> int:
    if last < first:
        return -_business_days(last, first)
    days = (first + timedelta(step + 1) for step in range((last - first).days))
    return sum(day.weekday() < SATURDAY for day in days)
