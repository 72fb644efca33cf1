"""The usual approach, to compare with: an LLM is given the whole document and its rulebook."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from tieout.core.errors import BadValue, UsageError
from tieout.core.masking import mask_text
from tieout.core.questions import ACCOUNT, RECEIPT, Answer, Question
from tieout.core.results import Result
from tieout.core.serial import Json
from tieout.core.words import digest
from tieout.evaluate.arms import Arm, Attempt, IgnoringReader, keyed_outputs
from tieout.evaluate.corpus import Corpus
from tieout.evaluate.gold import raises_flag
from tieout.evaluate.grading import same
from tieout.evaluate.implied import contradictions, implied
from tieout.evaluate.outputs import Output
from tieout.intake.amounts import parse_amount
from tieout.pipeline.watcher import Watcher
from tieout.readers.llm import Client, open_llm_reader
from tieout.readers.llm.calls import object_of

_TEXT = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
_PROMPT = tomllib.loads(_TEXT)
_MAX_TOKENS = 8192
_STANDING = ("paid_to_date", "arrears", "days_past_due", "next_due_amount", "next_due_date")


@dataclass(frozen=True, kw_only=True)
class WholeDocument(Arm):
    """The arm that gives an LLM each document whole.

    The engine only tells which check a file is for, and afterwards recomputes from each reply.
    """

    client: Client

    @property
    def version(self) -> str:
        return f"{self.name} {self.client.settings.provider}/{self.client.settings.model}"

    def attempt(self, corpus: Corpus) -> Attempt:
        results = corpus.results(self.reader)
        parsed = keyed_outputs(corpus, results)
        _require_a_file_each(parsed)
        # Documents are opened here and not in the threads: the PDF library allows only one.
        texts = ["\n".join(line.quote for line in corpus.lines(o.sources[0])) for o in parsed]
        with ThreadPoolExecutor(self.client.settings.workers) as pool:
            answered = list(pool.map(self._answer, [corpus] * len(parsed), parsed, texts))
        recounted = _recounted_plans(corpus, results, answered)
        pairs = [_recomputed(corpus, output, recounted.get(output.key)) for output in answered]
        return Attempt(results, [first for first, _ in pairs], [second for _, second in pairs])

    def _answer(self, corpus: Corpus, parsed: Output, text: str) -> Output:
        rulebook = corpus.rulebook(parsed.rulebook)
        if rulebook is None or rulebook.check not in _PROMPT:
            return _unanswered(parsed, parsed.error or "The baseline has no prompt for its check.")
        task = _PROMPT[rulebook.check]
        settings = f"Settings: {rulebook.model_dump_json()}"
        system = "\n\n".join((_PROMPT["preamble"], task["procedure"], settings))
        shape = task["fields"] | {"summary": "text"}
        call = self.client.ask(system, text, _schema(shape), max_tokens=_MAX_TOKENS)
        if call.data is None:
            return _unanswered(parsed, f"The model gave no usable reply ({call.stop}).")
        fields = _typed(task["fields"], call.data)
        prose = mask_text(call.data["summary"])
        return _with_fields(parsed, fields).model_copy(update={"prose": prose})


def open_whole_document(name: str) -> WholeDocument:
    client = open_llm_reader(use_cache=False).client
    return WholeDocument(name, IgnoringReader(), client=client, prompt_digest=digest(_TEXT))


def _require_a_file_each(outputs: Sequence[Output]) -> None:
    uses = Counter(source for output in outputs for source in output.sources)
    for output in outputs:
        if len(output.sources) != 1 or uses[output.sources[0]] > 1:
            raise UsageError(
                "The baseline whole-document needs one file for each case, "
                f"and {output.key} has none of its own."
            )


def _schema(shape: Any) -> Json:
    if isinstance(shape, dict):
        return dict(object_of({name: _schema(part) for name, part in shape.items()}))
    if shape == "list" or (isinstance(shape, list) and isinstance(shape[0], dict)):
        return {"type": "array", "items": _schema("text" if shape == "list" else shape[0])}
    if isinstance(shape, list):
        return {"type": "string", "enum": shape}
    return {"type": "boolean" if shape == "flag" else "string"}


def _typed(shape: Any, value: Any) -> Any:
    """A reply's value as a result would hold it. A currency sign or a comma is forgiven."""
    if isinstance(shape, dict):
        parts = {name: _typed(part, value[name]) for name, part in shape.items()}
        return parts if any(part is not None for part in parts.values()) else None
    if isinstance(value, list):
        items = (_typed("text" if shape == "list" else shape[0], item) for item in value)
        return [item for item in items if item is not None]
    if isinstance(value, bool):
        return value
    text = mask_text(value.strip())
    with suppress(BadValue, ValueError):
        if shape in ("amount", "count"):
            return int(text) if shape == "count" else f"{parse_amount(text, '.'):f}"
    return text or None


def _unanswered(parsed: Output, why: str) -> Output:
    return _with_fields(parsed, {}).model_copy(update={"status": "unreadable", "error": why})


def _with_fields(output: Output, fields: Json) -> Output:
    status = "attention" if raises_flag(fields) else "clear"
    notes = [note.model_copy(update={"read_as": "not asked"}) for note in output.notes]
    return output.model_copy(
        update={"fields": fields, "status": status, "alarms": [], "notes": notes}
    )


def _recounted_plans(
    corpus: Corpus, results: Sequence[Result], answered: Sequence[Output]
) -> dict[str, Output]:
    """Each account as the engine finds it, with the model's reply as the reading of its notes."""
    replies = {output.key: output.fields for output in answered if "lost" in output.fields}
    if not replies:
        return {}
    answers = {
        question.id: answer
        for result in results
        if result.key in replies
        for question, answer in _as_answers(replies[result.key], result)
    }
    told = replace(corpus, options=replace(corpus.options, answers=answers), watcher=Watcher())
    return {o.key: o for o in keyed_outputs(told, told.results(IgnoringReader())) if o.answered}


def _as_answers(reply: Mapping[str, Any], result: Result) -> Iterator[tuple[Question, Answer]]:
    lost = {row["receipt_id"]: row["amount"] for row in reply["lost"]}
    questions = [reading.question for reading in result.readings]
    for question in questions:
        if question.kind == RECEIPT and question.subject in lost:
            yield question, _loss(lost[question.subject], question)
    note = next((question for question in questions if question.kind == ACCOUNT), None)
    if note and (terms := reply["amendment"]):
        with suppress(TypeError, ValueError, ArithmeticError):
            amount, count = Decimal(terms["instalment_amount"]), int(terms["instalments"])
            day = date.fromisoformat(terms["effective_date"])
            yield note, Answer("amended", amount=amount, date=day, count=count)


def _loss(amount: str | None, question: Question) -> Answer:
    with suppress(TypeError, ArithmeticError):
        if amount and 0 < Decimal(amount) < (question.amount or 0):
            return Answer("part_refund", Decimal(amount))
    return Answer("removed")


def _recomputed(corpus: Corpus, reply: Output, recounted: Output | None) -> tuple[Output, Output]:
    """The reply with its contradictions noted, and what code makes of the facts that it gave."""
    rulebook = corpus.rulebook(reply.rulebook)
    if rulebook is None or not reply.answered:
        return reply, reply
    found = contradictions(reply.fields, rulebook)
    conclusions = implied(reply.fields, rulebook)
    if recounted:
        conclusions = {name: recounted.fields[name] for name in (*_STANDING, "verdict", "cites")}
        found += [
            f"{name} is {reply.fields[name]}, but its own facts give {conclusions[name]}"
            for name in (*_STANDING, "verdict")
            if not same(name, conclusions[name], reply.fields[name])
        ]
    noted = reply.model_copy(update={"contradictions": found})
    return noted, _with_fields(reply, reply.fields | conclusions)
