"""What a remark says of its row: a void, a tender, a reversal, a name, or whom it is for."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

from tieout.checks.filing.read.columns.spare import Columns
from tieout.checks.filing.read.columns.tenders import has_tender_column
from tieout.checks.filing.read.placeholders import has_figure, names_a_patron
from tieout.checks.filing.read.vocabulary import (
    guess_direction,
    guess_status,
    guess_tender,
    shows,
    tender_within,
    words_of,
)
from tieout.tables import Table
from tieout.tables.fields import figure

REVERSAL_OF = re.compile(
    r"(?i)\b(?:revers(?:es|al|ing|e)|voids?|offsets?|cancels?|undo(?:es)?)\b\W*(?:(?:of|for|to)\W+)?"
    r"(?:(?:txn|trans\w*|entry|slip|ticket|ref|no|id)\b\W*){0,2}([\w/-]*\d[\w/-]*)"
)
_REVERSAL = re.compile(
    r"(?i)\W*(?:(?:correction|adjustment|audit)\W+)?(?:to\s+)?(?:revers(?:al|es?|ing)|offset|contra)\b"
)
_VOID = re.compile(
    r"(?i)(?:^\W*|[-–—:;,.(*]\s*)"
    r"(?:(?:this |the )?(?:entry|line|transaction|txn|slip) (?:was |is )?)?"
    r"(?:void(?:ed)?|cancell?ed|duplicate(?! (?:card|id|receipt|copy|w))|disregard|do not count"
    r"|(?:keyed|entered|logged|posted|written) (?:in error|twice))\b"
)
# The clerk's stamp, alone or before its reason. "Void ticket reissued" is none.
_STAMP = re.compile(
    r"(?i)\W*void(?:ed)?(?:\W*$|\s*[-–—:;,.(*]|\s+(?:per|by|wrong|dup\w*|double\w*|same as)\b)"
    r"|.*[-–—:;,(*]\s*void(?:ed)?\W*$"
)
# With one of these, the void may be another row's or a paper's, or may not have happened.
_UNSTAMPS = re.compile(
    r"(?i)\?|\b(?:above|prev\w*|prior|earlier|last|orig\w*|replaces|replacement|reissue\w*|corrects"
    r"|not|no|request\w*|pending|denied|refused|reinstat\w*|stands|part\w*|paid|cash|check|ticket"
    r"|voucher|marker|after|re\W?(?:entry|written|keyed) of|correct(?:ed)? (?:entry|amount|amt))\b"
)
# The reason for a void is that its row repeats another, which it may point to.
_REPEATS = re.compile(
    r"(?i)\b(?:dup\w*|dbl|double\w*|twice|2x|repeat\w*|same as|copy of"
    r"|already (?:logged|entered|keyed|posted|recorded|written|on))\b"
    r"(?: (?:of|the|entry|line|row|above|prev\w*|prior|earlier|last)\b)*"
)
# A match ends where the tender begins.
_TENDER = re.compile(
    r"(?i)\b(?:paid|payment|funded)(?: out)? (?:by|with|in|via) "
    r"|\b(?:bought|purchased|deposited|settled)(?: in)? (?:by|with|via|using) (?:an? )?"
    r"|\bissued (?:an? )?(?=(?:\S+ )?check\b)|\bapplied (?:to|against) (?=marker)"
    r"|\d{3} (?:in |by )?(?=check\b|wire\b)"
)
# With no verb, only a check or a wire is surely a tender: a patron may leave "with chips".
_PAPER = re.compile(
    r"(?i)(?:^\W*|\b(?:with|by|via|using) (?:an? )?|\bw/ ?)"
    r"(?=(?:(?:cashier|travell?er|personal|bank|certified|official|company)\S* )?"
    r"(?:check|cheque|chk|wire)\b(?!\W*(?!no\b|issued|received|payment|transfer)[a-z])"
    r"|(?:cashier|travell?er|personal|certified)\S* che)"
)
_PAID = re.compile(r"(?i)\b(?:paid|issued|applied|non|not)\b")
_NOT_CASH = re.compile(r"(?i)\b(?:non|not(?: in)?)\W?(?:cash|currency)\b")
_ON_BEHALF = re.compile(
    r"(?i)\b(?:on behalf of|o/?b/?o|(?:agent|runner) for|for(?= (?:player|patron)))\W+"
    r"(?:(?:player|patron|card|acc(?:oun)?t|id|no)\b\W*){0,2}([a-z]*-?\d{2,})\b"
)
_NAME = re.compile(
    r"\b(?i:named?|known as|identified as|id'?d as)(?: is| as)?:? +"
    r"([A-Z][\w'’-]+(?: [A-Z]\.?)?(?: [A-Z][\w'’-]+)+)"
)
# Most remarks have none of these, and need no closer look.
_CUE = re.compile(
    "revers|offset|contra|void|cancel|duplicate|error|paid|payment|funded"
    "|disregard|count|twice|bought|purchased|deposited|settled|applied"
    "|check|cheque|chk|wire|cash|currency|behalf|obo|o/b|for|name|known|identified|id'?d"
)


def read_remarks(table: Table, columns: Columns) -> None:
    """Fill in the cells that the log leaves blank, and that a remark speaks of."""
    remarks = columns.get("remark", ())
    telling = [text for text in set(remarks) if _CUE.search(text.lower())]

    def fill(name: str, read: Callable[[str], str], may: Callable[[int, str], bool]) -> None:
        if said := {text: value for text in telling if (value := read(" ".join(text.split())))}:
            cells = list(columns.get(name) or [""] * len(remarks))
            for row, text in enumerate(remarks):
                if text in said and may(row, cells[row]):
                    cells[row] = said[text]
            columns[name] = cells

    def is_plain(row: int, status: str) -> bool:
        """A negative row's "void" speaks of the row that it undoes."""
        return not shows("void", status) and not {*columns["amount"][row]} & {*"-("}

    fill("transaction_status", _reversal, lambda _, status: not shows("void", status))
    fill("transaction_status", _void, is_plain)
    _settle_stamps(columns)
    fill("for_patron_id", lambda text: _found(_ON_BEHALF, text), lambda _, cell: not cell)
    if not has_tender_column(table) and any(map(_tender, telling)):
        fill("tender_in_remark", _tender, partial(_may_be_tender, table, columns))
    if cards := columns.get("patron_id"):
        fill(
            "patron_name",
            lambda text: _found(_NAME, text),
            lambda row, name: not (has_figure(cards[row]) or names_a_patron(name)),
        )


def _may_be_tender(table: Table, columns: Columns, row: int, _: str) -> bool:
    """Not if the remark may speak of a check that was cashed, or of one elsewhere on its line."""
    kind = columns["type"][row] if "type" in columns else ""
    way = guess_direction(columns["direction"][row]) if "direction" in columns else None
    is_cashed = "check" in words_of(kind) or (way == "cash_out" and not kind)
    if is_cashed and not _PAID.search(columns["remark"][row]):
        return False
    tenders = columns.get("tender", ())
    reach = len(table.match.parts)
    near = range(max(row - reach, 0), min(row + reach + 1, len(tenders)))
    beside = (tenders[other] for other in near if table.line(other) == table.line(row))
    return all(tender_within(tender) in ("cash", None) for tender in beside)


def _settle_stamps(columns: Columns) -> None:
    """A row stamped void is so, unless it may undo the patron's earlier row of the same amount.

    One that is void as a repeat has one such row: the one that stands.
    """
    statuses = columns.get("transaction_status", ())
    stamps = {
        text
        for text in {*statuses}
        if _STAMP.match(text) and not guess_status(text)
        if not _UNSTAMPS.search(_REPEATS.sub("", text))
    }
    if not stamps:
        return
    people = (columns[name] for name in ("patron_id", "account_number") if name in columns)
    entries = zip(map(figure, columns["amount"]), *people, strict=True)
    standing: Counter[object] = Counter()
    settled = []
    for status, entry in zip(statuses, entries, strict=True):
        is_void = status in stamps and standing[entry] <= (1 if _REPEATS.search(status) else 0)
        settled.append("void" if is_void else status)
        standing[entry] += not is_void
    columns["transaction_status"] = settled


def _found(pattern: re.Pattern[str], text: str) -> str:
    return found[1] if (found := pattern.search(text)) else ""


def _reversal(text: str) -> str:
    return "reversal" if _REVERSAL.match(text) else ""


def _void(text: str) -> str:
    """The remark itself. As a status that is not known, it is a question."""
    undoes = _REVERSAL.match(text) or REVERSAL_OF.search(text)
    return text if _VOID.search(text) and not undoes else ""


def _tender(text: str) -> str:
    """Worded as a split tender, which is a question: the rest may have been cash."""
    if _NOT_CASH.search(text):
        return "all or part by another tender"
    found = _TENDER.search(text) or _PAPER.search(text)
    words = text[found.end() :].split()[:2] if found else ()
    tender = next(filter(None, map(guess_tender, words)), "cash")
    return "" if tender == "cash" else f"all or part by {tender.replace('_', ' ')}"
