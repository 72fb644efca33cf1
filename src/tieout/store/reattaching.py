"""Keeps each correction attached to its result, when new files move keys or replace rows."""

from collections.abc import Iterable, Mapping, Sequence

from tieout.core.results import Result
from tieout.core.serial import plain
from tieout.store.bodies import encode
from tieout.store.decisions import Correction, base_key


def as_misread(result: Result, field: str) -> str:
    """A field's value in the form that `Correction.misread` holds."""
    return encode(plain(result.value_at(field))).decode()


def read_from(result: Result, field: str) -> list[str]:
    """The files that a field was read from, the likeliest first."""
    return [evidence.source for evidence in result.evidence.get(field, ())] or list(result.sources)


def reattached(
    correction: Correction, uncorrected: Iterable[Result], numbers: Mapping[str, int]
) -> Correction:
    """The correction, moved to the copy of its result that it now belongs to, or else lapsed.

    That is the copy that its own file gives, or one from a newer export that is misread in the same
    way. `numbers` are those of the group's files, by name.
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
