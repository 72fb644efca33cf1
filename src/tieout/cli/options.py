"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tieout.core.names import NameMap, load_map
from tieout.pipeline.options import Options, parse_settings

Paths = Annotated[
    list[str], Argument(metavar="PATH...", help="Files, folders and .zip archives, in any mix.")
]
Rulebooks = Annotated[
    list[str] | None,
    Option("--rulebook", metavar="NAME|FILE", help="The rulebook to use; one for each check."),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="CHECK.KEY=VALUE", help="Override one rulebook setting for this run."),
]
ReaderName = Annotated[
    str, Option("--reader", metavar="local|keyword|llm", help="What reads the free-text notes.")
]
AsAt = Annotated[
    str | None,
    Option("--as-at", metavar="DATE", help="The day to judge on, where the input states none."),
]
Covers = Annotated[
    str | None, Option("--covers", metavar="FROM..TO", help="The period that the exports cover.")
]
MapFile = Annotated[
    Path | None,
    Option("--map", metavar="FILE", help="Your own names for columns, codes and earnings."),
]
DateOrder = Annotated[
    str | None,
    Option("--date-order", metavar="dmy|mdy", help="For a file that does not settle it itself."),
]
DecimalMark = Annotated[
    str | None,
    Option("--decimal-mark", metavar=".|,", help="For a file that does not settle it itself."),
]
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="For text in another code page than Windows-1252."),
]
Passwords = Annotated[
    list[str] | None,
    Option(
        "--password",
        metavar="TEXT",
        envvar="TIEOUT_PDF_PASSWORD",
        help="Opens locked PDFs; repeatable.",
    ),
]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", metavar="N", help="Processes that read files. [default: one a core]"),
]


def options_from(
    rulebook: list[str] | None,
    settings: list[str] | None,
    as_at: str | None,
    covers: str | None,
    map_file: Path | None,
    date_order: str | None,
    decimal_mark: str | None,
    password: list[str] | None,
) -> Options:
    """The options that say how to read and judge the files."""
    return Options(
        rulebooks=rulebook or (),
        settings=parse_settings(settings or ()),
        names=names_from(map_file),
        as_at=as_at,
        covers=covers,
        date_order=date_order,
        decimal_mark=decimal_mark,
        passwords=tuple(password or ()),
    )


def names_from(path: Path | None) -> NameMap:
    return load_map(path) if path else NameMap()
