"""Mends the labels that OCR has misspelt: "Total Eamings", "Date Pald"."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from tieout.layout.vocabulary import PaperVocabulary

_WORD = re.compile(r"[A-Za-z][A-Za-z01]{3,}")
_YTD = re.compile(r"\bY[TIl17][DO0RB]\b")
_ALIKE = 0.75
_SURE = 0.97


def respelled(
    text: str, confidence: float, vocabulary: PaperVocabulary, *, labels_an_amount: bool
) -> str:
    """The phrase with the vocabulary's words put right. What may be a name is left as read."""
    if vocabulary.meaning_of(text).is_term:
        return text
    mended = _WORD.sub(lambda word: _nearest(word[0], vocabulary.words), _YTD.sub("YTD", text))
    if confidence >= _SURE and " " not in text:
        return text
    is_doubtful_label = labels_an_amount and confidence < _SURE
    return mended if is_doubtful_label or vocabulary.meaning_of(mended).is_term else text


@lru_cache(maxsize=4096)
def _nearest(word: str, known_words: tuple[str, ...]) -> str:
    """The one known word that it resembles. "Employss" is like two, and stays as it is."""
    # OCR swaps and splits letters, but does not add a syllable.
    lower = word.lower()
    near = [one for one in known_words if one[0] == lower[0] and abs(len(one) - len(word)) <= 1]
    likeness = {known: SequenceMatcher(None, lower, known).ratio() for known in near}
    best = [known for known in near if likeness[known] == max(likeness.values()) >= _ALIKE]
    if len(best) != 1 or best[0] == lower:
        return word
    return best[0].upper() if word.isupper() else best[0].title()
