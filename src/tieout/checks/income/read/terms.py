"""What the labels, headings and titles on a pay stub mean.

The patterns match a whole phrase folded to letters and digits, since OCR drops spaces and some
fonts add them.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from tieout.core.words import fold

Span: TypeAlias = Literal["current", "ytd"]
SPANS: tuple[Span, ...] = ("current", "ytd")


class Meaning(NamedTuple):
    """All that a phrase could be. Where it stands settles which it is."""

    fact: str | None = None
    """The label of a name, date or other detail."""
    total: str | None = None
    """The label of a sum."""
    column: str | None = None
    section: str | None = None
    span: Span | None = None

    @property
    def is_term(self) -> bool:
        return any(self[:-1])


NOTHING = Meaning()


def _any_of(patterns: Mapping[str, str]) -> re.Pattern[str]:
    """The first pattern that matches gives its name, in `lastgroup`."""
    groups = (f"(?P<{name}>{pattern})" for name, pattern in patterns.items())
    return re.compile("|".join(groups), re.VERBOSE)


_PERIOD = r"(for)?(the)?(current)?(pay|payroll|earnings?|reporting|work|check|salary)?"
_UNIT = r"(period|pd|per|week|pp)?"
_NUMBER = r"(no|num|nbr|number|id)"
_WORKER = r"(employees?|emp|ee|associate|worker|teammember|staff|payee)"
_FIRM = r"(employers?|company|business|organi[sz]ation|legalentity)"
_INFORMATION = r"(info|information|details|data)"
_FACTS = _any_of(
    {
        "employee": rf"""{_WORKER}((full|legal)?name(and)?(address|id)?)?|nameofemployee
            |(pay)?(tothe)?orderof|(pay)?tothe(order)?|pa(y|id|yable)to|(deposited)?totheaccountof
            |((earnings|pay)?statement(ofearnings)?|pay(stub|slip))for|preparedfor|issuedto""",
        "employee_block": rf"({_WORKER}|personal(andcheck)?){_INFORMATION}",
        "employer": rf"""{_FIRM}name(and)?(address)?|nameofemployer|(worksite|legal)?employer
            |company|worksite|legalentity|paidby|payer
            |(taxreportingunit|(employing)?agency)(name)?""",
        "employer_block": rf"{_FIRM}{_INFORMATION}",
        "name": r"(full)?name(and)?(address)?|namelastfirst(mi)?",
        "given_name": rf"{_WORKER}?firstname",
        "family_name": rf"{_WORKER}?(last|sur)name",
        "hired": r"(original|latest|last)?hire(d|date|dt)|date(of)?(hired?|joining)|doh",
        "maybe_start": r"from(date)?|start(date)?|begin(ning)?(date)?",
        "maybe_end": r"to(date)?|thru|through|end(ing)?(date)?",
        "start": rf"{_PERIOD}{_UNIT}(beg(in(ning|s)?)?|start(ing|s)?|from)(date|dt|on)?",
        "end": rf"""{_PERIOD}{_UNIT}(end(ing|ed|s)?|thru|through)(date|dt|on)?
            |(pay)?periodto|ppe(date)?|paidthrough""",
        "period": rf"""paydates|datesworked|daterange|{_PERIOD}(period|record|week)
            (s|dates?|covered|range|of|beg(in)?end|startend|fromto)?""",
        "paid": r"""(official)?(pay|payment|check|cheque|chk|chq|ck|advice|deposit
                |issued?|payroll|voucher|warrant|paid|eft|ach|directdeposit){1,2}(date|day|dt)
            |date(paid|issued|payable|of(pay|payment|check|issue|deposit))
            |(paid|issued|deposited)on""",
        "maybe_paid": r"dated?|(statement|(pay)?stub)date|paid|issued",
        "frequency": r"""(pay|payroll|payment|payperiod|period)?(frequency|freq|schedule|cycle)
            |pay(group|basis)|periodtype|payroll(type|area)?""",
        "check_number": rf"""(payroll)?(check|cheque|chk|chq|advice|voucher|warrant|stub|document
            |directdeposit|checkadvice|statement){_NUMBER}""",
        "rate": r"""(base|basic|regular)?payrate|rateofpay|(base|salary)rate
            |(base|regular)?(hourly|annual|monthly|weekly|daily)(base)?(pay)?(rate|salary|wage)""",
        "title": r"""(employee|official|payroll)?
                (earnings?|pay|payroll|wage|salary|leaveandearnings?|earningsandleave)
                (statement|stub|slip|advice)
            |(pay|payroll)?checkstub|statementofearnings(anddeductions)?
            |directdeposit(advice|voucher)""",
        "other": rf"""({_WORKER}|company|employer|file|clock|person|personnel|dept|account|routing
                |tax|batch|soc(ial)?sec(urity)?|ss|phone|bank){_NUMBER}
            |({_WORKER}|company|employer|home|mailing)?address
            |(federal|fed|state|tax|taxable)?(filing|marital|tax)status
            |ssn|f?ein|id|dept|department|division|location|(job)?title|position|phone|email|status
            |exemptions|allowances|companycode|costcenter|businessunit|paytype|paymentmethod
            |designation|grade""",
    }
)

_PAY = r"(pay|payments?|earnings?|earns?|wages?|income|amount|amt|salary|compensation)"
_TAXED = r"(taxable|txbl|subject)"
_BASE = r"(wages?|gross(wages|pay)?|earnings|income|pay)"
_DEDUCTIONS = r"(deductions?|deducts?|deds?|dedns?)(contributions)?"
_BEFORE_TAX = r"(pre|before)(federal)?tax"
_AFTER_TAX = r"(post|after)tax"
_TOTALS = _any_of(
    {
        "social_security_wages": rf"""(soc(ial)?sec(urity)?|ss|oasdi|fica)
            ({_TAXED}?{_BASE}|{_TAXED})""",
        "medicare_wages": rf"medicare({_TAXED}?{_BASE}|{_TAXED})",
        "taxable_wages": rf"""(total)?(fed(eral)?|fit|federalwithholding)?{_TAXED}{_BASE}
            |(your)?(fed(eral)?|fit)({_TAXED}{_BASE}?|wages|gross)(thisperiod(are)?)?""",
        "gross": rf"""(total|your)?gross(cash)?{_PAY}?(total)?|grosstotal{_PAY}
            |totalearnings?|earningstotals?""",
        "earned": rf"""total{_PAY}(?<!amount)|earnings|totalhours(and)?earnings
            |(total|tot)ent(itlements)?|entitle|(total)?gross{_PAY}(before|for|this)\w+""",
        "net": rf"""(total|your)?(net(?!income){_PAY}?|netpa(id|yable)|(net)?takehome(pay)?)
                (amount|total)?
            |net{_PAY}(deposited|paid|due|takehome|(after|for|to)\w+)""",
        "paid_out": r"""(total)?net(check|deposit|income|directdeposit)(amount)?|(pay)?checkamount
            |amount(paid|ofcheck|deposited)|(total)?(direct)?deposit(s|ed)?(amount|total)?
            |totalpaid|(pay)?thisamount|eompay""",
        "withheld": rf"""(total|less)?{_WORKER}?(taxes(withheld)?|withholdings?|withheld
                |({_BEFORE_TAX}|{_AFTER_TAX}|statutory|voluntary|taxes(and)?|tax)?{_DEDUCTIONS})
                (total)?
            |total(tax(withheld)?|deducted|{_BEFORE_TAX}|{_AFTER_TAX}
                |(other|personal){_DEDUCTIONS}|{_DEDUCTIONS}(and)?taxes)
            |taxtotal""",
        "sum": r"(grand)?totals?(amount)?",
    }
)

_HOURS = r"(hours?|hrs?|units?|qty|quantity|days)"
_COLUMNS = _any_of(
    {
        "hours": rf"(total|no|reg|regular)?{_HOURS}(or)?{_HOURS}?(worked|paid)?",
        "rate": r"(pay|hourly|unit|hr)?rate(ofpay|hr|perhour|salary)?|salaryrate",
        # The empty alternative is for a heading that is only its span: "Current", "YTD".
        "amount": r"""(total|employee|ee)?(amount|amt|dollars|earnings?|pay|totals?|value)(usd)?
            |withheld|deducted|""",
        "maybe_amount": r"""wages|gross(pay|earnings|amount)?|(taxes(and)?)?deductions?|tax(es)?
            |employee|ee""",
        "employer": r"(employer|er|company)(amount|paid|contributions?|match)?",
        "balance": r"""(beginning|ending|prior|opening|closing|new)bal(ance)?|(hours)?
            (accrued|used|taken|earned|available|avail|balance|bal|remaining)(hours|balance)?""",
        "ignored": rf"""({_TAXED}|applicable){_BASE}?|(month|quarter)todate|[mq]td(amount)?
            |fiscal(ytd)?|fytd|goal|arrears|adjust(ed|ments?)|retro|prior(period)?|basedon
            |(filing|tax)status|basisofpay|(work)?dates?|(start|begin|end)(date)?|dept
            |department|job|location|shift|week|{_BEFORE_TAX}|multiple|multiplier|factor|percent
            |exemptions|limit""",
        "name": r"""particulars|details|components?|typeof[a-z]{3,10}
            |(pay|earnings?|tax|deductions?|income|hours|benefit|wage)?
                (description|desc|descr|type|code|item|category)s?""",
    }
)

_EXTRA = r"(s|summary|details?|information|info|breakdown|description|type|code|items?|withheld)?"
_SECTIONS = _any_of(
    {
        "employer": rf"""((employer|company|er|agency|government)(paid|provided)?|statepaid)
                (tax(es)?|contributions?|benefits?|{_DEDUCTIONS}|costs?|liabilities)\w{{0,24}}
            |(employer|company)paid|benefitspaidby\w+|paidbyemployer|contributions""",
        "memo": rf"""other(benefits|information)\w*|memos?(entries|items|information|earnings)?
            |(imputed|noncash|nonpaid)(income|earnings|compensation|benefits|items)\w*
            |(taxable|fringe)(benefits|companyitems)|({_TAXED}|w2)wages{_EXTRA}
            |(important)?(notes|messages?)|information|remarks|deferred
            |tax(data|withholdinginformation)""",
        "balances": rf"""(paid)?(timeoff|leave|pto|absence|vacation|sick)\w{{0,9}}?
                (balances?|accruals?|summary|policy|plans?|activity|hours|information|data)\w*
            |(paid)?timeoff|leave|accruals?{_EXTRA}|balances""",
        "deposits": rf"""(netpay|pay|payment|(direct)?deposit|check)?(distributions?|allocations?)
            |((direct)?deposit|bank)({_INFORMATION}|accounts?|summary)|directdeposits?
            |paymentinformation""",
        "adjustments": r"""(netpay|other)?adjustments?(tonetpay)?|(expense)?reimbursements?
            |nontaxable(earnings|reimbursements|pay|income)|additionstonet(pay)?""",
        "pre_tax": rf"""(employee)?{_BEFORE_TAX}({_DEDUCTIONS}|benefits|items|reductions)?{_EXTRA}
            |reductions|deductions(fromgross|{_BEFORE_TAX})""",
        "taxes": rf"""statutory({_DEDUCTIONS})?|(employee|ee|associate|payroll|statutory
            |federal(and)?state)?(tax(es)?(withholdings?|{_DEDUCTIONS})?|withholdings?){_EXTRA}""",
        "deductions": rf"""(employee|ee|associate|payroll|(in)?voluntary|other|misc|mandatory|less
                |benefits?(and)?|taxes(and)?|{_AFTER_TAX})?{_DEDUCTIONS}(and\w+|taxes)?{_EXTRA}
            |{_AFTER_TAX}(items)?|voluntary|others?|garnishments|allotments|(employee)?benefits
            |employee(paidbenefits|contributions)""",
        "earnings": rf"""(employee|gross|other|taxable|regular|additional|supplemental|hours(and)?)?
                (earnings?|income|wages|entitlements|compensation)(and)?(hours)?{_EXTRA}
            |pay(description|code|items?)?|payments|grosspay""",
        "summary": r"(pay|payroll|paycheck|payment|check|statement)?summary|totals",
    }
)

_YTD = r"(calendar|cal)?(ytd|y(ea)?rt[o0]date|totaltodate|cumulative|thisyear)"
_CURRENT = r"(curr?(ent)?(pay)?(period)?|this(pay)?(period|check|cheque|pay|month|week)|^pp$)"
_SPAN = re.compile(
    rf"""((?P<ytd>{_YTD})|{_CURRENT})(?P<rest>.*)
    |(?P<core>.+?)(for)?((?P<ytd_after>{_YTD}|((?<=pay)|(?<=gross))t(o)?d(ate)?)|{_CURRENT})""",
    re.VERBOSE,
)
# Forms number their boxes, and a guide to reading a stub keys its notes to the labels.
_NOTE_MARK = re.compile(
    r"^\(?(\d\d?[a-z]?[.)] ?|[A-Za-z][.)] )(?=[A-Za-z])| ?[(\[](\d\d?|[A-Z])[)\]](?=:?$)"
)
_BARE_NOTE_MARK = re.compile(r"^(\d\d?|[A-Z]) (?=[A-Z])| (\d\d?|[A-Z])(?=:?$)")
_ASIDE = re.compile(r"\s*\((?![^)]*(?:tax|hours|hrs|annual))[^)]*\):?$", re.IGNORECASE)
_LONGEST = 60


@lru_cache(maxsize=8192)
def meaning_of(text: str) -> Meaning:
    text = _NOTE_MARK.sub("", text).replace("#", "no").replace("&", "and")
    meaning = _meaning(fold(text) if len(text) <= _LONGEST else "")
    if not meaning.is_term and " / " in text:
        return meaning_of(text.partition(" / ")[0])  # The rest is its translation.
    if not meaning.is_term and (bare := _BARE_NOTE_MARK.sub("", text)) != text:
        marked = meaning_of(bare)
        # "Week 2" and "8 Hours" mean something else without their numbers.
        counts = marked.fact == "period" and text[-1].isdigit()
        return meaning if counts or marked.column in ("hours", "ignored") else marked
    if meaning.is_term or not (plain := _ASIDE.sub("", text)) or plain == text:
        return meaning
    # "Net Pay (A - B)" is net pay, but "Gross Pay (taxable)" and "Earnings (hours)" are not pay.
    total = meaning_of(plain)
    return total if total.total in ("gross", "net", "withheld") else meaning


def _meaning(folded: str) -> Meaning:
    if not folded:
        return NOTHING
    if folded == "period":
        return Meaning(fact="period", column="amount", span="current")
    span, core = _without_span(folded)
    return Meaning(
        _name(_FACTS, folded),
        _name(_TOTALS, core),
        _name(_COLUMNS, core),
        _name(_SECTIONS, core) if core != "pay" or not span else None,
        span,
    )


def _without_span(folded: str) -> tuple[Span | None, str]:
    found = _SPAN.fullmatch(folded)
    if not found:
        return None, folded
    span: Span = "ytd" if found["ytd"] or found["ytd_after"] else "current"
    return span, found["core"] or found["rest"]


def _name(patterns: re.Pattern[str], folded: str) -> str | None:
    found = patterns.fullmatch(folded)
    return found and found.lastgroup
