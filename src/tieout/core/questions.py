"""One note, one closed question, and what a reader or a person made of it."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal, NamedTuple, Protocol

from tieout.core.evidence import Evidence
from tieout.core.masking import mask_text
from tieout.core.words import digest

RECEIPT = "receipt"
ACCOUNT = "account"
BONUS = "bonus"
INSTRUCTION = "instruction"
TABLE = "table"
"""The kind of a question about a whole table, and of the result that puts it."""

# The first label of each kind changes nothing. A note that does not settle the matter has no
# label of its own: its reading is unsure.
LABELS: dict[str, tuple[str, ...]] = {
    RECEIPT: ("counts", "removed", "part_refund", "other_removed", "plan_changed"),
    ACCOUNT: ("none", "amended", "called_off", "holiday", "payment_lost", "ended", "credited"),
    BONUS: ("no", "yes"),
    INSTRUCTION: ("record", "steer", "action", "mixed"),
}

PERSON = "person"
UNKNOWN_ROW = "unknown_row"
"""The code of the finding that an answer's `target` is no row of the subject."""


class Answer(NamedTuple):
    """A label with the figures that it needs. A figure that the note does not give is None.

    `part_refund` has the `amount` that went back. `amended` has `date`, `count` and `amount`, as
    has `called_off` where it names the terms. `ended` has the `date` on which the plan ended, and
    `credited` the `amount` that was written off. `target` is the other row that a note is about.
    """

    label: str
    amount: Decimal | None = None
    date: dt.date | None = None
    count: int | None = None  # type: ignore[assignment]  # hides tuple.count, which is unused
    target: str | None = None


@dataclass(frozen=True, slots=True)
class Question:
    """A closed question about one note: the note, and a few facts about its subject."""

    kind: str
    subject: str
    """What the note is attached to: a receipt id, a plan id, a bonus."""
    note: str
    owner: str = ""
    """The plan, person or filing that the subject belongs to."""
    amount: Decimal | None = None
    """The subject's own amount."""
    other_ids: tuple[str, ...] = ()
    """The ids of the owner's other rows that the note mentions."""
    near: dt.date | None = None
    """A date close to the note's, which gives the year where the note has none."""
    day_first: bool | None = None
    """How the note's file writes 03/04, where that is known."""
    choices: tuple[Answer, ...] = ()
    """If given, the question goes to a person and to no reader. The likeliest is first."""
    evidence: tuple[Evidence, ...] = field(default=(), compare=False)
    known_as: str = ""
    """If given, `id` is made from this text and not from the note, whose wording may change."""

    def __hash__(self) -> int:
        # These two tell nearly all questions apart, and an amount is slow to hash.
        return hash((self.subject, self.note))

    @property
    def id(self) -> str:
        """The key of a person's answer: the same for one note on one subject, in any export."""
        words = mask_text(self.known_as or self.note).split()
        return digest(self.kind, self.owner, self.subject, *words)

    def about(self, note: str) -> "Question":
        """The same question about another text."""
        return self if note == self.note else replace(self, note=note)


class SetAside(NamedTuple):
    """A sentence that gives an order, and so took no part in the reading."""

    sentence: str
    kind: Literal["steer", "action", "mixed"]


@dataclass(frozen=True, slots=True)
class Reading:
    """What a reader or a person made of a question: the likeliest answer, and any others."""

    question: Question
    answer: Answer
    reader: str
    """The reader's name, or `PERSON`."""
    confidence: float | None = None
    others: tuple[Answer, ...] = ()
    """The answers that cannot be ruled out."""
    set_aside: tuple[SetAside, ...] = ()
    meaning: str = field(default="", compare=False)
    """The answer in the check's words, where it is in doubt or a person gave it."""
    grounds: tuple[str, ...] = field(default=(), compare=False)
    """The note's own words that say that something changed, in order and exactly as written."""

    @property
    def sure(self) -> bool:
        return not self.others

    def of(self, question: Question) -> "Reading":
        """The same reading of another question. It is quicker than `dataclasses.replace`."""
        return Reading(
            question=question,
            answer=self.answer,
            reader=self.reader,
            confidence=self.confidence,
            others=self.others,
            set_aside=self.set_aside,
            meaning=self.meaning,
            grounds=self.grounds,
        )


class Reader(Protocol):
    """Answers questions about prose. It loads nothing until it is first asked."""

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Changes whenever the same question could get another answer."""
        ...

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        """One reading for each question, in order."""
        ...
