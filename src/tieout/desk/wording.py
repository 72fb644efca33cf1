"""Rewords tieout's messages for a page: no command, no flag, and no name with underscores."""

import re
from collections.abc import Collection
from functools import cache
from typing import Literal, TypeAlias

from tieout.desk.surveys import table_specs
from tieout.report.display import label

Page: TypeAlias = Literal["map", "rules", "options"]

OPTION_NAMES = {
    "as_at": "As at",
    "covers": "Exports cover",
    "date_order": "Date order",
    "decimal_mark": "Decimal mark",
    "encoding": "Encoding",
    "password": "PDF password",
    "patterns": "Confidential list",
}

_FLAGS = "|".join(name.replace("_", "-") for name in OPTION_NAMES)
_VALUE = r"""(?: (?:dmy|mdy|FROM\.\.TO|"[.,]"))?"""
_OPTION = re.compile(rf"--({_FLAGS})\b{_VALUE}(?: or --\1{_VALUE})?")
_SETTING = re.compile(r"--set \w+\.([\w.]+)=")
_MAP = re.compile(r"--map\b|`tieout map\b|\b(?:in|with) a map\b")
_MAP_PAGE = "The Map page shows what each column was taken for, to confirm or correct."
# A sentence ends at a stop before a space, so not inside "plan.tolerance".
_COMMAND_SENTENCE = re.compile(
    r"(?:(?<=\. )|^)(?:[^.]|\.(?! ))*`tieout [^`]*`(?:[^.]|\.(?! ))*\.? ?"
)
_PHRASES = {
    r"--map\b": "the Map page",
    r"\b(?:in|with) a map\b": "on the Map page",
    r"--list \S+ writes the whole list as CSV\.": "",
    r"--schema FILE": "the other files",
    r",? with --workspace NAME": "",
    r"(?<=[Uu]nder )\[(earnings|names)\]": r"“\1”",
}
_SENTENCE_START = re.compile(r"(?:(?<=\. )|^)the (?=Map page|“|setting “)")
# In quotes or in a file's name, such a word is the user's own.
_JOINED_WORDS = re.compile(r"""(?<![\w"“./\\-])[a-z]+(?:_[a-z0-9]+)+(?![\w"”/\\-]|\.\w)""")


def plainly(message: str, fields: Collection[str] = ()) -> str:
    """One of tieout's own messages, reworded for a page. `fields` are the result's field names."""
    if "`tieout " in message:
        message = _COMMAND_SENTENCE.sub(lambda s: _MAP_PAGE * ("tieout map" in s[0]), message)
    message = _OPTION.sub(lambda o: f"the “{OPTION_NAMES[o[1].replace('-', '_')]}” option", message)
    message = _SETTING.sub(lambda s: f"the setting “{name_in_words(s[1])}” = ", message)
    for phrase, words in _PHRASES.items():
        message = re.sub(phrase, words, message)
    message = _JOINED_WORDS.sub(
        lambda word: _spaced(word[0]) if word[0] in fields or word[0] in _names() else word[0],
        message,
    )
    return _SENTENCE_START.sub("The ", message).strip()


def pages_to_go_to(message: str) -> list[Page]:
    """The workspace's pages on which a person can do what the message advises."""
    patterns: dict[Page, re.Pattern[str]] = {"map": _MAP, "rules": _SETTING, "options": _OPTION}
    return [page for page, pattern in patterns.items() if pattern.search(message)]


def name_in_words(name: str) -> str:
    """The name of a field, a cell or a setting in words: "Earnings, line 2, current"."""
    first, *rest = name.split(".")
    parts = (f"line {part}" if part.isdigit() else _spaced(part) for part in rest)
    return ", ".join([label(first), *parts])


def entry_in_words(summary: str) -> str:
    """An audit entry's summary, with its field names in words."""
    return re.sub(r"\w+\.\d+\.\w+|\w+_\w+", lambda name: _lower(name_in_words(name[0])), summary)


def value_in_words(field: str, text: str) -> str:
    """A value with its codes, such as "cash_in", in words. An id or a name stays as written."""
    if re.search(r"(?:^|_)(?:ids?|name|reference|note|cites|system)(?:_|$)", field):
        return text
    return _JOINED_WORDS.sub(lambda word: _spaced(word[0]), text)


def _spaced(name: str) -> str:
    return _lower(label(name))


def _lower(words: str) -> str:
    return words[:1].lower() + words[1:] if words[1:2].islower() else words


@cache
def _names() -> frozenset[str]:
    return frozenset(name for spec in table_specs() for name in (spec.name, *spec.by_name))
