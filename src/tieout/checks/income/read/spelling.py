"""Mends the labels that OCR has misspelt: "Total Eamings", "Date Pald"."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from tieout.checks.income.read.terms import meaning_of

_WORDS = (
    *("earnings", "gross", "total", "totals", "current", "period", "amount", "hours", "rate"),
    *("description", "deductions", "taxes", "taxable", "wages", "benefits", "employer", "employee"),
    *("name", "date", "paid", "check", "ending", "beginning", "year", "week", "statement"),
    *("regular", "salary", "hourly", "overtime", "holiday", "vacation", "bonus", "commission"),
    *("federal", "state", "social", "security", "medicare", "medical", "withholding", "income"),
)
_WORD = re.compile(r"[A-Za-z]{4,}")
_YTD = re.compile(r"\bY[TIl17][DO0RB]\b")
_ALIKE = 0.75
_SURE = 0.97


def respelled(text: str, confidence: float, *, labels_an_amount: bool) -> str:
    """The phrase with its stub words put right. What may be a name is left as it was read."""
    if confidence >= _SURE or meaning_of(text).is_term:
        return text
    mended = _WORD.sub(lambda word: _nearest(word[0]), _YTD.sub("YTD", text))
    return mended if labels_an_amount or meaning_of(mended).is_term else text


@lru_cache(maxsize=4096)
def _nearest(word: str) -> str:
    """The one stub word that it is like. "Employss" is like two, and stays as it is."""
    # OCR swaps and splits letters, but does not add a syllable.
    lower = word.lower()
    near = [known for known in _WORDS if known[0] == lower[0] and abs(len(known) - len(word)) <= 1]
    likeness = {known: SequenceMatcher(None, lower, known).ratio() for known in near}
    best = [known for known in near if likeness[known] == max(likeness.values()) >= _ALIKE]
    if len(best) != 1 or best[0] == lower:
        return word
    return best[0].upper() if word.isupper() else best[0].title()
