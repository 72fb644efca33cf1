"""The everyday words for statuses, types, cadences and items, and what a reference is."""

import re
import tomllib
from collections.abc import Mapping, Set
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from tieout.checks.plan.records import (
    DOWN_PAYMENT,
    FEE_ITEM,
    SEMIMONTHLY,
    SETTLED,
    Cadence,
)
from tieout.core.errors import BadValue
from tieout.core.words import fold
from tieout.intake.dates import dates_in
from tieout.tables.words import ALARMS, QUALIFIERS, CodeNames, may_be_short_for, phrases, words_of

LAPSED, FEE_DUE, IN_ARREARS, AHEAD, CURRENT = VERDICTS = (
    "LAPSED",
    "FEE-DUE",
    "IN-ARREARS",
    "AHEAD",
    "CURRENT",
)
# Many systems know only these two.
LATE, NOT_LATE = "late", "not-late"
ENDED, PAID_OFF = "ended", "paid-off"
LATE_STANDINGS = frozenset((LAPSED, FEE_DUE, IN_ARREARS, LATE))


_NAMES = tomllib.loads(Path(__file__).with_name("codes.toml").read_text(encoding="utf-8"))
ROW_MEANINGS, STANDING_MEANINGS, TYPE_MEANINGS, SIDE_MEANINGS, CADENCE_MEANINGS = (
    tuple(_NAMES[column]) for column in ("status", "standing", "type", "side", "cadence")
)
_ROWS, _STANDINGS, TYPES, _METHODS, _SIDES, _CADENCE_NAMES = (
    CodeNames.of(_NAMES[column])
    for column in ("status", "standing", "type", "method", "side", "cadence")
)
LABELS = {table: phrases(words) for table, words in _NAMES["labels"].items()}
_INTEREST, INTEREST_MEANINGS = CodeNames.of(_NAMES["interest"]), tuple(_NAMES["interest"])
# "Credit card" holds no credit, and "direct debit" no debit.
_TYPES_AND_METHODS = CodeNames({**TYPES.names, **dict.fromkeys(_METHODS.names, "payment")})
_ABOUT_A_ROW = frozenset(_NAMES["idle_words"]["status"].split())
STILL_STANDING = frozenset(_NAMES["idle_words"]["standing"].split())
WENT_THROUGH = phrases(_NAMES["idle_words"]["went_through"])
_COLLECTIONS = frozenset(_NAMES["idle_words"]["collection"].split())
_PAID_FOR = frozenset(words_of(_NAMES["idle_words"]["paid_for"]))
_OF_EXTRA_FEES = frozenset(_NAMES["idle_words"]["extra_fee"].split())
_OF_CHARGING = frozenset(words_of(_NAMES["idle_words"]["of_charging"]))
_BILLED = frozenset(words_of(_NAMES["no_money"]["billed"]))
_TENDERS = frozenset(("check", "ach", "eft", "wire"))
_NO_MONEY, _UNPAID = (
    CodeNames.of({"no money": _NAMES["no_money"][n]}) for n in ("phrases", "unpaid")
)
SHORT_TENDERS = frozenset(_NAMES["short_codes"]["tenders"].split())
SHORT_STATES = frozenset(_NAMES["short_codes"]["states"].split())
_WAIVED = frozenset(("waiver", "waived", "credit", "credits", "courtesy"))
_TYPE_WORDS = frozenset(word for name in _TYPES_AND_METHODS.names for word in name.split())
_NO_PAYMENT = [name for name, kind in TYPES.names.items() if kind != "payment" and " " not in name]
# A processor may give each row its status as its type.
_TYPE_OF_STATUS = {"failed": "void", "reversed": "reversal"}
_LONGEST_LABEL = 40
# With these a memo only mentions a credit: "after sibling discount".
_OF_A_PAYMENT = QUALIFIERS | {"after", "before", "applied", "rate", "pending", "requested", "minus"}
_TWO_DAYS = re.compile(
    r"(?i)\b(\d\d?)(?:st|nd|rd|th)? ?(?:and|&|/|\+|,) ?(?:the )?"
    r"(?:(\d\d?)(?:st|nd|rd|th)?\b|last|eom)"
)
_TWICE_A_MONTH = re.compile(
    r"(?:2x|2times|twice|2)(?:a|per|each)mo(?:nth)?|(?:2x|x2)mo(?:nth(?:ly)?)?"
)
_RETURN_CODE = re.compile(r"(?<=\W)R\d\d\b")
_CAPTURED = re.compile(r"(?i)(?:auth\w*|w/|with|and|auto\w*)[\W_]*capture")
_REASON = re.compile(r"(?: [-–] |: | \().*")
_LAST_DAY = 31
# Stripe's and GoCardless's ids for one payment. Any other reference may be a mandate's or a
# customer's, which rightly comes round with every instalment.
_PAYMENT_ID = re.compile(r"(?:pi|ch|py|txn)_\w+|PM[0-9A-Z]{6,}")
_SERIES = re.compile(r"[a-z]{2,3}_|PM(?=[0-9A-Z]{6})")
_BY_HAND = re.compile(r"(?i)cash|che(?:que|ck)s?\b(?<!echeck)(?<!e-check)|chq|money ?order")
_CADENCES = {
    "daily": Cadence(0, 1),
    "weekly": Cadence(0, 7),
    "fortnightly": Cadence(0, 14),
    "semimonthly": SEMIMONTHLY,
    "monthly": Cadence(1, 0),
    "quarterly": Cadence(3, 0),
    "half-yearly": Cadence(6, 0),
    "yearly": Cadence(12, 0),
}
_TIMES_A_YEAR = re.compile(r"(\d\d)(?:x|times)?(?:a|per)?(?:yr|year|annum|pays)")
_BY_TIMES_A_YEAR = {12: "monthly", 24: "semimonthly", 26: "fortnightly", 52: "weekly"}
_NUMBERS = {"two": 2, "three": 3, "four": 4, "six": 6}
_STEP = re.compile(rf"([1-9]\d{{0,2}}|{'|'.join(_NUMBERS)})(day|week|month|wk|mo|mth|w|m)(?:s|ly)?")
_DUE_DAY = re.compile(r"(?i)\s*\(.*\)$|\s+on\s.*|\s+(?:payments?|instal+ments?|billing|plan)$")
_COUNTED = re.compile(r"(?i)([1-9]\d{0,2}) +((?:week|month)ly) +(?:payments|instal+ments)")
_SUM = r"[$€£] ?\d[\d,.]*|\d[\d,]*\.\d\d"
_TIMES = r"(?P<instalments>[1-9]\d{0,2}) ?(?:[x×@]|(?:payments|pmts|instal+ments) (?:of|at|@))"
_LASTING = r"(?:,? (?:[x×] ?|for )(?P<instalments>[1-9]\d{0,2}(?: [a-z]+)?))?"
_TERMS = (
    re.compile(rf"(?i){_TIMES} ?(?P<instalment_amount>{_SUM}|\d+)[ ,/]+(?:a )?(?P<cadence>.+)"),
    re.compile(
        rf"(?i)(?P<instalment_amount>{_SUM}|\d\d+(?= ?/| (?:per|a|every) ))[ /]+(?:a )?"
        rf"(?P<cadence>.+?){_LASTING}"
    ),
    re.compile(rf"(?i)(?P<cadence>\D+?)[ ,:@-]+(?P<instalment_amount>{_SUM}){_LASTING}"),
    re.compile(
        r"(?i)(?P<instalments>[1-9]\d{0,2}) (?P<cadence>\S+) (?:payments|pmts|instal+ments) of "
        rf"(?P<instalment_amount>{_SUM}|\d+)"
    ),
)
# "4 weekly" is a step, and "50 weekly" a sum or a count.
_LONGEST_STEP = 13
_EVERY = re.compile(r"^(?:every|each|per)")
_ITEM = re.compile(
    r"(?P<down>down|dep(?:osit)?\b|dp\b)|(?P<fee>(?:late )?fees?\b)"
    r"|(?:inst[a-z]*\.?|payment)?\s*(?:#|no\.?)?\s*(?P<number>\d{1,4})(?:\.0+)?"
    r"(?!\d|[-/.]\w+[-/.]\d\d|\.\d|(?<=\d{4})[-/]| (?!and)[a-z]{3,9} \d{4})",
    re.IGNORECASE,
)


def guess_row(status: str) -> str | None:
    """What a ledger status means. A blank one counts."""
    if not fold(status):
        return SETTLED
    if guess_method(status):
        # A "bank draft" is not one that is yet to be posted.
        return _ROWS.whole(status)
    # "Returned - NSF" and "Payment failed" say one thing; "not cleared" says the opposite.
    words = words_of(_RETURN_CODE.sub("returned", status))
    meanings = {_ROWS.whole(word) for word in words if word not in _ABOUT_A_ROW}
    return _ROWS.whole(status) or (meanings.pop() if len(meanings) == 1 else None)


@lru_cache(maxsize=256)
def guess_standing(status: str) -> str | None:
    """A status that opens with an ending, as "Cancelled - moved away" does, is one."""
    first = " ".join(words_of(status)[:1])
    return _STANDINGS.whole(status) or (ENDED if _STANDINGS.whole(first) == ENDED else None)


@lru_cache(maxsize=4096)
def names_a_credit(text: str) -> bool:
    """Whether a few words say only that. A bare "credit" may be a card, or a side of the ledger."""
    words = words_of(text) if len(text) <= _LONGEST_LABEL else ()
    is_aside = not _OF_A_PAYMENT.isdisjoint(words) or words in (("credit",), ("credits",))
    return bool(words) and not is_aside and _TYPES_AND_METHODS.within(text) == ["credit"]


@lru_cache(maxsize=4096)
def guess_type(text: str) -> str | None:
    """What kind of row a type names. A way of paying is a payment."""
    found = _TYPES_AND_METHODS.within(text)
    if is_credit_of_fees(text) and _WAIVED.isdisjoint(words_of(text)):
        return "credit"
    if found == ["hold"] and _CAPTURED.search(text):
        return "payment"
    if "reversal" in found and names_an_extra_fee(text):
        return "fee"
    # In "Returned - mandate cancelled" the rest is only the reason.
    if _TYPES_AND_METHODS.within(_REASON.sub("", text)) == ["reversal"] and "fee" not in found:
        return "reversal"
    kind = TYPES.whole(text) or next((kind for kind in TYPE_MEANINGS if kind in found), None)
    kind = kind or _TYPE_OF_STATUS.get(_ROWS.whole(text) or "")
    # "PMT REV" and "DISC CHECK" name a payment, and may be anything but.
    others = (word for word in words_of(text) if word not in _TYPE_WORDS)
    return (
        None
        if kind == "payment" and any(may_be_short_for(word, _NO_PAYMENT) for word in others)
        else kind
    )


def names_a_payment(text: str) -> bool:
    """Whether a payment or a way of paying is among the things that it names."""
    return "payment" in _TYPES_AND_METHODS.within(text)


def may_matter_as_a_code(code: str) -> bool:
    """Whether it may be short for a mishap, whatever the description beside it says."""
    return any(word in SHORT_STATES or may_be_short_for(word, ALARMS) for word in words_of(code))


def names_a_bill(method: str) -> bool:
    """Whether a way of paying only says that the payer was billed."""
    return not _BILLED.isdisjoint(words_of(method)) and not names_a_payment(method)


def type_among(text: str, other_words: Set[str]) -> str | None:
    """What a type means that only the ledger's other types settle."""
    beside: Mapping[str, str] = _NAMES["type_beside"].get(" ".join(words_of(text)), {})
    return next((kind for word, kind in beside.items() if word in other_words), None)


def is_credit_of_fees(text: str) -> bool:
    """Whether it names a credit and a bare "fee", which to a school is the tuition itself."""
    rest = [word for word in words_of(text) if word not in ("fee", "fees")]
    is_bare = len(rest) < len(words_of(text)) and _OF_EXTRA_FEES.isdisjoint({*rest} - {"credit"})
    return is_bare and _TYPES_AND_METHODS.within(" ".join(rest)) == ["credit"]


@lru_cache(maxsize=4096)
def names_an_extra_fee(text: str) -> bool:
    """Whether a few words say only that, as "late fee" and "card surcharge" do."""
    words = set(words_of(text)) - _OF_CHARGING if len(text) <= _LONGEST_LABEL else set()
    noun = words - _OF_EXTRA_FEES
    if noun == {"charge"}:
        # A card charge is a payment.
        is_for_a_return = "check" in words and not words.isdisjoint(("return", "returned"))
        return is_for_a_return or not words.isdisjoint(("late", "nsf", "admin", "service"))
    return noun in ({"surcharge"}, {"penalty"}) or (noun == {"fee"} and noun < words)


def is_collection(text: str) -> bool:
    """Whether a processor would call a payment so, where a ledger means an invoice by it."""
    return _COLLECTIONS.issuperset(words_of(text))


def are_collection_codes(types: Set[str]) -> bool:
    """Whether all of a table's types are one clearing system's codes for a debit."""
    systems = map(str.split, _NAMES["collection_codes"].values())
    return any(own[0] in types and types <= {*own} for own in systems)


def names_what_is_paid_for(text: str) -> bool:
    return bool(text) and _PAID_FOR.issuperset(words_of(text))


def purposes_in(text: str) -> frozenset[str]:
    """Its words that say what a plan's money is for."""
    return _PAID_FOR.intersection(words_of(text))


def guess_interest(text: str) -> str | None:
    return next(iter(_INTEREST.within(text)), None)


def guess_method(text: str) -> str | None:
    return _METHODS.whole(text)


def short_tenders(texts: Set[str]) -> set[str]:
    """Codes such as VI and MC. One alone may be anything, so most must be ways of paying."""
    short = {text for text in texts if fold(text) in SHORT_TENDERS}
    ways = short.union(filter(guess_method, texts))
    unknown = {text for text in texts - ways if text and not guess_type(text)}
    return short if len(ways) > max(len(unknown), 1) else set()


def may_be_no_money(text: str) -> bool:
    """Whether a few words name something that is booked as a payment is, such as barter."""
    # A "payment on account" is money, and a sale "on account" none.
    is_paid = "account" in words_of(text) and guess_type(text) == "payment"
    return len(text) <= _LONGEST_LABEL and bool(_NO_MONEY.within(text)) and not is_paid


def may_be_unpaid(type: str) -> bool:
    """Whether a type that names a payment also casts doubt on it, as "Missed Payment" does."""
    words = words_of(type)
    states = {_ROWS.whole(word) for word in words if word not in ("scheduled", "draft")}
    is_lost = not states <= {None, SETTLED} or not ALARMS.isdisjoint(words)
    return not TYPES.whole(type) and (
        is_lost or (bool(_UNPAID.within(type)) and "past" not in words)
    )


def names_a_tender(memo: str) -> bool:
    """Whether it names a check or a transfer. A "monthly draft" or a "gift card" may be charged."""
    return not _TENDERS.isdisjoint(words_of(memo))


def is_by_hand(method: str) -> bool:
    """Whether the payer brought or posted the money, and so was not charged."""
    return _BY_HAND.search(method) is not None


def is_payment_id(reference: str) -> bool:
    return _PAYMENT_ID.fullmatch(reference) is not None


def series_of(reference: str) -> str:
    """The kind of a processor's id: "ch_", "pi_", "PM"."""
    found = _SERIES.match(reference)
    return found[0] if found else ""


def guess_side(text: str) -> str | None:
    return _SIDES.whole(text)


def guess_cadence(text: str) -> str | None:
    try:
        return str(parse_cadence(terms_in(text).get("cadence", text)))
    except BadValue:
        return None


@lru_cache(maxsize=4096)
def terms_in(text: str) -> Mapping[str, str]:
    """By column, what a cell such as "$100 weekly" or "6 x 50.00 monthly" states."""
    is_pace = text[:1].isdigit() and _TIMES_A_YEAR.fullmatch(fold(text))
    forms = _TERMS if len(text) <= _LONGEST_LABEL * 2 and not is_pace else ()
    for found in filter(None, (form.fullmatch(text) for form in forms)):
        with suppress(BadValue):
            parse_cadence(found["cadence"])
            return {name: value for name, value in found.groupdict().items() if value}
    return {}


def twice_monthly_in(text: str) -> Cadence | None:
    """The cadence of a text that names two days of the month: "5th and 20th"."""
    days = _TWO_DAYS.search(text)
    if not days or dates_in(text) or text.replace("/", "").isdigit():
        return None
    first, second = int(days[1]), int(days[2] or _LAST_DAY)
    # "26/27" is a season.
    are_days = 0 < first < second - 1 < _LAST_DAY
    return SEMIMONTHLY._replace(on_days=(first, second)) if are_days else None


def counted_cadence(text: str) -> tuple[int, Cadence] | None:
    """How many "6 monthly payments" are, and how often, unless one falls every six months."""
    found = _COUNTED.fullmatch(text)
    return (int(found[1]), parse_cadence(found[2])) if found else None


def possible_cadences(text: str) -> list[Cadence]:
    """What a word may mean that does not say for itself, as "bi-monthly" does not."""
    if counted := counted_cadence(text):
        count, cadence = counted
        stretched = Cadence(months=count * cadence.months, days=count * cadence.days)
        return list(dict.fromkeys((cadence, stretched)))
    return list(map(parse_cadence, _NAMES["open_cadence"].get(fold(text), ())))


@lru_cache(maxsize=256)
def parse_cadence(text: str) -> Cadence:
    if on_days := twice_monthly_in(text):
        return on_days
    if _COUNTED.fullmatch(text):
        raise BadValue(
            f'"{text}" may say how many payments there are, or how far apart',
            "Name its cadence with --map",
        )
    if (times := _TIMES_A_YEAR.fullmatch(fold(text))) and int(times[1]) in _BY_TIMES_A_YEAR:
        return _CADENCES[_BY_TIMES_A_YEAR[int(times[1])]]
    if _TWICE_A_MONTH.fullmatch(fold(text)):
        return SEMIMONTHLY
    plain = _DUE_DAY.sub("", text)
    step = _EVERY.sub("", fold(plain))
    if name := _CADENCE_NAMES.whole(plain) or _CADENCE_NAMES.whole(step):
        return _CADENCES[name]
    if (found := _STEP.fullmatch(step)) and not re.search(_SUM, plain):
        count, unit = _NUMBERS.get(found[1]) or int(found[1]), found[2][0]
        if count <= _LONGEST_STEP or not step.endswith("ly"):
            days = count * (7 if unit == "w" else 1)
            return Cadence(count, 0) if unit == "m" else Cadence(0, days)
    raise BadValue(
        f'"{text[:60]}" is not a cadence',
        'Use weekly, fortnightly, monthly, quarterly or "every N days", or name it with --map',
    )


@lru_cache(maxsize=4096)
def first_item(text: str) -> int | None:
    """The first item that a cell names: "DOWN", "3", "3, 4", "instalment 3", "FEE"."""
    found = _ITEM.match(text)
    if found is None:
        return None
    if found["number"]:
        return int(found["number"])
    return FEE_ITEM if found["fee"] else DOWN_PAYMENT
