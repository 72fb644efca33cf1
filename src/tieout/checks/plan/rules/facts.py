"""What one set of answers, with the bank's evidence, says happened to an account."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from tieout.checks.plan.records import (
    FAILED,
    REFUND,
    SETTLED,
    UNKNOWN,
    Account,
    LedgerRow,
    Movement,
)
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.changes import Changes
from tieout.checks.plan.rules.ledger import Loss, SettledLedger, settle
from tieout.checks.plan.rules.mentions import says_another, says_twice
from tieout.checks.plan.rules.questions import (
    AND,
    LOST_ELSEWHERE,
    REPEAT,
    STATUS,
    Asked,
    is_complete,
    units_of,
)
from tieout.checks.plan.rules.repeats import RepeatedRow
from tieout.checks.plan.rules.schedule import schedule_of
from tieout.checks.plan.rules.standing import Standing, stand
from tieout.core.cases import Answers
from tieout.core.questions import UNKNOWN_ROW, Answer, Question
from tieout.core.results import Finding


class AccountFacts:
    """An account's settled ledger and schedule changes under one set of answers.

    A row's own note is applied first. The bank's files outrank it. Notes about other rows go last.
    """

    def __init__(
        self,
        account: Account,
        rules: PlanRules,
        repeats: Sequence[RepeatedRow],
        asked: Sequence[Asked],
        answers: Answers,
    ) -> None:
        self.account = account
        self.findings: list[Finding] = []
        self.unsized: dict[int | None, Question] = {}
        """Notes that move money without saying how much, by their row."""
        self.noted_credits: list[tuple[int, Question]] = []
        """Credits that a note records and the ledger lacks."""
        self._entries: Sequence[LedgerRow] = account.entries
        self._losses: dict[int, Loss] = {}
        self._returned_to: dict[int, Movement] = {}
        self._banked: set[int] = set()
        """The rows on which the bank's files have spoken."""
        given = [(question, row, answers[question]) for question, row in asked]
        for question, row, answer in given:
            if row is not None:
                self._apply_own_row(question, row, answer)
        if account.claims:
            self._apply_bank(answers)
        if repeats:
            apart = {row for q, row, a in given if q.kind == REPEAT and a.label == "two_payments"}
            self._apply_repeats([repeat for repeat in repeats if repeat.row not in apart])
        self.ledger = self._settle()
        for question, _, answer in given:
            if answer.label in LOST_ELSEWHERE:
                self._remove_other_row(question, answer.target or "")
        self.changes = Changes(account, rules, [(q, answer) for q, _, answer in given])
        if self.changes.ended_by is not None:
            ended = account.terms._replace(ended_on=self.changes.ended_on)
            self.account = account._replace(terms=ended)
        if credits := [(q, answer) for q, _, answer in given if answer.label == "credited"]:
            self._apply_credits(credits)

    def standing(self, rules: PlanRules) -> Standing:
        items = schedule_of(self.account, rules, self.changes.in_force)
        return stand(self.account, items, self.ledger, rules, ends=self.changes.set_a_count)

    def rows_gone(self) -> set[int]:
        """The rows that a note, the bank or a negative row has removed whole."""
        lost = self.ledger.taken_back | {row: loss.amount for row, loss in self._losses.items()}
        return {row for row, amount in lost.items() if amount == self._entries[row].amount}

    def _settle(self) -> SettledLedger:
        return settle(self.account, self._entries, self._losses, self._returned_to)

    def _apply_credits(self, given: Sequence[tuple[Question, Answer]]) -> None:
        """Adds the credits that notes record, unless the ledger or another note has them."""
        account = self.account
        known = [amount for amount in self.ledger.credits.values() if amount]
        for question, answer in given:
            amount = units_of(answer, account) if is_complete(answer, question, account) else 0
            if (question.near or date.min) > account.as_at or (known and not amount):
                continue
            if not amount:
                self.unsized[None] = question
            elif amount not in (*known, sum(known)) or says_another(question.note):
                self.noted_credits.append((amount, question))
                known.append(amount)
        noted = sum(amount for amount, _ in self.noted_credits)
        self.ledger = self.ledger._replace(noted_credit=noted)

    def _apply_own_row(self, question: Question, row: int, answer: Answer) -> None:
        """Applies an answer about the row that the question hangs on."""
        entry = self._entries[row]
        if question.kind == STATUS:
            counted = SETTLED if entry.amount >= 0 else REFUND
            settled = entry._replace(state=counted if answer.label == "counts" else FAILED)
            self._entries = (*self._entries[:row], settled, *self._entries[row + 1 :])
        elif entry.amount <= 0 or entry.state not in (SETTLED, UNKNOWN):
            return
        elif answer.label == "removed":
            self._losses[row] = Loss(entry.amount, "note", question.note, question.evidence)
        elif answer.label == "part_refund" and is_complete(answer, question, self.account):
            part = units_of(answer, self.account)
            self._losses[row] = Loss(part, "note", question.note, question.evidence)
        elif answer.label == "part_refund":
            self.unsized[row] = question

    def _apply_repeats(self, repeats: Sequence[RepeatedRow]) -> None:
        for repeat in repeats:
            entry, twin = self._entries[repeat.row], self._entries[repeat.twin]
            if not self._replaces_twin(repeat):
                marked = "" if twin.state == SETTLED else f", which is marked {twin.status}"
                why = f"it has the amount and {repeat.shared} of the row of {twin.day}{marked}"
                self._losses[repeat.row] = Loss(entry.amount, "repeat", why, (twin.cite(),))

    def _replaces_twin(self, repeat: RepeatedRow) -> bool:
        """Whether the row is the real payment: its twin is the duplicate, or had bounced."""
        loss = self._losses.get(repeat.twin)
        entry, twin = self._entries[repeat.row], self._entries[repeat.twin]
        if loss is None or loss.amount < twin.amount:
            return False
        if loss.cause == "note" and says_twice(loss.why):
            return True
        return twin.day < entry.day and (loss.day <= entry.day if loss.day else not repeat.certain)

    def _apply_bank(self, answers: Answers) -> None:
        rows: dict[tuple[str, date], int] = {}
        for row, entry in enumerate(self._entries):
            if entry.amount > 0:
                rows.setdefault((entry.id, entry.day), row)
        movements: defaultdict[int, list[Movement]] = defaultdict(list)
        for claim in self.account.claims:
            if claim.question is None or answers[claim.question].target == claim.target:
                movements[rows[claim.receipt_id, claim.received]] += claim.movements
        for row, moved in movements.items():
            self._banked.add(row)
            self._apply_movements(
                row, [m for m in moved if (m.day or date.min) <= self.account.as_at]
            )

    def _apply_movements(self, row: int, movements: Sequence[Movement]) -> None:
        """Applies the bank's movements to a receipt, in place of any note's answer."""
        entry = self._entries[row]
        lost = min(max(-sum(movement.amount for movement in movements), 0), entry.amount)
        evidence = tuple(item for movement in movements for item in movement.evidence)
        noted = self._losses.pop(row, None)
        self.unsized.pop(row, None)
        if lost:
            why = "; ".join(movement.why for movement in movements)
            self._losses[row] = Loss(
                amount=lost, cause="bank", why=why, evidence=evidence, day=movements[0].day
            )
        if back := [movement for movement in movements if movement.amount > 0]:
            self._returned_to[row] = back[-1]._replace(amount=sum(m.amount for m in back))
        if noted is not None and noted.amount != lost:
            money = self.account.money
            message = (
                f"A note takes {money(noted.amount)} from {entry.id}. The bank's files, which "
                f"outrank it, take {money(lost)} by {self.account.as_at}."
            )
            evidence = (*noted.evidence, *evidence)
            self.findings.append(Finding("note_outranked", "A-1", "info", message, evidence))

    def _remove_other_row(self, question: Question, target: str) -> None:
        """Removes the rows that a note names: for each id, the last that still counts."""
        for name in target.split(AND):
            named = [row for row, e in enumerate(self._entries) if e.id == name and e.amount > 0]
            if not named:
                self.unsized[None] = question
            if name and not named:
                message = f'{self.account.plan_id} has no receipt "{name}".'
                self.findings.append(Finding(UNKNOWN_ROW, None, "info", message, question.evidence))
            for row in [r for r in named if self.ledger.kept[r] and r not in self._banked][-1:]:
                amount = self._entries[row].amount
                self._losses[row] = Loss(amount, "note", question.note, question.evidence)
                self.ledger = self._settle()
