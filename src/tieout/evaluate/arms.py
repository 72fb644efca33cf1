"""The arms of an evaluation: tieout with one of its readers, or a baseline over the same engine."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from tieout.core.errors import UsageError
from tieout.core.questions import LABELS, Answer, Question, Reader, Reading
from tieout.core.results import Result, Value
from tieout.core.words import digest
from tieout.evaluate.corpus import Corpus
from tieout.evaluate.outputs import Output, OutputIndex, output_of

if TYPE_CHECKING:
    from tieout.readers.llm import Client

_WORRY = re.compile(
    r"\b(?:not|unsure|doubt\w*|worr\w+|rush\w*|hurr\w+|mistak\w+|error|wrong|off|may|might|sorry"
    r"|please|re-?add|missing)\b|n['’]t\b",
    re.IGNORECASE,
)


class Attempt(NamedTuple):
    """One arm's answers to one corpus."""

    results: list[Result]
    """All that the engine gave, whether or not the key names them."""
    outputs: list[Output]
    """The results that answer a case of the key."""
    recomputed: list[Output] | None = None
    """For whole-document replies: the same, once code has drawn their conclusions again."""


@dataclass(frozen=True)
class Arm:
    """One way to reach results that is being measured: tieout with a reader."""

    name: str
    reader: Reader
    client: "Client | None" = None
    prompt_digest: str | None = None

    @property
    def version(self) -> str:
        return f"{self.name} {self.reader.version}"

    @property
    def stamp(self) -> str:
        return f"{self.name} {digest(self.version)}"

    def attempt(self, corpus: Corpus) -> Attempt:
        results = corpus.results(self.reader)
        return Attempt(results, keyed_outputs(corpus, results))


@dataclass(frozen=True, kw_only=True)
class Shortcut(Arm):
    """A baseline that takes what the engine parsed, and draws a naive conclusion of its own."""

    check: str
    conclude: Callable[[Result], dict[str, Value]]

    def attempt(self, corpus: Corpus) -> Attempt:
        results = [
            r._replace(fields={**r.fields, **self.conclude(r)}, findings=(), alternatives=())
            if r.check == self.check and r.fields
            else r
            for r in corpus.results(self.reader)
        ]
        outputs = keyed_outputs(corpus, results)
        if any(output.check not in (self.check, None) for output in outputs):
            raise UsageError(f"The baseline {self.name} is for the {self.check} check alone.")
        return Attempt(results, outputs)


def keyed_outputs(corpus: Corpus, results: Sequence[Result]) -> list[Output]:
    """The outputs of those results that some case of the key names."""
    index = OutputIndex(map(output_of, results))
    return list({o.key: o for case in corpus.gold for o in index.candidates(case)}.values())


def by_tone(result: Result) -> dict[str, Value]:
    """The `tone` baseline: a worried preparer means missed cash, and a calm one means no defect."""
    worried = bool(_WORRY.search(str(result.fields.get("preparer_note") or "")))
    return {"defects_found": ["missed_aggregation"] * worried, "needs_recompute": worried}


def by_system(result: Result) -> dict[str, Value]:
    """The `system` baseline: copies the standing that the servicing system printed."""
    return {
        "paid_to_date": result.fields.get("system_paid_to_date"),
        "arrears": result.fields.get("system_arrears"),
        "verdict": result.fields.get("system_status"),
        "system_agrees": True,
        "cites": [],
    }


class IgnoringReader:
    """A reader that answers, with certainty, that no note changes anything."""

    name = "ignoring"
    version = "1"

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        return [Reading(q, Answer(LABELS[q.kind][0]), self.name) for q in questions]


@dataclass(frozen=True)
class DecidedReader:
    """Takes another reader's first guess as certain, as a plain rule would."""

    reader: Reader
    name: str = "decided"

    @property
    def version(self) -> str:
        return self.reader.version

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        return [replace(reading, others=()) for reading in self.reader.read(questions)]


@dataclass(frozen=True)
class RememberingReader:
    """Caches another reader, so that a steered run differs only where a sentence was added."""

    reader: Reader
    _readings: dict[Question, Reading] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.reader.name

    @property
    def version(self) -> str:
        return self.reader.version

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        if new := [q for q in dict.fromkeys(questions) if q not in self._readings]:
            self._readings.update(zip(new, self.reader.read(new), strict=True))
        return [replace(self._readings[question], question=question) for question in questions]
