"""Opens a file, and finds the table in each of its texts or sheets."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple, TypeAlias

from tieout.core.names import NameMap
from tieout.intake.documents import open_file
from tieout.intake.formats import Conventions
from tieout.intake.pages import PagedDocument
from tieout.intake.text import TextDocument
from tieout.intake.xml import XmlDocument
from tieout.tables.arrangements import Arrangements
from tieout.tables.fields import Field
from tieout.tables.grid import Fit, Headings, find_grid, has_cells, unheaded_grid
from tieout.tables.hidden import HiddenGrid, may_count
from tieout.tables.matches import Match, Printed
from tieout.tables.roles import match
from tieout.tables.specs import UNKNOWN, TableSpec
from tieout.tables.table import Table

Document: TypeAlias = TextDocument | Table | XmlDocument | PagedDocument

TYPED_CELL = re.compile(r"[^\s|]+(?:[^\S\t][^\s|]+)*")
"""A cell of a table that is typed into a text, where a tab, a bar or two spaces part the cells."""
_NO_MATCH = Match(UNKNOWN, {}, ruled_out=True)


class Intake(NamedTuple):
    """The known tables and the user's options: all that opening a file needs."""

    specs: Sequence[TableSpec]
    names: NameMap
    conventions: Conventions
    passwords: tuple[str, ...] = ()
    as_at: date | None = None
    expected: frozenset[str | None] = frozenset()
    """The subjects, such as "patron", of the checks that the user gave a rulebook for."""


def open_documents(source: str, data: bytes, intake: Intake) -> list[Document]:
    """The documents in a file: one for each sheet of a workbook, none for a foreign format.

    A table is known here by its headings alone, and its rows are not yet split. `identify` decides.
    """
    opened = open_file(source, data, intake.passwords, intake.conventions.encoding)
    texts = [document for document in opened if isinstance(document, TextDocument)]
    return [found for text in texts for found in _as_tables(text, texts, intake)] or [*opened]


def columns_by_heading(spec: TableSpec, headings: Sequence[str], names: NameMap) -> dict[str, int]:
    """The positions of the spec's columns, for a table that its check cuts out of a text."""
    return match(spec, Printed([Field((heading,), []) for heading in headings]), names).positions


def _as_tables(
    document: TextDocument, workbook: Sequence[TextDocument], intake: Intake
) -> Sequence[Document]:
    """The tables in a text or sheet, or the text itself if it has none."""
    if not has_cells(document):
        return [document]

    def best(headings: Headings, specs: Sequence[TableSpec]) -> Match:
        printed = Printed([Field(readings, []) for readings in headings])
        matches = [match(spec, printed, intake.names) for spec in specs]
        return max(matches, key=lambda m: m.merit, default=_NO_MATCH)

    plain = [spec for spec in intake.specs if not spec.claims]
    claiming = [spec for spec in intake.specs if spec.claims]

    def fit(headings: Headings) -> Fit:
        """How well the headings fit. A spec with `claims` needs too little to settle them."""
        found = best(headings, plain)
        others = [] if found.complete else [best(headings, claiming)]
        return Fit(found.complete, max(len(m.taken) + len(m.parts) for m in (found, *others)))

    unheaded = (unheaded_grid(document, spec.heads) for spec in intake.specs if spec.heads)
    grid = next(filter(None, unheaded), None) or find_grid(document, fit)
    if grid and document.hidden and may_count(grid, workbook):
        return [Table(HiddenGrid(grid), _NO_MATCH, intake.names, intake.conventions)]
    readings = Arrangements(plain, intake.names, lambda piece: find_grid(piece, fit))
    by_headings = best(grid.headings, plain) if grid else None
    is_known = bool(by_headings and by_headings.complete)
    found = [] if document.hidden else readings.of(document, grid, is_known=is_known)
    found = found or ([(grid, by_headings)] if grid and by_headings else [])
    return [Table(*each, intake.names, intake.conventions) for each in found] or [document]
