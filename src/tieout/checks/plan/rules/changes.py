"""The amendments, holidays and ending in force, from the tables and the notes (A-3, A-9)."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from operator import attrgetter

from tieout.checks.plan.records import Account, Amendment, Holiday
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.endings import ENDING
from tieout.checks.plan.rules.mentions import says_another
from tieout.checks.plan.rules.questions import is_complete, units_of
from tieout.checks.plan.rules.schedule import schedule_of
from tieout.core.questions import Answer, Question

# A gap of more than this many periods in a schedule table is a payment holiday.
_PAUSE_PERIODS = 1.5


class Changes:
    """The changes to one plan's schedule: the tables', and then each note's in its order."""

    def __init__(
        self, account: Account, rules: PlanRules, given: Sequence[tuple[Question, Answer]]
    ) -> None:
        self._account = account
        self._rules = rules
        self.in_force = list(account.changes)
        self.ended_on: date | None = account.terms.ended_on
        self.ended_by: Question | None = None
        """The note or status that gives the ending, where the plans table has no date."""
        self.undated: list[Question] = self._apply(given) if given else []
        """Notes that change the schedule without saying how."""

    @property
    def amendments(self) -> list[Amendment]:
        found = [change for change in self.in_force if isinstance(change, Amendment)]
        return sorted(found, key=attrgetter("effective")) if found else found

    @property
    def set_a_count(self) -> bool:
        """Whether the amendments give the plan a last instalment."""
        return bool(self.in_force) and any(each.instalments for each in self.amendments)

    def _apply(self, given: Sequence[tuple[Question, Answer]]) -> list[Question]:
        """Put the notes' changes in force. Returns the notes that give too little to apply."""
        account, vague = self._account, []
        for question, answer in given:
            if answer.label == "called_off":
                self._call_off(answer)
            elif answer.label == "ended" and answer.date:
                self._end(question, answer.date)
            elif answer.label == "ended":
                vague.append((question, answer))
            elif answer.label not in ("amended", "plan_changed", "holiday"):
                continue
            elif not (is_complete(answer, question, account) and answer.date and answer.count):
                vague.append((question, answer))
            elif answer.label != "holiday":
                amount = units_of(answer, account)
                self._amend(
                    Amendment(answer.date, answer.count, amount=amount, evidence=question.evidence)
                )
            else:
                items = schedule_of(account, self._rules, self.in_force)
                if dues := [item.due for item in items if item.due >= answer.date][: answer.count]:
                    self.in_force.append(Holiday(dues[0], dues[-1], question.evidence))
        # A call-off that names the terms holds wherever it stands: notes may run newest first.
        for _, answer in given:
            if answer.label == "called_off" and answer.date and answer.count and answer.amount:
                self._drop(self._fitting(answer))
        return [question for question, answer in vague if not self._is_on_record(question, answer)]

    def _end(self, question: Question, day: date) -> None:
        """Ends the plan on that day. The table's date outranks a note's, and a note's a guess."""
        is_guess = question.kind == ENDING and self.ended_on is not None
        if self._account.terms.ended_on is None and not is_guess:
            self.ended_on, self.ended_by = day, question

    def _amend(self, amendment: Amendment) -> None:
        """Puts an amendment in force, in place of any earlier record of one for the same day."""
        self._drop([a for a in self.amendments if a.effective == amendment.effective])
        self.in_force.append(amendment)

    def _call_off(self, answer: Answer) -> None:
        """Drops the latest amendment that fits the answer, or else the latest of all."""
        account, amendments = self._account, self.amendments
        # A note that cancels an amendment may quote the old terms, but not a third set.
        items = schedule_of(account, self._rules)
        known = map(account.money, [i.amount for i in items] + [a.amount for a in amendments])
        names_others = answer.count and answer.amount and answer.amount not in known
        self._drop((self._fitting(answer) or ([] if names_others else amendments))[-1:])

    def _drop(self, amendments: Sequence[Amendment]) -> None:
        self.in_force = [change for change in self.in_force if change not in amendments]

    def _fitting(self, answer: Answer) -> list[Amendment]:
        """The amendments that have every figure that the answer gives."""
        return [
            amendment
            for amendment in self.amendments
            if answer.date in (None, amendment.effective)
            and answer.count in (None, amendment.instalments)
            and answer.amount in (None, self._account.money(amendment.amount))
        ]

    def _is_on_record(self, question: Question, answer: Answer) -> bool:
        """Whether a note only mentions a change that is already in force."""
        if answer.label == "ended":
            return self.ended_on is not None
        if says_another(question.note):
            return False
        if answer.label != "holiday" and self._fitting(answer):
            return True
        if answer.label == "amended":
            return False
        account = self._account
        gaps = (b.item.due - a.item.due for a, b in pairwise(account.supplied))
        has_pause = any(gap.days > account.terms.cadence.length * _PAUSE_PERIODS for gap in gaps)
        return has_pause or any(isinstance(change, Holiday) for change in account.changes)
