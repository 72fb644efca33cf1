"""Which of a register's columns names its subjects.

Three things speak for a column of ids: its heading, that the other tables quote it, and that it
comes first. The column with the most of them is the id, and a tie goes by that order. A name, an
e-mail address or a parcel's number may serve for the join, and names a subject only for want of
an id.
"""

import re
from collections.abc import Sequence

from tieout.tables.fields import Field
from tieout.tables.joins import are_addresses, is_bank_detail, is_long_numbers, is_named_in
from tieout.tables.matches import Ground, Match, Offer
from tieout.tables.words import AGREEMENTS, ALIASES

_NUMBERED = re.compile(r"[^\W\d]+\.? #?\w{0,2}\d[\w-]*")
_OF_AN_ID = frozenset(("id", "reference"))


def naming_column(
    fields: Sequence[Field], found: Match, key: Offer, others: Sequence[Field]
) -> int:
    """The position of the column that names a register's subjects.

    `key` is the column that the headings gave, and `others` are the columns of other tables.
    """
    roles = {offer.position: found.spec.by_name[name] for name, offer in found.taken.items()}
    own = fields[key.position]

    def is_quoted(at: int) -> bool:
        return any(is_named_in(fields[at], other) for other in others)

    def is_headed(at: int) -> bool:
        words = fields[at].words
        is_named = bool(words & AGREEMENTS) and words <= AGREEMENTS | _OF_AN_ID
        return (at == key.position and key.is_firm) or (is_named and fields[at].holds != "words")

    # A register may have several rows for a subject.
    is_repeated = key.is_firm and not own.is_unique
    # Only a list of people has no amounts. There a person has a row for each of their cards.
    is_of_people = all(column.kind != "amount" for column in found.spec.columns)
    if key.ground == Ground.MAP or (is_repeated and (is_of_people or is_quoted(key.position))):
        return key.position
    unique = [
        at
        for at, field in enumerate(fields)
        if field.is_unique and field.holds in ("id", "whole", "words")
        if at not in roles or roles[at].kind == "id" or roles[at].alias
    ]
    quoted = list(filter(is_quoted, unique))
    if not quoted:
        return key.position
    ids = [
        at
        for at in unique
        if at in quoted or at == key.position or _is_headed_as_an_id(fields[at])
        if fields[at].holds != "words" or is_headed(at) or _are_numbered(fields[at])
        if not _is_alias(fields[at], fields)
        # A customer's number does not tell that customer's two plans apart.
        if not key.is_firm or len(fields[at].values) >= len(own.values)
    ]
    # Short numbers are alike by chance, so nothing is joined through them to another column.
    is_bridged = any(
        at in roles or fields[at].holds != "whole" or is_long_numbers(fields[at]) for at in quoted
    )
    signs = {
        at: (is_headed(at), at in quoted, at == ids[0])
        for at in ids
        if is_bridged or at in quoted or (at == key.position and key.is_firm)
    }
    if signs:
        return max(signs, key=lambda at: (sum(signs[at]), signs[at], at == key.position))
    if key.position in unique and not (own.holds == "words" or is_bank_detail(own, fields)):
        return key.position if is_bridged else quoted[0]
    return min(
        quoted,
        key=lambda at: (
            are_addresses(fields[at]),
            at != key.position,
            fields[at].holds == "words",
        ),
    )


def _is_headed_as_an_id(field: Field) -> bool:
    """Whether the column is headed as an id, and does not just count the rows."""
    counts_rows = all(cell == str(row) for row, cell in enumerate(field.cells, 1))
    is_named = field.words & _OF_AN_ID or (field.holds == "id" and field.words & AGREEMENTS)
    return bool(is_named) and all(field.cells) and not counts_rows


def _is_alias(field: Field, fields: Sequence[Field]) -> bool:
    return bool(field.words & ALIASES) or are_addresses(field) or is_bank_detail(field, fields)


def _are_numbered(field: Field) -> bool:
    """Whether each cell is a word and a number, as "Plot 7" is."""
    return all(map(_NUMBERED.fullmatch, field.sample))
