"""Writes results for people and for programs. No format takes a document's text for markup."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple

from tieout.core.results import Result
from tieout.report.about import RunInfo

__all__ = ["FILE_FORMATS", "RunInfo", "Writer", "write_report", "writer_of"]


class Writer(NamedTuple):
    """The functions that write one format. All but JSON Lines put the most urgent first."""

    write: Callable[[Iterable[Any], BinaryIO, RunInfo], None]
    render: Callable[[Result], Any] | None = None
    """Gives what `write` takes, and may run in a worker. Without it, `write` takes results."""


# Each format's library is imported only when that format is asked for.
_WRITERS = {
    "json": ("json_files", "write_json", "ranked_json"),
    "jsonl": ("json_files", "write_json_lines", "json_line"),
    "csv": ("csv_file", "write_csv", "csv_row"),
    "xlsx": ("workbook", "write_workbook", None),
    "html": ("html_file", "write_html", None),
}
FILE_FORMATS = tuple(_WRITERS)


def writer_of(format: str) -> Writer:
    name, write, render = _WRITERS[format]
    module = import_module(f"{__name__}.{name}")
    return Writer(write=getattr(module, write), render=getattr(module, render) if render else None)


def write_report(format: str, results: Iterable[Result], stream: BinaryIO, about: RunInfo) -> None:
    write, render = writer_of(format)
    write(map(render, results) if render else results, stream, about)
