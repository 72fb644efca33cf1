"""Which of a workspace's files make one book, and when a table is another book's."""

from collections.abc import Iterable, Sequence

from tieout.checks.contract import Ties
from tieout.checks.plan.read.bank.items import BankFile, telling_keys
from tieout.checks.plan.read.columns import PLANS, RECEIPTS
from tieout.checks.plan.records import Account
from tieout.core.errors import BadValue
from tieout.core.people import person_name
from tieout.core.words import some_of
from tieout.intake.formats import id_key
from tieout.tables import Table

# Where more than this share of two tables' common plans differ, they may be different books.
_MOST_CORRECTED = 0.8
# A lone plan is another plan only if so many of its terms differ.
_TERMS_OF_ANOTHER_PLAN = 3
# A bank speaks of recent payments, which stand at one end of a ledger.
_RECENT_ROWS = 2500
_MOST_NAMED = 3

_Terms = dict[str, object]


def ties_of(paper: object) -> Ties:
    """The plan ids and payment references by which a paper joins others in one book."""
    if isinstance(paper, Account):
        return Ties(own=_keys([paper.plan_id]))
    if isinstance(paper, BankFile):
        quoted: list[str | None] = [name for item in paper.items for name in item.standing]
        quoted += [name for money in paper.collected for name in (*money.standing, money.plan_id)]
        return Ties(
            mentioned=_keys(quoted), likely=dict.fromkeys(paper.payments_quoted(), ("bank",))
        )
    if not isinstance(paper, Table):
        return Ties()
    keys = _keys(set(paper.texts("plan_id")))
    if paper.spec == PLANS:
        return Ties(own=keys)
    ends = (
        cell
        for field in paper.grid.fields
        if field.holds in ("id", "whole") and paper.spec == RECEIPTS
        for cell in (*field.cells[:_RECENT_ROWS], *field.cells[-_RECENT_ROWS:])
    )
    return Ties(mentioned=keys, likely=dict.fromkeys(telling_keys(ends), ("ledger",)))


def clash_between(held: Sequence[object], added: Sequence[object]) -> str | None:
    """Why an added plans table cannot update the book, if its ids stand for other plans."""
    newer = _plans_in(added)
    older = _plans_in(held) if newer else []
    for new in newer:
        differences: dict[str, list[str]] = {}
        for old in older:
            for key in new.keys() & old.keys():
                differing = _differing(old[key], new[key])
                differences[key] = min(differences.get(key, differing), differing, key=len)
        if _is_another_book(list(differences.values()), max(map(len, older), default=0)):
            ids = some_of(sorted(str(new[key]["id"]) for key in differences), _MOST_NAMED)
            return f"its plan ids ({ids}) are those of a book that is there, with other terms"
    return None


def _keys(ids: Iterable[str | None]) -> set[str]:
    return {id_key(plan_id) for plan_id in ids if plan_id} - {""}


def _plans_in(papers: Sequence[object]) -> list[dict[str, _Terms]]:
    return [
        _terms_of(paper) for paper in papers if isinstance(paper, Table) and paper.spec == PLANS
    ]


def _terms_of(table: Table) -> dict[str, _Terms]:
    columns: dict[str, Sequence[object]] = {
        "id": table.texts("plan_id"),
        "first_due": table.days("first_due"),
        **{name: table.units(name) for name in ("contract_total", "instalment_amount")},
        "instalments": table.parsed("instalments", table.formats.count),
        "payer": table.parsed("payer_name", lambda name: sorted(person_name(name).words)),
    }
    rows = (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
    return {key: row for row in rows if (key := id_key(str(row["id"])))}


def _differing(old: _Terms, new: _Terms) -> list[str]:
    """The names of the terms that both rows state differently. Empty if the payer is the same."""
    stated = [
        name
        for name in old
        if not any(isinstance(terms[name], BadValue | None) for terms in (old, new))
    ]
    if "payer" in stated and old["payer"] == new["payer"]:
        return []
    return [name for name in stated if name != "id" and old[name] != new[name]]


def _is_another_book(differences: Sequence[Sequence[str]], plans_held: int) -> bool:
    """Whether too much differs for a correction. `differences` has each common plan's terms."""
    if len(differences) < 2:
        return any(len(terms) >= _TERMS_OF_ANOTHER_PLAN for terms in differences)
    if sum(map(bool, differences)) <= _MOST_CORRECTED * len(differences):
        return False
    # A short table that mends one term of a few plans is a correction.
    is_short = len(differences) * 2 <= plans_held
    return not is_short or sum(len(terms) > 1 for terms in differences) * 2 > len(differences)
