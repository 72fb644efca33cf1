"""What the user must know of how a log was read."""

from collections import Counter
from collections.abc import Iterator

from tieout.checks.contract import Notice
from tieout.checks.filing.read.log import Log
from tieout.checks.filing.records import Doubt
from tieout.core.words import counted, some_of


def log_notices(log: Log) -> Iterator[Notice]:
    """What was assumed or is in doubt about a log's rows."""
    source = log.table.place()
    if not log.says_tender:
        yield Notice(f"{source} has no tender column, so its types alone say what is cash.")
    if log.ragged:
        used = sum(log.ragged.values())
        lines = (str(log.table.cite(row).line) for row in log.ragged)
        yield Notice(
            f"{source} has {counted(len(log.ragged), 'ragged row')}, with too few or too many "
            f"cells (line {some_of(lines)}). {used:,} could be used, since "
            "the cells that matter are plainly in place.",
            warning=True,
        )
    doubts: Counter[Doubt] = Counter()
    is_doubted = any(kind.treatment.doubt for kind in log.distinct_kinds)
    for kind, rows in Counter(log.kinds if is_doubted else ()).items():
        if kind.treatment.doubt and not (kind.undoes == "surely" and log.undoes):
            doubts[kind.treatment.doubt] += rows
    if doubts:
        names = (
            f"{doubt.subject} ({counted(rows, 'row')})" for doubt, rows in doubts.most_common()
        )
        yield Notice(
            f"{source}: it is not known how to count {some_of(names)}. Each is a question where it "
            "could matter; --map settles a type or a tender for every row.",
            warning=True,
        )
