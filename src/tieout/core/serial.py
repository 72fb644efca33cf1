"""Results as the JSON that tieout publishes."""

from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from tieout.core.evidence import Evidence
from tieout.core.questions import Answer, Question, Reading
from tieout.core.results import Alternative, Result, Section, Value

SCHEMA = 1

Json = dict[str, Any]


def plain(value: Value) -> Any:
    """Amounts as strings with their decimals, dates as ISO strings."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, date):
        return value.isoformat()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    return [plain(item) for item in value]


def to_json(result: Result) -> Json:
    """One line of `--format jsonl`."""
    return {
        "schema": SCHEMA,
        "check": result.check,
        "kind": result.kind,
        "id": result.id,
        "key": result.key,
        "sources": list(result.sources),
        "status": result.status,
        "headline": result.headline,
        "as_at": plain(result.as_at),
        "currency": result.currency,
        "rulebook": result.rulebook and result.rulebook._asdict(),
        "deadline": plain(result.deadline),
        "at_stake": plain(result.at_stake),
        "confidential": result.confidential,
        "fields": plain(result.fields),
        "evidence": {name: _evidence(items) for name, items in result.evidence.items()},
        "working": dict(result.working),
        "findings": [{**f._asdict(), "evidence": _evidence(f.evidence)} for f in result.findings],
        "readings": [_reading(reading) for reading in result.readings],
        "alternatives": [_alternative(alternative) for alternative in result.alternatives],
        "sections": [section_to_json(section) for section in result.sections],
        "error": result.error,
    }


def answer_to_json(answer: Answer) -> Json:
    figures = {name: plain(value) for name, value in answer._asdict().items() if value is not None}
    return {"answer": figures.pop("label"), "figures": figures}


def answer_from_json(data: Json) -> Answer:
    figures = data.get("figures") or {}
    return Answer(
        data["answer"],
        Decimal(figures["amount"]) if "amount" in figures else None,
        date.fromisoformat(figures["date"]) if "date" in figures else None,
        figures.get("count"),
        figures.get("target"),
    )


def _evidence(items: Iterable[Evidence]) -> list[Json]:
    listed = []
    for item in items:
        entry: Json = {"source": item.source, "page": item.page, "line": item.line}
        entry["quote"] = item.quote
        if item.box is not None:
            entry["box"] = [round(edge, 5) for edge in item.box]
        if item.sheet is not None:
            entry["sheet"] = item.sheet
        listed.append(entry)
    return listed


def _question(question: Question | None) -> Json:
    return {
        "question": question and question.kind,
        "question_id": question and question.id,
        "subject": question and question.subject,
        "note": question and question.note,
        "evidence": _evidence(question.evidence if question else ()),
    }


def _reading(reading: Reading) -> Json:
    return {
        **_question(reading.question),
        **answer_to_json(reading.answer),
        "sure": reading.sure,
        "confidence": None if reading.confidence is None else round(reading.confidence, 3),
        "reader": reading.reader,
        "set_aside": [order._asdict() for order in reading.set_aside],
    }


def _alternative(alternative: Alternative) -> Json:
    return {
        **_question(alternative.question),
        **answer_to_json(alternative.answer),
        "meaning": alternative.meaning,
        "fields": plain(alternative.fields),
    }


def section_to_json(section: Section) -> Json:
    return {
        "title": section.title,
        "columns": list(section.columns),
        "rows": [
            {"cells": plain(r.cells), "evidence": _evidence(r.evidence)} for r in section.rows
        ],
        "note": section.note,
    }
