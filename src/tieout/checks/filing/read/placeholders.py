"""Tells real values from the stand-ins that people and systems put where there is none."""

import re
from datetime import date

from tieout.core.words import fold
from tieout.intake.formats import is_blank

STAND_IN_BIRTHS = frozenset((date(1900, 1, 1), date(1901, 1, 1)))
SHORTEST_CARD = 3
TIN_DIGITS = 9

_STAND_IN = re.compile(
    r"|unk|unknown|none|null|na|nil|tbd|tba|pending|missing|blank|refused|declined|illegible"
    r"|onfile|knowncustomer|same|seeabove|x{2,}|0+"
    r"|not(?:captured|stated|given|provided|recorded|known|available|applicable|obtained|supplied"
    r"|onfile|collected|entered|specified|shown)"
)
_NOBODY = re.compile(
    r"(?:anon|anonymous|guest|unrated|uncarded|unidentified|unknown|unnamed|walk(?:in|up)|cash|non"
    r"|no(?:card|id|name|account|acct)|no[tn](?:carded|rated)|refused(?:name|id)?|namerefused|public|house"
    r"|j(?:ohn|ane)?doe|doej(?:ohn|ane)|self|nc)(?:patron|player|customer|guest|member)?"
)
_FOR_THE_UNCARDED = re.compile(r"(?:un|non|not|no)(?:rated|card)|walk(?:in|up)|house(?:acc|card)")
_LABEL = re.compile(r"(unk|unknown|[a-z]+?)(?:male|female|[mf])?\d{1,3}")
_MASKED = re.compile(r"(?i)\*\*|xxx|##|••")
_RUNS = "01234567890 9876543210"

# No SSN begins 000 or 666, or has 00 or 0000 as a later part. A 9 in front may be an ITIN.
_NEVER_ISSUED = re.compile(r"(?:000|666)\d{6}|[0-8]\d\d(?:00\d{4}|\d\d0000)|078051120|219099999")

is_po_box = re.compile(
    r"(?i)\W*(?:(?:p\W{0,2}o\W{0,2}|post(?:al|\s+office)?\s+)?(?:box|drawer)|p\W?o\W?b)\W*\d"
).match
has_figure = re.compile(r"[1-9]").search
# Some lists keep only the end of a number.
_LAST_DIGITS = 4


def is_stated(text: str) -> bool:
    """Whether this is a value, and not a blank or a way of saying that there is none."""
    return bool(has_figure(text)) or not (is_blank(text) or _STAND_IN.fullmatch(fold(text)))


def is_yes(text: str) -> bool:
    return fold(text) in ("y", "yes", "x", "true", "t", "1")


def is_marked(text: str) -> bool:
    """Whether a cell such as "Voided By" is set: by a yes, a name, a date or a reason."""
    return is_stated(text) and fold(text) not in ("n", "no", "false", "f")


def is_stated_number(text: str) -> bool:
    """Whether the text has a digit, and is more than one character repeated."""
    compact = fold(text)
    return len(set(compact)) > 1 and any(map(str.isdigit, compact))


def is_masked(text: str) -> bool:
    return bool(_MASKED.search(text))


def is_real_number(text: str) -> bool:
    """Whether an ID or tax number can tell two people apart."""
    is_run = len(compact := fold(text)) > _LAST_DIGITS and compact in _RUNS
    return is_stated_number(text) and not is_run and not is_masked(text)


def names_a_patron(text: str) -> bool:
    """Whether the text may be a card or a name, and is no stand-in such as "Walk-in"."""
    return bool(has_figure(text)) or (is_stated(text) and not _NOBODY.fullmatch(fold(text)))


def is_label(text: str) -> bool:
    """Whether this is what the floor calls one stranger for a day, such as "John Doe 2"."""
    found = _LABEL.fullmatch(fold(text)) if text[:2].isalpha() else None
    return bool(found and (found[1] == "unk" or _NOBODY.fullmatch(found[1])))


def is_for_the_uncarded(name: str) -> bool:
    """Whether a record's name, such as "Unrated Player", stands for all play with no card."""
    return bool(_FOR_THE_UNCARDED.match(fold(name))) and not names_a_patron(name)


def is_impossible_ssn(text: str) -> bool:
    """Whether no US taxpayer can have this number. A masked or foreign one cannot be judged."""
    digits = fold(text)
    if not digits.isdecimal() or is_masked(text):
        return False
    # A spreadsheet drops leading zeros, and some lists keep only the last four digits.
    if text.isdecimal() and len(text) in (TIN_DIGITS - 2, TIN_DIGITS - 1):
        digits = digits.zfill(TIN_DIGITS)
    if len(digits) != TIN_DIGITS:
        return _LAST_DIGITS < len(digits) < TIN_DIGITS
    return digits in _RUNS or bool(_NEVER_ISSUED.fullmatch(digits))
