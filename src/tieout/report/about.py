"""What a report says beyond its results."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tieout.checks.contract import Notice
from tieout.core.results import Section
from tieout.pipeline.views import LineView


class SourceFinder(Protocol):
    """Gives a report the lines and pages of the sources that it cites."""

    def lines(self, source: str, sheet: str | None) -> LineView | None: ...

    def picture(self, source: str, number: int) -> bytes | None: ...


class RunInfo(NamedTuple):
    """What a report says of its run.

    `notices` and `summary` are read after the last result, so a run may still be filling them.
    Without `originals`, the HTML report shows the quotations alone.
    """

    notices: Sequence[Notice] = ()
    summary: Sequence[Section] = ()
    originals: SourceFinder | None = None
    for_excel: bool = True
    """Mark a CSV that is not plain ASCII as UTF-8, which Excel would not otherwise assume."""
