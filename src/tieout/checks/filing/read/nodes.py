"""A FinCEN file's XML elements, found by local name, since real files get the namespace wrong."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from tieout.checks.filing.records import Quotes
from tieout.core.errors import BadValue
from tieout.core.money import to_units
from tieout.intake.amounts import parse_amount
from tieout.intake.dates import parse_date
from tieout.intake.xml import XmlDocument, local_name

if TYPE_CHECKING:
    from lxml.etree import _Element


class BatchNode:
    """An element. One that is absent has no text and no children, and cites its parent."""

    def __init__(self, document: XmlDocument, element: "_Element", absent: str = "") -> None:
        self.document = document
        self.element = element
        self.present = not absent
        self.name = absent or local_name(element)
        self.text = "" if absent else (element.text or "").strip()

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the node as its path from the root, since an lxml element does not pickle."""
        chain = [self.element, *self.element.iterancestors()]
        path = [parent.index(child) for child, parent in pairwise(chain)][::-1]
        return _node_at, (self.document, path, "" if self.present else self.name)

    @cached_property
    def children(self) -> list["BatchNode"]:
        elements = self.element if self.present else ()
        return [BatchNode(self.document, child) for child in elements if isinstance(child.tag, str)]

    def all(self, name: str) -> list["BatchNode"]:
        return [child for child in self.children if child.name == name]

    def one(self, name: str) -> "BatchNode":
        """The first child of this name, or an absent node."""
        found = (child for child in self.children if child.name == name)
        return next(found, None) or self.absent(name)

    def absent(self, name: str) -> "BatchNode":
        return BatchNode(self.document, self.element, name)

    def walk(self) -> Iterator["BatchNode"]:
        """This element and all beneath it, in the order of the file."""
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def sequence_number(self) -> str:
        return self.element.get("SeqNum", "").strip().lstrip("0")

    @property
    def ticked(self) -> bool:
        return self.text == "Y"

    @property
    def quotes(self) -> Quotes:
        return (self.document.cite(self.element),)

    @property
    def cents(self) -> int | None:
        """The amount, even where it is not written as FinCEN demands."""
        try:
            return to_units(parse_amount(self.text, "."))
        except BadValue:
            return None

    @property
    def day(self) -> date | None:
        """The date, even where it is not written as FinCEN demands."""
        try:
            return parse_date(self.text) if len(self.text) >= len("YYYYMMDD") else None
        except BadValue:
            return None

    @property
    def is_date(self) -> bool:
        return self.text.isdigit() and self.day is not None


def _node_at(document: XmlDocument, path: list[int], absent: str) -> BatchNode:
    element = document.root
    for position in path:
        element = element[position]
    return BatchNode(document, element, absent)
