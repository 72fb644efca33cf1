"""What is asked about an account, and what each answer means."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tieout.checks.contract import Context
from tieout.checks.plan.read.usual_words import may_matter
from tieout.checks.plan.records import REFUND, SETTLED, UNKNOWN, WORD, Account, LedgerRow
from tieout.checks.plan.rules.known_as import known_as, memo_and_note
from tieout.checks.plan.rules.ledger import in_period, names_id
from tieout.checks.plan.rules.mentions import says_refund_failed
from tieout.checks.plan.rules.repeats import RepeatedRow
from tieout.core import limits
from tieout.core.money import digits_of, to_units
from tieout.core.questions import ACCOUNT, RECEIPT, Answer, Question

# Questions that no reader can answer.
STATUS = "status"
REPEAT = "repeat"
RETURN = "return"
UNBANKED = "unbanked"

# The labels of a note that removes some row other than its own.
LOST_ELSEWHERE = ("other_removed", "payment_lost")
# Stands between the ids of an answer that names several rows.
AND = " and "

# The stars in a number whose middle is hidden, such as a phone number.
_MASK = re.compile(r"(?<=\d)\*{2,}(?=\d)")


class Asked(NamedTuple):
    """A question, and the row that it hangs on. An account note has none."""

    question: Question
    row: int | None


def ask(account: Account, repeats: Sequence[RepeatedRow], context: Context) -> list[Asked]:
    """The account's questions: on rows' notes, unknown statuses, repeats and its own notes."""
    asked = []
    is_routine = context.is_routine
    for row, entry in enumerate(account.entries):
        may_say = entry.note or (entry.memo and (context.answered or not is_routine(entry.memo)))
        if may_say and (about_row := _row_note(account, entry, context)):
            asked.append(Asked(about_row, row))
        if entry.state == UNKNOWN and in_period(entry, account):
            note = f'The status "{entry.status}" is not one that tieout knows.'
            asked.append(Asked(_status(account, entry, f"{note} --map can give its meaning."), row))
        elif entry.state == REFUND and says_refund_failed(text := f"{entry.memo} {entry.note}"):
            note = f'The ledger counts this refund, and its note says "{text.strip()}".'
            asked.append(Asked(_status(account, entry, note), row))
    asked += [Asked(_repeat(account, r), r.row) for r in repeats if not r.certain]
    for remark in account.notes:
        question = Question(
            kind=ACCOUNT,
            subject=account.plan_id,
            note=remark.text,
            owner=account.plan_id,
            other_ids=_ids_in(remark.text, account, ""),
            near=remark.day or account.as_at,
            day_first=account.day_first,
            evidence=remark.evidence,
            known_as=remark.own_text,
        )
        asked.append(Asked(question, None))
    return asked


def _row_note(account: Account, entry: LedgerRow, context: Context) -> Question | None:
    """The question on a row's memo and note, or None if they need no reading."""
    if not (note := _to_read(account, entry, context)) and not context.answered:
        return None
    name = known_as(entry)
    # What a person has said of a routine memo still stands.
    if (
        not note
        and Question(RECEIPT, entry.id, name, owner=account.plan_id).id not in context.answered
    ):
        return None
    note = note or name
    return Question(
        kind=RECEIPT,
        subject=entry.id,
        note=note,
        owner=account.plan_id,
        amount=account.money(abs(entry.amount)),
        other_ids=_ids_in(note, account, entry.id),
        near=entry.day,
        day_first=account.day_first,
        evidence=tuple(map(entry.source.cite, (entry.line, *entry.note_lines))),
        known_as=name if name != note else "",
    )


def _to_read(account: Account, entry: LedgerRow, context: Context) -> str:
    """A row's free text, less what is plainly routine. A cell under "Note" is always shown."""
    memo, note = entry.memo, entry.note
    if memo and (entry.state not in (SETTLED, UNKNOWN) or _says_nothing(memo, account, context)):
        memo = ""
    if note and entry.own_note == "" and _says_nothing(note, account, context):
        note = ""
    return memo_and_note(memo, note) if note else memo


def _says_nothing(text: str, account: Account, context: Context) -> bool:
    """Whether text is routine, once the payer's name and the book's usual words are left out."""
    if context.is_routine(text):
        return True
    words = set(WORD.findall(text := text.casefold()))
    name = set(WORD.findall((account.payer_name or "").casefold()))
    idle = account.usual_words | (name if len(name) > 1 and name <= words else set())
    # A surname may be a word too, so alone it counts only among nothing but the usual words.
    if words > (rest := words - idle) and rest < name and not any(map(may_matter, rest)):
        idle |= rest
    return not idle.isdisjoint(words) and context.is_routine(
        WORD.sub(lambda w: "" if w[0] in idle else w[0], _MASK.sub("", text))
    )


def _status(account: Account, entry: LedgerRow, note: str) -> Question:
    return Question(
        kind=STATUS,
        subject=entry.id,
        note=note,
        owner=account.plan_id,
        amount=account.money(entry.amount),
        choices=(Answer("counts"), Answer("not_money")),
        evidence=(entry.cite(),),
    )


def _repeat(account: Account, repeat: RepeatedRow) -> Question:
    entry, twin = account.entries[repeat.row], account.entries[repeat.twin]
    return Question(
        kind=REPEAT,
        subject=entry.id,
        note=f"The rows of {twin.day} and {entry.day} have one amount and {repeat.shared}.",
        owner=account.plan_id,
        amount=account.money(entry.amount),
        choices=(Answer("one_payment"), Answer("two_payments")),
        evidence=(twin.cite(), entry.cite()),
    )


def _ids_in(note: str, account: Account, own: str) -> tuple[str, ...]:
    folded = note.casefold()
    ids = [entry.id for entry in account.entries if entry.id.casefold() in folded]
    return tuple(dict.fromkeys(name for name in ids if name != own and names_id(note, name)))


def units_of(answer: Answer, account: Account) -> int:
    """A complete answer's amount in minor units."""
    return to_units(answer.amount, digits_of(account.currency)) if answer.amount else 0


def is_complete(answer: Answer, question: Question, account: Account) -> bool:
    """Whether an answer has every figure that it needs, and each is possible."""
    amount, count = answer.amount, answer.count
    is_money = amount is not None and amount > 0
    if amount is not None and amount.scaleb(digits_of(account.currency)) % 1:
        is_money = False
    is_dated = answer.date is not None and count is not None and 0 < count <= limits.INSTALMENTS
    match answer.label:
        case "part_refund":
            return is_money and (amount or 0) <= (question.amount or 0)
        case "amended" | "plan_changed":
            return is_money and is_dated
        case "holiday":
            return is_dated
        case "ended":
            return answer.date is not None
        case "credited":
            return is_money
        case "other_removed" | "payment_lost":
            return answer.target is not None
    return True


def meaning(question: Question, answer: Answer) -> str:
    """An answer in a clerk's words."""
    subject, amount, day, count = question.subject, answer.amount, answer.date, answer.count
    match answer.label:
        case "part_refund":
            return f"{amount or 'An unstated part'} of {subject} went back"
        case "other_removed" | "payment_lost":
            return f"{answer.target or 'Another payment'} did not stay"
        case "amended" | "plan_changed" if amount and day and count:
            return f"The plan was amended to {count} x {amount} from {day}"
        case "holiday" if day and count:
            return f"A payment holiday put off {count} of the instalments from {day}"
        case "ended":
            return f"The plan ended on {day or 'a date still to be given'}"
        case "credited":
            return f"{amount or 'An amount still to be given'} was credited or written off"
        case "never_arrived":
            return f"{amount or question.amount} of {answer.target} never arrived"
        case "returned":
            return f"The item {subject} is the return of {answer.target}"
    return {
        "counts": f"{subject} stands as the ledger has it",
        "removed": f"{subject} did not stay",
        "not_money": f"{subject} is not money",
        "one_payment": f"{subject} repeats another row",
        "two_payments": f"{subject} is a payment of its own",
        "unmatched": f"The item {subject} takes nothing from these receipts",
        "arrived": "The money arrived some other way",
        "none": "The note changes nothing",
        "called_off": "The amendment was called off",
        "holiday": "A payment holiday was granted, on dates still to be given",
    }.get(answer.label, "The plan was changed, on terms still to be given")
