"""The everyday words for statuses, types and items, and the kinds of reference."""

import re
import tomllib
from collections.abc import Mapping, Set
from functools import lru_cache
from pathlib import Path

from tieout.checks.plan.records import (
    DOWN_PAYMENT,
    FEE_ITEM,
    SETTLED,
)
from tieout.core.words import fold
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


NAMES = tomllib.loads(Path(__file__).with_name("codes.toml").read_text(encoding="utf-8"))
ROW_MEANINGS, STANDING_MEANINGS, TYPE_MEANINGS, SIDE_MEANINGS = (
    tuple(NAMES[column]) for column in ("status", "standing", "type", "side")
)
_ROWS, _STANDINGS, TYPES, _METHODS, _SIDES = (
    CodeNames.of(NAMES[column]) for column in ("status", "standing", "type", "method", "side")
)
LABELS = {table: phrases(words) for table, words in NAMES["labels"].items()}
_INTEREST, INTEREST_MEANINGS = CodeNames.of(NAMES["interest"]), tuple(NAMES["interest"])
# "Credit card" holds no credit, and "direct debit" no debit.
_TYPES_AND_METHODS = CodeNames({**TYPES.names, **dict.fromkeys(_METHODS.names, "payment")})
_ABOUT_A_ROW = frozenset(NAMES["idle_words"]["status"].split())
STILL_STANDING = frozenset(NAMES["idle_words"]["standing"].split())
WENT_THROUGH = phrases(NAMES["idle_words"]["went_through"])
_COLLECTIONS = frozenset(NAMES["idle_words"]["collection"].split())
_PAID_FOR = frozenset(words_of(NAMES["idle_words"]["paid_for"]))
_OF_EXTRA_FEES = frozenset(NAMES["idle_words"]["extra_fee"].split())
_OF_CHARGING = frozenset(words_of(NAMES["idle_words"]["of_charging"]))
_BILLED = frozenset(words_of(NAMES["no_money"]["billed"]))
_TENDERS = frozenset(("check", "ach", "eft", "wire"))
_NO_MONEY, _UNPAID = (
    CodeNames.of({"no money": NAMES["no_money"][n]}) for n in ("phrases", "unpaid")
)
SHORT_TENDERS = frozenset(NAMES["short_codes"]["tenders"].split())
SHORT_STATES = frozenset(NAMES["short_codes"]["states"].split())
_WAIVED = frozenset(("waiver", "waived", "credit", "credits", "courtesy"))
_TYPE_WORDS = frozenset(word for name in _TYPES_AND_METHODS.names for word in name.split())
_NO_PAYMENT = [name for name, kind in TYPES.names.items() if kind != "payment" and " " not in name]
# A processor may give each row its status as its type.
_TYPE_OF_STATUS = {"failed": "void", "reversed": "reversal"}
_LONGEST_LABEL = 40
# With these a memo only mentions a credit: "after sibling discount".
_OF_A_PAYMENT = QUALIFIERS | {"after", "before", "applied", "rate", "pending", "requested", "minus"}
_RETURN_CODE = re.compile(r"(?<=\W)R\d\d\b")
_CAPTURED = re.compile(r"(?i)(?:auth\w*|w/|with|and|auto\w*)[\W_]*capture")
_REASON = re.compile(r"(?: [-–] |: | \().*")
# Stripe's and GoCardless's ids for one payment. Any other reference may be a mandate's or a
# customer's, which rightly comes round with every instalment.
_PAYMENT_ID = re.compile(r"(?:pi|ch|py|txn)_\w+|PM[0-9A-Z]{6,}")
_SERIES = re.compile(r"[a-z]{2,3}_|PM(?=[0-9A-Z]{6})")
_BY_HAND = re.compile(r"(?i)cash|che(?:que|ck)s?\b(?<!echeck)(?<!e-check)|chq|money ?order")
_ITEM = re.compile(
    r"(?P<down>down|dep(?:osit)?\b|dp\b)|(?P<fee>(?:late )?fees?\b)"
    r"|(?:inst[a-z]*\.?|payment)?\s*(?:#|no\.?)?\s*(?P<number>\d{1,4})(?:\.0+)?"
    r"(?!\d|[-/.]\w+[-/.]\d\d|\.\d|(?<=\d{4})[-/]| (?!and)[a-z]{3,9} \d{4})",
    re.IGNORECASE,
)


@lru_cache(maxsize=256)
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
    """What a plan's status means. One that opens with an ending ("Cancelled - moved") is one."""
    first = " ".join(words_of(status)[:1])
    return _STANDINGS.whole(status) or (ENDED if _STANDINGS.whole(first) == ENDED else None)


@lru_cache(maxsize=4096)
def names_a_credit(text: str) -> bool:
    """Whether a short text names only a credit. A bare "credit" may be a card or a side."""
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
    """Whether the text names a payment or a way of paying, among other things or not."""
    return "payment" in _TYPES_AND_METHODS.within(text)


def may_matter_as_a_code(code: str) -> bool:
    """Whether a code may be short for a mishap, whatever the description beside it says."""
    return any(word in SHORT_STATES or may_be_short_for(word, ALARMS) for word in words_of(code))


def names_a_bill(method: str) -> bool:
    """Whether a way of paying only says that the payer was billed."""
    return not _BILLED.isdisjoint(words_of(method)) and not names_a_payment(method)


def type_among(text: str, other_words: Set[str]) -> str | None:
    """What a type means beside the ledger's other types. None where they settle nothing."""
    beside: Mapping[str, str] = NAMES["type_beside"].get(" ".join(words_of(text)), {})
    return next((kind for word, kind in beside.items() if word in other_words), None)


def is_credit_of_fees(text: str) -> bool:
    """Whether the text names a credit and a bare "fee", which to a school is the tuition."""
    rest = [word for word in words_of(text) if word not in ("fee", "fees")]
    is_bare = len(rest) < len(words_of(text)) and _OF_EXTRA_FEES.isdisjoint({*rest} - {"credit"})
    return is_bare and _TYPES_AND_METHODS.within(" ".join(rest)) == ["credit"]


@lru_cache(maxsize=4096)
def names_an_extra_fee(text: str) -> bool:
    """Whether a short text names only a fee on top of the plan, such as "late fee"."""
    words = set(words_of(text)) - _OF_CHARGING if len(text) <= _LONGEST_LABEL else set()
    noun = words - _OF_EXTRA_FEES
    if noun == {"charge"}:
        # A card charge is a payment.
        is_for_a_return = "check" in words and not words.isdisjoint(("return", "returned"))
        return is_for_a_return or not words.isdisjoint(("late", "nsf", "admin", "service"))
    return noun in ({"surcharge"}, {"penalty"}) or (noun == {"fee"} and noun < words)


def is_collection(text: str) -> bool:
    """Whether the text is a processor's word for a payment, such as "sale".

    A ledger means an invoice by the same words.
    """
    return _COLLECTIONS.issuperset(words_of(text))


def are_collection_codes(types: Set[str]) -> bool:
    """Whether all of a table's types are one clearing system's codes for a debit."""
    systems = map(str.split, NAMES["collection_codes"].values())
    return any(own[0] in types and types <= {*own} for own in systems)


def names_what_is_paid_for(text: str) -> bool:
    return bool(text) and _PAID_FOR.issuperset(words_of(text))


def purposes_in(text: str) -> frozenset[str]:
    """The words of the text that say what a plan's money is for, such as "tuition"."""
    return _PAID_FOR.intersection(words_of(text))


def guess_interest(text: str) -> str | None:
    return next(iter(_INTEREST.within(text)), None)


def guess_method(text: str) -> str | None:
    return _METHODS.whole(text)


def short_tenders(texts: Set[str]) -> set[str]:
    """The codes such as VI and MC, provided that most of the texts are ways of paying."""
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
    """Whether a memo names a check or a transfer. A "draft" or a "gift card" may be a charge."""
    return not _TENDERS.isdisjoint(words_of(memo))


def is_by_hand(method: str) -> bool:
    """Whether the payer brought or posted the money, and so was not charged."""
    return _BY_HAND.search(method) is not None


def is_payment_id(reference: str) -> bool:
    return _PAYMENT_ID.fullmatch(reference) is not None


def series_of(reference: str) -> str:
    """The prefix that shows the kind of a processor's id: "ch_", "pi_", "PM". Or else blank."""
    found = _SERIES.match(reference)
    return found[0] if found else ""


def guess_side(text: str) -> str | None:
    return _SIDES.whole(text)


@lru_cache(maxsize=4096)
def first_item(text: str) -> int | None:
    """The first item that a cell names: "DOWN", "3", "3, 4", "instalment 3", "FEE"."""
    found = _ITEM.match(text)
    if found is None:
        return None
    if found["number"]:
        return int(found["number"])
    return FEE_ITEM if found["fee"] else DOWN_PAYMENT
