"""The columns that hold tax ids or bank account numbers, masked wherever a row is quoted."""

import re

from tieout.core.masking import mask_long_numbers, mask_number
from tieout.tables.grid import Grid, RecordGrid
from tieout.tables.matches import Match

_SECRET_HEADING = re.compile(
    r"(?i)(?:\b|_)(?:ssn|i?tin|f?ein|iban|routing|tax.?(?:payer.?)?id|social.?sec\w*"
    r"|bank.?acc\w*|card.?(?:number|no)|acc(?:oun)?t.?(?:number|num|no|#))(?:\b|_|$)"
)
_DIGITS_SHOWN = 4


class SecretColumns:
    """Masks the secret cells of one table's rows."""

    def __init__(self, grid: Grid, match: Match) -> None:
        self._grid = grid
        roles = {offer.position: offer for offer in match.taken.values()}
        is_labelled = bool(grid.heading_lines) or isinstance(grid, RecordGrid)
        self.positions = []
        for at, (heading, *_) in enumerate(grid.headings):
            role = roles.get(at)
            # Only a firm role shows that a column headed "Account No" holds no bank account.
            is_sure = role is not None and role.is_firm and match.complete
            is_secret = role is not None and match.spec.by_name[role.name].secret
            # With no heading, any long number may be the account's.
            is_secret = is_secret or (role is None and not is_labelled)
            if is_secret or (not is_sure and _SECRET_HEADING.search(heading)):
                self.positions.append(at)

    def line(self, line: int) -> str:
        """The text of a line, with its secret cells masked."""
        grid, text = self._grid, self._grid.document.lines[line - 1]
        # A table beside this one shares its lines, and its secret columns are not known here.
        for cell in set(grid.whole[line - 1]).difference(grid.cells_at(line)) if grid.whole else ():
            text = text.replace(cell, mask_long_numbers(cell))
        return self._masked(text, line) if self.positions else text

    def cells(self, line: int) -> list[str]:
        """The masked cells of the row that starts on this line, padded to the headings."""
        cells = self._grid.cells_at(line)
        cells = cells + [""] * (len(self._grid.headings) - len(cells))
        return [self._masked(cell, line) for cell in cells] if self.positions else cells

    def _masked(self, text: str, line: int) -> str:
        cells = self._grid.cells_at(line) if line >= self._grid.heading_lines.stop else []
        if isinstance(self._grid, RecordGrid):
            values = (cell for at in self.positions for cell in self._grid.fields[at].cells)
            for cell in (cell for cell in values if sum(map(str.isdigit, cell)) > _DIGITS_SHOWN):
                text = text.replace(cell, mask_number(cell))
            return text
        # In a ragged row a secret may have slid into any column.
        is_ragged = len(cells) != len(self._grid.headings)
        for position, cell in enumerate(cells):
            is_secret = position in self.positions or (is_ragged and cell.isdigit())
            if is_secret and sum(map(str.isdigit, cell)) > _DIGITS_SHOWN:
                text = text.replace(cell, mask_number(cell))
        return text
