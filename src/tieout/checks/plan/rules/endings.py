"""A plan whose status says that it has ended, where no date says when (A-9)."""

from tieout.checks.plan.read.codes import ENDED
from tieout.checks.plan.records import Account
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.ledger import settle
from tieout.checks.plan.rules.schedule import schedule_of
from tieout.checks.plan.rules.standing import stand
from tieout.core.dates import ONE_DAY
from tieout.core.questions import Answer, Question

ENDING = "ending"
_MOST_DATES = 12


def ending_question(account: Account, rules: PlanRules) -> Question | None:
    """Asks when the plan ended. A date that gives the system's arrears is the only choice."""
    system, terms = account.system, account.terms
    if system is None or system.meaning != ENDED or terms.ended_on is not None:
        return None
    ledger = settle(account, account.entries, {}, {})
    running = stand(account, schedule_of(account, rules, account.changes), ledger, rules)
    dues = list(zip(running.items, running.unpaid, strict=True))
    met = [item.due for item, unpaid in dues if not unpaid and item.due <= account.as_at]
    late = [item.due for item, unpaid in dues if unpaid and item.due <= account.as_at]
    days = [account.as_at]
    if terms.is_loan and (paid_on := [e.day for e in account.entries if e.amount > 0]):
        days = [min(paid_on[-1], account.as_at), *days]
    elif late:
        last_met = met[-1] if met else late[0] - ONE_DAY
        days = [last_met, *late[:-1][: _MOST_DATES - 1], *days]
    owed = system.balance if system.arrears is None else system.arrears
    for day in days if owed is not None else ():
        ended = account._replace(terms=terms._replace(ended_on=day))
        items = schedule_of(ended, rules, account.changes)
        if stand(ended, items, ledger, rules).arrears == owed:
            days = [day]
            break
    return Question(
        kind=ENDING,
        subject=account.plan_id,
        note=f'The status is "{system.status}", and no date says when the plan ended.',
        owner=account.plan_id,
        choices=tuple(Answer("ended", date=day) for day in dict.fromkeys(days)),
        evidence=system.place.cite("system_status"),
    )
