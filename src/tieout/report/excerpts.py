"""The parts of its sources that a result cites, laid out for the HTML report."""

import base64
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tieout.core.evidence import Box, Evidence, place_of
from tieout.core.results import Result
from tieout.report.about import SourceFinder
from tieout.report.display import all_evidence, safe

# A text up to this long is shown whole. Of a table, only the cited rows are: the rest are other
# people's.
_WHOLE_UP_TO = 150
_LONGEST_LINE = 300
_MOST_PICTURES = 80


class ExcerptLine(NamedTuple):
    """One line of an excerpt. `anchor` is set on a cited line."""

    number: int | None
    text: str
    anchor: str | None = None
    after_gap: bool = False


class Excerpt(NamedTuple):
    """The cited lines of one source, or one page with its cited boxes."""

    title: str
    lines: Sequence[ExcerptLine]
    picture: str | None = None
    boxes: Sequence[tuple[str, Box, str]] = ()


class Excerpts:
    """Cuts the excerpts of a report, and gives each cited line a unique anchor.

    `owner` is the number of the result in the report.
    """

    def __init__(self, originals: SourceFinder | None) -> None:
        self._originals = originals
        self._pictures = 0
        self._anchors: dict[object, str] = {}

    def anchor(self, owner: int, evidence: Evidence) -> str:
        return self._anchors.setdefault((owner, evidence.spot), f"q{len(self._anchors)}")

    def at_issue(self, owner: int, result: Result) -> set[str]:
        """The anchors of what an action finding or an open question cites."""
        cited = [finding.evidence for finding in result.findings if finding.severity == "action"]
        cited += [other.question.evidence for other in result.alternatives if other.question]
        return {self.anchor(owner, evidence) for group in cited for evidence in group}

    def of(self, owner: int, result: Result) -> list[Excerpt]:
        cited = all_evidence(result)
        excerpts = []
        for (source, sheet, page), group in groupby(cited, lambda e: (e.source, e.sheet, e.page)):
            marked = {self.anchor(owner, evidence): evidence for evidence in group}
            title = place_of(source, page=page, sheet=sheet)
            if page is None:
                excerpts.append(Excerpt(title, self._lines(source, sheet, marked)))
            elif picture := self._picture(source, page):
                boxes = [(anchor, e.box, e.quote) for anchor, e in marked.items() if e.box]
                excerpts.append(Excerpt(title=title, lines=(), picture=picture, boxes=boxes))
            else:
                excerpts.append(Excerpt(title, _quoted(marked)))
        return excerpts

    def _lines(
        self, source: str, sheet: str | None, marked: dict[str, Evidence]
    ) -> list[ExcerptLine]:
        view = self._originals.lines(source, sheet) if self._originals else None
        anchors = {evidence.line: anchor for anchor, evidence in marked.items() if evidence.line}
        if view is None or not anchors or max(anchors) > len(view.lines):
            return _quoted(marked)
        if view.table:
            numbers = sorted({*view.table.grid.heading_lines[-1:], *anchors})
        elif len(view.lines) <= _WHOLE_UP_TO and max(map(len, view.lines)) <= _LONGEST_LINE:
            numbers = list(range(1, len(view.lines) + 1))
        else:
            return _quoted(marked)
        return [
            ExcerptLine(
                number=number,
                text=safe(view.line(number).expandtabs()),
                anchor=anchors.get(number),
                after_gap=number > last + 1,
            )
            for last, number in zip([numbers[0], *numbers], numbers, strict=False)
        ]

    def _picture(self, source: str, page: int) -> str | None:
        if self._originals is None or self._pictures >= _MOST_PICTURES:
            return None
        if (data := self._originals.picture(source, page)) is None:
            return None
        self._pictures += 1
        kind = "png" if data.startswith(b"\x89PNG") else "jpeg"
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _quoted(marked: dict[str, Evidence]) -> list[ExcerptLine]:
    return [
        ExcerptLine(evidence.line, safe(evidence.quote), anchor)
        for anchor, evidence in marked.items()
    ]
