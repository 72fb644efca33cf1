"""Renders pages. Every value is escaped, so a document's text stays text."""

import json
import re
from decimal import Decimal
from http import HTTPStatus
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import HTMLResponse

from tieout.core.evidence import file_name
from tieout.core.results import STATUSES, Section, Value
from tieout.core.serial import answer_to_json
from tieout.core.words import counted, listed, some_of
from tieout.desk import wording
from tieout.desk.overviews import name_on
from tieout.desk.review import REVIEW_WORDS
from tieout.report import display
from tieout.report.html_file import templates_of

ROWS_ON_A_PAGE = 50

_THEME_COOKIE = "tieout_theme"
_LETTERS_BETWEEN_COLUMNS = 2
_LETTERS_UNBROKEN = 11
_PROSE_LINE = 24
# The classes of base.css, by the width in letters above which a table needs each.
_STACKS = {"stacks many": 80, "stacks some": 62, "stacks few": 52}


def _stacking(section: Section) -> str:
    """The CSS class that turns a table into a list on screens too narrow for its columns."""
    columns = zip(section.columns, *(row.cells for row in section.rows), strict=False)
    texts = ([display.show(cell) for cell in cells] for cells in columns)
    longest = (max(map(len, column)) for column in texts)
    letters = sum(
        _LETTERS_BETWEEN_COLUMNS
        + (_PROSE_LINE if n > 2 * _PROSE_LINE else min(n, _LETTERS_UNBROKEN))
        for n in longest
    )
    return next((name for name, least in _STACKS.items() if letters > least), "")


def _has_long_names(section: Section) -> bool:
    """Whether a row's first cell needs a line of its own when the table becomes a list."""
    names = (cell for row in section.rows for cell in row.cells[:1] if isinstance(cell, str))
    return any(len(name) > _LETTERS_UNBROKEN for name in names)


def _stored_value(field: str, value: Value) -> str:
    """A value from the audit trail as a page shows it. The trail keeps amounts as plain text."""
    is_amount = isinstance(value, str) and re.fullmatch(r"-?[1-9][0-9]*\.[0-9]{2,3}", value)
    return wording.value_in_words(field, display.show(Decimal(str(value)) if is_amount else value))


_environment = templates_of("tieout.desk.web")
_environment.globals |= {
    "counted": counted,
    "listed": listed,
    "some_of": some_of,
    "wording": wording,
    "name_on": name_on,
    "stacking": _stacking,
    "has_long_names": _has_long_names,
    "stored_value": _stored_value,
    "statuses": STATUSES,
    "review_words": REVIEW_WORDS,
}
_environment.filters |= {
    "show": display.show,
    "label": display.label,
    "file_name": file_name,
    "answer_json": lambda answer: json.dumps(answer_to_json(answer)),
    "thousands": "{:,}".format,
    "plainly": wording.plainly,
    "name_in_words": wording.name_in_words,
    "entry_in_words": wording.entry_in_words,
    "path": lambda workspace: f"/workspaces/{quote(workspace.name, safe='')}",
    "from_json": json.loads,
}
_environment.tests["starts_with"] = str.startswith


def page(
    request: Request, template: str, status: int = HTTPStatus.OK, /, **values: object
) -> HTMLResponse:
    theme = request.cookies.get(_THEME_COOKIE)
    html = _environment.get_template(template).render(
        person=request.state.person,
        csrf=request.state.csrf,
        theme=theme if theme in ("light", "dark") else None,
        **values,
    )
    return HTMLResponse(html.encode(errors="replace"), status)
