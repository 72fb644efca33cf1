"""An account as a text file: terms, schedule, ledger, standing and notes, under headings."""

import re
from collections.abc import Iterator, Sequence

from tieout.checks.contract import Context
from tieout.checks.plan.read.cells import (
    Cells,
    as_at_of,
    by_date,
)
from tieout.checks.plan.read.contracts import system_of, terms_of
from tieout.checks.plan.read.text.labels import FileLabels
from tieout.checks.plan.read.text.printed_rows import ledger_rows, printed_schedule
from tieout.checks.plan.read.text.sections import AccountFile
from tieout.checks.plan.read.text.wrapping import IndentedLine, joined, notes_in
from tieout.checks.plan.records import Account, AccountNote, ValuePlace
from tieout.core.errors import Unreadable
from tieout.core.money import digits_of
from tieout.core.results import Finding
from tieout.intake.amounts import MONEY
from tieout.intake.dates import without_dates
from tieout.intake.formats import formats_of_text
from tieout.intake.text import TextDocument

_NO_NOTES = re.compile(r"(?i)\(?(?:none|nil|n/a|no notes?(?: on \w+)?)\.?\)?")
_FIGURE = re.compile(r"(?<![\w-])[\d.,]*[1-9]")


def read_account(file: AccountFile, context: Context) -> Account:
    document, sections = file.document, file.sections
    _require_whole(file)
    formats = formats_of_text(document, context.conventions)
    stated = FileLabels(file)
    if "plan_id" not in stated.values:
        raise Unreadable(document.source, "it names no plan", 'Add a line such as "Plan: P-1"')
    findings = [
        _not_read(line, name, document)
        for name in ("terms", "standing")
        for line in stated.read(name)
    ]
    findings += [_read_as_notes(section, document) for section in file.others]
    place = ValuePlace(document, sections["terms"][0].number, stated.lines)
    cells = Cells(stated.values, place, formats)
    digits = digits_of(cells.currency)
    entries = ledger_rows(sections["ledger"], document, formats, context.names, digits)
    notes = _notes(file)
    has_prose = notes or any(e.note or not context.is_routine(e.memo) for e in entries)
    return Account(
        plan_id=stated.values["plan_id"],
        sources=(document.source,),
        as_at=as_at_of(cells, context),
        currency=cells.currency,
        terms=terms_of(cells, context.names),
        place=place,
        entries=by_date(entries),
        system=system_of(cells, context.names),
        notes=notes,
        printed=printed_schedule(sections.get("schedule", ()), document, formats, digits),
        findings=(*findings, *_if_cut_in_a_note(file)),
        day_first=formats.day_first if has_prose else None,
    )


def _require_whole(file: AccountFile) -> None:
    sections, remedy = file.sections, "Export the whole file again"
    if not sections.get("terms") or "ledger" not in sections:
        lacks = "ledger" if sections.get("terms") else "terms"
    elif not (file.closed or "notes" in sections):
        lacks = "account notes"
        remedy += '. If it is whole, end it with the heading "ACCOUNT NOTES" or a line of = signs'
    else:
        return
    cause = f"it has no section for the {lacks}, so it seems to be cut off"
    raise Unreadable(file.document.source, cause, remedy)


def _notes(file: AccountFile) -> tuple[AccountNote, ...]:
    """The account's notes, and whatever stands in a section that tieout does not know."""
    groups = [file.sections.get("notes", []), *(other[1:] or other for other in file.others)]
    if not any(groups):
        return ()
    return tuple(
        AccountNote(text, None, tuple(file.document.cite(line.number) for line in note))
        for note in sorted(note for lines in groups for note in notes_in(lines))
        if not _NO_NOTES.fullmatch(text := joined(note))
    )


def _if_cut_in_a_note(file: AccountFile) -> Iterator[Finding]:
    """Nothing tells a cut inside the last note from a note with no full stop."""
    document, notes = file.document, file.sections.get("notes")
    is_last = notes and notes[-1].number == len(document.lines) and document.ends_mid_line
    if notes and is_last and notes[-1].text[-1].isalnum():
        message = "The file ends inside a sentence, so its last note may be cut off."
        yield Finding("may_be_cut_off", None, "info", message, (document.cite(notes[-1].number),))


def _not_read(line: IndentedLine, section: str, document: TextDocument) -> Finding:
    """A term with a figure may change what is owed. The system's standing cannot."""
    matters = section == "terms" and _FIGURE.search(without_dates(line.text))
    message = f"Line {line.number} has no label that tieout knows, and took no part in the figures."
    evidence = (document.cite(line.number),)
    return Finding("line_not_read", None, "action" if matters else "info", message, evidence)


def _read_as_notes(section: Sequence[IndentedLine], document: TextDocument) -> Finding:
    """Money under a heading that we do not know may be rows of the ledger."""
    with_money = [line for line in section if MONEY.search(without_dates(line.text))]
    return Finding(
        "section_not_known",
        None,
        "action" if with_money else "info",
        f"Line {section[0].number} starts a section that tieout does not know. It was read as "
        "account notes, so no amount in it is counted as a receipt or a refund.",
        tuple(document.cite(line.number) for line in (section[0], *with_money)),
    )
