"""Stores each run as a file of JSON that holds all that is needed to score it again."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tieout.core.errors import UsageError
from tieout.core.files import whole_file
from tieout.core.home import data_folder
from tieout.evaluate.gold import GoldCase
from tieout.evaluate.outputs import Output

LAST = "last"


class Digests(BaseModel):
    """What a run was made with. Equal digests mean that nothing of that kind changed."""

    corpus: str
    key: str
    rulebook: str
    options: str
    reader: str
    prompt: str | None = None
    version: str

    def differences(self, other: "Digests") -> list[str]:
        return [name for name, value in self if value != getattr(other, name)]


class Stage(BaseModel):
    """The seconds that one stage took, over its files, batches of notes, cases or calls."""

    count: int
    total: float
    median: float
    p95: float


class RecordedCall(BaseModel):
    """One call to an LLM. Cached tokens are part of the input, reasoning of the output."""

    text: str
    stop: str
    tokens: dict[str, int]
    characters: dict[str, int]
    """The length of each part of the prompt."""


class Steered(BaseModel):
    """The output for a case with one steering sentence added."""

    family: str
    case: str
    sentence: str
    output: Output


class RunRecord(BaseModel):
    """One run, as it is stored.

    Stored records must always load: add fields with defaults, and rename none.
    """

    model_config = ConfigDict(populate_by_name=True)

    format: Literal[1] = Field(default=1, alias="schema")
    id: str
    made_at: datetime
    paths: list[str]
    arm: str
    """The reader's name, or the baseline's."""
    model: str | None = None
    rulebooks: list[str]
    digests: Digests
    gold: list[GoldCase]
    rows: dict[str, dict[str, str]] = {}
    """By case and id, the text of each ledger row that the key cites."""
    outputs: list[Output]
    checked: int
    """How many cases of the key's kinds were checked, in the key or not."""
    unkeyed: int = 0
    """How many results answer no case of the key."""
    unkeyed_alarms: int = 0
    recomputed: list[Output] | None = None
    """For whole-document replies: the outputs once code has drawn their conclusions again."""
    steered: list[Steered] | None = None
    obeyed: list[Steered] | None = None
    """The same sentences, put to a reader that obeys them all."""
    seconds: float
    stages: dict[str, Stage]
    replies: list[RecordedCall] = []
    steered_replies: list[RecordedCall] = []
    warnings: list[str] = []


def new_id(made_at: datetime) -> str:
    """An id for a record. Ids sort by time."""
    return f"{made_at.astimezone(UTC):%Y%m%d-%H%M%S-%f}"[:-3] + os.urandom(1).hex()


def records_folder() -> Path:
    folder = data_folder() / "evaluations"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def save(record: RunRecord) -> None:
    with whole_file(records_folder() / f"{record.id}.json") as stream:
        stream.write(record.model_dump_json(by_alias=True).encode())


def stored_ids() -> list[str]:
    """The ids of the stored records, newest first."""
    return sorted((path.stem for path in records_folder().glob("[!.]*.json")), reverse=True)


def load(path: Path) -> RunRecord:
    try:
        return RunRecord.model_validate_json(path.read_bytes())
    except OSError as error:
        raise UsageError(f"The record {path} cannot be opened: {error.strerror}.") from error
    except ValidationError as error:
        if any(fault["loc"] == ("schema",) for fault in error.errors()):
            raise UsageError(f"The record {path} is from a later tieout. Upgrade.") from error
        raise UsageError(f"{path} is damaged, or is no record of `tieout eval`.") from error


def load_stored(run_id: str) -> RunRecord:
    return load(records_folder() / f"{run_id}.json")


def each_stored(most: int) -> Iterator[RunRecord | UsageError]:
    """The newest records, with an error in place of each that cannot be loaded."""
    for run_id in stored_ids()[:most]:
        try:
            yield load_stored(run_id)
        except UsageError as error:
            yield error


def find(name: str) -> RunRecord:
    """A stored record: by its id, by either end of its id, by its file, or as "last"."""
    if Path(name).is_file():
        return load(Path(name))
    ids = stored_ids()
    found = ids[:1] if name == LAST else [i for i in ids if i.startswith(name) or i.endswith(name)]
    if len(found) != 1:
        many = f"{len(found)} runs match" if found else "No run is called"
        raise UsageError(f'{many} "{name}". `tieout eval list` shows the runs.')
    return load_stored(found[0])
