"""The tests by which `leftovers` judges a spare column of figures or dates."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from operator import ne

from tieout.core.errors import BadValue
from tieout.core.money import CENT
from tieout.tables.fields import SAMPLE, Field, figure
from tieout.tables.matches import Ground
from tieout.tables.spare import FEWEST_PROVING, RARE, USUAL, Doubt, Spare
from tieout.tables.words import DERIVED, FEES, HARMLESS, PASSED_ON, REMAINDERS, TOTAL, words_of

SECOND_AMOUNT = "a second amount"
_OF_MONEY = FEES | {"amount", "total", "paid"}
_OF_A_BILL = frozenset(
    ("due", "scheduled", "invoice", "invoiced", "statement", "issue", "issued", "billed")
)
_LEAST_ROUND, _ROUND_STEP = 50, 5
# A smaller share of the amount may be a surcharge.
_LEAST_SHARE = Decimal("0.1")
_NEAR_DAYS = 14
_REFUNDS = (("refund",), ("reversal",))


def is_share_of_a_whole(column: Spare) -> bool:
    return column.spec.register and "%" in column.field.heading and column.field.are_shares


def is_running(column: Spare) -> bool:
    return column.at in column.printed.arithmetic.running


def is_change(column: Spare) -> bool:
    """Whether it is what was handed over beyond the amount, and so handed back."""
    return column.says({"change"}) and any(
        whole is not column.amount and others == [column.amount]
        for whole, others in _sums_with(column)
    )


def is_taken_off(column: Spare) -> bool:
    """Whether it and a figure that only arithmetic proved add up to a column with no role."""
    proved = {o.position for o in column.match.taken.values() if o.ground == Ground.ARITHMETIC}
    return column.spec.register and any(
        column.at in parts and whole not in column.used and proved.intersection(parts)
        for whole, parts in column.printed.arithmetic.sums
    )


def repeats_the_amount(column: Spare) -> bool:
    cells = column.field.cells
    pairs = zip(cells, column.amount.cells, strict=True) if column.amount else ()
    repeats = [own == amount for own, amount in pairs if own]
    return 1 in _sizes_of_sums(column) or sum(repeats) == len(repeats) >= USUAL * len(cells)


def sums_others(column: Spare) -> bool:
    rows = zip(column.field.figures, *(part.figures for part in column.parts), strict=True)
    is_total = bool(column.parts) and column.says(TOTAL | {"amount"})
    is_total = is_total and all(abs(own) == abs(sum(parts)) for own, *parts in rows)
    return is_total or bool(_sizes_of_sums(column))


def is_processors_cut(column: Spare) -> bool:
    """Whether it adds up with a net figure, or is an odd fee on round amounts."""
    if any(other.words & PASSED_ON for _, others in _sums_with(column) for other in others):
        return True
    pairs = {pair for pair in _beside_amounts(column) if pair[1] and column.says(FEES)}
    odd = sum(bool(cut % 1) and not whole % 1 for cut, whole in pairs)
    return len(pairs) >= FEWEST_PROVING and odd >= len(pairs) * USUAL


def is_part_of_the_amount(column: Spare) -> bool:
    """Whether it is the largest part, or a tender: so headed, or often the whole amount."""
    field = column.field
    for whole, others in _sums_with(column):
        alone = [own == both for own, both in zip(field.figures, whole.figures, strict=True) if own]
        is_card = column.names_a_tender(" ".join(field.words - {"charge"}))
        is_often_all = sum(alone) * 2 >= len(alone) > 1 and (is_card or not column.says(FEES))
        is_main = all(sum(map(abs, field.figures)) >= sum(map(abs, o.figures)) for o in others)
        if is_main or is_often_all or column.names_a_tender(field.heading):
            return True
    return False


def is_fixed_share(column: Spare) -> bool:
    pairs = set(filter(any, _beside_amounts(column)))
    if column.says(FEES) or len(pairs) < FEWEST_PROVING or not all(whole for _, whole in pairs):
        return False
    part, largest = max(pairs, key=lambda pair: abs(pair[1]))
    share = part / largest
    return _LEAST_SHARE <= share < 1 and all(abs(p - whole * share) <= CENT for p, whole in pairs)


def is_headed_as_derived(column: Spare) -> bool:
    # What a subject starts with follows from none of its rows.
    is_opening = column.spec.register and column.says({"opening", "forward"})
    return column.says(DERIVED) and not is_opening


def is_money(column: Spare) -> bool:
    """Whether its figures may be money.

    Whole numbers are money by their heading or a sum, as a row's only amount, or as a few round
    sums in a register.
    """
    field = column.field
    if field.is_measure and column.spec.register:
        return False
    if field.holds == "amount" or not field.is_numeric or column.says(_OF_MONEY):
        return field.is_numeric
    if any(whole is column.amount and others for whole, others in _sums_with(column)):
        return True
    rows = zip(field.figures, *(part.figures for part in column.parts), strict=True)
    stands_alone = bool(column.parts) and any(own and not any(rest) for own, *rest in rows)
    is_round = max(field.figures) >= _LEAST_ROUND and not any(
        f % _ROUND_STEP for f in field.figures
    )
    is_likely = stands_alone or (is_round and column.spec.register)
    return is_likely and not all(field.figures) and not column.says(HARMLESS)


def odd_remainders(column: Spare) -> Doubt | None:
    """Where it holds all of most amounts or none of them, doubts the rows of the rarer kind."""
    # In a list of payments, a balance is the account's.
    is_of_rows = column.untold_kinds and column.says({"net"} if column.match.cued else REMAINDERS)
    if not is_of_rows or is_running(column) or "" in column.field.values:
        return None
    pairs = _beside_amounts(column)
    whole, none = sum(own == of != 0 for own, of in pairs), sum(not own for own, _ in pairs)
    if not (whole and none and whole + none >= USUAL * len(pairs)):
        return None
    rows = [bool(figure(cell)) != (whole > none) for cell in column.field.cells]
    return Doubt("what is left of some amounts", rows)


def second_amount(column: Spare) -> Doubt:
    """Doubts each row with a figure; or, where most match the amount, only those that do not.

    A figure also matches if it is the amount less the row's fee.
    """
    cells = column.field.cells
    if column.amount and not column.is_alarm:
        enough = max(FEWEST_PROVING, len(cells) * USUAL)
        fees = (f for f in column.printed.fields if f.is_numeric and f.words & FEES)
        for fee in () if column.says(FEES) else fees:
            rows = list(zip(cells, fee.cells, column.amount.cells, strict=True))
            sizes = {row: [abs(figure(c) or Decimal(0)) for c in row] for row in set(rows)}
            odd = {row for row, (net, cut, whole) in sizes.items() if net + cut != whole}
            proving = sum(row not in odd and sizes[row][0] > sizes[row][1] > 0 for row in rows)
            if odd and proving >= enough:
                holds = "the amount less its fee, but not in every row"
                return Doubt(holds, [row in odd for row in rows])
        if (unlike := list(map(ne, cells, column.amount.cells))).count(False) >= enough:
            signed = _signed_refunds(column, column.amount)
            return Doubt(SECOND_AMOUNT, [own and r not in signed for r, own in enumerate(unlike)])
    return Doubt(SECOND_AMOUNT, [bool(figure(cell)) for cell in cells])


def _signed_refunds(column: Spare, amount: Field) -> set[int]:
    """The rows that call themselves refunds, and have their amount here with the other sign."""
    worded = (column.roles[c.name] for c, _ in column.coded if c.name in column.roles)
    return {
        row
        for field in worded
        for row, cell in enumerate(field.cells)
        if words_of(cell) in _REFUNDS and column.field.figure(row) == -amount.figure(row)
    }


def is_routine_date(column: Spare) -> bool:
    """Whether a second date changes nothing.

    That is so if nearly every subject has it, or it is a bill's date, or near the row's own date,
    or that of a step to which every row comes.
    """
    field = column.field
    if field.is_sparse:
        return False
    if column.spec.register:
        return column.says(DERIVED | {"first"}) or field.cells.count("") < len(field.cells) * RARE
    dates = [f for name, f in column.roles.items() if column.spec.by_name[name].kind == "date"]
    is_near = (all(gap <= _NEAR_DAYS for gap in _gaps(column, other)) for other in dates)
    is_step = (_is_later_step(column, other) for other in dates)
    return field.holds == "time" or column.says(_OF_A_BILL) or any(is_near) or any(is_step)


def _is_later_step(column: Spare, days: Field) -> bool:
    """Whether every row comes to it in time, as to a remittance: only the newest rows lack it."""
    try:
        rows = {*zip(days.cells, column.field.cells, strict=True)}
        done = [(column.formats.date(day), column.formats.date(own)) for day, own in rows if own]
        waiting = [column.formats.date(day) for day, own in rows if not own]
    except BadValue:
        return False
    first_waiting = min(waiting, default=None)
    return first_waiting is not None and all(day <= min(own, first_waiting) for day, own in done)


def _gaps(column: Spare, other: Field) -> Iterator[int]:
    for first, second in zip(column.field.cells[:SAMPLE], other.cells, strict=False):
        with suppress(BadValue):
            yield abs((column.formats.date(first) - column.formats.date(second)).days)


def _beside_amounts(column: Spare) -> list[tuple[Decimal, Decimal]]:
    """Its figure in each of the first rows, paired with that row's amount."""
    return [*zip(column.field.figures, column.amount.figures, strict=True)] if column.amount else []


def _sizes_of_sums(column: Spare) -> set[int]:
    """The number of parts in each sum of used columns that it is the whole of."""
    sums = column.printed.arithmetic.sums
    return {len(parts) for whole, parts in sums if whole == column.at and column.used & {*parts}}


def _sums_with(column: Spare) -> Iterator[tuple[Field, list[Field]]]:
    """Each used column that it is a part of, with the other parts."""
    fields = column.printed.fields
    for whole, parts in column.printed.arithmetic.sums:
        if column.at in parts and whole in column.used:
            yield fields[whole], [fields[at] for at in parts if at != column.at]
