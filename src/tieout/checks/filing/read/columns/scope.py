"""What a log may lack or mix in, and the spare columns that change no cash."""

import re
from collections.abc import Collection

from tieout.checks.filing.read.spare import Columns, explain
from tieout.checks.filing.read.vocabulary import (
    guess_status,
    guess_tender,
    known_type,
    shows,
    vocabulary,
    without,
    words_of,
)
from tieout.core.words import counted, some_of
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, Field
from tieout.tables.words import ALARMS, CODES, HARMLESS
from tieout.tables.words import words_of as shared_words

_MOST_WITHOUT_AMOUNT = 0.25
_TELLING = (
    "patron_id",
    "account_number",
    "patron_name",
    "last_name",
    "description",
    "type",
    "time",
)
# A race, or a count of winners, has a number below this. A stake may not.
_MOST_RACES = 50
_SHORTEST_START = 3
_STATION = re.compile(r"[A-Za-z]{2,}[ -]?\d{1,3}")


def doubt_lost_rows(table: Table, columns: Columns) -> None:
    """Ask if many lines have nothing under any known amount: theirs may be in another column."""
    parts = [table.grid.fields[part.position].cells for part in table.match.parts]
    # A form's spare lines have a number, or a date, and speak of nobody and nothing.
    told = [table.grid.fields[at].cells for name, at in table.positions.items() if name in _TELLING]
    lost = sum(
        not any(cells) and (not told or any(own[line] for own in told))
        for line, cells in enumerate(zip(*parts, strict=True))
    )
    is_asked = any(left.is_amount for left in table.leftovers)
    if lost > _MOST_WITHOUT_AMOUNT * len(table.grid.shape.lines) and not is_asked:
        note = f"{counted(lost, 'row')} had nothing under any column that was read as an amount."
        remedy = "`tieout inspect` shows those columns. Name any other in a map"
        doubt(table, "the rows with no amount", note, None, remedy)


def doubt_several_properties(table: Table, columns: Columns) -> None:
    if len(names := sorted(set(columns.get("property", ())) - {""})) > 1:
        note = f"The rows are of {some_of(names)}, and were added up as one casino's."
        remedy = "If they are separate casinos, export and check each by itself"
        doubt(table, "having several properties", note, range(len(table)), remedy)


def pass_papers_and_games(table: Table, columns: Columns) -> None:
    """Pass a box for a paper that was seen, or a code for the kind of bet: neither changes cash."""
    for at, field in _doubted_fields(table):
        is_words = field.holds == "words"
        is_small = field.holds == "whole" and max(field.figures) < _MOST_RACES
        kinds = {"paperwork": field.is_flag, "tax_form": field.is_flag or is_words}
        for sign, fits in (kinds | {"of_the_game": is_words or is_small}).items():
            texts = (without(sign, field.heading), *(field.values if is_words else ()))
            if fits and shows(sign, field.heading) and not any(map(_may_change_cash, texts)):
                explain(table, at, "it speaks of papers or of the game, not of cash")


def pass_stations(table: Table, columns: Columns) -> None:
    """Pass a spare column that names a window, a clerk, a place or a way of keying a row."""
    for at, field in _doubted_fields(table):
        is_filled = field.holds in ("words", "id", "whole") and "" not in field.values
        may_be = is_filled and "type" in table.positions
        is_station = (may_be and _is_like_a_station(field)) or _names_places_or_keying(field)
        if is_station and not any(_may_change_cash(v) or guess_status(v) for v in field.values):
            explain(table, at, "it says who, where or when, not how much")


def _doubted_fields(table: Table) -> list[tuple[int, Field]]:
    """The spare columns that would be asked about and hold no amounts, with their positions."""
    doubted = (left.position for left in table.leftovers if left.doubted and not left.is_amount)
    return [(at, table.grid.fields[at]) for at in doubted]


def _is_like_a_station(field: Field) -> bool:
    """Whether its heading is a harmless word cut short ("OPER"), or its cells are like "CG2"."""
    is_short = _starts(field.words, HARMLESS | vocabulary().signs["setting"])
    is_like = is_short or all(map(_STATION.fullmatch, field.values))
    return is_like and not _starts(field.words, ALARMS | CODES)


def _names_places_or_keying(field: Field) -> bool:
    """Whether its values are all like "High Limit 2", or all like "Swiped" and "Manual"."""
    if field.holds != "words" or len(field.values) > SAMPLE or field.words & ALARMS:
        return False
    signs = vocabulary().signs
    words = {w for text in field.values for w in words_of(text) if w.isalpha() and w[1:]}
    places = signs["place"] | signs["cage"] | signs["table"] | {"game"}
    is_place = words <= places and "" not in field.values
    return bool(words) and (is_place or words <= signs["capture"])


def _starts(short: Collection[str], words: Collection[str]) -> bool:
    """Whether one of the short words is the start of one of the words."""
    return any(len(own) >= _SHORTEST_START and w.startswith(own) for own in short for w in words)


def pass_outcomes(table: Table, columns: Columns) -> None:
    """Pass a column of how bets came out, and let a "Pending" bet stand.

    A stake came in whether its bet is won, lost or still pending.
    """
    for at, field in table.spare_fields():
        if field.holds == "words" and _are_outcomes(field.values):
            explain(table, at, "it says how each bet came out")
    statuses = columns.get("transaction_status", ())
    if "type" in columns and any(shows("decided", text) for text in set(statuses)):
        stakes = {text for text in set(columns["type"]) if known_type(text) == "cash_wager"}
        columns["transaction_status"] = [
            "open" if kind in stakes and status.lower() == "pending" else status
            for kind, status in zip(columns["type"], statuses, strict=True)
        ]


def _are_outcomes(texts: Collection[str]) -> bool:
    signs, words = vocabulary().signs, frozenset().union(*map(words_of, texts))
    return bool(words & signs["decided"]) and words <= signs["decided"] | signs["undecided"]


def _may_change_cash(text: str) -> bool:
    words = words_of(text)
    is_of_money = any(map(guess_tender, words)) or not ALARMS.isdisjoint(shared_words(text))
    signs = ("void", "reversal", "leaving", "runner", "unpaid")
    return is_of_money or any(shows(sign, without("aside", text)) for sign in signs)


def pass_prospects(table: Table, columns: Columns) -> None:
    """Pass a column of what each bet could return. It exceeds the stake, and nobody was paid it."""
    for at, field in table.spare_fields() if "amount" in table.positions else ():
        if field.is_numeric and shows("prospect", field.heading):
            stakes = table.grid.fields[table.positions["amount"]].figures
            pairs = zip(field.figures, stakes, strict=True)
            if all(own > abs(stake) for own, stake in pairs if own):
                explain(table, at, "it is what a bet could return, not what was paid")
