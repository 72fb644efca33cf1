"""Many results for the terminal: a line or two each, most urgent first."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from textwrap import wrap
from typing import NamedTuple

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from tieout.core.results import STATUSES, Result, Status, urgency
from tieout.core.rulebooks import INVENTED_NOTICE
from tieout.core.words import listed
from tieout.report.about import RunInfo
from tieout.report.display import safe, shortened, totals
from tieout.report.terminal import STATUS_STYLES, print_heading, print_lines, print_section, text
from tieout.report.worksheet import print_worksheet

_STATUS_WIDTH = max(map(len, STATUSES))
_WIDEST_ID = 18
_NARROWEST_OUTCOME = 20
_LIST_ROWS, _LIST_COLUMNS = 20, 7
_DIM = Style(dim=True)


class _QueueLine(NamedTuple):
    """What the queue prints of one result. `detail` is its first open question."""

    status: Status
    kind: str
    id: str
    headline: str
    detail: str
    confidential: bool


def print_results(
    console: Console, results: Iterable[Result], about: RunInfo, wanted: Sequence[str] = ()
) -> None:
    """Prints one result as a worksheet, and several as a queue. `wanted` picks worksheets."""
    entries = []
    in_full: list[Result] = []
    invented: dict[str, None] = {}
    names = {name.casefold() for name in wanted}
    first = None
    for result in results:
        first = first or result
        entries.append(((result.confidential, *urgency(result)), _queue_line(result)))
        if names and names & _names_of(result):
            in_full.append(result)
        if result.rulebook and result.rulebook.invented:
            invented[result.rulebook.name] = None
    if first and len(entries) == 1:
        in_full = [first]
    for number, result in enumerate(sorted(in_full, key=urgency)):
        console.line(2 if number else 0)
        print_worksheet(console, result)
    if in_full:
        return
    entries.sort(key=lambda pair: pair[0])
    _print_queue(console, [entry for _, entry in entries], about)
    if invented:
        notice = f"Rulebook {listed(invented)}. {INVENTED_NOTICE}"
        if len(invented) > 1:
            notice = f"The rulebooks {listed(invented)} are invented and are no authority."
        print_lines(console, text(notice, "dim"))
    if entries:
        missed = f"No result has the ID {listed(wanted, 'or')}. " if wanted else ""
        hint = "Add --show ID, or --show all, to see the worksheets."
        print_lines(console, text(missed + hint, "dim"))


def _names_of(result: Result) -> set[str | None]:
    """The names by which `--show` finds a result, including each word of its id."""
    id = result.id.casefold()
    return {"all", result.kind, result.key.casefold(), id, *id.split()}


def _queue_line(result: Result) -> _QueueLine:
    headline, detail = result.error or result.headline, ""
    if result.alternatives:
        other = result.alternatives[0]
        detail = f"? {other.question.note if other.question else other.meaning}"
    return _QueueLine(
        status=result.status,
        kind=(result.kind or "file").replace("_", " "),
        id=safe(result.id),
        headline=safe(headline),
        detail=safe(detail),
        confidential=result.confidential,
    )


def _print_queue(console: Console, entries: Sequence[_QueueLine], about: RunInfo) -> None:
    kind_width = max([4, *(len(entry.kind) for entry in entries)])
    # A long id takes a line of its own, and does not narrow every outcome.
    id_width = max([2, *(len(entry.id) for entry in entries if len(entry.id) <= _WIDEST_ID)])
    counts: dict[Status, int] = dict.fromkeys(STATUSES, 0)
    for confidential, group in groupby(entries, lambda entry: entry.confidential):
        if confidential:
            print_heading(console, "Confidential: patterns to review. They decide nothing.")
        heading = f"{'STATUS':{_STATUS_WIDTH}} {'KIND':{kind_width}} {'ID':{id_width}}  OUTCOME"
        console.print(heading, style="dim")
        segments = []
        for entry in group:
            counts[entry.status] += not confidential
            segments += _segments(entry, kind_width, id_width, console.width)
        console.print(Segments(segments), end="", soft_wrap=True)
    for section in about.summary:
        print_section(console, shortened(section, _LIST_ROWS, _LIST_COLUMNS))
    console.line(1 if entries else 0)
    print_lines(console, text(f"{totals(counts)}.", "bold"))


def _segments(entry: _QueueLine, kind_width: int, id_width: int, width: int) -> list[Segment]:
    left = _STATUS_WIDTH + 1 + kind_width + 1
    room = max(width - left - id_width - 2, _NARROWEST_OUTCOME)
    margin = "\n" + " " * (left + id_width + 2)
    lines = [entry.headline] if len(entry.headline) <= room else _wrapped(entry.headline, room)
    label = entry.id
    if len(label) > width - left:
        label = ("\n" + " " * left).join(_wrapped(label, width - left))
    segments = [
        Segment(entry.status.ljust(_STATUS_WIDTH + 1), Style.parse(STATUS_STYLES[entry.status])),
        Segment(entry.kind.ljust(kind_width + 1)),
        # An id is never cut: it is what --show takes.
        Segment(label.ljust(id_width + 2) if len(label) <= id_width else label + margin),
        Segment(margin.join(lines)),
    ]
    if entry.detail:
        detail = [entry.detail] if len(entry.detail) <= room else _wrapped(entry.detail, room, 3)
        segments += [Segment(margin), Segment(margin.join(detail), _DIM)]
    return [*segments, Segment("\n")]


def _wrapped(content: str, width: int, most: int | None = None) -> list[str]:
    return wrap(content, width, break_on_hyphens=False, max_lines=most, placeholder=" ...")
