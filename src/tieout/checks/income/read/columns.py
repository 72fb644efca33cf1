"""Settles which of a line's numbers is the rate, the hours, this period's and the year's."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations

from tieout.checks.income.read.lines import Role, StubLine
from tieout.core.money import CENT
from tieout.layout.crosstab import nearest_columns
from tieout.layout.grid import Cell, is_close_set
from tieout.layout.outline import HeadedTable

_ROUNDING = Decimal("0.005")
_FACTORS_AND_PRODUCT = 3
_MOST_NUMBERS_UP_TO_THE_PAY = 4
# Distances are in heights of the text at hand.
_LONE_FIGURE_TO_ITS_HEADING = 6
_FIGURE_TO_ITS_HEADING = 3


def place_in_columns(table: HeadedTable, lines: list[StubLine]) -> None:
    """Gives the numbers of a table's lines their roles, by the headings that they stand under."""
    stacks = _stacks([line for line in lines if line.label and len(line.numbers) > 1])
    stack_columns = nearest_columns(stacks, table.columns) if stacks else None
    for line in lines:
        spans = [(cell.left, cell.right) for cell in line.numbers]
        stacked = _by_stack(spans, stacks, stack_columns)
        found = stacked or nearest_columns(spans, table.columns)
        if found is not None and _is_credible(
            line, [table.columns[at] for at in found], table, bool(stacked)
        ):
            pairs = zip((table.roles[at] for at in found), line.numbers, strict=True)
            line.roles = {role: cell for role, cell in pairs if role is not None}
            line.placed = True


def _is_credible(line: StubLine, headings: list[Cell], table: HeadedTable, stacked: bool) -> bool:
    """Whether the numbers fill every column, or else stand where these headings are."""
    is_full = len(headings) == len(table.columns)
    if not line.grid.aligned or is_close_set(line.numbers):
        return is_full
    pairs = list(zip(line.numbers, headings, strict=True))
    if is_full and (
        len(pairs) > 1
        or line.numbers[0].right
        > headings[0].left - _LONE_FIGURE_TO_ITS_HEADING * headings[0].height
    ):
        return True
    return stacked or all(
        cell.is_within(_FIGURE_TO_ITS_HEADING, heading) for cell, heading in pairs
    )


def _stacks(lines: list[StubLine]) -> list[tuple[float, float]]:
    """The upright bands in which the table's numbers stand, if no line has two in one band."""
    stacks: list[tuple[float, float]] = []
    for cell in sorted((cell for line in lines for cell in line.numbers), key=lambda c: c.left):
        if stacks and cell.left < stacks[-1][1]:
            stacks[-1] = (stacks[-1][0], max(stacks[-1][1], cell.right))
        else:
            stacks.append((cell.left, cell.right))
    return stacks if len(stacks) == max((len(line.numbers) for line in lines), default=0) else []


def _by_stack(
    spans: list[tuple[float, float]],
    stacks: list[tuple[float, float]],
    columns: Sequence[int] | None,
) -> Sequence[int] | None:
    """Each number's column, by the band that it stands in. None unless each has its own."""
    if columns is None:
        return None
    found = [
        columns[at]
        for left, right in spans
        for at, stack in enumerate(stacks)
        if left < stack[1] and right > stack[0]
    ]
    return found if len(set(found)) == len(found) == len(spans) else None


def settle_roles(line: StubLine) -> None:
    """Fixes a line's roles: by its label or title, else its columns, else its numbers' order."""
    amounts = [cell for cell in line.numbers if cell.could_be_money]
    span = line.meaning.span
    if span is None and line.title is not None and not (line.placed and "ytd" in line.roles):
        has_both = line.table is not None and {"current", "ytd"} <= set(line.table.roles)
        span = None if has_both else line.title.meaning.span
    if span is not None and len(amounts) == 1:
        line.roles, line.placed = {span: amounts[0]}, True
    elif span == "ytd" and line.placed and "current" in line.roles and "ytd" not in line.roles:
        line.roles = {"ytd": line.roles["current"]}
    elif not line.placed:
        line.roles = readings_by_order(line)[0]
    elif (
        len(line.numbers) == _FACTORS_AND_PRODUCT
        and not line.roles.keys() & {"current", "rate"}
        and is_product(*line.numbers)
    ):
        line.roles, line.placed = readings_by_order(line)[0], False
    line.roles = {
        role: cell
        for role, cell in line.roles.items()
        if role in ("rate", "hours") or cell in amounts
    }


def readings_by_order(line: StubLine) -> list[dict[Role, Cell]]:
    """What the numbers could be, with no help from their place. The likeliest comes first."""
    numbers = line.numbers
    if line.table and numbers[2:] and _ends_in_another_year(line.table):
        numbers = numbers[:-1]
    for first, second, product in combinations(
        numbers[:_MOST_NUMBERS_UP_TO_THE_PAY], _FACTORS_AND_PRODUCT
    ):
        if is_product(first, second, product):
            roles: dict[Role, Cell] = {**_rate_and_hours(line, first, second), "current": product}
            rest = [cell for cell in numbers if cell not in (first, second, product)]
            return [
                {**roles, "ytd": rest[-1]} if rest and rest[-1].value >= product.value else roles
            ]
    amounts = [cell for cell in numbers if cell.could_be_money]
    if not amounts:
        return [{}]
    last = amounts[-1]
    pairs: list[dict[Role, Cell]] = [{"current": cell, "ytd": last} for cell in amounts[-2::-1]]
    rising = [pair for pair in pairs if abs(pair["current"].value) <= abs(last.value)]
    falling: list[dict[Role, Cell]] = [
        {"ytd": pair["current"], "current": last} for pair in pairs[-1:] if pair not in rising
    ]
    return [*rising, {"current": last}, {"ytd": last}, *falling]


def _ends_in_another_year(table: HeadedTable) -> bool:
    """Whether its last column is a fiscal year to date, after the calendar one."""
    last = table.columns[-1].meaning
    return last.column == "ignored" and last.span == "ytd" and table.roles[-2:-1] == ["ytd"]


def is_product(first: Cell, second: Cell, product: Cell) -> bool:
    return comes_to(first.value, second.value, product.value)


def comes_to(first: Decimal, second: Decimal, product: Decimal) -> bool:
    """Whether a rate times hours, in either order, makes the product but for rounding."""
    slack = max(abs(first), abs(second)) * _ROUNDING + CENT
    return bool(product) and abs(first * second - product) <= slack


def _rate_and_hours(line: StubLine, first: Cell, second: Cell) -> dict[Role, Cell]:
    order = [role for role in (line.table.roles if line.table else ()) if role in ("rate", "hours")]
    if len(order) == 2:
        return {order[0]: first, order[1]: second}
    if ("$" in first.text) != ("$" in second.text):
        rate, hours = (first, second) if "$" in first.text else (second, first)
        return {"rate": rate, "hours": hours}
    return {}
