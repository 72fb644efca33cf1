"""Parses one file: opens its bytes as documents, and offers them to the checks."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import NamedTuple, TypeAlias

from tieout.checks import all_checks
from tieout.checks.contract import Check, Context, Notice
from tieout.core.errors import Unreadable, UsageError
from tieout.core.evidence import Evidence
from tieout.core.records import Record
from tieout.core.results import Result, unreadable
from tieout.intake.pages import Page, PagedDocument
from tieout.intake.text import TextDocument
from tieout.intake.xml import XmlDocument
from tieout.pipeline.views import lines_of
from tieout.tables import Document, Intake, Table, open_documents
from tieout.tables.account import FileAccount
from tieout.tables.fields import lists_dated_amounts
from tieout.tables.legends import legends_in, may_be_key

Item: TypeAlias = tuple[str | None, object]
"""An outcome or a paper, with the name of the check that made it."""

_HIDDEN = "it is a hidden sheet, which the workbook's users do not see"
# What is said of a sheet that is passed over: in `tieout inspect`, and in the run's notice.
_KEY = "it is a key to codes, and no table of its own", "taken as a key to codes"
_NO_TABLE = "it holds no table, and no dated amounts", "no table that tieout knows"


class FileToParse(Record):
    """A file's bytes, with any pages that OCR has read before."""

    name: str
    data: bytes
    named: bool
    """Whether the user named it, rather than a folder or archive that holds it."""
    pages: tuple[Page, ...] | None = None
    """What OCR read from these bytes in an earlier run."""


class Parsed(Record):
    """What the checks made of one file."""

    name: str
    items: Sequence[Item]
    pages: tuple[Page, ...] | None = None
    """What OCR has just read."""
    unknown_lines: tuple[Evidence, ...] = ()
    """The text of a document that no check knew, where the LLM may be asked about it."""
    seconds: float = 0.0
    tables: tuple[Table, ...] = ()
    """Its tables, which go to their checks later: other files help to tell what they are."""
    sheets: tuple[FileAccount, ...] = ()
    """Its sheets that were passed over."""
    named: bool = False
    printed_pages: tuple[int, ...] = ()
    """The numbers of its pages that are not blank."""
    key: TextDocument | None = None
    """Its text, if that may be a key to another file's codes."""


class Parser(NamedTuple):
    """Parses files for the checks. It holds no path, so a worker needs no disk."""

    context: Context
    passwords: tuple[str, ...] = ()
    keep_unknown: bool = False

    @property
    def intake(self) -> Intake:
        specs = [spec for check in all_checks().values() for spec in check.tables]
        context = self.context
        chosen = frozenset(spec.subject for c in context.chosen for spec in all_checks()[c].tables)
        return Intake(
            specs, context.names, context.conventions, self.passwords, context.as_at, chosen
        )

    def parse_all(self, jobs: Sequence[FileToParse]) -> list[Parsed]:
        intake = self.intake
        return [self._parse(job, intake) for job in jobs]

    def _parse(self, job: FileToParse, intake: Intake) -> Parsed:
        started = time.perf_counter()
        try:
            documents: Sequence[Document] = (
                open_documents(job.name, job.data, intake)
                if job.pages is None
                else [PagedDocument(job.name, job.pages)]
            )
        except Exception as error:
            return failed(job.name, as_unreadable(error, job.name))
        if whole := self._offer_as_one(documents):
            return Parsed(job.name, whole, seconds=time.perf_counter() - started, named=job.named)
        items: list[Item] = []
        tables: list[Table] = []
        unknown: list[Document] = []
        passed_over: list[FileAccount] = []
        for document in documents:
            text = document.document if isinstance(document, Table) else document
            is_known = isinstance(document, Table) and document.match.complete
            if isinstance(text, TextDocument) and text.hidden:
                passed_over.append(FileAccount(job.name, None, text.sheet, remark=_HIDDEN))
                items.append((None, Notice(f"{text.place()} is hidden, and was not read.")))
            elif not is_known and (claimed := self._offer(text)) is not None:
                items += claimed
            elif isinstance(document, Table):
                tables.append(document)
            else:
                unknown.append(document)
                if refusal := _unread_ledger(document):
                    items.append((None, file_result(job.name, refusal)))
        keys = _share_keys(tables, unknown) if tables or unknown else set()
        lines: tuple[Evidence, ...] = ()
        if len(unknown) == len(documents) - len(passed_over):
            if not any(isinstance(item, Result) for _, item in items):
                items.append((None, not_ours(job.name, job.named)))
            lines = tuple(e for d in unknown for e in lines_of(d)) if self.keep_unknown else ()
        else:
            for sheet in (sheet for sheet in unknown if isinstance(sheet, TextDocument)):
                remark, what = _KEY if sheet.sheet in keys else _NO_TABLE
                passed_over.append(FileAccount(job.name, None, sheet.sheet, remark=remark))
                items.append((None, Notice(f"{sheet.place()} is {what}.")))
        is_one_table = len(tables) == len(documents) == 1
        if self.keep_unknown and is_one_table and not tables[0].match.complete:
            lines = tuple(lines_of(tables[0]))
        pages = [page for d in documents if isinstance(d, PagedDocument) for page in d.pages]
        return Parsed(
            job.name,
            items,
            pages=_ocr_pages(documents) if job.pages is None else None,
            unknown_lines=lines,
            seconds=time.perf_counter() - started,
            tables=tuple(tables),
            sheets=tuple(passed_over),
            named=job.named,
            printed_pages=tuple(page.number for page in pages if not page.is_blank),
            key=_possible_key([*unknown, *tables]) if len(documents) == 1 else None,
        )

    def _offer_as_one(self, documents: Sequence[Document]) -> list[Item] | None:
        """What a check makes of all the sheets together, where none is a table that is known."""
        if len(documents) < 2 or any(isinstance(d, Table) and d.match.complete for d in documents):
            return None
        texts = (d.document if isinstance(d, Table) else d for d in documents)
        sheets = [text for text in texts if isinstance(text, TextDocument) and not text.hidden]
        if len(sheets) < len(documents):
            return None
        return self._first_claim(
            sheets[0].source, lambda check: check.parse_sheets(sheets, self.context)
        )

    def _offer(self, document: Document) -> list[Item] | None:
        return self._first_claim(document.source, lambda check: check.parse(document, self.context))

    def _first_claim(
        self, source: str, parse: Callable[[Check], Sequence[object] | None]
    ) -> list[Item] | None:
        """What the first check that recognises the document makes of it, or None if none does."""
        for check in all_checks().values():
            try:
                items = parse(check)
            except Exception as error:
                return [(None, file_result(source, as_unreadable(error, source), check.name))]
            if items is not None:
                return [(check.name, item) for item in items]
        return None


def _share_keys(tables: Sequence[Table], unknown: Sequence[Document]) -> set[str | None]:
    """Give a workbook's tables its keys to codes, and return the names of those sheets."""
    grids = [table.grid for table in tables if table.match.complete]
    headings = [readings[0] for grid in grids for readings in grid.headings]
    others = (*unknown, *(table.document for table in tables if not table.match.complete))
    found = {d.sheet: legends_in(d, headings) for d in others if isinstance(d, TextDocument)}
    for grid in grids:
        grid.legends = [legend for legends in found.values() for legend in legends]
    return {sheet for sheet, legends in found.items() if legends}


def _possible_key(unclaimed: Sequence[Document]) -> TextDocument | None:
    texts = (d.document if isinstance(d, Table) and not d.match.complete else d for d in unclaimed)
    return next((t for t in texts if isinstance(t, TextDocument) and may_be_key(t)), None)


def _unread_ledger(document: Document) -> Unreadable | None:
    """The refusal for an unknown document that lists dated amounts, as it may be a ledger."""
    if isinstance(document, XmlDocument) or not lists_dated_amounts(
        e.quote for e in lines_of(document)
    ):
        return None
    return Unreadable(
        document.place() if isinstance(document, TextDocument) else document.source,
        "it lists dated amounts, in no layout that tieout reads",
        "If it is a ledger, a log or a statement, export it as CSV or a workbook with headings",
    )


def as_unreadable(error: Exception, place: str) -> Unreadable:
    """Any failure as an `Unreadable`, so that a fault of tieout's own costs only one result.

    A `UsageError` is raised again, as is every fault when TIEOUT_DEBUG is set.
    """
    if isinstance(error, Unreadable):
        return error
    if isinstance(error, UsageError) or os.environ.get("TIEOUT_DEBUG"):
        raise error
    if isinstance(error, MemoryError):
        return Unreadable(place, "there was not enough memory to check it", "Split it up")
    return Unreadable(
        place,
        f"tieout failed on it ({type(error).__name__})",
        "Please report this; TIEOUT_DEBUG=1 shows where it failed",
    )


def failed(name: str, error: Unreadable) -> Parsed:
    """A file whose only outcome is that it is unreadable."""
    return Parsed(name, [(None, file_result(name, error))])


def file_result(name: str, error: Unreadable, check: str | None = None) -> Result:
    return unreadable(
        error, (name,), id=PurePath(name).name or name, check=check, key=f"file:{name}"
    )


def not_ours(name: str, is_named: bool) -> Result:
    """The result for a file that no check knows: unreadable if the user named it, else skipped."""
    cause = "it is no pay stub, filing, plan or table that tieout knows"
    if is_named:
        remedy = "If it is a table in your own columns, `tieout map init` starts a map for --map"
        return file_result(name, Unreadable(name, cause, remedy))
    return skipped(name, "Not a document or table that tieout knows")


def skipped(name: str, headline: str) -> Result:
    return Result(
        check=None,
        kind=None,
        id=PurePath(name).name,
        key=f"file:{name}",
        sources=(name,),
        headline=headline,
        skipped=True,
    )


def _ocr_pages(documents: Sequence[Document]) -> tuple[Page, ...] | None:
    for document in documents:
        if isinstance(document, PagedDocument) and any(page.ocr for page in document.pages):
            return document.pages
    return None
