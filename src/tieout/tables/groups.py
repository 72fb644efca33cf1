"""Turns the headings of groups of rows into columns, with a cell for each row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.intake.dates import dates_in
from tieout.tables.fields import Field, content_of
from tieout.tables.words import words_of

DECORATION = "#*=_->+ "
_LABELLED = re.compile(r"([^\W\d][^:#\d]{1,30})[:#]\s*(\S.*)")
_NEXT_LABEL = re.compile(r"(?:\s{2,}|\s[|/]\s)(?=[^\W\d][^:\d]{1,30}:)")
_WORD_AND_ID = re.compile(
    r"(?i)(patron|player|account|customer|table|pit|window|shift)\s+(\S*\d.*)"
)
_TIME_FIRST = re.compile(r"\d+:")
ID_IN_TEXT = re.compile(r"[^\s,;:()\[\]#]*\d[^\s,;:()\[\]]*")
"""Finds a word with a digit in it, such as the 4417 of "Ada Marlow (#4417)"."""
_MOST_GROUPINGS = 4


class Group(NamedTuple):
    """A group's heading, and how many data rows stand above it."""

    cells: list[str]
    above: int


def group_fields(groups: Sequence[Group], rows: int) -> Iterator[Field]:
    """Three columns for each level of grouping: the heading whole, the id in it, and the rest."""
    levels: dict[tuple[str, int], list[tuple[int, str]]] = {}
    # In "Ada Marlow #4417" the words are a name. A label stands before every group's number.
    hashed = (g.cells for g in groups if "#" in (text := "".join(g.cells)) and ":" not in text)
    numbered = Counter(label for cells in hashed for label, _ in _labelled(cells) if label)
    for position, group in enumerate(groups):
        has_inner = any(later.above == group.above for later in groups[position + 1 : position + 2])
        indent = next(at for at, cell in enumerate(group.cells) if cell)
        for label, text in _labelled(group.cells):
            if numbered[label] == 1 < len(numbered):
                label, text = "", f"{label} {text}"
            # A heading with another straight below it may also be an empty group.
            is_outer = has_inner and not label and not ID_IN_TEXT.search(text)
            level = (label, 0 if label else indent - is_outer)
            levels.setdefault(level, []).append((group.above, text))
    for (label, _), starts in list(levels.items())[:_MOST_GROUPINGS]:
        whole = [""] * starts[0][0]
        for (start, text), (stop, _) in zip(starts, [*starts[1:], (rows, "")], strict=True):
            whole += [text] * (stop - start)
        if all(content_of(text) == "date" for _, text in starts):
            yield Field((label,), whole, grouping=True)
            continue
        yield Field((f"{label} group".strip().capitalize(), label), whole, grouping=True)
        ids = {text: found[0] for _, text in starts if (found := ID_IN_TEXT.search(text))}
        if ids:
            stem = " ".join(word for word in words_of(label) if word != "id") or "group"
            rest = {
                text: text.replace(id, "").strip(f"{DECORATION}–:,()[]") for text, id in ids.items()
            }
            yield Field(
                (f"{stem} id".capitalize(),), [ids.get(text, "") for text in whole], grouping=True
            )
            yield Field(
                (f"{stem} name".capitalize(),), [rest.get(t, t) for t in whole], grouping=True
            )


def _labelled(cells: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each label and value that a group's heading states. The label may be blank."""
    pieces: list[str] = []
    for cell in filter(None, cells):
        if pieces and (pieces[-1].endswith(":") or ":" not in cell or _TIME_FIRST.match(cell)):
            pieces[-1] += f" {cell}"
        else:
            pieces.append(cell)
    last = ""
    for piece in (part for joined in pieces for part in _NEXT_LABEL.split(joined)):
        found = _LABELLED.fullmatch(piece)
        label, text = (found[1].strip(), found[2]) if found else ("", piece)
        days = dates_in(text)
        if len(days) == 1 and content_of(days[0]) == "date":
            label, text = label or text.partition(days[0])[0].strip(" -,") or "Date", days[0]
            label = label if {"date", "day"} & set(words_of(label)) else "Date"
        elif not label and (found := _WORD_AND_ID.fullmatch(text)):
            label, text = found[1], found[2]
        # In "Player: Ada Brook  ID: 612" the id is the player's.
        last = f"{last} {label}" if last and words_of(label) == ("id",) else label
        yield last, text
