"""Values and names as a person reads them."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tieout.core.evidence import Evidence, file_name, place_of
from tieout.core.questions import Question, Reading
from tieout.core.results import Alternative, Result, Section, Status, Value
from tieout.core.words import capitalised, counted, runs_of

NOT_STATED = "-"
_MOST_RUNS = 6

_BREAKS = re.compile(r"[\t\n\r\x0b\x0c\x85\u2028\u2029]")
# Terminal escapes, marks that turn text round, and what UTF-8 or XML cannot hold.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_CAPITALS = {"ids": "IDs", "w2": "W-2"} | {
    word: word.upper() for word in ("id", "ytd", "tin", "fica", "xml", "bsa", "apr")
}


def safe(text: str) -> str:
    """The text as one line, with nothing in it that a terminal would act on."""
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", _BREAKS.sub(" ", text))


@lru_cache(maxsize=1024)
def label(name: str) -> str:
    """A field's name as a heading: "ytd_gross" is "YTD gross"."""
    return capitalised(" ".join(_CAPITALS.get(word, word) for word in name.split("_")))


def show(value: Value) -> str:
    match value:
        case None:
            return NOT_STATED
        case str():
            return safe(value)
        case bool():
            return "yes" if value else "no"
        case Decimal():
            return f"{value:,f}"
        case int() | date():
            return str(value)
        case Mapping():
            parts = {name: part for name, part in value.items() if part is not None}
            # A quoted line belongs with the evidence; its id says enough here.
            parts.pop("line", None)
            if len(parts) == 1:
                return show(*parts.values())
            return ", ".join(f"{name.replace('_', ' ')} {show(v)}" for name, v in parts.items())
    records = any(isinstance(item, Mapping) and len(item) > 2 for item in value)
    return ("; " if records else ", ").join(map(show, value)) or "none"


def show_lines(value: Value) -> list[str]:
    """A value as lines: one for each item of a list of sentences or records, else just one."""
    items = value if isinstance(value, list | tuple) else ()
    lines = [show(item) for item in items]
    return lines if len(lines) > 1 and any(" " in line for line in lines) else [show(value)]


def show_reading(reading: Reading) -> str:
    name, *figures = reading.answer
    answer = ", ".join([name.replace("_", " "), *(show(f) for f in figures if f is not None)])
    if reading.grounds:
        answer += ", from " + " and ".join(f'"{safe(words)}"' for words in reading.grounds)
    return f"{answer} ({reading.reader}{'' if reading.sure else ', unsure'})"


def marked_note(result: Result, question: Question) -> list[tuple[str, bool]]:
    """A note in stretches, each with whether its reading rests on those words."""
    rest, stretches = question.note, []
    for words in next((r.grounds for r in result.readings if r.question == question), ()):
        # "return" is the word itself sooner than the start of "returned".
        whole = re.search(rf"(?<!\w){re.escape(words)}(?!\w)", rest)
        if (at := whole.start() if whole else rest.find(words)) >= 0:
            stretches += [(rest[:at], False), (words, True)]
            rest = rest[at + len(words) :]
    return [*stretches, (rest, False)]


def is_figure(value: Value) -> bool:
    return isinstance(value, Decimal | int) and not isinstance(value, bool)


def figure_columns(section: Section) -> list[bool]:
    """Which columns hold figures, and so align to the right."""
    columns = zip(*(row.cells for row in section.rows), strict=False)
    found = [any(map(is_figure, cells)) for cells in columns]
    return found + [False] * (len(section.columns) - len(found))


def bar_lengths(section: Section) -> list[int]:
    """Each row's bar as a percentage of the longest, or of 100 in a column headed "%"."""
    if section.chart not in section.columns:
        return []
    cells = [row.cells[section.columns.index(section.chart)] for row in section.rows]
    sizes = [
        abs(Decimal(cell)) if isinstance(cell, Decimal | int) else Decimal(0) for cell in cells
    ]
    longest = 100 if section.chart == "%" else max(sizes, default=0) or 1
    return [max(round(100 * size / longest), 1) if size else 0 for size in sizes]


def title_of(result: Result) -> str:
    return safe(f"{label(result.kind)} {result.id}" if result.kind else result.id)


def totals(counts: Mapping[Status, int]) -> str:
    parts = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    return f"{counted(sum(counts.values()), 'result')}{': ' if parts else ''}{parts}"


def changes(result: Result, alternative: Alternative) -> str:
    """What another answer would do: "Arrears 0.00 becomes 273.00"."""
    return "; ".join(
        f"{label(name)} {show(result.fields.get(name))} becomes "
        + ("unknown" if value is None else show(value))
        for name, value in alternative.fields.items()
    )


class OpenQuestion(NamedTuple):
    """A question that a result leaves open, with the other answers to it."""

    question: Question | None
    alternatives: list[Alternative]


def open_questions(result: Result) -> list[OpenQuestion]:
    grouped: dict[Question | None, list[Alternative]] = {}
    for alternative in result.alternatives:
        grouped.setdefault(alternative.question, []).append(alternative)
    return [OpenQuestion(question, others) for question, others in grouped.items()]


def all_evidence(result: Result) -> list[Evidence]:
    """Each quotation of a result once, in the order of its source."""
    groups = [
        *result.evidence.values(),
        *(finding.evidence for finding in result.findings),
        *(reading.question.evidence for reading in result.readings),
        *(row.evidence for section in result.sections for row in section.rows),
    ]
    unique = dict.fromkeys(evidence for group in groups for evidence in group)
    return sorted(unique, key=lambda e: (e.source, e.sheet or "", e.page or 0, e.line or 0))


def shortened(section: Section, most: int, columns: int | None = None) -> Section:
    """A named list as a screen shows it: its first rows, without the columns that say nothing."""
    if section.name is None or not section.rows:
        return section
    rows = section.rows[:most]
    used = [
        at for at in range(len(section.columns[:columns])) if any(row.cells[at] for row in rows)
    ]
    first = f"These are the first {most} of {len(section.rows):,}. " * (len(section.rows) > most)
    whole = f"--list {section.name} writes the whole list as CSV."
    return section._replace(
        columns=tuple(section.columns[at] for at in used),
        rows=tuple(row._replace(cells=tuple(row.cells[at] or None for at in used)) for row in rows),
        note=f"{section.note or ''} {first}{whole}".strip(),
    )


def places(evidence: Iterable[Evidence], *, with_file: bool) -> str:
    """Where several quotations stand, in few words: "lines 7, 31-36"."""
    groups: dict[tuple[str, str | None, int | None], set[int]] = {}
    for item in evidence:
        numbers = groups.setdefault((item.source, item.sheet, item.page), set())
        numbers.update([item.line] if item.line and item.page is None else [])
    parts = []
    for (source, sheet, page), numbers in groups.items():
        where = place_of(safe(file_name(source)) if with_file else "", page=page, sheet=sheet)
        noun = ("row" if sheet else "line") + "s" * (len(numbers) > 1)
        parts.append(f"{where} {noun} {_ranges(numbers)}" if numbers else where)
    return safe("; ".join(part.strip(", ") for part in parts))


def _ranges(numbers: set[int]) -> str:
    runs = runs_of(sorted(numbers))
    return ", ".join(runs[:_MOST_RUNS]) + (" and more" if runs[_MOST_RUNS:] else "")
