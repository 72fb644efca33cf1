"""One borrower's papers from one employer, arranged by year."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from tieout.checks.income.amounts import ZERO, total
from tieout.checks.income.months import PERIOD_DAYS, PERIODS_A_YEAR
from tieout.checks.income.pay_kinds import PayKind
from tieout.checks.income.records import W2, Cited, Frequency, HistoryRow, Verification
from tieout.checks.income.rules.integrity.sequence import Repeat, follows_on, in_order, voided
from tieout.checks.income.rules.year_to_date import (
    is_year_end,
    pays_in_year,
    periods_so_far,
    stretch_of,
    year_to,
)
from tieout.checks.income.rules.years import (
    StatedYear,
    Year,
    pay_by_kind,
    stated_in_table,
    stated_in_verification,
    w2_total,
)
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.money import round_half_up

_BY_GAP: dict[int, Frequency] = {
    7: "weekly",
    14: "biweekly",
    **dict.fromkeys((13, 15, 16), "semimonthly"),
    **dict.fromkeys((28, 29, 30, 31), "monthly"),
}
# Stubs that are this much older than a verification are history, and it gives the present.
_SUPERSEDED_DAYS = 35
_RECENT_DAYS = 92
# What a verification may call "other", where the stubs show just one of them.
_VERIFIED_AS_OTHER: tuple[PayKind, ...] = ("premium", "allowance", "tips")


@dataclass(frozen=True)
class Job:
    """One borrower's papers from one employer."""

    employer: str
    stubs: Sequence[Statement]
    """Oldest first, each payment once."""
    repeats: Sequence[Repeat] = ()
    """The stubs that show a payment a second time, and are not used."""
    void: Sequence[Statement] = ()
    w2s: Sequence[W2] = ()
    rows: Sequence[HistoryRow] = ()
    verifications: Sequence[Verification] = ()
    """Oldest first."""

    @property
    def verification(self) -> Verification | None:
        return self.verifications[-1] if self.verifications else None

    @cached_property
    def verified_on(self) -> date | None:
        if self.verification is None:
            return None
        paid_through = (value_of(year.through) for year in self.verification.years)
        return value_of(self.verification.as_of) or max(filter(None, paid_through), default=None)

    @cached_property
    def recent(self) -> Sequence[Statement]:
        """The stubs that show the job as it is now. Empty if a verification is much newer."""
        newest = self.stubs[-1].day if self.stubs else None
        if newest is None:
            return self.stubs[-1:]
        if self.verified_on and (self.verified_on - newest).days > _SUPERSEDED_DAYS:
            return ()
        return [s for s in self.stubs if s.day and (newest - s.day).days <= _RECENT_DAYS]

    @property
    def latest(self) -> Statement | None:
        return self.recent[-1] if self.recent else None

    @property
    def day(self) -> date | None:
        """The date of the paper that shows the present."""
        return self.latest.day if self.latest else self.verified_on

    @cached_property
    def hire_dates(self) -> list[Cited[date]]:
        stated = [
            *(v.hire_date for v in reversed(self.verifications)),
            *(s.stub.hire_date for s in reversed(self.stubs)),
            *(r.hire_date for r in self.rows),
        ]
        return [hired for hired in stated if hired]

    @property
    def hired(self) -> Cited[date] | None:
        """The hire date; the latest, where the papers differ."""
        return max(self.hire_dates, key=lambda hired: hired.value, default=None)

    @property
    def seems_begun(self) -> date | None:
        """The hire date. Failing that, a start this year that a small year to date implies."""
        if self.hired or self.latest is None:
            return value_of(self.hired)
        stub, frequency = self.latest.stub, value_of(self.frequency(self.latest))
        end, (current, ytd) = value_of(stub.period_end), map(value_of, stub.gross)
        if not (end and frequency and current and ytd) or self.w2s or self.stated:
            return None
        days = int(ytd / current * PERIOD_DAYS[frequency])
        after_january = 0 < days < (end - date(end.year, 1, 31)).days
        return end - timedelta(days=days - 1) if after_january else None

    def was_held_in(self, year: int) -> bool:
        """True unless the hire date rules it out."""
        return self.hired is None or self.hired.value.year <= year

    @cached_property
    def stated(self) -> list[StatedYear]:
        """Every year that a verification or the history table gives."""
        verified = (year for v in self.verifications for year in stated_in_verification(v))
        return [*verified, *map(stated_in_table, self.rows)]

    @cached_property
    def this_year(self) -> Year | None:
        """This year's pay by kind, from the newest stub that gives it, or else a verification."""
        hired, day = value_of(self.hired), self.day
        if day is None:
            return None
        same_year = (s for s in reversed(self.recent) if s.day and s.day.year == day.year)
        statement = next((s for s in same_year if s.ytd), None)
        if statement is None and (so_far := self._verified_so_far(day)):
            return so_far
        statement = statement or self.latest
        if statement is None or (covered := stretch_of(statement, hired)) is None:
            return Year(year_to(day, hired), {})
        months_paid = None
        if frequency := value_of(self.frequency(statement)):
            pays = periods_so_far(self.checks_for(statement)[0], frequency, covered, hired)
            months_paid = pays * 12 / PERIODS_A_YEAR[frequency]
        return Year(covered, pay_by_kind(statement), months_paid)

    def checks_for(self, statement: Statement) -> list[Statement]:
        """The recent stubs for the same period as this one. The first has the usual pay date."""
        end = value_of(statement.stub.period_end)
        return [s for s in self.recent if end and value_of(s.stub.period_end) == end] or [statement]

    @property
    def last_checks(self) -> list[Statement]:
        return self.checks_for(self.latest) if self.latest else []

    def _verified_so_far(self, day: date) -> Year | None:
        partial = [(y.through, y) for y in self.stated if y.through and y.year == day.year]
        if not partial:
            return None
        through, latest = max(partial, key=lambda pair: pair[0])
        return Year(year_to(through, value_of(self.hired)), latest.pay)

    def year_end_stub(self, year: int) -> Statement | None:
        final = (s for s in reversed(self.stubs) if s.day and s.day.year == year and is_year_end(s))
        return next(final, None)

    def stated_year(self, year: int) -> StatedYear | None:
        """The whole year as the employer states it; the lower, if it is stated twice."""
        whole = (each for each in self.stated if each.year == year and not each.through)
        return min(whole, key=lambda each: (not each.pay, each.total.value), default=None)

    def w2(self, year: int) -> W2 | None:
        return next((w2 for w2 in self.w2s if value_of(w2.year) == year), None)

    def has_paper_for(self, year: int, *, by_stub: bool = True) -> bool:
        """Whether the job has a W-2 for the year, or a paper that stands in for one."""
        stub = by_stub and self.year_end_stub(year)
        return bool(self.w2(year) or self.stated_year(year) or stub)

    def wages(self, year: int) -> Cited[Decimal] | None:
        """A year's whole pay, not split by kind."""
        if (w2 := self.w2(year)) and (paid := w2_total(w2)):
            return paid
        stated = self.stated_year(year)
        return stated.total if stated and not stated.pay else None

    @cached_property
    def untaxed_a_year(self) -> Decimal:
        """A year of the health cover that a W-2 leaves out, at the present rate."""
        now, latest = self.this_year, self.latest
        if now is None or latest is None:
            return ZERO
        so_far = total(line.ytd for line in latest.stub.deductions if line.kind == "health")
        return round_half_up(Fraction(so_far) * 12 / now.months)

    def earlier_year(self, year: int) -> Year:
        """An earlier year's pay by kind. Its year-end stub outranks what the employer states."""
        stated, stub = self.stated_year(year), self.year_end_stub(year)
        pay = {**self._by_kind(stated), **(pay_by_kind(stub) if stub else {})}
        covered, months_paid = year_to(date(year, 12, 31), value_of(self.hired)), None
        paid = stub or (self.latest and self.last_checks[0])
        if paid and paid.day and (frequency := value_of(self.frequency(paid))):
            pays = pays_in_year(year, paid.day, frequency)
            months_paid = covered.months * pays / PERIODS_A_YEAR[frequency]
        return Year(covered, pay, months_paid)

    def _by_kind(self, stated: StatedYear | None) -> dict[PayKind, Cited[Decimal]]:
        """A stated year's pay, with "other" taken as the one further kind that the stubs show."""
        pay = dict(stated.pay) if stated else {}
        now = self.this_year.pay if self.this_year and self.latest else {}
        unlisted = [k for k, paid in now.items() if paid.value and k not in (*pay, "expense")]
        if "other" in pay and len(unlisted) == 1 and unlisted[0] in _VERIFIED_AS_OTHER:
            pay[unlisted[0]] = pay.pop("other")
        return pay

    def frequency(self, statement: Statement) -> Cited[Frequency] | None:
        """How often the job pays: by this stub, its other papers, or the gap between stubs."""
        stated = [
            *(s.stub.frequency for s in (statement, *reversed(self.stubs))),
            *(verification.frequency for verification in self.verifications),
        ]
        if frequency := next(filter(None, stated), None):
            return frequency
        for earlier, later in pairwise(self.stubs):
            before, after = earlier.stub.period_end, later.stub.period_end
            gap = (after.value - before.value).days if before and after else 0
            if gap in _BY_GAP and follows_on(earlier, later):
                return Cited(_BY_GAP[gap], evidence_of(before, after))
        return None


def job_of(employer: str | None, papers: Sequence[object], *, higher: bool = False) -> Job:
    """Sorts one employer's papers into a job. `higher` chooses between rival stubs."""
    statements = [paper for paper in papers if isinstance(paper, Statement)]
    void, military = voided(statements), any(s.stub.military for s in statements)
    stubs, repeats = in_order([s for s in statements if s not in void], higher=higher)
    w2s = [paper for paper in papers if isinstance(paper, W2)]
    verifications = [paper for paper in papers if isinstance(paper, Verification)]
    return Job(
        employer=employer or ("the armed forces" if military else "an unnamed employer"),
        stubs=stubs,
        repeats=repeats,
        void=void,
        w2s=sorted(w2s, key=lambda w2: (-(value_of(w2.year) or 0), value_of(w2_total(w2)) or 0)),
        rows=[paper for paper in papers if isinstance(paper, HistoryRow)],
        verifications=sorted(
            verifications, key=lambda v: (value_of(v.as_of) or date.min, -(value_of(v.rate) or 0))
        ),
    )
