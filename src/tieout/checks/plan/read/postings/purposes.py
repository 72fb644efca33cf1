"""Finds the payments that a ledger books to another purpose or fund than the plans."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, count

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.settling import RowTest
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.doubts import doubt_column
from tieout.tables.fields import Field
from tieout.tables.words import SORTS, words_of

_HELD = Fate("excluded", "a security that is held for return pays no instalment")
_SAVED = Fate("excluded", "what a member saves repays no loan")
_OF_SAVINGS = frozenset(("share", "shares", "saving", "savings"))
_OF_A_SECURITY = frozenset(("collateral", "refundable"))
# A gift goes to one of these, and a pledge is to one.
_OF_A_FUND = frozenset(("fund", "designation"))
_OF_A_PURPOSE = SORTS | _OF_A_FUND | {"gl", "account", "for", "revenue", "income", "department"}
_OF_A_PURPOSE |= {"purpose", "campaign", "appeal", "project"}
_MOST = 0.5


def usual_purposes(ledgers: Sequence[Table]) -> set[frozenset[str]]:
    """The words of what most of each ledger's rows are for."""
    usual = (_most_common(field.cells) for table in ledgers for field in _purpose_columns(table))
    return {frozenset(words_of(text)) for text in usual if text}


def settle_purposes(table: Table, is_payment: RowTest, plans: Sequence[Table]) -> None:
    """Asks about payments for another purpose than most, and leaves out securities and savings."""
    titles = [{*words_of(line)} for each in plans for line in each.title]
    asked = [table.grid.fields[left.position] for left in table.leftovers if left.doubted]
    for field in list(_purpose_columns(table)):
        cells = table.spread(field.cells)
        if _leave_out_savings(table, field):
            continue
        named = [text for text in field.values if _is_named(text, titles)]
        is_fund = bool(field.words & _OF_A_FUND)
        usual = named[0] if len(named) == 1 else _most_common(cells, 0 if is_fund else _MOST)
        purposes = codes.purposes_in(usual)
        if not (purposes or [usual] == named or (usual and is_fund)):
            continue
        others = {
            text
            for text in field.values - {"", usual}
            if purposes.isdisjoint(words_of(text)) and not codes.guess_type(text)
        }
        held = set(filter(_is_a_security, others))
        table.leave_out(compress(count(), map(held.__contains__, cells)) if held else (), _HELD)
        owners, others = table.texts("plan_id"), set() if field in asked else others - held
        paying = set(compress(owners, map(usual.__eq__, cells))) if others else set()
        rows = compress(count(), map(others.__contains__, cells))
        # One who has never paid the fund that the title names may still have given to another.
        is_anyones = is_fund and [usual] == named
        if odd := [r for r in rows if (is_anyones or owners[r] in paying) and is_payment(r)]:
            whose = "The plans" if [usual] == named else "Other gifts" if is_fund else "Most rows"
            note = f'{whose} are for "{usual}". One for "{cells[odd[0]]}" may pay no instalment.'
            remedy = "Export only the plans' payments"
            doubt_column(table, field, note, odd, remedy)


def _leave_out_savings(table: Table, field: Field) -> bool:
    """Leaves out a member's savings, if the column only tells them from a loan. True if so."""
    savings = {text for text in field.values if _OF_SAVINGS.intersection(words_of(text))}
    savings -= {text for text in savings if "loan" in words_of(text)}
    loans = [words_of(text) for text in field.values - savings]
    if not savings or len(loans) != 1 or "loan" not in loans[0]:
        return False
    table.leave_out(compress(count(), map(savings.__contains__, table.spread(field.cells))), _SAVED)
    table.set_aside(table.grid.fields.index(field), "it tells the loan from the savings")
    return True


def _purpose_columns(table: Table) -> Iterator[Field]:
    for _, field in table.spare_fields():
        if field.holds == "words" and field.words & _OF_A_PURPOSE:
            yield field


def _most_common(cells: Sequence[str], share: float = _MOST) -> str:
    """The commonest cell, or blank unless it fills more than that share of the rows."""
    usual, rows = Counter(cells).most_common(1)[0] if cells else ("", 0)
    return usual if rows > len(cells) * share else ""


def _is_named(text: str, titles: Sequence[set[str]]) -> bool:
    """Whether a title has all the words of the text."""
    return bool(words_of(text)) and any(title.issuperset(words_of(text)) for title in titles)


def _is_a_security(text: str) -> bool:
    words = set(words_of(text))
    return bool(words & _OF_A_SECURITY) and words.isdisjoint(("non", "not"))
