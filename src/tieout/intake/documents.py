"""Tells from its content what kind of file something is, and opens it."""

import re
from typing import TypeAlias

from tieout.core.errors import Unreadable
from tieout.intake.pages import PagedDocument
from tieout.intake.text import TextDocument, decode, text_document
from tieout.intake.workbooks import locked_workbook, read_workbook
from tieout.intake.xml import XmlDocument

Opened: TypeAlias = TextDocument | XmlDocument | PagedDocument

_PDF = re.compile(rb"%PDF-\d")
_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP|....ftyp(?:he[iv][cmsx]|m[is]f1)",
    re.DOTALL,
)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = (b"xl/workbook.", b"opendocument.spreadsheet", "Workbook".encode("utf-16-le"))
# Sound files that no check reads: Office, other archives, pictures, sound, video, programs.
_FOREIGN = re.compile(
    rb"PK|\xd0\xcf\x11\xe0|\x1f\x8b|7z|Rar!|BZh|\xfd7zXZ|GIF8|BM|RIFF|ID3|OggS|....ftyp|MZ|\x7fELF"
    rb"|SQLite|PAR1|L\0\0\0",
    re.DOTALL,
)
_CONTROL = re.compile(rb"[\0-\x08]")
_XML = re.compile(
    r"\s*<(?:\?xml|!--|(?!html|head|body|div|table|p[\s>]|!)[\w:]+[\s>])", re.IGNORECASE
)
_OPENING_BYTES = 1024


def is_pdf(data: bytes) -> bool:
    return _PDF.search(data, 0, _OPENING_BYTES) is not None


def is_paged(data: bytes) -> bool:
    return is_pdf(data) or _IMAGE.match(data) is not None


def open_file(
    source: str, data: bytes, passwords: tuple[str, ...] = (), encoding: str | None = None
) -> list[Opened]:
    """The documents in a file: one for each sheet of a workbook, none for a foreign format."""
    if _IMAGE.match(data):
        from tieout.intake.images import read_image

        return [read_image(source, data)]
    if is_pdf(data):
        from tieout.intake.pdf import read_pdf

        return [read_pdf(source, data, passwords)]
    if data.startswith((b"PK\x03\x04", _COMPOUND_FILE)):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise locked_workbook(source)
        if not any(part in data for part in _WORKBOOK_PARTS):
            return []
        return [*read_workbook(source, data)]
    if _FOREIGN.match(data) and _CONTROL.search(data, 0, _OPENING_BYTES):
        return []
    text = decode(source, data, encoding)
    if not text or text.isspace():
        raise Unreadable(source, "the file is empty", "Save or export it again")
    if _XML.match(text):
        return [XmlDocument(source, text)]
    return [text_document(source, text)]
