"""Decides what all the tables of a run are. One table's ids may explain another's columns."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from tieout.core.errors import Unreadable
from tieout.core.words import listed
from tieout.tables.date_orders import settle_date_orders
from tieout.tables.documents import Intake
from tieout.tables.fields import Field, lists_dated_amounts
from tieout.tables.grid import Grid
from tieout.tables.hidden import HiddenGrid
from tieout.tables.joins import TITLE, Subjects
from tieout.tables.matches import Ground, Match, Offer
from tieout.tables.misgivings import raise_misgivings
from tieout.tables.naming import naming_column
from tieout.tables.roles import match
from tieout.tables.rounds import with_rounds
from tieout.tables.specs import TableSpec, needs_register
from tieout.tables.stated import add_stated_columns
from tieout.tables.summaries import set_summaries_aside
from tieout.tables.table import Table

# A guess that makes a table complete yields to another table's headings that are this much better.
_MARGIN = 3
# With this many headings of a known table, an incomplete one is refused, not skipped.
_FEWEST_FIRM = 3
# It may lack one in this many of the columns that it needs.
_LACKING_ONE_IN = 3
_MAP_REMEDY = (
    "`tieout inspect` shows what each column was taken for. "
    "`tieout map init` writes those guesses as a map, to confirm or correct and give to --map"
)


class Identified(NamedTuple):
    """One reading of a table, with the subject's id for each cell that names it in another way."""

    match: Match
    renames: Mapping[str, str]


class Rivalry(NamedTuple):
    """The readings of a table that a spec's `claims` function compares."""

    fields: Sequence[Field]
    own: Match
    """The table under that spec, complete."""
    best: Match
    """Its best reading otherwise."""
    others: Sequence[Match]
    """The best readings of the run's other tables."""


def identify(opened: Sequence[Table], intake: Intake) -> list[Table]:
    """Gives each table its best reading. A sheet that is two tables in one gives two."""
    hidden = [table for table in opened if isinstance(table.grid, HiddenGrid)]
    shown = [table.grid for table in opened if table not in hidden]
    order = {table.source: at for at, table in enumerate(opened)}
    return sorted([*_identified(shown, intake), *hidden], key=lambda table: order[table.source])


def _identified(grids: Sequence[Grid], intake: Intake) -> list[Table]:
    for grid in grids:
        add_stated_columns(grid, intake.specs, intake.names)
    alone = [[match(spec, grid.printed, intake.names) for spec in intake.specs] for grid in grids]
    complete = [m for m in map(_best, grids, alone) if m.complete]
    # Any trade keeps birth dates: only the words of a log's own trade vouch for one.
    of_trade = {m.spec.subject for each in alone for m in each if m.cued and m.spec.daily}
    of_trade |= {m.spec.subject for m in complete if m.cued and not m.spec.register}
    cued = {m.spec.subject for m in complete if m.cued} & of_trade | intake.expected
    registered = {m.spec.subject for m in complete if m.spec.register and not m.is_guess}
    alone = [_vouched(each, {s for s in cued if registered <= {s}}) for each in alone]
    alone = [
        [m for m in each if not m.lacks_cue or m.spec.subject in cued] or each for each in alone
    ]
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
    settle_date_orders(tables, intake.as_at)
    for settle in filter(None, (spec.settles for spec in intake.specs)):
        settle(tables)
    _share_columns(tables)
    raise_misgivings(tables)
    return tables


def refusal(table: Table) -> Unreadable | None:
    """Why a table cannot be read. None for one that is read, or that cannot bear on a result."""
    found, place = table.match, table.document.place(table.heading_line)
    if isinstance(table.grid, HiddenGrid):
        cause = "it is a hidden sheet, with dated amounts that no other sheet shows"
        return Unreadable(place, cause, "Unhide it if its rows count, and otherwise delete it")
    if found.complete:
        cause = f"more than one column has the heading for {listed(found.doubled)}"
        remedy = "Rename or remove the one that is not meant"
        return Unreadable(place, cause, remedy) if found.doubled else None
    if table.needless:
        return None
    firm = [offer for offer in found.taken.values() if offer.is_firm]
    allowed = (len(found.spec.required) + 1) // _LACKING_ONE_IN
    is_near = len(firm) >= _FEWEST_FIRM and len(found.missing) <= allowed and not found.ruled_out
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


def _vouched(matches: list[Match], subjects: Set[str | None]) -> list[Match]:
    """The matches, with a log counted as cued if the rulebook or other tables show its trade."""
    if any(m.complete and m.cued for m in matches):
        return matches
    return [
        m._replace(cued=True) if m.lacks_cue and m.spec.daily and m.spec.subject in subjects else m
        for m in matches
    ]


def _claimed(
    grid: Grid, matches: Sequence[Match], best: Match, others: Sequence[Match]
) -> Match | None:
    """The match of a spec with `claims` that a map or its own function prefers to `best`."""
    for own in matches:
        if own.spec.claims and own.complete:
            is_mapped = any(offer.ground == Ground.MAP for offer in own.taken.values())
            if (is_mapped and own.merit > best.merit) or own.spec.claims(
                Rivalry(grid.fields, own, best, others)
            ):
                return own
    return None


def _best(grid: Grid, matches: Sequence[Match]) -> Match:
    """The best complete match, unless it is a guess and another spec's headings fit far better."""
    matches = [m for m in matches if not m.spec.claims]
    best = max(matches, key=lambda m: m.merit)
    plainest = max(matches, key=lambda m: (not m.ruled_out, m.score))
    is_plainer = plainest.score > best.score + _MARGIN and not plainest.lacks_cue
    if plainest.spec.register and plainest.key and not plainest.complete:
        # A register has one row for each subject, and a ledger repeats some of its columns.
        is_plainer = is_plainer and grid.fields[plainest.key.position].is_unique
    is_joined = any(offer.ground == Ground.JOIN for offer in best.taken.values())
    if plainest.spec.subject != best.spec.subject and is_joined:
        # Ids that join outweigh headings that another trade has too.
        is_plainer = False
    return best if best.complete and not (best.is_guess and is_plainer) else plainest


def _keyed_as_others_have_it(
    grid: Grid, matches: list[Match], grids: Sequence[Grid], intake: Intake
) -> list[Match]:
    """The matches, with a register keyed by the column that names its subjects."""
    best = _best(grid, matches)
    if not (best.complete and best.spec.register and (key := best.key)):
        return matches
    others = [field for other in grids if other.headings != grid.headings for field in other.fields]
    # With a sheet for each subject, the sheets' names quote the ids.
    sheets = [other.document.sheet or "" for other in grids if other.headings != grid.headings]
    if (named := [name for name in sheets if name and not name.isdigit()])[1:]:
        others.append(Field((TITLE,), named))
    if (at := naming_column(grid.fields, best, key, others)) == key.position:
        return matches
    keyed = match(best.spec, grid.printed, intake.names, at)
    return [keyed if m is best and keyed.complete else m for m in matches]


def _subjects(
    grids: Sequence[Grid], matches: Sequence[Match], intake: Intake
) -> dict[str, Subjects]:
    """The known subjects by key: a register's, or any table's where no register is needed."""
    subjects: defaultdict[str, Subjects] = defaultdict(Subjects)
    for grid, found in zip(grids, matches, strict=True):
        key = found.spec.key
        if key and found.complete and len(grids) > 1:
            is_firm = found.key and found.key.is_firm
            if found.spec.register or (is_firm and not needs_register(key.key, intake.specs)):
                subjects[key.key].add(grid.fields, found)
    return subjects


def _add_titled_subject(
    grid: Grid, matches: Sequence[Match], subjects: Mapping[str, Subjects], intake: Intake
) -> None:
    """Add a column for the subject that a sheet names above its rows."""
    best = _best(grid, matches)
    key = best.spec.key
    if not key or best.spec.register or not best.lacks_only_key:
        return
    known = subjects.get(key.key) if needs_register(key.key, intake.specs) else None
    if known and not known.join(grid.fields, best):
        above = map(grid.cells_at, range(1, grid.heading_lines.start))
        if subject := known.named_above(above, grid.document.sheet or ""):
            grid.fields.append(Field((TITLE,), [subject] * len(grid.shape.lines), grouping=True))


def _joined(
    grid: Grid, alone: Match, subjects: Mapping[str, Subjects], intake: Intake
) -> Identified:
    """The match, with its key taken from the column that names known subjects, if one does."""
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
        found = next((m for m in fitting if m.lacks_only_key), best)
        spec = found.spec
        if best.complete or not (spec.key and found.lacks_only_key and spec.key.key in subjects):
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
    """A ledger that stands on a register's own rows, matched again with the register's key."""
    key = rows.spec.key
    if not (key and register.spec.register and rows.parts and rows.lacks_only_key):
        return rows
    return match(rows.spec, grid.printed, intake.names, register.positions.get(key.name))


def _second(grid: Grid, first: Match, matches: Sequence[Match]) -> Iterator[Match]:
    """The sheet's second table, where a register has money by month or in repeated rows."""
    if not (first.complete and (key := first.key)):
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
    """The positions of the columns that meet the match's needs."""
    needed = found.spec.needed
    return {offer.position for name, offer in found.taken.items() if name in needed}


def _share_columns(tables: Sequence[Table]) -> None:
    """Keep the two tables of one sheet from asking about each other's columns."""
    for first, second in pairwise(tables):
        if first.grid is second.grid:
            for table, other in ((first, second), (second, first)):
                theirs = {*other.positions.values(), *other.match.in_parts}
                table.leftovers = [
                    left._replace(
                        why=f"it belongs to the {other.spec.label}",
                        doubted=None,
                        is_anothers=left.position in theirs,
                    )
                    if left.position in theirs or table is second
                    else left
                    for left in table.leftovers
                ]
