"""Results and remarks as they are stored.

A body is JSON that names no class, so classes can be renamed. A record is an array of its fields
or an object of them, so it can gain a last field with a default. Any other change to a stored
record needs a new `FORMAT`, and a migration.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from inspect import signature
from itertools import chain
from typing import Any, NamedTuple, get_type_hints

import msgspec

from tieout.checks.contract import Notice, Remark
from tieout.core.results import Alternative, Result, Row, Section
from tieout.version import __version__

FORMAT = 2

# JSON has no amount, date or tuple. So a body lists the kind of each value that may be of any type.
_AMOUNT, _DATE, _LIST, _TUPLE, _MAPPING, _OTHER = "ADLTM."
_KIND_OF_TYPE = {Decimal: _AMOUNT, date: _DATE} | dict.fromkeys(
    (str, int, bool, type(None)), _OTHER
)


class StoredResult(NamedTuple):
    """A result, with the release that worked it out."""

    result: Result
    release: str
    """The version of tieout that made it. Empty for a result migrated from format 1."""


def _loosened(record: type[Any], **loose: Any) -> Any:
    """A msgspec struct with the record's fields. `loose` retypes those that JSON cannot restore."""
    types = get_type_hints(record) | loose
    if record is Result:
        optional = [(name, kind, msgspec.UNSET) for name, kind in types.items()]
        return msgspec.defstruct(record.__name__, optional)
    layout = [
        (name, types[name]) if given.default is given.empty else (name, types[name], given.default)
        for name, given in signature(record).parameters.items()
    ]
    return msgspec.defstruct(record.__name__, layout, array_like=True)


_ROW = _loosened(Row, cells=list[Any])
_SECTION = _loosened(Section, rows=tuple[_ROW, ...])  # type: ignore[valid-type]
_ALTERNATIVE = _loosened(Alternative, fields=dict[str, Any])
_RESULT = _loosened(
    Result,
    fields=dict[str, Any],
    alternatives=tuple[_ALTERNATIVE, ...],  # type: ignore[valid-type]
    sections=tuple[_SECTION, ...],  # type: ignore[valid-type]
)
_BODIES: msgspec.json.Decoder[Any] = msgspec.json.Decoder(tuple[int, str, str, _RESULT])  # type: ignore[valid-type]
_WORKSHEET = ("evidence", "working", "sections")
_OUTCOME = _loosened(
    Result,
    fields=dict[str, Any],
    alternatives=tuple[_ALTERNATIVE, ...],  # type: ignore[valid-type]
    **dict.fromkeys(_WORKSHEET, msgspec.Raw),
)
_OUTCOMES: msgspec.json.Decoder[Any] = msgspec.json.Decoder(tuple[int, str, str, _OUTCOME])  # type: ignore[valid-type]
_REMARKS: msgspec.json.Decoder[Any] = msgspec.json.Decoder(
    tuple[int, str, list[Notice], list[_SECTION]]  # type: ignore[valid-type]
)


def dump_result(result: Result) -> bytes:
    values = chain(
        result.fields.values(),
        *(alternative.fields.values() for alternative in result.alternatives),
        _cells(result.sections),
    )
    return encode((FORMAT, __version__, _kinds(list(values)), result))


def load_body(data: bytes) -> StoredResult:
    _, release, listed, stored = _BODIES.decode(data)
    kinds = iter(listed)
    parts = _parts(stored, kinds)
    parts["sections"] = _restored_sections(stored.sections, kinds)
    return StoredResult(Result(**parts), release)


def load_result(data: bytes) -> Result:
    return load_body(data).result


def load_outcome(data: bytes) -> Result:
    """Loads a result without its evidence, working and sections, which are slow to read."""
    _, _, kinds, stored = _OUTCOMES.decode(data)
    parts = _parts(stored, iter(kinds))
    return Result(**{name: part for name, part in parts.items() if name not in _WORKSHEET})


def dump_remarks(remarks: Iterable[Remark]) -> bytes:
    given = list(remarks)
    sections = [remark for remark in given if isinstance(remark, Section)]
    notices = [remark for remark in given if isinstance(remark, Notice)]
    return encode((FORMAT, _kinds(list(_cells(sections))), notices, sections))


def load_remarks(data: bytes) -> list[Remark]:
    _, kinds, notices, sections = _REMARKS.decode(data)
    return [*notices, *_restored_sections(sections, iter(kinds))]


def encode(value: object) -> bytes:
    """The value as JSON. Half a surrogate pair, which a broken PDF can hold, becomes "?"."""
    try:
        return msgspec.json.encode(value, enc_hook=_as_builtin)
    except UnicodeEncodeError:
        import json

        built = msgspec.to_builtins(value, enc_hook=_as_builtin)
        return json.dumps(built, ensure_ascii=False).encode(errors="replace")


def _as_builtin(value: object) -> dict[Any, Any] | str:
    # A workbook's numeric cell, such as an account's id, is a subclass of str.
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a result cannot hold a {type(value).__name__}")


def _cells(sections: Iterable[Section]) -> Iterator[object]:
    return chain.from_iterable([row.cells for section in sections for row in section.rows])


def _kinds(values: Sequence[object]) -> str:
    """One letter for the type of each value, so that `_restored` can undo what JSON loses."""
    known = _KIND_OF_TYPE.get
    return "".join([known(type(value)) or _kinds_within(value) for value in values])


def _kinds_within(value: object) -> str:
    if isinstance(value, list | tuple):
        return (_LIST if isinstance(value, list) else _TUPLE) + _kinds(value)
    if isinstance(value, Mapping):
        return _MAPPING + _kinds(list(value.values()))
    return _OTHER


def _restored(values: Iterable[Any], kinds: Iterator[str]) -> list[Any]:
    return [
        value if kind == _OTHER else _RESTORERS[kind](value, kinds)
        for value, kind in zip(values, kinds, strict=False)
    ]


def _parts(stored: Any, kinds: Iterator[str]) -> dict[str, Any]:
    """A stored result's fields by name, all restored except its sections."""
    parts = {n: v for n, v in msgspec.structs.asdict(stored).items() if v is not msgspec.UNSET}
    parts["fields"] = _restored_fields(stored.fields, kinds)
    parts["alternatives"] = tuple(
        _record(Alternative, a, fields=_restored_fields(a.fields, kinds))
        for a in stored.alternatives
    )
    return parts


def _record(kind: Any, stored: Any, **restored: Any) -> Any:
    return kind(**msgspec.structs.asdict(stored) | restored)


def _restored_fields(stored: Mapping[str, Any], kinds: Iterator[str]) -> dict[str, Any]:
    return dict(zip(stored, _restored(stored.values(), kinds), strict=True))


def _restored_sections(stored: Iterable[Any], kinds: Iterator[str]) -> tuple[Section, ...]:
    def row_of(row: Any) -> Any:
        return _record(Row, row, cells=tuple(_restored(row.cells, kinds)))

    return tuple(
        _record(Section, section, rows=tuple(map(row_of, section.rows))) for section in stored
    )


_RESTORERS: dict[str, Any] = {
    _AMOUNT: lambda text, _: Decimal(text),
    _DATE: lambda text, _: date.fromisoformat(text),
    _LIST: _restored,
    _TUPLE: lambda items, kinds: tuple(_restored(items, kinds)),
    _MAPPING: _restored_fields,
}
