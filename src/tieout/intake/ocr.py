"""The way in to OCR. Its libraries load only when a picture is read."""

from typing import TYPE_CHECKING

from tieout.core.errors import Unreadable
from tieout.intake.pages import Page

if TYPE_CHECKING:
    from PIL.Image import Image

LONG_SIDE = 2400
"""Pixels along a page's longer edge: enough for six-point print."""


def illegible(place: str) -> Unreadable:
    return Unreadable(
        place, "no text can be made out in it", "Scan or photograph it again, flat and in focus"
    )


def read_page(number: int, picture: "Image") -> Page:
    from tieout.intake.recognition import recognise

    return recognise(number, picture)
