"""Sets blocks of text on a page, prints it as a PDF, and spoils it as a scanner would."""

import io
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from PIL import Image, ImageChops, ImageFilter
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from tieout.intake import pdf

# The fonts that come with reportlab, so that a seed gives the same page on every machine.
registerFont(TTFont("Vera", "Vera.ttf"))
registerFont(TTFont("Vera-Bold", "VeraBd.ttf"))
FONTS = (
    *[("Helvetica", "Helvetica-Bold")] * 2,
    *(("Times-Roman", "Times-Bold"), ("Courier", "Courier-Bold"), ("Vera", "Vera-Bold")),
)
WIDTH, HEIGHT, MARGIN = 612, 792, 30
QUALITIES = ("scan", "poor scan", "fax", "photo")


class Text(NamedTuple):
    x: float
    y: float
    text: str
    size: float
    bold: bool = False
    white: bool = False


class Shape(NamedTuple):
    """A rectangle: an outline, or filled with a grey from 0 to 1."""

    x: float
    y: float
    width: float
    height: float
    grey: float | None = None


class Block(NamedTuple):
    """Placed from its own top left corner."""

    width: float = 0
    height: float = 0
    items: Sequence[Text | Shape] = ()

    def at(self, x: float, y: float) -> list[Text | Shape]:
        return [item._replace(x=item.x + x, y=item.y + y) for item in self.items]


def stacked(blocks: Sequence[Block], gap: float) -> Block:
    items, y = [], 0.0
    for block in (block for block in blocks if block.items):
        items += block.at(0, y)
        y += block.height + gap
    return Block(max((block.width for block in blocks), default=0), max(0, y - gap), items)


def beside(blocks: Sequence[Block], gap: float, width: float = 0) -> Block:
    """Side by side, and spread over the width if they are narrower."""
    blocks = [block for block in blocks if block.items]
    spare = width - sum(block.width for block in blocks)
    gap, items, x = max(gap, spare / max(1, len(blocks) - 1)), [], 0.0
    for block in blocks:
        items += block.at(x, 0)
        x += block.width + gap
    return Block(max(0, x - gap), max((block.height for block in blocks), default=0), items)


class Style:
    """One paper's type and rules."""

    def __init__(self, draw: Random) -> None:
        self.draw = draw
        self.fonts = draw.choice(FONTS)
        self.size = draw.uniform(7, 10)
        self.leading = self.size * draw.uniform(1.2, 1.9)
        self.gap = self.size * draw.uniform(1.3, 3.5)
        self.capitals = draw.random() < 0.3
        self.rules = draw.choice(("none", "under", "box", "grid", "band", "dark band"))
        self.figures = draw.choice(("right", "right", "right", "left", "centre"))
        self.headings = draw.choice((self.figures, self.figures, "centre", "left"))

    def label(self, *wordings: str) -> str:
        label = self.draw.choice([one.strip() for each in wordings for one in each.split("|")])
        return label.upper() if self.capitals else label

    def width_of(self, text: str, size: float = 0, *, bold: bool = False) -> float:
        return stringWidth(text, self.fonts[bold], size or self.size)

    def lines(self, *texts: str, scale: float = 1, bold: bool = False) -> Block:
        size, leading = self.size * scale, min(self.leading, self.size * 1.4) * scale
        items = [Text(0, at * leading, text, size, bold) for at, text in enumerate(texts)]
        width = max((self.width_of(text, size, bold=bold) for text in texts), default=0)
        return Block(width, leading * len(texts), items)

    def table(
        self,
        rows: Sequence[Sequence[str]],
        *,
        headings: int = 1,
        names: int = 1,
        width: float = 0,
        ruled: bool = True,
    ) -> Block:
        """The first `headings` rows are bold, and the first `names` columns are set left."""
        widths = [
            max(self.width_of(cell, bold=True) for cell in column) + self.gap
            for column in zip(*rows, strict=True)
        ]
        spare = max(0, width - sum(widths)) / len(widths)
        widths = [one + spare for one in widths]
        rules = self.rules if ruled else "none"
        items = self._rules(rules, widths, len(rows), headings)
        for at, row in enumerate(rows):
            x, bold = 0.0, at < headings
            for column, (cell, room) in enumerate(zip(row, widths, strict=True)):
                side = "left" if column < names else self.headings if bold else self.figures
                slack = room - self.width_of(cell, bold=bold) - 6
                left = x + 3 + slack * {"left": 0, "centre": 0.5, "right": 1}[side]
                y = at * self.leading + (self.leading - self.size) / 2
                white = bold and rules == "dark band"
                items += [Text(left, y, cell, self.size, bold, white)] if cell else []
                x += room
        return Block(sum(widths), self.leading * len(rows), items)

    def _rules(self, rules: str, widths: list[float], rows: int, headings: int) -> list:
        whole, head = sum(widths), self.leading * headings
        if rules == "grid":
            lefts = [sum(widths[:at]) for at in range(len(widths))]
            return [
                *(Shape(x, 0, w, rows * self.leading) for x, w in zip(lefts, widths, strict=True)),
                Shape(0, head, whole, 0),
            ]
        return {
            "under": [Shape(0, head, whole, 0)],
            "box": [Shape(0, 0, whole, rows * self.leading)],
            "band": [Shape(0, 0, whole, head, 0.85)],
            "dark band": [Shape(0, 0, whole, head, 0.2)],
        }.get(rules, [])

    def details(self, pairs: Sequence[tuple[str, str]], manner: str) -> Block:
        """Labelled values: as a list, run in, in two columns, in a strip or as cards."""
        if not pairs:
            return Block()
        colon = self.draw.choice((":", ":", ""))
        if manner == "run in":
            return self.lines(*(f"{label}: {value}" for label, value in pairs))
        if manner == "list":
            rows = [(label + colon, value) for label, value in pairs]
            return self.table(rows, headings=0, names=2, ruled=False)
        if manner == "two columns":
            half = (len(pairs) + 1) // 2
            inner = self.draw.choice(("list", "run in"))
            parts = [self.details(part, inner) for part in (pairs[:half], pairs[half:])]
            return beside(parts, self.gap * 2)
        across = self.draw.randrange(3, 6)
        groups = [pairs[at : at + across] for at in range(0, len(pairs), across)]
        if manner == "strip":
            strips = [self.table(list(zip(*g, strict=True)), names=across) for g in groups]
            return stacked(strips, self.size)
        cards = [[self._card(*pair) for pair in group] for group in groups]
        return stacked([beside(row, self.gap * 2) for row in cards], self.leading)

    def _card(self, label: str, value: str) -> Block:
        return stacked([self.lines(label, scale=0.85), self.lines(value, scale=1.2, bold=True)], 1)

    def printed(self, *pages: Block) -> bytes:
        saved = io.BytesIO()
        canvas = Canvas(saved, pagesize=(WIDTH, HEIGHT), invariant=True)
        for page in pages:
            room = (WIDTH - 2 * MARGIN) / page.width, (HEIGHT - 2 * MARGIN) / page.height
            canvas.translate(MARGIN, HEIGHT - MARGIN)
            canvas.scale(*[min(1, *room)] * 2)
            canvas.setLineWidth(0.5)
            self._paint(canvas, page)
            canvas.showPage()
        canvas.save()
        return saved.getvalue()

    def _paint(self, canvas: Canvas, page: Block) -> None:
        for x, y, width, height, grey in (one for one in page.items if isinstance(one, Shape)):
            canvas.setFillGray(grey or 0)
            canvas.rect(x, -y - height, width, height, stroke=grey is None, fill=grey is not None)
        texts = [item for item in page.items if isinstance(item, Text)]
        if self.draw.random() < 0.3:
            self.draw.shuffle(texts)
        for text in texts:
            canvas.setFillGray(text.white)
            canvas.setFont(self.fonts[text.bold], text.size)
            canvas.drawString(text.x, -text.y - text.size * 0.8, text.text)


def scanned(data: bytes, quality: str, draw: Random) -> bytes:
    """The first page as a JPEG: 200 dots an inch, 110, black and white, or slanted and shaded."""
    dots = {"scan": 200, "poor scan": 110, "fax": 150, "photo": 170}[quality]
    page = pdf.render("page", data, 1, dots * 11).convert("L")
    page = page.rotate(draw.uniform(-3, 3), Image.Resampling.BICUBIC, fillcolor=255)
    if quality == "photo":
        (w, h), lean = page.size, [draw.uniform(0, 0.04) * page.width for _ in range(4)]
        corners = (-lean[0], 0, -lean[1], h, w + lean[2], h + lean[0], w + lean[3], -lean[1])
        page = page.transform(
            page.size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor=255
        )
        shade = Image.linear_gradient("L").resize(page.size).point(lambda level: 255 - level // 3)
        page = ImageChops.multiply(page, shade)
    page = page.filter(ImageFilter.GaussianBlur(draw.uniform(0.2, 0.7)))
    grain = Image.frombytes("L", page.size, draw.randbytes(page.width * page.height))
    page = Image.blend(page, grain, draw.uniform(0.02, 0.12))
    if quality == "fax":
        page = page.point(lambda level: 255 * (level > 175))
    saved = io.BytesIO()
    page.save(saved, "JPEG", quality=draw.randrange(35, 80))
    return saved.getvalue()
