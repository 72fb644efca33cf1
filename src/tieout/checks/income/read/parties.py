"""Finds the employee and the employer: by their labels, or at the head of their addresses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median_high
from typing import NamedTuple

from tieout.checks.income.read import naming
from tieout.checks.income.read.lines import is_known
from tieout.checks.income.read.naming import is_organisation, is_person
from tieout.checks.income.records import Cited, Stub
from tieout.core.words import fold
from tieout.layout.grid import NEXT_LINE, Cell, PageGrid

_LABEL_OF_A_NUMBER = re.compile(r"(?P<word> \w+) ?(#|\b(no|number)\b\.?)", re.IGNORECASE)
_HEAD_ROWS = 6
_TOP_ROWS = 2
_LINES_IN_A_BLOCK = 4
_FEWEST_HEADINGS = 4
_LARGE_PRINT, _BIGGER_THAN_NEXT = 1.5, 1.15
# Distances are in heights of the text at hand.
_FARTHEST_VALUE = 16
_LABEL_TO_VALUE = 6
_ID_TO_NAME = 3
_CENTRED_LABEL_TO_NAME = 8
_WRAPPED, _SAME_BLOCK = 0.5, 0.8
_SAME_PRINT_WITHIN = 10
"""Two heights that differ by less than one part in so many are one size of print."""


class _FoundName(NamedTuple):
    """A phrase that could be a name, and where it stands."""

    text: str
    grid: PageGrid
    cell: Cell

    @property
    def cited(self) -> Cited[str]:
        return Cited(self.text, self.grid.cite(self.cell))


def with_parties(stub: Stub, grids: Sequence[PageGrid]) -> Stub:
    """The stub with its employee, the employee's street and its employer."""
    addressees = [name for grid in grids for name in _addressees(grid)]
    loose = list(_unlabelled(grids[0]))
    heads = [name for name in loose if name.cell.row < _HEAD_ROWS and _stands_apart(name)]
    labelled = (name for grid in grids for name in _labelled(grid, "employee"))
    employee = _likeliest_person(labelled)
    # A military statement names no employer, and its remarks are full of capitals.
    plain = () if stub.military else _plain_employers(grids, addressees, loose)
    employer = _first_other(plain, employee)
    people = [name for name in addressees if is_person(name.text)]
    if employee is None and not stub.military:
        headed = [name for name in heads if is_person(name.text)]
        marked = [name for name in people if _has_employee_details(name)]
        near = list(_near_employee_details(grids[0]))
        known = [name for name in people + headed + near if naming.has_given_name(name.text)]
        others = [*people, *near, *headed]
        if employer is None and not (known or marked):
            employer = _upper_of_two([*addressees, *others])
        employee = _first_other([*known, *marked, *others], employer)
        if employee and not (employer or known or marked) and employee.cell.row < _TOP_ROWS:
            reason = f'"{employee.text}" heads the stub, and could be the employer or the employee'
            return replace(stub, doubts={**stub.doubts, "employee_name": reason})
    if employer is None and not stub.military:
        addressed = [name for name in addressees if not naming.BANK.search(name.text)]
        top = [name for name in heads if name.cell.row < _TOP_ROWS and employee]
        employer = _first_other([*addressed, *top], employee)
    return replace(
        stub,
        employee_name=_in_two_boxes(grids[0]) or (employee.cited if employee else None),
        employee_address=_address(grids, employee) if employee else None,
        employer_name=_with_first_line(employer, employee) if employer else None,
    )


def _likeliest_person(labelled: Iterable[_FoundName]) -> _FoundName | None:
    """The first name of several words, since one word beside a label may be the next label."""
    names = [name for name in labelled if naming.could_be_person(name.text)]
    return next(
        (name for name in names if " " in name.text or "," in name.text), next(iter(names), None)
    )


def _address(grids: Sequence[PageGrid], name: _FoundName) -> Cited[str] | None:
    """The street under any printing of the name, or under its label."""
    places = [(grid, cell) for grid in grids for cell in grid.cells() if name.text in cell.text]
    places += (
        [(name.grid, name.cell.before)] if name.cell.before and _is_labelled(name.cell) else []
    )
    return next(filter(None, (naming.street_under(grid, cell) for grid, cell in places)), None)


def _in_two_boxes(grid: PageGrid) -> Cited[str] | None:
    """The employee's name, where the given name and the surname have a label each."""
    given, family = (next(_labelled(grid, part), None) for part in ("given_name", "family_name"))
    if given is None or family is None:
        return None
    return Cited(f"{given.text} {family.text}", grid.cite(given.cell, family.cell))


def _with_first_line(name: _FoundName, employee: _FoundName | None) -> Cited[str]:
    """The employer's name, with the line above if it wraps: in large print, or after "of"."""
    grid, cell = name.grid, name.cell
    is_large = cell.height > median_high(one.height for one in grid.cells()) * _LARGE_PRINT
    for first in _name(grid, grid.above(cell, _WRAPPED)):
        alike = abs(first.cell.height - cell.height) < cell.height / _SAME_PRINT_WITHIN
        unfinished = grid.texts[first.cell.line].lower().endswith((" of", " and", " &"))
        if alike and (is_large or unfinished) and _first_other([first], employee):
            return Cited(f"{first.text} {name.text}", grid.cite(first.cell, cell))
    return name.cited


def _plain_employers(
    grids: Sequence[PageGrid], addressees: list[_FoundName], loose: list[_FoundName]
) -> Iterator[_FoundName]:
    """Names that a label, or their own wording, shows to be an employer's. The surest first."""
    labelled = [name for grid in grids for name in _labelled(grid, "employer")]
    heads = [name for name in loose if name.cell.row < _HEAD_ROWS]
    # A company's code is often labelled "Company", so it waits its turn.
    yield from (name for name in labelled if not naming.is_code(name.text))
    for name in addressees + heads:
        if is_organisation(name.text) and (name in heads or not naming.BANK.search(name.text)):
            yield name
    for name in loose:
        if naming.LEGAL_FORM.search(name.text) and not naming.is_credit(name.text):
            yield name
    yield from labelled
    yield from (name for grid in grids for name in _labelled(grid, "maybe_employer"))


def _upper_of_two(names: list[_FoundName]) -> _FoundName | None:
    """The topmost of several names that could be anyone's, which is taken for the employer's."""
    names = [name for name in names if not naming.BANK.search(name.text)]
    first = min(names, key=lambda name: name.cell.row, default=None)
    return first if _first_other(names, first) else None


def _first_other(names: Iterable[_FoundName], taken: _FoundName | None) -> _FoundName | None:
    """The first of the names that is not the `taken` one."""

    def words(name: _FoundName) -> set[str]:
        return {fold(word) for word in name.text.split() if len(fold(word)) > 1}

    return next((name for name in names if taken is None or words(name) != words(taken)), None)


def _name(grid: PageGrid, cell: Cell | None) -> list[_FoundName]:
    """The name that a cell holds, as a list of one, or else an empty list."""
    text = naming.name_in(cell) if cell else None
    if cell is None or text is None or (cell.after and cell.after.has_cents and is_known(cell)):
        return []
    # A public payroll is headed by the name of the officer who issues it.
    if (under := grid.below(cell, 1)) and naming.OFFICER.fullmatch(under.text) and is_person(text):
        return []
    if grid.flat:
        text = _without_next_label(naming.up_to_legal_form(text), grid, cell)
    return [_FoundName(text, grid, cell)]


def _without_next_label(name: str, grid: PageGrid, cell: Cell) -> str:
    """The name less a number's label that ran on from the next column: "Ann Lee Voucher #"."""
    found = _LABEL_OF_A_NUMBER.search(grid.joined[cell.line], cell.offsets[0])
    if found is None or not grid.vocabulary.meaning_of(found[0].strip()).fact:
        return name
    return name.removesuffix(found[0]).removesuffix(found["word"])


def _labelled(grid: PageGrid, party: str) -> Iterator[_FoundName]:
    """The names beside or under that party's labels, then those that head its block."""
    for label in grid.cells():
        fact = label.meaning.fact
        if fact == party or (fact == "name" and _block_of(grid, label) == party):
            for cell in _values_of(grid, label):
                yield from _name(grid, cell)
    for block in grid.cells():
        if block.meaning.fact == f"{party}_block":
            yield from _name(grid, grid.below(block))


def _values_of(grid: PageGrid, label: Cell) -> list[Cell | None]:
    """Where a label's value may stand, the likelier place first."""
    row, beside = grid.rows[label.row], grid.right_of(label)
    if any(cell and cell.meaning.column and cell.meaning.span for cell in (beside, label.before)):
        return []  # "Employer" heads a column of amounts.
    if beside and beside.after and naming.is_an_id(beside) and not beside.after.meaning.is_term:
        named = is_person(beside.after.text) or is_organisation(beside.after.text)
        if (
            named
            and beside.is_within(_ID_TO_NAME, beside.after)
            and not beside.after.labels_a_number
        ):
            return [beside.after]
    far = beside is not None and beside.left - label.right > _FARTHEST_VALUE * label.height
    under = _under(grid, label)
    # Over another label, it is one of a list whose values may be set against the far margin.
    if far and not (under and (under.meaning.is_term or under.text.endswith(":"))):
        beside = None
    if label.text.endswith(":") and beside is not None and not beside.meaning.is_term:
        return [beside]
    if under and beside and not under.meaning.is_term and _heads_values(grid, beside, under.row):
        return [under]
    mostly_terms = sum(cell.meaning.is_term for cell in row) > len(row) / 2 > 1
    if mostly_terms and not (beside and is_person(beside.text)):
        return [under, beside if beside and is_organisation(beside.text) else None]
    # A label on two lines may have its value beside the first.
    higher = grid.above(beside, 1) if beside else None
    wrapped = higher is not None and higher.bottom > label.top + label.height / 2
    return [beside, higher if wrapped else None, under]


def _heads_values(grid: PageGrid, cell: Cell, row: int) -> bool:
    """Whether it and the next phrase each stand over a date or number, as only labels do."""
    values = [one and one.is_wording and grid.below(one) for one in (cell, cell.after)]
    return all(value and value.row == row and value.kind != "text" for value in values)


def _under(grid: PageGrid, label: Cell) -> Cell | None:
    """What stands under a label, which may be centred over a name that starts further left."""
    if grid.flat and len(grid.rows[label.row]) > 1:
        return None
    if below := grid.below(label):
        return below
    for cell in (cell for row in grid.rows[label.row + 1 : label.row + 3] for cell in row):
        near = 0 <= label.left - cell.right < _CENTRED_LABEL_TO_NAME * cell.height
        if near and cell.is_wording and not cell.meaning.is_term and not grid.above(cell):
            return cell
    return None


def _block_of(grid: PageGrid, label: Cell) -> str:
    """Whose "Name" this is, by the title that it stands under."""
    cell: Cell | None = label
    for _ in range(_LINES_IN_A_BLOCK):
        cell = cell and grid.above(cell)
        if cell is not None and cell.meaning.fact in ("employer", "employer_block"):
            return "employee" if cell.text.endswith(":") and cell.after else "employer"
        if cell is not None and cell.meaning.fact in ("employee", "employee_block"):
            break
    return "employee"


def _addressees(grid: PageGrid) -> Iterator[_FoundName]:
    """The names that head an address, perhaps over a slogan or a line of other details."""
    for cell in grid.cells():
        first = cell.before
        if (
            first
            and first.before is None
            and naming.STREET.match(cell.text)
            and not _is_labelled(cell)
        ):
            yield from _name(grid, first)  # The address runs on after the name.
        above = _over_address(grid, cell) if cell.kind == "text" else None
        if above is None or _is_labelled(above):
            continue
        own, higher = _name(grid, above), _name(grid, grid.above(above, _SAME_BLOCK))
        for name in higher:
            larger = name.cell.height > above.height * _BIGGER_THAN_NEXT
            if not own or larger or naming.LEGAL_FORM.search(name.text):
                yield name
        yield from own


def _over_address(grid: PageGrid, cell: Cell) -> Cell | None:
    """The cell above this one, if this is a street, a town or a department."""
    if naming.STREET.match(cell.text):
        is_coded_line = cell.after is not None and cell.after.has_cents and cell.labels_a_number
        return None if is_coded_line else grid.above(cell, NEXT_LINE)
    if naming.is_department(cell.text.partition(",")[0]):
        return grid.above(cell, NEXT_LINE)
    above = grid.above(cell, NEXT_LINE) if naming.TOWN.match(cell.text) else None
    if above is None or naming.STREET.match(above.text):
        return None
    # A street with no number in it is known only by the town beneath.
    return (
        above
        if is_person(above.text) or is_organisation(above.text)
        else grid.above(above, NEXT_LINE)
    )


def _is_labelled(cell: Cell) -> bool:
    label = cell.before
    if label is None or cell.left - label.right > _LABEL_TO_VALUE * cell.height:
        return False
    if label.meaning.fact in ("title", "maybe_start", "maybe_end"):
        return False  # "From" and "To" head addresses as well as dates.
    return label.text.endswith(":") or label.meaning.fact is not None


def _unlabelled(grid: PageGrid) -> Iterator[_FoundName]:
    """Phrases at the head of the page, and names with a legal form anywhere on it."""
    for cell in grid.cells():
        if cell.kind != "text" or cell.meaning.is_term or _is_labelled(cell):
            continue
        is_legal, is_head = naming.LEGAL_FORM.search(cell.text), cell.row < _HEAD_ROWS
        is_priced = cell.after and cell.after.has_cents
        if (is_legal and is_head) if is_priced else (is_legal or is_head):
            above = grid.above(cell, 1)
            has_its_value = is_legal and above and above.after and above.is_within(1, above.after)
            if above is None or above.meaning.fact in (None, "title") or has_its_value:
                yield from _name(grid, cell)


def _stands_apart(name: _FoundName) -> bool:
    """Whether its row is no strip of headings or list of details, which any phrase could be in."""
    row = name.grid.rows[name.cell.row]
    before = [cell for cell in row[: row.index(name.cell)] if cell.meaning.fact != "title"]
    after = name.cell.after
    after = after.after if after and after.kind == "number" else after
    leads_details = after and after.meaning.fact and after.after and after.after.kind != "text"
    return bool(len(row) < _FEWEST_HEADINGS or (leads_details and not before)) and not any(
        c.meaning.is_term or c.text.endswith(":") for c in before
    )


def _has_employee_details(name: _FoundName) -> bool:
    """Whether the name's address ends in an employee number or a social security number."""
    cell: Cell | None = name.cell
    for _ in range(_LINES_IN_A_BLOCK):
        cell = cell and name.grid.below(cell, _SAME_BLOCK)
        if cell is not None and naming.EMPLOYEE_DETAIL.match(cell.text):
            return True
    return False


def _is_among_headings(cell: Cell) -> bool:
    return all(one and one.meaning.fact for one in (cell.before, cell.after))


def _near_employee_details(grid: PageGrid) -> Iterator[_FoundName]:
    """A name with no label or address, next to the employee's number or social security number."""
    for cell in grid.cells():
        if cell.kind == "text" and naming.EMPLOYEE_DETAIL.match(cell.text):
            number = cell.after if cell.after and any(map(str.isdigit, cell.after.text)) else None
            after = cell.after if cell.text[-1].isdigit() else number and number.after
            for near in filter(None, (grid.above(cell, NEXT_LINE), cell.before, after)):
                if not (_is_labelled(near) or _is_among_headings(near)):
                    yield from (name for name in _name(grid, near) if is_person(name.text))
