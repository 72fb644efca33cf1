"""Checks a key before anything is measured against it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.core.words import counted, listed
from tieout.evaluate.arms import IgnoringReader, keyed_outputs
from tieout.evaluate.corpus import Corpus
from tieout.evaluate.gold import cited_ids
from tieout.evaluate.grading import Grade
from tieout.evaluate.implied import contradictions
from tieout.evaluate.score import graded
from tieout.evaluate.statistics import Rate

FEWEST_CLEAN = 10
_FEWEST_OF_A_DEFECT = 3
_NAMED = 3


class Problem(NamedTuple):
    """A fault in a key. `case` is None where it concerns the whole key."""

    case: str | None
    message: str


class KeyAudit(NamedTuple):
    """What checking a key found."""

    cases: int
    clean: int
    problems: list[Problem]
    """Faults that would make a score wrong or empty."""
    remarks: list[str]


def audit(corpus: Corpus, fewest_clean: int = FEWEST_CLEAN) -> KeyAudit:
    """Checks a corpus's key.

    The documents are parsed only to learn their names, fields, rows and rulebooks.
    """
    results = corpus.results(IgnoringReader())
    outputs = keyed_outputs(corpus, results)
    grades = graded(corpus.gold, outputs)
    rows = corpus.cited_rows((grade.case, grade.output) for grade in grades)
    problems = [
        Problem(grade.case.name, message)
        for grade in grades
        for message in _faults(grade, corpus, set(rows.get(grade.case.name, ())))
    ]
    problems += _gaps(grades)
    answered = Counter(grade.output.key for grade in grades if grade.output.key)
    problems += [
        Problem(key, "Two lines of the key name it.") for key, n in answered.items() if n > 1
    ]
    clean = sum(grade.clean for grade in grades)
    if clean < fewest_clean:
        problems.append(Problem(None, _too_few_clean(clean, fewest_clean)))
    keyed = {output.key for output in outputs}
    kinds = {result.kind for result in results if result.key in keyed}
    unkeyed = [r.id for r in results if r.kind in kinds and r.key not in keyed and not r.skipped]
    return KeyAudit(len(grades), clean, problems, [*_remarks(grades, unkeyed)])


def _faults(grade: Grade, corpus: Corpus, rows: set[str]) -> Iterator[str]:
    right, output = grade.case.fields, grade.output
    if not output.answered:
        yield output.error or "It was not checked."
        return
    if unknown := [name for name in right if name not in output.fields]:
        yield f"Its result has no field {listed(unknown, 'or')}."
    for name, value in right.items():
        if (shape := _shape(output.fields.get(name))) and _shape(value) not in (shape, None):
            yield f"{name} must be {shape}."
    if absent := [name for name in cited_ids(right.get("cites")) if name not in rows]:
        yield f"It cites {listed(absent)}, which the document does not hold."
    if rulebook := corpus.rulebook(output.rulebook):
        yield from (f"Under {rulebook.name}, {fault}." for fault in contradictions(right, rulebook))


def _shape(value: object) -> str | None:
    shapes = {bool: "true or false", list: "a list", dict: "an object"}
    return None if value is None else shapes.get(type(value), "text or a number")


def _gaps(grades: Sequence[Grade]) -> Iterator[Problem]:
    """Finds the cases that lack a field which most cases of their kind give."""
    kinds: dict[tuple[str, ...], list[Grade]] = {}
    for grade in grades:
        kinds.setdefault(tuple(grade.output.fields), []).append(grade)
    for known, group in kinds.items():
        given = Counter(name for grade in group for name in grade.case.fields if name in known)
        usual = [name for name, count in given.items() if count * 2 > len(group)]
        for grade in group:
            if lacking := [name for name in usual if name not in grade.case.fields]:
                message = f"It lacks {listed(lacking)}. Write null for what is not stated."
                yield Problem(grade.case.name, message)


def _too_few_clean(clean: int, fewest: int) -> str:
    message = f"The key has {counted(clean, 'clean case')}, and needs {fewest}. "
    if interval := Rate(0, clean).interval:
        return f"{message}With so few, even no false alarm allows a rate of {interval[1]:.0%}."
    return f'{message}Mark a case that has nothing to find with "clean": true.'


def _remarks(grades: Sequence[Grade], unkeyed: Sequence[str]) -> Iterator[str]:
    if unkeyed:
        some = listed(unkeyed[:_NAMED])
        yield f"The key leaves out {counted(len(unkeyed), 'result')}, such as {some}."
    found = (grade.case.fields.get("defects_found") for grade in grades)
    defects = Counter(str(code) for codes in found if isinstance(codes, list) for code in codes)
    if rare := [code for code, count in defects.items() if count < _FEWEST_OF_A_DEFECT]:
        yield f"Fewer than {_FEWEST_OF_A_DEFECT} cases have {listed(rare)}, so recall says little."
