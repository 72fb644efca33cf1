"""Lets one reading serve all the notes that differ only in a serial number."""

import re
from functools import lru_cache

from tieout.core.questions import LABELS, RECEIPT, Question, Reading
from tieout.readers.figures import find_figures

_SERIAL = re.compile(r"(?<![\d.,$£€])\d{4,}(?![.,]?\d)")
_ANY_SERIAL = "12345"
_DIGIT = re.compile(r"\d")
_DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)


def stock_question(question: Question) -> Question | None:
    """One question for all receipts with this wording. None where figures or ids could matter."""
    note, amount = question.note, question.amount
    if question.kind != RECEIPT or question.other_ids:
        return None
    if question.subject in note or (question.owner and question.owner in note):
        return None
    if _DIGIT.search(note):
        if _DIGIT.search(_SERIAL.sub("", note)) or f"{amount or 0:.0f}" in _SERIAL.findall(note):
            return None
        note = _SERIAL.sub(_ANY_SERIAL, note)
    # The shapes of the ids stay, since they tell which words are other ids.
    subject, owner = (
        name.translate(_DIGITS_AS_ZERO) for name in (question.subject, question.owner)
    )
    return _question(subject, note, owner)


def stands_for_all(reading: Reading) -> bool:
    """Whether the reading of a stock question holds whatever the serial numbers were."""
    is_quiet = reading.sure and reading.answer.label == LABELS[RECEIPT][0] and not reading.set_aside
    return is_quiet or _ANY_SERIAL not in reading.question.note


@lru_cache(maxsize=4096)
def _question(subject: str, note: str, owner: str) -> Question | None:
    question = Question(RECEIPT, subject, note, owner)
    # "Refunded twenty dollars" is part of one receipt, and the whole of another.
    figures = find_figures(question)
    return None if any(note[f.start : f.end] != _ANY_SERIAL for f in figures) else question
