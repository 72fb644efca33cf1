"""XML, with entities and the network off, and a line number for every element."""

import re
import zipfile
from functools import cached_property
from typing import TYPE_CHECKING, cast

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.core.evidence import Evidence, place_of
from tieout.core.masking import mask_number
from tieout.intake.text import with_plain_endings

if TYPE_CHECKING:
    from lxml.etree import _Element

_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*\?>")
_DECLARED_ENCODING = re.compile(r"""\sencoding\s*=\s*["'][^"']*["']""")
# Where the banking and FinCEN formats keep tax ids and account numbers.
_SECRET = re.compile(
    r"""(?:<(?:\w+:)?(?:IBAN|BBAN|TaxId|AccountNumberText|PartyIdentificationNumberText)>\s*
        | Acct>\s*<(?:\w+:)?Id>\s*<(?:\w+:)?Othr>\s*<(?:\w+:)?Id>\s*
        | \s(?:number|accountNumber)=["'])(?P<number>[^<>"'\n]{5,40})""",
    re.VERBOSE,
)
_LONG_LINE = 240


def local_name(element: "_Element") -> str:
    """The tag without its namespace or prefix."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def line_of(element: "_Element") -> int:
    return cast("int | None", element.sourceline) or 1


def read_part(archive: zipfile.ZipFile, name: str) -> bytes:
    """One part of a workbook's archive, or no bytes if it lacks that part."""
    return archive.read(name) if name in archive.namelist() else b""


def parse_part(xml: bytes) -> "_Element":
    """Parses one part of a workbook's archive."""
    from lxml import etree

    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))


class XmlDocument:
    """A parsed XML file. It pickles as its text, and is parsed again when unpickled."""

    def __init__(self, source: str, text: str) -> None:
        self.source = source
        self.text = with_plain_endings(text).removesuffix("\n")

    def __getstate__(self) -> dict[str, str]:
        return {"source": self.source, "text": self.text}

    @cached_property
    def root(self) -> "_Element":
        from lxml import etree

        parser = etree.XMLParser(
            resolve_entities=False,
            no_network=True,
            load_dtd=False,
            remove_comments=True,
            remove_pis=True,
        )
        try:
            root = etree.fromstring(self._as_utf8(), parser)
        except etree.XMLSyntaxError as error:
            # An undeclared prefix is a fault for a check to report; the tree is still whole.
            if any(entry.domain_name != "NAMESPACE" for entry in parser.error_log):
                raise Unreadable(
                    place_of(self.source, error.lineno),
                    f"the XML is damaged or cut off ({error.msg})",
                    "Export it again",
                ) from error
            lenient = etree.XMLParser(
                resolve_entities=False, no_network=True, remove_comments=True, recover=True
            )
            root = etree.fromstring(self._as_utf8(), lenient)
        self._refuse_excess(root)
        return root

    @cached_property
    def lines(self) -> list[str]:
        """The text, with tax ids and account numbers masked."""
        masked = _SECRET.sub(
            lambda found: found[0].removesuffix(found["number"]) + mask_number(found["number"]),
            self.text,
        )
        return masked.split("\n")

    def cite(self, element: "_Element") -> Evidence:
        """The element's line; or the element alone, where the file is all on a few long lines."""
        number = min(line_of(element), len(self.lines))
        line = self.lines[number - 1].strip()
        if len(line) > _LONG_LINE:
            name, value = local_name(element), (element.text or "").strip()
            for content in (value, mask_number(value), ""):
                tag = rf"<(?:\w+:)?{re.escape(name)}\b[^>]*>{re.escape(content)}"
                if found := re.search(tag + (r"(?:</[^>]*>)" if content else ""), line):
                    line = found[0]
                    break
        return Evidence(self.source, number, line[:_LONG_LINE])

    def place(self, element: "_Element") -> str:
        return place_of(self.source, line_of(element))

    def _as_utf8(self) -> bytes:
        """The text as UTF-8, without its declared encoding, which no longer holds."""
        found = _DECLARATION.match(self.text)
        if not found:
            return self.text.encode()
        declaration = _DECLARED_ENCODING.sub("", found[0].lstrip())
        blank_lines = "\n" * found[0][: found[0].index("<")].count("\n")
        return (declaration + blank_lines + self.text[found.end() :]).encode()

    def _refuse_excess(self, root: "_Element") -> None:
        if "<!ENTITY" in self.text and root.getroottree().docinfo.doctype:  # type: ignore[attr-defined]
            raise Unreadable(
                self.source, "it declares XML entities", "Export it without a DOCTYPE section"
            )
        level, depth = [root], 0
        while level:
            depth += 1
            limits.enforce(depth, limits.XML_DEPTH, "levels", self.source, "Export it again")
            level = [child for element in level for child in element]
