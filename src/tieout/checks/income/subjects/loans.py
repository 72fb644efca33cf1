"""Gathers folders into loans, and gives each borrower all that bears on them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import permutations
from typing import NamedTuple, TypeAlias

from tieout.checks.contract import Ties
from tieout.checks.income.employers import employer_words
from tieout.checks.income.records import OtherIncome, Verification
from tieout.checks.income.statement import Statement, value_of
from tieout.checks.income.subjects.people import (
    Borrower,
    Namesake,
    Paper,
    PaperSet,
    digits_differ,
    digits_of,
    employee_on,
    employer_on,
    employers_of,
    is_one_person,
    is_row,
    live_apart,
    mapped,
    people_of,
    share_an_employer,
    source_of,
    stands_alone,
)
from tieout.core.graphs import connected
from tieout.core.names import NameMap
from tieout.core.people import ByName, compare_people, person_name
from tieout.core.words import fold
from tieout.tables.doubts import Unread

Folder: TypeAlias = tuple[str, ...]

# Processors file one loan's papers by kind or by date. Such a folder is part of the one above it.
_PART_OF_A_LOAN = re.compile(
    r"""(\W|_|pay\W?(stubs?|slips?|checks?|roll)|stubs?|w\W?2c?s?|w?voes?|verifications?|1099s?
    |year\W?end|ytd|final|tax(es)?|returns?|income|employment|earnings|history|forms?|doc\w*|misc\w*
    |other|scans?|recent|current|prior|years?|of|and|20\d\d(\W\d\d){0,2}(?!\d))+""",
    re.VERBOSE | re.IGNORECASE,
)
# A name that is this common in one run is asked about only for so many of its bearers.
_MOST_NAMESAKES = 3
_CURRENT_PAY = "current pay"


class Loan(NamedTuple):
    """Folders that belong together, and the people whose papers they hold."""

    folders: Sequence[Folder]
    people: Sequence[PaperSet]


def folder_of(source: str) -> Folder:
    """The folder that stands for a file's loan. A zip archive is a folder too."""
    parts = [part for part in re.split(r"[\\/]", source)[:-1] if part not in ("", ".")]
    while parts and _PART_OF_A_LOAN.fullmatch(parts[-1]):
        parts.pop()
    return tuple(parts)


def ties_of(paper: Paper | OtherIncome) -> Ties:
    """The loan and the person that a paper is about, by which a workspace groups its files."""
    names = NameMap()
    if isinstance(paper, OtherIncome):
        source, digits = paper.source, paper.tax_digits
        name, employer = value_of(paper.employee_name), ""
    else:
        source, digits = source_of(paper), digits_of(paper)
        name, employer = employee_on(paper, names), employer_on(paper, names)
    own = {f"folder {'/'.join(folder)}"} if (folder := folder_of(source)) else set()
    if not name:
        return Ties(own)
    words = sorted(_first_and_last(name))
    likely = [f"name {' '.join(words)}"]
    traits = {_CURRENT_PAY} if isinstance(paper, Statement | Verification) else set()
    # A name that is spelt in two ways keeps one of its words, and the number or the employer.
    if digits:
        own.update(f"number {word} {digits.value}" for word in words)
        traits.add(digits.value)
    if firm := employer_words(employer)[:1]:
        likely += (f"job {word} {other[0]} {firm[0]}" for word, other in permutations(words))
    return Ties(own, likely=dict.fromkeys(likely, traits))


def are_namesakes(ours: Set[str], theirs: Set[str]) -> bool:
    """Whether the traits of two sets of papers show two people: each is paid, under other digits.

    A W-2 with other digits may be the same person's, with a finding, so it stays with the name.
    """
    return ours & theirs == {_CURRENT_PAY} and all(t - {_CURRENT_PAY} for t in (ours, theirs))


def _first_and_last(spelling: str) -> set[str]:
    name = person_name(spelling)
    return {name.first, name.last} - {""} or {fold(spelling)}


def borrowers_of(
    papers: Iterable[Paper], others: Sequence[OtherIncome], names: NameMap, unread: Iterable[Unread]
) -> Iterator[Borrower]:
    """Each person of each loan, with the unread files and other income that may be theirs."""
    loans = _loans(papers, names)
    everyone = ByName((p.name, (p, loan)) for loan in loans for p in loan.people if p.name)
    nearby = _Nearby(loans)
    lost: dict[PaperSet, list[Unread]] = {}
    for file in unread:
        source = file.table.source if file.table else file.place
        for person in (*nearby.in_the_loan(source), *nearby.beneath(source)):
            lost.setdefault(person, []).append(file)
    other_income: dict[PaperSet, list[OtherIncome]] = {}
    for paper in others:
        for person in _whose(paper, nearby, everyone, names):
            other_income.setdefault(person, []).append(paper)
    for loan in loans:
        for person in loan.people:
            yield Borrower(
                name=person.name,
                papers=person.papers,
                employers=employers_of(person.papers, names),
                namesakes=list(_namesakes(person, loan, everyone, names))[:_MOST_NAMESAKES],
                unread=lost.get(person, ()),
                other_income=other_income.get(person, ()),
            )


def _loans(papers: Iterable[Paper], names: NameMap) -> list[Loan]:
    """The loans in these papers. Folders that hold one person's papers are one loan.

    A history table serves its own loan, or every loan if its folder holds no other paper.
    """
    folders: dict[Folder, list[Paper]] = {}
    for paper in papers:
        folders.setdefault(folder_of(source_of(paper)), []).append(paper)
    tables = [held for held in folders.values() if all(map(is_row, held))]
    apart = ByName((employee_on(row, names), row) for held in tables for row in held)
    filed = {folder: held for folder, held in sorted(folders.items()) if not all(map(is_row, held))}
    loans = []
    for linked in connected(_links(filed, names)):
        held = [paper for folder in sorted(linked) for paper in filed[folder]]
        spellings = dict.fromkeys(employee_on(paper, names) for paper in held)
        theirs = {id(row): row for spelling in spellings for row in apart.like(spelling)}
        people = people_of([*held, *theirs.values()], names)
        loans.append(Loan(linked, [p for p in people if not all(map(is_row, p.papers))]))
    return loans


def _links(filed: Mapping[Folder, Sequence[Paper]], names: NameMap) -> Iterator[Sequence[Folder]]:
    """Each folder alone, and each pair of folders that hold one person's papers."""
    seen: ByName[tuple[PaperSet, Folder]] = ByName()
    for folder, held in filed.items():
        people = people_of(held, names) if len(filed) > 1 else []
        yield (folder,)
        for person in (person for person in people if person.name):
            for other, elsewhere in seen.near(person.name or ""):
                if is_one_person(person, other, names):
                    yield elsewhere, folder
            seen.add(person.name or "", (person, folder))


def _namesakes(
    person: PaperSet, loan: Loan, everyone: ByName[tuple[PaperSet, Loan]], names: NameMap
) -> Iterator[Namesake]:
    """The other people who may be this one: of a like name, and in the loan or tied to them."""
    if person.name is None or stands_alone(person.name, names):
        return
    for other, theirs in everyone.like(person.name):
        if other is person or not other.name or stands_alone(other.name, names):
            continue
        if theirs is not loan and not _ties(person) & _ties(other):
            continue
        both_paid = person.shows_current_pay and other.shows_current_pay
        same_name = compare_people(person.name, other.name) == "same"
        if digits_differ(person, other):
            in_doubt = same_name and theirs is loan and not both_paid
        elif theirs is not loan and live_apart(person, other):
            in_doubt = same_name and share_an_employer(person, other, names)
        else:
            in_doubt = theirs is loan or same_name or not both_paid
        if in_doubt:
            sources = tuple(sorted(set(map(source_of, other.papers))))
            yield Namesake(
                other.name, sources, employers_of([*person.papers, *other.papers], names)
            )


def _ties(person: PaperSet) -> set[str]:
    return {tie for ties in map(ties_of, person.papers) for tie in (*ties.own, *ties.likely)}


class _Nearby:
    """Finds the people on whom a file may bear, by where it lies."""

    def __init__(self, loans: Sequence[Loan]) -> None:
        self._own = {folder: loan.people for loan in loans for folder in loan.folders}
        self._beneath: dict[Folder, dict[PaperSet, None]] = {}
        for folder, people in self._own.items():
            for depth in range(len(folder)):
                self._beneath.setdefault(folder[:depth], {}).update(dict.fromkeys(people))

    def in_the_loan(self, source: str) -> Sequence[PaperSet]:
        """The people of the nearest folder, going up, that is a loan's."""
        folder = folder_of(source)
        above = (folder[:depth] for depth in range(len(folder), -1, -1))
        return next((self._own[each] for each in above if each in self._own), ())

    def beneath(self, source: str) -> Sequence[PaperSet]:
        """The people of every loan under the file's folder, unless that is a loan's own."""
        folder = folder_of(source)
        return () if folder in self._own else list(self._beneath.get(folder, ()))


def _whose(
    paper: OtherIncome, nearby: _Nearby, everyone: ByName[tuple[PaperSet, Loan]], names: NameMap
) -> Sequence[PaperSet]:
    """The people whom a paper of other income names; else everyone in its loan."""
    name, digits = mapped(value_of(paper.employee_name), names), value_of(paper.tax_digits)
    loan = nearby.in_the_loan(paper.source)
    near = (*loan, *nearby.beneath(paper.source))
    named = [person for person, _ in everyone.like(name)] if name else []
    named += (p for p in near if p.name and _first_and_last(p.name) <= paper.words)
    named = [
        p for p in dict.fromkeys(named) if not (digits and p.tax_digits) or digits in p.tax_digits
    ]
    own = [person for person in named if person in loan]
    return own or [p for p in loan if digits in p.tax_digits] or loan or named
