"""Puts a stub's figures together, each choice checked against the others."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from tieout.checks.income.classes import deduction_class
from tieout.checks.income.read import deductions, earnings, totals
from tieout.checks.income.read.deductions import Withholding
from tieout.checks.income.read.lines import total_of
from tieout.checks.income.read.sorting import Piles
from tieout.checks.income.read.totals import Candidate, ChosenTotal
from tieout.checks.income.records import Amounts, Cited, Stub
from tieout.checks.income.statement import READ_FIELDS, evidence_of
from tieout.core.names import NameMap
from tieout.layout.vocabulary import SPANS, Span

_MOST_NET_TO_GROSS = Decimal("1.5")
# Pay is 69 times its Medicare tax, and more where some of it is untaxed.
_MOST_GROSS_TO_MEDICARE = 250


def with_figures(stub: Stub, piles: Piles, names: NameMap) -> Stub:
    """The stub with its totals, earnings and deductions, and any doubts about them."""
    grosses = {span: totals.gross_candidates(piles, span) for span in SPANS}
    pay = earnings.settle_pay(piles, {span: totals.worth_of(grosses[span]) for span in SPANS})
    gross, net = _gross_and_net(piles, pay, "current", grosses["current"])
    ytd_gross, ytd_net = _gross_and_net(piles, pay, "ytd", grosses["ytd"], (gross, net))
    gross, net, ytd_gross = _in_proportion(gross, net, ytd_gross)
    gross, net = (_unless_it_dwarfs_its_tax(total, piles) for total in (gross, net))
    gap = _gap(gross, net)
    withholding = deductions.settle_withholding(piles, pay.outside, gap)
    withheld = Amounts(
        _withheld(piles, withholding, "current", gap),
        _withheld(piles, withholding, "ytd", _gap(ytd_gross, ytd_net)),
    )
    choices = {"gross_pay": gross, "net_pay": net, "ytd_gross_pay": ytd_gross}
    doubts = {name: choice.doubt for name, choice in choices.items() if choice.doubt}
    printed = {
        s: c.chosen.value for s, c in zip(SPANS, (gross, ytd_gross), strict=True) if c.chosen
    }
    # Lines that add up to a figure which was then withdrawn are borne out by nothing.
    withdrawn = {s for s, c in zip(SPANS, (gross, ytd_gross), strict=True) if c.doubt}
    if gross.chosen and total_of(pay.lines, "ytd") == gross.chosen.value != printed.get("ytd"):
        withdrawn.add("ytd")
    doubts |= earnings.doubts_about(pay._replace(tied=pay.tied - withdrawn), printed, names)
    if doubt := _doubt_about_deductions(withholding, gap, withheld.current):
        doubts["deductions"] = doubt
    used = {line.label for line in withholding.deductions + withholding.adjustments}
    unused = pay.outside + piles["memo"] + piles["adjustments"] + piles["deductions"]
    return replace(
        stub,
        gross=Amounts(gross.cited, ytd_gross.cited),
        net=Amounts(net.cited, ytd_net.cited),
        social_security_wages=totals.named_total(piles, "social_security_wages"),
        medicare_wages=totals.named_total(piles, "medicare_wages"),
        withheld=withheld,
        earnings=earnings.earnings_of(pay, names),
        deductions=deductions.deductions_of(withholding),
        adjustments=deductions.side_amounts_of(withholding.adjustments),
        employer_paid=deductions.side_amounts_of(
            [e for e in piles["employer"] if e.label not in used]
        ),
        memos=deductions.side_amounts_of([line for line in unused if line.label not in used]),
        doubts={**stub.doubts, **doubts},
        unconfirmed=frozenset(_unconfirmed(choices, pay, names, doubts) if stub.ocr else ()),
    )


def _unconfirmed(
    choices: Mapping[str, ChosenTotal], pay: earnings.Pay, names: NameMap, doubts: Collection[str]
) -> Iterator[str]:
    """The fields that no sum or second printing bears out."""
    for name, choice in choices.items():
        if choice.chosen and not (choice.confirmed or choice.repeated):
            yield name
    for line in pay.lines if "ytd" not in pay.tied else ():
        name = f"ytd_{earnings.class_of(line, names)}_pay"
        # In a year's first pay, the period's figure bears the year's out.
        if (
            line.amount("ytd") not in (None, line.amount("current"))
            and name in READ_FIELDS
            and name not in doubts
        ):
            yield name


def _gross_and_net(
    piles: Piles,
    pay: earnings.Pay,
    span: Span,
    grosses: list[Candidate],
    this_period: tuple[ChosenTotal, ChosenTotal] | None = None,
) -> tuple[ChosenTotal, ChosenTotal]:
    """Chooses a span's gross and net pay. For the year, `this_period` has those already chosen."""
    nets = totals.net_candidates(piles, span)
    if this_period is not None:
        grosses, nets = _for_the_year(grosses, this_period[0]), _for_the_year(nets, this_period[1])
    listed = deductions.as_listed(piles)
    gaps = {listed.total(span), listed.withheld(span), *totals.printed_withholdings(piles, span)}
    gaps.discard(Decimal(0))
    earned = total_of(pay.lines, span)
    grosses = [one for one in grosses if not one.line.borrowed or one.value * 2 > (earned or 0)]
    gross = totals.choose(
        grosses, lambda value: (value == earned) + any(value - n.value in gaps for n in nets)
    )
    unlabelled = totals.unlabelled_candidates(piles, span)
    taken = [total.chosen.cell for total in this_period or () if total.chosen]
    unlabelled = [one for one in unlabelled if one.cell not in taken]
    if gross == ChosenTotal() and pay.lines[1:]:
        gross = totals.choose(unlabelled, lambda value: value == earned)
    start = gross.chosen.value if gross.chosen else earned
    if start is None:
        return gross, totals.choose(nets, lambda _: 0)

    def leads_to(value: Decimal) -> bool:
        return start - value in gaps

    # A figure that stands under "YTD" and is more than this period's gross is the year's.
    nets = [net for net in nets if span in net.line.roles or net.value <= start]
    # Where the pay goes to a bank, the check itself is printed as nothing.
    net = totals.choose(
        [one for one in nets if one.value or not start or leads_to(one.value)], leads_to
    )
    if net == ChosenTotal():
        net = totals.choose(unlabelled, leads_to)
    if net == ChosenTotal() and any(not one.value for one in nets):
        net = ChosenTotal(doubt="it is printed as 0.00, which is not what the deductions leave")
    return gross, net


def _for_the_year(candidates: list[Candidate], this_period: ChosenTotal) -> list[Candidate]:
    """The year's candidates, less those that are this period's figure, whose line is favoured."""
    current = this_period.chosen
    if current is None:
        return [
            one
            for one in candidates
            if len(one.line.numbers) > 1 or one.line.meaning.span or one.line.title
        ]
    return [
        one._replace(trust=one.trust + (one.line is current.line))
        for one in candidates
        if one.value != current.value or _is_the_first_pay(one)
    ]


def _is_the_first_pay(candidate: Candidate) -> bool:
    """Whether its line shows that the year's figure is meant, though it equals this period's."""
    line = candidate.line
    if line.amount("current") == candidate.value and line.roles["current"] is not candidate.cell:
        return True
    return "ytd" in (line.meaning.span, line.title and line.title.meaning.span)


def _in_proportion(
    gross: ChosenTotal, net: ChosenTotal, ytd_gross: ChosenTotal
) -> tuple[ChosenTotal, ChosenTotal, ChosenTotal]:
    """Withdraws figures that no sum confirms and that cannot both be right."""
    if not net.confirmed and _exceeds(net, gross, _MOST_NET_TO_GROSS):
        net = ChosenTotal(doubt="the figure read as net pay is far above the one read as gross pay")
        gross = gross if gross.confirmed else net
    is_sure = ytd_gross.confirmed and ytd_gross.chosen and not ytd_gross.chosen.line.borrowed
    if not is_sure and _exceeds(gross, ytd_gross, 1):
        ytd_gross = ChosenTotal(
            doubt="the figure read for the year is below this period's gross pay"
        )
    return gross, net, ytd_gross


def _unless_it_dwarfs_its_tax(total: ChosenTotal, piles: Piles) -> ChosenTotal:
    """Withdraws a figure that no sum confirms, and that the tax shows to be for a longer time."""
    if total.chosen is None or total.confirmed:
        return total
    lines = (line for line in piles["deductions"] if deduction_class(line.name) == "medicare")
    tax = abs(total_of(lines, "current") or Decimal(0))
    if total.chosen.value > tax * _MOST_GROSS_TO_MEDICARE > 0:
        return ChosenTotal(doubt="the figure read is far too large for this period's Medicare tax")
    return total


def _exceeds(part: ChosenTotal, whole: ChosenTotal, times: Decimal | int) -> bool:
    """Whether `part` is over `times` the whole. A whole of zero may be right, and is let pass."""
    if part.chosen is None or whole.chosen is None:
        return False
    return part.chosen.value > whole.chosen.value * times > 0


def _gap(gross: ChosenTotal, net: ChosenTotal) -> Decimal | None:
    return gross.chosen.value - net.chosen.value if gross.chosen and net.chosen else None


def _withheld(
    piles: Piles, withholding: Withholding, span: Span, gap: Decimal | None
) -> Cited[Decimal] | None:
    """The printed totals, added up in the way that the lines, or gross and net, bear out."""
    printed = totals.printed_withholdings(piles, span)
    lines = withholding.withheld(span)
    added = lines - withholding.total(span)
    for amount in (lines, None if gap is None else gap + added):
        if amount is not None and amount in printed:
            return Cited(amount, evidence_of(*(one.cited for one in printed[amount])))
    return None


def _doubt_about_deductions(
    withholding: Withholding, gap: Decimal | None, printed: Cited[Decimal] | None
) -> str | None:
    if gap is None or withholding.total("current") == gap:
        return None
    if printed is not None:
        agrees = printed.value == withholding.withheld("current")
        return None if agrees else "the totals lead from gross to net, but not every line was found"
    for line in withholding.deductions:
        cell = line.roles.get("current")
        if cell is not None and not line.grid.is_legible(cell):
            return f'OCR is unsure of "{cell.text}" for {line.name}'
        if not line.placed and len(line.numbers) > 2:
            return f"no heading shows which figure on the line {line.name} is which"
    return None if withholding.deductions else "no tax or deduction was found"
