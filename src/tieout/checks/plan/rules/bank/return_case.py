"""One returned item's own result, and the question that it leaves open."""

from collections.abc import Sequence

from tieout.checks.plan.read.bank.items import Returned
from tieout.checks.plan.records import FAILED, REVERSED
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules import questions
from tieout.checks.plan.rules.bank.ledgers import PlanReceipt
from tieout.checks.plan.rules.bank.returns import ReturnMatch
from tieout.core.cases import Answers, Case
from tieout.core.evidence import sources_of
from tieout.core.questions import Answer, Question
from tieout.core.results import Finding, Result, Severity, Value
from tieout.core.words import capitalised, listed

_NOUNS = {"batch": "batch of returns", "failure": "failed payment", "pending": "pending payment"}
_UNMATCHED = Answer("unmatched")


class BankCase(Case):
    """A case that the bank's files raise, with at most one question."""

    __slots__ = ("_question", "_rules")

    def __init__(self, question: Question | None, rules: PlanRules) -> None:
        self._question, self._rules = question, rules

    def questions(self) -> Sequence[Question]:
        return (self._question,) if self._question else ()

    def meaning(self, question: Question, answer: Answer) -> str:
        return questions.meaning(question, answer)


class ReturnCase(BankCase):
    """One item that the bank returned."""

    __slots__ = ("_has_ledger", "_match")

    def __init__(self, match: ReturnMatch, has_ledger: bool, rules: PlanRules) -> None:
        super().__init__(question_for(match), rules)
        self._match, self._has_ledger = match, has_ledger

    @property
    def key(self) -> str:
        item = self._match.item
        return f"plan:return:{item.name}:{item.collected or item.day or item.kind}"

    def assess(self, answers: Answers) -> Result:
        item, rows = self._match.item, self._match.rows
        if self._question is not None:
            target = answers[self._question].target
            if not (rows and rows[0].name == target):
                rows = tuple(row for row in self._match.possible if row.name == target)
        removes = item.removes if item.removes is not None or not rows else True
        fields: dict[str, Value] = {
            "amount": item.money,
            "reason_code": item.reason_code,
            "reason": item.reason,
            "returned_on": item.day,
            "original_reference": item.reference,
            "removes_receipt": removes and item.back is None,
            "receipt_id": rows[0].entry.id if rows else None,
            "plan_id": rows[0].plan_id if rows else None,
        }
        code, severity, outcome = self._outcome(rows)
        on_ledger = tuple(row.entry.cite() for row in rows)
        evidence = {
            name: on_ledger if name.endswith("_id") else item.evidence
            for name, value in fields.items()
            if value is not None
        }
        cited = (*item.evidence, *(item.back.evidence if item.back else ()), *on_ledger)
        message = f"{_sentence(item)} {outcome}."
        return Result(
            check="plan",
            kind="return",
            id=item.name,
            key=self.key,
            sources=sources_of(cited),
            headline=f"{_size(item)}: {item.reason}. {outcome}",
            currency=item.currency,
            rulebook=self._rules.stamp,
            fields=fields,
            evidence=evidence,
            findings=(Finding(code, "A-1", severity, message, cited),),
            at_stake=item.money if removes is not False else None,
        )

    def _outcome(self, rows: Sequence[PlanReceipt]) -> tuple[str, Severity, str]:
        item = self._match.item
        if rows:
            entry = rows[0].entry
            marked = f", already marked {entry.status}" if entry.state in (REVERSED, FAILED) else ""
            names = listed(f"{row.entry.id} on {row.plan_id}" for row in rows)
            # An account's own result reports the loss. Without one, it is reported here.
            is_reported = marked or item.back or rows[0].has_account
            return "return_matched", "info" if is_reported else "action", f"It is {names}{marked}"
        if item.removes is False:
            return "no_receipt_lost", "info", "It was no collection, so no receipt is lost"
        if self._match.was_never_posted:
            return "no_receipt_lost", "info", "The ledger has neither the payment nor this"
        if item.back is not None:
            return "no_receipt_lost", "info", "The money came back"
        if not self._has_ledger:
            return "return_unmatched", "action", "No ledger was given to match it to"
        if item.kind == "failure" and not self._match.possible:
            return "no_receipt_lost", "info", "The ledger has no receipt for it"
        if self._match.possible or item.kind == "debit":
            return "return_unmatched", "action", self._match.doubt
        return "return_unmatched", "action", "No receipt has its reference, amount and date"


def question_for(match: ReturnMatch, doubt: str = "") -> Question | None:
    """The question to ask, if it is unsure which receipt came back, or whether any did."""
    item = match.item
    if match.possible:
        doubt = match.doubt
        choices = (_UNMATCHED, *(Answer("returned", target=row.name) for row in match.possible))
    elif match.rows and (doubt or item.removes is None):
        doubt = doubt or "The file does not show that the money has gone"
        choices = (Answer("returned", target=match.rows[0].name), _UNMATCHED)
    else:
        return None
    return Question(
        kind=questions.RETURN,
        subject=item.name,
        note=f"{_sentence(item)} {doubt}.",
        amount=item.money,
        choices=choices,
        evidence=item.evidence,
    )


def clause_for(item: Returned) -> str:
    """An item in words: "the file shows a return of 50.00 on 2026-03-02 (R01: ...)"."""
    of = f" of {item.money}" if item.money is not None else ""
    on = f" on {item.day}" if item.day else ""
    code = f"{item.reason_code}: " if item.kind == "return" and item.reason_code else ""
    noun = _NOUNS.get(item.kind, item.kind)
    return f"the {item.origin} shows a {noun}{of}{on} ({code}{item.reason})"


def _size(item: Returned) -> str:
    return "No amount" if item.money is None else f"{item.money} {item.currency or ''}".rstrip()


def _sentence(item: Returned) -> str:
    back = f", and then {item.back.why}" if item.back else ""
    return f"{capitalised(clause_for(item))}{back}."
