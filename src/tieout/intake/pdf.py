"""PDF files as pages of words: from their text where they have it, and otherwise by OCR."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.core.evidence import Box
from tieout.intake import ocr
from tieout.intake.amounts import WITH_CENTS
from tieout.intake.pages import Page, PagedDocument, Word
from tieout.intake.text_layer import Edges, box_on, text_page

if TYPE_CHECKING:
    from PIL.Image import Image

# pdfium must never run in two threads at once, not even on different files.
_PDFIUM = threading.RLock()

_FEW_WORDS = 40
_ENOUGH_AMOUNTS = 8
_LARGE_PICTURE = 0.15
_OUTLINED_TEXT_OBJECTS = 300
# A longer file is a manual or a packet, and a picture amid its text is an illustration.
_SHORT_FILE_PAGES = 10
_LEGIBLE = re.compile(r"[A-Za-z][a-z]{2}|[A-Z]{3}|\d\d")
_TYPED_ON_TOP = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STAMP)
_TO_TICK = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_AGAIN = "Download or export it again"
_WORDS_TO_A_LEGIBLE_ONE = 5


class _Tick(NamedTuple):
    """A form's box to tick, as the sign for a ticked or an empty one."""

    sign: str
    edges: Edges


def read_pdf(source: str, data: bytes, passwords: Sequence[str] = ()) -> PagedDocument:
    with _opened(source, data, passwords) as pdf:
        count = len(pdf)
        limits.enforce(count, limits.PAGES, "pages", source, "Split it into smaller files")
        pages, pictured = [], []
        for number in range(1, count + 1):
            with _page(pdf, number) as (page, ticks):
                pages.append(_with_ticks(text_page(source, number, page), page, ticks))
                if _needs_ocr(page, pages[-1], short_file=count <= _SHORT_FILE_PAGES):
                    pictured.append(number)
    if not pictured and not any(page.words for page in pages):
        raise Unreadable(source, "its pages are blank", _AGAIN)
    for number in pictured:
        picture = render(source, data, number, ocr.LONG_SIDE, passwords)
        pages[number - 1] = ocr.read_page(number, picture)
    if not any(page.words for page in pages):
        raise ocr.illegible(source)
    return PagedDocument(source, tuple(pages))


def render(
    source: str, data: bytes, number: int, long_side: int, passwords: Sequence[str] = ()
) -> "Image":
    """One page as a viewer shows it, `long_side` pixels along its longer edge."""
    with _opened(source, data, passwords) as pdf, _page(pdf, number) as (page, _):
        bitmap = page.render(scale=long_side / max(*page.get_size(), 1))
        try:
            picture: Image = bitmap.to_pil().convert("RGB")
        finally:
            bitmap.close()
        return picture


def opening_password(data: bytes, passwords: Sequence[str]) -> str | None:
    """The first password that opens the file. None if it needs none, or none does."""
    for password in (None, *passwords):
        with suppress(Unreadable), _opened("", data, [password] if password else []):
            return password
    return None


@contextmanager
def _opened(source: str, data: bytes, passwords: Sequence[str]) -> Iterator[Any]:
    # pdfium would rebuild what it can of half a file, and show it as if whole.
    if data.rfind(b"%%EOF") <= data.rfind(b"endobj"):
        raise Unreadable(source, "the PDF is cut off before its end", _AGAIN)
    with _PDFIUM:
        try:
            with _unlocked(source, data, passwords) as pdf:
                # Only then does pdfium draw the value of a field that has no stored appearance.
                pdf.init_forms()
                yield pdf
        except pypdfium2.PdfiumError as error:
            raise Unreadable(source, "the PDF is corrupt", _AGAIN) from error


def _unlocked(source: str, data: bytes, passwords: Sequence[str]) -> Any:
    for password in (None, *passwords):
        try:
            return pypdfium2.PdfDocument(data, password=password)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pdfium.FPDF_ERR_SECURITY:
                cause = "the PDF is locked by a rights manager"
                raise Unreadable(source, cause, "Open it and print it to a new PDF") from error
            if error.err_code != pdfium.FPDF_ERR_PASSWORD:
                raise
    cause = "the PDF is locked" + (", and no password given opens it" if passwords else "")
    raise Unreadable(source, cause, "Give its password with --password")


@contextmanager
def _page(pdf: Any, number: int) -> Iterator[tuple[Any, list[_Tick]]]:
    """A page, with whatever was typed into its fields or stamped on it made part of its text."""
    page = pdf[number - 1]
    try:
        has_typed_text, ticks = _annotations(pdf, page)
        if has_typed_text:
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
            page.close()
            page = pdf[number - 1]
        yield page, ticks
    finally:
        page.close()


def _annotations(pdf: Any, page: Any) -> tuple[bool, list[_Tick]]:
    """Whether any annotation holds text, and the page's tick boxes, whose marks are seldom text."""
    has_typed_text, ticks, at = False, [], pdfium.FS_RECTF()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        has_typed_text |= pdfium.FPDFAnnot_GetSubtype(annotation) in _TYPED_ON_TOP
        if pdf.formenv and pdfium.FPDFAnnot_GetFormFieldType(pdf.formenv, annotation) in _TO_TICK:
            pdfium.FPDFAnnot_GetRect(annotation, at)
            sign = "☒" if pdfium.FPDFAnnot_IsChecked(pdf.formenv, annotation) else "☐"
            (left, right), (bottom, top) = sorted((at.left, at.right)), sorted((at.bottom, at.top))
            ticks.append(_Tick(sign=sign, edges=(left, bottom, right, top)))
        pdfium.FPDFPage_CloseAnnot(annotation)
    return has_typed_text, ticks


def _with_ticks(read: Page, page: Any, ticks: list[_Tick]) -> Page:
    """The page with a sign for each tick box, in place of any symbol font's letter drawn in it."""
    if not ticks or not read.words:
        return read
    turn = (read.turn + page.get_rotation()) % 360
    signs = [Word(tick.sign, box_on(page.get_bbox(), tick.edges, turn)) for tick in ticks]
    kept = (w for w in read.words if w.text[1:] or not any(_holds(s.box, w.box) for s in signs))
    return read._replace(words=(*kept, *signs))


def _holds(box: Box, other: Box) -> bool:
    """Whether the middle of `other` lies in the box."""
    across, down = (other.left + other.right) / 2, (other.top + other.bottom) / 2
    return box.left <= across <= box.right and box.top <= down <= box.bottom


def _needs_ocr(page: Any, read: Page, *, short_file: bool) -> bool:
    """Whether the page shows much that its text layer does not hold."""
    text = " ".join(word.text for word in read.words)
    legible = sum(1 for word in read.words if _LEGIBLE.search(word.text))
    if len(read.words) >= _FEW_WORDS and legible < len(read.words) / _WORDS_TO_A_LEGIBLE_ONE:
        return True  # Its fonts do not say which letters they draw.
    has_amounts = len(WITH_CENTS.findall(text)) >= _ENOUGH_AMOUNTS
    if legible >= _FEW_WORDS and (has_amounts or not short_file):
        return False
    objects = list(page.get_objects(max_depth=3))
    turn = (read.turn + page.get_rotation()) % 360
    pictures = [
        box_on(page.get_bbox(), _bounds(item), turn)
        for item in objects
        if item.type == pdfium.FPDF_PAGEOBJ_IMAGE
    ]
    bare = sum(_area(box) for box in pictures if _words_on(box, read) < _FEW_WORDS)
    if not read.words:
        return bare > 0 or len(objects) > _FEW_WORDS
    return bare >= _LARGE_PICTURE or (
        legible < _FEW_WORDS and len(objects) > _OUTLINED_TEXT_OBJECTS
    )


def _bounds(item: Any) -> Edges:
    """An object's edges on the page. It may lie inside forms that are scaled."""
    bounds: Edges = item.get_bounds()
    while (item := item.container) is not None:
        bounds = item.get_matrix().on_rect(*bounds)
    return bounds


def _area(box: Box) -> float:
    return (box.right - box.left) * (box.bottom - box.top)


def _words_on(box: Box, page: Page) -> int:
    return sum(_holds(box, word.box) for word in page.words)
