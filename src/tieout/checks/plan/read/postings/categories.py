"""Asks about a spare column of a few words that may tell payments from other rows."""

from collections import Counter

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.settling import GIVE_A_TYPE, RowTest
from tieout.checks.plan.records import SETTLED
from tieout.intake.dates import MONTHS_IN_ANY_LANGUAGE
from tieout.tables import Table
from tieout.tables.coded import coded
from tieout.tables.doubts import doubt_column
from tieout.tables.fields import Field
from tieout.tables.words import HARMLESS, PLACES_AND_TIMES, words_of

_MOST_SORTS = 20
# A spare column with fewer values than this is asked about by the tables' own rules.
_FEWEST_EVEN_STATES = 5
_OF_A_STAGE = frozenset(("stage", "step", "phase", "progress", "condition", "standing"))
_OF_NO_STATE = HARMLESS.union(PLACES_AND_TIMES, MONTHS_IN_ANY_LANGUAGE)


def doubt_odd_sorts(table: Table, is_payment: RowTest) -> None:
    """Asks about the few payments that a spare column of categories sets apart from the rest."""
    owners = table.texts("plan_id")
    for left in (left for left in table.leftovers if not (left.doubted or left.is_ignored)):
        field = table.grid.fields[left.position]
        if field.holds != "words" or field.is_unique or not 1 < len(field.values) <= _MOST_SORTS:
            continue
        if left.is_listed_as_harmless or not any(_odd_sorts(field, text) for text in field.values):
            continue
        cells = table.spread(field.cells)
        paying = [row for row in range(len(table)) if is_payment(row) and row not in table.fates]
        for usual, rows in Counter(cells[row] for row in paying).most_common(1):
            odd = _odd_sorts(field, usual) if rows * 2 > len(paying) else set()
            # What stands on all of a payer's rows describes the payer.
            plain = {owners[row] for row in paying if cells[row] not in odd} if odd else set()
            if doubted := [row for row in paying if cells[row] in odd and owners[row] in plain]:
                note = f'"{cells[doubted[0]]}" in the column "{field.heading}" may mark what is no'
                doubt_column(table, field, f"{note} payment.", doubted, GIVE_A_TYPE)


def _odd_sorts(field: Field, usual: str) -> set[str]:
    """The values that name no money; and beside "Payment" or "Approved", all unknown ones."""
    others = field.values - {"", usual}
    if usual and codes.guess_row(usual) == SETTLED:
        return {
            text
            for text in others
            if codes.guess_row(text) != SETTLED and not codes.guess_method(text)
        }
    if words_of(usual) in (("payment",), ("payments",), ("receipt",)):
        return {text for text in others if codes.guess_type(text) != "payment"}
    return {text for text in others if codes.names_a_credit(text) or codes.may_be_no_money(text)}


def doubt_unknown_statuses(table: Table, is_payment: RowTest) -> None:
    """Asks about a spare column that was passed for its even spread, but may be the status.

    A branch or a product mostly stays with its payer, and a status changes from row to row.
    """
    for left in table.leftovers if not table.has("status") else ():
        field = table.grid.fields[left.position]
        is_few = _FEWEST_EVEN_STATES <= len(field.values) <= _MOST_SORTS and not field.is_unique
        if left.is_prose or not (left.may_sort and is_few) or _names_no_states(field):
            continue
        cells, owners = table.spread(field.cells), table.texts("plan_id")
        kinds = Counter(owner for owner, _ in set(zip(owners, cells, strict=True)))
        is_changing = sum(number > 1 for number in kinds.values()) * 2 > len(kinds)
        settled = {text for text in field.values if codes.guess_row(text) == SETTLED}
        is_named = field.words & _OF_A_STAGE or any(map(codes.guess_row, field.values - {""}))
        rows = coded(cells, field.values).rows_where((field.values - settled).__contains__)
        if (is_changing or is_named) and (doubted := list(filter(is_payment, rows))):
            column = f'column "{field.heading}"'
            note = f'The {column} may be the status, and "{cells[doubted[0]]}" is not a known one.'
            doubt_column(table, field, note, doubted, 'Name it in a map, or map it to "ignore"')


def _names_no_states(field: Field) -> bool:
    """Whether its values are ways of paying, places, times, people or numbered items."""
    words = {word for text in field.values for word in words_of(text)}
    are_people = all(" " in text and text.istitle() for text in field.sample)
    is_known = not words.isdisjoint(_OF_NO_STATE) or any(map(codes.guess_method, field.values))
    numbered = [t for t in field.sample if " " in t and any(map(str.isdigit, t))]
    return (are_people or is_known or len(numbered) * 2 > len(field.sample)) and not any(
        codes.guess_row(text) and not codes.guess_method(text) for text in field.values - {""}
    )
