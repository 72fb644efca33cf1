"""What a remark or a stray cell says of its row: a void, a tender, a reversal, a name, an agent."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import compress, count

from tieout.checks.filing.read.columns.tenders import has_tender_column
from tieout.checks.filing.read.placeholders import has_figure, names_a_patron
from tieout.checks.filing.read.spare import Columns
from tieout.checks.filing.read.vocabulary import (
    OTHER_MONEY,
    denies_cash,
    guess_direction,
    guess_status,
    guess_tender,
    known_type,
    shows,
    split_type,
    tender_within,
    vocabulary,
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
    r"(?i)\b(?:paid|payment|funded)(?: out)? (?:by|with|in|via|using|through|w/) "
    r"|\b(?:bought|purchased|deposited|settled)(?: in)? (?:by|with|via|using) (?:an? )?"
    r"|\bissued (?:an? )?(?=(?:\S+ )?check\b)|\bapplied (?:to|against) (?=marker)"
    r"|\d{3} (?:in |by )?(?=check\b|wire\b)"
)
# What follows these is a tender, known or not. After "by" or "in" it may be a clerk or a place.
_BY_MEANS_OF = r"(?:with|w/|via|using|through) ?(?P<means>[^,;.()]+)"
_PAID_WITH = re.compile(rf"(?i)\b(?:paid|payment|funded|settled)(?: out)? {_BY_MEANS_OF}")
_TYPE_WITH = re.compile(rf"(?i) {_BY_MEANS_OF}")
_LEADS_TO_MONEY = re.compile(r"(?i)(?:^|\b(?:by|with|w/|in|via|using|used|through|payment))\W*$")
_NO_MEANS = (
    *("no_other_tender", "cash", "place", "cage", "table", "slot", "live_game"),
    *("capture", "runner", "paperwork", "cut"),
)
# A check is a tender even with no verb. Chips are not: a patron may leave "with chips".
_PAPER = re.compile(
    r"(?i)(?:^\W*|\b(?:with|by|via|using|deposited|received) (?:an? )?|\bw/ ?)"
    r"(?=(?:(?:cashier|travell?er|personal|bank|certified|official|company)\S* )?"
    r"(?:check|cheque|chk)\b(?!\W*(?!no\b|issued|received|payment|transfer)[a-z])"
    r"|(?:cashier|travell?er|personal|certified)\S* che)"
)
_WIRE = re.compile(
    r"(?i)(?<![a-z])(?:(?:fed)?wire[ds]?|(?-i:ACH|EFT|SWIFT)|(?:bank|funds) transfer)(?![a-z])"
)
# A wire that is denied, that the cash pays for or that is yet to come; or "wire-rim glasses".
_NO_WIRE = re.compile(
    r"(?i)\b(?:no|not|for|to|will|about)(?: (?:an?|by|be|outgoing))* wire"
    r"|wire\W?(?:rim|frame|glasses|instructions|form|to follow)"
)
# A column with none of these mentions no check or wire.
_PAPER_CUES = ("wire", "ach", "eft", "swift", "transfer", "check", "cheque", "chk")
_PAID = re.compile(r"(?i)\b(?:paid|issued|applied|non|not)\b")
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
    "revers|offset|contra|void|cancel|duplicate|error|disregard|count|twice"
    "|behalf|obo|o/b|for|name|known|identified|id'?d"
)
_TENDER_CUES = (
    *_PAPER_CUES,
    *("paid", "pay", "funded", "bought", "purchased", "deposited", "settled", "applied", "cash"),
    *("currency", "coin", "points", "bucks", "wallet", "crypto", "usdc", "usdt", "btc", "zelle"),
    *("venmo", "t card", "master", "amex", "visa", "money order", "comp dollars"),
)
# The columns, beside the remark and the spare ones, in which a clerk may note a check or a wire.
_MAY_MENTION = ("description", "location", "department", "transaction_id", "reverses")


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
        """Whether a void would be the row's own. A negative row's is of the row that it undoes."""
        return not shows("void", status) and not {*columns["amount"][row]} & {*"-("}

    fill("transaction_status", _reversal, lambda _, status: not shows("void", status))
    fill("transaction_status", _void, is_plain)
    _settle_stamps(columns)
    fill("for_patron_id", lambda text: _found(_ON_BEHALF, text), lambda _, cell: not cell)
    if cards := columns.get("patron_id"):
        fill(
            "patron_name",
            lambda text: _found(_NAME, text),
            lambda row, name: not (has_figure(cards[row]) or names_a_patron(name)),
        )


def doubt_mentioned_tenders(table: Table, columns: Columns) -> None:
    """With no tender column, ask about a row whose remark or other cell names another tender."""
    if has_tender_column(table):
        return
    for cells, tenders in _mentions(table, columns):
        found = list(columns.get("mentioned_tender") or [""] * len(table))
        for row in compress(count(), map(tenders.__contains__, cells)):
            if _may_be_tender(table, columns, row, cells[row]):
                found[row] = tenders[cells[row]]
        columns["mentioned_tender"] = found


def _mentions(table: Table, columns: Columns) -> Iterator[tuple[Sequence[str], dict[str, str]]]:
    """Each column that mentions a tender: its cells, and the tender of each cell that does."""
    named = (table.grid.fields[at] for name, at in table.positions.items() if name in _MAY_MENTION)
    for field in (*named, *(field for _, field in table.spare_fields())):
        # One search of the whole column spares a look at each of a million ids.
        whole = "\n".join(field.distinct or field.cells).lower()
        texts = field.values if any(cue in whole for cue in _PAPER_CUES) else ()
        if tenders := _tenders_of(texts, _check_or_wire):
            yield table.spread(field.cells), tenders
    if tenders := _tenders_of(set(columns.get("remark", ())), _tender):
        yield columns["remark"], tenders
    types = set(columns["type"]) if "type" in table.positions and "type" in columns else ()
    if tenders := {t: said for t in types if (said := _tender_in_type(table, t))}:
        yield columns["type"], tenders


def _tenders_of(texts: Collection[str], read: Callable[[str], str]) -> dict[str, str]:
    """Each text's tender, worded as a split one. That is a question: the rest may be cash."""
    whole = "\n".join(texts).lower()
    cue = re.compile("|".join(filter(whole.__contains__, _TENDER_CUES)))
    telling = (text for text in (texts if cue.pattern else ()) if cue.search(text.lower()))
    tenders = {text: read(" ".join(text.split())) for text in telling}
    return {text: f"all or part by {tender}" for text, tender in tenders.items() if tender}


def _may_be_tender(table: Table, columns: Columns, row: int, text: str) -> bool:
    """Whether the text may name the row's own tender.

    It does not if it may speak of a check or a card that was cashed, of a wire that the type
    names, or of another amount on the same line.
    """
    kind = columns["type"][row] if "type" in columns else ""
    way = guess_direction(columns["direction"][row]) if "direction" in columns else None
    is_cashed = words_of(kind) & {"check", "advance", "atm"} or (way == "cash_out" and not kind)
    is_of_the_wire = _WIRE.search(text) and _WIRE.search(f"{kind} {known_type(kind)}")
    if (is_cashed and not _PAID.search(text)) or is_of_the_wire:
        return False
    tenders = columns.get("tender", ())
    reach = len(table.match.parts)
    near = range(max(row - reach, 0), min(row + reach + 1, len(tenders)))
    beside = (tenders[other] for other in near if table.line(other) == table.line(row))
    return all(tender_within(tender) in ("cash", None) for tender in beside)


def _settle_stamps(columns: Columns) -> None:
    """Void each row stamped "VOID", unless it may undo the patron's earlier row of that amount.

    A row that is void as a repeat may have one such earlier row: the one that stands.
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
    """The remark if it may void its row, else empty. As an unknown status it is then a question."""
    undoes = _REVERSAL.match(text) or REVERSAL_OF.search(text)
    return text if _VOID.search(text) and not undoes else ""


def _tender(text: str) -> str:
    """The tender other than cash that a remark names; empty if it names none."""
    if denies_cash(text):
        return "another tender"
    found = _TENDER.search(text)
    words = text[found.end() :].split()[:2] if found else ()
    tender = next(filter(None, map(guess_tender, words)), None)
    if tender is None:
        return _check_or_wire(text) or _other_money(text) or _unknown_means(_PAID_WITH, text)
    return _other_money(text) if tender == "cash" else tender.replace("_", " ")


def _tender_in_type(table: Table, kind: str) -> str:
    """The tender that a type names, where the type is known only without it."""
    if known_type(kind) or split_type(kind) or table.names.code("type", kind):
        return ""
    named = found[0] if (found := OTHER_MONEY.search(kind)) else _unknown_means(_TYPE_WITH, kind)
    return f"all or part by {named}" if named else ""


def _other_money(text: str) -> str:
    """Money such as Bitcoin that opens a remark or is paid with, unless the cash came from it."""
    found = OTHER_MONEY.search(text)
    if not found or not _LEADS_TO_MONEY.search(text, 0, found.start()):
        return ""
    return "" if words_of(OTHER_MONEY.sub("", text)) & {"cash", "atm"} else found[0]


def _unknown_means(pattern: re.Pattern[str], text: str) -> str:
    """What was paid with, unless it speaks of bills, a figure, a type, a person or a place."""
    means = found["means"].strip() if (found := pattern.search(text)) else ""
    words, signs = words_of(means), vocabulary().signs
    is_cash = has_figure(means) or known_type(means) or "cash" in map(guess_tender, words)
    return "" if is_cash or any(words & signs[sign] for sign in _NO_MEANS) else means


def _check_or_wire(text: str) -> str:
    if _PAPER.search(text):
        return "check"
    return "wire" if _WIRE.search(_NO_WIRE.sub("", text)) else ""
