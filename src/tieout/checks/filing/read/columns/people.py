"""Which of a log's columns describe a patron, or name an agent."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from operator import eq

from tieout.checks.filing.read.appearance import is_description, look_of
from tieout.checks.filing.read.placeholders import SHORTEST_CARD, has_figure, is_stated
from tieout.checks.filing.read.spare import Columns, explain
from tieout.checks.filing.read.vocabulary import guess_type, shows, without
from tieout.checks.filing.shares import is_half_or_more
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, Field
from tieout.tables.matches import Ground
from tieout.tables.offers import says
from tieout.tables.reshaping import by_value
from tieout.tables.words import HARMLESS

# Staff, machines and windows have numbers too. "By" does not say whose a number is.
_OF_THE_HOUSE = HARMLESS - {"by", "card"}
_DITTO = re.compile(
    r"""(?i)["”″〃]+|''|\(?(?:ditto|same|saa|s/a"""
    r"|(?:same as|as|see) (?:above|before|earlier|prev(?:ious)?|prior))\.?\)?"
)
# The surest first.
_OF_THE_PATRON = (
    "patron_id",
    "account_number",
    "patron_name",
    "last_name",
    "first_name",
    "description",
)


def repeat_dittos(table: Table, columns: Columns) -> None:
    """Replace each ditto, such as "same as above", in the columns that say who the patron is.

    It repeats the patron's own last row if another cell says who that is, or else the row above.
    """
    names = list(filter(columns.__contains__, _OF_THE_PATRON))
    marks = {text for n in names for text in table.coded(n).meanings if _DITTO.fullmatch(text)}
    if not marks:
        return
    above = dict.fromkeys(names, "")
    last_with: dict[tuple[str, str], dict[str, str]] = {}
    rows = []
    for cells in zip(*map(columns.__getitem__, names), strict=True):
        row = dict(zip(names, cells, strict=True))
        written = [(name, cell) for name, cell in row.items() if cell and cell not in marks]
        own = last_with.get(written[0], above) if written else above
        above = {name: own[name] if cell in marks else cell for name, cell in row.items()}
        last_with |= dict.fromkeys(above.items(), above)
        rows.append(above)
    columns.update({name: [row[name] for row in rows] for name in names})


def sort_descriptions(table: Table, columns: Columns) -> None:
    """Settle by their cells which columns describe the patron, and which the transaction.

    A column headed "Description" may hold types, and a type or a remark may describe a person.
    """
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


def _are_looks(cells: Sequence[str]) -> bool:
    """Whether half or more of the different cells describe a person."""
    texts = [text for text in set(cells) if text]
    looks = (look_of(text) for text in texts if guess_type(text) is None)
    people = sum(bool(look and look.is_of_a_person) for look in looks)
    return bool(texts) and is_half_or_more(people, len(texts))


def find_looks(table: Table, columns: Columns) -> None:
    """Build descriptions from spare columns such as "Hair", or any that only uncarded rows fill."""
    cards = columns.get("patron_id") or columns.get("account_number") or ()
    spare = [(at, f) for at, f in table.spare_fields() if f.holds in ("words", "whole", "flag")]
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


def drop_clerks(table: Table, columns: Columns) -> None:
    """Drop a column of agents that names staff: by a job's title, or by filling every row.

    In the second case ask too, unless its cells look like logins.
    """
    for name in filter(columns.__contains__, ("agent_id", "agent_name")):
        agents, heading = set(columns[name]), table.headings[table.positions[name]]
        patrons = {*table.texts("patron_id"), *table.texts("patron_name")} - {""}
        if table.names.column(table.spec.name, heading) or agents & patrons:
            continue
        if shows("staff", heading) and not without("job", without("staff", heading)):
            del columns[name]
            table.set_aside(table.positions[name], "it names one of the staff")
            continue
        if shows("runner", heading) or not all(map(is_stated, agents)):
            continue
        del columns[name]
        if any(" " in agent or has_figure(agent) for agent in agents):
            note = f'Every row has someone under "{heading}", who was taken for the clerk.'
            remedy = f'If they acted for the patron, map the column to "{name}"'
            doubt(table, f'the column "{heading}"', note, range(len(table)), remedy)


def find_agents(table: Table, columns: Columns) -> None:
    """Take a spare column that now and then holds a card for the agent's, if its heading says so.

    Under another heading, ask about the rows on which it may be an agent's card.
    """
    if "patron_id" not in table.positions or "agent_id" in columns:
        return
    cards, agent = table.grid.fields[table.positions["patron_id"]], table.spec.by_name["agent_id"]
    patterns = set(map(_pattern, cards.sample))
    for at, field in table.spare_fields():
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
    """The rows whose number stands beside several patrons, or is itself a patron's card."""
    pairs = {pair for pair in zip(field.cells, cards.cells, strict=True) if pair[0]}
    owners = Counter(value for value, card in pairs if value != card)
    shared = {
        value
        for value, count in owners.items()
        if (count > 1 or value in cards.values) and len(value) >= SHORTEST_CARD
    }
    return [row for row, cell in enumerate(field.cells) if cell in shared]


def _pattern(number: str) -> str:
    """The number's form, with every digit as a zero."""
    return re.sub(r"\d", "0", number)
