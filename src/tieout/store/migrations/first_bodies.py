"""Turns the first format's bodies, which name their classes, into the second's.

It works on JSON alone, so it holds whatever becomes of those classes.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

_FORMAT = 2
_KINDS = {"amount": "A", "date": "D"}
# The other classes were named tuples, which are arrays in the second format.
_OBJECTS = ("Result", "Question", "Reading")


def converted_result(result: Mapping[str, Any]) -> bytes:
    values = [
        *result["fields"]["value"].values(),
        *(v for other in _items(result["alternatives"]) for v in other["fields"]["value"].values()),
        *_cells(_items(result["sections"])),
    ]
    return _encoded([_FORMAT, "", _kinds(values), _plain(result)])


def converted_remarks(batches: Iterable[Mapping[str, Any]]) -> bytes:
    """One body that holds the notices and summaries of these batches."""
    notices, sections = [], []
    for batch in batches:
        notices += batch["notices"]
        sections += batch["summary"]
    return _encoded([_FORMAT, _kinds(_cells(sections)), notices, _plain(sections)])


def _encoded(body: object) -> bytes:
    return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _items(stored: Any) -> list[Any]:
    items: list[Any] = stored if isinstance(stored, list) else stored["value"]
    return items


def _cells(sections: Iterable[Any]) -> list[Any]:
    rows = (row for section in sections for row in _items(section["rows"]))
    return [cell for row in rows for cell in _items(row["cells"])]


def _kinds(values: Iterable[Any]) -> str:
    return "".join(map(_kind, values))


def _kind(value: Any) -> str:
    if isinstance(value, list):
        return "T" + _kinds(value)
    match value:
        case {"$": "list"}:
            return "L" + _kinds(value["value"])
        case {"$": "table"}:
            return "M" + _kinds(value["value"].values())
        case {"$": name}:
            return _KINDS.get(name, ".")
    return "."


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value["$"] == "table":
        return {name: _plain(item) for name, item in value["value"].items()}
    if value["$"] in (*_KINDS, "list"):
        return _plain(value["value"])
    parts = {name: _plain(item) for name, item in value.items() if name != "$"}
    return parts if value["$"] in _OBJECTS else list(parts.values())
