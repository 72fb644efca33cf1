"""Sorts papers into loans (folders), borrowers and employers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeAlias, TypeGuard, TypeVar

from tieout.checks.income.history import BadRow, HistoryRow
from tieout.checks.income.records import W2
from tieout.checks.income.spellings import compare_people, name_words, same_employer
from tieout.checks.income.statement import Statement, value_of
from tieout.core.names import NameMap
from tieout.core.words import fold

T = TypeVar("T")
Paper: TypeAlias = Statement | W2 | HistoryRow | BadRow


@dataclass
class Group:
    """The papers of one person, or of one of their employers."""

    spellings: list[str] = field(default_factory=list)
    papers: list[Paper] = field(default_factory=list)

    def add(self, spelling: str, paper: Paper) -> None:
        self.papers.append(paper)
        self.spellings += [spelling] if spelling else []

    @property
    def name(self) -> str | None:
        """The commonest spelling; of equals, the fullest, and not in capitals."""
        counts = Counter(self.spellings)
        return max(sorted(counts), key=lambda s: (counts[s], not s.isupper(), len(s)), default=None)


class Borrower(NamedTuple):
    name: str | None
    papers: Sequence[Paper]
    employers: Sequence[Group]
    namesakes: Sequence[str]
    """Other names in the loan that may be this person's."""
    unread: Sequence[str]
    """Files of the loan that could not be read."""


def source_of(paper: Paper) -> str:
    if isinstance(paper, Statement):
        return paper.stub.source
    return paper.source if isinstance(paper, W2) else paper.evidence.source


def folder_of(source: str) -> tuple[str, ...]:
    """Either slash divides folders, and a zip archive is a folder too."""
    return tuple(part for part in re.split(r"[\\/]", source)[:-1] if part not in ("", "."))


def is_row(paper: Paper) -> bool:
    return isinstance(paper, HistoryRow | BadRow)


class _ByName(Generic[T]):
    """Finds the items whose names may be a given one, without comparing it with them all."""

    def __init__(self, items: Iterable[tuple[str, T]] = ()) -> None:
        self._items: list[tuple[str, T]] = []
        self._by_word: dict[str, list[int]] = {}
        for name, item in items:
            self.add(name, item)

    def add(self, name: str, item: T) -> None:
        for word in name_words(name):
            self._by_word.setdefault(word, []).append(len(self._items))
        self._items.append((name, item))

    def like(self, name: str) -> list[T]:
        near = {position for word in name_words(name) for position in self._by_word.get(word, ())}
        candidates = (self._items[position] for position in sorted(near))
        return [item for other, item in candidates if compare_people(name, other) != "different"]


def borrowers_of(
    papers: Iterable[Paper], names: NameMap, unread: Iterable[str]
) -> Iterator[Borrower]:
    """A history table serves its own loan, or every loan if its folder holds no stub or W-2."""
    folders = _by_folder(papers, source_of)
    loans = {folder: held for folder, held in folders.items() if not all(map(is_row, held))}
    rows = (row for folder, held in folders.items() if folder not in loans for row in held)
    apart = _ByName((_employee(row, names), row) for row in rows)
    lost = _by_folder(unread, str)
    for folder, held in loans.items():
        spellings = dict.fromkeys(_employee(paper, names) for paper in held)
        theirs = {id(row): row for spelling in spellings for row in apart.like(spelling)}
        people = _people([*held, *theirs.values()], names)
        doubtful = _ByName((p.name, p.name) for p in people if _may_be_another(p.name, names))
        for person in (person for person in people if not all(map(is_row, person.papers))):
            name = person.name
            alike = doubtful.like(name) if _may_be_another(name, names) else []
            namesakes = [other for other in alike if other != name]
            employers = _employers(person.papers, names)
            yield Borrower(name, person.papers, employers, namesakes, lost.get(folder, ()))


def _by_folder(items: Iterable[T], source: Callable[[T], str]) -> dict[tuple[str, ...], list[T]]:
    folders: dict[tuple[str, ...], list[T]] = {}
    for item in items:
        folders.setdefault(folder_of(source(item)), []).append(item)
    return folders


def _may_be_another(name: str | None, names: NameMap) -> TypeGuard[str]:
    return name is not None and not _stands_alone(name, names)


def _employee(paper: Paper, names: NameMap) -> str:
    if isinstance(paper, HistoryRow | BadRow):
        return _mapped(paper.employee_name, names)
    record = paper.stub if isinstance(paper, Statement) else paper
    return _mapped(value_of(record.employee_name), names)


def _employer(paper: Paper, names: NameMap) -> str:
    if isinstance(paper, HistoryRow | BadRow):
        return _mapped(paper.employer_name if isinstance(paper, HistoryRow) else None, names)
    record = paper.stub if isinstance(paper, Statement) else paper
    return _mapped(value_of(record.employer_name), names)


def _mapped(spelling: str | None, names: NameMap) -> str:
    return (names.name(spelling) or spelling) if spelling else ""


def _stands_alone(spelling: str, names: NameMap) -> bool:
    """A name that is mapped to itself is nobody else's."""
    return fold(names.name(spelling) or "") == fold(spelling)


def _people(papers: Sequence[Paper], names: NameMap) -> list[Group]:
    """In the order of their first papers."""
    spellings = [_employee(paper, names) for paper in papers]
    people = _same_people(set(filter(None, spellings)))
    for spelling, paper in zip(spellings, papers, strict=True):
        if spelling:
            people[spelling].add(spelling, paper)
    groups = [*{id(people[s]): people[s] for s in spellings if s}.values()]
    for paper in (paper for name, paper in zip(spellings, papers, strict=True) if not name):
        fits = [group for group in groups if _works_for(group, _employer(paper, names), names)]
        _add(groups, [group for group in fits if not group.spellings] or fits, "", paper)
    return groups


def _same_people(spellings: set[str]) -> dict[str, Group]:
    """The fullest names go first, so "Ann Lee" joins neither "Ann B Lee" nor "Ann C Lee"."""
    known: _ByName[list[str]] = _ByName()
    people: dict[str, Group] = {}
    for name in sorted(spellings, key=lambda name: (-len(name), name)):
        fits = [s for s in known.like(name) if all(compare_people(name, x) == "same" for x in s)]
        if len(fits) == 1:
            people[name] = people[fits[0][0]]
            fits[0].append(name)
        else:
            people[name] = Group()
            known.add(name, [name])
    return people


def _works_for(person: Group, employer: str, names: NameMap) -> bool:
    theirs = {_employer(paper, names) for paper in person.papers}
    return not employer or any(same_employer(employer, other) for other in theirs)


def _add(groups: list[Group], fits: Sequence[Group], spelling: str, paper: Paper) -> None:
    """To the one group that fits. Where several do, no guess is made."""
    if len(fits) != 1:
        fits = [Group()]
        groups.append(fits[0])
    fits[0].add(spelling, paper)


def _employers(papers: Sequence[Paper], names: NameMap) -> list[Group]:
    def alike(one: str, other: str) -> bool:
        if _stands_alone(one, names) or _stands_alone(other, names):
            return fold(one) == fold(other)
        return same_employer(one, other)

    employers: list[Group] = []
    for paper in sorted(papers, key=lambda paper: not _employer(paper, names)):
        if name := _employer(paper, names):
            fits = [e for e in employers if any(alike(name, other) for other in {*e.spellings})][:1]
            _add(employers, fits, name, paper)
        elif not isinstance(paper, BadRow):
            _add(employers, [e for e in employers if not e.spellings] or employers, "", paper)
    return employers
