"""The results for money that only one side has: `unposted` and `unbanked`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tieout.checks.plan.records import Claim, Movement
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules import questions
from tieout.checks.plan.rules.bank.ledgers import PlanReceipt
from tieout.checks.plan.rules.bank.payers import KnownPlan
from tieout.checks.plan.rules.bank.payments import Lacking
from tieout.checks.plan.rules.bank.return_case import BankCase
from tieout.checks.plan.rules.bank.unshown import Unshown
from tieout.checks.plan.rules.corrections import POST, REVERSE, CorrectingEntry, corrections_section
from tieout.core.cases import Answers
from tieout.core.evidence import Evidence, sources_of
from tieout.core.money import in_currency
from tieout.core.questions import Answer, Question
from tieout.core.results import Finding, Result, Row, Section, Value
from tieout.core.words import counted, some_of

# A file with more payments than this that fit no plan is about other business too.
_MOST_SINGLY = 20
_MOST_CHOICES = 12
_MOST_CITED = 50
_ARRIVED = Answer("arrived")


def unposted_results(
    lacking: Sequence[Lacking], plans: Mapping[str, KnownPlan], rules: PlanRules
) -> Iterator[Result]:
    """A result for each payment that the ledger lacks, or one for a file's many of no plan."""
    nobodys: defaultdict[tuple[str, str | None], list[Lacking]] = defaultdict(list)
    for item in lacking:
        if item.may_be_surcharge:
            continue
        if item.owner.keys or item.why:
            yield _unposted([item], plans, rules)
        else:
            nobodys[item.payment.evidence[0].source, item.payment.currency].append(item)
    for items in nobodys.values():
        groups = [items] if len(items) > _MOST_SINGLY else [[item] for item in items]
        yield from (_unposted(group, plans, rules) for group in groups)


def _unposted(items: Sequence[Lacking], plans: Mapping[str, KnownPlan], rules: PlanRules) -> Result:
    first, payment, is_one = items[0], items[0].payment, len(items) == 1
    owners = [plans[key].plan_id if key in plans else key for key in first.owner.keys]
    currency = payment.currency
    amount = in_currency(sum(item.amount for item in items), currency)
    evidence = tuple(cited for item in items[:_MOST_CITED] for cited in item.payment.evidence)
    whose = f"for {some_of(owners).replace(' and ', ' or ')}" if owners else "for no known plan"
    if is_one:
        name, came = payment.name, f"{in_currency(payment.amount, currency)} on {payment.day}"
        outcome = first.why or "The ledger has no such receipt"
    else:
        name, came = evidence[0].source, f"{counted(len(items), 'payment')} worth {amount}"
        outcome = "The ledger has no such receipts"
    fields: dict[str, Value] = {
        "amount": amount,
        "reference": next(iter(payment.exact), None) if is_one else None,
        "received": payment.day if is_one else None,
        "plan_id": owners[0] if len(owners) == 1 else None,
    }
    corrections = (
        CorrectingEntry(
            entry=POST,
            amount=in_currency(item.amount, currency),
            day=item.payment.day,
            reference=next(iter(item.payment.exact), None),
            why=item.why.replace("The", "the", 1)
            or f"the {item.payment.origin} shows it, and the ledger lacks it",
            evidence=item.payment.evidence,
        )
        for item in items
    )
    message = f"The {payment.origin} shows {came}, {whose}. {outcome}."
    return Result(
        check="plan",
        kind="unposted",
        id=name,
        key=f"plan:unposted:{name}:{payment.day}:{amount}" if is_one else f"plan:unposted:{name}",
        sources=sources_of(evidence),
        headline=f"{amount} came in {whose}, and is not on {'its' if owners else 'the'} ledger",
        currency=currency,
        rulebook=rules.stamp,
        fields=fields,
        evidence={name: evidence for name, value in fields.items() if value is not None},
        findings=(Finding("unposted", "A-11", "action", message, evidence),),
        sections=corrections_section(corrections),
        at_stake=amount,
    )


def question_about(item: Unshown) -> Question | None:
    """Asks whether the money arrived some other way, unless there are too many rows to ask."""
    if item.is_channel or len(item.rows) > _MOST_CHOICES:
        return None
    row, amount = item.rows[0], item.rows[0].money(item.amount)
    which = row.name if len(item.rows) == 1 else f"one of {counted(len(item.rows), 'receipt')}"
    return Question(
        kind=questions.UNBANKED,
        subject=row.entry.id,
        note=f"{amount} of {which} is not shown: {item.why}.",
        owner=row.plan_id,
        amount=amount,
        choices=(_ARRIVED, *(Answer("never_arrived", target=row.name) for row in item.rows)),
        evidence=(*item.evidence, *(row.entry.cite() for row in item.rows)),
    )


def claims_of(item: Unshown) -> Iterator[tuple[PlanReceipt, Claim]]:
    """The claim on each receipt that the money may be, which holds only if a person says so."""
    if question := question_about(item):
        for row in item.rows:
            lost = Movement(row.entry.day, -item.amount, item.why, item.evidence)
            claim = Claim(
                receipt_id=row.entry.id,
                received=row.entry.day,
                movements=(lost,),
                question=question,
                target=row.name,
            )
            yield row, claim


class UnbankedCase(BankCase):
    """Money on the ledger that the bank does not show."""

    __slots__ = ("_item",)

    def __init__(self, item: Unshown, rules: PlanRules) -> None:
        super().__init__(question_about(item), rules)
        self._item = item

    @property
    def key(self) -> str:
        return f"plan:unbanked:{self._item.rows[0].name}"

    def assess(self, answers: Answers) -> Result:
        item, first = self._item, self._item.rows[0]
        target = answers[self._question].target if self._question else None
        missing = [row for row in item.rows if row.name == target]
        rows = missing or item.rows
        amount, only = first.money(item.amount), rows[0] if len(rows) == 1 else None
        cited = (*item.evidence, *(row.entry.cite() for row in rows[:_MOST_CITED]))
        if item.is_channel:
            way = f" by {first.entry.method}" if first.entry.method else ""
            what = f"{counted(len(rows), 'receipt')}{way}"
            message = f"The statement covers the days of {what}, worth {amount}, and shows none."
        else:
            what = only.name if only else f"one of {counted(len(rows), 'receipt')}"
            message = f"{amount} of {what} is not shown: {item.why}."
        fields: dict[str, Value] = {
            "amount": amount,
            "receipt_ids": [row.entry.id for row in rows],
            "received": only.entry.day if only else None,
            "plan_id": only.plan_id if only else None,
            "never_arrived": bool(missing) if self._question else None,
        }
        # Once a person has answered, the account's own result carries what is to be done.
        is_open = self._question is None or bool(missing and not missing[0].has_account)
        return Result(
            check="plan",
            kind="unbanked",
            id=first.entry.id,
            key=self.key,
            sources=sources_of(cited),
            headline=f"{amount} is on the ledger and not at the bank: {what}",
            currency=first.currency,
            rulebook=self._rules.stamp,
            fields=fields,
            evidence={name: cited for name, value in fields.items() if value is not None},
            findings=(
                Finding("unbanked", "A-11", "action" if is_open else "info", message, cited),
            ),
            sections=(*self._correction(only, cited, bool(missing)), _listing(rows)),
            at_stake=amount,
        )

    def _correction(
        self, only: PlanReceipt | None, cited: tuple[Evidence, ...], is_settled: bool
    ) -> tuple[Section, ...]:
        item = self._item
        if is_settled or item.is_channel:
            return ()
        correction = CorrectingEntry(
            entry=REVERSE,
            amount=item.rows[0].money(item.amount),
            day=item.rows[0].entry.day,
            receipt=only.entry if only else None,
            why=item.why,
            evidence=cited,
        )
        return corrections_section([correction])


def _listing(rows: Sequence[PlanReceipt]) -> Section:
    listing = []
    for row in rows:
        entry = row.entry
        cells = row.plan_id, entry.id, entry.day, row.money(entry.amount), entry.method
        listing.append(Row(cells, (entry.cite(),)))
    columns = ("Plan", "Receipt", "Received", "Amount", "Method")
    return Section("On the ledger", columns, tuple(listing))
