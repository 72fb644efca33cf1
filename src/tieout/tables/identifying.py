"""Decides what all the tables of a run are. One table's ids may explain another's columns."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from tieout.core.errors import BadValue, Unreadable
from tieout.core.words import listed
from tieout.intake.dates import parse_date
from tieout.tables.documents import Intake
from tieout.tables.fields import Field, lists_dated_amounts
from tieout.tables.grid import Grid
from tieout.tables.joins import TITLE, Subjects, is_named_in
from tieout.tables.matches import AMOUNT, Ground, Match, Offer
from tieout.tables.roles import match
from tieout.tables.rounds import with_rounds
from tieout.tables.specs import TableSpec, needs_register
from tieout.tables.stated import add_stated_columns
from tieout.tables.summaries import set_summaries_aside
from tieout.tables.table import Table
from tieout.tables.words import ALARMS, QUALIFIERS, words_of

# A guess that makes a table complete yields to another table's headings that are this much better.
_MARGIN = 3
# With day and month swapped, a date moves by at least 27 days.
_NEAR_THE_PERIOD = timedelta(days=20)
_MAP_REMEDY = (
    "`tieout inspect` shows what each column was taken for. "
    "`tieout map init` writes those guesses as a map, to confirm or correct and give to --map"
)


class Identified(NamedTuple):
    """What one table was identified as."""

    match: Match
    renames: Mapping[str, str]


class Rivalry(NamedTuple):
    """What a spec's `claims` decides by."""

    fields: Sequence[Field]
    own: Match
    """The table under that spec, complete."""
    best: Match
    """Its best reading otherwise."""
    others: Sequence[Match]
    """The best readings of the run's other tables."""


def identify(opened: Sequence[Table], intake: Intake) -> list[Table]:
    """Each table under its best reading. A sheet that is two tables in one gives two."""
    grids = [table.grid for table in opened]
    for grid in grids:
        add_stated_columns(grid, intake.specs, intake.names)
    alone = [[match(spec, grid.printed, intake.names) for spec in intake.specs] for grid in grids]
    cued = {_key(m) for m in map(_best, grids, alone) if m.complete and m.cued}
    alone = [[m for m in each if not m.lacks_cue or _key(m) in cued] or each for each in alone]
    alone = [
        _keyed_as_others_have_it(g, each, grids, intake)
        for g, each in zip(grids, alone, strict=True)
    ]
    first = list(map(_best, grids, alone))
    subjects = _subjects(grids, first, intake)
    for grid, matches in zip(grids, alone, strict=True):
        _add_titled_subject(grid, matches, subjects, intake)
    tables: list[Table] = []
    joined = [
        {m.spec: _joined(grid, m, subjects, intake) for m in matches}
        for grid, matches in zip(grids, alone, strict=True)
    ]
    plain = list(map(_best, grids, ([r.match for r in own.values()] for own in joined)))
    for at, found in enumerate(first):
        # The only register joins nothing but itself, which shows nothing.
        rivals = [m for m in first if m.complete and m.spec == found.spec]
        if found.spec.register and found.complete and not found.presumes and len(rivals) == 1:
            plain[at] = found
    _join_by_rows(grids, joined, plain, subjects)
    for at, (grid, readings) in enumerate(zip(grids, joined, strict=True)):
        matches = [reading.match for reading in readings.values()]
        best = _claimed(grid, matches, plain[at], [*plain[:at], *plain[at + 1 :]]) or plain[at]
        if all(other.spec.register or not other.complete for other in plain):
            matches = [_keyed_as(best, m, grid, intake) for m in matches]
        second = _second(grid, best, [m for m in matches if not m.spec.claims])
        tables += (
            Table(grid, found, intake.names, intake.conventions, readings[found.spec].renames)
            for found in with_rounds(grid, best, intake) or (best, *second)
        )
    set_summaries_aside(tables)
    _share_date_order(tables)
    _order_by_period(tables, intake.as_at)
    for settle in filter(None, (spec.settles for spec in intake.specs)):
        settle(tables)
    _share_columns(tables)
    _doubt_guesses(tables)
    return tables


def refusal(table: Table) -> Unreadable | None:
    """Why a table cannot be read. None for one that is read, or that cannot bear on a result."""
    found, place = table.match, table.document.place(table.heading_line)
    if found.complete:
        cause = f"more than one column has the heading for {listed(found.doubled)}"
        remedy = "Rename or remove the one that is not meant"
        return Unreadable(place, cause, remedy) if found.doubled else None
    if table.needless:
        return None
    firm = [offer for offer in found.taken.values() if offer.ground <= Ground.HEADING]
    allowed = (len(found.spec.required) + 1) // 3
    is_near = len(firm) >= 3 and len(found.missing) <= allowed and not found.ruled_out
    if not (is_near or table.grid.has_dated_amounts or lists_dated_amounts(table.document.lines)):
        return None
    cause = "it is a table of dated amounts, and none that tieout knows"
    if len(found.taken) >= 2 and found.missing:
        fields = table.grid.fields
        likely = (f'"{fields[o.position].heading}" as {name}' for name, o in found.taken.items())
        cause = (
            f"it looks like the {found.spec.label} table, with {listed(likely)}, "
            f"but no heading means {listed(found.missing)}"
        )
    return Unreadable(place, cause, _MAP_REMEDY)


def _claimed(
    grid: Grid, matches: Sequence[Match], best: Match, others: Sequence[Match]
) -> Match | None:
    for own in matches:
        if own.spec.claims and own.complete:
            is_mapped = any(offer.ground == Ground.MAP for offer in own.taken.values())
            if (is_mapped and own.merit > best.merit) or own.spec.claims(
                Rivalry(grid.fields, own, best, others)
            ):
                return own
    return None


def _key(found: Match) -> str | None:
    return found.spec.key.key if found.spec.key else None


def _best(grid: Grid, matches: Sequence[Match]) -> Match:
    matches = [m for m in matches if not m.spec.claims]
    best = max(matches, key=lambda m: m.merit)
    plainest = max(matches, key=lambda m: (not m.ruled_out, m.score))
    is_plainer = plainest.score > best.score + _MARGIN and not plainest.lacks_cue
    key = plainest.taken.get(plainest.spec.key.name) if plainest.spec.key else None
    if plainest.spec.register and key and not plainest.complete:
        # A register has one row for each subject, and a ledger repeats some of its columns.
        is_plainer = is_plainer and grid.fields[key.position].is_unique
    return best if best.complete and not (best.is_guess and is_plainer) else plainest


def _keyed_as_others_have_it(
    grid: Grid, matches: list[Match], grids: Sequence[Grid], intake: Intake
) -> list[Match]:
    """Where no heading settles a register's id, it is the one that the other tables use."""
    best = _best(grid, matches)
    key = best.taken.get(best.spec.key.name) if best.spec.key else None
    if not (best.complete and best.spec.register and key) or key.is_firm:
        return matches
    others = [field for other in grids if other.headings != grid.headings for field in other.fields]
    roles = {offer.position: best.spec.by_name[name] for name, offer in best.taken.items()}
    used = [
        at
        for at, field in enumerate(grid.fields)
        if field.holds in ("id", "whole") and field.is_unique
        if at not in roles or roles[at].kind == "id"
        if any(is_named_in(field, other) for other in others)
    ]
    if not used or key.position in used:
        return matches
    keyed = match(best.spec, grid.printed, intake.names, used[0])
    return [keyed if m is best and keyed.complete else m for m in matches]


def _subjects(
    grids: Sequence[Grid], matches: Sequence[Match], intake: Intake
) -> dict[str, Subjects]:
    """A register's ids; and, where a key needs no register, any table's."""
    subjects: defaultdict[str, Subjects] = defaultdict(Subjects)
    for grid, found in zip(grids, matches, strict=True):
        key = found.spec.key
        if key and found.complete and len(grids) > 1:
            is_firm = found.taken[key.name].is_firm if key.name in found.taken else False
            if found.spec.register or (is_firm and not needs_register(key.key, intake.specs)):
                subjects[key.key].add(grid.fields, found)
    return subjects


def _add_titled_subject(
    grid: Grid, matches: Sequence[Match], subjects: Mapping[str, Subjects], intake: Intake
) -> None:
    """A sheet of one subject's rows names it above them. That becomes one more column."""
    best = _best(grid, matches)
    key = best.spec.key
    if not key or best.spec.register or best.missing != (key.name,):
        return
    known = subjects.get(key.key) if needs_register(key.key, intake.specs) else None
    if known and not known.join(grid.fields, best):
        above = map(grid.cells_at, range(1, grid.heading_lines.start))
        if subject := known.named_above(above, grid.document.sheet or ""):
            grid.fields.append(Field((TITLE,), [subject] * len(grid.shape.lines), grouping=True))


def _joined(
    grid: Grid, alone: Match, subjects: Mapping[str, Subjects], intake: Intake
) -> Identified:
    spec = alone.spec
    known = subjects.get(spec.key.key) if spec.key else None
    # Only the key may be missing: nothing else is found by a join.
    if not known or len(alone.missing) > 1 or (spec.register and alone.complete):
        return Identified(alone, {})
    if join := known.join(grid.fields, alone):
        return Identified(match(spec, grid.printed, intake.names, join.position), join.renames)
    return Identified(alone, {})


def _join_by_rows(
    grids: Sequence[Grid],
    joined: Sequence[dict[TableSpec, Identified]],
    plain: list[Match],
    subjects: Mapping[str, Subjects],
) -> None:
    """Read again each table that lacks only its subjects, and names the rows of another."""
    ledgers = {found.spec for found in plain if found.complete and not found.spec.register}
    for at, best in enumerate(plain):
        # A processor's format may fit its headings a little better, and lack another column.
        others = [r.match for r in joined[at].values() if r.match.spec in ledgers]
        fitting = [best, *(m for m in others if m.score + _MARGIN >= best.score)]
        found = next((m for m in fitting if m.spec.key and m.missing == (m.spec.key.name,)), best)
        spec = found.spec
        if best.complete or not spec.key or found.missing != (spec.key.name,):
            continue
        if spec.key.key not in subjects:
            continue
        known = subjects[spec.key.key]
        for grid, readings, other in zip(grids, joined, plain, strict=True):
            if other.spec == spec and other.complete:
                known.add_rows(grid.fields, other, readings[spec].renames)
        if join := known.join_by_rows(grids[at].fields, found):
            # The column names the other table's row as before, and gives the subject too.
            taken = {
                **found.taken,
                spec.key.name: Offer(Ground.ROWS, 0, join.position, spec.key.name),
            }
            plain[at] = found._replace(taken=taken, missing=())
            joined[at][spec] = Identified(plain[at], join.renames)


def _keyed_as(register: Match, rows: Match, grid: Grid, intake: Intake) -> Match:
    """Amounts on a register's own rows are its subjects', under whatever heading it has them."""
    key = rows.spec.key
    if not (key and register.spec.register and rows.parts and rows.missing == (key.name,)):
        return rows
    return match(rows.spec, grid.printed, intake.names, register.positions.get(key.name))


def _second(grid: Grid, first: Match, matches: Sequence[Match]) -> Iterator[Match]:
    """A register may carry its subjects' money too: in a column a month, or in repeated rows."""
    key = first.taken.get(first.spec.key.name) if first.spec.key else None
    if not first.complete or not key:
        return
    for other in sorted(matches, key=lambda m: m.merit, reverse=True):
        if other.spec.register == first.spec.register or not other.complete or not other.spec.key:
            continue
        register, rows = (first, other) if first.spec.register else (other, first)
        by_month = any(rows.spec.by_name[n].titled for part in rows.parts for n in part.values)
        repeats = not grid.fields[key.position].is_unique and not (first.is_guess or other.is_guess)
        shared = _needed(register) & _needed(rows)
        if shared == {key.position} and (by_month or repeats) and not other.spec.last_resort:
            yield other
            return


def _needed(found: Match) -> set[int]:
    needed = found.spec.needed
    return {offer.position for name, offer in found.taken.items() if name in needed}


def _share_columns(tables: Sequence[Table]) -> None:
    """Of a sheet that is two tables, neither asks about the other's columns."""
    for first, second in pairwise(tables):
        if first.grid is second.grid:
            for table, other in ((first, second), (second, first)):
                theirs = {*other.positions.values(), *other.match.in_parts}
                table.leftovers = [
                    left._replace(why=f"it belongs to the {other.spec.label}", doubted=None)
                    if left.position in theirs or table is second
                    else left
                    for left in table.leftovers
                ]


def _share_date_order(tables: Sequence[Table]) -> None:
    """The sheets of one workbook, and exports with the same headings, write their dates alike."""
    kin: defaultdict[object, list[Table]] = defaultdict(list)
    for table in tables:
        kin[table.source].append(table)
        kin[table.headings].append(table)
    for group in (group for group in kin.values() if len(group) > 1):
        orders = {table.shown_order for table in group} - {None}
        if len(orders) == 1:
            day_first = orders.pop()
            for table in group:
                table.conventions = table.conventions._replace(day_first=day_first)


def _order_by_period(tables: Sequence[Table], as_at: date | None) -> None:
    """Settle day and month where only one order puts a table's dates in the others' period."""
    dated = [t for t in tables if t.match.complete and t.spec.key and not t.spec.register]
    orders = {t: t.conventions.day_first if t.shown_order is None else t.shown_order for t in dated}
    for table in (table for table in dated if orders[table] is None):
        readings = {order: _sample_days(table, order) for order in (True, False)}
        if readings[True] == readings[False]:
            continue
        kin = (other for other in dated if _key(other.match) == _key(table.match))
        known = [day for o in kin if o is not table for day in _sample_days(o, orders[o])]
        if known:
            first, last = min(known) - _NEAR_THE_PERIOD, max(known) + _NEAR_THE_PERIOD
            fitting = [o for o, days in readings.items() if all(first <= d <= last for d in days)]
        else:
            fitting = _orders_of_a_log(readings, as_at) if table.spec.daily else []
        if len(fitting) == 1:
            table.conventions = table.conventions._replace(day_first=fitting[0])


def _orders_of_a_log(readings: Mapping[bool, set[date]], as_at: date | None) -> list[bool]:
    """Those in which its days follow one another; or, for one day, in which that day is recent."""
    if not all(readings.values()):
        return []
    if len(readings[True]) > 1:
        return [o for o, days in readings.items() if max(days) - min(days) < _NEAR_THE_PERIOD]
    past = {order: max(days) for order, days in readings.items() if as_at and max(days) <= as_at}
    # An American log of the 9th of March, checked in September, is none of the 3rd of September.
    is_recent = as_at and False in past and as_at - past[False] < _NEAR_THE_PERIOD
    return [False] if is_recent else list(past)


def _sample_days(table: Table, day_first: bool | None) -> set[date]:
    """Some of the days on which the table's rows fall."""
    days = set()
    for name, at in table.positions.items():
        if name in table.spec.needed and table.spec.by_name[name].kind == "date":
            for cell in table.grid.fields[at].sample:
                with suppress(BadValue):
                    days.add(parse_date(cell, day_first))
    return days


def _doubt_guesses(tables: Sequence[Table]) -> None:
    """Beside a table that is plainly the ledger, dated amounts that only fit may be anything."""
    plain = {t.spec for t in tables if t.match.complete and (t.match.cued or not t.match.is_guess)}
    for table in tables:
        found = table.match
        if not (found.complete and found.spec in plain):
            continue
        others = [
            other
            for other in tables
            if other.spec == found.spec and other.headings != table.headings
        ]
        if _names_rows_of(table, others) and not _tells_its_kind(table):
            table.misgiving = f"It names other {found.spec.label}, and may take them back"
        # A word that every ledger's title has is of the business's name.
        word = _alarm_in_title(table)
        if (
            word
            and any(t.spec == found.spec and _alarm_in_title(t) != word for t in tables)
            and not _tells_its_kind(table)
        ):
            table.misgiving = f'Its title has "{word}", so its rows may be no {found.spec.label}'
        if not found.is_guess:
            continue
        columns = [found.spec.by_name[name] for name in table.positions]
        has_code = any(column.spread or column.tells_kind for column in columns)
        is_titled = any(column.titles and table.has(column.name) for column in found.spec.columns)
        is_told = found.cued or has_code or is_titled or found.parts or found.spec.register
        if not is_told:
            table.misgiving = f"Nothing in it says that its rows are {found.spec.label}"


def _alarm_in_title(table: Table) -> str | None:
    """One that is neither denied, as in "voids excluded", nor set beside the table's usual rows."""
    usual = [(c.usual, c.titles) for c in table.spec.columns if c.titles and c.usual]
    for line in table.title if usual else ():
        words = set(words_of(line))
        is_aside = words & (QUALIFIERS - {"and", "or"}) or ":" in line
        is_list = words & QUALIFIERS or not {"&", "/", ","}.isdisjoint(line)
        is_beside = is_list and any(meaning in titles.within(line) for meaning, titles in usual)
        if words & ALARMS and not (is_aside or is_beside):
            return min(words & ALARMS)
    return None


def _names_rows_of(table: Table, others: Sequence[Table]) -> bool:
    """Whether a column with no role holds the ids of another table's rows."""
    spare = [table.grid.fields[left.position] for left in table.leftovers] if others else []
    spare = [field for field in spare if field.holds in ("id", "whole") and all(field.cells)]
    ids = (
        other.grid.fields[at]
        for other in (others if spare else ())
        for name, at in other.positions.items()
        if other.spec.by_name[name].kind == "id" and not other.spec.by_name[name].key
    )
    return any(own.is_unique and field.values <= own.values for own in ids for field in spare)


def _tells_its_kind(table: Table) -> bool:
    """Whether a column, a title or a sign says that its rows are something out of the usual."""
    columns = [column for column in table.spec.columns if table.has(column.name)]
    titled = (set(table.texts(c.name)) - {c.usual} for c in columns if c.titles)
    is_signed = any(text[:1] in "-(" for text in table.texts(AMOUNT))
    return is_signed or any(titled) or any(column.tells_kind for column in columns)
