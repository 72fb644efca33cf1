"""The console, and the pieces that the worksheet and the queue share.

Document text reaches Rich only as `Text`, after `safe`: never as markup.
"""

import re
import sys
from collections.abc import Sequence
from itertools import zip_longest
from typing import IO

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from tieout.core.results import Section, Status
from tieout.report.display import figure_columns, safe, show

STATUS_STYLES: dict[Status, str] = {
    "unreadable": "bold red",
    "undecided": "bold magenta",
    "attention": "bold yellow",
    "clear": "green",
    "skipped": "dim",
}
_PLAIN_WIDTH = 80
_WIDEST = 120
_INDENT = 2
_GAP = 2
_UNDERLINED = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def open_console(stream: IO[str] | None = None) -> Console:
    """A console: in colour on a terminal, or plain and 80 columns wide when piped."""
    console = Console(file=stream or sys.stdout, markup=False, highlight=False, emoji=False)
    console.width = min(console.width, _WIDEST) if console.is_terminal else _PLAIN_WIDTH
    return console


def text(content: str, style: str = "") -> Text:
    return Text(safe(content), style, overflow="fold")


def print_lines(console: Console, *parts: RenderableType, indent: int = 0) -> None:
    """Print without the spaces that Rich pads lines with."""
    for part in parts:
        for segments in console.render_lines(Padding(part, (0, 0, 0, indent)), pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            console.print(line, soft_wrap=True)


def print_heading(console: Console, title: str) -> None:
    console.print()
    print_lines(console, text(title, "bold"))


def print_section(console: Console, section: Section) -> None:
    print_heading(console, section.title)
    if section.rows:
        print_lines(console, _table(section, console.width - _INDENT), indent=_INDENT)
    if section.note:
        print_lines(console, text(section.note, "dim"), indent=_INDENT)


def _table(section: Section, width: int) -> Table:
    rows = [["" if cell is None else show(cell) for cell in row.cells] for row in section.rows]
    columns = list(zip_longest(map(safe, section.columns), *rows, fillvalue=""))
    widths = _widths(columns, width - _GAP * (len(columns) - 1))
    table = Table(box=_UNDERLINED, show_edge=False, pad_edge=False, padding=(0, _GAP - 1, 0, 0))
    table.header_style = table.border_style = "dim"
    for name, room, figures in zip(section.columns, widths, figure_columns(section), strict=False):
        justify: JustifyMethod = "right" if figures else "left"
        table.add_column(text(name), justify=justify, overflow="fold", width=room)
    for row in rows:
        table.add_row(*(_cell(cell, room) for cell, room in zip(row, widths, strict=False)))
    return table


def _widths(columns: Sequence[Sequence[str]], room: int) -> list[int]:
    """Column widths that fit the room. Prose wraps first, then codes, and ids and amounts last."""
    widths = [max(map(cell_len, column)) or 1 for column in columns]
    for breaks in (r"\s", r"\s|(?<=_)", ""):
        least = [
            max(cell_len(p) for c in column for p in re.split(breaks, c)) for column in columns
        ]
        while sum(widths) > room:
            slack = [at for at, width in enumerate(widths) if width > max(least[at], 1)]
            if not slack:
                break
            widths[max(slack, key=widths.__getitem__)] -= 1
    return widths


def _cell(content: str, width: int) -> Text:
    """A cell's text. A code that is too wide is broken at its underscores."""
    if len(content) <= width or " " in content or "_" not in content:
        return text(content)
    lines = [""]
    for part in re.split(r"(?<=_)", content):
        if lines[-1] and len(lines[-1] + part) > width:
            lines.append("")
        lines[-1] += part
    return Text("\n").join(map(text, lines))
