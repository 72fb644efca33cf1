"""What a reader made of a workspace's notes, kept so that none is read twice."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
from sqlalchemy import delete, insert, select

from tieout.core.questions import Question, Reading
from tieout.core.words import digest
from tieout.pipeline.notes import NoteReading
from tieout.pipeline.options import Options
from tieout.store.bodies import encode
from tieout.store.database import Store, in_slices
from tieout.store.schema import readings

_NO_QUESTION = Question(kind="", subject="", note="")
_READINGS = msgspec.json.Decoder(Reading)


class KeptReadings(NoteReading):
    """Reads notes, reusing and adding to the workspace's stored readings.

    A hosted model is passed through: its replies have their own cache, which tells a failure from
    an answer.
    """

    def __init__(self, options: Options, store: Store, workspace: int) -> None:
        super().__init__(options)
        self._answered = options.answers
        self._store = store
        self._workspace = workspace

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        if self.llm:
            return super().read(questions)
        keys = [self._key(question) for question in questions]
        kept = self._kept([key for key in keys if key])
        unread = [(key, q) for key, q in zip(keys, questions, strict=True) if key not in kept]
        fresh = super().read([question for _, question in unread])
        self._keep({key: reading for (key, _), reading in zip(unread, fresh, strict=True) if key})
        others = iter(fresh)
        return [
            replace(kept[key], question=question) if key in kept else next(others)
            for key, question in zip(keys, questions, strict=True)
        ]

    def _remember(self, readings: Sequence[Reading]) -> None:
        """Builds no stock of readings for workers, since each reading must reach the store."""

    def _key(self, question: Question) -> str:
        """A digest of the reader and the question. Empty for a question that goes to no reader."""
        if question.choices or (self._answered and question.id in self._answered):
            return ""
        return digest(self.reader.name, self.reader.version, repr(replace(question, evidence=())))

    def _kept(self, keys: Sequence[str]) -> dict[str, Reading]:
        query = select(readings.c.asked, readings.c.body).filter_by(workspace=self._workspace)
        with self._store.reading() as connection:
            return {
                key: _READINGS.decode(body)
                for some in in_slices(keys)
                for key, body in connection.execute(query.where(readings.c.asked.in_(some)))
            }

    def _keep(self, fresh: dict[str, Reading]) -> None:
        rows = [
            {
                "workspace": self._workspace,
                "asked": key,
                "question": reading.question.id,
                "body": encode(replace(reading, question=_NO_QUESTION)).decode(),
            }
            for key, reading in fresh.items()
        ]
        if not rows:
            return
        own = delete(readings).filter_by(workspace=self._workspace)
        with self._store.writing() as connection:
            for some in in_slices(list(fresh)):
                connection.execute(own.where(readings.c.asked.in_(some)))
            connection.execute(insert(readings), rows)
