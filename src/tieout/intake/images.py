"""Scans and photos (PNG, JPEG, TIFF, WebP, HEIC) as pages of words."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.intake import ocr
from tieout.intake.pages import PagedDocument

_SMALLER = "Scan it again at 300 dots an inch"
_LEAST_FAX_STRETCH, _MOST_FAX_STRETCH = 1.5, 2.5


def read_image(source: str, data: bytes) -> PagedDocument:
    with _opened(source, data) as image:
        # Further frames in other formats are previews, depth maps or animation.
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    limits.enforce(count, limits.PAGES, "pages", source, "Split it into smaller files")
    pages = tuple(
        ocr.read_page(number, render(source, data, number, ocr.LONG_SIDE))
        for number in range(1, count + 1)
    )
    if not any(page.words for page in pages):
        raise ocr.illegible(source)
    return PagedDocument(source, pages)


def render(source: str, data: bytes, number: int, long_side: int) -> Image.Image:
    """One page as a viewer shows it, at most `long_side` pixels along its longer edge."""
    with _opened(source, data) as image:
        if number > 1:
            image.seek(number - 1)
        limits.enforce(image.width * image.height, limits.PIXELS, "pixels", source, _SMALLER)
        image.draft("RGB", (long_side, long_side))
        picture = _on_white(_square_pixels(ImageOps.exif_transpose(image)))
    picture.thumbnail((long_side, long_side), Image.Resampling.LANCZOS)
    return picture


@contextmanager
def _opened(source: str, data: bytes) -> Iterator[Image.Image]:
    if data[4:8] == b"ftyp":
        _allow_heic(source)
    try:
        with warnings.catch_warnings():
            # Pillow warns of large pictures and odd metadata; the limit on pixels is ours.
            warnings.simplefilter("ignore")
            with Image.open(io.BytesIO(data)) as image:
                yield image
    except Image.DecompressionBombError as error:
        cause = f"it has more pixels than the limit of {limits.PIXELS:,}"
        raise Unreadable(source, cause, _SMALLER) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:
        cause = "the picture is corrupt or cut off"
        raise Unreadable(source, cause, "Scan or save it again") from error


def _allow_heic(source: str) -> None:
    try:
        from pi_heif import register_heif_opener
    except ImportError as error:
        cause = "it is a HEIC photo, and the decoder for those is not installed"
        remedy = 'Save it as a JPEG, or run pip install ".[ocr]" in the tieout folder'
        raise Unreadable(source, cause, remedy) from error
    register_heif_opener()


def _square_pixels(image: Image.Image) -> Image.Image:
    """Stretches a fax, which has twice as many dots across as down, to its true shape."""
    across, down = map(float, image.info.get("dpi", (1, 1)))
    if image.format != "JPEG" and down and _LEAST_FAX_STRETCH < across / down < _MOST_FAX_STRETCH:
        return image.convert("L").resize((image.width, round(image.height * across / down)))
    return image


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 256)
    if not image.has_transparency_data:
        return image.convert("RGB")
    paper = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
