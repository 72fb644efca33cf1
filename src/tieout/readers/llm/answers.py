"""Turns a model's reply into answers whose figures are all the note's own."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.questions import LABELS, Answer, Question
from tieout.readers.figures import Figure, find_figures
from tieout.readers.keyword import KeywordReader
from tieout.readers.llm.calls import Json
from tieout.readers.roles import OTHER_PLAN, OTHER_RECEIPT, THIS_PLAN, THIS_RECEIPT, other_row

_ROLES = re.compile("|".join((THIS_RECEIPT, OTHER_RECEIPT, THIS_PLAN, OTHER_PLAN)))


def answers_in(reply: Json, question: Question) -> list[Answer]:
    """The likeliest answer, then the others that stay open. A change needs the note's own words."""
    labels = (
        reply["label"],
        *(label for label, is_open in reply["also_possible"].items() if is_open),
    )
    answers = [answer for label in labels for answer in _answers(label, reply, question)]
    if "grounds" in reply and not _found(reply["grounds"], question.note):
        answers.append(Answer(LABELS[question.kind][0]))
    return list(dict.fromkeys(answers))


def grounds_in(reply: Json, question: Question) -> tuple[str, ...]:
    """The words that the reply points to, as the note wrote them before its ids were replaced."""
    if reply["label"] == LABELS[question.kind][0]:
        return ()
    parts = _ROLES.split(reply.get("grounds", ""))
    return tuple(filter(None, (_found(part, question.note) for part in parts)))


def _found(copied: str, note: str) -> str:
    """The note's own spelling of these words, or nothing where it lacks them."""
    words = copied.strip(" .,;:\"'").split()
    match = re.search(r"\s+".join(map(re.escape, words)), note, re.IGNORECASE)
    return match[0] if match else ""


def every_answer(question: Question) -> list[Answer]:
    """Every answer that stays open when there is no reply, with such figures as the note offers."""
    (guess,) = KeywordReader().read([question])
    guessed = (guess.answer, *guess.others)
    return [
        answer
        for label in LABELS[question.kind]
        for answer in [a for a in guessed if a.label == label] or [_plain(label, question)]
    ]


def _answers(label: str, reply: Json, question: Question) -> list[Answer]:
    if label == "part_refund":
        return _part_refund(reply, question)
    if label in ("amended", "called_off"):
        return _terms(label, reply, question)
    if label == "ended":
        day = _own_figure(reply["date"], question)
        dates = day.dates if day else ()
        return [Answer(label, date=date) for date in dates] or [Answer(label), Answer("none")]
    if label == "credited":
        amount = _amount(reply["amount"], question)
        return [Answer(label, amount)] if amount else [Answer(label), Answer("none")]
    return [_plain(label, question)]


def _plain(label: str, question: Question) -> Answer:
    about_another_row = label in ("other_removed", "payment_lost")
    return Answer(label, target=other_row(question) if about_another_row else None)


def _part_refund(reply: Json, question: Question) -> list[Answer]:
    whole = question.amount
    refunded, kept = (_amount(reply[key], question) for key in ("refunded", "kept"))
    rest = None if whole is None or kept is None else whole - kept
    parts = [part for part in (refunded, rest) if part is not None]
    if parts and all(part > 0 and (whole is None or part < whole) for part in parts):
        return [Answer("part_refund", part) for part in parts]
    return [Answer("part_refund"), Answer("counts"), Answer("removed")]


def _terms(label: str, reply: Json, question: Question) -> list[Answer]:
    start, number = (_own_figure(reply[key], question) for key in ("date", "count"))
    amount = _amount(reply["amount"], question)
    count = number.count if number else None
    dates = start.dates if start else ()
    answers = [Answer(label, amount, date, count) for date in dates or [None]]
    if label == "amended" and not (dates and count and amount):
        answers.append(Answer("none"))
    return answers


def _amount(copied: str, question: Question) -> Decimal | None:
    figure = _own_figure(copied, question)
    return figure.amount if figure else None


def _own_figure(copied: str, question: Question) -> Figure | None:
    """The note's figure that the model means, though it may have spelled it another way."""
    own = find_figures(question)
    for figure in own:
        if question.note[figure.start : figure.end].casefold() == copied.strip().casefold():
            return figure
    return _same_value(find_figures(replace(question, note=copied)), own)


def _same_value(meant: Sequence[Figure], own: Sequence[Figure]) -> Figure | None:
    if len(meant) != 1:
        return None
    if meant[0].is_date:
        return next((figure for figure in own if set(figure.dates) & set(meant[0].dates)), None)
    return next((figure for figure in own if figure.amount == meant[0].amount), None)
