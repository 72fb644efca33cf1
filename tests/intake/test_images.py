import io
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.intake.test_pdf import darkness, pdf_of, texts
from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.intake import images, pdf
from tieout.intake.levelling import levelling_of
from tieout.intake.pictures import page_picture

LINES = [(f"Regular earnings week {week}", f"1,{week}25.00") for week in range(1, 7)]


def saved(image, kind, **options):
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


def table(canvas):
    canvas.setPageSize((420, 130))
    for row, (label, amount) in enumerate(LINES):
        canvas.drawString(20, 105 - row * 17, label)
        canvas.drawRightString(400, 105 - row * 17, amount)


@pytest.mark.parametrize("degrees", [94, 177])
def test_a_turned_and_skewed_scan_comes_level_and_its_picture_lines_up(degrees):
    scan = pdf.render("a", pdf_of(table), 1, 1100).rotate(degrees, expand=True, fillcolor="white")
    data = saved(scan, "PNG")
    (page,) = images.read_image("a.png", data).pages
    assert texts(page) == [" ".join(line) for line in LINES]
    shown = page_picture(data, page)
    assert all(darkness(shown, word.box) > 0.08 for word in page.words)


def test_rows_that_fan_out_in_a_photo_are_made_level():
    def quad(x, row):
        corners = [(x - 40, row - 8), (x + 40, row - 8), (x + 40, row + 8), (x - 40, row + 8)]
        return [(500 + x, 700 + y * (1 + x * 6e-5) + x * 0.03) for x, y in corners]

    rows = range(-600, 600, 40)
    quads = np.array([quad(x, row) for row in rows for x in (-400, 0, 400)])
    heights = levelling_of(quads, 1000, 1400).apply(quads).mean(axis=1)[:, 1].reshape(-1, 3)
    assert np.ptp(heights, axis=1).max() < 2


def test_each_frame_of_a_tiff_is_a_page_with_square_pixels():
    first, second = Image.new("1", (200, 100), 1), Image.new("1", (200, 100), 0)
    data = saved(first, "TIFF", save_all=True, append_images=[second], dpi=(200, 100))
    page = images.render("fax.tif", data, 2, 2000)
    assert (page.size, page.getpixel((5, 5))) == ((200, 200), (0, 0, 0))


def test_a_photo_is_turned_as_its_camera_says_and_clear_parts_are_white():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert images.render("a", saved(Image.new("RGB", (40, 20)), "JPEG", exif=exif), 1, 99).size == (
        20,
        40,
    )
    clear = saved(Image.new("RGBA", (8, 8), (0, 0, 0, 0)), "PNG")
    assert images.render("a", clear, 1, 99).getpixel((0, 0)) == (255, 255, 255)


def test_a_heic_photo_is_opened_unless_it_is_cut_off():
    pytest.importorskip("pi_heif")
    data = (Path(__file__).parent / "black_then_white.heic").read_bytes()
    picture = images.render("a.heic", data, 1, 99).convert("L")
    assert picture.size == (64, 32)
    assert picture.getpixel((8, 16)) < 20 < 235 < picture.getpixel((56, 16))
    with pytest.raises(Unreadable, match="corrupt or cut off"):
        images.render("a.heic", data[:-40], 1, 99)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
def test_a_cut_off_picture_is_unreadable(kind):
    data = saved(Image.effect_noise((200, 200), 60), kind)
    with pytest.raises(Unreadable, match="corrupt or cut off"):
        images.read_image("a", data[: len(data) // 2])


def test_too_many_pixels_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "PIXELS", 10_000)
    assert images.render("a", saved(Image.new("L", (100, 100)), "PNG"), 1, 99).size == (99, 99)
    with pytest.raises(Unreadable, match="10,100 pixels, above the limit"):
        images.read_image("a", saved(Image.new("L", (101, 100)), "PNG"))


def test_without_its_decoder_a_heic_photo_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    with pytest.raises(Unreadable, match=r"HEIC.*\[ocr\]"):
        images.read_image("a", b"\0\0\0\x18ftypheic")
