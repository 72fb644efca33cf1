"""Tells a note's wrapped line from the start of the next note."""

import re
from collections.abc import Iterator, Sequence

from tieout.core.records import Record
from tieout.intake.dates import MONTHS

_FINISHED = re.compile(r"""(?<!\bno)(?<!\bref)(?<!\binst)(?<!\bapprox)[.!?]["')\]’”]*$""")
_LEADS_ON = re.compile(
    r"(?i)(?:[,;:(&/-]|\b(?:a|an|the|of|to|from|on|at|in|by|for|with|and|or|but|is|was|were|has"
    r"|have|been|be|as|that|not|x|wef|effective|starting|mr|mrs|ms))$"
)
_BULLET = re.compile(r"[-*•]\s+")
# Nobody wraps a line that is shorter than this.
_NARROWEST_PAGE = 60


class IndentedLine(Record, order=True, gc=False):
    """A line of text, with how far it is indented."""

    number: int
    indent: int
    text: str


def goes_on(previous: IndentedLine, line: IndentedLine) -> bool:
    """Whether a line goes on with the sentence that the one above left unfinished."""
    if _FINISHED.search(previous.text) or _BULLET.match(line.text):
        return False
    if _LEADS_ON.search(previous.text):
        return True
    word = line.text.split(maxsplit=1)[0]
    if previous.indent + len(previous.text) + len(word) < _NARROWEST_PAGE:
        return word[0].islower() and previous.text[0].isupper()
    starts_sentence = word.istitle() and word.isalpha() and word.lower() not in MONTHS
    return not starts_sentence


def notes_in(lines: Sequence[IndentedLine]) -> Iterator[list[IndentedLine]]:
    """The lines of each note."""
    note: list[IndentedLine] = []
    for line in lines:
        if note and line.indent <= note[0].indent:
            adjacent = line.number == note[-1].number + 1 or line.text[0].islower()
            if not (adjacent and goes_on(note[-1], line)):
                yield note
                note = []
        note.append(line)
    if note:
        yield note


def joined(lines: Sequence[IndentedLine]) -> str:
    text = " ".join(word for line in lines for word in line.text.split())
    return text[bullet.end() :] if (bullet := _BULLET.match(text)) else text
