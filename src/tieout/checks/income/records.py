"""Income papers as printed: stubs, W-2s, written verifications, and papers of other income.

Reading them decides nothing and corrects no sum.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from tieout.checks.income.amounts import total
from tieout.core.errors import Unreadable
from tieout.core.evidence import Evidence

T = TypeVar("T")

Frequency: TypeAlias = Literal["weekly", "biweekly", "semimonthly", "monthly"]
RateUnit: TypeAlias = Literal["hour", "day", "week", "period", "month", "year"]
RatePer: TypeAlias = Literal["hourly", "daily", "annual"] | Frequency
Employment: TypeAlias = Literal["active", "leave", "ended"]
EarningClass: TypeAlias = Literal[
    "base",
    "leave",
    "overtime",
    "bonus",
    "commission",
    "tips",
    "other",
    # The vocabulary puts these three under "other". A user's map may name them.
    "premium",
    "allowance",
    "military",
]
DeductionClass: TypeAlias = Literal[
    "federal",
    "social_security",
    "medicare",
    "fica",  # Social Security and Medicare on one line
    "state",
    "local",
    "other_tax",  # disability, family leave and unemployment funds; taxes given as one sum
    "retirement",
    "health",  # medical, dental, vision, HSA, FSA
    "garnishment",  # child support and levies too
    "loan",
    "other",
]

EARNING_CLASSES: tuple[EarningClass, ...] = (
    *("base", "leave", "overtime", "bonus"),
    *("commission", "tips", "premium", "allowance", "military", "other"),
)
WAGES: tuple[EarningClass, ...] = ("base", "overtime", "commission", "bonus")
"""The classes that are always part of gross pay, and that a verification lists."""
TAX_CLASSES: frozenset[DeductionClass] = frozenset(
    ("federal", "social_security", "medicare", "fica", "state", "local", "other_tax")
)


class Cited(NamedTuple, Generic[T]):
    """A value, and where it is printed."""

    value: T
    evidence: tuple[Evidence, ...]


class Amounts(NamedTuple):
    """One figure for this period and for the year to date. None is not stated, or in doubt."""

    current: Cited[Decimal] | None = None
    ytd: Cited[Decimal] | None = None


class Earning(NamedTuple):
    """One line of pay. `kind` is None when neither the vocabulary nor the map classes it."""

    label: str
    kind: EarningClass | None
    evidence: Evidence
    current: Decimal | None = None
    ytd: Decimal | None = None
    rate: Decimal | None = None
    hours: Decimal | None = None


class Deduction(NamedTuple):
    """One tax or deduction. Money withheld is positive, however it is printed; a refund is not."""

    label: str
    kind: DeductionClass
    evidence: Evidence
    current: Decimal | None = None
    ytd: Decimal | None = None
    pre_tax: bool = False
    """Marked as such, or listed under such a heading. False says only that it is not marked."""


class SideAmount(NamedTuple):
    """A line that is neither part of gross pay nor withheld from it."""

    label: str
    evidence: Evidence
    current: Decimal | None = None
    ytd: Decimal | None = None


class Contract(NamedTuple):
    """A year's pay that a stub says is earned, or paid, over part of the year."""

    amount: Decimal | None = None
    instalments: int | None = None
    """How many pays a year it comes in."""
    months_paid: int | None = None
    months_worked: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class EmployerPaper:
    """What a stub, a W-2 and a verification have in common.

    A value is None when it is not printed, or when `doubts` says why.
    """

    source: str
    pages: tuple[int, ...] = ()
    """The pages that it stands on; none for a text without form feeds."""
    ocr: bool = False
    employee_name: Cited[str] | None = None
    employer_name: Cited[str] | None = None
    tax_digits: Cited[str] | None = None
    """The last four digits of the employee's social security number."""
    employee_address: Cited[str] | None = None
    """The street line under the employee's name."""
    doubts: Mapping[str, str] = field(default_factory=dict)
    """Why a value was left out, by the name of its field (`net_pay`, `wages`, `years`).

    `pages` says that other pages of the file could not be read, and `cut_off` that it ends early.
    On a stub, `earnings` or `deductions` says that those lines may be misread or incomplete, so a
    sum of them that fails proves nothing.
    """
    unconfirmed: frozenset[str] = frozenset()
    """The fields that OCR read and that no sum or second printing bears out."""
    repairs: Mapping[str, str] = field(default_factory=dict)
    """The working for each figure that OCR misread and the paper's sums put right, by its label."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Stub(EmployerPaper):
    """One pay statement."""

    period_start: Cited[date] | None = None
    period_end: Cited[date] | None = None
    pay_date: Cited[date] | None = None
    hire_date: Cited[date] | None = None
    check_number: Cited[str] | None = None

    void: Cited[str] | None = None
    """The words that cancel this payment. "Void after 90 days" and an advice's "VOID" do not."""
    final: Cited[str] | None = None
    """The words that call it the job's last pay. The last pay of a year is not one."""
    status: Cited[Employment] | None = None
    ended_on: Cited[date] | None = None
    contract: Cited[Contract] | None = None
    fiscal_ytd: Cited[str] | None = None
    """The words that say that its year-to-date figures are a fiscal year's."""
    year_start: Cited[date] | None = None
    """The first day that its year-to-date figures cover, where it says so."""
    seasonal: Cited[str] | None = None
    """The words that call the job seasonal."""
    military: bool = False
    """It is a Leave and Earnings Statement: its earnings are the month's entitlements."""

    frequency: Cited[Frequency] | None = None
    frequency_inferred: bool = False
    """It is not printed, and comes from the period's dates."""
    frequency_conflict: Cited[Frequency] | None = None
    """What the period's dates show, where that is not the printed `frequency`."""
    pay_rate: Cited[Decimal] | None = None
    """A rate stated apart from the earnings lines, which carry their own."""
    pay_rate_unit: RateUnit | None = None

    gross: Amounts = field(default_factory=Amounts)
    net: Amounts = field(default_factory=Amounts)
    social_security_wages: Amounts = field(default_factory=Amounts)
    medicare_wages: Amounts = field(default_factory=Amounts)
    withheld: Amounts = field(default_factory=Amounts)
    """All taxes and deductions together, by the stub's printed totals."""

    earnings: tuple[Earning, ...] = ()
    deductions: tuple[Deduction, ...] = ()
    """The employee's taxes and other deductions."""
    adjustments: tuple[SideAmount, ...] = ()
    """Added to net pay outside gross (taken off, if negative): reimbursements, deferred pay."""
    employer_paid: tuple[SideAmount, ...] = ()
    memos: tuple[SideAmount, ...] = ()
    """For information only, such as imputed income that is outside gross."""

    overtime_periods_paid: Cited[int] | None = None
    overtime_periods_total: Cited[int] | None = None
    bonus_note: Cited[str] | None = None
    """What the stub says of earlier bonuses. It and the two counts are the sample layout's."""
    note_lacking: bool = False
    """Its layout ends in that note and it has none, so the file may have been cut off."""
    passed_over: tuple[Evidence, ...] = ()
    """Lines of the sample layout that belong to no section that it knows."""

    def ytd_of(self, kind: EarningClass) -> Cited[Decimal] | None:
        """The year's pay of one class. None if no such line gives it, or if it is in doubt."""
        lines = [line for line in self.earnings if line.kind == kind and line.ytd is not None]
        if not lines or f"ytd_{kind}_pay" in self.doubts:
            return None
        return Cited(total(line.ytd for line in lines), tuple(line.evidence for line in lines))


@dataclass(frozen=True, slots=True, kw_only=True)
class W2(EmployerPaper):
    """One Form W-2. Its repeated copies (B, C, 2) are one record."""

    year: Cited[int] | None = None
    wages: Cited[Decimal] | None = None
    """Box 1."""
    social_security_wages: Cited[Decimal] | None = None
    """Box 3."""
    medicare_wages: Cited[Decimal] | None = None
    """Box 5."""
    deferrals: Cited[Decimal] | None = None
    """The sum of the box 12 codes that box 1 leaves out and box 5 keeps: D, E, F, G, H and S."""
    corrects: bool = False
    """It is a Form W-2c, whose boxes are None unless they change. One is applied to its W-2."""
    previously: Mapping[str, Decimal] = field(default_factory=dict)
    """What a W-2c says that each box held before."""
    corrected_by: tuple[str, ...] = ()
    """The files of the W-2cs whose figures it has taken."""


class VerifiedYear(NamedTuple):
    """One year's gross pay on a verification. A blank is absent from `pay`: it is not zero."""

    year: int | None
    """None where the form says only "Past Year". `years_back` then places it."""
    pay: Mapping[EarningClass, Cited[Decimal]]
    """Base, overtime, commission, bonus, and other, which takes in any further kinds."""
    total: Cited[Decimal] | None = None
    through: Cited[date] | None = None
    """The day up to which a part of a year was paid, where that is stated."""
    years_back: int | None = None
    """0 for the year to date, 1 for the year before it, and so on, where the headings say so."""
    year_evidence: tuple[Evidence, ...] = ()

    @property
    def adds_up(self) -> bool:
        """Whether the parts make the total. True where either is not stated."""
        parts = sum(part.value for part in self.pay.values())
        return self.total is None or not self.pay or parts == self.total.value


@dataclass(frozen=True, slots=True, kw_only=True)
class Verification(EmployerPaper):
    """What one employer states on a Form 1005, in a letter or in a vendor's report."""

    as_of: Cited[date] | None = None
    """When the employer signed it, or up to when the vendor's information is current."""
    hire_date: Cited[date] | None = None
    """The most recent, for someone who was hired twice."""
    status: Cited[Employment] | None = None
    ended_on: Cited[date] | None = None
    rate: Cited[Decimal] | None = None
    rate_per: Cited[RatePer] | None = None
    frequency: Cited[Frequency] | None = None
    """How often they are paid, which need not be the unit of the rate."""
    weekly_hours: Cited[Decimal] | None = None
    years: tuple[VerifiedYear, ...] = ()
    """The latest first."""
    continues: Mapping[EarningClass, Cited[bool]] = field(default_factory=dict)
    """Whether the employer thinks that overtime and bonus are likely to go on."""
    entitlements: tuple[Earning, ...] = ()
    """Military pay, with each month's amount as `current`."""
    has_amounts: bool = False
    """It prints more amounts than its rate and a raise or two, so it may give pay by year."""
    corrected: frozenset[str] = frozenset()
    """The fields whose values a person gave."""

    def year_of(self, row: VerifiedYear) -> int | None:
        """The year that is printed, or else the one that follows from the row's place."""
        if row.year is not None or row.years_back is None:
            return row.year
        for other in self.years:
            if other.year is not None and other.years_back is not None:
                return other.year + other.years_back - row.years_back
        return self.as_of.value.year - row.years_back if self.as_of else None


@dataclass(frozen=True, slots=True, kw_only=True)
class OtherIncome:
    """A paper that shows income which tieout does not work out, such as a 1099 or a pension."""

    source: str
    pages: tuple[int, ...] = ()
    paper: str
    """What it is, to stand in a sentence: "a Form 1099-NEC", "an offer letter"."""
    evidence: Evidence
    """The words by which it was recognised."""
    employee_name: Cited[str] | None = None
    """Whose income it is, where a label or an address shows that."""
    tax_digits: Cited[str] | None = None
    words: frozenset[str] = frozenset()
    """Its capitalised words, folded: a borrower's name among them shows whose it is."""
    doubts: Mapping[str, str] = field(default_factory=dict)
    """`pages`, as on a stub."""


class HistoryRow(NamedTuple):
    """One year at one employer, in the history table. A blank is absent from `pay`, not zero."""

    employee_name: str
    employer_name: str
    evidence: Evidence
    year: int
    pay: Mapping[EarningClass, Cited[Decimal]]
    hire_date: Cited[date] | None = None


class BadHistoryRow(NamedTuple):
    """A row of the history table that cannot be read."""

    employee_name: str
    evidence: Evidence
    error: Unreadable


TableRow: TypeAlias = HistoryRow | BadHistoryRow
IncomePaper: TypeAlias = Stub | W2 | Verification | OtherIncome
