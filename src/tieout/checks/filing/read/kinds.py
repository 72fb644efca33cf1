"""The kind of each row of a log, from its columns of codes."""

from itertools import compress, count

from tieout.checks.filing.read.cells import as_tuple, joined
from tieout.checks.filing.read.columns.directions import directions_by_side
from tieout.checks.filing.read.placeholders import is_marked, is_stated
from tieout.checks.filing.read.spare import Columns
from tieout.checks.filing.read.treatment import Classifier, Place, RowCodes, RowKind
from tieout.checks.filing.read.vocabulary import (
    NOT_A_TRANSACTION,
    is_house_move,
    is_other_trade,
    known_type,
    shows,
)
from tieout.checks.filing.read.who import who_columns
from tieout.core.words import fold
from tieout.tables import Table

PLACE_COLUMNS = ("location", "department", "table_id")
_CODE_COLUMNS = (
    *("type", "tender", "direction", "voided", "transaction_status", "currency"),
    *("voided_by", "tender_out", "mentioned_tender", *PLACE_COLUMNS),
)


def kinds_of(table: Table, columns: Columns, classifier: Classifier) -> list[RowKind]:
    """Each row's kind. Where a log has debits and credits, its types show which way each goes."""
    columns.setdefault("type", table.texts("type"))
    kinds = _kinds(table, columns, classifier)
    if "side" in columns and "direction" not in columns:
        ways = [kind.live.directions for kind in kinds]
        if directions := directions_by_side(columns["side"], ways):
            return _kinds(table, {**columns, "direction": directions}, classifier)
    return kinds


def _kinds(table: Table, columns: Columns, classifier: Classifier) -> list[RowKind]:
    names, place = [name for name in _CODE_COLUMNS if name in columns], _place_of_all(table)
    rows = joined(columns, names)
    codes = {
        cells: _codes(dict(zip(names, as_tuple(cells), strict=True)), place)
        for cells in dict.fromkeys(rows)
    }
    kinds = {cells: classifier.kind(each) for cells, each in codes.items()}
    found = list(map(kinds.__getitem__, rows))
    # A line with a stake and a payout has two amounts, and its type is that of only one.
    for row in range(len(found)) if table.match.parts else ():
        if found[row].undoes == "surely" and _shares_its_line(table, row):
            found[row] = classifier.kind(codes[rows[row]]._replace(type=""))
    # A row that names a patron may be theirs, whatever its type is called.
    moves = {k for k in kinds.values() if is_house_move(k.label) and not _is_typed(table, k)}
    people = [columns[name] for name in who_columns(columns)]
    for row in compress(count(), map(moves.__contains__, found)) if moves else ():
        cells = (column[row] for column in people)
        if all(not is_stated(c) or fold(c) == "house" or is_house_move(c) for c in cells):
            found[row] = classifier.kind(RowCodes(NOT_A_TRANSACTION))
    return found


def _is_typed(table: Table, kind: RowKind) -> bool:
    return bool(table.names.code("type", kind.label) or known_type(kind.label))


def _shares_its_line(table: Table, row: int) -> bool:
    """Whether the row's printed line also has an amount in another direction."""
    ways = table.texts("direction")
    beside = (other for other in (row - 1, row + 1) if 0 <= other < len(table))
    return any(table.line(o) == table.line(row) and ways[o] != ways[row] for o in beside)


def _codes(cells: dict[str, str], place_of_all: str) -> RowCodes:
    places = " ".join(cells.get(name, "") for name in ("location", "department"))
    tender = cells.get("mentioned_tender") or cells.get("tender")
    return RowCodes(
        type=cells.get("type", ""),
        tender=None if tender == "?" else tender,
        tender_out=cells.get("tender_out", ""),
        direction=cells.get("direction", ""),
        voided="yes" if is_marked(cells.get("voided_by", "")) else cells.get("voided", ""),
        status=cells.get("transaction_status", ""),
        currency=cells.get("currency", ""),
        place="table" if is_stated(cells.get("table_id", "")) else _place(places + place_of_all),
    )


def _place(words: str) -> Place:
    if is_other_trade(words):
        return "other_trade"
    return "table" if shows("table", words) else "slot" if shows("slot", words) else ""


def _place_of_all(table: Table) -> str:
    """Words for where all of a log's rows were, if it has no column that says so."""
    if any(map(table.has, PLACE_COLUMNS)):
        return ""
    texts = " ".join((*table.title, *table.headings))
    return "" if shows("cage", texts) else " ".join(p for p in ("table", "slot") if shows(p, texts))
