"""How each file was read, for the terminal."""

from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tieout.core.evidence import place_of
from tieout.core.words import counted, runs_of, some_of
from tieout.report.terminal import print_lines
from tieout.report.terminal import text as plain
from tieout.tables.account import PARTS, FileAccount

_LONGEST_SAMPLE = 24


def print_accounts(console: Console, accounts: Iterable[FileAccount]) -> None:
    for account in accounts:
        read_as = (account.read_as or "not read").replace("_", " ")
        title = plain(place_of(account.source, sheet=account.sheet), "bold")
        print_lines(console, title + plain(f": {read_as}", "" if account.read_as else "yellow"))
        parts: list[Text | Table] = [plain(account.remark)] if account.remark else []
        parts += [_columns(account), *_rows(account)] if account.columns else []
        parts += _pages(account) + _totals(account)
        parts += [plain(f"Question: {doubt}", "yellow") for doubt in account.doubts]
        print_lines(console, *parts, indent=2)
        console.print()


def _columns(account: FileAccount) -> Table:
    table = Table("Column", "Read as", "Why", "Values", box=None, pad_edge=False)
    for column in account.columns:
        samples = "; ".join(sample[:_LONGEST_SAMPLE] for sample in column.samples)
        cells = column.heading or "(no heading)", column.meaning or "-", column.why
        table.add_row(*map(plain, cells), plain(samples, "dim"))
    return table


def _rows(account: FileAccount) -> list[Text]:
    unit = "line" if account.sheet is None else "row"
    lines = [plain(f"{counted(account.rows, 'row')}: {account.counts['used']:,} used")]
    for fate, numbers in sorted(account.fates.items(), key=lambda item: PARTS.index(item[0].part)):
        where = f"{unit}{'s' * (len(numbers) > 1)} {some_of(runs_of(numbers))}"
        text = f"  {len(numbers):,} {fate.part.replace('_', ' ')}: {fate.rule} ({where})"
        lines.append(plain(text, "yellow" if fate.part in ("unread", "unassigned") else ""))
    return lines


def _pages(account: FileAccount) -> list[Text]:
    lines = []
    for read_as in dict.fromkeys(account.pages.values()):
        numbers = [number for number, kind in account.pages.items() if kind == read_as]
        text = (
            f"Page{'s' * (len(numbers) > 1)} {some_of(runs_of(numbers))}: {read_as or 'not read'}"
        )
        lines.append(plain(text.replace("_", " "), "" if read_as else "yellow"))
    return lines


def _totals(account: FileAccount) -> list[Text]:
    agreeing = sum(total.agrees for total in account.totals)
    text = f"{agreeing:,} of {counted(len(account.totals), 'printed total')} tie out"
    return [plain(text)] if account.totals else []
