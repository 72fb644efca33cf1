"""Cuts one row of text into numbers, dates and phrases. A tab in it stands for a wide gap."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from tieout.core.errors import BadValue
from tieout.intake.amounts import WITH_CENTS, parse_amount
from tieout.intake.dates import DAY, MONTH, WEEKDAY, WHOLE_DATE
from tieout.layout.grid import Kind
from tieout.layout.vocabulary import PaperVocabulary

Extents: TypeAlias = tuple[tuple[int, int], ...]
"""Where each part of a phrase starts and stops in it."""

# On a page, a date may have lost its marks, or have a space before a year of two digits.
DATE = rf"""(?:\b{WEEKDAY}\.?,?\ )?
    (?:{WHOLE_DATE}|[01]\d\ [0-3]\d\ 20\d\d|{DAY}[\ -]?{MONTH}[\ -]\d\d(?![,.]\d))"""
UNTIL = r"(?:\s{0,9}(?:to|thru|through|\t-)\s{0,9}|\ {0,3}(?:-{1,2}|~)\ {0,3})"
_DATES = rf"""(?<![\d/.,])(?:(?:{DATE}|{MONTH}\ ?{DAY}|{DAY}(?:\ {MONTH})?|\d\d?/\d\d?){UNTIL}{DATE}
    |{DATE}
    |{MONTH}\ ?{DAY}{UNTIL}{DAY},?\ \d{{4}})(?![\d/_\#]|[.,]\d|xx|yy)"""
# In order: what may stand before a number, its sign and digits, its unit, what may follow.
_NUMBER = r"""(?:(?<![^\s:=])|(?=\$)(?<![-(])|(?<=[a-z]{3})(?=[\d,]{1,9}\.\d\d\b))
    (?P<value>(?:(?<![^\t])[-+]\ )?[-+(]?(?:[$£€]\ ?[-(]?)?\*{0,12}
      (?:\d(?:[\d,.]{0,18}\d)?|\.\d{1,6})(?::[0-5]\d)?\)?(?:-|\ -(?=\t|$))?)
    (?:\ ?[*°†]{1,3}|\ ?(?:usd|/\ ?(?:hr|hour|yr|year|mo|month|wk|week)\b)
      |\ ?(?-i:hrs?|h|hours)\b
      (?=\t|$|\ [$\d@×]|\ (?:x|at)\ [$\d]))?
    (?=\s|$|[,;]\s|(?<=\.\d\d)(?:[.)](?!\S)|\$|(?-i:[A-Z][A-Za-z])))"""
_VALUES = re.compile(rf"(?P<date>{_DATES})|{_NUMBER}", re.VERBOSE | re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_MONEY = re.compile(r"[$£€]|\d,\d{3}|[.,:]\d\d")
_WORD_BEFORE = re.compile(r"(?:[^\W\d_]|[^\W\d_][.),]|@) $")
_WORD_AFTER = re.compile(r" (?![xX] )(?:[^\W\d_]|\([^\W\d_])")
_PHRASE = re.compile(r"[^\t:?]+(?:\t?:)?")
_CORE = re.compile(r"[(#]?\w(?:.*[\w).#*:%])?")
_BEFORE_A_BOX = re.compile(r"(?<!\b[Bb]ox) (?=\d\d?[A-Ba-d]?\.? [A-Z])")
_DASH = re.compile(r" [-•·/] ")
_TWO_HEADINGS = re.compile(
    r"current y\W?t\W?d\W?|(current|(calendar |c)?\wtd) (fiscal|(fiscal |f)?\wtd)", re.IGNORECASE
)
_ENDS_IN_SPAN = re.compile(r" (current|ytd|year.to.date|this (pay )?period)\W*$", re.IGNORECASE)
_KIND_OF_YEAR = re.compile(r"(calendar|cal|fiscal) ", re.IGNORECASE)
_SPACED_FIGURES = re.compile(r"\d\.\d\d\S* [-$(]*\d")
_PARTED_FIGURES = re.compile(r"\S\t[-$( ]*\d")
_MOST_WORDS_IN_TERM = 5
_MOST_WORDS_IN_HEADINGS = 30
_MOST_UNKNOWN_HEADINGS = 1 / 3
_FEWEST_POINTLESS = 4
_LARGEST_MULTIPLIER = 3

# A word processor's boxes come out of a PDF as the private codes of its symbol font.
BOX = r"\[[ _\t]{0,3}\]|\([ _\t]{1,3}\)|[☐□❑❏◻○\uf06f\uf071\uf0a8]"
_MARK = r"[_ ]?(?:[xX]{1,2}|[✓✔√*•])[_ ]?"
TICK = (
    rf"\[{_MARK}\]|\((?!\*){_MARK}\)|(?<![^\W_])_+ ?[xX✓✔√] ?_+(?![^\W_])"
    r"|[☒☑✓✔√✗✘✕✖■●◉⊠\uf078\uf0fb-\uf0fe]"
)
_FILLER = re.compile(rf"{BOX}|{TICK}|[|¦│]|_{{2,}}|[._=·…-]{{3,}}|(?:\. ){{3,}}")
_DASHES = str.maketrans("−–—‐‑", "-----")
_POINTLESS = re.compile(
    r"""(?<![\w.,/:])(\d{1,3}(?:[ ,]\d{3})+|\d{1,6})
    \ (\d\d|\d{4}(?<!\ 20[0-3]\d)|\d{6})(?![\w.,/:])""",
    re.VERBOSE,
)
_MISREAD = re.compile(r"(?<![^\s:-])[S$]?[\dOl]{1,3}(?:[.,] ?[\dO]{3})*[.,] ?[\dO]{2}(?![\w.,/])")
_LOOKALIKES = str.maketrans("SOl.", "$01,")


class Piece(NamedTuple):
    """A number, date or phrase, by its span in the row's text."""

    kind: Kind
    start: int
    stop: int
    value: Decimal | None = None


def has_lost_points(rows: list[str]) -> bool:
    """Whether the page's decimal points and commas came out as spaces: "1 234 56"."""
    text = "\n".join(rows)
    pointed = len(WITH_CENTS.findall(text))
    return len(_POINTLESS.findall(text)) >= max(_FEWEST_POINTLESS, 2 * pointed)


def is_flat(rows: list[str]) -> bool:
    """Whether the text has lost its columns, and single spaces part everything."""
    text = "\n".join(rows)
    return len(_SPACED_FIGURES.findall(text)) > len(_PARTED_FIGURES.findall(text))


def tidied(row: str, *, lost_points: bool, ocr: bool) -> str:
    """The row without rules and with its figures mended. Every character keeps its place."""
    row = _FILLER.sub(lambda rule: "\t" * len(rule[0]), row.translate(_DASHES))
    if lost_points:
        row = _POINTLESS.sub(lambda found: f"{found[1].replace(' ', ',')}.{found[2]}", row)
    # OCR sees the line under what is typed into a form as a stray underscore or two.
    return _MISREAD.sub(_mended, row.replace("_", " ")) if ocr else row


def _mended(found: re.Match[str]) -> str:
    """The figure with OCR's look-alike letters made digits, padded to its old length."""
    if len(_DIGIT.findall(found[0])) < 2:
        return found[0]
    figure = found[0].replace(" ", "").translate(_LOOKALIKES)
    return f"{figure[:-3]}.{figure[-2:]}".rjust(len(found[0]))


def pieces_of(row: str, vocabulary: PaperVocabulary, *, flat: bool) -> Iterator[Piece]:
    """The row's numbers, dates and phrases, from the left. `flat` is as in `PageGrid`."""
    start = 0
    for found in _VALUES.finditer(row) if _DIGIT.search(row) else ():
        value = None if found["date"] else _number(row, found)
        if found["date"] or value is not None:
            yield from _phrases(row, start, found.start(), vocabulary, before_value=True, flat=flat)
            yield Piece("date" if value is None else "number", found.start(), found.end(), value)
            start = found.end()
    yield from _phrases(row, start, len(row), vocabulary, before_value=False, flat=flat)


def _number(row: str, found: re.Match[str]) -> Decimal | None:
    """The number's value, or None if it is part of a phrase: "457 Plan", "OT @ .50 Time"."""
    text = found["value"].replace("*", "")
    after_word = _WORD_BEFORE.search(row, max(0, found.start() - 3), found.start())
    before_word = _WORD_AFTER.match(row, found.end())
    if (after_word or before_word) and not _MONEY.search(text):
        return None
    if text.count("(") != text.count(")"):
        text = text.strip("()")  # It begins or ends a remark: "(YTD $900.00)".
    hours, _, minutes = text.partition(":")
    try:
        value = parse_amount(hours, ".")
    except BadValue:
        return None
    if after_word and before_word and 0 < value < _LARGEST_MULTIPLIER and "$" not in text:
        return None
    return value + round(Decimal(minutes[:2]) / 60, 4) if minutes else value


def _phrases(
    row: str, start: int, stop: int, vocabulary: PaperVocabulary, *, before_value: bool, flat: bool
) -> Iterator[Piece]:
    for phrase in _PHRASE.finditer(row, start, stop):
        if core := _CORE.search(row, *phrase.span()):
            is_label = before_value and not row[phrase.end() : stop].strip()
            for first, last in _terms_in(core[0], vocabulary, is_label, flat):
                yield Piece("text", core.start() + first, core.start() + last)


@lru_cache(maxsize=4096)
def _terms_in(phrase: str, vocabulary: PaperVocabulary, is_label: bool, flat: bool) -> Extents:
    """Splits a phrase between headings that are set close, or between a label and its value.

    `is_label` says that a number or a date follows the phrase.
    """
    whole, meaning_of = ((0, len(phrase)),), vocabulary.meaning_of
    words = [word.span() for word in re.finditer(r"\S+", phrase)]
    if not 1 < len(words) <= _MOST_WORDS_IN_HEADINGS:
        return whole
    if vocabulary.traits.numbers_its_boxes and (gap := _BEFORE_A_BOX.search(phrase)):
        rest = _terms_in(phrase[gap.end() :], vocabulary, is_label, flat)
        return ((0, gap.start()), *((gap.end() + a, gap.end() + b) for a, b in rest))
    if meaning_of(phrase).is_term and not _TWO_HEADINGS.fullmatch(phrase):
        return whole
    if parts := _beside_a_title(phrase, vocabulary):
        return parts
    in_strips = vocabulary.traits.parts_close_terms and not is_label
    terms = _tiled(phrase, words, vocabulary) if in_strips else ()
    unknown = sum(not meaning_of(phrase[a:b]).is_term for a, b in terms)
    if unknown >= len(terms) * _MOST_UNKNOWN_HEADINGS:
        terms = ()  # A strip of headings may have an unknown word or two, but no more.
    # "Fed Income Tax" is two terms too, so a mere pair must both be headings.
    if len(terms) > 2 or (terms and all(meaning_of(phrase[a:b]).column for a, b in terms)):
        return terms
    at = _closing_label(phrase, words, vocabulary, flat)
    if at and is_label and meaning_of(phrase[words[at][0] :]).fact in vocabulary.traits.parties:
        return whole  # No name is a number: "Social Security (EE):" labels an amount.
    if not at and not is_label:
        at = _after_opening_label(phrase, words, vocabulary, fewest_words=1 if flat else 2)
    if not at:
        return whole
    return (
        *_terms_in(phrase[: words[at - 1][1]], vocabulary, False, flat),
        (words[at][0], len(phrase)),
    )


def _beside_a_title(phrase: str, vocabulary: PaperVocabulary) -> Extents:
    """Splits "Harbor Pine - Earnings Statement" at its dash. Empty if neither side is a title."""
    dash = _DASH.search(phrase)
    parts = ((0, dash.start()), (dash.end(), len(phrase))) if dash else ()
    is_titled = any(vocabulary.meaning_of(phrase[a:b]).fact == "title" for a, b in parts)
    return parts if is_titled else ()


def _closing_label(
    phrase: str, words: list[tuple[int, int]], vocabulary: PaperVocabulary, flat: bool
) -> int | None:
    """The word at which a label starts that ends the phrase: "Mara Okonkwo Employee ID:"."""
    has_colon = phrase.endswith(":")
    for at in (
        range(max(1, len(words) - _MOST_WORDS_IN_TERM), len(words)) if has_colon or flat else ()
    ):
        last, alone = vocabulary.meaning_of(phrase[words[at][0] :]), at == len(words) - 1
        if _ENDS_IN_SPAN.search(phrase) and last.span:
            return None  # "Base pay this period:" is one label.
        is_detail = last.fact and (not alone or (at > 1 and has_colon))
        after_value = at > 1 or _DIGIT.search(phrase, *words[0])
        if is_detail or (flat and last.total and after_value and not alone):
            return at
    return None


def _after_opening_label(
    phrase: str, words: list[tuple[int, int]], vocabulary: PaperVocabulary, *, fewest_words: int
) -> int | None:
    """The word at which a name starts, after its label: "Employee Name Mara Okonkwo"."""
    counts = range(min(len(words) - 1, _MOST_WORDS_IN_TERM), fewest_words - 1, -1)
    facts = {at: vocabulary.meaning_of(phrase[: words[at - 1][1]]).fact for at in counts}
    return next((at for at in counts if facts[at] in vocabulary.traits.before_names), None)


def _tiled(phrase: str, words: list[tuple[int, int]], vocabulary: PaperVocabulary) -> Extents:
    """The phrase as the longest known terms, end to end, and the single words between them."""
    terms: list[tuple[int, int]] = []
    while words:
        previous = phrase[slice(*terms[-1])] if terms else ""
        counts = range(min(len(words), _MOST_WORDS_IN_TERM), 1, -1)
        fitting = (
            n
            for n in counts
            if _is_heading(phrase[words[0][0] : words[n - 1][1]], previous, vocabulary)
        )
        count = next(fitting, 1)
        terms.append((words[0][0], words[count - 1][1]))
        words = words[count:]
    return tuple(terms)


def _is_heading(term: str, previous: str, vocabulary: PaperVocabulary) -> bool:
    """Whether these words are one heading in a strip of them. "YTD" goes with what follows it."""
    meaning = vocabulary.meaning_of(term)
    # After "Current", "YTD" is its fellow column and not the start of "YTD Deductions".
    fellow = previous.lower() == "current" and (meaning.total or meaning.section)
    opens_next_table = meaning.span and meaning.column == "name"
    is_a_year = _KIND_OF_YEAR.match(term) is not None
    are_two = (_ENDS_IN_SPAN.search(term) and not is_a_year) or _TWO_HEADINGS.fullmatch(term)
    return meaning.is_term and not (fellow or opens_next_table or are_two)
