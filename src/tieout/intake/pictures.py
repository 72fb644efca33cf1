"""Pictures of pages for a reviewer: upright, level, and with secret numbers painted over."""

import io
import re
from collections.abc import Iterator, Sequence

from PIL import Image, ImageDraw

from tieout.core.evidence import Box
from tieout.core.masking import mask_number, mask_text
from tieout.intake import images
from tieout.intake.documents import is_pdf
from tieout.intake.pages import Page, rows_of

_LONG_SIDE = 1600
_PLACE = "the page's file"
# On a form the label may stand anywhere, or nowhere, as on the foot of a check.
_LONG_NUMBER = re.compile(
    r"(?<![\d.,/-])(?!\d{4}-\d\d-\d\d\b|\d\d?-\d\d?-\d{2,4}\b)\d(?:-?\d){6,}(?![\d/]|[.,]\d)"
)


def page_picture(data: bytes, page: Page, passwords: Sequence[str] = ()) -> bytes:
    """A JPEG of one page of a PDF or image file, on which the page's word boxes line up."""
    if is_pdf(data):
        from tieout.intake import pdf

        picture = pdf.render(_PLACE, data, page.number, _LONG_SIDE, passwords)
    else:
        picture = images.render(_PLACE, data, page.number, _LONG_SIDE)
    picture = picture.rotate(-page.turn, expand=True)
    if page.warp:
        picture = _levelled(picture, page)
    draw = ImageDraw.Draw(picture)
    for left, top, right, bottom in _secrets(page):
        across = sorted((left * picture.width - 2, right * picture.width))
        down = (top * picture.height - 2, bottom * picture.height + 2)
        draw.rectangle((across[0], down[0], across[1], down[1]), fill="#333333")
    saved = io.BytesIO()
    picture.save(saved, "JPEG", quality=80)
    return saved.getvalue()


def _levelled(picture: Image.Image, page: Page) -> Image.Image:
    scale = max(picture.size) / max(page.width, page.height)
    width, height = round(page.width * scale), round(page.height * scale)
    to_pixels = [side / step for side in (*picture.size, 1) for step in (width, height, 1)]
    coefficients = [value * factor for value, factor in zip(page.warp, to_pixels, strict=False)]
    return picture.transform(
        (width, height),
        Image.Transform.PERSPECTIVE,
        coefficients,
        Image.Resampling.BICUBIC,
        fillcolor="white",
    )


def _secrets(page: Page) -> Iterator[Box]:
    """The parts of words that masking hides."""
    for row in rows_of(page):
        masked = mask_text(" ".join(word.text for word in row))
        masked = _LONG_NUMBER.sub(lambda number: mask_number(number[0]), masked)
        start = 0
        for text, box, *_ in row:
            hidden = [at for at, letter in enumerate(text) if masked[start + at] != letter]
            start += len(text) + 1
            if hidden:
                letter_width = (box.right - box.left) / len(text)
                # Letters before the number may be narrower than its digits.
                left = box.left + letter_width * max(0, hidden[0] - 2)
                yield box._replace(left=left, right=box.left + letter_width * (hidden[-1] + 1))
