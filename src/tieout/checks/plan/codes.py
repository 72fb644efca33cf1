"""The everyday words for statuses, cadences and items."""

import re
from functools import lru_cache

from tieout.checks.plan.records import (
    DOWN_PAYMENT,
    FAILED,
    FEE,
    FEE_ITEM,
    PENDING,
    REFUND,
    REVERSED,
    SEMIMONTHLY,
    SETTLED,
    Cadence,
)
from tieout.core.errors import BadValue
from tieout.core.words import fold

LAPSED, FEE_DUE, IN_ARREARS, AHEAD, CURRENT = VERDICTS = (
    "LAPSED",
    "FEE-DUE",
    "IN-ARREARS",
    "AHEAD",
    "CURRENT",
)
# Many systems know only these two.
LATE, NOT_LATE = "late", "not-late"
ENDED = "ended"
LATE_STANDINGS = frozenset((LAPSED, FEE_DUE, IN_ARREARS, LATE))


def _by_word(words: dict[str, str]) -> dict[str, str]:
    return {fold(w): meaning for meaning, group in words.items() for w in (meaning, *group.split())}


_ROW_WORDS = {
    SETTLED: "posted paid cleared complete completed succeeded success successful received applied"
    " confirmed paid_out captured collected banked booked reconciled processed allocated ok",
    REVERSED: "returned bounced nsf dishonoured dishonored unpaid recalled charged_back chargeback"
    " refunded return returned_unpaid rtn",
    FAILED: "declined rejected cancelled canceled void voided stopped failure unsuccessful"
    " customer_approval_denied",
    PENDING: "submitted scheduled processing in_progress in_transit uncleared unsettled authorised"
    " authorized pending_submission pending_customer_approval",
    FEE: "assessed late_fee fee_assessed penalty",
    REFUND: "reversal",
}
_STANDING_WORDS = {
    LAPSED: "defaulted default in_default",
    FEE_DUE: "late_fee_due",
    IN_ARREARS: "arrears",
    AHEAD: "paid_ahead in_advance prepaid in_credit",
    CURRENT: "",
    LATE: "overdue past_due delinquent behind",
    NOT_LATE: "up_to_date good_standing in_good_standing on_track on_time ok paid paid_off"
    " paid_in_full settled complete completed",
    ENDED: "cancelled canceled terminated withdrawn closed left resigned expired",
}
ROW_MEANINGS = tuple(_ROW_WORDS)
STANDING_MEANINGS = tuple(_STANDING_WORDS)
_ROWS = _by_word(_ROW_WORDS)
_STANDINGS = _by_word(_STANDING_WORDS)

_CADENCES = {
    **dict.fromkeys(("weekly", "week", "wkly", "w"), Cadence(0, 7)),
    **dict.fromkeys(("fortnightly", "fortnight", "biweekly", "everyotherweek"), Cadence(0, 14)),
    **dict.fromkeys(("monthly", "month", "mthly", "m", "calendarmonth"), Cadence(1, 0)),
    **dict.fromkeys(("quarterly", "quarter", "qtrly", "q"), Cadence(3, 0)),
    **dict.fromkeys(("halfyearly", "semiannual", "semiannually"), Cadence(6, 0)),
    **dict.fromkeys(("yearly", "year", "annual", "annually"), Cadence(12, 0)),
    **dict.fromkeys(("semimonthly", "twicemonthly", "twiceamonth", "halfmonthly"), SEMIMONTHLY),
    **dict.fromkeys(("daily", "day"), Cadence(0, 1)),
}
_NUMBERS = {"two": 2, "three": 3, "four": 4, "six": 6}
_STEP = re.compile(rf"([1-9]\d{{0,2}}|{'|'.join(_NUMBERS)})(day|week|month)(?:s|ly)?")
_EVERY = re.compile(r"^(?:every|each|per)")
_ITEM = re.compile(
    r"(?P<down>down|dep(?:osit)?\b|dp\b)|(?P<fee>(?:late )?fees?\b)"
    r"|(?:inst[a-z]*\.?|payment)?\s*(?:#|no\.?)?\s*(?P<number>\d{1,4})(?:\.0+)?"
    r"(?!\d|[-/.]\w+[-/.]\d\d|\.\d|(?<=\d{4})[-/]| (?!and)[a-z]{3,9} \d{4})",
    re.IGNORECASE,
)


def guess_row(status: str) -> str | None:
    """What a ledger status means. A blank one counts."""
    word = fold(status)
    return _ROWS.get(word) if word else SETTLED


def guess_standing(status: str) -> str | None:
    return _STANDINGS.get(fold(status))


def guess_cadence(text: str) -> str | None:
    try:
        return str(parse_cadence(text))
    except BadValue:
        return None


@lru_cache(maxsize=256)
def parse_cadence(text: str) -> Cadence:
    word = fold(text)
    step = _EVERY.sub("", word)
    if cadence := _CADENCES.get(word) or _CADENCES.get(step):
        return cadence
    if found := _STEP.fullmatch(step):
        count, unit = _NUMBERS.get(found[1]) or int(found[1]), found[2]
        return Cadence(count, 0) if unit == "month" else Cadence(0, count * _CADENCES[unit].days)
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
