"""Finds the column whose values name the subjects that another table lists."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from decimal import Decimal
from itertools import compress, pairwise
from typing import NamedTuple

from tieout.core.words import fold
from tieout.intake.formats import id_key
from tieout.tables.fields import Field, content_of, figure
from tieout.tables.matches import AMOUNT, Ground, Match, Offer
from tieout.tables.offers import says
from tieout.tables.titles import year_in
from tieout.tables.words import words_of

_TOKEN = re.compile(r"[^\W_]+(?:[-/_.][^\W_]+)*")
_PREFIXED = re.compile(r"([^\W\d_]+)[ -]?(\d{3,})")
_LEAST_SHARE, _NEARLY_ALL = 0.5, 0.75
_OF_A_BANK = ("sort code", "bsb", "routing", "aba", "transit id")
# A shorter number among words may be any count.
_SHORTEST_NUMBER = 3
_LONG_NUMBER = 6
# A database's way to leave an id blank.
_NOBODY = "0"
_NAMING = ("id", "whole", "words")
_OF_ANY_NUMBER = frozenset(("id", "original"))
TITLE = "Named in the title"
"""The heading of the column that a title gives."""


class Join(NamedTuple):
    """A column, by position, whose values name another table's subjects."""

    position: int
    renames: Mapping[str, str]
    """The subject's id for each cell that names it in another way."""


def name_key(text: str) -> str:
    """A name as a key that is the same for "Marlow, Ada" and "Ada Marlow"."""
    return " ".join(sorted(fold(word) for word in text.replace(",", " ").split()))


def is_named_in(ids: Field, other: Field) -> bool:
    """Whether the other field's values are these ids. Small numbers are alike by chance."""
    if other.holds not in _NAMING or not other.sample:
        return False
    is_small = other.holds == "whole" and max(map(len, other.sample)) < _SHORTEST_NUMBER
    named = set(other.sample) - {_NOBODY}
    if other.holds == "words" and ids.holds == "id":
        # The id may stand beside a name.
        return all(not ids.values.isdisjoint(_TOKEN.findall(cell)) for cell in named)
    # A ledger may have a few rows of subjects that the register lacks.
    known = named & ids.values
    return not is_small and bool(named) and len(known) >= len(named) * _NEARLY_ALL


def is_bank_detail(field: Field, fields: Sequence[Field]) -> bool:
    """Whether the column is masked, or is a bank's code or the account number beside one."""
    banks = [other for other in fields if says(_OF_A_BANK, [other.words])]
    is_account = bool(banks) and field.words == {"account", "id"}
    return is_account or field in banks or all("**" in cell for cell in field.sample)


class Subjects:
    """The ids of one kind of subject, such as plans, and the other names that they go by."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}
        self._as_written: set[str] = set()
        self._rows: dict[str, str] = {}
        self._numbered: dict[tuple[frozenset[str], str, Decimal], str | None] = {}
        """By a row's number, under its heading and with its amount."""
        self._headings: set[frozenset[str]] = set()
        self._registers: list[tuple[Sequence[Field], Match]] = []
        self._aliases: dict[str, str | None] | None = None

    def add(self, fields: Sequence[Field], match: Match) -> None:
        """Learn the subjects of a table's key column."""
        if match.key:
            field = fields[match.key.position]
            self._ids.update({id_key(value): value for value in field.values if value})
            self._as_written |= field.values
            self._headings.add(field.words)
            if match.spec.register:
                self._registers.append((fields, match))

    def add_rows(self, fields: Sequence[Field], match: Match, renames: Mapping[str, str]) -> None:
        """Learn whose each of a ledger's row ids is, as a list of refunds may quote only those."""
        assert match.key is not None
        owners = fields[match.key.position].cells
        ids = (o for n, o in match.taken.items() if match.spec.by_name[n].kind in ("id", "text"))
        for field in (fields[offer.position] for offer in ids):
            if field.holds == "id" and field.is_unique:
                rows = zip(field.cells, owners, strict=True)
                self._rows.update((id, renames.get(owner, owner)) for id, owner in rows if id)
            if field.holds == "whole":
                for number, owner in zip(_numbers(field, fields, match), owners, strict=False):
                    subject = renames.get(owner, owner)
                    if self._numbered.setdefault(number, subject) != subject:
                        self._numbered[number] = None

    def join_by_rows(self, fields: Sequence[Field], match: Match) -> Join | None:
        """The column that holds ids of another table's rows, with the subject of each."""
        for at, field in enumerate(fields):
            if field.holds == "id" and self._share(field, self._rows.get) >= _LEAST_SHARE:
                return Join(
                    at, {cell: self._rows[cell] for cell in field.values & self._rows.keys()}
                )
            # Cheques' numbers are alike by chance, so each row's amount must agree too.
            numbers = _numbers(field, fields, match) if field.holds == "whole" else []
            named = {n[1]: subject for n in numbers if (subject := self._numbered.get(n))}
            if named and len(named) == len(numbers):
                return Join(at, named)
        return None

    def __bool__(self) -> bool:
        return bool(self._ids)

    def join(self, fields: Sequence[Field], match: Match) -> Join | None:
        """The field that most plainly names the subjects, given the roles that headings gave."""
        if (key := match.key) and key.is_firm:
            field = fields[key.position]
            if self._share(field, self._whole) >= _LEAST_SHARE:
                return Join(key.position, self._renames(field.values, self._respaced))
        # Receipt numbers and amounts are the ids of some plans by chance.
        spoken_for = {
            offer.position
            for offer in match.taken.values()
            if offer is not key and offer.is_firm
            if fields[offer.position].holds == "whole"
            if not (match.spec.by_name[offer.name].kind == "text" and self._quotes(fields, offer))
        }
        # A table that already says whose its rows are may name others too, such as an agent.
        if match.complete and match.spec.key and not key:
            denied = match.spec.key.against
            spoken_for |= {at for at, field in enumerate(fields) if says(denied, [field.words])}
        # One number in every row is the bank account's, or the branch's.
        is_weak = (
            not key
            or fields[key.position].holds == "words"
            or len(fields[key.position].values) == 1
        )
        candidates = [
            at
            for at in range(len(fields))
            if at not in spoken_for and fields[at].holds in _NAMING
            if not key or key.ground != Ground.MAP or at == key.position
        ]
        merits: list[tuple[bool, int, float, bool, int]] = []
        for order, way in enumerate((self._whole, self._within, self._alias)):
            merits += [
                (share >= 1, -order, share, fields[at].words in self._headings, -at)
                for at in candidates
                if order == 0 or is_weak or (key and at == key.position)
                if (share := self._share(fields[at], way)) >= _LEAST_SHARE
            ]
            # No looser way can outdo a join of every row.
            if any(is_whole for is_whole, *_ in merits):
                break
        if not merits and is_weak and not (key and key.ground == Ground.MAP):
            return self._join_of_one_side(fields, match)
        if not merits:
            return None
        position = -max(merits)[-1]
        return Join(position, self._renames(fields[position].values))

    def _quotes(self, fields: Sequence[Field], offer: Offer) -> bool:
        """Whether every row has a number that the register gives a subject beside its id."""
        field = fields[offer.position]
        is_own = is_long_numbers(field) and not self._share(field, self._whole)
        return is_own and all(field.cells) and self._share(field, self._alias) == 1

    def _join_of_one_side(self, fields: Sequence[Field], match: Match) -> Join | None:
        """A join by the rows of money in alone: a business's own bills name no subject."""
        sides = [p.position for p in match.parts if p.values.get("side") == "credit"]
        if AMOUNT in match.taken:
            sides = [match.taken[AMOUNT].position]
        for side in sides:
            is_in = [amount > 0 for amount in fields[side].figures]
            for at, field in enumerate(fields):
                own = Field(field.headings, list(compress(field.cells, is_in)))
                is_text = field.holds == "words" and all(own.cells)
                if is_text and self._share(own, self._within) >= _LEAST_SHARE:
                    return Join(at, self._renames(field.values))
        return None

    def named_in(self, cell: str) -> str | None:
        """The id of the subject that a cell names, in any of the ways that are tried."""
        return self._whole(cell) or self._respaced(cell) or self._within(cell) or self._alias(cell)

    def named_above(self, rows: Iterable[Sequence[str]], sheet: str) -> str | None:
        """The one subject that a title's rows and a sheet's name speak of."""
        named = self.named_in(sheet)
        found = {None if named and named.isdigit() and year_in([named]) else named}
        for cells in rows:
            for before, cell in pairwise(["", *filter(None, cells)]):
                label, _, value = cell.rpartition(":")
                subject = self.named_in(value.strip())
                # A bare number is an id only after the register's own word for one.
                words = {*words_of(f"{before} {label} {value}")}
                is_labelled = any(
                    words & (heading - {"id"} or heading) for heading in self._headings
                )
                if subject and (is_labelled or not subject.isdigit() or self._alias(value)):
                    found.add(subject)
        found.discard(None)
        return found.pop() if len(found) == 1 else None

    def _renames(
        self, cells: Set[str], way: Callable[[str], str | None] | None = None
    ) -> dict[str, str]:
        others = (cell for cell in cells - self._as_written if cell and not self._whole(cell))
        return {cell: named for cell in others if (named := (way or self.named_in)(cell))}

    def _respaced(self, cell: str) -> str | None:
        """The subject whose id is the cell but for spacing, as "SL 2041" is SL2041 or SL-2041."""
        found = _PREFIXED.fullmatch(cell)
        spellings = (gap.join(found.groups()) for gap in ("", "-", " ")) if found else ()
        named = set(map(self._whole, spellings)) - {None}
        return named.pop() if len(named) == 1 else None

    @staticmethod
    def _share(field: Field, way: Callable[[str], str | None]) -> float:
        """The share of the column's sampled cells in which `way` finds a subject."""
        cells = [cell for cell in field.sample if cell != _NOBODY]
        if len(cells) < len(field.sample) * _LEAST_SHARE:
            cells = list(field.sample)
        return sum(way(cell) is not None for cell in cells) / max(len(cells), 1)

    def _whole(self, cell: str) -> str | None:
        """The subject whose id is the whole cell."""
        return self._ids.get(id_key(cell))

    def _within(self, cell: str) -> str | None:
        """The one subject whose id stands among the cell's words."""
        tokens = [t for t in _TOKEN.findall(cell) if len(t) >= _SHORTEST_NUMBER or not t.isdigit()]
        found = {self._whole(token) for token in tokens if not token.isalpha()} - {None}
        if not found and len(tokens) > 1:
            found = {self._alias(t) for t in tokens if content_of(t) == "id"} - {None}
        return found.pop() if len(found) == 1 else None

    def _alias(self, cell: str) -> str | None:
        """The one subject that a register gives this name, number or address."""
        if self._aliases is None:
            self._aliases = {}
            for fields, match in self._registers:
                for name, subject in _aliases(fields, match):
                    # A name that two subjects share names neither.
                    known = self._aliases.setdefault(name, subject)
                    if known is None or id_key(known) != id_key(subject):
                        self._aliases[name] = None
        return self._aliases.get(name_key(cell)) or self._aliases.get(name_key(id_key(cell)))


def are_addresses(field: Field) -> bool:
    """Whether the column holds e-mail addresses."""
    return any("@" in cell for cell in field.sample)


def is_long_numbers(field: Field) -> bool:
    """Whether its numbers are too long to be alike by chance, and not round as sums are."""
    is_long = field.holds == "whole" and min(map(len, field.sample)) >= _LONG_NUMBER
    return is_long and not all(cell.endswith("0") for cell in field.sample)


def _numbers(
    field: Field, fields: Sequence[Field], match: Match
) -> list[tuple[frozenset[str], str, Decimal]]:
    """Each row's number in the column, with the words of its heading and the row's amount."""
    amounts = fields[match.taken[AMOUNT].position].cells if AMOUNT in match.taken else ()
    what = field.words - _OF_ANY_NUMBER
    rows = zip(field.cells, amounts, strict=False)
    return [(what, cell, abs(figure(amount) or Decimal(0))) for cell, amount in rows]


def _aliases(fields: Sequence[Field], match: Match) -> Iterable[tuple[str, str]]:
    """Each other name that a register gives a subject, with that subject's id."""
    roles = {offer.position: match.spec.by_name[name] for name, offer in match.taken.items()}
    ids = next(fields[at].cells for at, column in roles.items() if column.key)
    if {"first_name", "last_name"} <= match.taken.keys():
        given, last = (fields[match.taken[name].position] for name in ("first_name", "last_name"))
        whole = map(" ".join, zip(given.cells, last.cells, strict=True))
        yield from ((name_key(name), id) for name, id in zip(whole, ids, strict=True) if id)
    for at, field in enumerate(fields):
        column = roles.get(at)
        is_id = field.holds == "id" or is_long_numbers(field) or are_addresses(field)
        is_spare = column is None and field.is_unique and (is_id or field.holds == "words")
        is_named = is_id or "name" in field.words or len(field.cells) > 2
        if (column and (column.alias or column.key)) or (is_spare and is_named):
            names = (name_key(id_key(cell)) for cell in field.cells)
            yield from ((name, id) for name, id in zip(names, ids, strict=True) if name and id)
