"""Each row's type, where a heading or another column says more than its own cell."""

from functools import partial

from tieout.checks.filing.read.placeholders import has_figure, is_stated
from tieout.checks.filing.read.spare import Columns, explain
from tieout.checks.filing.read.vocabulary import (
    guess_direction,
    guess_tender,
    guess_type,
    known_type,
    names_a_purpose,
    shows,
    type_within,
    types_joined,
    vocabulary,
    words_of,
)
from tieout.checks.filing.records import DIRECTIONS
from tieout.checks.filing.shares import is_most
from tieout.core.words import fold
from tieout.tables import Table
from tieout.tables.doubts import doubt_column
from tieout.tables.matches import Ground
from tieout.tables.words import CODES, QUALIFIERS
from tieout.tables.words import words_of as shared_words

# A longer type may say something that its description leaves out.
_SHORTEST_NAME = 7


def read_tellers_verbs(table: Table, columns: Columns) -> None:
    """Spell out types that mean something only in their log.

    Beside "Sell", a tote's "Cash" is a payout. Under a column of buy-ins, "Entry" is a buy-in.
    """
    if "type" not in table.positions or "type" not in columns:
        return
    words = {text: words_of(text) for text in set(columns["type"])}
    sells = any(text.lower() in ("sell", "sold") for text in words)
    verbs = {text: "payout" for text in words if sells and text.lower() in ("cash", "cashed")}
    headed = {part.values.get("type", "") for part in table.match.parts}
    if len(headed) == 1 and known_type(kind := headed.pop()):
        verbs |= {text: kind for text, own in words.items() if own == {"entry"}}
    if verbs:
        columns["type"] = [verbs.get(text, text) for text in columns["type"]]


def join_types_of_sides(table: Table, columns: Columns) -> None:
    """Give each amount its own type, where "Cash In" and "Cash Out" each stand over both."""
    own, fields = table.positions.get("type"), table.grid.fields
    if own is None or len(table.match.parts) != len(DIRECTIONS):
        return
    for at, field in table.spare_fields():
        if field.headings[1:] and field.headings[-1] == fields[own].headings[-1]:
            sides = zip(table.match.parts, sorted((own, at)), strict=True)
            beside = {part.position: p for part, p in sides if abs(part.position - p) == 1}
            if len(beside) == len(DIRECTIONS):
                cells = {amount: table.spread(fields[p].cells) for amount, p in beside.items()}
                columns["type"] = [cells[p][row] for row, p in enumerate(table.amount_positions())]
                explain(table, at, "it is the type of the amount beside it")
                return


def type_by_heading(table: Table, columns: Columns) -> None:
    """Take a column such as "Buy-In Type" for the tender, and its heading for every row's type."""
    at = table.positions.get("type")
    if at is None or "tender" in columns or table.match.taken["type"].ground == Ground.MAP:
        return
    field = table.grid.fields[at]
    kind = " ".join(word for word in shared_words(field.heading) if word not in CODES)
    # Under "Cash Out Type", chips may be what the cash was paid for.
    if not known_type(kind) or shows("cash", kind):
        return
    tenders = {None if table.names.code("type", c) else guess_tender(c) for c in field.values if c}
    if "cash" in tenders and None not in tenders:
        columns["tender"], columns["type"] = columns["type"], [kind] * len(table)
        table.recast(at, "tender", Ground.CODES)
        table.supply("type", columns["type"])


def find_slot_jackpots(table: Table, columns: Columns) -> None:
    """Mark a machine's jackpots as exempt in a list of only jackpots, such as a W-2G register."""
    ways = columns.get("direction", ())
    if "type" in columns or {*map(guess_direction, set(ways))} != {"cash_out"}:
        return
    spare = [field for _, field in table.spare_fields()]
    titles = [line for line in table.title if _lists_jackpots(line)]
    numbers = (f for f in spare if f.holds in ("id", "whole") and f.is_unique and all(f.cells))
    if not titles and not any("id" in f.words and _lists_jackpots(f.heading) for f in numbers):
        return
    games = [f for f in spare if f.holds == "words" and f.words & {"game", "wager", "type"}]
    machines = [f for f in spare if shows("slot", f.heading) and f.holds in ("id", "whole")]
    if games:
        at_slots = [shows("slot", cell) for cell in table.spread(games[0].cells)]
    elif any(shows("slot", line) for line in titles):
        at_slots = [True] * len(table)
    else:
        at_slots = [is_stated(cell) for field in machines[:1] for cell in table.spread(field.cells)]
    if any(at_slots):
        columns["type"] = ["slot jackpot" if is_slot else "" for is_slot in at_slots]
        for at, field in table.spare_fields():
            if field in games[:1]:
                explain(table, at, "it says which jackpots are a machine's")


def place_jackpots(table: Table, columns: Columns) -> None:
    """Take a jackpot that names no game for a slot's, where its row has a machine's number."""
    types = {text for text in set(columns.get("type", ())) if not table.names.code("type", text)}
    named = (t for t in types if shows("jackpot", t) or "progressive" in words_of(t))
    vague = {t for t in named if not guess_type(t) and guess_type(f"slot {t}") == "slot_jackpot"}
    fields = table.grid.fields
    machines = [f for f in fields if shows("slot", f.heading) and f.holds in ("id", "whole")]
    if not (vague and machines):
        return
    # A table's progressive meter has an asset number too.
    games = [table.spread(f.cells) for f in fields if f.words & {"game", "location", "department"}]
    tables, numbers = table.texts("table_id"), table.spread(machines[0].cells)

    def is_at_a_slot(row: int) -> bool:
        texts = (cells[row] for cells in games)
        is_live = any(shows("table", text) or shows("live_game", text) for text in texts)
        return is_stated(numbers[row]) and not is_stated(tables[row]) and not is_live

    columns["type"] = [
        f"slot {text}" if text in vague and is_at_a_slot(row) else text
        for row, text in enumerate(columns["type"])
    ]


def _lists_jackpots(text: str) -> bool:
    """Whether it names jackpots or their tax form, and nothing else that is paid."""
    signs, words = vocabulary().signs, words_of(text)
    plain = signs["jackpot"] | signs["of_a_jackpot"] | signs["slot"] | signs["aside"]
    is_of_more = (words - plain) & vocabulary().meaningful or words & QUALIFIERS or "&" in text
    return (shows("jackpot", text) or "w2g" in fold(text)) and not is_of_more


def spell_out_types(table: Table, columns: Columns) -> None:
    """Replace unknown codes of types by their words, where another column gives each its own."""
    if "type" not in table.positions:
        return
    codes, own = table.grid.fields[table.positions["type"]], table.positions.get("description")
    unknown = {c for c in codes.values if c and not table.names.code("type", c)}
    if all(map(guess_type, unknown)):
        return
    for at, field in table.spare_fields(also=own):
        if field.holds != "words" or len(field.values) != len(codes.values):
            continue
        pairs = set(zip(codes.cells, field.cells, strict=True))
        known = {c: text for c, text in pairs if _is_a_type(text)}
        is_key = len(pairs) == len(codes.values) and is_most(len(known), len(pairs))
        meanings = {
            code: known[code]
            for code in unknown & known.keys()
            if len(code) < min(len(known[code]), _SHORTEST_NAME)
        }
        if is_key and meanings:
            columns["type"] = [meanings.get(code, code) for code in columns["type"]]
            if at == own:
                del columns["description"]
            explain(table, at, "it spells out each code of the type")
            return


def _is_a_purpose(text: str) -> bool:
    """Whether a cell says what cash was for. A known type does, unless it also says for whom."""
    may_name = has_figure(text) or not {"for", "behalf", "obo"}.isdisjoint(shared_words(text))
    return names_a_purpose(text) or bool(not may_name and _is_a_type(text))


def read_purposes(table: Table, columns: Columns) -> None:
    """Take a column headed "For" as the type, where it says what the cash was for and not whom.

    Cash in and cash out may each have such a column.
    """
    own, fields = table.positions.get("for_patron_id"), table.grid.fields
    spare = [
        at for at, field in table.spare_fields() if "for" in field.words and "type" not in columns
    ]
    is_mapped = own is not None and table.match.taken["for_patron_id"].ground == Ground.MAP
    found = [
        at
        for at in (spare if own is None or is_mapped else [own, *spare])
        if is_most(sum(map(_is_a_purpose, fields[at].sample)), len(fields[at].sample))
    ]
    if not found:
        return
    cells = {at: table.spread(fields[at].cells) for at in found}
    if own is not None and own in found:
        del columns["for_patron_id"]
    for at, texts in cells.items():
        # Beside a type, only what is bought and sold anyway leaves the row as it is.
        is_plain = partial(shows, "played") if "type" in columns else _is_a_purpose
        if odd := {text for text in set(texts) if is_stated(text) and not is_plain(text)}:
            heading = fields[at].heading
            note = f'"{heading}" says what most cash was for, but may name a patron or a tender.'
            rows = [row for row, text in enumerate(texts) if text in odd]
            doubt_column(table, fields[at], note, rows, "Correct those cells, or map it")
        explain(table, at, "it says what the cash was for")
    if "type" not in columns:
        amounts = table.amount_positions()
        beside = {at: min((p for p in found if p > at), default=max(found)) for at in set(amounts)}
        columns["type"] = [cells[beside[at]][row] for row, at in enumerate(amounts)]
        table.recast(found[0], "type", Ground.CONTENT)
        table.supply("type", columns["type"])


def _is_a_type(text: str) -> bool:
    return bool(guess_type(text) or type_within(text) or types_joined(text))
