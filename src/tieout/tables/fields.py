"""A printed column, and what its cells show it to hold."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice
from typing import Literal

from tieout.core.errors import BadValue
from tieout.intake.amounts import parse_amount
from tieout.intake.dates import dates_in, parse_date
from tieout.intake.formats import Number, is_blank, is_error
from tieout.tables.words import HARMLESS, words_of

Content = Literal["nothing", "date", "time", "amount", "whole", "flag", "id", "words"]

# Stricter than `parse_amount`, to which the id INV-410 is a sum in some currency.
_AMOUNT = re.compile(
    r"[-−+( ]*(?:[A-Z]{0,2}[$€£¥₹₩₱₦]|(?:Rs|[Kk]r|Fr)(?:\.\s?|\s)|R\s(?=\d+[,\s]\d{3})"
    r"|(?:[A-Z]{2,3}\s|(?:Rs?|[Kk]r)\s?)(?=.*[.,]\d\d\b))?[-−( ]*\d[\d.,'’\s]*"
    r"[-)\s]*(?:[$€£]|(?<=\s)[A-Z]{2,3}|[CD][Rr]|[Kk]r\.?|zł)?\)?"
)
_TIME = re.compile(
    r"\d\d?(?::\d\d){1,2}(?:\.\d+)?\s?(?:[AaPp](?:\.\s?)?[Mm]\.?)?(?:\s?[A-Z]{1,3})?"
)
_AMOUNT_CELL = re.compile(r'[,;\t|]"?[-+]?\d+[.,]\d\d"?[,;\t|]')
_ENDS_IN_AMOUNT = re.compile(r"\d[.,]\d\d\b(?![./-]\d)\W*(?:\S{1,12}\W*){0,2}$")
_BILL = re.compile(
    r"(?i)(?:(?:#|no\.?|number|qty|count|bills?|notes?|of) )*"
    r"(?:\$([125]|[125]0|100)(?:'?s)?|([125]|[125]0|100)(?:'?s|(?= bills| notes)))"
    r"(?:[ (]+(?:bills?|notes?|qty|count|cnt|#|in|inserted|out|dispensed)\)?)*"
)
_MEASURE = re.compile(
    r"(?i)\((?:[ckm]?m|m2|m²|in|ha|hp)\)$|(?:^|[ (_])(?:sq\.? ?)?(?:ft|feet|metres|meters|inches"
    r"|yds|miles|acres|kg|lbs|oz|tons|tonnes|gallons|litres|liters|kwh?|width|height)\.?\)?$"
)
_PRICED = re.compile(r"(?i)[$€£/]|\b(?:per|fee|rate|price|rent|cost|charge|amount|amt|paid|total)")
_THREE_DECIMALS = re.compile(r"-?(?:\d{4,}|0)\.\d{3}")
_SHORT_DATE = re.compile(r"\d\d?/\d\d?\s")
_DATE_WITHIN = 40
_FEWEST_ROWS = 3
_FLAGS = frozenset(("y", "n", "yes", "no", "true", "false", "x", "ja", "nein"))
_DITTOS = frozenset(('"', '""', "''", "”", "“", "″", "〃", '-"-', "ditto", "Ditto", "DITTO"))
_LONGEST_WHOLE = 9
SAMPLE = 300
_MOST_COMPARED = 200_000
_NEARLY_ALL = 0.8
# A few bad cells do not change what a column is.
_MOST = 0.6


@lru_cache(maxsize=8192)
def content_of(cell: str) -> Content:
    """What one cell looks like."""
    if is_blank(cell) or is_error(cell):
        return "nothing"
    if cell.lower() in _FLAGS:
        return "flag"
    if not any(map(str.isdigit, cell)):
        return "words"
    if cell.isdigit():
        is_code = len(cell) > _LONGEST_WHOLE or (cell[0] == "0" and cell != "0")
        return "id" if is_code else "whole"
    if _TIME.fullmatch(cell):
        return "time"
    if _AMOUNT.fullmatch(cell) and figure(cell) is not None:
        return "amount"
    try:
        parse_date(cell, day_first=True)
    except BadValue:
        try:
            parse_date(cell, day_first=False)
        except BadValue:
            return "words" if " " in cell else "id"
    return "date"


def figure(cell: str) -> Decimal | None:
    """A cell's number, for finding sums. Three digits after a lone mark are a thousands group."""
    try:
        return parse_amount(cell, "." if "," in cell or isinstance(cell, Number) else ",")
    except BadValue:
        return None


def bill_of(heading: str) -> int | None:
    """The denomination that a heading such as "$20" or "100s" names."""
    found = _BILL.fullmatch(heading)
    return int(found[1] or found[2]) if found else None


def lists_dated_amounts(lines: Iterable[str]) -> bool:
    """Whether several lines each have a date at or near their start, and an amount."""
    rows = (line for line in lines if _ENDS_IN_AMOUNT.search(line) or _AMOUNT_CELL.search(line))
    dated = (line for line in rows if dates_in(line[:_DATE_WITHIN]) or _SHORT_DATE.match(line))
    return len(list(islice(dated, _FEWEST_ROWS))) == _FEWEST_ROWS


def is_half_of_day(field: "Field") -> bool:
    return field.holds == "words" and all(cell.upper() in ("AM", "PM") for cell in field.sample)


class Field:
    """One printed column, or one that the group headings give. It has a cell for each data row."""

    def __init__(
        self,
        headings: Sequence[str],
        cells: list[str],
        distinct: Set[str] | None = None,
        *,
        grouping: bool = False,
    ) -> None:
        self.headings = tuple(headings)
        """Ways to read its heading, the fullest first."""
        self.cells = cells
        self.distinct = distinct
        """Its different cells, where they are known without a look at each."""
        self.grouping = grouping
        """Whether it is made from group headings, and is no printed column."""
        self.meanings: Mapping[str, str] = {}
        """Its codes, as a footnote spells them out."""

    @property
    def heading(self) -> str:
        return self.headings[0]

    def is_spelt_out_by(self, other: "Field") -> bool:
        """Whether it holds short codes that recur, each with its own words in the other column."""
        if not len(self.values) == len(other.values) <= len(self.cells) / 2:
            return False
        pairs = set(zip(self.cells, other.cells, strict=True))
        return len(pairs) == len(self.values) and all(len(a) < len(b) for a, b in pairs)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(words_of(self.heading))

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from all over the column."""
        step = len(self.cells) // SAMPLE + 1
        spread = list(filter(None, self.cells[::step]))
        return spread if len(spread) * 2 > SAMPLE else [*islice(filter(None, self.cells), SAMPLE)]

    @cached_property
    def holds(self) -> Content:
        """What most of its cells are. A mixed column holds "words"."""
        kinds = Counter(map(content_of, self.sample))
        del kinds["nothing"]
        if not kinds:
            return "nothing"
        # Whole numbers stand among amounts and among ids alike.
        whole = kinds.pop("whole", 0)
        kinds["amount" if kinds["amount"] else "id" if kinds["id"] else "whole"] += whole
        kind, cells = kinds.most_common(1)[0]
        return kind if cells >= _MOST * kinds.total() else "words"

    @cached_property
    def values(self) -> Set[str]:
        return self.distinct or frozenset(self.cells)

    @cached_property
    def is_unique(self) -> bool:
        """Whether nearly every row has a value of its own."""
        cells = self.cells if self.distinct else self.cells[:_MOST_COMPARED]
        values = self.distinct or set(cells)
        return len(values) - ("" in values) >= _NEARLY_ALL * len(cells)

    @property
    def is_numeric(self) -> bool:
        return self.holds == "amount" or (self.holds == "whole" and "id" not in self.words)

    @property
    def is_flag(self) -> bool:
        return self.holds == "flag" or (self.holds == "whole" and set(self.sample) <= {"0", "1"})

    @property
    def is_empty(self) -> bool:
        """Whether it holds nothing, not even a spreadsheet's error."""
        return self.holds == "nothing" and not any(cell[0] == "#" for cell in self.sample)

    @property
    def is_sparse(self) -> bool:
        """Whether most of its cells are blank."""
        return self.cells.count("") * 2 > len(self.cells)

    @property
    def numbers_a_thing(self) -> bool:
        """Whether its numbers are a measure, or those of a store or the like, and no money."""
        is_numbering = self.holds == "whole" and bool(self.words) and self.words <= HARMLESS
        return is_numbering or self.is_measure

    @property
    def is_measure(self) -> bool:
        """Whether its heading ends in a unit of length, area or weight, and names no price."""
        return bool(_MEASURE.search(self.heading)) and not _PRICED.search(self.heading)

    @property
    def are_shares(self) -> bool:
        """Whether they are percentages that make up a whole, as no rates do."""
        return len(set(self.figures)) > 2 and sum(self.figures) == 100

    @cached_property
    def figures(self) -> list[Decimal]:
        """The numbers of the first rows, with a blank as zero."""
        return list(map(self.figure, range(min(len(self.cells), SAMPLE))))

    def figure(self, row: int) -> Decimal:
        """A row's number, or zero. In a column that has 1600.000, 900.000 is nine hundred."""
        cell = self.cells[row]
        return figure(Number(cell) if self._has_three_decimals else cell) or Decimal(0)

    @cached_property
    def _has_three_decimals(self) -> bool:
        return any(map(_THREE_DECIMALS.fullmatch, self.sample))


def without_dittos(field: Field, *, leads: bool) -> Field:
    """The column with each ditto mark replaced by the cell above. Under a blank, a mark stays.

    `leads` says that it is the table's first column.
    """
    if _DITTOS.isdisjoint(field.cells[:SAMPLE]):
        return field
    # One who writes each date once may leave out the mark as well.
    days = [cell for cell in field.cells if cell and cell not in _DITTOS]
    is_day_book = len(set(days)) == len(days) and all(content_of(day) == "date" for day in days)
    marks, above = _DITTOS | {""} if is_day_book and leads else _DITTOS, ""
    cells = [above := above if above and cell in marks else cell for cell in field.cells]
    return Field(field.headings, cells)
