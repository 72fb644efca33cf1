"""What any income paper may say of its person: their tax digits, and whether they are employed."""

import re
from collections.abc import Sequence

from tieout.checks.income.classes import first_found
from tieout.checks.income.records import Cited, Employment
from tieout.layout.grid import PageGrid
from tieout.layout.labelled import Labelled, labelled

_MASK = r"[\dxX*•#]"
SSN = re.compile(rf"(?<![\w*•#-]){_MASK}{{3}}-{_MASK}{{2}}-(\d{{4}})(?![\d-])")
_AFTER_A_LABEL = re.compile(rf"(?:[xX*•#. -]*|(?:{_MASK}[ -]?){{5}})(\d{{4}})")
_STATUSES: dict[Employment, str] = {
    "leave": r"leave|\bloa\b|furlough|lay\W?off|laid\ off|suspend|disabilit",
    "ended": (
        r"terminat|\bterm(ed)?\b|separat|inactive|no\ longer|not\ (currently\ )?(employed|active)"
        r"|former|previous|resign|retired|ended|\bpast\b"
    ),
    "active": r"active|current|present|employed|\b(full|part)\W?time",
}
_OF_THE_JOB = re.compile(r"emp|ee\b|job|work", re.IGNORECASE)
_STATUS_CODES: dict[str, Employment] = {"a": "active", "l": "leave", "t": "ended"}


def tax_digits(grids: Sequence[PageGrid]) -> Cited[str] | None:
    """The last four digits of a social security number, by its label or else by its shape."""
    for found in labelled(grids, "tax_id", lambda cell: _AFTER_A_LABEL.fullmatch(cell.text)):
        if found.value.text[-4:] != "0000":
            return Cited(found.value.text[-4:], found.evidence)
    for grid in grids:
        for row in grid.rows:
            number = SSN.search(grid.texts[row[0].line])
            if number and number[1] != "0000":
                cells = [cell for cell in row if number[1] in cell.text] or row
                return Cited(number[1], grid.cite(*cells))
    return None


def employment_of(status: Labelled) -> Cited[Employment] | None:
    """The employment that a status shows. None for a status of another kind, such as "Single"."""
    text = status.value.text.lower()
    coded = _STATUS_CODES.get(text) if _OF_THE_JOB.match(status.label.text) else None
    named = coded or first_found(_STATUSES.items(), text)
    return Cited(named, status.evidence) if named else None
