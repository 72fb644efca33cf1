"""Rewrites each id in a note as the part that it plays, since ids mean nothing to a reader."""

import re
from functools import lru_cache

from tieout.core.questions import ACCOUNT, RECEIPT, Question

THIS_RECEIPT = "this receipt"
OTHER_RECEIPT = "another receipt"
THIS_PLAN = "this plan"
OTHER_PLAN = "another plan"

# An id stands alone: "1200" is none in "$1200", "1200.50" or "1200-03-01".
_STARTS = r"(?<![\w$£€])(?<!\d[.,/-])"
_ENDS = r"(?!\w|[.,/-]\d)"
_DIGIT = re.compile(r"\d")
_SHORTEST_SERIAL = 4


def with_roles(question: Question) -> str:
    """The note, with "RCP-0310" as "this receipt", "PLN-0099" as "another plan", and so on."""
    if question.kind not in (RECEIPT, ACCOUNT):
        return question.note
    receipt = question.subject if question.kind == RECEIPT else ""
    plan = question.owner if question.kind == RECEIPT else question.subject
    note = question.note
    known = [(receipt, THIS_RECEIPT), (plan, THIS_PLAN)]
    known += [(other, OTHER_RECEIPT) for other in question.other_ids]
    # The longest goes first, since a receipt's id may begin with its plan's.
    for name, role in sorted(known, key=lambda pair: -len(pair[0])):
        if _is_distinctive(name) and name.casefold() in note.casefold():
            note = _replaced(note, name, role)
    for name, role in ((plan, OTHER_PLAN), (receipt, OTHER_RECEIPT)):
        if pattern := _lookalikes(_DIGIT.sub("0", name)):
            note = pattern.sub(role, note)
    return note


def other_row(question: Question) -> str | None:
    """The other row that the note is about, where it names exactly one."""
    return question.other_ids[0] if len(question.other_ids) == 1 else None


def _replaced(note: str, name: str, role: str) -> str:
    own = name.casefold()
    return _ids_of_shape(_DIGIT.sub("0", name)).sub(
        lambda found: role if found[0].casefold() == own else found[0], note
    )


@lru_cache(maxsize=256)
def _ids_of_shape(shape: str) -> re.Pattern[str]:
    """A pattern for every id of one shape. Compiling one for each id would be slow."""
    return re.compile(_STARTS + re.escape(shape).replace("0", r"\d") + _ENDS, re.IGNORECASE)


def _is_distinctive(name: str) -> bool:
    """Whether an id could not be mistaken for a count, a small amount or a word."""
    return len(name) >= _SHORTEST_SERIAL if name.isdigit() else len(name) > 1 and not name.isalpha()


@lru_cache(maxsize=256)
def _lookalikes(shape: str) -> re.Pattern[str] | None:
    """A pattern for other ids of the same series.

    None for bare numbers, and for an id as short as "R1", which would match the return code "R01".
    """
    if "00" not in shape or len(shape) < _SHORTEST_SERIAL or not any(map(str.isalpha, shape)):
        return None
    series = re.sub("0+", lambda run: rf"\d{{{min(len(run[0]), 3)},}}", re.escape(shape))
    return re.compile(_STARTS + series + _ENDS, re.IGNORECASE)
