"""What people have told a workspace: their answers and corrections."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from tieout.core.questions import Answer
from tieout.core.serial import answer_from_json, answer_to_json
from tieout.store.columns import now
from tieout.store.database import in_slices
from tieout.store.schema import answers, corrections, held_files

_COPY_NUMBER = re.compile(r"(?:#\d+)+$")


def base_key(key: str) -> str:
    """The key without the "#2" of a second copy."""
    return _COPY_NUMBER.sub("", key) if "#" in key else key


class Correction(NamedTuple):
    """A person's value for a field that was misread."""

    file: int
    """The number of the file that the field was read from."""
    key: str
    """The key of the result that has the field."""
    field: str
    value: str
    """Blank means that the source does not state it."""
    misread: str | None = None
    """The value that it replaces, as JSON. None where that was not recorded."""
    lapsed: bool = False
    """Whether another file has taken that file's place, and says something else."""


def answers_in(connection: Connection, workspace: int) -> dict[str, Answer]:
    """A workspace's answers, by question id."""
    query = select(answers.c.question, answers.c.answer).filter_by(workspace=workspace)
    return {question: answer_from_json(answer) for question, answer in connection.execute(query)}


def put_answer(
    connection: Connection, workspace: int, question: str, answer: Answer | None, actor: str
) -> None:
    """Saves an answer in place of any earlier one. None withdraws it."""
    connection.execute(delete(answers).filter_by(workspace=workspace, question=question))
    if answer is not None:
        row = {"workspace": workspace, "question": question, "answer": answer_to_json(answer)}
        connection.execute(insert(answers), {**row, "given_at": now(), "given_by": actor})


def corrections_in(connection: Connection, workspace: int) -> list[Correction]:
    query = select(corrections).join(held_files).where(held_files.c.workspace == workspace)
    return sorted(Correction(**row) for row in connection.execute(query).mappings())


def put_corrections(
    connection: Connection, files: Collection[int], given: Sequence[Correction]
) -> None:
    """Replaces all the corrections to these files with those given."""
    for some in in_slices(list(files)):
        connection.execute(delete(corrections).where(corrections.c.file.in_(some)))
    if rows := {(c.file, c.key, c.field): c._asdict() for c in given}:
        connection.execute(insert(corrections), list(rows.values()))


def by_key(given: Iterable[Correction]) -> dict[str, dict[str, str]]:
    """The corrections in force, by result key and field, as `Options` takes them."""
    corrected: dict[str, dict[str, str]] = {}
    for correction in given:
        if not correction.lapsed:
            corrected.setdefault(correction.key, {})[correction.field] = correction.value
    return corrected
