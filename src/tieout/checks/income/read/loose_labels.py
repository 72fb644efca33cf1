"""A verification's details under labels that are not known.

The value's shape finds it: a date, a firm's name or a person's. One word of its label then says
which detail it is, provided that no other word makes it something else's.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tieout.checks.income.read import naming
from tieout.layout.dates import is_legible_date
from tieout.layout.grid import A_SPACE, NEXT_LINE, Cell, PageGrid
from tieout.layout.labelled import Labelled

_MOST_WORDS_IN_A_LABEL = 8
_OF_OTHERS = r"""lend|request|order|verif|contact|prepar|sign|client|customer|vendor|provider|bank
    |mortgage|agent|parent|previous|prior|former|supervis|manager|represent|insur"""


class _LooseLabel(NamedTuple):
    """How to find one detail: its value's shape, and words that its label has and lacks."""

    fits: Callable[[Cell], object]
    says: str
    unless: str


_LABELS = {
    "hired": _LooseLabel(
        fits=is_legible_date,
        says=r"\b((re)?hired?|start(ed)?|commenced|beg[ai]n|joined|first\ day|since)\b",
        unless=r"""pay|period|raise|increase|leave|position|title|role|assign|benefit|cover|plan
        |rate|salary|year|ytd|report|expect|anticipat|previous|prior|former|eligib|order|request
        |customer|member|client|earn""",
    ),
    "current_as_of": _LooseLabel(
        fits=is_legible_date,
        says=r"""\bas\ (of|at)\b|updated|refreshed|\b(data|info\w*|record|figures|report(ed)?)\b
        .*\b(thr(u|ough)|effective|current|date|on)\b""",
        unless=r"""rate|salary|raise|increase|hire|start|birth|next|expir|order|request|leave
        |position|title""",
    ),
    "employer": _LooseLabel(
        fits=lambda cell: cell.is_wording and naming.is_organisation(cell.text),
        says=r"""employ(er|ed|ing)|company|business|organi[sz]ation|works?\ (at|for)|workplace
        |firm\b""",
        unless=_OF_OTHERS,
    ),
    "employee": _LooseLabel(
        fits=lambda cell: cell.is_wording and naming.name_in(cell) and naming.is_person(cell.text),
        says=r"employee|applicant|borrower|worker|holder|person\b|^(re|subject)\b",
        unless=rf"""{_OF_OTHERS}|title|position|job|type|status|class|address|city|depart|location
        |\bco\b""",
    ),
}
LOOSE_FACTS = tuple(_LABELS)


def loosely_labelled(grids: Sequence[PageGrid], fact: str) -> Iterator[Labelled]:
    wanted = _LABELS[fact]
    says, unless = (re.compile(p, re.IGNORECASE | re.VERBOSE) for p in (wanted.says, wanted.unless))
    for grid in grids:
        for label in grid.cells():
            text = _unknown_wording(label)
            if text and says.search(text) and not unless.search(text):
                value = _value_of(grid, label, wanted.fits)
                if value is not None and not value.meaning.is_term:
                    yield Labelled(grid, label, value)


def _unknown_wording(label: Cell) -> str | None:
    """The whole text of a short label that is not known. Its last words may be a known term."""
    start = label.before
    if start and start.is_wording and not start.meaning.is_term and start.is_within(A_SPACE, label):
        text = f"{start.text} {label.text}"
    else:
        text = "" if label.meaning.is_term else label.text
    return text if label.is_wording and len(text.split()) <= _MOST_WORDS_IN_A_LABEL else None


def _value_of(grid: PageGrid, label: Cell, fits: Callable[[Cell], object]) -> Cell | None:
    """The fitting cell after a label, or else the one under it in a strip of labels."""
    if label.after is not None and fits(label.after):
        return label.after
    row, under = grid.rows[label.row], grid.below(label, NEXT_LINE)
    is_a_strip = grid.aligned and row[1:] and all(cell.is_wording for cell in row)
    return under if is_a_strip and under and not label.text.endswith(":") and fits(under) else None
