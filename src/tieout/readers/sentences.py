"""Splits a note into sentences."""

import re

_BREAK = re.compile(r"[.!?]+[\"'”’)\]]*\s+|(?<=[a-z]{2})[.!?](?=[A-Z])|\n\s*(?=[A-Z])")
# Bank notes are full of abbreviations, and their writers rarely start a sentence with a capital.
_ABBREVIATION = re.compile(
    r"(?:^|[\s(])(?:[a-z]|(?:[a-z]\.)+[a-z]|mrs?|ms|dr|st|prof|ref|acc|acct|inst|approx|eff|incl"
    r"|amt|pmts?|chq|cust|dept|vs|rs)\.\s+$",
    re.IGNORECASE,
)
_BEFORE_A_NUMBER = re.compile(
    r"\b(?:nos?|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.\s+$", re.I
)
_LOOK_BACK = 16
_CHANGE_OF_CASE = re.compile(r"(?<=[A-Za-z\d])\s+(?=[A-Z][a-z])|(?<=[a-z])\s+(?=[A-Z]{2})")


def split_sentences(note: str) -> list[str]:
    """The note's sentences, each exactly as it stands there."""
    sentences = []
    start = 0
    for match in _BREAK.finditer(note):
        end = match.end()
        tail = note[max(0, end - _LOOK_BACK) : end]
        if _ABBREVIATION.search(tail):
            continue
        if note[end : end + 1].isdigit() and _BEFORE_A_NUMBER.search(tail):
            continue
        sentences.append(note[start:end].strip())
        start = end
    return [sentence for sentence in (*sentences, note[start:].strip()) if sentence]


def split_run_on(sentence: str) -> list[str]:
    """The sentence cut wherever a capital suggests a missing full stop. Names are cut off too."""
    return _CHANGE_OF_CASE.split(sentence)
