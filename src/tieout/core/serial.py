"""Results as the JSON that tieout publishes."""

from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from tieout.core.evidence import Evidence
from tieout.core.questions import Answer, Question, Reading
from tieout.core.results import Alternative, Result, Section

SCHEMA = 1

Json = dict[str, Any]


def plain(value: Any) -> Any:
    """A value as JSON holds it: amounts as strings with their decimals, dates as ISO strings."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, date):
        return value.isoformat()
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    return [plain(item) for item in value]


def to_json(result: Result) -> Json:
    """A result as plain JSON values: one line of `--format jsonl`."""
    line: Json = plain(published(result))
    return line


def published(result: Result) -> Json:
    """A result in the published shape, with amounts and dates not yet turned into strings."""
    return {
        "schema": SCHEMA,
        "check": result.check,
        "kind": result.kind,
        "id": result.id,
        "key": result.key,
        "sources": result.sources,
        "status": result.status,
        "headline": result.headline,
        "as_at": result.as_at,
        "currency": result.currency,
        "rulebook": result.rulebook and result.rulebook._asdict(),
        "deadline": result.deadline,
        "at_stake": result.at_stake,
        "confidential": result.confidential,
        "fields": result.fields,
        "evidence": {name: _evidence(items) for name, items in result.evidence.items()},
        "working": result.working,
        "findings": [{**f._asdict(), "evidence": _evidence(f.evidence)} for f in result.findings],
        "readings": [_reading(reading) for reading in result.readings],
        "alternatives": [_alternative(alternative) for alternative in result.alternatives],
        "sections": [_section(section) for section in result.sections],
        "error": result.error,
    }


def answer_to_json(answer: Answer) -> Json:
    figures = {name: plain(value) for name, value in answer._asdict().items() if value is not None}
    return {"answer": figures.pop("label"), "figures": figures}


def answer_from_json(data: Json) -> Answer:
    figures = data.get("figures") or {}
    return Answer(
        label=data["answer"],
        amount=Decimal(figures["amount"]) if "amount" in figures else None,
        date=date.fromisoformat(figures["date"]) if "date" in figures else None,
        count=figures.get("count"),
        target=figures.get("target"),
    )


def _evidence(items: Iterable[Evidence]) -> list[Json]:
    listed = []
    for source, line, quote, page, box, sheet in items:
        entry: Json = {"source": source, "page": page, "line": line, "quote": quote}
        if box is not None:
            entry["box"] = [round(edge, 5) for edge in box]
        if sheet is not None:
            entry["sheet"] = sheet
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
        "grounds": list(reading.grounds),
        "set_aside": [order._asdict() for order in reading.set_aside],
    }


def _alternative(alternative: Alternative) -> Json:
    return {
        **_question(alternative.question),
        **answer_to_json(alternative.answer),
        "meaning": alternative.meaning,
        "fields": alternative.fields,
    }


def section_to_json(section: Section) -> Json:
    table: Json = plain(_section(section))
    return table


def _section(section: Section) -> Json:
    rows = [
        {"cells": row.cells, "evidence": row.evidence and _evidence(row.evidence)}
        for row in section.rows
    ]
    return {"title": section.title, "columns": section.columns, "rows": rows, "note": section.note}
