"""Finds the rows or dates meant by a note about something other than its own row."""

from collections.abc import Iterator, Set
from dataclasses import replace

from tieout.checks.plan.read.usual_words import is_mere_label
from tieout.checks.plan.records import FAILED, REVERSED, Account
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.mentions import (
    dues_meant,
    losses_told,
    rows_meant,
    said_to_be_lost,
    says_another,
    says_twice,
)
from tieout.checks.plan.rules.questions import AND, LOST_ELSEWHERE, is_complete
from tieout.checks.plan.rules.schedule import schedule_of
from tieout.core.questions import ACCOUNT, LABELS, RECEIPT, Answer, Question, Reading

_FOR_A_PERSON = (*LOST_ELSEWHERE, "called_off", "holiday", "plan_changed")
# These need no figure, and are about the note's own row or plan.
_WHOLE_ANSWERS = ("counts", "removed", "none")
_MOST_TARGETS = 12


def quiet_answer(question: Question) -> Answer:
    """The answer under which the note changes nothing."""
    return Answer(LABELS[question.kind][0])


def tie(
    reading: Reading, row: int | None, account: Account, rules: PlanRules, gone: Set[int]
) -> Reading:
    """Turn a reading about another row or date into answers that name it.

    `gone` are the rows that are removed anyway. The quiet answer stays open too, so where the
    record already holds the fact, both give one outcome and nobody is asked.
    """
    question = reading.question
    is_unheaded = row is not None and account.entries[row].own_note == ""
    is_plain = reading.sure and reading.answer.label in _WHOLE_ANSWERS
    if question.kind not in (RECEIPT, ACCOUNT) or (
        is_plain and not is_unheaded and not question.other_ids
    ):
        return reading
    quiet = quiet_answer(question)
    read = (reading.answer, *reading.others)
    answers: list[Answer] = []
    for answer in read:
        if answer.label in LOST_ELSEWHERE:
            answers += [Answer(answer.label, target=t) for t in _lost(question, row, account, gone)]
        else:
            answers += [*_holiday_named(answer, question, account, rules), answer]
    if any(a.label in _FOR_A_PERSON or not is_complete(a, question, account) for a in read):
        answers.append(quiet)
    elif is_unheaded and is_mere_label(question.note):
        # It stands in a column that is not headed as notes, and may be about anything.
        answers.append(quiet)
    likeliest = answers[0]
    rivals = sum(answer.label == likeliest.label for answer in answers) > 1
    is_guess = likeliest.label == "holiday" or (likeliest.label in LOST_ELSEWHERE and rivals)
    if is_guess or not is_complete(likeliest, question, account):
        likeliest = quiet
    # A reader gives one label, so "this one cleared" can hide "R-3 bounced" in the same note.
    label = "other_removed" if question.kind == RECEIPT else "payment_lost"
    answers += [Answer(label, target=name) for name in said_to_be_lost(question)]
    others = tuple(answer for answer in dict.fromkeys(answers) if answer != likeliest)
    return replace(reading, answer=likeliest, others=others)


def _lost(question: Question, own_row: int | None, account: Account, gone: Set[int]) -> list[str]:
    """The ids of the rows that a note may say were lost. A loss on record is preferred."""
    entries, note = account.entries, question.note
    meant = rows_meant(question, account, own_row)
    # A row that is marked as returned explains no double posting.
    marks = () if says_twice(note) else (REVERSED, FAILED)
    known = [row for row in meant if row in gone or entries[row].state in marks]
    losses = losses_told(question)
    if len(known) >= losses and not says_another(note):
        return [entries[known[0]].id]
    ids = [entries[row].id for row in meant[:_MOST_TARGETS]]
    counted = [entries[row].id for row in reversed(meant) if row not in known]
    return [AND.join(counted), *ids] if 1 < len(counted) <= losses else ids


def _holiday_named(
    answer: Answer, question: Question, account: Account, rules: PlanRules
) -> Iterator[Answer]:
    """The holiday that covers the months in the note, where the reader gave no dates."""
    if answer.label == "holiday" and not is_complete(answer, question, account):
        items = schedule_of(account, rules, account.changes)
        if dues := dues_meant(question.note, items, question.near or account.as_at):
            yield Answer("holiday", date=dues[0].due, count=len(dues))
