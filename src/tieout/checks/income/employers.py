"""Whether two spellings name the same employer."""

import re

from tieout.core.words import fold, spelling_ratio

_COMPANY_FILLER = frozenset(
    (
        *("the", "and", "of", "inc", "incorporated", "llc", "llp", "lp", "pllc", "pc", "plc"),
        *("ltd", "limited", "co", "company", "corp", "corporation"),
    )
)
# Two names that agree this closely differ by a misread letter.
_ALMOST_EXACTLY = 0.92


def employer_words(spelling: str) -> list[str]:
    words = [word for word in map(fold, re.split(r"[\s,/-]+", spelling)) if word]
    return [word for word in words if word not in _COMPANY_FILLER] or words


def same_employer(one: str, other: str) -> bool:
    """Whether two names are one employer's. It is generous, or one job's pay would count twice.

    It allows for legal endings, a name cut short, short forms, initials and a misread letter.
    """
    short, long = sorted(map(employer_words, (one, other)), key=len)
    if not short:
        return False
    if short == ["".join(word[0] for word in long)]:
        return True
    if len(short[0]) > 2 and all(_abbreviates(x, y) for x, y in zip(short, long, strict=False)):
        return True
    return spelling_ratio("".join(short), "".join(long)) >= _ALMOST_EXACTLY


def _abbreviates(one: str, other: str) -> bool:
    """Whether either word is short for the other, as Mfg is for Manufacturing."""
    short, long = sorted((one, other), key=len)
    letters = iter(long)
    contracted = not set(short[1:]) & set("aeiou") and all(letter in letters for letter in short)
    return short[0] == long[0] and (long.startswith(short) or contracted)
