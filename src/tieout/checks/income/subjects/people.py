"""Sorts one loan's papers by person, and a person's by employer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from tieout.checks.income.employers import same_employer
from tieout.checks.income.records import (
    W2,
    BadHistoryRow,
    Cited,
    EmployerPaper,
    HistoryRow,
    OtherIncome,
    TableRow,
    Verification,
)
from tieout.checks.income.statement import Statement, value_of
from tieout.core.names import NameMap
from tieout.core.people import ByName, compare_people
from tieout.core.words import fold
from tieout.tables.doubts import Unread

Paper: TypeAlias = Statement | W2 | Verification | TableRow


@dataclass(eq=False)
class PaperSet:
    """The papers of one person, or of one of their employers."""

    spellings: list[str] = field(default_factory=list)
    """The name as each paper gives it, where it gives one."""
    papers: list[Paper] = field(default_factory=list)

    def add(self, spelling: str, paper: Paper) -> None:
        self.papers.append(paper)
        self.spellings += [spelling] if spelling else []

    def take_in(self, other: "PaperSet") -> None:
        self.papers += other.papers
        self.spellings += other.spellings

    @property
    def name(self) -> str | None:
        """The commonest spelling; of equals, the fullest, and not in capitals."""
        counts = Counter(self.spellings)
        return max(sorted(counts), key=lambda s: (counts[s], not s.isupper(), len(s)), default=None)

    @property
    def tax_digits(self) -> set[str]:
        return {digits.value for paper in self.papers if (digits := digits_of(paper))}

    @property
    def addresses(self) -> set[str]:
        """The house number and the street's first word, so that "St" and "Street" agree."""
        lines = (value_of(form.employee_address) for form in forms_of(self.papers))
        return {fold(" ".join(line.split()[:2])) for line in lines if line}

    @property
    def shows_current_pay(self) -> bool:
        return any(isinstance(paper, Statement | Verification) for paper in self.papers)


class Namesake(NamedTuple):
    """Papers that may be a borrower's, and that are kept apart from theirs."""

    name: str
    sources: tuple[str, ...]
    together: Sequence[PaperSet]
    """The employers that the borrower would have with them."""


class Borrower(NamedTuple):
    """One person of a loan, with every paper that bears on their income."""

    name: str | None
    papers: Sequence[Paper]
    employers: Sequence[PaperSet]
    namesakes: Sequence[Namesake] = ()
    unread: Sequence[Unread] = ()
    """Files of the loan that could not be read."""
    other_income: Sequence[OtherIncome] = ()

    @property
    def sources(self) -> tuple[str, ...]:
        others = (paper.source for paper in self.other_income)
        w2cs = (
            file for paper in self.papers if isinstance(paper, W2) for file in paper.corrected_by
        )
        return tuple(sorted({*map(source_of, self.papers), *others, *w2cs}))


def is_row(paper: Paper) -> bool:
    return isinstance(paper, TableRow)


def source_of(paper: Paper) -> str:
    return (paper.evidence if isinstance(paper, TableRow) else _record(paper)).source


def digits_of(paper: Paper) -> Cited[str] | None:
    return None if isinstance(paper, TableRow) else _record(paper).tax_digits


def employee_on(paper: Paper, names: NameMap) -> str:
    if isinstance(paper, TableRow):
        return mapped(paper.employee_name, names)
    return mapped(value_of(_record(paper).employee_name), names)


def employer_on(paper: Paper, names: NameMap) -> str:
    if isinstance(paper, TableRow):
        return mapped(paper.employer_name if isinstance(paper, HistoryRow) else None, names)
    return mapped(value_of(_record(paper).employer_name), names)


def forms_of(papers: Iterable[Paper]) -> list[EmployerPaper]:
    """The stubs, W-2s and verifications among the papers."""
    return [_record(p) for p in papers if not isinstance(p, TableRow)]


def _record(paper: Statement | W2 | Verification) -> EmployerPaper:
    return paper.stub if isinstance(paper, Statement) else paper


def mapped(spelling: str | None, names: NameMap) -> str:
    return (names.name(spelling) or spelling) if spelling else ""


def stands_alone(spelling: str, names: NameMap) -> bool:
    """Whether the user's map gives the name as itself, to keep it apart from like names."""
    return fold(names.name(spelling) or "") == fold(spelling)


def people_of(papers: Sequence[Paper], names: NameMap) -> list[PaperSet]:
    """Sorts papers by person. Names gather them, and tax digits part namesakes."""
    spellings = [employee_on(paper, names) for paper in papers]
    by_name = _same_people(set(filter(None, spellings)))
    for spelling, paper in zip(spellings, papers, strict=True):
        if spelling:
            by_name[spelling].add(spelling, paper)
    named = dict.fromkeys(by_name[spelling] for spelling in spellings if spelling)
    people = _joined([person for group in named for person in _by_digits(group, names)], names)
    for paper in (paper for name, paper in zip(spellings, papers, strict=True) if not name):
        lone = PaperSet(papers=[paper])
        fits = [person for person in people if person.tax_digits & lone.tax_digits] or [
            person
            for person in people
            if (not employer_on(paper, names) or share_an_employer(person, lone, names))
            and not digits_differ(person, lone)
        ]
        _add(people, [person for person in fits if not person.spellings] or fits, "", paper)
    return people


def _same_people(spellings: set[str]) -> dict[str, PaperSet]:
    """One group for each person, under each of their spellings.

    The fullest names go first, so "Ann Lee" joins neither "Ann B Lee" nor "Ann C Lee".
    """
    known: ByName[list[str]] = ByName()
    people: dict[str, PaperSet] = {}
    for name in sorted(spellings, key=lambda name: (-len(name), name)):
        fits = [s for s in known.like(name) if all(compare_people(name, x) == "same" for x in s)]
        if len(fits) == 1:
            people[name] = people[fits[0][0]]
            fits[0].append(name)
        else:
            people[name] = PaperSet()
            known.add(name, [name])
    return people


def _by_digits(group: PaperSet, names: NameMap) -> list[PaperSet]:
    """Parts the papers of one name by their tax digits.

    A paper with no digits follows its employer, or else the very spelling of its name.
    """
    if len(group.tax_digits) < 2:
        return [group]
    numbered = {digits: PaperSet() for digits in sorted(group.tax_digits)}
    unnumbered: dict[str, PaperSet] = {}
    for spelling, paper in zip(group.spellings, group.papers, strict=True):
        digits, employer = digits_of(paper), fold(employer_on(paper, names))
        held = numbered[digits.value] if digits else unnumbered.setdefault(employer, PaperSet())
        held.add(spelling, paper)
    people, unplaced = list(numbered.values()), PaperSet()
    for rest in unnumbered.values():
        fits = [person for person in people if share_an_employer(person, rest, names)]
        spelled = [person for person in fits or people if {*person.spellings} & {*rest.spellings}]
        if fits[1:] and not any(person.shows_current_pay for person in fits):
            spelled = fits[:1]  # One job's W-2s differ. They are joined below, and reported.
        fits = fits if len(fits) == 1 else spelled
        (fits[0] if len(fits) == 1 else unplaced).take_in(rest)
    return [*people, unplaced] if unplaced.papers else people


def _joined(people: list[PaperSet], names: NameMap) -> list[PaperSet]:
    """Merges the groups that must be one person. Where several fit, no guess is made."""
    known: ByName[PaperSet] = ByName()
    kept = set()
    for person in sorted(people, key=lambda p: (not p.tax_digits, not p.shows_current_pay)):
        fits = [
            other for other in known.near(person.name or "") if is_one_person(person, other, names)
        ]
        if len(fits) == 1:
            fits[0].take_in(person)
        else:
            known.add(person.name or "", person)
            kept.add(person)
    return [person for person in people if person in kept]


def is_one_person(one: PaperSet, other: PaperSet, names: NameMap) -> bool:
    """Whether two sets of papers must be one person's.

    A W-2 that has other digits than the stubs of its own job is one person's, and a finding.
    """
    if not (one.name and other.name):
        return False
    likeness = compare_people(one.name, other.name)
    same_name = likeness == "same"
    if one.tax_digits & other.tax_digits:
        if likeness == "different" and not share_an_employer(one, other, names):
            return False
        return same_name or not (stands_alone(one.name, names) or stands_alone(other.name, names))
    if not same_name:
        return False
    both_paid = one.shows_current_pay and other.shows_current_pay
    if digits_differ(one, other) and both_paid:
        return False
    if share_an_employer(one, other, names):
        return not (both_paid and live_apart(one, other))
    return not digits_differ(one, other) and bool(one.addresses & other.addresses)


def live_apart(one: PaperSet, other: PaperSet) -> bool:
    return bool(one.addresses and other.addresses and not one.addresses & other.addresses)


def digits_differ(one: PaperSet, other: PaperSet) -> bool:
    return bool(one.tax_digits and other.tax_digits and not one.tax_digits & other.tax_digits)


def share_an_employer(one: PaperSet, other: PaperSet, names: NameMap) -> bool:
    ours, theirs = ({employer_on(paper, names) for paper in each.papers} for each in (one, other))
    return any(same_employer(a, b) for a in ours for b in theirs if a and b)


def _add(groups: list[PaperSet], fits: Sequence[PaperSet], spelling: str, paper: Paper) -> None:
    """Adds the paper to the one group that fits, or else to a new one."""
    if len(fits) != 1:
        fits = [PaperSet()]
        groups.append(fits[0])
    fits[0].add(spelling, paper)


def employers_of(papers: Sequence[Paper], names: NameMap) -> list[PaperSet]:
    """Sorts one person's papers by employer. A paper that names none joins an only employer."""

    def alike(one: str, other: str) -> bool:
        if stands_alone(one, names) or stands_alone(other, names):
            return fold(one) == fold(other)
        return same_employer(one, other)

    employers: list[PaperSet] = []
    for paper in sorted(papers, key=lambda paper: not employer_on(paper, names)):
        if name := employer_on(paper, names):
            fits = [e for e in employers if any(alike(name, other) for other in {*e.spellings})][:1]
            _add(employers, fits, name, paper)
        elif not isinstance(paper, BadHistoryRow):
            _add(employers, [e for e in employers if not e.spellings] or employers, "", paper)
    return employers
