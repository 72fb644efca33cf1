"""The lines of an underwriter's worksheet, and the papers that they lack."""

from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO
from tieout.checks.income.pay_kinds import PayKind
from tieout.core.evidence import Evidence
from tieout.core.results import Finding

# Pay below this share of the job's is not worth a person's time.
MATERIAL = Fraction(1, 50)
# The label of the remark that makes base pay variable.
HOURS_VARY = "hours vary"


class PaySpan(NamedTuple):
    """One kind of pay over a year, or a part of one."""

    year: int
    label: str
    amount: Fraction
    months: Fraction
    """Calendar months."""
    evidence: tuple[Evidence, ...]
    months_paid: Fraction | None = None
    """The months that its pay dates stand for, where those are known."""
    from_w2: bool = False
    """The amount comes from a year's whole wages, and not from a paper that gives this kind."""
    estimated: bool = False
    """It is a share of the W-2's total, which does not split pay by kind."""

    @property
    def monthly(self) -> Fraction:
        return self.amount / self.months

    @property
    def by_pays(self) -> "PaySpan":
        return self._replace(months=self.months_paid or self.months)


class Missing(NamedTuple):
    """A paper to ask for."""

    paper: str
    why: str
    """To stand in a sentence."""
    guide: str
    """The section of the guide that asks for it."""
    could_add: Decimal = ZERO
    """The monthly income that is left out for want of it."""
    evidence: tuple[Evidence, ...] = ()
    confirms: Decimal = ZERO
    """The monthly income that the paper would bear out."""
    needed: bool = True
    """False where the guide does not require it: it could raise the figure or settle a doubt."""


class Remark(NamedTuple):
    """A cross-check, or another way of working a line. It adds nothing to the total."""

    label: str
    working: str
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True)
class IncomeLine:
    """One kind of pay at one job. `monthly` is None when it cannot be worked out."""

    kind: PayKind
    monthly: Decimal | None
    working: str
    guide: str
    evidence: tuple[Evidence, ...] = ()
    left_out: Decimal = ZERO
    """What it would come to, if it could be counted."""
    rule: str = ""
    """Why it is left out, in a few words."""
    w2_years: int = 0
    """How many years of W-2s the guide asks for with it."""
    spans: tuple[PaySpan, ...] = ()
    """Its history, newest first. Empty for pay that is not averaged."""
    remarks: tuple[Remark, ...] = ()
    findings: tuple[Finding, ...] = ()
    missing: tuple[Missing, ...] = ()

    def set_aside(self, why: str) -> "IncomeLine":
        """The line with its amount left out, for this reason."""
        if not self.monthly:
            return self
        working = f"left out: {why}. Else {self.working} = {self.monthly:,}"
        return replace(self, monthly=ZERO, left_out=self.monthly, working=working, rule=why)

    def noting(self, *notes: Remark | Finding | Missing) -> "IncomeLine":
        """The line with these remarks, findings and missing papers added."""
        return replace(
            self,
            remarks=(*self.remarks, *(note for note in notes if isinstance(note, Remark))),
            findings=(*self.findings, *(note for note in notes if isinstance(note, Finding))),
            missing=(*self.missing, *(note for note in notes if isinstance(note, Missing))),
        )


def not_counted(
    kind: PayKind, why: str, guide: str, evidence: tuple[Evidence, ...] = ()
) -> IncomeLine:
    return IncomeLine(kind, ZERO, f"left out: {why}", guide, evidence, rule=why)


# Lines that want the same paper must name it alike, so that it is asked for once.
def year_end_paper(year: int, employer: str) -> str:
    return f"{year} year-end stub or written verification from {employer}"


def w2_paper(year: int, employer: str) -> str:
    return f"{year} W-2 from {employer}"


def recent_stub(employer: str) -> str:
    return f"A recent stub from {employer}"


def dated_stub(employer: str) -> str:
    return f"A dated stub from {employer}"


def itemised_stub(employer: str) -> str:
    return f"A stub from {employer} that shows each line's current and year-to-date pay"


def confirmation(employer: str, that: str) -> str:
    return f"Written confirmation from {employer} that {that}"
