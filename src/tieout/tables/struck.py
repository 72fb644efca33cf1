"""Finds the rows of a workbook that are cancelled by being struck out."""

import re
from collections.abc import Sequence

from tieout.intake.text import TextDocument
from tieout.tables.fields import content_of
from tieout.tables.words import ALARMS, words_of

OF_STRIKING = re.compile(r"(?i)\b(?:cross\w*|struck|strik\w+|lined)[ -]?(?:out|off|through|thru)\b")
# Where more are struck out, that is likelier to be a way of ticking rows off.
_MOST_CANCELLED = 0.25


def cancelled_lines(document: TextDocument, first_line: int) -> set[int]:
    """The lines of the rows that are plainly cancelled. Other struck cells are asked about."""
    if not (document.struck and document.cells):
        return set()
    cells = document.cells
    whole = {
        line
        for line, columns in document.struck.items()
        if line >= first_line and _is_wholly_struck(cells[line - 1], columns)
    }
    if notes := list(filter(OF_STRIKING.search, document.lines)):
        return whole if all(ALARMS.intersection(words_of(note)) for note in notes) else set()
    rows = sum(map(any, cells[first_line - 1 :]))
    return whole if len(whole) <= rows * _MOST_CANCELLED else set()


def _is_wholly_struck(cells: Sequence[str], struck: Sequence[int]) -> bool:
    """Whether the whole row is struck out, but for a word of explanation."""
    standing = [cell for at, cell in enumerate(cells) if cell and at not in struck]
    return len(standing) < len(struck) and all(content_of(cell) == "words" for cell in standing)
