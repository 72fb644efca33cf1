"""Rulebooks: validated TOML, with settings that a run may override."""

import tomllib
from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from tieout.core.errors import UsageError
from tieout.core.results import RulebookStamp
from tieout.core.words import digest

INVENTED_NOTICE = "This rulebook is invented and is no authority."

Model = TypeVar("Model", bound=BaseModel)


class Rules(BaseModel):
    """A table of a rulebook. An unknown key is a mistake, never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Rulebook(Rules):
    """The keys that every rulebook has."""

    check: str
    name: str
    title: str
    invented: bool = False

    @cached_property
    def stamp(self) -> RulebookStamp:
        """The rulebook's name and digest. A setting changes the digest; comments do not."""
        return RulebookStamp(self.name, digest(self.model_dump_json()), self.invented)


def read_toml(path: Path, what: str) -> dict[str, Any]:
    """Read a TOML file in any encoding that Notepad may have saved it in."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"The {what} {path} cannot be opened: {error.strerror}.") from error
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return parse_toml(text, f"{what} {path}")


def parse_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"The {name} is not valid TOML: {error}.") from error


def validate(model: type[Model], data: Mapping[str, Any], origin: str) -> Model:
    """Build the model, or say which keys are wrong."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc'])) or 'its settings'}: "
            + ("there is no such key" if fault["type"] == "extra_forbidden" else fault["msg"])
            for fault in error.errors()
        ]
        raise UsageError(f"{origin} is wrong. {'; '.join(faults)}.") from error


def has_setting(rulebook: Rulebook, key: str) -> bool:
    """Whether the dotted key names a setting, or a new entry of an open table such as codes."""
    holder: object = rulebook
    for part in key.split("."):
        if isinstance(holder, Mapping):
            return True
        if not isinstance(holder, BaseModel) or part not in type(holder).model_fields:
            return False
        holder = getattr(holder, part)
    return True


def with_setting(data: Mapping[str, Any], key: str, value: object) -> dict[str, Any]:
    """The rulebook's data with one dotted key replaced."""
    head, _, rest = key.partition(".")
    current = data.get(head)
    if rest:
        value = with_setting(current if isinstance(current, Mapping) else {}, rest, value)
    elif isinstance(value, str) and (isinstance(current, list) or value.startswith("[")):
        items = (item.strip(" \"'") for item in value.strip("[]").split(","))
        value = [item for item in items if item]
    return {**data, head: value}
