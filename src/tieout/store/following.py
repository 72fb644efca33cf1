"""Keeps each correction with what it is about, when new files move keys or replace rows."""

from collections.abc import Iterable, Mapping, Sequence

from tieout.core.results import Result
from tieout.core.serial import plain
from tieout.store.bodies import encode
from tieout.store.decisions import Correction, base_key


def as_misread(result: Result, field: str) -> str:
    return encode(plain(result.value_at(field))).decode()


def read_from(result: Result, field: str) -> list[str]:
    """The files that a field was read from, the likeliest first."""
    return [evidence.source for evidence in result.evidence.get(field, ())] or list(result.sources)


def followed(
    correction: Correction, uncorrected: Iterable[Result], numbers: Mapping[str, int]
) -> Correction:
    """The correction for the copy that its file gives, or for a newer export that errs alike.

    `numbers` are those of the group's files, by name. With neither, the correction lapses.
    """
    copies = [r for r in uncorrected if base_key(r.key) == base_key(correction.key)]
    copies.sort(key=lambda result: result.key != correction.key)

    def files(result: Result) -> Sequence[int]:
        return [numbers[name] for name in read_from(result, correction.field) if name in numbers]

    for result in copies:
        if correction.file in files(result):
            return correction._replace(key=result.key, lapsed=False)
    for result in copies:
        if files(result) and as_misread(result, correction.field) == correction.misread:
            return correction._replace(file=files(result)[0], key=result.key, lapsed=False)
    return correction._replace(lapsed=True)
