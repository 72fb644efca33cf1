"""Compares two runs on the same cases, case by case."""

from collections.abc import Mapping
from typing import NamedTuple

from tieout.core.errors import UsageError
from tieout.core.words import listed
from tieout.evaluate.records import RunRecord
from tieout.evaluate.score import faults_by_case, graded
from tieout.evaluate.statistics import Rate, paired_p, rate

# With any of these changed, a difference says nothing about the tool.
_MUST_MATCH = ("corpus", "key", "rulebook", "options")


class Difference(NamedTuple):
    """How two runs differ in one kind of fault, over the cases that both measured."""

    before: Rate
    after: Rate
    better: list[str]
    """The cases that had the fault before, and not after."""
    worse: list[str]
    p: float
    """How likely so uneven a split is by chance."""


class RunComparison(NamedTuple):
    """How two runs differ, by kind of fault and by field."""

    before: str
    after: str
    changed: list[str]
    """The digests that differ."""
    faults: Mapping[str, Difference | None]
    """By kind of fault. None where only one of the runs measured it."""
    fields: Mapping[str, Difference]


def compare(before: RunRecord, after: RunRecord) -> RunComparison:
    changed = before.digests.differences(after.digests)
    if unlike := [name for name in changed if name in _MUST_MATCH]:
        raise UsageError(
            f"The runs {before.id} and {after.id} differ in their {listed(unlike)}, so they show "
            "no trend. Run both again on the same documents, key, rulebook and options."
        )
    first, second = faults_by_case(before), faults_by_case(after)
    faults = {name: _paired(first.get(name, {}), second.get(name, {})) for name in first | second}
    first, second = _wrong_by_field(before), _wrong_by_field(after)
    fields = {name: found for name in first if (found := _paired(first[name], second[name]))}
    return RunComparison(before.id, after.id, changed, faults, fields)


def _wrong_by_field(record: RunRecord) -> dict[str, dict[str, bool]]:
    wrong: dict[str, dict[str, bool]] = {}
    for grade in graded(record.gold, record.outputs):
        for name in grade.case.fields:
            wrong.setdefault(name, {})[grade.case.name] = name in grade.wrong
    return wrong


def _paired(before: Mapping[str, bool], after: Mapping[str, bool]) -> Difference | None:
    cases = [case for case in before if case in after]
    if not cases:
        return None
    better = [case for case in cases if before[case] and not after[case]]
    worse = [case for case in cases if after[case] and not before[case]]
    return Difference(
        before=rate(before[case] for case in cases),
        after=rate(after[case] for case in cases),
        better=better,
        worse=worse,
        p=paired_p(len(better), len(worse)),
    )
