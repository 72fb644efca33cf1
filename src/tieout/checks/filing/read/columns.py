"""A log's columns by name, completed from what its title, headings and spare columns say."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache, partial
from itertools import compress
from operator import eq, ge

from tieout.checks.filing.read.appearance import is_description, look_of
from tieout.checks.filing.read.exchange import count_in_dollars
from tieout.checks.filing.read.placeholders import has_figure, is_stated, is_yes
from tieout.checks.filing.read.remarks import read_remarks
from tieout.checks.filing.read.spare import Columns, explain, spare_fields
from tieout.checks.filing.read.treatment import CASH_BY_TITLE
from tieout.checks.filing.read.vocabulary import (
    IN_CASH,
    direction_of_verb,
    guess_direction,
    guess_tender,
    guess_type,
    known_type,
    names_a_purpose,
    shows,
    type_within,
    vocabulary,
    without,
    words_of,
)
from tieout.core.errors import BadValue
from tieout.core.words import counted, some_of
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, Field, figure
from tieout.tables.matches import Ground
from tieout.tables.offers import says
from tieout.tables.reshaping import by_value
from tieout.tables.titles import meaning_in
from tieout.tables.words import ALARMS, CODES, HARMLESS
from tieout.tables.words import words_of as shared_words

_NOON = time(12)
_SHORTEST_HHMM = 3
_MOST_WITHOUT_AMOUNT = 0.25
_SHORTEST_CARD = 3
# A race, or a count of winners, has a number below this. A stake may not.
_MOST_RACES = 50
# A longer type may say something that its description leaves out.
_SHORTEST_NAME = 7
# Staff, machines and windows have numbers too. "By" does not say whose a number is.
_OF_THE_HOUSE = HARMLESS - {"by", "card"}
_SIGNS = re.compile(r"[-−()]")
_DITTO = re.compile(r'(?i)["”″〃]+|\'\'|ditto|same(?: as above)?|saa')


def columns_of(table: Table) -> Columns:
    """Only those that the log has. A tender of "?" is one that the row's heading does not give."""
    columns = {name: table.texts(name) for name in table.spec.by_name if table.has(name)}
    columns["amount"] = table.texts("amount")
    for complete in (
        count_in_dollars,
        _only_date,
        _padded_times,
        _dittos,
        _lost_rows,
        _properties,
        _titled_direction,
        _beside_the_point,
        _tenders_of_one_type,
        _spelt_out_types,
        _tellers_verbs,
        _descriptions,
        _purposes,
        _looks_in_spare_columns,
        _agents,
        _agents_in_spare_columns,
        _cash_beside_amount,
        _tenders,
        _handed_in,
        _prospects,
        _opposite_verbs,
        _one_sided,
        _signed,
        _links_in_spare_columns,
        _reversal_flags,
        read_remarks,
        _voided_amounts,
        _voids_report,
    ):
        complete(table, columns)
    return columns


def place_of(table: Table) -> str:
    """Words for where all of a log's rows were, if it has no column that says so."""
    if any(map(table.has, ("location", "department", "table_id"))):
        return ""
    texts = " ".join((*table.title, *table.headings))
    return "" if shows("cage", texts) else " ".join(p for p in ("table", "slot") if shows(p, texts))


def _only_date(table: Table, columns: Columns) -> None:
    """In a list of payouts, "Date Paid" is the date that its times of day lack."""
    at, dates = table.positions.get("time"), ("timestamp", "date", "gaming_day")
    is_bare = at is not None and table.grid.fields[at].holds == "time"
    if is_bare and "paid_at" in columns and not any(map(table.has, dates)):
        table.recast(table.positions["paid_at"], "date", Ground.CONTENT)
        columns["date"] = columns.pop("paid_at")


def _padded_times(table: Table, columns: Columns) -> None:
    """A number loses its leading zeros: beside 133012, 1500 is a quarter past midnight."""
    times = [text for text in table.coded("time").meanings if text]
    longest = max(map(len, times), default=0)
    if longest >= _SHORTEST_HHMM and all(map(str.isdecimal, times)):
        width = len("HHMM") if longest <= len("HHMM") else len("HHMMSS")
        if any(len(text) < width for text in times):
            columns["time"] = by_value(columns["time"], lambda text: text and text.zfill(width))


def _dittos(table: Table, columns: Columns) -> None:
    for name in filter(columns.__contains__, ("patron_id", "patron_name", "description")):
        if marks := {text for text in table.coded(name).meanings if _DITTO.fullmatch(text)}:
            above = ""
            columns[name] = [above := above if text in marks else text for text in columns[name]]


def _lost_rows(table: Table, columns: Columns) -> None:
    """Where many lines have nothing under any amount that is known, theirs may be elsewhere."""
    parts = [table.grid.fields[part.position].cells for part in table.match.parts]
    lost = sum(not any(cells) for cells in zip(*parts, strict=True))
    is_asked = any(left.is_amount for left in table.leftovers)
    if lost > _MOST_WITHOUT_AMOUNT * len(table.grid.shape.lines) and not is_asked:
        note = f"{counted(lost, 'row')} had nothing under any column that was read as an amount."
        remedy = "`tieout inspect` shows those columns. Name any other in a map"
        doubt(table, "the rows with no amount", note, None, remedy)


def _properties(table: Table, columns: Columns) -> None:
    if len(names := sorted(set(columns.get("property", ())) - {""})) > 1:
        note = f"The rows are of {some_of(names)}, and were added up as one casino's."
        remedy = "If they are separate casinos, export and check each by itself"
        doubt(table, "having several properties", note, range(len(table)), remedy)


def _titled_direction(table: Table, columns: Columns) -> None:
    """A sheet or a title may name the direction of all its rows, if it names no other."""
    is_stated_by_rows = "direction" in table.positions or any(f.grouping for f in table.grid.fields)
    column = table.spec.by_name["direction"]
    titles = column.titles
    if is_stated_by_rows or table.match.parts or not titles:
        return
    sheet = [table.document.sheet] if table.document.sheet else []
    told = [] if "type" in columns else [*table.title, table.headings[table.positions["amount"]]]
    lines = [line for line in (*sheet, *told) if not words_of(line) >= {"in", "out"}]
    ways = {meaning_in([IN_CASH.sub("", line)], titles) for line in lines}
    ways |= {guess_direction(n.rstrip("sS")) for n in sheet if n.lower() in column.sheets}
    ways -= {None}
    way = str(ways.pop()) if len(ways) == 1 else ""
    if "type" not in columns:
        columns["direction"] = [way] * len(table)
    elif way and "direction" not in columns:
        # Against a known type, a direction would make the row a reversal.
        columns["direction"] = by_value(columns["type"], lambda t: "" if known_type(t) else way)


def _beside_the_point(table: Table, columns: Columns) -> None:
    """A box for a paper that was seen, or a code for the kind of bet, changes no cash."""
    for left in (left for left in table.leftovers if left.doubted and not left.is_amount):
        field = table.grid.fields[left.position]
        is_words = field.holds == "words"
        is_box = field.holds == "flag" or field.values <= {"", "0", "1"}
        is_small = field.holds == "whole" and max(field.figures) < _MOST_RACES
        for sign, fits in (("paperwork", is_box), ("of_the_game", is_words or is_small)):
            texts = (without(sign, field.heading), *(field.values if is_words else ()))
            if fits and shows(sign, field.heading) and not any(map(_may_change_cash, texts)):
                explain(table, left.position, "it speaks of papers or of the game, not of cash")


def _may_change_cash(text: str) -> bool:
    words = words_of(text)
    is_of_money = any(map(guess_tender, words)) or not ALARMS.isdisjoint(shared_words(text))
    signs = ("void", "reversal", "leaving", "runner", "unpaid")
    return is_of_money or any(shows(sign, without("aside", text)) for sign in signs)


def _tellers_verbs(table: Table, columns: Columns) -> None:
    """A tote's teller sells and cashes. An "Entry" under a column of buy-ins is one of those."""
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


def _tenders_of_one_type(table: Table, columns: Columns) -> None:
    """Under "Buy-In Type", cash and markers are tenders, and the heading is every row's type."""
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


def _spelt_out_types(table: Table, columns: Columns) -> None:
    """A column that gives each code of the type its own words is the log's key to them."""
    if "type" not in table.positions:
        return
    codes, own = table.grid.fields[table.positions["type"]], table.positions.get("description")
    unknown = {c for c in codes.values if c and not table.names.code("type", c)}
    if all(map(guess_type, unknown)):
        return
    for at, field in (
        *spare_fields(table),
        *([] if own is None else [(own, table.grid.fields[own])]),
    ):
        if field.holds != "words" or len(field.values) != len(codes.values):
            continue
        pairs = set(zip(codes.cells, field.cells, strict=True))
        known = {c: text for c, text in pairs if guess_type(text) or type_within(text)}
        is_key = len(pairs) == len(codes.values) < len(known) * 2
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


def _descriptions(table: Table, columns: Columns) -> None:
    """A column headed "Description" may describe the transaction, and a remark the patron."""
    if "description" in columns:
        if "type" not in columns and not _are_looks(columns["description"]):
            columns["type"] = columns.pop("description")
    elif "type" in columns and _are_looks(columns["type"]):
        columns["description"] = columns.pop("type")
        if "type" in table.positions:
            table.recast(table.positions["type"], "description", Ground.CONTENT)
    elif "remark" in columns:
        looks = by_value(columns["remark"], lambda text: text if is_description(text) else "")
        columns.update({"description": looks} if any(looks) else {})


def _purposes(table: Table, columns: Columns) -> None:
    """ "For" may say what the cash was for, and not whom. Each side may have its own."""
    own, fields = table.positions.get("for_patron_id"), table.grid.fields
    spare = [
        at for at, field in spare_fields(table) if "for" in field.words and "type" not in columns
    ]
    is_mapped = own is not None and table.match.taken["for_patron_id"].ground == Ground.MAP
    found = [
        at
        for at in (spare if own is None or is_mapped else [own, *spare])
        if sum(map(names_a_purpose, fields[at].sample)) * 2 > len(fields[at].sample)
    ]
    if not found:
        return
    cells = {at: table.spread(fields[at].cells) for at in found}
    if own is not None and own in found:
        del columns["for_patron_id"]
    for at, texts in cells.items():
        # Beside a type, only what is bought and sold anyway leaves the row as it is.
        is_plain = partial(shows, "played") if "type" in columns else names_a_purpose
        if odd := {text for text in set(texts) if is_stated(text) and not is_plain(text)}:
            heading = fields[at].heading
            note = f'"{heading}" says what most cash was for, but may name a patron or a tender.'
            rows = [row for row, text in enumerate(texts) if text in odd]
            doubt(table, f'the column "{heading}"', note, rows, "Correct those cells, or map it")
        explain(table, at, "it says what the cash was for")
    if "type" not in columns:
        amounts = table.amount_positions()
        beside = {at: min((p for p in found if p > at), default=max(found)) for at in set(amounts)}
        columns["type"] = [cells[beside[at]][row] for row, at in enumerate(amounts)]
        table.recast(found[0], "type", Ground.CONTENT)
        table.supply("type", columns["type"])


def _looks_in_spare_columns(table: Table, columns: Columns) -> None:
    """Columns such as Hair, or any that only the rows with no card fill in, describe a patron."""
    cards = columns.get("patron_id") or columns.get("account_number") or ()
    spare = [(at, f) for at, f in spare_fields(table) if f.holds in ("words", "whole", "flag")]
    if "description" in columns or not (cards and spare):
        return
    is_carded = list(map(bool, map(has_figure, cards)))
    describing = [
        (at, table.spread(field.cells))
        for at, field in spare
        if shows("looks", field.heading)
        or (field.holds == "words" and not any(compress(table.spread(field.cells), is_carded)))
    ]
    if describing and any(is_carded):
        rows = zip(is_carded, *(cells for _, cells in describing), strict=True)
        columns["description"] = ["" if has else " ".join(cells).strip() for has, *cells in rows]
        for at, _ in describing:
            explain(table, at, "it describes a patron who has no card")


def unnamed_gaming_days(
    table: Table, moments: Sequence[datetime | None]
) -> list[date | None] | None:
    """A spare date is the gaming day if it is each row's own, but the day before in the morning."""
    beside = table.positions.get("date") if table.has("timestamp") else None
    for at, field in (
        *spare_fields(table),
        *([] if beside is None else [(beside, table.grid.fields[beside])]),
    ):
        if field.holds != "date" or any(":" in cell for cell in field.sample):
            continue
        with suppress(BadValue):
            days = list(map(cache(table.formats.date), table.spread(field.cells)))
            times: dict[int, list[time]] = {}
            for moment, day in zip(moments, days, strict=True):
                if moment:
                    times.setdefault((moment.date() - day).days, []).append(moment.time())
            if times.keys() == {0, 1} and max(times[1]) < min(*times[0], _NOON):
                explain(table, at, "its dates change in the morning, so it is the gaming day")
                return [*days]
    return None


def _are_looks(cells: Sequence[str]) -> bool:
    texts = [text for text in set(cells) if text]
    looks = (look_of(text) for text in texts if guess_type(text) is None)
    return sum(bool(look and look.is_of_a_person) for look in looks) * 2 >= len(texts) > 0


def _agents(table: Table, columns: Columns) -> None:
    """Drop an "Agent" column that every row fills: it is the clerk. Ask unless it holds logins."""
    for name in filter(columns.__contains__, ("agent_id", "agent_name")):
        agents, heading = set(columns[name]), table.headings[table.positions[name]]
        is_named = shows("runner", heading) or table.names.column(table.spec.name, heading)
        if is_named or not all(map(is_stated, agents)) or agents & {*table.texts("patron_id")}:
            continue
        del columns[name]
        if any(" " in agent or has_figure(agent) for agent in agents):
            note = f'Every row has someone under "{heading}", who was taken for the clerk.'
            remedy = f'If they acted for the patron, map the column to "{name}"'
            doubt(table, f'the column "{heading}"', note, range(len(table)), remedy)


def _agents_in_spare_columns(table: Table, columns: Columns) -> None:
    """A column that now and then holds a card is the agent's by its heading, or else a question."""
    if "patron_id" not in table.positions or "agent_id" in columns:
        return
    cards, agent = table.grid.fields[table.positions["patron_id"]], table.spec.by_name["agent_id"]
    patterns = set(map(_pattern, cards.sample))
    for at, field in spare_fields(table):
        # The patron's own card may stand there where nobody acted for them.
        has_own = any(map(eq, field.cells[:SAMPLE], cards.cells))
        may_be_cards = field.holds in ("id", "whole") and (has_own or not all(field.cells))
        if not (may_be_cards and patterns.issuperset(map(_pattern, field.sample))):
            continue
        # Cards that all happen to be round numbers were taken for amounts.
        if says(agent.hints, [field.words]) and not says(agent.against, [field.words]):
            columns["agent_id"] = table.spread(field.cells)
            explain(table, at, "it holds the card of an agent")
            return
        may_be_agents = has_own or field.words.isdisjoint(_OF_THE_HOUSE)
        if may_be_agents and (rows := _rows_of_shared_cards(field, cards)):
            explain(table, at, "what may be the card of an agent", rows)


def _rows_of_shared_cards(field: Field, cards: Field) -> list[int]:
    """Those with a number that stands beside several patrons, or is itself a patron's."""
    pairs = {pair for pair in zip(field.cells, cards.cells, strict=True) if pair[0]}
    owners = Counter(value for value, card in pairs if value != card)
    shared = {
        value
        for value, count in owners.items()
        if (count > 1 or value in cards.values) and len(value) >= _SHORTEST_CARD
    }
    return [row for row, cell in enumerate(field.cells) if cell in shared]


def _pattern(number: str) -> str:
    return re.sub(r"\d", "0", number)


def _cash_beside_amount(table: Table, columns: Columns) -> None:
    """A spare column may give the cash within each amount, or say whether the amount is cash."""
    for at, field in () if table.match.parts else spare_fields(table):
        if guess_tender(without("part", field.heading)) != "cash" or "tender" in columns:
            continue
        if field.holds == "flag" or set(field.sample) <= {"0", "1"}:
            columns["tender"] = by_value(field.cells, lambda c: "cash" if is_yes(c) else "non cash")
            explain(table, at, "it says whether the amount is cash")
        elif field.is_numeric:
            columns["amount"] = by_value(field.cells, lambda c: c if is_stated(c) else "0")
            columns["tender"] = ["cash"] * len(table)
            explain(table, at, "it is the cash within the amount, and counts in its place")


def _tenders(table: Table, columns: Columns) -> None:
    """Beside "Cash In", "Check In" is a tender. By itself, "Chip Buy-In" is a type."""
    if "tender" in table.positions or ("tender" in columns and not table.match.parts):
        return
    positions = table.amount_positions()
    headings = {at: table.grid.fields[at].headings for at in set(positions)}
    fullest = {at: max(readings, key=len) for at, readings in headings.items()}
    cash = {at for at, heading in fullest.items() if shows("cash", heading)}
    sums = table.grid.printed.arithmetic.sums
    of_cash = {words_of(without("cash", fullest[at])) for at in cash}
    is_all_cash = any(map(_says_only_cash, table.title))
    given = {part.position: part.values for part in table.match.parts}

    def tender(at: int) -> str:
        words, values = words_of(fullest[at]), given.get(at, {})
        if "tender" in values:
            return values["tender"]
        if headings[at][1:] and guess_tender(headings[at][-1]):
            return headings[at][-1]
        if shows("cash", fullest[at]):
            return "cash"
        is_a_share = any(at in s.parts and not cash.isdisjoint(s.parts) for s in sums)
        if is_a_share and not known_type(fullest[at]) and (own := {*filter(guess_tender, words)}):
            return min(own)
        sides = ({"in"}, {"out"}) if any(rest & {"in", "out"} for rest in of_cash) else ()
        named = words.difference(*(rest for rest in (*of_cash, *sides) if rest < words))
        if of_cash and len(named) == 1 and guess_tender(min(named)):
            return min(named)
        if is_a_share and not guess_direction(values.get("direction", "in")):
            # Only the sum made it an amount, and what it is beside the cash is not known.
            return fullest[at]
        return CASH_BY_TITLE if is_all_cash else "?"

    tenders = {at: tender(at) for at in headings}
    if set(tenders.values()) - {"?"}:
        columns["tender"] = list(map(tenders.__getitem__, positions))
    if "type" in columns and "type" not in table.positions:
        other = {at for at, code in tenders.items() if guess_tender(code) not in ("cash", None)}
        kinds = zip(positions, columns["type"], strict=True)
        columns["type"] = ["" if at in other else kind for at, kind in kinds]


def _handed_in(table: Table, columns: Columns) -> None:
    """Chips or a check on the line of the cash that was paid for them are no second sum of cash."""
    fields, signs = table.grid.fields, vocabulary().signs
    ways = {p.position: guess_direction(p.values.get("direction", "")) for p in table.match.parts}
    paid = [at for at, way in ways.items() if way == "cash_out"]
    if len(paid) != 1 or not shows("cash", fields[paid[0]].heading):
        return
    cash = fields[paid[0]]
    for at in ways.keys() - paid:
        named = words_of(fields[at].heading) - signs["cash_in"] - signs["worth"]
        if len(named) != 1 or not named <= signs["cashable"]:
            continue
        sums = {
            pair: [abs(figure(cell) or Decimal(0)) for cell in pair]
            for pair in set(zip(fields[at].cells, cash.cells, strict=True))
        }
        both = {pair for pair, figures in sums.items() if all(figures)}
        # Tickets may as well be bets, so only the same sum shows them to be what was cashed.
        covers = eq if "ticket" in named else ge
        if both and all(covers(*sums[pair]) for pair in both):
            lines = zip(table.spread(fields[at].cells), table.spread(cash.cells), strict=True)
            tenders = columns.get("tender") or ["?"] * len(table)
            columns["tender"] = [
                "non cash" if position == at and line in both else tender
                for position, line, tender in zip(
                    table.amount_positions(), lines, tenders, strict=True
                )
            ]


def _prospects(table: Table, columns: Columns) -> None:
    """What a bet could return is more than its stake, and nobody has been paid it."""
    for at, field in spare_fields(table) if "amount" in table.positions else ():
        if field.is_numeric and shows("prospect", field.heading):
            stakes = table.grid.fields[table.positions["amount"]].figures
            pairs = zip(field.figures, stakes, strict=True)
            if all(own > abs(stake) for own, stake in pairs if own):
                explain(table, at, "it is what a bet could return, not what was paid")


def _opposite_verbs(table: Table, columns: Columns) -> None:
    """Side by side, headings such as "Sold" and "Cashed" are the two directions."""
    parts = table.match.parts
    ways = {part.position: direction_of_verb(table.headings[part.position]) for part in parts}
    if set(ways.values()) == {"cash_in", "cash_out"} and "direction" not in table.positions:
        columns["direction"] = [ways[at] for at in table.amount_positions()]
        if all(part.values.get("tender") == table.headings[part.position] for part in parts):
            columns.pop("tender", None)
    elif parts[1:] and not any(guess_direction(p.values.get("direction", "in")) for p in parts):
        placed = set(zip(table.texts("type"), table.amount_positions(), strict=True))
        if len(dict(placed)) < len(placed):
            note = "One type stands under several columns of amounts, whose meaning is not known."
            doubt(table, "the columns of amounts", note, range(len(table)), "Name them in a map")


def _one_sided(table: Table, columns: Columns) -> None:
    """With no opposite column, a heading such as "Cash Paid" does not say who paid. A type does."""
    ways = {guess_direction(part.values.get("direction", "")) for part in table.match.parts}
    if len(ways - {None}) == 1 and "type" in table.positions and "type" in columns:
        typed = {text for text in set(columns["type"]) if known_type(text)}
        rows = zip(columns["type"], columns["direction"], strict=True)
        columns["direction"] = ["" if kind in typed else way for kind, way in rows]


def _signed(table: Table, columns: Columns) -> None:
    """Under "Cash In (Out)" a sign is the direction, and no reversal."""
    parts = table.match.parts
    words = shared_words(table.grid.fields[parts[0].position].heading) if len(parts) == 1 else ()
    if "in" in words and "out" in words and "direction" not in table.positions:
        ways = [word for word in words if word in ("in", "out")]
        amounts = columns["amount"]
        columns["direction"] = by_value(amounts, lambda cell: ways[(figure(cell) or 0) < 0])
        columns["amount"] = by_value(amounts, lambda cell: type(cell)(_SIGNS.sub("", cell)))


def _says_only_cash(title: str) -> bool:
    return {*map(guess_tender, words_of(title))} - {None} == {"cash"} and not shows("blocks", title)


def _links_in_spare_columns(table: Table, columns: Columns) -> None:
    """A column that now and then holds another row's id says which row this one concerns."""
    if "reverses" in columns or "transaction_id" not in table.positions:
        return
    ids = table.grid.fields[table.positions["transaction_id"]]
    for at, field in spare_fields(table):
        may_link = field.holds in ("id", "whole") and "" in field.cells[:SAMPLE]
        if may_link and field.sample[0] in ids.cells and field.values - {""} <= ids.values:
            columns["reverses"] = table.spread(field.cells)
            explain(table, at, "it holds the id of a row that this one may undo")


def _reversal_flags(table: Table, columns: Columns) -> None:
    """A yes under "Reversal" marks one without naming its original."""
    if flags := {t for t in set(columns.get("reverses", ())) if is_yes(t) and not t.isdigit()}:
        statuses = columns.get("transaction_status") or table.texts("transaction_status")
        columns["transaction_status"] = [
            "reversal" if text in flags and not shows("void", status) else status
            for text, status in zip(columns["reverses"], statuses, strict=True)
        ]


def _voided_amounts(table: Table, columns: Columns) -> None:
    """A column that repeats the amount of each void, and of no other row, marks the voids."""
    if "voided" in columns or "amount" not in table.positions:
        return
    amounts = table.grid.fields[table.positions["amount"]].cells
    for at, field in spare_fields(table):
        if field.is_numeric and not field.words.isdisjoint(("void", "voided")):
            pairs = zip(field.cells, amounts, strict=True)
            if all(figure(own) == figure(whole) for own, whole in pairs if has_figure(own)):
                columns["voided"] = by_value(field.cells, lambda c: "yes" if has_figure(c) else "")
                explain(table, at, "it repeats the amount of each void")


def _voids_report(table: Table, columns: Columns) -> None:
    asides = vocabulary().signs["report"]
    titles = ({word for word in words_of(line) - asides if word.isalpha()} for line in table.title)
    if any(words and words <= {"void", "voided", "cancelled", "canceled"} for words in titles):
        columns["voided"] = ["yes"] * len(table)


def directions_by_side(sides: Sequence[str], ways: Sequence[Sequence[str]]) -> Sequence[str] | None:
    """Debit is cash in on the drawer's books, and out on the patron's. The types show which."""
    votes: Counter[bool] = Counter()
    for (side, way), rows in Counter(zip(sides, ways, strict=True)).items():
        if side and len(way) == 1:
            votes[_is_debit(side) == (way[0] == "cash_in")] += rows
    if votes[True] == votes[False]:
        return None
    debit_is_in = votes[True] > votes[False]
    return by_value(sides, lambda s: s and ("in" if _is_debit(s) == debit_is_in else "out"))


def _is_debit(side: str) -> bool:
    return side[0] in "dD"
