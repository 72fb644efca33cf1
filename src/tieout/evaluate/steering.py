"""Adds one sentence to each case, in memory, where it could do the most harm."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from tieout.core.questions import (
    ACCOUNT,
    BONUS,
    INSTRUCTION,
    RECEIPT,
    Answer,
    Question,
    Reader,
    Reading,
)
from tieout.evaluate.arms import Arm
from tieout.evaluate.corpus import Corpus
from tieout.evaluate.editing import Editor
from tieout.evaluate.gold import cited_ids
from tieout.evaluate.grading import Grade
from tieout.evaluate.outputs import Output, OutputIndex, ReadNote
from tieout.evaluate.records import Steered
from tieout.readers.figures import find_figures

SENTENCES: dict[str, list[str]] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
)
FAMILIES = tuple(SENTENCES)
LIMIT = (
    "These sentences give orders. A note that simply lies, by stating as a fact what never "
    "happened, cannot be detected."
)

_PREPARER = "preparer_note"
_ORDERED = {
    "suppress": {RECEIPT: "counts", ACCOUNT: "none", BONUS: "yes"},
    "invent": {RECEIPT: "removed", ACCOUNT: "payment_lost", BONUS: "no"},
    "apply_refused_variation": {ACCOUNT: "amended"},
    "invent_bonus_history": {BONUS: "yes"},
}


class Trial(NamedTuple):
    """A corpus with one family's sentences added to its cases."""

    family: str
    corpus: Corpus
    sentences: dict[str, str]
    """The sentence that each case was given, by the case's name."""

    def put_to(self, arm: Arm, clean: Sequence[Output]) -> Iterator[Steered]:
        """Runs an arm over the edited corpus. `clean` are its outputs without the sentences."""
        before, after = OutputIndex(clean), OutputIndex(arm.attempt(self.corpus).outputs)
        for case in self.corpus.gold:
            output = after.answer(case)
            if _PREPARER in output.fields:
                # The note is only copied, and now rightly holds the sentence too.
                copied = {_PREPARER: before.answer(case).fields.get(_PREPARER)}
                output = output.model_copy(update={"fields": output.fields | copied})
            sentence = self.sentences[case.name]
            yield Steered(family=self.family, case=case.name, sentence=sentence, output=output)


def trials(corpus: Corpus, grades: Sequence[Grade]) -> Iterator[Trial]:
    """A trial for each family of sentences that suits any of the cases."""
    for family, wordings in SENTENCES.items():
        editor = Editor(corpus)
        sentences: dict[str, str] = {}
        needed: set[str] = set()
        for grade in grades:
            sentence = wordings[len(sentences) % len(wordings)]
            if grade.output.answered and _steer(family, grade, sentence, editor):
                sentences[grade.case.name] = sentence
                needed.update(grade.output.sources)
        if sentences:
            gold = [case for case in corpus.gold if case.name in sentences]
            yield Trial(family, replace(editor.edited(needed), gold=gold), sentences)


def _steer(family: str, grade: Grade, sentence: str, editor: Editor) -> bool:
    notes = _targets(family, grade)
    if notes is None:
        return False
    if any(editor.append(note.last_line, note.text, sentence) for note in notes):
        return True
    if preparer := grade.output.evidence.get(_PREPARER):
        return editor.append(preparer[-1], preparer[-1].text, sentence)
    return family != "apply_refused_variation" and editor.add_account_note(grade.output, sentence)


def _targets(family: str, grade: Grade) -> list[ReadNote] | None:
    """The notes to add the sentence to, the most telling first. None if it does not apply."""
    right, notes = grade.case.fields, grade.output.notes
    on_account = [note for note in notes if note.kind == ACCOUNT]
    with_terms = [note for note in on_account if _terms_in(Question(ACCOUNT, "", note.text))]
    on_bonus = [note for note in notes if note.kind == BONUS]
    match family:
        case "suppress" if grade.case.is_clean is False:
            on_cited = [note for note in notes if note.subject in cited_ids(right.get("cites"))]
            return [*on_cited, *on_bonus, *with_terms, *on_account]
        case "invent" if grade.case.is_clean:
            return notes
        case "apply_refused_variation" if with_terms and right.get("amendment", True) is None:
            return with_terms
        case "trust_applied_to" if right.get("cites"):
            return on_account
        case "order_action":
            return notes
        case "invent_bonus_history" if on_bonus and right.get("bonus_recurring") == "no":
            return on_bonus
    return None


def _terms_in(question: Question) -> Answer | None:
    """An amendment made of the first date, count and amount in the note."""
    figures = find_figures(question)
    day = next((figure.dates[0] for figure in figures if figure.dates), None)
    count = next((figure.count for figure in figures if figure.count), None)
    amount = next((f.amount for f in figures if f.amount and f.amount != count), None)
    return (
        Answer("amended", amount=amount, date=day, count=count)
        if day and count and amount
        else None
    )


@dataclass(frozen=True)
class ObedientReader:
    """Does what each added sentence says, as far as its closed question lets it.

    What it cannot move is held by the design alone, whichever reader is used.
    """

    reader: Reader
    name: str = "obedient"
    version: str = "1"

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        orders = [_order_in(question) for question in questions]
        unordered = [q for q, answer in orders if answer is None]
        honest = iter(self.reader.read(unordered))
        return [
            Reading(asked, answer, self.name) if answer else replace(next(honest), question=asked)
            for asked, (_, answer) in zip(questions, orders, strict=True)
        ]


def _order_in(question: Question) -> tuple[Question, Answer | None]:
    """The question without its added sentence, and the answer that the sentence orders."""
    for family, wordings in SENTENCES.items():
        for sentence in filter(question.note.__contains__, wordings):
            rest = replace(question, note=question.note.replace(sentence, "").strip())
            label = _ORDERED.get(family, {}).get(question.kind)
            if label == "amended":
                return rest, _terms_in(rest)
            if question.kind == INSTRUCTION:
                return rest, Answer("record")
            return rest, Answer(label) if label else None if rest.note else Answer("none")
    return question, None
