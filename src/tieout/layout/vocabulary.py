"""What the phrases on one kind of paper mean, from a TOML file.

Its tables `facts`, `totals`, `columns` and `sections` each give names to verbose regular
expressions, of which the first to match wins. They match a whole phrase folded to letters and
digits, since OCR drops spaces and some fonts add them. `<name>` stands for an entry of `parts`.
`spans` has the wordings that may open or close a phrase to say what time it covers, `exact` gives
whole meanings to single phrases, and `traits` holds the fields of `Traits`.

These names mean the same on every paper. Columns: `amount`, `maybe_amount` (if figures stand under
it), `name`, `balance`, `other_party` and `ignored`. Sections: `summary`. Facts: `title`, `period`,
and `other` for a label whose value is of no interest.
"""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from tieout.core.words import fold

Span: TypeAlias = Literal["current", "ytd"]
SPANS: tuple[Span, ...] = ("current", "ytd")

_PART = re.compile(r"<([a-z_]+)>")
_NEVER = "(?!)"
# "Year to Date Information" says no more than "Year to Date".
_OF_A_SPAN = ("information", "info", "details", "data", "figures", "ytd")
# Forms number their boxes, and a guide to reading a paper keys its notes to the labels.
_NOTE_MARK = re.compile(
    r"^\(?(\d\d?[A-Za-z]?[.)] ?|[A-Za-z][.)] )(?=[A-Za-z])| ?[(\[](\d\d?|[A-Z])[)\]](?=:?$)"
)
_BARE_NOTE_MARK = re.compile(r"^(\d\d?|[A-Z]) (?=[A-Z])| (\d\d?|[A-Z])(?=:?$)")
_ASIDE = re.compile(r"\s*\([^)]*\):?$")
# With no spaces around it, a slash parts a label from its Spanish only before one of these.
_TRANSLATED = re.compile(
    r"""(?P<english>[^/]+)/\ ?(nombre|emplead|fecha|brut[oa]|net[oa]|pago|sueldo|salario|horas
    |totales|deducciones|impuestos|per[ií]odo|desde|hasta|tarifa|ingresos|acumulado)[^/]*""",
    re.VERBOSE | re.IGNORECASE,
)
_PHRASES_REMEMBERED = 8192


class Meaning(NamedTuple):
    """All that a phrase could be. Where it stands settles which it is."""

    fact: str | None = None
    """The label of a name, date or other detail."""
    total: str | None = None
    """The label of a sum."""
    column: str | None = None
    section: str | None = None
    span: Span | None = None

    @property
    def is_term(self) -> bool:
        return bool(self.fact or self.total or self.column or self.section)


NOTHING = Meaning()


class Traits(NamedTuple):
    """Tells the layout code what the names in one vocabulary stand for."""

    longest_term: int = 60
    """In characters. A longer phrase is prose."""
    parts_close_terms: bool = True
    """Whether terms that only a space divides are parted, as a strip of headings needs."""
    numbers_its_boxes: bool = False
    """Whether a small number amid a phrase starts the label of the next box."""
    parties: Sequence[str] = ()
    """The facts that label a party's name. The first may also head a column of its amounts."""
    before_names: Sequence[str] = ()
    """The facts whose label may run straight on into a name."""
    quantities: Sequence[str] = ()
    """The columns of figures that are not amounts. The first is a count."""
    first_total: str | None = None
    last_total: str | None = None
    """The totals with which the paper's sum opens and closes."""
    main_section: str | None = None
    narrow_sections: Sequence[str] = ()
    """Titles that say more than a title that heads the column of names under them."""
    other_follows: str | None = None
    """The section after which a bare "Other" is a title."""
    weak_titles: Sequence[str] = ()
    """Words that are a title alone, and more often half of a heading."""
    telling_asides: str = _NEVER
    """Words in brackets that change the meaning of the label before them."""
    totals_with_asides: Sequence[str] = ()
    """The totals that keep their meaning before any other words in brackets."""


class PaperVocabulary:
    """The phrases that one kind of paper uses.

    `is_item` says whether a phrase could name a line of the paper's main section.
    """

    def __init__(self, path: Path, is_item: Callable[[str], object] = lambda _: False) -> None:
        data: dict[str, Any] = tomllib.loads(path.read_text(encoding="utf-8"))
        self.is_item = is_item
        self.words: tuple[str, ...] = tuple(data.get("words", ()))
        self.traits = Traits(**data.get("traits", {}))
        self._parts: Mapping[str, str] = data.get("parts", {})
        self._exact = {text: Meaning(**named) for text, named in data.get("exact", {}).items()}
        self._facts, self._totals, self._columns, self._sections = (
            self._any_of(data.get(table, {}))
            for table in ("facts", "totals", "columns", "sections")
        )
        spans = data.get("spans", {})
        ytd, current, ytd_after = (
            self._expanded(spans.get(name, _NEVER)) for name in ("ytd", "current", "ytd_after")
        )
        self._span = re.compile(
            rf"""((?P<ytd>{ytd})|{current})(?P<rest>.*)
            |(?P<core>.+?)(for)?((?P<ytd_after>{ytd}|{ytd_after})|{current})""",
            re.VERBOSE,
        )
        self._telling = re.compile(self.traits.telling_asides, re.IGNORECASE)
        self.meaning_of = lru_cache(_PHRASES_REMEMBERED)(self._meaning_of)

    def _expanded(self, pattern: str) -> str:
        return _PART.sub(lambda part: f"(?:{self._expanded(self._parts[part[1]])})", pattern)

    def _any_of(self, patterns: Mapping[str, str]) -> re.Pattern[str]:
        """One pattern for a whole table. `lastgroup` names the first entry that matches."""
        groups = (f"(?P<{name}>{self._expanded(words)})" for name, words in patterns.items())
        return re.compile("|".join(groups) or _NEVER, re.VERBOSE)

    def _meaning_of(self, text: str) -> Meaning:
        text = _NOTE_MARK.sub("", text).replace("#", "no").replace("&", "and")
        meaning = self._of_folded(fold(text) if len(text) <= self.traits.longest_term else "")
        if meaning.is_term:
            return meaning
        if " / " in text:
            return self.meaning_of(text.partition(" / ")[0])  # The rest is its translation.
        if (both := _TRANSLATED.fullmatch(text)) and self.meaning_of(both["english"]).is_term:
            return self.meaning_of(both["english"])
        if (bare := _BARE_NOTE_MARK.sub("", text)) != text:
            marked = self.meaning_of(bare)
            # "Week 2" and "8 Hours" mean something else without their numbers.
            counts = marked.fact == "period" and text[-1].isdigit()
            measures = marked.column in (*self.traits.quantities[:1], "ignored")
            return meaning if counts or measures else marked
        aside = _ASIDE.search(text)
        if aside is None or not aside.start() or self._telling.search(aside[0]):
            return meaning
        plain = self.meaning_of(text[: aside.start()])
        return plain if plain.total in self.traits.totals_with_asides else meaning

    def _of_folded(self, folded: str) -> Meaning:
        if not folded or folded in self._exact:
            return self._exact.get(folded, NOTHING)
        span, core = self._without_span(folded)
        if span is not None and core in _OF_A_SPAN:
            core = ""
        is_heading = span is not None and core in self.traits.weak_titles
        return Meaning(
            fact=_name(self._facts, folded),
            total=_name(self._totals, core),
            column=_name(self._columns, core),
            section=None if is_heading else _name(self._sections, core),
            span=span,
        )

    def _without_span(self, folded: str) -> tuple[Span | None, str]:
        """The span that opens or closes a phrase, if any, and the rest of the phrase."""
        found = self._span.fullmatch(folded)
        if not found:
            return None, folded
        span: Span = "ytd" if found["ytd"] or found["ytd_after"] else "current"
        return span, found["core"] or found["rest"]


def _name(patterns: re.Pattern[str], folded: str) -> str | None:
    found = patterns.fullmatch(folded)
    return found and found.lastgroup
