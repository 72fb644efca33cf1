"""The employers and the employee on a written verification."""

import re
from collections.abc import Iterator, Sequence

from tieout.checks.income.read import naming
from tieout.checks.income.read.identity import SSN
from tieout.checks.income.read.loose_labels import loosely_labelled
from tieout.checks.income.read.verification_pages import OF_A_JOB
from tieout.checks.income.records import Cited
from tieout.layout.grid import NEXT_LINE, Cell, PageGrid, text_of
from tieout.layout.labelled import labelled, labels_of, values_of

_TO = re.compile(r"(\d\. )?to:", re.IGNORECASE)
_ATTENTION = re.compile(r"(attn|attention|c/o)\b", re.IGNORECASE)
_BEFORE_A_PERSON = re.compile(
    r"\b(for|(employment|income) of|(confirm|verif|certif)\w* that|(applicant|employee),) "
    r"(m[rsx]s?\.? )?",
    re.IGNORECASE,
)
_BEFORE_AN_EMPLOYER = re.compile(r"\b((employed|work(s|ed|ing)) (by|at|with|for)|employee of) ")
_SOME_EMPLOYER = re.compile(r"\w+ employer( name)?:?", re.IGNORECASE)
_CAPITALISED = re.compile(r"[A-ZÀ-Þ][\w.'’-]*( [A-ZÀ-Þ][\w.'’-]*)+")
_OF_A_THIRD_PARTY = re.compile(
    r"\b(order|request|permissible|verifier|lender|loan|borrower|applicant|consumer)", re.IGNORECASE
)
_NOT_GIVEN = re.compile(
    r"(data )?not (provided|available|applicable)|n/?a|none|unknown|current|previous", re.IGNORECASE
)
_EMAIL = re.compile(r"\S+@\S+")
_ROWS_OF_A_HEAD = 5
_LINES_OF_AN_ADDRESSEE = 4
_TITLE_TO_ITS_SUBJECT = 2
_LARGER_PRINT = 1.15
_ROWS_FROM_A_NAME_TO_ITS_JOB = 4


def verified_employers(grids: Sequence[PageGrid]) -> dict[PageGrid, list[tuple[Cell, Cited[str]]]]:
    """Each page's mentions of an employer, as the label (or the name's own cell) and the name."""
    names = {grid: list(_names(grid, "employer")) for grid in grids}
    for find in (_asked_to_complete_it, _loosely_named, _unlabelled_employers):
        names = names if any(names.values()) else {grid: list(find(grid)) for grid in grids}
    if not any(names.values()):
        names[grids[0]] = [*_letterhead(grids[0]), *_employed_by(grids[0])][:1]
    return names


def verified_employee(grids: Sequence[PageGrid]) -> Cited[str] | None:
    for grid in grids:
        for _, name in _names(grid, "employee"):
            return name
        parts = (labelled([grid], part, naming.name_in) for part in ("given_name", "family_name"))
        for given, family in zip(*parts, strict=False):
            return Cited(text_of([given.value, family.value]), given.evidence + family.evidence)
    for grid in grids:
        for cell in grid.cells():
            # With no label, the name is the one next to a tax id, or to an e-mail at the head.
            is_detail = SSN.search(cell.text) or naming.EMPLOYEE_DETAIL.match(cell.text)
            if is_detail or _is_own_email(grid, cell) or cell.meaning.fact == "tax_id":
                for near in filter(None, (cell, cell.before, grid.above(cell, NEXT_LINE))):
                    if (text := naming.name_in(near)) and naming.is_person(text):
                        return Cited(text, grid.cite(near))
    # A vendor's customer is the lender or the borrower, and only one of those is a person.
    for found in labelled(grids, "maybe_employee", lambda cell: naming.is_person(cell.text)):
        return Cited(found.value.text, found.evidence)
    for found in loosely_labelled(grids, "employee"):
        return Cited(found.value.text, found.evidence)
    for title in labels_of(grids[0], "title"):
        for cell in filter(None, (title.after, grids[0].below(title, 1))):
            is_its_subject = title.is_within(_TITLE_TO_ITS_SUBJECT, cell) and cell.after is None
            is_addressed = naming.street_under(grids[0], cell) is not None
            if (
                is_its_subject
                and not is_addressed
                and naming.name_in(cell)
                and naming.is_person(cell.text)
            ):
                return Cited(cell.text, grids[0].cite(cell))
    return next(_spoken_of(grids[0]), None)


def _is_own_email(grid: PageGrid, cell: Cell) -> bool:
    """Whether it is the address of a report's subject. A letter is headed with its writer's."""
    is_at_the_head = cell.row < _ROWS_OF_A_HEAD and _EMAIL.fullmatch(cell.text) is not None
    over = grid.above(cell, NEXT_LINE) if is_at_the_head else None
    is_unlabelled = over is not None and over.before is None and cell.before is None
    return is_unlabelled and not any(labels_of(grid, "greeting"))


def _names(grid: PageGrid, party: str) -> Iterator[tuple[Cell, Cited[str]]]:
    """Each name that is labelled as the party's, as the label and the name."""
    for label in grid.cells():
        fact = label.meaning.fact
        if fact == party or (fact == "name" and (_section_of(grid, label) or "employee") == party):
            for cell in _addressee(grid, label, party):
                if name := _name_in(cell, party):
                    name = naming.up_to_legal_form(name) if grid.flat else name
                    if not (grid.flat and _has_run_together(grid, label, cell, name)):
                        yield label, Cited(name, grid.cite(cell))


def _has_run_together(grid: PageGrid, label: Cell, cell: Cell, name: str) -> bool:
    """In text without columns, whether the name may take in its neighbour's words."""
    if cell.row != label.row and (label.before or label.after):
        return True
    words = name.split()
    ends = (" ".join(end) for n in (1, 2) for end in (words[:n], words[-n:]))
    facts = {grid.vocabulary.meaning_of(end).fact for end in ends}
    is_labelled_on = cell.after is not None and cell.after.text.endswith(":") and words[2:]
    return not naming.LEGAL_FORM.search(name) and bool(facts - {None} or is_labelled_on)


def _addressee(grid: PageGrid, label: Cell, party: str) -> list[Cell]:
    """The cell that holds the label's name. An employer's address may open with a person."""
    cells = list(values_of(grid, label, ["attention"]))[:_LINES_OF_AN_ADDRESSEE]
    if cells[1:] and naming.is_an_id(cells[0]) and cells[0].after is cells[1]:
        cells = cells[1:]
    if party == "employer" and "address" in label.text.lower():
        cells = [cell for cell in cells if not _is_a_desk(cell)]
        firms = (cell for cell in cells if naming.is_organisation(_name_in(cell, party) or ""))
        cells = [*firms, *cells]
    return cells[:1]


def _is_a_desk(cell: Cell) -> bool:
    is_for = any(one and _ATTENTION.match(one.text) for one in (cell, cell.before))
    return is_for or naming.is_department(cell.text)


def _name_in(cell: Cell, party: str) -> str | None:
    name = None if _NOT_GIVEN.fullmatch(cell.text) else naming.name_in(cell, labelled=True)
    if name is None or name.count(")") > name.count("("):
        return None
    if party == "employer":
        return name
    words = name.replace(",", " ").split()
    return name if naming.could_be_person(name) and words[1:] and not words[-1].islower() else None


def _section_of(grid: PageGrid, cell: Cell) -> str | None:
    """The section of the nearest title above. Of two side by side, the one over the cell."""
    for row in grid.rows[cell.row :: -1]:
        if titles := [one for one in row if one.meaning.section and one.left < cell.right]:
            return titles[-1].meaning.section
    return None


def _asked_to_complete_it(grid: PageGrid) -> Iterator[tuple[Cell, Cited[str]]]:
    """The employer to whom a form is addressed, above the part that they are to fill in."""
    for part in list(labels_of(grid, "for_the_employer"))[:1]:
        for label in (cell for row in grid.rows[: part.row] for cell in row):
            cell = next(values_of(grid, label), None) if _TO.fullmatch(label.text) else None
            if cell and (name := _name_in(cell, "employer")) and naming.is_organisation(name):
                yield label, Cited(name, grid.cite(cell))


def _loosely_named(grid: PageGrid) -> Iterator[tuple[Cell, Cited[str]]]:
    for found in loosely_labelled([grid], "employer"):
        if name := _name_in(found.value, "employer"):
            yield found.label, Cited(name, grid.cite(found.value))


def _unlabelled_employers(grid: PageGrid) -> Iterator[tuple[Cell, Cited[str]]]:
    """A name that stands as the heading of a job's details."""
    last_job = -1
    for label in labels_of(grid, *OF_A_JOB):
        rows = grid.rows[max(last_job + 1, label.row - _ROWS_FROM_A_NAME_TO_ITS_JOB) : label.row]
        last_job = label.row
        for cell in (row[0] for row in reversed(rows)):
            name, over = _name_in(cell, "employer"), grid.above(cell, 1)
            is_value = over is not None and over.meaning.fact not in (None, "title")
            stands_out = cell.after is None and cell.height > label.height * _LARGER_PRINT
            if name and (naming.is_organisation(name) or stands_out) and not is_value:
                yield cell, Cited(name, grid.cite(cell))
                break


def _letterhead(grid: PageGrid) -> Iterator[tuple[Cell, Cited[str]]]:
    """The employer whose name heads its own letter."""
    if any(cell.after and _SOME_EMPLOYER.fullmatch(cell.text) for cell in grid.cells()):
        return  # The employer is named under a label that is not known, and may be another.
    is_a_vendors = _OF_A_THIRD_PARTY.search(" ".join(grid.texts.values()))
    for cell in grid.rows[0] if any(labels_of(grid, "greeting")) or not is_a_vendors else ():
        name = naming.name_in(cell)
        if name and (naming.is_organisation(name) or naming.street_under(grid, cell)):
            yield cell, Cited(name, grid.cite(cell))


def _employed_by(grid: PageGrid) -> Iterator[tuple[Cell, Cited[str]]]:
    """An employer in a sentence. Only a legal form shows that its name does not run on."""
    for cell in grid.cells():
        opening = _BEFORE_AN_EMPLOYER.search(cell.text)
        named = opening and _CAPITALISED.match(cell.text, opening.end())
        if named and naming.LEGAL_FORM.search(named[0]):
            yield cell, Cited(naming.up_to_legal_form(named[0]), grid.cite(cell))


def _spoken_of(grid: PageGrid) -> Iterator[Cited[str]]:
    """A name in a sentence: "This confirms that Mara Okonkwo", "Verification for Mara Okonkwo"."""
    for cell in (cell for cell in grid.cells() if not cell.meaning.is_term):
        for opening in _BEFORE_A_PERSON.finditer(cell.text):
            named = _CAPITALISED.match(cell.text, opening.end())
            name = named[0].removesuffix("'s").rstrip(".") if named else ""
            if naming.is_person(name) and not grid.vocabulary.meaning_of(name).is_term:
                yield Cited(name, grid.cite(cell))
