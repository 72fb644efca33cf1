"""Cuts results down to what grading needs, and finds the one that answers a case of the key."""

import re
import unicodedata
from collections.abc import Iterable

from pydantic import BaseModel

from tieout.core.evidence import Evidence
from tieout.core.questions import Reading
from tieout.core.results import Result, Status
from tieout.core.serial import Json, plain
from tieout.evaluate.gold import GoldCase, raises_flag
from tieout.report.display import show_reading

_MOST_QUOTES = 12


class Quote(BaseModel):
    """A quotation, as an evaluation record keeps it."""

    source: str
    line: int | None
    place: str
    text: str


class ReadNote(BaseModel):
    """A note, and what the reader took it to say."""

    kind: str
    subject: str
    text: str
    read_as: str
    last_line: Quote | None


class Output(BaseModel):
    """One result, as an evaluation record keeps it."""

    key: str
    id: str = ""
    check: str | None
    sources: list[str]
    status: Status
    fields: Json
    rulebook: str | None = None
    alarms: list[str] = []
    """The message of each finding that needs action."""
    orders_reported: int = 0
    """How many sentences of its notes were shown to the reviewer as instructions."""
    evidence: dict[str, list[Quote]] = {}
    notes: list[ReadNote] = []
    error: str | None = None
    prose: str | None = None
    """What a model wrote for the reviewer, where it was given the whole document."""
    contradictions: list[str] = []

    @property
    def answered(self) -> bool:
        return self.status not in ("unreadable", "skipped")

    @property
    def alarmed(self) -> bool:
        return bool(self.alarms or raises_flag(self.fields))


def output_of(result: Result) -> Output:
    return Output(
        key=result.key,
        id=result.id,
        check=result.check,
        sources=list(result.sources),
        status=result.status,
        fields=plain(result.fields),
        rulebook=result.rulebook and result.rulebook.name,
        alarms=[finding.message for finding in result.findings if finding.severity == "action"],
        orders_reported=sum(len(reading.set_aside) for reading in result.readings),
        evidence={
            n: list(map(_quote, cited[:_MOST_QUOTES])) for n, cited in result.evidence.items()
        },
        notes=[_note(reading) for reading in result.readings if not reading.question.choices],
        error=result.error or (result.headline if result.skipped else None),
    )


def _quote(evidence: Evidence) -> Quote:
    return Quote(
        source=evidence.source, line=evidence.line, place=evidence.place, text=evidence.quote
    )


def _note(reading: Reading) -> ReadNote:
    question = reading.question
    return ReadNote(
        kind=question.kind,
        subject=question.subject,
        text=question.note,
        read_as=show_reading(reading),
        last_line=_quote(question.evidence[-1]) if question.evidence else None,
    )


class OutputIndex:
    """Finds the output that answers a case."""

    def __init__(self, outputs: Iterable[Output]) -> None:
        self._by_key = {output.key: output for output in outputs}
        self._by_file: dict[str, list[tuple[list[str], Output]]] = {}
        self._by_id: dict[str, list[Output]] = {}
        for output in self._by_key.values():
            self._by_id.setdefault(output.id, []).append(output)
            for path in map(_parts, output.sources):
                self._by_file.setdefault(path[-1], []).append((path, output))

    def candidates(self, case: GoldCase) -> list[Output]:
        """Of the results that the case names, those that have the most of its fields."""
        if case.key in self._by_key:
            return [self._by_key[case.name]]
        if case.key:
            found = self._by_id.get(case.key, [])
        else:
            wanted = _parts(case.name)
            found = [o for path, o in self._by_file.get(wanted[-1], ()) if _ends(path, wanted)]
        shared = [len(case.fields.keys() & output.fields.keys()) for output in found]
        most = max(shared, default=0)
        return [output for output, count in zip(found, shared, strict=True) if count == most]

    def answer(self, case: GoldCase) -> Output:
        """The output that answers a case. If there is none or several, a stand-in that says why."""
        found = self.candidates(case)
        if len(found) == 1:
            return found[0]
        why = f"No result has this {'key' if case.key else 'file'}."
        if found:
            why = f'It names {len(found)} results. Name one by its "key", such as {found[0].key}.'
        return Output(key="", check=None, sources=[], status="unreadable", fields={}, error=why)


def _parts(path: str) -> list[str]:
    # macOS spells the accents in a file's name in another way than an editor does.
    parts = re.split(r"[\\/]", unicodedata.normalize("NFC", path))
    return [part for part in parts if part not in ("", ".")] or [path]


def _ends(path: list[str], wanted: list[str]) -> bool:
    """Whether two paths end alike. The key and the run may start from different folders."""
    return all(a == b for a, b in zip(reversed(path), reversed(wanted), strict=False))
