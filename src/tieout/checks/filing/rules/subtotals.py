"""Compares a FinCEN report's subtotals with the log, code by code."""

from collections import Counter
from collections.abc import Sequence

from tieout.checks.filing.records import DETAIL_CODES, DOLLAR, Transaction, quotes_of, total_of
from tieout.checks.filing.rules.causes import rows_adding_to
from tieout.checks.filing.rules.comparison import DraftAgainstLog, rounded_up
from tieout.core.results import Finding

_MOST_ROWS_MOVED = 3


def drafted_by_code(compared: DraftAgainstLog) -> Counter[int]:
    drafted: Counter[int] = Counter()
    for subtotal in compared.draft.subtotals:
        drafted[subtotal.code] += subtotal.cents
    return drafted


def miscoded_subtotals(
    compared: DraftAgainstLog, basis: Sequence[Transaction]
) -> tuple[list[str], list[Finding]]:
    """The labels of the miscoded rows, and the finding.

    Cash is miscoded when one code lacks what another has too much of.
    """
    drafted, logged = drafted_by_code(compared), compared.by_code(basis)
    sums = {code: total_of(rows) for code, rows in logged.items() if code is not None}
    # A subtotal may be rounded down, so that the subtotals add up to the rounded total.
    short = [code for code, cents in sums.items() if cents - drafted[code] >= DOLLAR]
    over = [code for code, cents in drafted.items() if cents > rounded_up(sums.get(code, 0))]
    excess = sum(drafted[code] - rounded_up(sums.get(code, 0)) for code in over)
    # A plain "cash in" row may stand under any code.
    if not short or excess <= rounded_up(total_of(logged.get(None, ()))):
        return [], []
    rows = [row for code in short for row in _moved(logged[code], sums[code] - drafted[code])]
    money, names = compared.rules.money, DETAIL_CODES[compared.direction]
    differences = "; ".join(
        f"code {code} ({names[code]}) has {money(sums.get(code, 0))} in the log and "
        f"{money(drafted[code])} on the draft"
        for code in (*short, *over)
    )
    message = f"The subtotals differ: {differences}. That concerns {compared.name(rows)}."
    stated = [subtotal for subtotal in compared.draft.subtotals if subtotal.code in (*short, *over)]
    finding = compared.rules.finding("type_miscode", message, quotes_of((*stated, *rows)))
    return [row.label for row in rows], [finding]


def _moved(rows: Sequence[Transaction], lacking: int) -> Sequence[Transaction]:
    """The rows that make up what a code lacks, or all of its rows where none do."""
    return (
        rows_adding_to(rows, lambda cents: abs(cents - lacking) < DOLLAR, _MOST_ROWS_MOVED) or rows
    )
