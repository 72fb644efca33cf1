"""What people have told the desk: their answers and corrections."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from tieout.core.questions import Answer
from tieout.core.serial import answer_from_json, answer_to_json
from tieout.store.columns import now
from tieout.store.schema import answers, batch_files, corrections


class Decisions(NamedTuple):
    """As `Options` takes them: answers by question id, corrections by key and field."""

    answers: Mapping[str, Answer]
    corrections: Mapping[str, Mapping[str, str]]

    def with_answer(self, question: str, answer: Answer | None) -> "Decisions":
        others = {asked: given for asked, given in self.answers.items() if asked != question}
        return self._replace(answers=others if answer is None else {**others, question: answer})

    def with_correction(self, key: str, field: str, value: str | None) -> "Decisions":
        others = {
            name: text for name, text in self.corrections.get(key, {}).items() if name != field
        }
        fields = others if value is None else {**others, field: value}
        return self._replace(corrections={**self.corrections, key: fields})


def decisions_for(connection: Connection, batch: int) -> Decisions:
    """Every answer, and the corrections to this batch's files."""
    given = connection.execute(select(answers.c.question, answers.c.answer))
    answered = {question: answer_from_json(answer) for question, answer in given}
    return Decisions(answered, corrections_for(connection, batch))


def corrections_for(connection: Connection, batch: int) -> dict[str, dict[str, str]]:
    query = select(corrections.c.key, corrections.c.field, corrections.c.value)
    query = query.join(batch_files, batch_files.c.digest == corrections.c.file)
    corrected: dict[str, dict[str, str]] = {}
    for key, field, value in connection.execute(query.where(batch_files.c.batch == batch)):
        corrected.setdefault(key, {})[field] = value
    return corrected


def put_answer(connection: Connection, question: str, answer: Answer | None, actor: str) -> None:
    """None withdraws the answer."""
    connection.execute(delete(answers).where(answers.c.question == question))
    if answer is not None:
        row = {"question": question, "answer": answer_to_json(answer)}
        connection.execute(insert(answers), {**row, "given_at": now(), "given_by": actor})


def add_correction(connection: Connection, file: str, key: str, field: str, value: str) -> None:
    connection.execute(insert(corrections).values(file=file, key=key, field=field, value=value))


def drop_correction(connection: Connection, batch: int, key: str, field: str) -> None:
    own = corrections.c.file.in_(select(batch_files.c.digest).filter_by(batch=batch))
    connection.execute(delete(corrections).filter_by(key=key, field=field).where(own))
