"""The step after parsing: all tables are identified together, and offered to their checks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from tieout.checks import all_checks
from tieout.checks.contract import Notice
from tieout.core.errors import Unreadable
from tieout.core.results import Result
from tieout.pipeline.parsing import Item, Parsed, Parser, as_unreadable, file_result, not_ours
from tieout.tables import Table
from tieout.tables.identifying import identify, refusal


def settled(files: Iterable[Parsed], parser: Parser) -> Iterator[Parsed]:
    """Each parsed file, with its tables identified.

    A file with no table passes at once. The others wait until every file is open.
    """
    held = []
    for parsed in files:
        if parsed.tables:
            held.append(parsed)
        else:
            yield parsed
    opened = [table for parsed in held for table in parsed.tables]
    by_source = groupby(identify(opened, parser.intake), key=lambda table: table.source)
    for parsed, (_, tables) in zip(held, by_source, strict=True):
        yield _offered(parsed, list(tables), parser)


def _offered(parsed: Parsed, tables: Sequence[Table], parser: Parser) -> Parsed:
    items = list(parsed.items)
    passed_over = []
    for table in tables:
        if own := _items_of(table, parser):
            items += own
        else:
            passed_over.append(table.place())
    if all(isinstance(item, Notice) for _, item in items):
        items.append((None, not_ours(parsed.name, parsed.named)))
    else:
        items += [
            (None, Notice(f"{place} is no table that tieout knows.")) for place in passed_over
        ]
    return parsed._replace(items=items, tables=tuple(tables))


def _items_of(table: Table, parser: Parser) -> list[Item]:
    if error := refusal(table):
        return [(None, _refused(table, error, None))]
    for check in all_checks().values():
        if table.spec in check.tables:
            try:
                return [(check.name, item) for item in check.parse(table, parser.context) or ()]
            except Exception as error:
                return [(None, _refused(table, as_unreadable(error, table.place()), check.name))]
    return []


def _refused(table: Table, error: Unreadable, check: str | None) -> Result:
    table.refusal = error.cause
    return file_result(table.source, error, check)
