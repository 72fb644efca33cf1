"""One borrower's papers from one employer, arranged by year."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, total
from tieout.checks.income.classes import words_of
from tieout.checks.income.history import HistoryRow
from tieout.checks.income.months import PERIOD_DAYS
from tieout.checks.income.records import (
    EARNING_CLASSES,
    W2,
    Cited,
    Earning,
    EarningClass,
    Frequency,
)
from tieout.checks.income.rules.integrity.sequence import Repeat, follows_on, in_order
from tieout.checks.income.rules.regular_pay import regular_ytd
from tieout.checks.income.rules.year_to_date import Stretch, is_year_end, stretch_of, year_to
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.checks.income.subjects import Paper

_BY_GAP: dict[int, Frequency] = {
    7: "weekly",
    14: "biweekly",
    **dict.fromkeys((13, 15, 16), "semimonthly"),
    **dict.fromkeys((28, 29, 30, 31), "monthly"),
}


_ONE_TIME = re.compile(
    r"\b(?:sign(?:ing| ?on)|hir(?:e|ing)|retention|relo|referral|one (?:time|off))"
)


class Year(NamedTuple):
    """A year's pay by class, with leave in `base`. A class that is absent is unknown."""

    covered: Stretch
    pay: Mapping[EarningClass, Cited[Decimal]]


@dataclass(frozen=True)
class Job:
    employer: str
    stubs: Sequence[Statement]
    """Oldest first, each payment once."""
    repeats: Sequence[Repeat] = ()
    w2s: Sequence[W2] = ()
    rows: Sequence[HistoryRow] = ()

    @property
    def latest(self) -> Statement:
        return self.stubs[-1]

    @cached_property
    def hired(self) -> Cited[date] | None:
        stated = [
            *(s.stub.hire_date for s in reversed(self.stubs)),
            *(r.hire_date for r in self.rows),
        ]
        return next(filter(None, stated), None)

    @property
    def seems_begun(self) -> date | None:
        """The hire date. Failing that, a start this year that a small year to date implies."""
        if self.hired:
            return self.hired.value
        stub, frequency = self.latest.stub, value_of(self.frequency(self.latest))
        end, (current, ytd) = value_of(stub.period_end), map(value_of, stub.gross)
        if not (end and frequency and current and ytd) or self.w2s or self.rows:
            return None
        days = int(ytd / current * PERIOD_DAYS[frequency])
        after_january = 0 < days < (end - date(end.year, 1, 31)).days
        return end - timedelta(days=days - 1) if after_january else None

    def was_held_in(self, year: int) -> bool:
        """True unless the hire date rules it out."""
        return self.hired is None or self.hired.value.year <= year

    @cached_property
    def this_year(self) -> Year | None:
        """From the newest stub of the latest year that has year-to-date lines."""
        covered = stretch_of(self.latest, value_of(self.hired))
        if covered is None:
            return None
        same_year = (s for s in reversed(self.stubs) if s.day and s.day.year == covered.year)
        statement = next((s for s in same_year if s.ytd), self.latest)
        return Year(
            stretch_of(statement, value_of(self.hired)) or covered, _recurring_pay(statement)
        )

    def year_end_stub(self, year: int) -> Statement | None:
        final = (s for s in reversed(self.stubs) if s.day and s.day.year == year and is_year_end(s))
        return next(final, None)

    def row(self, year: int) -> HistoryRow | None:
        """Of two rows for one year, the lower."""
        rows = (row for row in self.rows if row.year == year)
        return min(rows, key=lambda r: total(pay.value for pay in r.pay.values()), default=None)

    def w2(self, year: int) -> W2 | None:
        return next((w2 for w2 in self.w2s if value_of(w2.year) == year), None)

    def earlier_year(self, year: int) -> Year:
        """Its year-end stub outranks the history table."""
        row, stub = self.row(year), self.year_end_stub(year)
        pay = {**(row.pay if row else {}), **(_recurring_pay(stub) if stub else {})}
        return Year(year_to(date(year, 12, 31), value_of(self.hired)), pay)

    def frequency(self, statement: Statement) -> Cited[Frequency] | None:
        """The stub's own, else that of the job's other stubs, else the gap between two of them."""
        stated = (s.stub.frequency for s in (statement, *reversed(self.stubs)))
        if frequency := next(filter(None, stated), None):
            return frequency
        for earlier, later in pairwise(self.stubs):
            before, after = earlier.stub.period_end, later.stub.period_end
            gap = (after.value - before.value).days if before and after else 0
            if gap in _BY_GAP and follows_on(earlier, later):
                return Cited(_BY_GAP[gap], evidence_of(before, after))
        return None


def pay_by_class(statement: Statement) -> dict[EarningClass, Cited[Decimal]]:
    """A class that a fully read stub does not list was not paid that year."""
    stub, base = statement.stub, regular_ytd(statement)
    pay: dict[EarningClass, Cited[Decimal]] = {}
    unclassed = any(line.kind is None for line in stub.earnings)
    if statement.ytd and "earnings" not in stub.doubts and (base or not unclassed):
        unstated = {line.kind for line in stub.earnings if line.current and line.ytd is None}
        unstated |= {kind for kind in EARNING_CLASSES if f"ytd_{kind}_pay" in stub.doubts}
        none_paid = Cited(ZERO, evidence_of(stub.gross.ytd))
        pay = {kind: none_paid for kind in EARNING_CLASSES if kind not in unstated}
    pay |= statement.ytd
    pay.pop("leave", None)
    return pay | ({"base": base} if base else {})


def bonus_lines(statement: Statement) -> list[Earning]:
    """Those that may come again, as a signing or a referral bonus will not."""
    bonuses = (line for line in statement.stub.earnings if line.kind == "bonus")
    return [line for line in bonuses if not _ONE_TIME.search(words_of(line.label))]


def _recurring_pay(statement: Statement) -> dict[EarningClass, Cited[Decimal]]:
    """One-time bonuses go with other pay, which is shown and left out."""
    pay, again = pay_by_class(statement), bonus_lines(statement)
    once = [e for e in statement.stub.earnings if e.kind == "bonus" and e.ytd and e not in again]
    if not once or "bonus" not in pay or "ytd_bonus_pay" in statement.corrected:
        return pay
    amount, bonus, other = total(line.ytd for line in once), pay["bonus"], pay.get("other")
    evidence = (*evidence_of(other), *(line.evidence for line in once))
    pay["bonus"] = Cited(bonus.value - amount, bonus.evidence)
    pay["other"] = Cited(total((value_of(other), amount)), evidence)
    return pay


def job_of(employer: str | None, papers: Sequence[Paper], *, higher: bool = False) -> Job:
    """`higher` chooses between rival stubs for one payment."""
    stubs, repeats = in_order([p for p in papers if isinstance(p, Statement)], higher=higher)
    return Job(
        employer or "an unnamed employer",
        stubs,
        repeats,
        [paper for paper in papers if isinstance(paper, W2)],
        [paper for paper in papers if isinstance(paper, HistoryRow)],
    )


def w2_total(w2: W2) -> Cited[Decimal] | None:
    """Pay before retirement savings: box 5, or else box 1 with its deferrals added back."""
    if w2.medicare_wages and w2.medicare_wages.value:
        return w2.medicare_wages
    if w2.wages is None:
        return None
    return Cited(
        total(map(value_of, (w2.wages, w2.deferrals))), evidence_of(w2.wages, w2.deferrals)
    )
