"""What the name of a person or of an employer looks like, and what an address does."""

import re

from tieout.checks.income.read.terms import vocabulary_of
from tieout.checks.income.records import Cited
from tieout.core.words import fold
from tieout.layout.grid import NEXT_LINE, Cell, PageGrid

_FLAGS = re.VERBOSE | re.IGNORECASE
LEGAL_FORM = re.compile(
    r"""\w[ ,]+(inc|incorporated|l\.?l\.?[cp]|ltd|corp|corporation|pllc|plc)\b\.?
    |\w[ ,]+(limited|co|company|l\.?p|p\.?c)\.?(?=$|,)""",
    _FLAGS,
)
BANK = re.compile(r"\b(bank|credit\ union|n\.a|wells\ fargo|chase)\b", _FLAGS)
STREET = re.compile(
    r"""\d{1,6}[a-z]?,?\ ?(\d+(st|nd|rd|th)\b|[a-z]{2}|[nsew]\b)|p\.?\ ?o\.?\ ?box
    |(suite|ste|apt|unit)\b\.?\ ?\#?\d|one\ \w+\ (plaza|way|drive|street|place|center)""",
    _FLAGS,
)
TOWN = re.compile(
    r"[A-Za-z .'-]+(,\ ?[A-Za-z ]{2,14}|[ .][A-Z]{2})[ ,.]+\d{5}|[A-Za-z .'-]+,\ [A-Z]{2}$"
)
EMPLOYEE_DETAIL = re.compile(
    r"""(emp(loyee)?|ee|pers(on|onnel)?|associate|worker|badge|staff|clock)\W*(id|no|num|\#)
    |emp(l|loyee)?\W+\d{3}|id\W+\d{4}|ssn|soc(ial)?\W*sec\w*\W*(no|num|\#)|[x*]{3}-[x*]{2}""",
    _FLAGS,
)
_ORGANISATION = re.compile(
    r"""\b(university|college|schools?|district|hospital|clinic|medical|health\w*|cent(er|re)|group
    |services?|systems?|solutions|industries|enterprises?|holdings|partners|associates|tech\w*
    |(city|state|town|commonwealth|department|office|board)\ of|county|authority|agency|institute
    |foundation|church\ of|(baptist|methodist|catholic|lutheran|community|first\ \w+)\ church
    |restaurants?|cafe|grill|market|stores?|retail|logistics|construction
    |consulting|manufacturing|staffing|airlines|motors|foods|bakery|labs?|international|company
    |supply|transport\w*|trucking|communications|studios?|hotels?|works|government|academy|care
    |living|hospitality|nursery|brewing|roofing|freight|analytics|financial|insurance|realty|farms?
    |energy|pharmacy|transit|security|resort|software|products|management|engineering|nursing
    |dental|auto|plumbing|electric|landscaping|cleaning|diner|coffee|pizza|grocery|shop|salon)\b
    |&""",
    _FLAGS,
)
_STUB_WORDS = re.compile(
    r"""\b(statements?|stubs?|pay(roll|check|stub|slip|ment|able)?|earnings?|deductions?
    |tax(es|able)?
    |deposit\w*|che(ck|que)s?|void|negotiable|signature|amount|dollars|totals?|summary|status|single
    |married|exempt\w*|hourly|salar\w+|(bi|semi)?\W?(weekly|monthly)|period|date|hours|rate
    |number|information|details|address|advice|year|ytd|confidential|notes?|message|balance|account
    |copy|your|this|how|paid|form|ssn|id|name|x{3,}|n/a|www|com|adp|paychex|gusto|paylocity|paycom|paycor
    |page\ \d|itemized|intuit|quickbooks|workday|ceridian|dayforce)\b|@""",
    _FLAGS,
)
_NOT_A_PERSON = re.compile(
    r"""\b(mortgage|lending|bank|loans?|verification|employment|questions|purposes?
    |manager|engineer|associate|specialist|assistant|analyst|director|sales|time|office
    |resources|co(mp|n)troller|treasurer|governor|department|street|avenue|road|suite
    |document|only|training|location|download|print|pdf|view|log\ ?out)\b""",
    _FLAGS,
)
_DEPARTMENT = re.compile(
    r"""((office|department|division)\ of\ )?
    (human\ resources?|personnel|finance|accounting|payroll)
    (\ (office|department|dept|division|services))?\.?""",
    _FLAGS,
)
_PAYROLL_OFFICE = re.compile(r"(?<=\w)\ payroll\ (services|office|department|division)$", _FLAGS)
_PERSON = re.compile(r"[^\W\d_][\w.'’-]*(?:(?:, ?| )[^\W\d_][\w.'’-]*){1,4}")
_TRAILING = re.compile(
    r"""\s*(?:[,(\#•·-]\s*|\s)(?:ID\b|\#|\d{2,}|[A-Z]{1,3}-?\d{3,}|[xX*]{3}
    |(?i:ssn\b|(?:ss|emp)\ ?\#|soc(?:ial)?\.?\ sec\w*\.?\ (?:no|num|\#))).*$|\ [•·]\ .*$""",
    re.VERBOSE,
)
_LEADING_ID = re.compile(r"^(?:#?[A-Z]{0,3}-?\d{3,} ?- ?|(?=\w*\d)[A-Z\d]{3,} - )(?=[^\W\d])")
_ID = re.compile(r"#?[A-Z]{0,6}-?\d{2,}[A-Z]?")
_UP_TO_A_NUMBER = re.compile(r"^.*\d{4}\w? (?=\S+ \S+ \S)")
_LEADING_NUMBER = re.compile(r"^\d{4,} (?=\w+,? \w)")
_GREETING = re.compile(r"^(?:hello|hi|dear|welcome),? ", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"""^(\w+\ ){0,3}(stub|statement|payslip|earnings|income|wages|employment|verification|report)
    \ (of|for|from)\ (?=(?-i:[A-ZÀ-Þ]))""",
    _FLAGS,
)
_PLACEHOLDER = re.compile(r"(?:(?:first|last|middle|sur|m\.?i?|name)\W*){2,}", _FLAGS)
_WHOLE_STREET = re.compile(r"\d+(\ \w+){1,3}\ (st|ave|rd|ct|dr|ln|blvd)\b", _FLAGS)
OFFICER = re.compile(r"(state|city|county)\ (co(mp|n)troller|treasurer)|governor", _FLAGS)
# The commonest given names in the United States. They only tell which of two names is a person's.
_GIVEN_NAME = re.compile(
    r"""\b(james|john|robert|michael|william|david|richard|joseph|thomas|charles|christopher|daniel
    |matthew|anthony|mark|donald|steven|paul|andrew|joshua|kenneth|kevin|brian|george|timothy|jason
    |edward|jeffrey|ryan|jacob|eric|jonathan|justin|scott|brandon|benjamin|samuel|alex|alexander
    |peter|jack|joe|bob|tom|mike|chris|jose|juan|luis|carlos|mary|patricia|jennifer|linda|elizabeth
    |barbara|susan|jessica|sarah|karen|lisa|nancy|betty|sandra|margaret|ashley|kimberly|emily|donna
    |michelle|carol|amanda|melissa|deborah|stephanie|rebecca|laura|amy|angela|anna|emma|nicole|maria
    |rachel|jane|sally|alice|olivia|sophia|ana)\b""",
    _FLAGS,
)
_CODE = re.compile(r"[^\sa-z]+$|[A-Z\d]{2,6} - ")
_CREDIT = re.compile(r"\b(by|copyright|(19|20)\d\d|software|data\ processing)\b", _FLAGS)
_LEGIBLE = 0.5
_MOST_WORDS = 10
_MOST_SMALL_WORDS = 3
_SHORTEST = 3


def name_in(cell: Cell, *, labelled: bool = False) -> str | None:
    """The name that a cell may hold, without any number or address that shares the cell.

    Under a label that says whose it is, a name may have a word that stubs use, such as "Total".
    """
    text = _LEAD_IN.sub("", _GREETING.sub("", _LEADING_ID.sub("", cell.text)))
    if cell.before and cell.before.meaning.fact == "employee":
        text = _LEADING_NUMBER.sub("", text) if not _WHOLE_STREET.match(text) else text
    if not cell.is_wording or cell.confidence < _LEGIBLE or text.endswith(":"):
        return None
    if _PLACEHOLDER.fullmatch(text) or _WHOLE_STREET.match(text):
        return None
    legal = LEGAL_FORM.search(text)
    if not legal and (STREET.match(text) or TOWN.match(text)):
        return None
    kept = legal.end() if legal else 0
    rest = "" if legal and _STUB_WORDS.search(text, kept) else _TRAILING.sub("", text[kept:])
    words = (text[:kept] + rest).split()
    name = " ".join(words).rstrip(",;")
    if (
        (_STUB_WORDS.search(_PAYROLL_OFFICE.sub("", name)) and not (legal or labelled))
        or cell.meaning.is_term
        or vocabulary_of("stub").meaning_of(name).is_term
    ):
        return None
    is_prose = len(words) > _MOST_WORDS or sum(word.islower() for word in words) > _MOST_SMALL_WORDS
    return name if len(name) >= _SHORTEST and not (is_prose or is_department(name)) else None


def up_to_legal_form(name: str) -> str:
    """A firm's name without what follows "LLC" or precedes a long number.

    In text that has lost its columns, those words stood in other columns.
    """
    legal = LEGAL_FORM.search(name)
    return _UP_TO_A_NUMBER.sub("", name[: legal.end()]) if legal else name


def is_code(name: str) -> bool:
    """Whether it looks like a payroll's own short name for a company: "HPL", "HPL - Harbor"."""
    return _CODE.match(name) is not None and not is_organisation(name)


def is_an_id(cell: Cell) -> bool:
    return _ID.fullmatch(cell.text) is not None


def is_department(name: str) -> bool:
    return _DEPARTMENT.fullmatch(name) is not None


def could_be_person(name: str) -> bool:
    """Whether nothing rules a person out: a mask, a legal form or a digit."""
    masked = len(set(fold(name))) < _SHORTEST
    return not (masked or LEGAL_FORM.search(name) or any(map(str.isdigit, name)))


def is_person(name: str) -> bool:
    """Whether it has the shape of a person's name, and no word of a firm's or a job's."""
    shaped = _PERSON.fullmatch(name) is not None and could_be_person(name)
    return shaped and not is_organisation(name) and not _NOT_A_PERSON.search(name)


def has_given_name(name: str) -> bool:
    return _GIVEN_NAME.search(name) is not None and "'s" not in name.lower()


def is_credit(name: str) -> bool:
    """Whether it names who made the stub or runs the payroll, as the small print does."""
    return bool(_CREDIT.search(name) or _STUB_WORDS.search(name))


def is_organisation(name: str) -> bool:
    return bool(LEGAL_FORM.search(name) or _ORGANISATION.search(name))


def street_under(grid: PageGrid, name: Cell) -> Cited[str] | None:
    street = grid.below(name, NEXT_LINE)
    if street is None or not STREET.match(street.text):
        return None
    return Cited(street.text, grid.cite(street))
