"""The key: one line of JSON for each case, with the right value of each field."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, StrictBool

from tieout.core.errors import Unreadable, UsageError
from tieout.core.masking import mask_text
from tieout.core.rulebooks import validate
from tieout.core.serial import Json
from tieout.intake.text import decode, with_plain_endings

_SHAPE = '{"file": "NAME", "fields": {...}}, or has a result\'s "key" in place of "file"'
# Where any of these is set, there is something for a reviewer to look at.
_FLAGS = ("needs_review", "needs_recompute", "defects_found", "cites", "amendment")


class GoldCase(BaseModel):
    """One case of the key. Other keys on its line are the author's own remarks, and are ignored."""

    model_config = ConfigDict(frozen=True)

    file: str | None = None
    key: str | None = None
    """A result's key, or else its id."""
    family: str | None = None
    clean: StrictBool | None = None
    """Whether there is nothing to find. Where it is not stated, the flags in `fields` tell."""
    fields: Json = Field(min_length=1)

    @property
    def name(self) -> str:
        return self.key or self.file or ""

    @property
    def is_clean(self) -> bool | None:
        if self.clean is not None:
            return self.clean
        flagged = raises_flag(self.fields)
        return None if flagged is None else not flagged


def raises_flag(fields: Mapping[str, Any]) -> bool | None:
    """Whether these fields tell a reviewer that something is amiss. None if they do not say."""
    flags = [fields[name] for name in _FLAGS if name in fields]
    if fields.get("system_agrees") is not None:
        flags.append(not fields["system_agrees"])
    return any(flags) if flags else None


def cited_ids(cites: object) -> list[str]:
    """The row ids in a `cites` field. Each item is an id, or an object as in a result."""
    items = cites if isinstance(cites, list) else []
    return [str(cite.get("receipt_id") if isinstance(cite, dict) else cite) for cite in items]


def load_gold(path: Path) -> list[GoldCase]:
    try:
        text = decode(str(path), path.read_bytes())
    except OSError as error:
        raise UsageError(f"The key {path} cannot be opened: {error.strerror}.") from error
    except Unreadable as error:
        raise UsageError(str(error)) from error
    cases: dict[str, GoldCase] = {}
    for number, line in enumerate(with_plain_endings(text).split("\n"), 1):
        if line.strip():
            case = _case(line, f"The key {path}, line {number},")
            if cases.setdefault(case.name, case) is not case:
                raise UsageError(f"The key {path}, line {number}, repeats {case.name}. Keep one.")
    if not cases:
        raise UsageError(f"The key {path} is empty. Each line reads {_SHAPE}.")
    return list(cases.values())


def _case(line: str, origin: str) -> GoldCase:
    try:
        # An amount typed without quotes keeps its digits.
        data = json.loads(line, parse_float=str, parse_constant=str)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{origin} is not JSON. Each line reads {_SHAPE}.") from error
    if not isinstance(data, dict) or not (data.get("file") or data.get("key")):
        raise UsageError(f"{origin} names no case. Each line reads {_SHAPE}.")
    case = validate(GoldCase, data, origin)
    return case.model_copy(update={"fields": _masked(case.fields)})


def _masked(value: Any) -> Any:
    """A key's value, masked as results are, so that it matches them and is safe to store."""
    if isinstance(value, dict):
        return {name: _masked(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_masked, value))
    return mask_text(value) if isinstance(value, str) else value
