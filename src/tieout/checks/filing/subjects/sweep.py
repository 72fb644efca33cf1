"""Finds each person and gaming day that is, or may be, above the threshold with no report."""

from collections.abc import Iterator, Sequence
from datetime import date

from tieout.checks.filing.read.appearance import is_description
from tieout.checks.filing.records import (
    DIRECTIONS,
    DOCUMENTED,
    Ask,
    Direction,
    Proviso,
    Transaction,
    Ways,
    in_order,
    is_card,
)
from tieout.checks.filing.rules.patron_day import DayOfCash
from tieout.checks.filing.subjects.books import Books
from tieout.checks.filing.subjects.ledger import NOBODY
from tieout.checks.filing.subjects.likeness import if_different, if_same, rank
from tieout.checks.filing.subjects.supplied import Supplied
from tieout.core.records import Record
from tieout.core.results import Finding
from tieout.core.words import listed, some_of


class Unreported(Record):
    """A person's day that is, or may be, above the threshold. `day_of_cash` gathers its rows."""

    name: str
    day: date
    person: str
    ways: Ways
    """The directions that no report covers."""
    over: Ways
    """Those of them in which the person's own rows may be above the threshold."""
    joined: dict[str, Ask]
    """Others whose cash would add to the person's, with the question whether they are the same."""
    row: int | None = None
    """For cash that is nobody's, the one row that is above it."""


def sweep(books: Books, supplied: Supplied) -> Iterator[Unreported]:
    """Every unreported day, oldest first, which is the order of the due dates."""
    for day in books.days():
        yield from _DaySweep(books, supplied, day).swept()


def with_kin(
    books: Books, person: str, day: date, own: Sequence[Transaction], kin: dict[str, Ask]
) -> list[Transaction]:
    """The person's rows, and those of others that count if they turn out to be the same person."""
    found = list(own)
    for other, ask in kin.items():
        for entry in books.ledger.transactions([other], [day]):
            if person not in entry.holders.people:
                holders = entry.holders._replace(records=(*entry.holders.records, person))
                found.append(_with_proviso(entry._replace(holders=holders), if_same(ask)))
    return sorted(found, key=in_order)


class _DaySweep:
    """The sweep of one gaming day."""

    def __init__(self, books: Books, supplied: Supplied, day: date) -> None:
        self._books, self._supplied, self._day = books, supplied, day
        self._limit, self._rows = books.rules.limit, books.ledger.rows[day]
        self._kin = books.kin(day)
        self._asked: set[str] = set()
        """Those whose cash is already in another's question."""

    def swept(self) -> Iterator[Unreported]:
        reported = self._supplied.at
        for person in sorted(
            {*self._books.above(self._limit, self._day), *(self._kin.keys() & self._rows)}, key=rank
        ):
            if person == NOBODY:
                yield from self._of_nobody()
                continue
            ways = tuple([way for way in DIRECTIONS if (person, self._day, way) not in reported])
            over = tuple([way for way in ways if self._is_over(person, way)])
            joined = self._who_would_count(person, ways, over) if person in self._kin else {}
            if joined:
                self._asked |= {person, *joined}
            if over or joined:
                yield Unreported(
                    name=f"{person} {self._day}",
                    day=self._day,
                    person=person,
                    ways=ways,
                    over=over,
                    joined=joined,
                )

    def _of_nobody(self) -> Iterator[Unreported]:
        """The rows with no patron that are above the threshold alone. Such cash is not added up."""
        ledger, most = self._books.ledger, self._books.most
        rows = [
            r for r in self._rows[NOBODY] if any(most([r], w) > self._limit for w in DIRECTIONS)
        ]
        for row in sorted(rows, key=lambda row: in_order(ledger.transaction(row, self._day))):
            name = f"{ledger.label(row)} {self._day}"
            yield Unreported(
                name=name,
                day=self._day,
                person=NOBODY,
                ways=DIRECTIONS,
                over=(),
                joined={},
                row=row,
            )

    def _who_would_count(self, person: str, ways: Ways, over: Ways) -> dict[str, Ask]:
        """The others who would take this person above the threshold, or further above it.

        Of two who are each above it, the first in rank has the other's cash in its question.
        """
        joined: dict[str, Ask] = {}
        for way in ways:
            free = {
                other: ask
                for other, ask in self._kin[person].items()
                if not self._is_reported(other, way)
                and self._books.most(self._rows.get(other, ()), way)
                if not self._is_over(other, way) or (way in over and rank(person) < rank(other))
            }
            is_new = way in over or not self._asked.issuperset((person, *free))
            rows = {row for each in (person, *free) for row in self._rows[each]}
            if is_new and self._books.most(sorted(rows), way) > self._limit:
                joined |= free
        return dict(sorted(joined.items()))

    def _is_over(self, person: str, direction: Direction) -> bool:
        return self._books.most(self._rows[person], direction) > self._limit

    def _is_reported(self, person: str, direction: Direction) -> bool:
        return (person, self._day, direction) in self._supplied.at


def day_of_cash(books: Books, supplied: Supplied, found: Unreported) -> DayOfCash:
    day, person, people = found.day, found.person, books.people
    remarks = list(_remarks(books, supplied, found))
    if found.row is not None:
        entry = books.ledger.transaction(found.row, day)
        return DayOfCash(day, [entry], found.ways, remarks=tuple(remarks))
    entries = _own_rows(books, supplied, found)
    if found.joined:
        entries = with_kin(books, person, day, entries, found.joined)
    kin = books.kin(day).get(person, {})
    if others := [ask.subject for other, ask in kin.items() if other not in found.joined]:
        message = f"{listed(others, 'or')} may be one person, so the total may be higher."
        remarks.append(books.rules.finding("may_be_one_person", message, severity="info"))
    records = people.records(person)
    cards = tuple(filter(is_card, records))
    return DayOfCash(
        day=day,
        entries=entries,
        unreported=found.ways,
        who=people.label(records[0]),
        cards=cards,
        name=people.name(person),
        identification=books.identification(cards[0] if cards else person, day),
        on_behalf=dict(_on_behalf(supplied, found, entries)),
        link_evidence=people.cite(cards) if cards[1:] else (),
        remarks=tuple(remarks),
        is_by_looks=is_description(people.label(person)) and not person.startswith(DOCUMENTED),
    )


def _own_rows(books: Books, supplied: Supplied, found: Unreported) -> list[Transaction]:
    person, day = found.person, found.day
    entries = books.ledger.transactions([person], [day, None])
    if ask := books.likeness.within(person, day):
        largest = max(entries, key=lambda entry: entry.cents or 0)
        entries = [e if e is largest else _with_proviso(e, if_same(ask)) for e in entries]
    # If another record is this person, its report is theirs too.
    for other, ask in books.kin(day).get(person, {}).items():
        rows, is_first = books.ledger.rows[day].get(other, ()), rank(other) < rank(person)
        theirs = [
            way
            for way in found.over
            if (other, day, way) in supplied.at
            or (is_first and books.most(rows, way) > books.rules.limit)
        ]
        entries = [
            _with_proviso(e, if_different(ask)) if any(map(e.treatment.may_count, theirs)) else e
            for e in entries
        ]
    return entries


def _remarks(books: Books, supplied: Supplied, found: Unreported) -> Iterator[Finding]:
    if obstacle := books.coverage.obstacle(found.day):
        message = f"{obstacle}, so the total may be higher."
        yield books.rules.finding("day_partly_covered", message, severity="info")
    yield from books.caveats(found.day)
    if drafts := supplied.unplaced(found.person, found.day):
        message = (
            f"{some_of(dict.fromkeys(drafts))} could not be tied to a patron, day and "
            "direction, and may be this report."
        )
        yield books.rules.finding("draft_not_placed", message, severity="info")


def _on_behalf(
    supplied: Supplied, found: Unreported, entries: Sequence[Transaction]
) -> Iterator[tuple[Direction, str]]:
    """Each direction in which the person only acted for another, with that patron's draft.

    A register names one person a row, though the report behind it may name the agent too.
    """
    for direction in DIRECTIONS if any(e.holders.acted_for for e in entries) else ():
        others = {e.holders.acted_for for e in entries if e.treatment.may_count(direction)}
        if len(others) == 1 and found.person not in (acted_for := others.pop()):
            places = ((other, found.day, direction) for other in acted_for)
            drafts = [draft for place in places for draft in supplied.at.get(place, ())]
            if drafts and not drafts[0].subtotals:
                yield direction, drafts[0].id


def _with_proviso(entry: Transaction, proviso: Proviso) -> Transaction:
    return entry._replace(provisos=(*entry.provisos, proviso))
