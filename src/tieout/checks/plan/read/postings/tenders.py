"""Tells a lender's brand from a credit, where a way of paying has "credit" in its name."""

from collections.abc import Set

from tieout.checks.plan.read.codes import guess_type, names_a_credit
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.words import words_of

_CREDIT = frozenset(("credit", "credits"))
# A credit that the business gives is named for its holder, or for what earned it.
_HOUSE_WORDS = """account store shop house customer client patient member student tuition fee fees
    manual internal referral loyalty promotional sibling staff employee service sales balance trade
    adjustment adj misc other general applied return insurance note memo time work"""
_OF_THE_HOUSE = frozenset(word for name in _HOUSE_WORDS.split() for word in words_of(name))
_OF_A_LENDER = frozenset(words_of("finance financing financed union line loan lender"))


def brands_among(table: Table, column: str) -> Set[str]:
    """The ways of paying that are money although they say "credit". Asks about unclear ones."""
    tenders = table.coded(column)
    unsure = {text for text in tenders.meanings if _is_only_called_credit(text)}
    unsure = {text for text in unsure if not table.names.code("type", text)}
    brands = {text for text in unsure if not _OF_A_LENDER.isdisjoint(words_of(text))}
    for text in sorted(unsure - brands):
        note = f'"{text}" was taken for a credit, and may be a way of paying.'
        rows = list(tenders.rows_where(text.__eq__))
        doubt(table, f'the tender "{text}"', note, rows, "Give its type in a map")
    return brands


def _is_only_called_credit(text: str) -> bool:
    """Whether nothing but the word "credit" suggests that the business gave it."""
    rest = [word for word in words_of(text) if word not in _CREDIT]
    is_own = not _OF_THE_HOUSE.isdisjoint(rest) and _OF_A_LENDER.isdisjoint(rest)
    return names_a_credit(text) and not is_own and guess_type(" ".join(rest)) is None
