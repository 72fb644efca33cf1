"""The step after parsing: all tables are identified together, and offered to their checks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import PurePath

from tieout.checks import all_checks
from tieout.checks.contract import Notice
from tieout.core.errors import Unreadable
from tieout.core.results import Result
from tieout.pipeline.collector import lasting
from tieout.pipeline.parsing import (
    Item,
    Parsed,
    Parser,
    as_unreadable,
    file_result,
    not_ours,
    skipped,
)
from tieout.tables import Table
from tieout.tables.identifying import identify, refusal
from tieout.tables.legends import Legend, legends_in, spelt_out


def settled(files: Iterable[Parsed], parser: Parser) -> Iterator[Parsed]:
    """Each parsed file, with its tables identified.

    A file with no table or key passes at once. The others wait until every file is open.
    """
    held: list[Parsed] = []
    for parsed in files:
        if parsed.tables or parsed.key:
            held.append(parsed)
        else:
            yield parsed
    held = _with_keys_applied(held)
    yield from (parsed for parsed in held if not parsed.tables)
    held = [parsed for parsed in held if parsed.tables]
    opened = [table for parsed in held for table in parsed.tables]
    with lasting():
        identified = identify(opened, parser.intake)
    by_source = groupby(identified, key=lambda table: table.source)
    for parsed, (_, tables) in zip(held, by_source, strict=True):
        yield _offered(parsed, list(tables), parser)


def _with_keys_applied(files: Sequence[Parsed]) -> list[Parsed]:
    """Give a table the one key in its folder that fits it.

    Systems give one code different meanings, so a key that fits two layouts is given to neither.
    """
    tables = [t for f in files for t in f.tables if t.match.complete and not t.grid.legends]
    fitting: dict[Table, list[tuple[str, list[Legend]]]] = {}
    disputed: set[Table] = set()
    for name, key in ((parsed.name, parsed.key) for parsed in files if parsed.key):
        own = {
            table: legends
            for table in tables
            if PurePath(table.source).parent == PurePath(name).parent
            if (legends := legends_in(key, table.headings))
            if (said := spelt_out(legends, table.grid.fields, table.match, table.names))
            if any(any(columns.values()) for columns in said.values())
        }
        disputed.update(own if len({table.headings for table in own}) > 1 else ())
        for table, legends in own.items():
            fitting.setdefault(table, []).append((name, legends))
    used = set()
    for table, ((name, legends), *others) in fitting.items():
        if not others and table not in disputed:
            table.grid.legends = legends
            used.add(name)
    return [_as_key(parsed) if parsed.name in used else parsed for parsed in files]


def _as_key(parsed: Parsed) -> Parsed:
    result = skipped(parsed.name, "Taken as a key to codes")
    return parsed._replace(items=[(None, result)], tables=(), unknown_lines=())


def _offered(parsed: Parsed, tables: Sequence[Table], parser: Parser) -> Parsed:
    """The parsed file, with what the checks make of its identified tables."""
    items = list(parsed.items)
    passed_over = []
    for table in tables:
        if own := _items_of(table, parser):
            items += own
        else:
            passed_over.append(table)
    if all(isinstance(item, Notice) for _, item in items):
        result = not_ours(parsed.name, parsed.named)
        if all(table.needless for table in tables):
            result = skipped(parsed.name, f"Skipped: {tables[0].needless}")
        items.append((None, result))
    else:
        for table in passed_over:
            what = f"skipped: {table.needless}" if table.needless else "no table that tieout knows"
            items.append((None, Notice(f"{table.place()} is {what}.")))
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
