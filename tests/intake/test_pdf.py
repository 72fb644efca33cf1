import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.intake.pages import rows_of
from tieout.intake.pdf import read_pdf
from tieout.intake.pictures import page_picture


def pdf_of(*painters, **options):
    saved = io.BytesIO()
    canvas = Canvas(saved, pagesize=(600, 800), **options)
    for paint in painters:
        paint(canvas)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def figures(canvas):
    canvas.drawString(300, 500, "1,531.03")
    canvas.drawString(60, 480, "SSN: 123-45-6789")
    canvas.drawString(60, 500, "Net Pay")


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 0, 0, 600, 800)


def texts(page):
    return [" ".join(word.text for word in row) for row in rows_of(page)]


def darkness(data, box):
    image = Image.open(io.BytesIO(data)).convert("L")
    edges = [round(edge * side) for edge, side in zip(box, image.size * 2, strict=True)]
    return 1 - image.crop(edges).resize((1, 1), Image.Resampling.BOX).getpixel((0, 0)) / 255


ROWS = ["Net Pay 1,531.03", "SSN: 123-45-6789"]


def test_words_fall_into_rows_whatever_order_they_were_drawn_in():
    (page,) = read_pdf("a.pdf", pdf_of(figures)).pages
    assert texts(page) == ROWS
    assert rows_of(page)[0][0].box == pytest.approx((0.1, 0.362, 0.131, 0.378), abs=0.002)


@pytest.mark.parametrize(("drawn", "shown"), [(90, 0), (180, 0), (270, 90), (0, 90), (0, 180)])
def test_a_turned_page_comes_upright_and_its_picture_lines_up(drawn, shown):
    def turned(canvas):
        canvas.setPageRotation(shown)
        canvas.translate(300, 300)
        canvas.rotate(drawn)
        canvas.translate(-200, -450)
        figures(canvas)

    data = pdf_of(turned)
    (page,) = read_pdf("a.pdf", data).pages
    assert texts(page) == ROWS
    assert darkness(page_picture(data, page), rows_of(page)[0][-1].box) > 0.1


def test_a_slanted_watermark_is_left_out():
    def marked(canvas):
        figures(canvas)
        canvas.rotate(40)
        canvas.drawString(400, 250, "SAMPLE")

    assert texts(read_pdf("a.pdf", pdf_of(marked)).pages[0]) == ROWS


def test_what_is_typed_into_a_form_field_is_read():
    def form(canvas):
        canvas.drawString(60, 505, "Net Pay")
        canvas.acroForm.textfield(name="net", value="1,531.03", x=300, y=499, height=18)

    assert texts(read_pdf("a.pdf", pdf_of(form)).pages[0]) == ROWS[:1]


def test_the_picture_hides_a_tax_id_but_for_its_last_four_digits():
    data = pdf_of(figures)
    (page,) = read_pdf("a.pdf", data).pages
    box, shown = rows_of(page)[1][1].box, page_picture(data, page)
    width = box.right - box.left
    assert darkness(shown, box._replace(right=box.left + width * 0.5)) > 0.75
    assert darkness(shown, box._replace(left=box.left + width * 0.65)) < 0.4
    assert darkness(shown, rows_of(page)[0][-1].box) < 0.4


@pytest.mark.parametrize("place", [(145, 480), (60, 466)], ids=["beside", "under"])
@pytest.mark.parametrize(
    ("label", "read_as", "is_hidden"),
    [
        ("SSN:", "", True),
        ("Soc. Sec. No.", "1?3.456", True),
        ("Employee", "l23-4S-6789", True),
        ("Soc. Sec.", "", False),
        ("SSN: XXX-XX-6789", "", False),
        ("SSN:", "1,531.03", False),
    ],
)
def test_the_picture_hides_a_tax_id_that_was_not_made_out(place, label, read_as, is_hidden):
    def form(canvas):
        canvas.setFontSize(8)
        canvas.drawString(60, 480, label)
        canvas.drawString(*place, "123-45-6789")

    data = pdf_of(form)
    (page,) = read_pdf("a.pdf", data).pages
    *words, number = page.words
    misread = [number._replace(text=read_as)] if read_as else []
    shown = page_picture(data, page._replace(words=(*words, *misread), ocr=True))
    start = number.box._replace(right=(number.box.left + number.box.right) / 2)
    assert (darkness(shown, start) > 0.75) == is_hidden


def test_a_locked_pdf_opens_only_with_its_password():
    data = pdf_of(figures, encrypt="sesame")
    for passwords in ((), ("wrong",)):
        with pytest.raises(Unreadable, match=r"locked.*--password"):
            read_pdf("a.pdf", data, passwords)
    (page,) = read_pdf("a.pdf", data, ("wrong", "sesame")).pages
    assert texts(page) == ROWS
    assert page_picture(data, page, ("sesame",)).startswith(b"\xff\xd8")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf_of(figures)[:-200], "cut off"),
        (b"%PDF-1.7\n", "cut off"),
        (b"%PDF-1.7\nnonsense\n%%EOF", "corrupt"),
        (pdf_of(lambda canvas: None), "blank"),
    ],
    ids=["cut", "header only", "corrupt", "blank"],
)
def test_a_damaged_pdf_names_its_cause(data, cause):
    with pytest.raises(Unreadable, match=f"a.pdf: .*{cause}"):
        read_pdf("a.pdf", data)


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 2)
    assert len(read_pdf("a.pdf", pdf_of(figures, figures)).pages) == 2
    with pytest.raises(Unreadable, match="3 pages, above the limit of 2"):
        read_pdf("a.pdf", pdf_of(figures, figures, figures))


def test_a_text_pdf_never_imports_ocr(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf_of(figures))
    script = (
        "import sys; from tieout.intake.pdf import read_pdf; "
        "read_pdf('a', open('a.pdf', 'rb').read()); "
        "print({'numpy', 'onnxruntime'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert run.stdout.strip() == b"set()"


def test_threads_may_read_at_once():
    data = pdf_of(figures)
    with ThreadPoolExecutor(4) as pool:
        documents = list(pool.map(lambda _: read_pdf("a.pdf", data), range(40)))
    assert all(texts(document.pages[0]) == ROWS for document in documents)
