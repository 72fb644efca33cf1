"""Pictures of pages for a reviewer: upright, level, and with secret numbers painted over."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from PIL import Image, ImageDraw

from tieout.core.evidence import Box
from tieout.core.masking import mask_number, mask_text
from tieout.intake import images
from tieout.intake.documents import is_pdf
from tieout.intake.pages import Page, Word, rows_of

_LONG_SIDE = 1600
_PLACE = "the page's file"
# On a form the label may stand anywhere, or nowhere, as on the foot of a check.
_LONG_NUMBER = re.compile(
    r"(?<![\d.,/-])(?!\d{4}-\d\d-\d\d\b|\d\d?-\d\d?-\d{2,4}\b)\d(?:-?\d){6,}(?![\d/]|[.,]\d)"
)
# A bare "Social Security" is the tax.
_TAX_ID_LABEL = re.compile(
    r"(?i)(?<![a-z])(?:ssn|ss ?#|i?tin(?= ?[:#)]|$)|f?ein|nino|tax ?(?:payer )?id\b"
    r"|(?:soc(?:ial|\.)? ?sec(?:urity|\.)?|identification|insurance) ?(?:number|no|#))(?![a-z])"
)
_TAX_ID = re.compile(r"(?i)[\dx*•#](?:[ -]?[\dx*•#]){4}[ -]?\d{4}|[x*•][ -]?\d{4}")
# A word, an amount or a date, which is no part of a tax id.
_LEGIBLE = re.compile(r"\W*(?:[^\W\d]{2}\D*|[\d,]*\.\d\d\W*|\d\d?/\d\d?/\d{2,4})")
_LOOKALIKES = str.maketrans("OoIl|SsBZG", "0011155826")
_MISREAD_ID = re.compile(r"(?<![\w-])(?:[\w|]{3}-[\w|]{2}-[\w|]{4}|[\w|]{2}-[\w|]{7})(?![\w-])")
# How far from its label a number may reach, in heights of the label's letters.
_REACH_ACROSS, _REACH_DOWN = 18, 3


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
    cover = Image.new("1", picture.size)
    legible = (word.box for word in page.words if _LEGIBLE.fullmatch(word.text))
    for boxes, is_hidden in ((_unread_places(page), 1), (legible, 0), (_secrets(page), 1)):
        for left, top, right, bottom in boxes:
            across = sorted((left * picture.width - 2, right * picture.width))
            down = (top * picture.height - 2, bottom * picture.height + 2)
            ImageDraw.Draw(cover).rectangle((across[0], down[0], across[1], down[1]), is_hidden)
    picture.paste("#333333", mask=cover)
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
        line = " ".join(word.text for word in row)
        line = _MISREAD_ID.sub(lambda misread: misread[0].translate(_LOOKALIKES), line)
        masked = mask_text(line)
        masked = _LONG_NUMBER.sub(lambda number: mask_number(number[0]), masked)
        start = 0
        for text, box, *_ in row:
            hidden = [at for at in range(len(text)) if masked[start + at] != line[start + at]]
            start += len(text) + 1
            if hidden:
                letter_width = (box.right - box.left) / len(text)
                # Letters before the number may be narrower than its digits.
                left = box.left + letter_width * max(0, hidden[0] - 2)
                yield box._replace(left=left, right=box.left + letter_width * (hidden[-1] + 1))


def _unread_places(page: Page) -> Iterator[Box]:
    """The room beside and under each label of a tax id where OCR read none."""
    rows = rows_of(page) if page.ocr else []
    for label in (label for row in rows for label in _labels(row)):
        left, top, right, bottom = label
        height = bottom - top
        reach = _REACH_ACROSS * height * page.height / page.width
        beside = Box(
            left=right, top=top - height / 2, right=right + reach, bottom=bottom + height / 2
        )
        under = Box(
            left=left - reach / 2,
            top=bottom,
            right=max(right, left + reach),
            bottom=bottom + _REACH_DOWN * height,
        )
        # A number after a second label is that label's.
        texts = (_text_in(row, place) for place in (beside, under) for row in rows)
        own = (_TAX_ID_LABEL.split(text)[0] for text in texts)
        if not any(map(_TAX_ID.search, (_text_in(page.words, label), *own))):
            yield from (beside, under)


def _labels(row: Sequence[Word]) -> Iterator[Box]:
    ends = list(accumulate(len(word.text) + 1 for word in row))
    for found in _TAX_ID_LABEL.finditer(" ".join(word.text for word in row)):
        first, last = (bisect_right(ends, at) for at in (found.start(), found.end() - 1))
        yield row[first].box._replace(right=row[last].box.right)


def _text_in(row: Sequence[Word], place: Box) -> str:
    return " ".join(
        text
        for text, box, *_ in row
        if place.top < (box.top + box.bottom) / 2 < place.bottom
        if place.left < box.right and box.left < place.right
    )
