"""Text in any usual encoding, as numbered lines."""

import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.core.evidence import Evidence, place_of
from tieout.core.records import Record
from tieout.intake.packing import PackedLines

# Unrestricted, the detector takes short Windows-1252 files for other code pages.
_ENCODINGS = ["ascii", "utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Ledgers are full of figures and rules of dashes, which the detector counts as mess.
_MESS_ALLOWED = 0.9
_PRINTABLE, _OPENING_BYTES = string.printable.encode(), 4096
_PACKED_FROM = limits.MEGABYTE
_UNDERLINE = re.compile(r"\s*(?:[-=_~*─═–—]\s?){3,}\s*")


@dataclass(frozen=True, slots=True)
class StrikeRule:
    """Formatting that may strike out any of these cells. By default, any of a sheet's."""

    lines: range = range(1, limits.SHEET_CELLS)
    columns: range = range(limits.COLUMNS)
    reads: frozenset[int] = frozenset()
    """The columns on which that depends. Empty where they are not known."""

    def from_column(self, first: int) -> "StrikeRule":
        """The same rule, where columns are counted from that one."""
        columns = range(self.columns.start - first, self.columns.stop - first)
        return StrikeRule(self.lines, columns, frozenset(at - first for at in self.reads))


class TextDocument(Record):
    """A text file as its lines, without their endings; or a sheet, as one CSV line a row."""

    source: str
    lines: Sequence[str]
    sheet: str | None = None
    ends_mid_line: bool = False
    """There is no final line ending, so the last line may have been cut."""
    cells: list[list[str]] | None = None
    """A sheet's own cells, a list for each line."""
    hidden: bool = False
    """A sheet that the workbook does not show."""
    struck: Mapping[int, Sequence[int]] | None = None
    """By line, the positions of a sheet's filled cells that are struck out."""
    strike_rules: Sequence[StrikeRule] = ()

    def cite(self, line: int) -> Evidence:
        return Evidence(self.source, line, self.lines[line - 1].strip(), sheet=self.sheet)

    def place(self, line: int | None = None) -> str:
        return place_of(self.source, line, sheet=self.sheet)

    def text_of(self, span: range) -> str:
        """The lines with these numbers, with a line feed between each two."""
        if isinstance(self.lines, PackedLines):
            return self.lines.text_of(span.start - 1, span.stop - 1)
        return "\n".join(self.lines[span.start - 1 : span.stop - 1])


def line_of(cells: Sequence[str], separator: str = ",") -> str:
    """Cells as one line of CSV."""
    return separator.join(
        '"' + cell.replace('"', '""') + '"'
        if separator in cell or '"' in cell or "\n" in cell
        else cell
        for cell in cells
    )


def is_underline(line: str) -> bool:
    """Whether the line is a rule of dashes or the like, as stands under a heading."""
    return _UNDERLINE.fullmatch(line) is not None


def decode(source: str, data: bytes, encoding: str | None = None) -> str:
    """The file's text. Plain ASCII, as most files are, needs no detector."""
    # Zero bytes are ASCII too, but they are the sign of UTF-16.
    is_ascii = data.isascii() and b"\0" not in data
    if is_ascii and not encoding and not data[:_OPENING_BYTES].translate(None, _PRINTABLE):
        return data.decode("ascii")
    from charset_normalizer import from_bytes

    encodings = [encoding] if encoding else _ENCODINGS
    text = from_bytes(
        data, cp_isolation=encodings, threshold=_MESS_ALLOWED, preemptive_behaviour=False
    ).best()
    if text is None:
        raise Unreadable(
            source,
            "it is corrupt, or in no format or encoding that tieout reads",
            "Save it again as UTF-8, or name its encoding with --encoding",
        )
    return str(text)


def with_plain_endings(text: str) -> str:
    """The text with a line feed for each line ending, and no padding or end-of-file mark."""
    # Not str.splitlines: that also breaks at form feeds, and line numbers would leave an editor's.
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.rstrip("\0\x1a")


def text_document(source: str, text: str) -> TextDocument:
    plain = with_plain_endings(text)
    packed = PackedLines(plain) if len(plain) >= _PACKED_FROM else None
    lines = packed or plain.removesuffix("\n").split("\n")
    limits.enforce(len(lines), limits.ROWS, "lines", source, "Split it into smaller files")
    bound = packed.longest if packed else len(plain)
    if bound > limits.LINE_CHARACTERS:
        number, longest = max(enumerate(map(len, lines), 1), key=lambda line: line[1])
        remedy = "Export it again with a line for each record"
        place = place_of(source, number)
        limits.enforce(longest, limits.LINE_CHARACTERS, "characters", place, remedy)
    return TextDocument(source, lines, ends_mid_line=not text.endswith(("\n", "\r")))
