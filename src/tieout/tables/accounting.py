"""Gives the account of a table: what each column was taken for, and where each row went."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import repeat

from tieout.core.masking import mask_number, mask_text
from tieout.tables.account import PARTS, ColumnAccount, Fate, FileAccount
from tieout.tables.leftovers import Leftover
from tieout.tables.matches import AMOUNT, WHY
from tieout.tables.table import Table

_SAMPLES_SHOWN = 3
_REPEATS = "it is one of several such sets of columns"
_UNREAD = Fate("unread", "the table could not be read")
_STRUCK = Fate("excluded", "it is struck out")
_SKIPPED = Fate("not_data", "it is no table that tieout knows, and holds no dated amounts")


def column_accounts(table: Table) -> list[ColumnAccount]:
    meanings = {o.position: (name, WHY[o.ground]) for name, o in table.match.taken.items()}
    for part in table.match.parts:
        gives = " and ".join(name.replace("_", " ") for name in sorted(part.values))
        meanings[part.position] = AMOUNT, f"its heading gives the {gives}" if gives else _REPEATS
        meanings |= {at: (name, _REPEATS) for name, at in part.beside.items()}
    prose = next((column.name for column in table.spec.columns if column.prose), None)
    spare = {left.position: left for left in table.leftovers} if table.match.complete else {}
    accounts = []
    for at, field in enumerate(table.grid.fields):
        left = spare.get(at, Leftover(at, "not known"))
        why = f"asked about: it holds {left.why}" if left.doubted else left.why
        meaning, why = meanings.get(at) or (prose if left.is_prose else None, why)
        hide = mask_number if at in table.secrets.positions else mask_text
        samples = tuple(map(hide, list(dict.fromkeys(field.sample))[:_SAMPLES_SHOWN]))
        if meaning or not field.grouping or left.doubted:
            accounts.append(ColumnAccount(field.heading, meaning, why, samples))
    return accounts


def account_of(table: Table, *, columns: bool = True) -> FileAccount:
    shape = table.grid.shape
    fates: defaultdict[Fate, list[int]] = defaultdict(list)
    for line, text in enumerate(table.grid.title, 1):
        fates[Fate("not_data", "title" if text else "blank")].append(line)
    for line in table.grid.heading_lines:
        fates[Fate("not_data", "heading")].append(line)
    for line, kind in shape.others.items():
        fates[_STRUCK if kind == "struck out" else Fate("not_data", kind)].append(line)
    for printed, fate in _printed_fates(table):
        fates[fate].append(shape.lines[printed])
    return FileAccount(
        table.source,
        table.spec.name if table.is_read else None,
        table.document.sheet,
        remark=table.refusal or ("" if table.is_read else _skipped(table).rule),
        columns=column_accounts(table) if columns else (),
        rows=sum(map(len, (table.grid.title, table.grid.heading_lines, shape.others, shape.lines))),
        fates={fate: sorted(lines) for fate, lines in fates.items()},
        totals=table.totals if table.is_read else (),
    )


def _skipped(table: Table) -> Fate:
    return Fate("not_data", table.needless) if table.needless else _SKIPPED


def _printed_fates(table: Table) -> Iterator[tuple[int, Fate]]:
    """The printed rows that were not used, each with the reason.

    A printed row may give several rows. It is unread if any of them is, and else used if any is.
    """
    printed_rows = range(len(table.grid.shape.lines))
    if not table.is_read:
        yield from zip(printed_rows, repeat(_UNREAD if table.refusal else _skipped(table)))
        return
    fates = table.fates | {row: Fate("unread", fault) for row, fault in table.faults.items()}
    if not table.match.parts:
        yield from fates.items()
        return
    for printed in printed_rows:
        own = [fates.get(row) for row in table.rows_from([printed])]
        worst = max(filter(None, own), key=lambda f: PARTS.index(f.part), default=None)
        if not own:
            yield printed, Fate("excluded", "it has no amount")
        elif worst and (all(own) or worst.part == "unread"):
            yield printed, worst
