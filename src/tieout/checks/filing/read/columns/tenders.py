"""Whether each amount is cash, by its heading and the columns beside it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import filterfalse
from operator import eq, ge

from tieout.checks.filing.read.placeholders import has_figure, is_stated
from tieout.checks.filing.read.spare import Columns, explain
from tieout.checks.filing.read.treatment import CASH_BY_TITLE, UNSURE_HEADING
from tieout.checks.filing.read.vocabulary import (
    denies_cash,
    guess_direction,
    guess_status,
    guess_tender,
    known_type,
    shows,
    tender_within,
    vocabulary,
    without,
    words_of,
)
from tieout.checks.filing.records import DIRECTIONS
from tieout.checks.filing.shares import is_half_or_more
from tieout.core.errors import BadValue
from tieout.core.words import fold
from tieout.intake.formats import is_blank
from tieout.tables import Table
from tieout.tables.fields import SAMPLE, Field, figure
from tieout.tables.reshaping import by_value

_BESIDE = "it is the tender of the amount beside it"
_IS_CASH = "it says whether the amount is cash"
_CASH_WITHIN = "it is the cash within the amount, and counts in its place"
_OF_A_NUMBER = frozenset(("id", "reference", "confirmation"))
_NO_TENDERS = (
    *("decided", "undecided", "played", "live_game"),
    *("place", "cage", "table", "slot", "capture"),
)
_MTL = re.compile(r"(?i)\bmtls?\b|\bmulti(?:ple)?\W?trans\w* (?:log|rep|rec|det)")


def has_tender_column(table: Table) -> bool:
    """Whether each row states its own tender, which outranks a heading or a remark."""
    is_beside = any("tender" in part.beside for part in table.match.parts)
    is_spare = any(left.why in (_BESIDE, _IS_CASH, _CASH_WITHIN) for left in table.leftovers)
    return "tender" in table.positions or is_beside or is_spare


def find_cash_in_amount(table: Table, columns: Columns) -> None:
    """Read a spare column that gives the cash within each amount, or says whether it is cash."""
    for at, field in () if table.match.parts else table.spare_fields():
        # "Coin In" is a machine's meter.
        is_of_cash = guess_tender(without("part", field.heading)) == "cash"
        if not is_of_cash or known_type(field.heading) == "not_cash" or "tender" in columns:
            continue
        if field.is_flag or (field.is_empty and shows("cash", field.heading)):
            columns["tender"] = _tenders_by_flag(table, field)
            explain(table, at, _IS_CASH)
        elif field.is_numeric:
            columns["amount"] = by_value(field.cells, lambda c: c if is_stated(c) else "0")
            columns["tender"] = ["cash"] * len(table)
            explain(table, at, _CASH_WITHIN)


def _tenders_by_flag(table: Table, field: Field) -> list[str]:
    """The tenders that a column such as "Cash?" gives. A blank is a no unless some row says no."""
    tenders = {text: text for text in field.values}
    for text in filterfalse(is_blank, field.values):
        with suppress(BadValue):
            tenders[text] = "cash" if table.formats.flag(text) else "non cash"
    if "non cash" not in tenders.values():
        tenders |= dict.fromkeys(filter(is_blank, field.values), "non cash")
    return list(map(tenders.__getitem__, field.cells))


def find_tender_column(table: Table, columns: Columns) -> None:
    """Take a spare column for the tender, where it has too few known ones to prove it alone."""
    for at, field in () if table.match.parts or "tender" in columns else table.spare_fields():
        if field.holds == "words" and (_is_headed_as_tender(field) or _sets_cash_apart(field)):
            columns["tender"] = field.cells
            explain(table, at, _BESIDE)
            return


def _is_headed_as_tender(field: Field) -> bool:
    """Whether its heading is like "MOP" or "Settled By", and its cells are no clerks or results."""
    signs, words = vocabulary().signs, words_of(field.heading)
    if not (words & signs["paying"] and words <= signs["paying"] | signs["of_paying"]):
        return False
    texts = set(field.sample)
    is_of_other_things = "by" in words or any(map(_names_no_tender, texts))
    return any(map(tender_within, texts)) or not is_of_other_things


def _sets_cash_apart(field: Field) -> bool:
    """Whether some rows say "Cash" and others an unknown word, which may be another tender."""
    texts = set(field.sample)
    others = {text for text in texts if fold(text) != "cash"}
    is_plain = set() < others < texts and "game" not in field.words
    return is_plain and not any(map(_names_no_tender, others))


def _names_no_tender(text: str) -> bool:
    """Whether it is a status, a type, a game, a place or a way of keying a row."""
    is_known = guess_status(text) or known_type(text) or any(shows(s, text) for s in _NO_TENDERS)
    return bool(is_known) and not tender_within(text)


def holds_tenders(field: Field) -> bool:
    """Whether half or more of a column's different words are known tenders."""
    texts = set(filter(is_stated, field.sample)) if field.holds == "words" else ()
    return bool(texts) and is_half_or_more(sum(bool(tender_within(t)) for t in texts), len(texts))


def join_tenders_of_sides(table: Table, columns: Columns) -> None:
    """Give each amount of a line, such as a buy-in and a cash-out, the tender beside it."""
    own, amounts = table.positions.get("tender"), {part.position for part in table.match.parts}
    tenders = {
        at: field
        for at, field in table.spare_fields(also=own)
        if field.holds == "words" and any(map(tender_within, field.sample))
        if at == own or holds_tenders(field)
    }
    step = next((s for s in (-1, 1) if {at + s for at in tenders} <= amounts), None)
    if step is None or not tenders.keys() - {own} or len(tenders) < len(DIRECTIONS):
        return
    cells = {at + step: table.spread(field.cells) for at, field in tenders.items()}
    positions = enumerate(table.amount_positions())
    columns["tender"] = [cells[at][row] if at in cells else "?" for row, at in positions]
    for at in tenders:
        explain(table, at, _BESIDE)


def _has_tenders(columns: Columns) -> bool:
    """Whether more than a title says what the rows were paid in."""
    return any(tender not in (CASH_BY_TITLE, "?") for tender in columns.get("tender", ()))


def doubt_numbered_checks(table: Table, columns: Columns) -> None:
    """With no tender column, ask about the rows that have a check's or a wire's number."""
    if _has_tenders(columns) or "type" not in columns:
        return
    # "Wire Ref" may have been taken for the link to another row.
    for at, field in table.spare_fields(also=table.positions.get("reverses")):
        tenders = {"check", "wire"}.intersection(map(guess_tender, field.words))
        is_numbered = field.words & _OF_A_NUMBER and field.holds in ("id", "whole")
        if tenders and is_numbered and "" in field.values:
            tender = min(tenders)
            # A check that is cashed has a number too.
            own = {t for t in set(columns["type"]) if tender in f"{t} {known_type(t)}".lower()}
            said = columns.get("mentioned_tender") or [""] * len(table)
            rows = zip(table.spread(field.cells), columns["type"], said, strict=True)
            columns["mentioned_tender"] = [
                f"all or part by {tender}" if has_figure(number) and kind not in own else before
                for number, kind, before in rows
            ]
            explain(table, at, f"it shows which rows had a {tender}")


def doubt_remote_bets(table: Table, columns: Columns) -> None:
    """With no tender column, ask about a bet whose channel is an app or the web.

    Such a bet was hardly in cash, but one that a roving teller took may be.
    """
    if _has_tenders(columns) or "mentioned_tender" in columns:
        return
    signs = vocabulary().signs
    for _, field in table.spare_fields(also=table.positions.get("location")):
        texts = field.values if field.holds == "words" and len(field.values) <= SAMPLE else ()
        if remote := {text for text in texts if text and words_of(text) <= signs["remote"]}:
            cells = table.spread(field.cells)
            columns["mentioned_tender"] = [cell if cell in remote else "" for cell in cells]
            return


def tender_by_heading(table: Table, columns: Columns) -> None:
    """With no tender column, give each amount the tender that its heading or the title shows.

    Beside "Cash In", "Check In" is a tender. By itself, "Chip Buy-In" is a type.
    """
    if has_tender_column(table) or ("tender" in columns and not table.match.parts):
        return
    positions = table.amount_positions()
    headings = {at: table.grid.fields[at].headings for at in set(positions)}
    fullest = {at: max(readings, key=len) for at, readings in headings.items()}
    cash = {at for at, heading in fullest.items() if _says_cash(heading)}
    sums = table.grid.printed.arithmetic.sums
    of_cash = {words_of(without("cash", fullest[at])) for at in cash}
    is_all_cash = any(map(_says_only_cash, table.title)) or _numbers_an_mtl(table)
    given = {part.position: part.values for part in table.match.parts}

    def tender(at: int) -> str:
        words, values = words_of(fullest[at]), given.get(at, {})
        if denies_cash(fullest[at]) and "tender" not in values:
            return "non cash"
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
    unnamed = {at: fullest[at] for at in given if tenders.get(at) in ("?", CASH_BY_TITLE)}
    tenders |= _unopposed(table, tenders) | _under_non_cash(table, unnamed)
    if set(tenders.values()) - {"?"}:
        columns["tender"] = list(map(tenders.__getitem__, positions))
    if "type" in columns and "type" not in table.positions:
        other = {at for at, code in tenders.items() if guess_tender(code) not in ("cash", None)}
        kinds = zip(positions, columns["type"], strict=True)
        columns["type"] = ["" if at in other else kind for at, kind in kinds]


def tender_by_direction(table: Table, columns: Columns) -> None:
    """Let a direction of "Cash In", unlike a bare "In", say cash as a title of cash does."""
    if "direction" in table.positions and "tender" not in columns:
        tenders = by_value(columns["direction"], lambda c: CASH_BY_TITLE if _says_cash(c) else "?")
        if CASH_BY_TITLE in tenders:
            columns["tender"] = tenders


def _unopposed(table: Table, tenders: Mapping[int, str]) -> dict[int, str]:
    """Corrected tenders, by position, for columns that only their heading would keep from counting.

    A heading alone keeps its amounts out only where another column holds the cash instead.
    Elsewhere "Front Money" or "Chips" may be what the cash was for, unless each row has a type.
    Under "Cash In" it is. Beside "Cash In", front money or a marker may be paid in cash too, unless
    further tenders or a total show that the columns are tenders.
    """
    if "type" in table.positions:
        return {}
    fields, found = table.grid.fields, {}
    readings = {part.position: fields[part.position].headings for part in table.match.parts}
    fullest = {at: max(own, key=len) for at, own in readings.items()}
    ways = {p.position: guess_direction(p.values.get("direction", "")) for p in table.match.parts}
    named = {part.position: part.values.get("tender", "") for part in table.match.parts}
    cash = {at for at, code in named.items() if guess_tender(code) == "cash"}
    others = {at for at, code in tenders.items() if guess_tender(code) not in ("cash", None)}
    not_cash = (at for at in others if guess_tender(tenders[at]) == "not_cash")
    purposes = {at for at in not_cash if known_type(f"{tenders[at]} in")}
    lists_tenders = bool(others - purposes)
    summed = {at for each in table.grid.printed.arithmetic.sums for at in each.parts}
    for at, code in tenders.items():
        tender = guess_tender(code)
        if at not in readings or tender in ("cash", None) or denies_cash(fullest[at]):
            continue
        if table.names.code("tender", code) or table.names.code("type", code):
            continue
        is_under_cash = _says_cash(fullest[at])
        beside = (o for o in readings if not is_under_cash or ways[o] in (ways[at], None))
        opposite = [
            o
            for o in beside
            if o != at and (o in cash or _holds_the_cash(readings[o], fullest[at]))
        ]
        is_apart = at in purposes and not lists_tenders and at not in summed
        if any(not (is_apart and _is_only_a_direction(fullest[o])) for o in opposite):
            continue
        is_purpose = tender in ("chips", "ticket") or known_type(f"{code} in")
        if is_under_cash and is_purpose and tender != "wire" and ways[at]:
            found[at] = "cash"
        elif is_under_cash or tender not in ("wire", "card"):
            found[at] = UNSURE_HEADING + fullest[at]
    return found


def _is_only_a_direction(heading: str) -> bool:
    """Whether a heading gives a direction, as "Cash In" does. A bare "Cash" is a tender."""
    return guess_direction(heading) is not None


def _holds_the_cash(readings: Sequence[str], opposite: str) -> bool:
    """Whether a heading is that of the plain cash, as "Cash In" is and "Cash Advance" is not."""
    signs = vocabulary().signs
    plain = signs["cash"] | signs["cash_in"] | signs["cash_out"] | {"buy", "amount", "usd"}
    return any(
        _says_cash(text) and words_of(text) <= plain | words_of(opposite)
        for text in readings
        if readings[0].endswith(text)
    )


def _under_non_cash(table: Table, headings: Mapping[int, str]) -> dict[int, str]:
    """The tenders of the columns under a lone "Non-Cash" in the row above the headings.

    That cell does not show how far it reaches, so the columns to its right are in question.
    """
    line = table.grid.heading_lines.start - 1
    above = table.grid.cells_at(line) if line else []
    found = {}
    for at, heading in headings.items():
        start = max((own for own, cell in enumerate(above[: at + 1]) if cell), default=0)
        if start and denies_cash(above[start]) and not _says_cash(heading):
            found[at] = "non cash" if start == at else UNSURE_HEADING + heading
    return found


def _says_cash(heading: str) -> bool:
    return shows("cash", heading) and not denies_cash(heading)


def _says_only_cash(title: str) -> bool:
    """Whether a title names cash and no other tender.

    A multiple transaction log, or MTL, is by definition one of currency.
    """
    words = words_of(title)
    tenders = {*map(guess_tender, words)} - {None}
    if _MTL.search(title) and not shows("instruments", title):
        tenders.add("cash")
    return tenders == {"cash"} and not shows("blocks", title)


def _numbers_an_mtl(table: Table) -> bool:
    """Whether every row has its own number under a heading such as "MTL #"."""
    numbers = (f for f in table.grid.fields if f.holds in ("id", "whole") and "id" in f.words)
    return any(
        _MTL.search(f.heading) and f.is_unique and all(map(has_figure, f.cells)) for f in numbers
    )


def mark_handed_in(table: Table, columns: Columns) -> None:
    """Mark chips or a check as non-cash where their line has the cash that was paid for them."""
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
