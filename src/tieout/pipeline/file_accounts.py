"""Says how each file of a run was read: in full for `tieout inspect`, and in brief for a run."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from tieout.checks import all_checks
from tieout.checks.contract import Described, Notice
from tieout.core.cases import Case
from tieout.core.masking import mask_text
from tieout.core.results import Result
from tieout.core.words import counted, listed, some_of
from tieout.pipeline.parsing import Parsed
from tieout.tables import Table
from tieout.tables.account import FileAccount, Part
from tieout.tables.accounting import account_of
from tieout.tables.doubts import doubts_of

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_RULES_NAMED = 3


def accounts_of(parsed: Parsed) -> list[FileAccount]:
    """How each file or sheet was read. Complete once the checks have indexed their papers."""
    accounts = [*map(_of_table, parsed.tables), *parsed.sheets]
    owned = [(owner, item) for owner, item in parsed.items if not isinstance(item, Table | Notice)]
    is_tables = any(table.is_read for table in parsed.tables)
    papers = [_described(owner, item) for owner, item in owned if owner and not is_tables]
    papers = [paper for paper in papers if paper.kind]
    kinds = [paper.kind for paper in papers]
    results = [item for _, item in owned if isinstance(item, Result) and not item.fields]
    whole = FileAccount(
        parsed.name,
        listed(dict.fromkeys(kinds)) or None,
        check=next((owner for owner, _ in owned if owner), None),
        remark=mask_text(results[0].error or results[0].headline) if results else "",
        doubts=list(dict.fromkeys(mask_text(doubt) for paper in papers for doubt in paper.doubts)),
        pages={
            number: listed(dict.fromkeys(p.kind for p in papers if number in p.pages)) or None
            for number in parsed.printed_pages
        },
    )
    return [whole, *accounts] if kinds or not parsed.tables else accounts


def _of_table(table: Table) -> FileAccount:
    checks = (name for name, check in all_checks().items() if table.spec in check.tables)
    doubts = doubts_of(table) if table.is_read else []
    return account_of(table)._replace(
        check=next(checks, None), doubts=[mask_text(doubt.question.note) for doubt in doubts]
    )


def _described(check: str, item: object) -> Described:
    return all_checks()[check].described(item) or Described(_kind_of(item))


def _kind_of(item: object) -> str:
    """What to call an item that its check does not describe: its key's kind, or its type's name."""
    if isinstance(item, Result) and item.kind is None:
        return ""  # It tells of what was not read.
    if isinstance(item, Case | Result) and item.key.count(":") > 1:
        return item.key.split(":")[1]
    return str(getattr(item, "read_as", None) or _HUMP.sub("_", type(item).__name__).lower())


def row_notices(tables: Sequence[Table]) -> Iterator[Notice]:
    """A notice of how many of the tables' rows were used, excluded and left unread."""
    accounts = [account_of(table, columns=False) for table in tables if table.may_hold_money]
    if not accounts:
        return
    counts: Counter[Part] = Counter()
    rules: Counter[str] = Counter()
    for account in accounts:
        counts.update(account.counts)
        rules.update({f.rule: len(n) for f, n in account.fates.items() if f.part == "excluded"})
    named = (f"{rule}: {rows:,}" for rule, rows in rules.most_common())
    parts = [
        f"{counts['used']:,} used",
        f"{counts['excluded']:,} excluded ({some_of(named, _RULES_NAMED)})" if rules else "",
        f"{counts['not_data']:,} not data",
        f"{counts['unassigned']:,} unassigned" if counts["unassigned"] else "",
        f"{counts['unread']:,} unread" if counts["unread"] else "",
    ]
    text = f"{counted(counts.total(), 'row')} in {counted(len(accounts), 'table')}: "
    yield Notice(
        f"{text}{listed(filter(None, parts))}.{_totals(accounts)}", warning=counts["unread"] > 0
    )


def _totals(accounts: Iterable[FileAccount]) -> str:
    agreeing = [total.agrees for account in accounts for total in account.totals]
    if not agreeing:
        return ""
    return f" {sum(agreeing):,} of {counted(len(agreeing), 'printed total')} tie out."


def account_json(account: FileAccount) -> dict[str, object]:
    """One line of `tieout inspect --format jsonl`."""
    columns = {column.heading: column.meaning for column in account.columns}
    return {
        "source": account.source,
        "sheet": account.sheet,
        "check": account.check,
        "read_as": account.read_as,
        "remark": account.remark or None,
        "columns": columns,
        "why": {column.heading: column.why for column in account.columns},
        "rows": dict([("total", account.rows), *account.counts.items()]),
        "left_out": [
            {"part": fate.part, "rule": fate.rule, "lines": list(lines)}
            for fate, lines in account.fates.items()
        ],
        "pages": {str(number): read_as for number, read_as in account.pages.items()},
        "pages_not_read": [number for number, read_as in account.pages.items() if not read_as],
        "totals": [
            {
                "line": total.line,
                "column": total.heading,
                "printed": str(total.printed),
                "rows": str(total.summed),
                "agrees": total.agrees,
            }
            for total in account.totals
        ],
        "doubts": list(account.doubts),
    }
