"""NACHA files: records of 94 characters, of which the first gives the record's type."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

from tieout.checks.plan.read.bank.items import (
    DOWNLOAD_AGAIN,
    BankFile,
    Kind,
    Returned,
    references,
    wrong_total,
)
from tieout.checks.plan.read.bank.reasons import reason_for
from tieout.core.errors import Unreadable
from tieout.core.evidence import Evidence
from tieout.core.masking import mask_number
from tieout.core.results import Finding
from tieout.core.words import counted
from tieout.intake.text import TextDocument

ORIGIN = "NACHA file"

_WIDTH = 94
# A line this long holds several records.
_RUN_TOGETHER = _WIDTH * 1.5
# Where the fields stand: in the file's header, a batch's header, an entry, a return's addenda
# record and the file's control.
_CREATED = slice(23, 29)
_CLASS, _DESCRIPTION = slice(50, 53), slice(53, 63)
_EFFECTIVE, _SETTLED = slice(69, 75), slice(75, 78)
_TRANSACTION_CODE, _AMOUNT = slice(1, 3), slice(29, 39)
_INDIVIDUAL_ID, _TRACE = slice(39, 54), slice(79, 94)
_REASON_CODE, _ORIGINAL_TRACE, _REASON = slice(3, 6), slice(6, 21), slice(35, 79)
_DEBITS, _CREDITS = slice(31, 43), slice(43, 55)
_OPENING = re.compile(
    r"1\d\d[ \d]\d{9}.{10}\d{6}|52[0-8]\d.{46}[A-Z]{3}.{16}\d{6}|6[2-5]\d\d{8}[\dX ].{17}\d{10}"
)
# A debit in a batch so described collected no instalment.
_NO_INSTALMENT = ("RETURN FEE", "REVERSAL")


class _AchRecord(NamedTuple):
    """One record, with the line of the file that it stands on."""

    line: int
    text: str
    """Padded to its full width."""
    batch: str
    """The header of its batch, or blanks."""

    @property
    def is_international(self) -> bool:
        """Whether it is an IAT entry, which has the account number in place of id and name."""
        return self.batch[_CLASS] == "IAT"


def is_nacha(document: TextDocument) -> bool:
    """Whether a record opens one of the first lines. A bank may put its own on top."""
    return any(_OPENING.match(line) for line in document.lines[:3])


def masked(document: TextDocument) -> TextDocument:
    lines = dict.fromkeys(range(1, len(document.lines) + 1), "")
    for record in _records(document):
        lines[record.line] += _masked(record)
    shown = zip(lines.values(), document.lines, strict=True)
    return TextDocument(document.source, [ours[: len(line)] or line for ours, line in shown])


def read_nacha(document: TextDocument) -> BankFile:
    records = list(_records(document))
    created = next((_date(r.text[_CREATED]) for r in records if r.text[0] == "1"), None)
    items: list[Returned] = []
    changes = forward = 0
    for entry, addenda in _entries(records, document):
        returns = [record for record in addenda if record.text.startswith("799")]
        items += [_item(entry, record, created, document) for record in returns]
        if any(record.text.startswith("798") for record in addenda):
            changes += 1
        elif not returns:
            forward += 1
    refusals = sum(item.kind != "return" for item in items)
    others = (
        (changes, "notice of change", "notices of change"),
        (refusals, "answer to an earlier return", "answers to earlier returns"),
        (forward, "ordinary entry", "ordinary entries"),
    )
    types = {record.text[0] for record in records}
    is_cut = "1" in types and "9" not in types
    cut = Unreadable(
        document.source, "it has no file control, so it seems to be cut off", DOWNLOAD_AGAIN
    )
    return BankFile(
        source=document.source,
        origin=ORIGIN,
        items=tuple(items),
        passed_over=tuple(counted(*other) for other in others if other[0]),
        findings=tuple(_total_findings(records, document)),
        errors=(cut,) if is_cut else (),
    )


def _records(document: TextDocument) -> Iterator[_AchRecord]:
    batch, started = " " * _WIDTH, False
    for number, line in enumerate(document.lines, 1):
        line = line.replace("\u00a0", " ").rstrip()
        started = started or _OPENING.match(line) is not None
        # Some files have no line breaks at all.
        step = _WIDTH if len(line) > _RUN_TOGETHER else max(len(line), 1)
        for start in range(0, len(line) if started else 0, step):
            text = line[start : start + step].ljust(_WIDTH)
            batch = text if text[0] == "5" else batch
            yield _AchRecord(number, text, batch)


def _entries(
    records: list[_AchRecord], document: TextDocument
) -> Iterator[tuple[_AchRecord, list[_AchRecord]]]:
    """Each entry with its addenda records. A damaged record makes the file unreadable."""
    entries: list[tuple[_AchRecord, list[_AchRecord]]] = []
    for record in records:
        text, cause = record.text, None
        if text[0] == "6":
            entries.append((record, []))
            if not (text[_TRANSACTION_CODE] + text[_AMOUNT]).isdecimal():
                cause = "the entry's code or amount is cut off, or is not a number"
        elif text[0] == "7":
            if not entries:
                cause = "an addenda record stands under no entry"
            elif text[1:3] == "99" and not text[20].strip():
                cause = "the return's addenda record is cut off"
            else:
                entries[-1][1].append(record)
        elif text[0] not in "1589":
            cause = "the line is no NACHA record"
        if cause:
            raise Unreadable(document.place(record.line), cause, DOWNLOAD_AGAIN)
    for entry, addenda in entries:
        if entry.text[2] in "16" and not addenda:
            cause = "a returned entry lacks the addenda record that gives its reason"
            raise Unreadable(document.place(entry.line), cause, DOWNLOAD_AGAIN)
        yield entry, addenda


def _item(
    entry: _AchRecord, addenda: _AchRecord, created: date | None, file: TextDocument
) -> Returned:
    code, trace, amount = (
        addenda.text[_REASON_CODE].strip(),
        addenda.text[_ORIGINAL_TRACE],
        int(entry.text[_AMOUNT]),
    )
    kind: Kind = "return"
    if "R61" <= code <= "R77":
        kind = "refusal" if code <= "R70" else "contest"
    is_collection = (
        _is_debit(entry) and entry.batch[_DESCRIPTION].strip().upper() not in _NO_INSTALMENT
    )
    return Returned(
        origin=ORIGIN,
        kind=kind,
        amount=amount,
        currency="USD",
        reason_code=code or None,
        reason=reason_for(code, addenda.text[_REASON]),
        removes=is_collection and amount > 0,
        evidence=(_cite(entry, file), _cite(addenda, file)),
        reference=trace.strip(),
        exact=references(trace),
        standing=() if entry.is_international else references(entry.text[_INDIVIDUAL_ID]),
        own_id=entry.text[_TRACE].strip() or None,
        day=_settled(entry.batch[_SETTLED], created) or created,
        perhaps_collected=_date(entry.batch[_EFFECTIVE]),
    )


def _is_debit(entry: _AchRecord) -> bool:
    return entry.text[2] >= "5"


def _date(text: str) -> date | None:
    with suppress(ValueError):
        return datetime.strptime(text, "%y%m%d").date()
    return None


def _settled(day_of_year: str, created: date | None) -> date | None:
    """The batch's settlement date, where it lies close to the file's own."""
    if created is None or not day_of_year.isdecimal():
        return None
    years = range(created.year - 1, created.year + 2)
    days = (date(year, 1, 1) + timedelta(int(day_of_year) - 1) for year in years)
    return next((day for day in days if abs((day - created).days) <= 1), None)


def _total_findings(records: list[_AchRecord], document: TextDocument) -> Iterator[Finding]:
    controls = [r for r in records if r.text[0] == "9" and r.text.strip("9 ")]
    if not controls or not all((c.text[_DEBITS] + c.text[_CREDITS]).isdecimal() for c in controls):
        return
    entries = [record for record in records if record.text[0] == "6"]
    found = sum(int(entry.text[_AMOUNT]) for entry in entries)
    stated = sum(int(control.text[_DEBITS]) + int(control.text[_CREDITS]) for control in controls)
    if found != stated:
        yield wrong_total(stated, found, _cite(controls[0], document))


def _cite(record: _AchRecord, document: TextDocument) -> Evidence:
    return Evidence(document.source, record.line, _masked(record).strip())


def _masked(record: _AchRecord) -> str:
    text = record.text
    spans = {"1": [(13, 23)], "5": [(40, 50)], "8": [(44, 54)]}.get(text[0], [])
    if text[0] == "6":
        # An individual id of nine digits is often a social security number.
        may_be_ssn = re.fullmatch(r"\d{9}", text[_INDIVIDUAL_ID].strip().replace("-", ""))
        spans = [(39, 74)] if record.is_international else [(12, 29)]
        spans += [(39, 54)] if may_be_ssn else []
    elif text.startswith("798"):
        spans = [(35, 64)]
    elif text.startswith("715"):
        spans = [(3, 18)]
    for start, end in spans:
        text = text[:start] + mask_number(text[start:end]) + text[end:]
    return text
