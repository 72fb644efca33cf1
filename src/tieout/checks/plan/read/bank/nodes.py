"""Looks up an ISO 20022 message's values by path, whatever its namespace."""

import re
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING

from tieout.core.errors import BadValue
from tieout.core.evidence import Evidence
from tieout.core.money import digits_of, to_units
from tieout.intake.amounts import parse_amount
from tieout.intake.dates import parse_date
from tieout.intake.xml import XmlDocument

if TYPE_CHECKING:
    from lxml.etree import _Element


class IsoNode:
    """An element, searched by local names. An absent one has no text and no children."""

    def __init__(self, element: "_Element | None", document: XmlDocument) -> None:
        self._element = element
        self._document = document

    def __bool__(self) -> bool:
        return self._element is not None

    def all(self, path: str) -> list["IsoNode"]:
        found = [] if self._element is None else self._element.findall(_in_any_namespace(path))
        return [IsoNode(element, self._document) for element in found]

    def first(self, *paths: str) -> "IsoNode":
        """The first node at these paths that holds a value."""
        nodes = (node for path in paths for node in self.all(path) if node.value)
        return next(nodes, self.absent)

    def text(self, *paths: str) -> str:
        return self.first(*paths).value

    def texts(self, *paths: str) -> list[str]:
        return [node.value for path in paths for node in self.all(path)]

    def day(self, *paths: str) -> date | None:
        node = self.first(*paths)
        try:
            return parse_date(node.value[: len("YYYY-MM-DD")]) if node else None
        except BadValue as error:
            raise error.at(node.cite()[0].place) from error

    @property
    def absent(self) -> "IsoNode":
        return IsoNode(None, self._document)

    @property
    def value(self) -> str:
        return "" if self._element is None else (self._element.text or "").strip()

    @property
    def currency(self) -> str | None:
        return None if self._element is None else self._element.get("Ccy")

    @property
    def units(self) -> int | None:
        """Its amount in minor units, without a sign."""
        if not self:
            return None
        try:
            return abs(to_units(parse_amount(self.value, "."), digits_of(self.currency)))
        except BadValue as error:
            raise error.at(self.cite()[0].place) from error

    def cite(self) -> tuple[Evidence, ...]:
        return () if self._element is None else (self._document.cite(self._element),)


@lru_cache(maxsize=128)
def _in_any_namespace(path: str) -> str:
    return re.sub(r"\w+", r"{*}\g<0>", path)
