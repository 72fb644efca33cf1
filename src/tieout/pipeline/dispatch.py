"""Decides where each file is parsed, and gives back what was parsed in the order of the files."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from typing import NamedTuple

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.intake.documents import is_paged
from tieout.intake.sources import Source, unpack
from tieout.pipeline.options import Options
from tieout.pipeline.parsing import FileToParse, Parsed, Parser, failed
from tieout.pipeline.resume import PageStore, file_digest
from tieout.pipeline.sharing import Workers, finished, has_helpers
from tieout.pipeline.workers import WorkerLost

# Starting a worker costs about as much as parsing this many text files.
_FILES_WORTH_A_WORKER = 2000
_FILES_IN_A_BATCH = 200
# A large table is quicker to open here than to send back from a worker.
_LARGE = 4 * limits.MEGABYTE

_Parsing = Workers[Sequence[FileToParse], list[Parsed]]


class _Batch(NamedTuple):
    """Files that are parsed together, with the count of sources that are done once they are."""

    sources_done: int
    jobs: Sequence[FileToParse] = ()
    digest: str | None = None
    """For a file with pages, the key under which what OCR reads is kept."""


def parse_sources(
    sources: Sequence[Source], parser: Parser, options: Options, store: PageStore
) -> Iterator[tuple[int, Parsed]]:
    """Each file parsed, with how many of the sources are done."""
    with closing(Workers(parser.parse_all, options)) as workers:
        for batch, future in workers.in_order(_started(sources, parser, options, store, workers)):
            for parsed in _outcome(future, batch.jobs, workers):
                if batch.digest and parsed.pages:
                    store.put(batch.digest, parsed.pages)
                yield batch.sources_done, parsed


def _started(
    sources: Sequence[Source], parser: Parser, options: Options, store: PageStore, workers: _Parsing
) -> Iterator[tuple[_Batch, "Future[list[Parsed]]"]]:
    """Starts each batch: in an isolated worker, in a shared one, or at once in this process."""
    files = 0
    for done, jobs in _batches(sources):
        if isinstance(jobs, Parsed):
            yield _Batch(done), finished([jobs])
            continue
        files, first, digest = files + len(jobs), jobs[0], None
        if is_paged(first.data):
            digest = file_digest(first.data)
            jobs = [first._replace(pages=store.get(digest))]
        known = max(files, len(sources))
        is_alone = options.jobs == 1 or (known == 1 and first.named)
        is_many = options.cluster or (known >= _FILES_WORTH_A_WORKER and has_helpers(options))
        if _is_heavy(first.data) and (options.cluster or options.isolate or not is_alone):
            future = workers.isolated(jobs)
        elif is_many and not _is_heavy(first.data) and len(first.data) <= _LARGE:
            future = workers.shared(jobs, parser.parse_all)
        else:
            future, jobs = finished(parser.parse_all(jobs)), []
        del first  # A large file's bytes must not outlive its parsing.
        yield _Batch(done, jobs, digest), future


def _outcome(
    future: "Future[list[Parsed]]", jobs: Sequence[FileToParse], workers: _Parsing
) -> list[Parsed]:
    """A batch's parsed files. If its worker died, each is tried alone to find the one at fault."""
    try:
        return future.result()
    except WorkerLost as lost:
        if len(jobs) > 1 or not (lost.timed_out or _is_heavy(jobs[0].data)):
            return [parsed for job in jobs for parsed in _retried(job, workers)]
        return [lost_file(jobs[0].name, lost)]


def _retried(job: FileToParse, workers: _Parsing) -> list[Parsed]:
    try:
        return workers.isolated([job]).result()
    except WorkerLost as lost:
        return [lost_file(job.name, lost)]


def lost_file(name: str, lost: WorkerLost) -> Parsed:
    """The unreadable result for a file whose worker died or ran out of time."""
    slow = f"reading it took more than the limit of {limits.SECONDS_PER_FILE} seconds"
    cause = slow if lost.timed_out else "the process that was reading it stopped"
    return failed(name, Unreadable(name, cause, "Save or export it again, in smaller parts"))


def _is_heavy(data: bytes) -> bool:
    """Whether it is a PDF, picture or workbook: slow, and opened by native code that can crash."""
    return is_paged(data) or data.startswith((b"PK", b"\xd0\xcf"))


def _batches(sources: Iterable[Source]) -> Iterator[tuple[int, list[FileToParse] | Parsed]]:
    """The files in batches, each with the count of sources done. Only small text files share one.

    A file that cannot be unpacked comes already `Parsed`, as its unreadable result.
    """
    batch: list[FileToParse] = []
    done = size = 0
    for done, source in enumerate(sources, 1):
        for member, data in unpack(source):
            alone = isinstance(data, Unreadable) or len(data) > _LARGE or _is_heavy(data)
            if batch and (alone or len(batch) == _FILES_IN_A_BATCH or size > _LARGE):
                yield done - 1, batch
                batch, size = [], 0
            if isinstance(data, Unreadable):
                yield done, failed(member.name, data)
            elif alone:
                yield done, [FileToParse(member.name, data, member.named)]
            else:
                batch.append(FileToParse(member.name, data, member.named))
                size += len(data)
    if batch:
        yield done, batch
