"""A year's pay by kind, as a stub, a verification or a row of the history table gives it."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, total
from tieout.checks.income.classes import words_of
from tieout.checks.income.pay_kinds import DRAW, VARIABLE_PAY, PayKind, kind_of, lines_of
from tieout.checks.income.records import W2, WAGES, Cited, HistoryRow, Stub, Verification
from tieout.checks.income.rules.regular_pay import regular_ytd
from tieout.checks.income.rules.year_to_date import Stretch
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.evidence import file_name

# A verified year that is paid through this day or later is a whole one.
_YEAR_END = (12, 15)


class Year(NamedTuple):
    """A year's pay by kind, with leave in `base`. A kind that is absent is unknown."""

    covered: Stretch
    pay: Mapping[PayKind, Cited[Decimal]]
    months_paid: Fraction | None = None
    """The months that its pay dates stand for: 27 biweekly pays are more than 12."""

    @property
    def months(self) -> Fraction:
        """Calendar months or months of pay dates, whichever is more, so as never to overstate."""
        return max(self.covered.months, self.months_paid or Fraction(0))

    def amount(self, kind: PayKind) -> Decimal:
        return value_of(self.pay.get(kind)) or ZERO

    @property
    def recurring(self) -> Decimal:
        """All the pay of the kinds that may count."""
        return total(map(self.amount, ("base", *VARIABLE_PAY, "allowance")))


class StatedYear(NamedTuple):
    """A year as the employer states it."""

    year: int
    pay: Mapping[PayKind, Cited[Decimal]]
    total: Cited[Decimal]
    paper: str
    """To stand in a sentence."""
    through: date | None = None
    """The day up to which it was paid, where that is known to be short of the year's end."""


def pay_by_kind(statement: Statement) -> dict[PayKind, Cited[Decimal]]:
    """The stub's year by kind of pay. A kind that a fully read stub does not list is zero."""
    stub, base = statement.stub, regular_ytd(statement)
    pay: dict[PayKind, Cited[Decimal]] = {}
    if (
        (statement.ytd or any(line.ytd for line in lines_of(stub, "piecework")))
        and "earnings" not in stub.doubts
        and (base or not lines_of(stub, "unclassed"))
    ):
        none_paid = Cited(ZERO, evidence_of(stub.gross.ytd))
        pay = dict.fromkeys(("base", *VARIABLE_PAY, "allowance"), none_paid)
    for kind in dict.fromkeys(kind_of(line, stub) for line in stub.earnings):
        lines = [line for line in lines_of(stub, kind) if line.ytd is not None]
        if lines and not any(f"ytd_{line.kind}_pay" in stub.doubts for line in lines):
            pay[kind] = Cited(total(x.ytd for x in lines), tuple(x.evidence for x in lines))
        elif lines or any(line.current for line in lines_of(stub, kind)):
            pay.pop(kind, None)
    for kind in ("base", *VARIABLE_PAY):
        if f"ytd_{kind}_pay" in stub.doubts or f"ytd_{kind}_pay" in statement.corrected:
            pay.pop(kind, None)
            pay |= {k: ytd for k, ytd in statement.ytd.items() if k == kind}
    pay.pop("leave", None)
    pay |= {"base": base} if base else {}
    return _net_of_draw(pay, stub)


def _net_of_draw(pay: dict[PayKind, Cited[Decimal]], stub: Stub) -> dict[PayKind, Cited[Decimal]]:
    """The pay with commission reduced by any draw recovered beyond this year's advances."""
    withheld = [line for line in stub.deductions if DRAW.search(words_of(line.label))]
    draw, commission = pay.get("draw"), pay.get("commission")
    balance = (value_of(draw) or ZERO) - total(line.ytd for line in withheld)
    if commission and balance < 0:
        evidence = (*evidence_of(commission, draw), *(line.evidence for line in withheld))
        pay["commission"] = Cited(commission.value + balance, evidence)
    if draw:
        pay["draw"] = Cited(max(balance, ZERO), draw.evidence)
    return pay


def stated_in_table(row: HistoryRow) -> StatedYear:
    paid = Cited(total(pay.value for pay in row.pay.values()), (row.evidence,))
    pay: dict[PayKind, Cited[Decimal]] = dict(row.pay.items())
    return StatedYear(
        row.year, pay, paid, f"the earnings history ({file_name(row.evidence.place)})"
    )


def stated_in_verification(verification: Verification) -> Iterator[StatedYear]:
    """A verification's years. Where the parts make the total, a blank is nothing paid."""
    as_of = value_of(verification.as_of)
    for row in verification.years:
        year = verification.year_of(row)
        if year is None or not (row.pay or row.total):
            continue
        pay: dict[PayKind, Cited[Decimal]] = {}
        if row.total and row.pay and row.adds_up:
            pay = dict.fromkeys(WAGES, Cited(ZERO, row.total.evidence))
        pay.update(row.pay.items())
        through = value_of(row.through) or (as_of if as_of and as_of.year == year else None)
        if through and (through.year, through.month, through.day) >= (year, *_YEAR_END):
            through = through if as_of and as_of.year == year else None
        parts = Cited(total(part.value for part in row.pay.values()), evidence_of(*pay.values()))
        paper = f"the verification ({file_name(verification.source)})"
        yield StatedYear(year, pay, row.total or parts, paper, through)


def w2_total(w2: W2) -> Cited[Decimal] | None:
    """Pay before retirement savings: box 5, or else box 1 with its deferrals added back."""
    if w2.medicare_wages and w2.medicare_wages.value:
        return w2.medicare_wages
    if w2.wages is None:
        return None
    return Cited(
        total(map(value_of, (w2.wages, w2.deferrals))), evidence_of(w2.wages, w2.deferrals)
    )
