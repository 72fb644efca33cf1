"""One account, from its record and the answers to its result."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from tieout.checks.contract import Context
from tieout.checks.plan.read.codes import ENDED, LATE_STANDINGS
from tieout.checks.plan.records import Account
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules import questions
from tieout.checks.plan.rules.comparison import standing_differences
from tieout.checks.plan.rules.corrections import account_corrections, corrections_section
from tieout.checks.plan.rules.endings import ENDING, ending_question
from tieout.checks.plan.rules.facts import AccountFacts
from tieout.checks.plan.rules.findings import (
    UNPOSTED_PAYMENT,
    contract_findings,
    ledger_findings,
    overpaid_findings,
    standing_findings,
    unknown_findings,
    unposted_findings,
)
from tieout.checks.plan.rules.month import month_sections
from tieout.checks.plan.rules.overpaying import Overpaid, overpaid_on
from tieout.checks.plan.rules.repeats import find_repeats
from tieout.checks.plan.rules.standing import Standing
from tieout.checks.plan.rules.tying import quiet_answer, tie
from tieout.checks.plan.rules.worksheet import evidence_of, sections_of, working_of
from tieout.core.cases import Answers, Case
from tieout.core.errors import BadValue, UsageError
from tieout.core.money import digits_of, to_units
from tieout.core.questions import PERSON, Answer, Question, Reading
from tieout.core.records import Record
from tieout.core.results import Alternative, Finding, Result, Value
from tieout.core.words import counted
from tieout.intake.amounts import parse_amount

_STANDING_FIELDS = ("verdict", "arrears", "days_past_due", "next_due_amount", "next_due_date")


def account_key(plan_id: str) -> str:
    return f"plan:account:{plan_id}"


class _WorkedOut(Record):
    """A result without its worksheet, and what the worksheet is made from."""

    result: Result
    facts: AccountFacts
    standing: Standing | None
    differences: Mapping[str, str]
    overpaid: Overpaid | None
    cited: list[int]
    """The ledger rows that were removed or misapplied."""


class AccountCase(Case):
    """One account, to be reconciled."""

    __slots__ = ("_account", "_asked", "_repeats", "_rules")

    def __init__(self, account: Account, rules: PlanRules, context: Context, copy: int = 1) -> None:
        """`copy` counts the run's accounts of this id, up to this one."""
        key = account_key(account.plan_id)
        corrections = context.corrections.get(key if copy == 1 else f"{key}#{copy}")
        self._account = _corrected(account, corrections) if corrections else account
        self._rules = rules
        self._repeats = find_repeats(account)
        self._asked = questions.ask(account, self._repeats, context)
        if account.system is not None and (ending := ending_question(account, rules)):
            self._asked.append(questions.Asked(ending, None))

    @property
    def key(self) -> str:
        return account_key(self._account.plan_id)

    def questions(self) -> Sequence[Question]:
        if not (self._asked or self._account.claims):
            return ()
        asked = [question for question, _ in self._asked]
        asked += [claim.question for claim in self._account.claims if claim.question]
        return list(dict.fromkeys(asked))

    def interpret(self, readings: Sequence[Reading]) -> Sequence[Reading]:
        rows, gone = dict(self._asked), self._rows_gone(readings)
        return [tie(r, rows.get(r.question), self._account, self._rules, gone) for r in readings]

    def meaning(self, question: Question, answer: Answer) -> str:
        return questions.meaning(question, answer)

    def assess(self, answers: Answers) -> Result:
        found = self._worked_out(answers)
        facts, standing, differences = found.facts, found.standing, found.differences
        corrections = account_corrections(facts, standing, differences, found.overpaid, self._rules)
        sections = (
            *corrections_section(corrections),
            *sections_of(facts, standing, differences),
            *month_sections(facts, standing, lambda then: self._facts(answers, then)),
        )
        evidence, working = evidence_of(facts, standing, found.cited), working_of(facts, standing)
        return found.result._replace(evidence=evidence, working=working, sections=sections)

    def outcome(self, answers: Answers) -> Result:
        return self._worked_out(answers).result

    def _worked_out(self, answers: Answers) -> _WorkedOut:
        rules, facts = self._rules, self._facts(answers)
        account, computed = facts.account, facts.standing(rules)
        unsized = facts.unsized and any(
            row is None or facts.ledger.kept[row] for row in facts.unsized
        )
        knows_paid = not unsized and not (account.gap and account.gap.is_certain)
        # No change of schedule can matter to a plan that is paid in full.
        knows_schedule = not facts.changes.undated or computed.next_item is None
        if account.terms.unworkable and not account.supplied:
            knows_schedule = knows_schedule and bool(account.terms.instalment_amount)
            computed = computed._replace(balance=None)
        standing = computed if knows_paid and knows_schedule else None

        findings = [*account.findings, *contract_findings(facts), *ledger_findings(facts)]
        findings += facts.findings
        if account.unposted:
            findings += unposted_findings(account, standing)
        overpaid = overpaid_on(account, facts.ledger, standing, rules) if standing else None
        if overpaid:
            findings += overpaid_findings(facts, overpaid)
        differences = standing_differences(account, standing, rules) if standing else {}
        if standing is None:
            findings += unknown_findings(facts)
        else:
            findings += standing_findings(facts, standing, differences, rules)
        cited = sorted({*facts.ledger.removed, *(standing.misapplied if standing else ())})
        fields = _fields(facts, standing, computed if knows_paid else None, cited, differences)
        result = Result(
            check="plan",
            kind="account",
            id=account.plan_id,
            key=self.key,
            sources=account.sources,
            headline=_headline(facts, standing, differences, overpaid, findings),
            as_at=account.as_at,
            currency=account.currency,
            rulebook=rules.stamp,
            fields=fields,
            findings=tuple(findings),
            alternatives=_if_receipts_are_missing(account, standing),
            at_stake=_at_stake(facts, standing, overpaid),
            correctable=("late_fee",),
        )
        return _WorkedOut(
            result=result,
            facts=facts,
            standing=standing,
            differences=differences,
            overpaid=overpaid,
            cited=cited,
        )

    def _rows_gone(self, readings: Sequence[Reading]) -> set[int]:
        """The rows that are removed even if no note about another row is believed."""
        misplaced = {
            reading.question: quiet_answer(reading.question)
            for reading in readings
            for answer in (reading.answer, *reading.others)
            if answer.label in questions.LOST_ELSEWHERE and reading.reader != PERSON
        }
        if not misplaced:
            return set()
        answers = {reading.question: reading.answer for reading in readings}
        return self._facts(answers | misplaced).rows_gone()

    def _facts(self, answers: Answers, as_at: date | None = None) -> AccountFacts:
        account = self._account._replace(as_at=as_at) if as_at else self._account
        return AccountFacts(account, self._rules, self._repeats, self._asked, answers)


def _fields(
    facts: AccountFacts,
    standing: Standing | None,
    received: Standing | None,
    cited: Sequence[int],
    differences: Mapping[str, str],
) -> dict[str, Value]:
    """The result's fields. `received` gives what was paid, which may be known with no standing."""
    account, entries = facts.account, facts.ledger.entries
    system, minor_unit = account.system, account.money(1)

    def money(units: int | None) -> Decimal | None:
        return None if units is None else minor_unit * units

    amendments: list[Value] = [
        {
            "effective_date": amendment.effective,
            "instalments": amendment.instalments,
            "instalment_amount": money(amendment.amount),
        }
        for amendment in facts.changes.amendments
    ]
    figures = (system.paid, system.arrears, system.balance) if system else ()
    compared = system and (system.meaning not in (None, ENDED) or figures != (None, None, None))
    ended_by = facts.changes.ended_by
    return {
        "verdict": standing.verdict if standing else None,
        "paid_to_date": money(received.paid) if received else None,
        "arrears": money(standing.arrears) if standing else None,
        "days_past_due": standing.days_past_due if standing else None,
        "next_due_amount": money(standing.next_amount) if standing else None,
        "next_due_date": standing.next_due if standing else None,
        "late_fee": money(account.terms.late_fee),
        "system_agrees": not differences if standing and compared else None,
        "system_paid_to_date": money(system.paid) if system else None,
        "system_arrears": money(system.arrears) if system else None,
        "system_status": (system.status or None) if system else None,
        "amendment": amendments[-1] if amendments else None,
        "amendments": amendments,
        "cites": [{"receipt_id": entries[r].id, "line": entries[r].cite().quote} for r in cited],
        "payer_name": account.payer_name,
        "credited": money(received.credited) if received else None,
        "balance": money(standing.balance) if standing else None,
        "last_paid_on": entries[row].day if (row := facts.ledger.last_paid) is not None else None,
        "ended_on": None if ended_by and ended_by.kind == ENDING else account.terms.ended_on,
        "system_balance": money(system.balance) if system else None,
    }


def _headline(
    facts: AccountFacts,
    standing: Standing | None,
    differences: Mapping[str, str],
    overpaid: Overpaid | None,
    findings: Sequence[Finding],
) -> str:
    if standing is None and facts.account.terms.unworkable:
        return f"No standing: the contract has {facts.account.terms.unworkable}"
    if standing is None:
        missing = "figures" if facts.unsized or facts.changes.undated else "receipts"
        return f"No standing: {missing} are missing"
    account, system = facts.account, facts.account.system
    parts = [standing.verdict]
    if standing.verdict in LATE_STANDINGS:
        days = standing.days_past_due
        since = f"behind for {counted(days, 'day')}" if days else "due today"
        parts[0] += f", {account.money(standing.arrears)} {since}"
    if (end := account.terms.ended_on) is not None and end <= account.as_at:
        parts.append("ended")
    if account.unposted and any(finding.code == UNPOSTED_PAYMENT for finding in findings):
        unposted = account.money(sum(item.amount for item in account.unposted))
        parts.append(f"{unposted} was collected and not posted")
    if overpaid and overpaid.doubled:
        parts.append(f"charged twice in {len(overpaid.doubled)} periods")
    elif overpaid and not overpaid.is_rounding:
        parts.append(f"{account.money(overpaid.refund)} is owed to the payer")
    if system is not None and "system_status" in differences:
        parts.append(f"the system says {system.status}")
    elif differences:
        parts.append("the system's figures differ")
    if facts.ledger.removed:
        parts.append(f"{counted(len(facts.ledger.removed), 'receipt')} did not stay")
    elif standing.misapplied:
        parts.append(f"{counted(len(standing.misapplied), 'receipt')} misapplied")
    return "; ".join(parts)


def _at_stake(
    facts: AccountFacts, standing: Standing | None, overpaid: Overpaid | None
) -> Decimal | None:
    system = facts.account.system
    removed = facts.ledger.removed
    amounts = [sum(loss.amount for loss in removed.values()) if removed else 0]
    if overpaid:
        amounts += [overpaid.refund, sum(facts.ledger.kept[row] for row in overpaid.doubled)]
    if standing is not None:
        amounts.append(abs(standing.arrears - ((system.arrears or 0) if system else 0)))
        if system is not None and system.paid is not None and not standing.credited:
            amounts.append(abs(system.paid - standing.paid))
    return facts.account.money(max(amounts)) if any(amounts) else None


def _if_receipts_are_missing(
    account: Account, standing: Standing | None
) -> tuple[Alternative, ...]:
    """The doubt on a late account that may lack receipts, unless the system has no more paid."""
    if account.gap is None or standing is None or standing.verdict not in LATE_STANDINGS:
        return ()
    if account.system and account.system.paid is not None and account.system.paid <= standing.paid:
        return ()
    unknown = dict.fromkeys(("paid_to_date", *_STANDING_FIELDS))
    return (Alternative(None, Answer("receipts_missing"), account.gap.reason, unknown),)


def _corrected(account: Account, corrections: Mapping[str, str]) -> Account:
    """The account with a person's corrections. Only its late fee can be corrected."""
    if wrong := sorted(corrections.keys() - {"late_fee"}):
        raise UsageError(f"{wrong[0]} is computed, and cannot be corrected.")
    text = corrections["late_fee"].strip()
    try:
        fee = to_units(parse_amount(text, "."), digits_of(account.currency)) if text else None
    except BadValue as error:
        raise UsageError(f"late_fee: {error}.") from error
    if fee is not None and fee < 0:
        raise UsageError("late_fee cannot be negative.")
    return account._replace(terms=account.terms._replace(late_fee=fee))
