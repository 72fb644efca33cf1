"""The user's own names for columns, codes, earnings and people (`--map`)."""

from functools import cached_property
from pathlib import Path

from pydantic import Field

from tieout.core.rulebooks import Rules, read_toml, validate
from tieout.core.words import fold

IGNORE = "ignore"


class NameMap(Rules):
    """The user's map: each entry reads "their name" = "tieout's name". A blank changes nothing."""

    columns: dict[str, dict[str, str]] = Field(default_factory=dict)
    """By table. A column may also be mapped to "ignore"."""
    codes: dict[str, dict[str, str]] = Field(default_factory=dict)
    """By column: `status`, `type`, `tender` and so on."""
    earnings: dict[str, str] = Field(default_factory=dict)
    names: dict[str, str] = Field(default_factory=dict)
    """Spellings of one borrower or employer."""

    def column(self, table: str, heading: str) -> str | None:
        return self._folded.get(("columns", table, fold(heading)))

    def code(self, column: str, code: str) -> str | None:
        return self._folded.get(("codes", column, fold(code)))

    def earning(self, label: str) -> str | None:
        return self._folded.get(("earnings", "", fold(label)))

    def name(self, spelling: str) -> str | None:
        return self._folded.get(("names", "", fold(spelling)))

    @cached_property
    def _folded(self) -> dict[tuple[str, str, str], str]:
        parts = {
            "columns": self.columns,
            "codes": self.codes,
            "earnings": {"": self.earnings},
            "names": {"": self.names},
        }
        return {
            (part, group, fold(theirs)): ours
            for part, groups in parts.items()
            for group, entries in groups.items()
            for theirs, ours in entries.items()
            if ours
        }


def load_map(path: Path) -> NameMap:
    return validate(NameMap, read_toml(path, "map"), f"The map {path}")
