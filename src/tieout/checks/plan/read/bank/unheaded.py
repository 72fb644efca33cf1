"""Headings for a bank's CSV that has none, from what its columns hold."""

from collections.abc import Sequence

from tieout.checks.plan.read.bank.statements import is_bank_talk
from tieout.tables.arithmetic import arithmetic_of
from tieout.tables.fields import Field

# So many lines in a bank's own words, or of money out, show that a list is a statement.
_TELLING_SHARE = 0.25


def statement_headings(fields: Sequence[Field]) -> dict[int, str]:
    """A heading for each position. Empty where the columns could as well be a ledger's."""
    holding = {
        kind: [at for at, field in enumerate(fields) if field.holds == kind]
        for kind in ("date", "amount", "words")
    }
    texts = sorted(holding["words"], key=lambda at: -len("".join(fields[at].sample)))
    running = arithmetic_of(fields).running.intersection(holding["amount"])
    amounts = [at for at in holding["amount"] if at not in running]
    # A few lines are too few to show that a last column runs.
    if not running and len(amounts) > 1 and all(fields[amounts[-1]].cells):
        running, amounts = frozenset(amounts[-1:]), amounts[:-1]
    sides = [fields[at].figures for at in amounts]
    is_pair = len(sides) == 2 and not any(map(all, zip(*sides, strict=True)))
    if not holding["date"] or not texts or len(running) > 1 or not (is_pair or len(sides) == 1):
        return {}
    lines = list(map(" ".join, zip(*(fields[at].cells for at in texts), strict=True)))
    paid_out = sum(map(bool, sides[0])) if is_pair else sum(figure < 0 for figure in sides[0])
    is_told = _is_many(sum(map(is_bank_talk, lines)), len(lines))
    # A ledger has a column that says whose each row is.
    has_owners = any(
        field.holds in ("id", "whole") and all(field.cells) and len(field.values) > 1
        for field in fields
    )
    if not is_told and (has_owners or not (running or _is_many(paid_out, len(lines)))):
        return {}
    return {
        holding["date"][0]: "Posting Date",
        **dict(zip(amounts, ("Debit", "Credit") if is_pair else ("Amount",), strict=True)),
        **dict(zip(texts, ("Description", "Additional Detail", "Name"), strict=False)),
        **dict.fromkeys(running, "Balance"),
    }


def _is_many(telling: int, lines: int) -> bool:
    return telling >= lines * _TELLING_SHARE
