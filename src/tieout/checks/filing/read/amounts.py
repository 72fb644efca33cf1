"""Finds which of the several amounts on a log's line changed hands.

A fee, a face value, a stake or a running total may stand beside it, and is no further cash.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import compress, permutations
from operator import sub
from typing import NamedTuple

from tieout.checks.filing.read.bills import denominations, is_made_of
from tieout.checks.filing.read.repeated_totals import set_aside_repeated_totals
from tieout.checks.filing.read.vocabulary import (
    direction_of_verb,
    guess_direction,
    guess_status,
    known_type,
    shows,
    vocabulary,
    without,
    words_of,
)
from tieout.checks.filing.records import Ways
from tieout.checks.filing.shares import is_most
from tieout.tables import Table
from tieout.tables.doubts import doubt_column
from tieout.tables.fields import figure
from tieout.tables.matches import AMOUNT, Ground
from tieout.tables.words import ALARMS, QUALIFIERS, unit_in

_MOST_COMPARED = 9
_LISTS = re.compile(r"(?i)[a-z] ?[/&+,] ?[a-z]")


class GrossAndNet(NamedTuple):
    """The positions of columns that make gross = net + cuts on every line that has a cut.

    A cut is a fee, a tax or the like.
    """

    gross: int
    net: int
    cuts: tuple[int, ...]

    @property
    def sides(self) -> tuple[int, int]:
        return self.gross, self.net


def settle_amounts(table: Table) -> GrossAndNet | None:
    """Set aside what is no cash. Return a gross and net that each row's direction must settle."""
    if len(_numeric(table)) <= 1:
        return None
    _set_aside_running_totals(table)
    set_aside_repeated_totals(table)
    _set_aside_bills(table)
    _set_aside_meters(table)
    _set_aside_odds(table)
    _set_aside_wins_and_losses(table)
    _set_aside_earlier_stakes(table)
    split = next(_gross_and_nets(table), None)
    is_settled = split is None or _keep_one_side(table, split)
    _set_aside_face_values(table)
    _set_aside_other_cuts(table, split)
    return None if is_settled else split


def handed_over(
    table: Table, split: GrossAndNet, amounts: Sequence[str], ways: Sequence[Ways]
) -> list[str]:
    """Each row's amount as it crossed the counter: the gross going in, and the net going out.

    `ways` has the directions in which each row counts. Rows that it does not settle are asked.
    """
    gross, net = (table.spread(table.grid.fields[at].cells) for at in split.sides)
    sides: dict[Ways, int] = {("cash_in",): split.gross, ("cash_out",): split.net}
    # The sum alone does not show that an unknown column is what crossed the counter.
    told = {
        at: cells
        for at, cells in ((split.gross, gross), (split.net, net))
        if shows("handed", _heading(table, at)) and "charged" not in table.grid.fields[at].words
    }
    found, unsure = list(amounts), []
    for row, at in enumerate(table.amount_positions()):
        side = sides.get(ways[row])
        is_cut = at in split.sides and gross[row] and net[row] and gross[row] != net[row]
        if is_cut and ways[row] and side != at:
            if side is not None and side in told:
                found[row] = _signed_as(amounts[row], told[side][row])
            else:
                unsure.append(row)
    if unsure:
        cut = table.grid.fields[split.cuts[0]]
        note = f'Some rows do not say whether the cash was before or after "{cut.heading}".'
        doubt_column(table, cut, note, unsure, "Name the amount's column in a map")
    return found


def _signed_as(own: str, other: str) -> str:
    """The cell `other`, with the sign of the cell `own`."""
    is_negative = [(figure(cell) or 0) < 0 for cell in (own, other)]
    bare = other.strip("-−() ")
    return other if is_negative[0] == is_negative[1] else type(other)("-" * is_negative[0] + bare)


def counted_columns(table: Table) -> list[int]:
    """The positions of the columns whose amounts count."""
    return [part.position for part in table.match.parts] or [table.positions[AMOUNT]]


def _numeric(table: Table) -> list[int]:
    """The columns that count, and the spare ones with figures."""
    others = [at for at, f in table.spare_fields() if f.is_numeric and ALARMS.isdisjoint(f.words)]
    return [*counted_columns(table), *others][:_MOST_COMPARED]


def _heading(table: Table, at: int) -> str:
    return table.grid.fields[at].heading


def _figures_by_line(table: Table, *positions: int) -> Iterator[list[Decimal | None]]:
    """Each different line's figures in these columns, unsigned, but for voids. A blank is None."""
    size = cache(lambda cell: None if (own := figure(cell)) is None else abs(own))
    fields = table.grid.fields
    lines: Iterator[tuple[str, ...]] = zip(*(fields[at].cells for at in positions), strict=True)
    if (status := table.positions.get("transaction_status")) is not None:
        # A line that was declined keeps what was asked for, so its sums need not hold.
        stands = {text: guess_status(text) != "void" for text in fields[status].values}
        lines = compress(lines, map(stands.__getitem__, fields[status].cells))
    return (list(map(size, cells)) for cells in set(lines))


def _set_aside_running_totals(table: Table) -> None:
    running = [at for at in counted_columns(table) if shows("running", _heading(table, at))]
    for at in running if len(running) < len(counted_columns(table)) else ():
        table.set_aside(at, "it is a running total")


def _set_aside_bills(table: Table) -> None:
    """Set aside the columns of denominations, where their worth or count makes up an amount."""
    fields = table.grid.fields
    worths = denominations(fields)
    if any(is_made_of(fields, at, worths) for at in counted_columns(table) if worths):
        for at in worths:
            table.set_aside(at, "it is the part of the amount that was in one denomination")


def _set_aside_meters(table: Table) -> None:
    """Set aside "Ticket Out" beside a machine's bills: it is what was printed, not redeemed."""
    kinds = {at: known_type(_heading(table, at)) for at in counted_columns(table)}
    for at in kinds if "bills_inserted" in kinds.values() else ():
        if words_of(_heading(table, at)) == {"ticket", "out"}:
            table.set_aside(at, "it is what a machine printed, and not yet cash")


def _set_aside_odds(table: Table) -> None:
    """Set aside a bet's price, such as -110 or +260, which looks like an amount."""
    for at in _numeric(table):
        field = table.grid.fields[at]
        is_signed = any(cell[0] in "+-" for cell in field.sample)
        if is_signed and words_of(field.heading) <= vocabulary().signs["odds"]:
            table.set_aside(at, "it is the price of a bet")


def _set_aside_wins_and_losses(table: Table) -> None:
    """Set aside any column that is one column less another, and is negative at times."""
    fields = table.grid.fields
    numeric = [field for field in fields if field.is_numeric]
    for part in table.match.parts if len(table.match.parts) > 1 else ():
        own = fields[part.position]
        if guess_direction(own.heading) or known_type(own.heading) or shows("cash", own.heading):
            continue
        pairs = permutations((field.figures for field in numeric if field is not own), 2)
        differences = (list(map(sub, a, b)) for a, b in pairs if any(a) and any(b))
        if min(own.figures, default=0) < 0 and own.figures in differences:
            table.set_aside(part.position, "it is a win or a loss: one column less another")


def _set_aside_earlier_stakes(table: Table) -> None:
    """Set aside the stakes in a list that dates only the payouts: they came in earlier."""
    paid = _payouts(table)
    stakes = [
        at
        for at in counted_columns(table)
        if at not in paid and shows("stake", _heading(table, at))
    ]
    if len(stakes) != 1 or len(paid) != 1:
        return
    for at in _numeric(table):
        if at not in counted_columns(table) and shows("cash_out", _heading(table, at)):
            lines = (
                line for line in _figures_by_line(table, at, paid[0], stakes[0]) if any(line[:2])
            )
            if all(whole == (won or 0) + (stake or 0) for whole, won, stake in lines):
                table.move_amount(paid[0], at, "it is a part of the payout, as the stake is")
                break
    times = [f.heading for f in table.grid.fields if f.holds in ("date", "time")]
    is_all_paid = all(
        own for stake, own in _figures_by_line(table, stakes[0], *_payouts(table)[:1]) if stake
    )
    titles = [line for line in table.title if is_all_paid and not _LISTS.search(line)]
    is_of_payouts = any(map(_tells_only_of_payouts, (*times, *titles)))
    has_other_time = len([f for f in table.grid.fields if ":" in "".join(f.sample[:1])]) > 1
    if is_of_payouts and not has_other_time and not any(shows("placed", text) for text in times):
        table.set_aside(stakes[0], "it came in with the bet, at a time that this log lacks")


def _tells_only_of_payouts(text: str) -> bool:
    is_of_more = shows("placed", text) or not QUALIFIERS.isdisjoint(words_of(text))
    return shows("cashed", text) and not is_of_more


def _payouts(table: Table) -> list[int]:
    return [at for at in counted_columns(table) if _is_paid_out(_heading(table, at))]


def _is_paid_out(heading: str) -> bool:
    return "cash_out" in (direction_of_verb(heading), guess_direction(heading)) or (
        shows("cash_out", heading) and not shows("cash_in", heading)
    )


def _gross_and_nets(table: Table) -> Iterator[GrossAndNet]:
    """Each choice of a gross, a net and cuts whose figures add up."""
    numeric, counted = _numeric(table), counted_columns(table)
    cuts = [at for at in numeric if _is_a_cut(_heading(table, at))]
    for taken in dict.fromkeys([tuple(cuts), *((at,) for at in cuts)]) if cuts else ():
        for gross, net in permutations((at for at in numeric if at not in cuts), 2):
            units = {unit_in(_heading(table, at)) for at in (gross, net)}
            if (gross in counted or net in counted) and units == {None}:
                split = GrossAndNet(gross, net, taken)
                if _adds_up(table, split):
                    yield split


def _is_a_cut(heading: str) -> bool:
    """Whether a heading names a fee, a tax or the like that is taken off an amount.

    "Net of Fees" and "Total with Tax" do not, and an entry fee is the price itself.
    """
    return shows("cut", heading) and not shows("no_cut", heading)


def _adds_up(table: Table, split: GrossAndNet) -> bool:
    """Whether gross = net + cuts on every line, and some line has both a net and a cut."""
    is_shown = False
    before, after = (_heading(table, at) for at in split.sides)
    is_net_the_cash = split.net in counted_columns(table) and shows("cash", after)
    is_net_the_cash = is_net_the_cash and not (shows("cash", before) or shows("cash_in", before))
    for gross, net, *cuts in _figures_by_line(table, split.gross, split.net, *split.cuts):
        cut = sum(filter(None, cuts))
        if is_net_the_cash and not (net or cut):
            # Nothing was paid and nothing kept, as with a check that is declined.
            continue
        if (cut or None not in (gross, net)) and gross != (net or 0) + cut:
            return False
        is_shown = is_shown or bool(cut and net)
    return is_shown


def _keep_one_side(table: Table, split: GrossAndNet) -> bool:
    """Leave the gross or the net to count. True if a heading or the map names it as the cash."""
    counted = [at for at in (split.net, split.gross) if at in counted_columns(table)]
    named = [at for at in split.sides if shows("cash", _heading(table, at))]
    kept = next((at for at in named if at in counted), counted[0])
    other = split.gross + split.net - kept
    # Where only the other column has a line's amount, it is more than the same sum again.
    if any(theirs and ours is None for ours, theirs in _figures_by_line(table, kept, other)):
        return True
    amount = table.match.taken.get(AMOUNT)
    is_settled = named == [kept] or bool(amount and amount.ground == Ground.MAP)
    if named == [other] and not is_settled and "tender" not in table.positions:
        table.move_amount(kept, other, "")
        kept, other, is_settled = other, kept, True
    side, way = ("before", "in") if other == split.gross else ("after", "out")
    why = f'it is the amount {side} "{_heading(table, split.cuts[0])}"'
    table.set_aside(other, why if is_settled else f"{why}, for cash that goes {way}")
    for at in split.cuts:
        table.set_aside(at, "it is the difference between the gross and the net")
    return is_settled


def _set_aside_other_cuts(table: Table, split: GrossAndNet | None) -> None:
    """Set aside a cut that makes up a whole with the payouts, and ask about tax withheld.

    With no net, the amount may or may not still hold that tax.
    """
    counted, paid = counted_columns(table), _payouts(table)
    is_net = all(shows("handed", without("gross", _heading(table, at))) for at in counted)
    for at in _numeric(table):
        heading = _heading(table, at)
        if not _is_a_cut(heading) or (split and at in split.cuts):
            continue
        sums = (s for s in table.grid.printed.arithmetic.sums if s.whole not in counted)
        if any(at in s.parts and not set(paid).isdisjoint(s.parts) for s in sums):
            table.set_aside(at, "it was kept back from what was paid out")
        elif at not in counted and shows("withheld", heading) and not (is_net or split):
            cells = table.grid.fields[at].cells
            rows = [row for row, cell in enumerate(cells) if figure(cell)]
            table.set_aside(at, "what may have been kept back from the amount", rows or None)


def _set_aside_face_values(table: Table) -> None:
    """Set aside what was asked for, or won between several, beside what this patron was paid."""
    paid = _payouts(table)
    for at in counted_columns(table) if len(paid) == 1 else ():
        heading = _heading(table, at)
        if at == paid[0] or shows("cash_in", heading):
            continue
        if not (shows("face", heading) or _is_cashed_at_par(table, at, paid[0])):
            continue
        is_foreign = "foreign" in words_of(heading)
        lines = _figures_by_line(table, at, paid[0])
        if all(own is not None and (is_foreign or own <= face) for face, own in lines if face):
            table.set_aside(at, f'it is the face value of what "{_heading(table, paid[0])}" gives')


def _is_cashed_at_par(table: Table, at: int, paid: int) -> bool:
    """Whether a ticket's, chip's or check's worth is mostly just what was paid, unlike a bet."""
    signs = vocabulary().signs
    named = words_of(_heading(table, at)) - signs["worth"]
    if not named or not named <= signs["cashable"]:
        return False
    at_par = [worth == own for worth, own in _figures_by_line(table, at, paid) if worth]
    return is_most(sum(at_par), len(at_par))
