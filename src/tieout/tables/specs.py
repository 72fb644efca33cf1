"""The specs in which a check describes the tables that it reads."""

import tomllib
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from tieout.tables.words import CodeNames, Guess, phrases, words_of

if TYPE_CHECKING:
    from tieout.tables.fields import Field
    from tieout.tables.identifying import Rivalry
    from tieout.tables.matches import Offer, Printed
    from tieout.tables.table import Table

Kind = Literal["id", "text", "date", "time", "amount", "rate", "count", "code", "flag"]


class Column(NamedTuple):
    """One thing that a table may state, and the ways to tell which printed column states it."""

    name: str
    kind: Kind
    synonyms: tuple[str, ...] = ()
    """Whole headings, best first. Case, punctuation and short forms need no entry."""
    secret: bool = False
    """A tax id or bank account number, masked wherever it is quoted."""
    meanings: tuple[str, ...] = ()
    """For a code: what `--map` may say that it means."""
    guess: Guess | None = None
    """For a code: its meaning without a map. A column of known codes needs no known heading."""
    hints: tuple[str, ...] = ()
    """Words that suggest it in any other heading, best first, where the content is of its kind."""
    against: tuple[str, ...] = ()
    """Words of a heading that rule out the hints and inference."""
    inferred: bool = False
    """If the table needs it and no heading offers it, the only column of its kind is taken."""
    presumed: bool = False
    """A register that has headings for all its other needs may lack it. Its check supplies it."""
    key: str = ""
    """For an id: whose it is, such as "plan". Tables with the same key are joined by it."""
    alias: bool = False
    """In a register: other tables may name the subject by this, in place of its id."""
    ditto: bool = False
    """A report may print it only where it changes."""
    titled: bool = False
    """For a date: where no row has one, the title or a heading for each month gives it."""
    yearless: bool = False
    """For such a date: months with no year fall in `NO_YEAR`, until its check finds theirs."""
    yearly: bool = False
    """For a year: each may have a column of amounts, in which a zero is a figure like any other."""
    titles: CodeNames | None = None
    """Where no column states it, a title or a heading may, as "Refunds issued" does."""
    sheets: tuple[str, ...] = ()
    """Names of a sheet that state it, but are too short to seek in a title."""
    usual: str = ""
    """The meaning of `titles` that its table has anyway."""
    spread: bool = False
    """For a code: each of its values may have a column of amounts, as Cash and Check do."""
    tells_kind: bool = False
    """For a code: it says what each row is, so the table need not."""
    takes_rest: bool = False
    """For such a code: an unknown column of amounts beside those is one more of its values."""
    stands_for: tuple[str, str] | None = None
    """For an amount: it is `amount`, with this value of that code. Each becomes a row."""
    sums_rows: bool = False
    """For such an amount: it may sum several rows, so it is taken only where there is no other."""
    inside_amount: bool = False
    """For an amount that is a part of `amount`. A hint counts only where the row's sum shows it."""
    repeated: bool = False
    """For an amount that several rows repeat, so that no printed total sums its cells."""
    prose: bool = False
    """Free text under any unknown heading is added to it. Its cells alone are then "own NAME"."""
    holds_remarks: bool = False
    """Words that are typed in place of its usual values are added to the `prose` column too."""


@dataclass(frozen=True, eq=False)
class TableSpec:
    """One kind of table. Specs are equal by name, since a copy may come from another process."""

    name: str
    columns: tuple[Column, ...]
    required: tuple[str | tuple[str, ...], ...]
    """The columns that make it this table; a tuple means any one of them."""
    last_resort: bool = False
    """Other tables carry its columns too, so any other that fits completely comes first."""
    register: bool = False
    """It has one row for each subject, and so defines the ids of its key."""
    daily: bool = False
    """It has rows on most days of its period."""
    cues: tuple[str, ...] = ()
    """Words of a title, a heading or its codes that speak for it."""
    needs_cue: bool = False
    """Other trades have such columns too. With no cue it is a last resort, beside its kin only."""
    unlike: tuple[str, ...] = ()
    """Words of a title or heading that rule it out, unless a map names its columns."""
    foreign: tuple[str, ...] = ()
    """Another trade's words, which rule it out unless its ids are those of a register."""
    harmless: tuple[str, ...] = ()
    """Words of a spare column's heading that show it to move no money in this trade."""
    closed: bool = True
    """A format with fixed columns, whose others are known to be harmless: none is asked about."""
    claims: Callable[["Rivalry"], bool] | None = None
    """For a table that others resemble: it is read as this only where the function says so."""
    heads: Callable[[Sequence["Field"]], Mapping[int, str]] | None = None
    """For a table that comes with no headings: those that its cells show, by position."""
    derives: Callable[["Printed"], Sequence["Field"]] | None = None
    """Columns that are worked out from the printed ones, and then read like them."""
    proves: Callable[["Printed", Mapping[str, "Offer"]], Mapping[str, int]] | None = None
    """The positions of the columns that the table's own figures prove, given the others' roles."""
    supplies: Callable[["Printed", Mapping[str, "Offer"]], Set[str]] | None = None
    """The columns that its check will take out of other columns' cells."""
    settles: Callable[[Sequence["Table"]], None] | None = None
    """Given all the run's tables once they are identified, it recasts the columns of its own."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TableSpec) and other.name == self.name

    def __hash__(self) -> int:
        return hash(self.name)

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def key(self) -> Column | None:
        """The column that says whose a row is."""
        return next((column for column in self.columns if column.key), None)

    @cached_property
    def needs(self) -> list[tuple[str, ...]]:
        """`required`, with each need as the names of the columns that could meet it."""
        return [(need,) if isinstance(need, str) else need for need in self.required]

    @property
    def subject(self) -> str | None:
        """Whose its rows are, such as "plan"."""
        return self.key.key if self.key else None

    @cached_property
    def needed(self) -> frozenset[str]:
        """The columns that could meet a need."""
        return frozenset(name for need in self.needs for name in need)

    @cached_property
    def synonyms(self) -> dict[str, list[tuple[int, str]]]:
        """Ranks and columns, keyed by a heading's letters, or by a space and its sorted words."""
        found: dict[str, list[tuple[int, str]]] = {}
        for column in self.columns:
            for rank, name in enumerate((column.name, *column.synonyms), 1):
                words = words_of(name)
                for spelling in ("".join(words), " ".join(["", *sorted(words)])):
                    found.setdefault(spelling, []).append((rank, column.name))
        return found

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


UNKNOWN = TableSpec("unknown", (), ())


def needs_register(key: str, specs: Sequence[TableSpec]) -> bool:
    """Whether such subjects are known only from a register, as plans are."""
    return any(spec.register and spec.subject == key and not spec.last_resort for spec in specs)


def load_specs(
    path: Path, codes: Mapping[str, tuple[tuple[str, ...], Guess]]
) -> dict[str, TableSpec]:
    """The tables of a TOML file, by name. `codes` gives each coded column's meanings and guess.

    A table has `TableSpec`'s keys, and under `columns` each column has `Column`'s. A list of words
    is one text with commas. `like = "TABLE"` starts a column from that table's column of its name.
    """
    specs: dict[str, TableSpec] = {}
    for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items():
        columns = []
        for column_name, data in table.pop("columns").items():
            like = data.pop("like", None)
            start = specs[like].by_name[column_name] if like else Column(column_name, "text")
            if column_name in codes:
                data["meanings"], data["guess"] = codes[column_name]
            columns.append(start._replace(**_converted(data)))
        required = tuple(n if isinstance(n, str) else tuple(n) for n in table.pop("required"))
        specs[name] = TableSpec(
            name, tuple(columns), required, **{"closed": False, **_converted(table)}
        )
    return specs


def _converted(data: Mapping[str, Any]) -> dict[str, Any]:
    converters: dict[str, Any] = {
        **dict.fromkeys(("synonyms", "hints", "against", "cues", "unlike", "harmless"), phrases),
        **dict.fromkeys(("foreign", "sheets"), phrases),
        "titles": CodeNames.of,
        "stands_for": tuple,
    }
    return {key: converters[key](v) if key in converters else v for key, v in data.items()}
