"""A result as one row of a spreadsheet."""

from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any

from tieout.core.results import Cell, Result, Section
from tieout.report.display import places, show

BEFORE_FIELDS = ("check", "kind", "id", "status", "headline")
AFTER_FIELDS = (
    "findings",
    "open_questions",
    "error",
    "as_at",
    "currency",
    "rulebook",
    "sources",
    "key",
)

_SCALARS = frozenset((str, Decimal, date, int, bool, type(None)))
_OWN_COLUMNS = frozenset((*BEFORE_FIELDS, *AFTER_FIELDS))


def field_columns(result: Result) -> tuple[str, ...]:
    """The headings of a result's fields. One that a fixed column has gets "field_" before it."""
    return _as_columns(tuple(result.fields))


@lru_cache(maxsize=256)
def _as_columns(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"field_{name}" if name in _OWN_COLUMNS else name for name in names)


def flat_row(result: Result) -> list[Any]:
    """The cells of `BEFORE_FIELDS`, `field_columns` and `AFTER_FIELDS`."""
    rulebook = result.rulebook
    return [
        result.check,
        result.kind,
        result.id,
        result.status,
        result.headline,
        *[v if type(v) in _SCALARS else show(v) if v else "" for v in result.fields.values()],
        " | ".join([f"{finding.code}: {finding.message}" for finding in result.findings]),
        " | ".join([alternative.meaning for alternative in result.alternatives]),
        result.error,
        result.as_at,
        result.currency,
        rulebook and rulebook.name + " (invented)" * rulebook.invented,
        "; ".join(result.sources),
        result.key,
    ]


def list_rows(section: Section) -> list[list[Cell]]:
    """A named list's headings, and then each row with where its evidence stands."""
    headings = [column.lower().replace(" ", "_") for column in section.columns]
    rows = ([*row.cells, places(row.evidence, with_file=True)] for row in section.rows)
    return [[*headings, "source"], *rows]
