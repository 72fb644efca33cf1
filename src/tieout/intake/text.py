"""Text in any usual encoding, as numbered lines."""

import re
from dataclasses import dataclass

from charset_normalizer import from_bytes

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.core.evidence import Evidence, place_of

# Unrestricted, the detector takes short Windows-1252 files for other code pages.
_ENCODINGS = ["ascii", "utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Ledgers are full of figures and rules of dashes, which the detector counts as mess.
_MESS_ALLOWED = 0.9
_UNDERLINE = re.compile(r"\s*(?:[-=_~*─═–—]\s?){3,}\s*")


@dataclass(frozen=True, slots=True)
class TextDocument:
    """Lines as they stand, without their endings. A sheet is quoted as one CSV line a row."""

    source: str
    lines: list[str]
    sheet: str | None = None
    ends_mid_line: bool = False
    """There is no final line ending, so the last line may have been cut."""
    cells: list[list[str]] | None = None
    """A sheet's own cells, a list for each line."""
    hidden: bool = False
    """A sheet that the workbook does not show."""

    def cite(self, line: int) -> Evidence:
        return Evidence(self.source, line, self.lines[line - 1].strip(), sheet=self.sheet)

    def place(self, line: int | None = None) -> str:
        return place_of(self.source, line, sheet=self.sheet)


def is_underline(line: str) -> bool:
    """Whether the line is a rule of dashes or the like, as stands under a heading."""
    return _UNDERLINE.fullmatch(line) is not None


def decode(source: str, data: bytes, encoding: str | None = None) -> str:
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


def split_lines(text: str) -> list[str]:
    # Not str.splitlines: that also breaks at form feeds, and line numbers would leave an editor's.
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.rstrip("\0\x1a").removesuffix("\n").split("\n")


def text_document(source: str, text: str) -> TextDocument:
    lines = split_lines(text)
    limits.enforce(len(lines), limits.ROWS, "lines", source, "Split it into smaller files")
    if len(text) > limits.LINE_CHARACTERS:
        longest = max(lines, key=len)
        limits.enforce(
            len(longest),
            limits.LINE_CHARACTERS,
            "characters",
            place_of(source, lines.index(longest) + 1),
            "Export it again with a line for each record",
        )
    return TextDocument(source, lines, ends_mid_line=not text.endswith(("\n", "\r")))
