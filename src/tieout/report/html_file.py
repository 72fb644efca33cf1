"""One self-contained page: the queue, each worksheet, and the cited lines marked. No script."""

import pickle
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import BinaryIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from tieout.core.results import STATUSES, Result, Status
from tieout.core.rulebooks import INVENTED_NOTICE
from tieout.report import display
from tieout.report.about import RunInfo
from tieout.report.excerpts import Excerpts
from tieout.report.spool import Rank, by_rank, rank_of
from tieout.version import __version__

# A browser stays quick up to about here. The page says when there is more.
_WORKSHEETS = 500
_QUEUE_ROWS = 5000


def write_html(results: Iterable[Result], stream: BinaryIO, about: RunInfo) -> None:
    counts: Counter[Status] = Counter()
    total = 0

    def render(result: Result) -> tuple[Rank, bytes]:
        nonlocal total
        total += 1
        counts[result.status] += not result.confidential
        return rank_of(result), pickle.dumps(result)

    with by_rank(map(render, results)) as spooled:
        shown: list[Result] = [pickle.loads(item) for item in islice(spooled, _QUEUE_ROWS)]
    page = templates_of("tieout.report").get_template("report.html")
    for part in page.generate(
        results=shown,
        total=total,
        worksheets=_WORKSHEETS,
        counts={status: counts[status] for status in STATUSES if counts[status]},
        about=about,
        excerpts=Excerpts(about.originals),
    ):
        stream.write(part.encode(errors="replace"))


def templates_of(package: str) -> Environment:
    """The templates of the report or the desk. Every text is escaped and made `safe`."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: display.safe(value) if type(value) is str else value,
    )
    environment.globals |= {
        "display": display,
        "invented_notice": INVENTED_NOTICE,
        "tieout_version": __version__,
    }
    return environment
