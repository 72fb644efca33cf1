"""A plan's terms and the system's figures, from whichever of them its row states."""

import re
from datetime import date
from decimal import Decimal
from fractions import Fraction
from statistics import median_high
from weakref import WeakKeyDictionary

from tieout.checks.plan.read.cadence_words import parse_cadence, twice_monthly_in
from tieout.checks.plan.read.cells import Cells
from tieout.checks.plan.read.codes import ENDED, guess_interest, guess_standing
from tieout.checks.plan.read.plans.figures import OF_INTEREST
from tieout.checks.plan.records import Cadence, SystemStanding, Terms
from tieout.checks.plan.rules import loans
from tieout.core import limits
from tieout.core.errors import BadValue
from tieout.core.names import NameMap
from tieout.tables import Table
from tieout.tables.fields import SAMPLE, figure
from tieout.tables.words import unit_in, words_of

_BEYOND_A_TOTAL = (
    *("instalment_amount", "principal", "apr", "balloon"),
    *("ended_on", "term_ends", "rate_type", "accrual", "active", "end_reason"),
)
_LENGTH = re.compile(r"(\d{1,4})\s*([^\W\d]+)\.?")
_RATE = re.compile(r"(\d{0,4}(?:[.,]\d+)?)\s*(%?)\s*(?:p\.? ?a\.?|apr|fixed)?", re.IGNORECASE)
_UNITS_A_YEAR = {"weeks": 52, "months": 12, "years": 1}
_OF_A_COUNT = (("payments",), ("instalments",), ("repayments",), ("payment",))
_LONGEST_PLAN_DAYS = 200 * 365
_OF_A_RATE = OF_INTEREST | {"percent", "note", "annual", "nominal"}
_OF_A_BALLOON = ("balloon", "optional", "residual", "guaranteed", "purchase")
_WITH_INTEREST = frozenset(("payable", "repayable", "repayment", "payments", "interest"))
_UNWORKABLE = {
    "variable": "a rate that changes",
    "daily": "interest that accrues daily",
    "interest_only": "payments of interest alone",
}
# Where most balances are less than this share of the contract, they are what is due now.
_DUE_NOW_SHARE = Decimal("0.1")


class _PlansLayout:
    """What a plans table's headings and whole columns show about how to read each row.

    For a source that is no table, it shows nothing.
    """

    def __init__(self, table: Table | None) -> None:
        positions = table.positions if table else {}
        self.words = {
            n: {*words_of(table.grid.fields[at].heading)} for n, at in positions.items() if table
        }
        self.term_unit = table.unit("instalments") if table else None
        self.is_percent = bool(
            table and "apr" in positions and "%" in table.grid.fields[positions["apr"]].heading
        )
        self.is_plain = table is not None and not any(map(table.has, _BEYOND_A_TOTAL))
        """It has none of the rarer columns, so its rows need not be searched for them."""
        self.rates_are_fractions = self.balance_may_be_due = self.owes_below_zero = False
        if table and "apr" in positions:
            rates = [found for text in set(table.texts("apr")) if (found := _RATE.fullmatch(text))]
            is_marked = self.is_percent or any(found[2] for found in rates)
            self.rates_are_fractions = not is_marked and all(_number(r[1]) < 1 for r in rates)
        if table and "system_balance" in positions:
            balance, total = (_typical(table, n) for n in ("system_balance", "contract_total"))
            is_small = abs(balance) < total * _DUE_NOW_SHARE
            self.owes_below_zero = balance < 0 < total and not is_small
            is_all = self.says(
                "system_balance", "remaining", "left", "principal", "contract", "total"
            )
            self.balance_may_be_due = not is_all and (
                is_small or self.says("system_balance", "due")
            )

    def says(self, column: str, *words: str) -> bool:
        """Whether the column's heading has any of these words."""
        return not self.words.get(column, set()).isdisjoint(words)


_NO_TABLE = _PlansLayout(None)
_layouts: WeakKeyDictionary[Table, _PlansLayout] = WeakKeyDictionary()


def _layout_of(cells: Cells) -> _PlansLayout:
    table = cells.place.source
    if not isinstance(table, Table):
        return _NO_TABLE
    return _layouts.get(table) or _layouts.setdefault(table, _PlansLayout(table))


def _typical(table: Table, column: str) -> Decimal:
    """The median figure among a column's first rows."""
    figures = [figure(text) for text in table.texts(column)[:SAMPLE]]
    return median_high([each for each in figures if each is not None] or [Decimal(0)])


def _number(text: str) -> Decimal:
    return Decimal(text.replace(",", ".") or 0)


def terms_of(cells: Cells, names: NameMap) -> Terms:
    """The terms that a plan's row states. Raises `Unreadable` if they make no plan."""
    layout = _layout_of(cells)
    if not (cadence := cells.text("cadence")):
        raise cells.missing("cadence")
    try:
        step = parse_cadence((names.codes and names.code("cadence", cadence)) or cadence)
    except BadValue as error:
        raise cells.bad("cadence", error) from error
    if step.twice_monthly and not step.on_days:
        step = _on_stated_days(step, cells)
    terms = Terms(
        contract_total=cells.money("contract_total"),
        instalments=_count_in(cells, step, layout),
        cadence=step,
        first_due=cells.required_day("first_due"),
        down_payment=cells.money("down_payment"),
        down_due=cells.day("down_due"),
        grace_days=cells.count("grace_days"),
        late_fee=cells.money("late_fee"),
        lapse_threshold=cells.money("lapse_threshold"),
        cure_days=cells.count("cure_days"),
    )
    if not layout.is_plain and cells.has_any(_BEYOND_A_TOTAL):
        terms = _in_full(terms, cells, layout, names)
    if terms.ended_on is None and _standing_in(cells.text("system_status"), names) == ENDED:
        terms = terms._replace(ended_on=cells.day("status_date") or cells.day_in("system_status"))
    _refuse_impossible(terms, cells)
    return terms


def _on_stated_days(step: Cadence, cells: Cells) -> Cadence:
    """A twice-monthly cadence with its two days, where other columns give them."""
    first, second = cells.required_day("first_due").day, cells.text("second_day")
    if second.isdecimal() and int(second) != first:
        return twice_monthly_in("{} and {}".format(*sorted((first, int(second))))) or step
    return twice_monthly_in(cells.text("due_days")) or step


def _refuse_impossible(terms: Terms, cells: Cells) -> None:
    total, count, each = terms.contract_total, terms.instalments, terms.instalment_amount
    if total is None and not terms.principal and each is None:
        raise cells.missing("contract_total")
    # A balloon needs an end to fall on.
    if count is None and (terms.balloon if terms.has_no_end else not each):
        raise cells.missing("instalments")
    if total is not None and terms.spread < 0:
        name = "down_payment" if (terms.down_payment or 0) > total else "balloon"
        raise cells.bad(name, BadValue("it is more than the contract total"))
    if count is None and each and terms.spread > each * limits.INSTALMENTS:
        cause = f"the total would take more than the limit of {limits.INSTALMENTS:,} of them"
        raise cells.bad("instalment_amount", BadValue(cause))
    if (count or terms.spread // (each or 1)) * terms.cadence.length > _LONGEST_PLAN_DAYS:
        raise cells.bad("instalments", BadValue("they would run for more than 200 years"))


def _in_full(terms: Terms, cells: Cells, layout: _PlansLayout, names: NameMap) -> Terms:
    """The terms with the rarer columns added: instalment amount, balloon, interest and end."""
    total, count = terms.contract_total, terms.instalments
    each, balloon = cells.money("instalment_amount"), cells.money("balloon") or None
    principal, down = cells.money("principal") or None, terms.down_payment or 0
    if not each and (total or principal):
        each = None
    elif total and (count or 1) > 1 and each in (total, total - down):
        # The column repeats the whole amount under another heading.
        each = None
    elif each and not total:
        total = None
    is_last = layout.says("balloon", "final", "last") and not layout.says("balloon", *_OF_A_BALLOON)
    if balloon and is_last and each and count and total is None and principal is None:
        total = down + each * (count - 1) + balloon
    terms = terms._replace(
        contract_total=total,
        instalment_amount=each,
        balloon=balloon,
        balloon_due=cells.day("balloon_due") if balloon else None,
        principal=principal,
        ended_on=None if cells.text("ended_on").isalpha() else cells.day("ended_on"),
    )
    terms = _with_interest(terms, cells, layout, names)
    if each and terms.is_loan and (escrow := cells.money("escrow")) and loans.is_out_of_line(terms):
        # The stated payment holds the escrow too.
        terms = terms._replace(instalment_amount=max(each - escrow, 0) or each)
    if terms.ended_on is None and (end := cells.day("term_ends")):
        terms = terms._replace(ended_on=_end_by_term(terms, end, cells, names))
    return terms


def _with_interest(terms: Terms, cells: Cells, layout: _PlansLayout, names: NameMap) -> Terms:
    """The terms with their rate, and with each stated sum taken as either lent or repaid."""
    apr, unworkable = _rate_in(cells, layout, terms)
    kinds = {
        guess_interest(names.code(column, text) or text) or text
        for column in ("rate_type", "accrual")
        if (text := cells.text(column))
    } - {"level"}
    is_flat = "flat" in kinds or layout.says("apr", "flat")
    for kind in sorted(kinds - {"flat"}) if apr != 0 else ():
        unworkable = unworkable or _UNWORKABLE.get(kind, f'interest of the kind "{kind[:40]}"')
    total, count, each = terms.contract_total, terms.instalments, terms.instalment_amount
    principal, down = terms.principal, terms.down_payment or 0
    terms = terms._replace(apr=apr or None, unworkable=unworkable)
    stated = each * count + (terms.balloon or 0) if each and count else None
    if not apr:
        if principal and total is None and (charge := cells.money("finance_charge")):
            return terms._replace(contract_total=principal + down + charge)
        if total is not None or principal is None:
            return terms
        if stated is not None and stated >= principal + (each or 0):
            # The instalments hold a finance charge, for which no rate is given.
            return terms
        is_net = layout.says("principal", "financed") or (
            stated is not None and abs(stated - principal) < abs(stated - principal + down)
        )
        return terms._replace(contract_total=principal + down * is_net, principal=None)
    lent = principal or (total or 0) - down
    loan = terms._replace(contract_total=None, principal=lent)
    if lent <= 0:
        return terms
    if is_flat and count:
        loan = loan._replace(contract_total=down + round(lent * (1 + loans.rate_of(loan) * count)))
    if total is None:
        return loan
    level = round(loans.exact_payment(loan, count)) * count if count else lent
    repaid = stated or (loan.spread if is_flat else level) + (terms.balloon or 0)
    if principal is None:
        is_stated_in_full = stated is not None and abs(stated - lent) < abs(stated - level)
        return (
            terms if is_stated_in_full or layout.says("contract_total", *_WITH_INTEREST) else loan
        )
    # Beside a principal, a total is the price before interest, or the sum of the payments.
    ways = (
        (principal + down, loan),
        (repaid + down, terms),
        (repaid, terms._replace(contract_total=total + down)),
    )
    return min(ways, key=lambda way: abs(way[0] - total))[1]


def _rate_in(cells: Cells, layout: _PlansLayout, terms: Terms) -> tuple[Decimal | None, str | None]:
    """The yearly rate in percent; or else, in words, what stands in its place."""
    if not (text := cells.text("apr")):
        return None, None
    found = _RATE.fullmatch(text)
    is_interest = (
        terms.principal or layout.is_percent or "%" in text or layout.says("apr", *_OF_A_RATE)
    )
    if not is_interest:
        # A bare "Rate" beside no principal is a price.
        return None, None
    if found is None or not found[1]:
        return None, f'a rate of "{text[:40]}"'
    rate = _number(found[1]) * (100 if layout.rates_are_fractions else 1)
    rate *= 12 if layout.says("apr", "monthly", "month") else 1
    return Decimal(f"{rate.normalize():f}"), None


def _end_by_term(terms: Terms, end: date, cells: Cells, names: NameMap) -> date | None:
    """The term's end date, if it ends the plan early. Mostly it is just the last due date."""
    status = cells.text("system_status")
    if status and _standing_in(status, names) != ENDED:
        return None
    if terms.has_no_end:
        return end
    count = terms.instalments or -(-terms.spread // (terms.instalment_amount or 1))
    return end if (end - terms.first_due).days < (count - 2) * terms.cadence.length else None


def _count_in(cells: Cells, step: Cadence, layout: _PlansLayout) -> int | None:
    """The number of instalments, where a term may be stated in months, weeks or years."""
    text = cells.text("instalments")
    if not text or (cells.text("instalment_amount") and _is_open(text)):
        return None
    length = None if text.isdecimal() else _LENGTH.fullmatch(text)
    unit = unit_in(f"{length[2]} {length[2]}s") if length else layout.term_unit
    if length and words_of(length[2]) in _OF_A_COUNT and 0 < int(length[1]) <= limits.INSTALMENTS:
        return int(length[1])
    if unit not in _UNITS_A_YEAR:
        return cells.instalments()
    count = int(length[1]) if length else cells.instalments()
    a_year = Fraction(12, step.months) if step.months else Fraction(364, step.days)
    instalments = count * (24 if step.twice_monthly else a_year) / Fraction(_UNITS_A_YEAR[unit])
    if instalments.denominator > 1 or not 0 < instalments <= limits.INSTALMENTS:
        cause = f"{count} {unit} is no whole number of {step} instalments"
        raise cells.bad("instalments", BadValue(cause, "Give the number of instalments"))
    return int(instalments)


def _is_open(count: str) -> bool:
    """Whether a term has no end, which systems write as 0, "ongoing" or "until cancelled"."""
    return not any(digit in count for digit in "123456789")


def _standing_in(status: str, names: NameMap) -> str | None:
    return guess_standing((names.codes and names.code("system_status", status)) or status)


def payer_of(cells: Cells) -> str:
    return (
        cells.text("payer_name") or f"{cells.text('first_name')} {cells.text('last_name')}".strip()
    )


def _is_marked_as_ended(cells: Cells, status: str, names: NameMap) -> bool:
    """Whether a row with no end date says that its plan has ended.

    It may have a yes in place of the date; or, with no known status, a reason or "Active: no".
    """
    if ended_on := cells.text("ended_on"):
        return ended_on.isalpha() and cells.flag("ended_on")
    is_inactive = bool(cells.text("active")) and not cells.flag("active")
    return not _standing_in(status, names) and (is_inactive or bool(cells.text("end_reason")))


def system_of(cells: Cells, names: NameMap) -> SystemStanding | None:
    """The servicing system's own figures in a plan's row, or None if it has none."""
    paid = cells.money("system_paid_to_date", signed=True)
    arrears = cells.money("system_arrears", signed=True)
    balance = cells.money("system_balance", signed=True)
    status = cells.text("system_status")
    if not (layout := _layout_of(cells)).is_plain and _is_marked_as_ended(cells, status, names):
        status = ENDED
    if paid is None and arrears is None and balance is None and not status:
        return None
    return SystemStanding(
        place=cells.place,
        paid=paid,
        # Some systems show an account that is ahead as negative arrears.
        arrears=arrears and max(arrears, 0),
        status=status,
        meaning=_standing_in(status, names),
        next_amount=cells.money("next_amount"),
        next_due=cells.day("next_due"),
        balance=balance and balance * (-1 if layout.owes_below_zero else 1),
        balance_may_be_due=layout.balance_may_be_due,
    )
