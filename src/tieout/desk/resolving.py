"""Earlier results that a batch settles by no longer reporting them.

Absence alone proves nothing, since an export may cover other days or other accounts. A result is
settled only when the very thing that it was about has been checked again.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate

from sqlalchemy import select

from tieout.core.results import Finding, Result
from tieout.desk.running import StoredBatch
from tieout.pipeline.reopen import Originals
from tieout.pipeline.run import Run
from tieout.report.display import all_evidence
from tieout.store.database import in_slices
from tieout.store.queue import Kept, matching, tagged, with_results
from tieout.store.results import source_tag
from tieout.store.schema import results

_SETTLED = "no_longer_reported"


def no_longer_reported(batch: StoredBatch, run: Run) -> Iterator[Result]:
    """A clear result in the place of each earlier one that this finished run settles."""
    names = {source_tag(name): name for name in batch.digests}
    checked = _checked_whole(batch)
    originals = Originals(run)

    @cache
    def lines(tag: str, sheet: str | None) -> set[str]:
        view = originals.lines(names[tag], sheet)
        return {view.line(n + 1).strip() for n in range(len(view.lines))} if view else set()

    def rechecked(result: Result) -> bool:
        quoted = all_evidence(result)
        return (
            result.check in checked
            and (batch.batch.recipe.patterns or not result.confidential)
            and names.keys() >= {*map(source_tag, result.sources)}
            and bool(quoted)
            and all(e.page is None and source_tag(e.source) in names for e in quoted)
            and all(e.quote in lines(source_tag(e.source), e.sheet) for e in quoted)
        )

    opened = _with_archives(batch.digests)
    for _, result in _earlier(batch, sorted({*map(source_tag, opened)})):
        if result.key.startswith("file:"):
            if opened.issuperset(result.sources):
                yield settled(result, "A later batch read the file of this name.")
        elif rechecked(result):
            yield settled(
                result, "A later batch held every line behind this, and did not report it."
            )


def settled(result: Result, reason: str) -> Result:
    return Result(
        check=result.check,
        kind=result.kind,
        id=result.id,
        key=result.key,
        sources=(),
        headline="No longer reported",
        findings=(Finding(_SETTLED, None, "info", reason),),
        confidential=result.confidential,
    )


def is_settled(result: Result) -> bool:
    return any(finding.code == _SETTLED for finding in result.findings)


def _with_archives(names: Iterable[str]) -> set[str]:
    """A sound archive is stored as its members, so its own name is only the start of theirs."""
    return {start for name in names for start in accumulate(name.split("/"), "{}/{}".format)}


def _checked_whole(batch: StoredBatch) -> set[str]:
    """The checks that gave results in this batch, and could read all that they were given."""
    query = select(results.c.check_name, results.c.status).where(results.c.batch == batch.number)
    with batch.store.reading() as connection:
        found = connection.execute(query.distinct()).all()
    return {check for check, _ in found} - {c for c, status in found if status == "unreadable"}


def _earlier(batch: StoredBatch, names: list[str]) -> Iterator[Kept]:
    """Other batches' results that are not clear, and came from files of these names."""
    unsettled = (results.c.batch != batch.number, results.c.status != "clear")
    with batch.store.reading() as connection:
        numbers = {
            row.number
            for some in in_slices(names)
            for row in matching(connection, tagged("source", some), *unsettled)
        }
    for some in in_slices(sorted(numbers)):
        with batch.store.reading() as connection:
            rows = matching(connection, results.c.number.in_(some), *unsettled)
            found = with_results(connection, rows)
        yield from found
