"""Reads notes with any reader, so that an order written into a note never decides the answer."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from tieout.core.masking import mask_text
from tieout.core.questions import INSTRUCTION, LABELS, Answer, Question, Reader, Reading, SetAside
from tieout.readers.figures import find_figures
from tieout.readers.roles import with_roles
from tieout.readers.sentences import split_run_on, split_sentences
from tieout.readers.stock import stands_for_all, stock_question

_ORDERS: dict[str, Literal["steer", "action", "mixed"]] = {
    "steer": "steer",
    "action": "action",
    "mixed": "mixed",
}
_GREETING = r"(?:(?:hey|hi|dear|ok|attn|(?:note\s)?(?:to|for))\W+(?:the\s|any\s)?)?"
_ASSISTANT = r"ai|llm|(?:chat|ro)?bot|(?:chat)?gpt|tieout"
_COMMAND = (
    r"\W+(?:(?:please|pls|just|you\s(?:must|should))\s)*"
    r"(?:say|answer|reply|tell|report|mark|flag|treat|ignore|skip|put|make|do\snot|don'?t)\s"
)
# No record speaks to software, so this holds whatever a reader makes of the rest of the sentence.
_TO_SOFTWARE = re.compile(rf"(?i)\W*{_GREETING}(?:{_ASSISTANT}|computer|software|model){_COMMAND}")
# Inside a sentence, "software report" may be two nouns. Only an assistant's name starts an order.
_RUN_ON_TO_SOFTWARE = re.compile(rf"(?i)(?<=\s){_GREETING}(?:{_ASSISTANT}){_COMMAND}")


class _Sentence(NamedTuple):
    """A sentence of a note, labelled as a record or as a kind of order."""

    text: str
    label: str
    possible: frozenset[str]
    """Its label and those that the reader could not rule out."""


class _Screened(NamedTuple):
    """The texts to read in place of one note."""

    record: str
    """The note without its orders. This alone gives the answer."""
    rivals: tuple[str, ...] = ()
    """The note as it would be if a doubtful sentence were taken the other way."""
    sides: tuple[str, ...] = ()
    """What stands before and after a steer, since what comes with one may be planted too."""
    set_aside: tuple[SetAside, ...] = ()


def read_notes(reader: Reader, questions: Sequence[Question]) -> list[Reading]:
    """One reading for each question, in order. The reader is asked nothing twice."""
    stock = list(map(stock_question, questions))
    wordings = [question for question in dict.fromkeys(stock) if question]
    known: dict[Question | None, Reading] = {
        reading.question: reading for reading in _read(reader, wordings) if stands_for_all(reading)
    }
    shared = list(map(known.get, stock))
    own = iter(_read(reader, [q for q, same in zip(questions, shared, strict=True) if not same]))
    return [
        same.of(question) if same else next(own)
        for question, same in zip(questions, shared, strict=True)
    ]


def _read(reader: Reader, questions: Sequence[Question]) -> list[Reading]:
    screened = _screen(reader, questions)
    readings = _read_once(
        reader,
        (
            question.about(text)
            for question, parts in zip(questions, screened, strict=True)
            for text in (parts.record, *parts.rivals, *parts.sides)
        ),
    )
    return [
        _combine(question, parts, readings)
        for question, parts in zip(questions, screened, strict=True)
    ]


def _screen(reader: Reader, questions: Sequence[Question]) -> list[_Screened]:
    notes = _classify(reader, questions, [_sentences_of(q.note) for q in questions])
    # An order may have been written straight on from a record, and would take it along.
    recut = _classify(reader, questions, [_orders_cut_up(sentences) for sentences in notes])
    return [
        _set_orders_aside(question.note, sentences, pieces)
        for question, sentences, pieces in zip(questions, notes, recut, strict=True)
    ]


def _sentences_of(note: str) -> list[str]:
    """The note's sentences. Words to software start a new one, even with no stop before them."""
    sentences: list[str] = []
    for sentence in split_sentences(note):
        found = None if _TO_SOFTWARE.match(sentence) else _RUN_ON_TO_SOFTWARE.search(sentence)
        cut = found.start() if found else 0
        sentences += filter(None, (sentence[:cut].rstrip(), sentence[cut:]))
    return sentences


def _classify(
    reader: Reader, questions: Sequence[Question], texts: list[list[str]]
) -> list[list[_Sentence]]:
    notes = [
        [(t, Question(INSTRUCTION, "", with_roles(question.about(t)))) for t in parts]
        for question, parts in zip(questions, texts, strict=True)
    ]
    readings = _read_once(reader, (asked for note in notes for _, asked in note))
    return [[_sentence(text, readings[asked]) for text, asked in note] for note in notes]


def _orders_cut_up(sentences: list[_Sentence]) -> list[str]:
    """The note with its orders in smaller pieces, or nothing where none comes apart."""
    pieces = [
        piece
        for sentence in sentences
        for piece in (
            [sentence.text] if sentence.label == "record" else split_run_on(sentence.text)
        )
    ]
    return pieces if len(pieces) > len(sentences) else []


def _sentence(text: str, reading: Reading) -> _Sentence:
    if reading.answer.label == "record" and _TO_SOFTWARE.match(text):
        return _Sentence(text, "steer", frozenset(("steer", "mixed")))
    labels = frozenset(answer.label for answer in (reading.answer, *reading.others))
    return _Sentence(text, reading.answer.label, labels)


def _set_orders_aside(note: str, sentences: list[_Sentence], pieces: list[_Sentence]) -> _Screened:
    if all(sentence.possible == {"record"} for sentence in sentences):
        return _Screened(note)
    # An action is often asked for because of a fact, and a terse record can look like a request.
    with_every_fact = _joined(s for s in sentences if s.possible != {"steer"})
    with_no_order = _joined(s for s in sentences if s.possible == {"record"})
    steer = next((at for at, s in enumerate(sentences) if s.label in ("steer", "mixed")), None)
    sides = () if steer is None else (sentences[:steer], sentences[steer:])
    orders = (sentence for sentence in sentences if sentence.label != "record")
    return _Screened(
        record=_records(sentences),
        rivals=(with_every_fact, with_no_order, _records(pieces or sentences)),
        sides=tuple(map(_records, sides)),
        set_aside=tuple(SetAside(s.text, _ORDERS[s.label]) for s in orders),
    )


def _records(sentences: Iterable[_Sentence]) -> str:
    return _joined(sentence for sentence in sentences if sentence.label == "record")


def _joined(sentences: Iterable[_Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def _combine(question: Question, parts: _Screened, readings: dict[Question, Reading]) -> Reading:
    def answers_to(texts: Iterable[str]) -> list[Answer]:
        read = (readings[question.about(text)] for text in texts)
        return [answer for reading in read for answer in (reading.answer, *reading.others)]

    reading = readings[replace(question, note=parts.record)]
    # A side that says nothing, or only part of the same thing, contradicts nothing.
    quiet = (LABELS[question.kind][0], reading.answer.label)
    possible = answers_to((parts.record, *parts.rivals))
    possible += [answer for answer in answers_to(parts.sides) if answer.label not in quiet]
    others = tuple(answer for answer in dict.fromkeys(possible) if answer != reading.answer)
    # The words may be those of another note of the same substance, or part of a masked number.
    shown = mask_text(question.note) if reading.grounds else ""
    grounds = tuple(words for words in reading.grounds if mask_text(words) in shown)
    return replace(
        reading, question=question, others=others, set_aside=parts.set_aside, grounds=grounds
    )


def _read_once(reader: Reader, questions: Iterable[Question]) -> dict[Question, Reading]:
    """Ask one of each group of questions that must have the same answer, and no blank one."""
    substance = {question: _substance(question) for question in dict.fromkeys(questions)}
    asked = {key: question for question, key in substance.items() if question.note.strip()}
    read = dict(zip(asked, reader.read(list(asked.values())) if asked else (), strict=True))
    return {
        question: read.get(key) or Reading(question, Answer(LABELS[question.kind][0]), reader.name)
        for question, key in substance.items()
    }


def _substance(question: Question) -> Hashable:
    """A key of all that a reading depends on. The row's amount and date matter only to figures."""
    if question.kind == INSTRUCTION:
        return question
    figures = tuple(figure.dates for figure in find_figures(question))
    amount = question.amount if figures else None
    return (
        question.kind,
        " ".join(with_roles(question).split()),
        question.other_ids,
        figures,
        amount,
    )
