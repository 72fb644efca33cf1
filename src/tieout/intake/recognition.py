"""Reads the words in a picture with RapidOCR, from the models in its wheel and never a download."""

import os
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import rapidocr
from PIL import Image

from tieout.core.evidence import Box
from tieout.intake.levelling import Levelling, Quads, levelling_of, runs_sideways, sides
from tieout.intake.pages import Page, Word

# The engine keeps the options of its last call.
_ENGINE = threading.Lock()
_DETECTION_SIDE = 1600
_CLOSE_DETECTION_SIDE = 2400
_TINY_PRINT = 15
_STRIP_HEIGHT = 48
_LEAST_CONFIDENCE = 0.5
_CLEARLY_UPRIGHT = 0.95
_TRIAL_LINES = 6
_DOUBTFUL_DIGIT = 0.9
_LOOK_ALIKE = dict(
    zip(
        "0123456789",
        ("689", "47", "37", "2589", "19", "3689", "058", "12", "03569", "03458"),
        strict=True,
    )
)
# A detected line has a margin round its letters, as a share of its height.
_MARGIN = 0.12


def recognise(number: int, picture: Image.Image) -> Page:
    with _ENGINE:
        turn, quads = 0, _find_lines(picture)
        if len(quads) and runs_sideways(quads):
            turn, picture = 90, picture.transpose(Image.Transpose.ROTATE_270)
            quads = _find_lines(picture)
        if not len(quads):
            return Page(number, picture.width, picture.height, (), ocr=True, turn=turn)
        if _is_upside_down(picture, quads):
            turn, picture = turn + 180, picture.transpose(Image.Transpose.ROTATE_180)
            quads = np.roll(np.array(picture.size) - quads, 2, axis=1)
        read = _engine().recognize_txt([_strip(picture, quad) for quad in quads])
    level = levelling_of(quads, *picture.size)
    words = [
        word
        for at, quad in enumerate(quads)
        if read.scores[at] >= _LEAST_CONFIDENCE
        for word in _words(read.txts[at], read.word_results[at], quad, level)
    ]
    warp = level.coefficients(*picture.size)
    return Page(number, level.width, level.height, tuple(words), ocr=True, turn=turn, warp=warp)


@cache
def _engine() -> Any:
    models = Path(rapidocr.__file__).parent / "models"
    return rapidocr.RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.return_word_box": True,
            "Global.max_side_len": _CLOSE_DETECTION_SIDE,
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Det.limit_side_len": 32,
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            # Most lines on a form are short, and each is padded to at least this width.
            "Rec.rec_img_shape": [3, _STRIP_HEIGHT, 160],
            "EngineConfig.onnxruntime.intra_op_num_threads": min(4, os.cpu_count() or 1),
        }
    )


def _find_lines(picture: Image.Image) -> Quads:
    """Looks again, more closely and more slowly, where the print proves to be tiny."""
    quads = _detect(picture, _DETECTION_SIDE)
    if len(quads):
        thickness = np.median(np.minimum(*sides(quads))) * _DETECTION_SIDE / max(picture.size)
        if thickness < _TINY_PRINT:
            return _detect(picture, _CLOSE_DETECTION_SIDE)
    return quads


def _detect(picture: Image.Image, long_side: int) -> Quads:
    scale = long_side / max(picture.size)
    size = [max(32, round(side * scale)) for side in picture.size]
    resized = picture.resize((size[0], size[1]), Image.Resampling.BICUBIC)
    found = _engine()(resized, use_det=True, use_cls=False, use_rec=False)
    if found.boxes is None:
        return np.zeros((0, 4, 2))
    quads: Quads = np.array(found.boxes, dtype=np.float64) * picture.size / size
    return quads


def _is_upside_down(picture: Image.Image, quads: Quads) -> bool:
    """Tries a few lines both ways up."""
    widths, heights = sides(quads)
    trial = np.argsort(abs(widths / np.maximum(heights, 1) - 7))[:_TRIAL_LINES]
    strips = [_strip(picture, quad) for quad in quads[trial]]
    upright = np.mean(_engine().recognize_txt(strips).scores)
    if upright >= _CLEARLY_UPRIGHT:
        return False
    flipped = [np.ascontiguousarray(strip[::-1, ::-1]) for strip in strips]
    return bool(np.mean(_engine().recognize_txt(flipped).scores) > upright)


def _strip(picture: Image.Image, quad: Quads) -> Any:
    """One line cut out and laid level, in the engine's order of colours."""
    (width,), (height,) = sides(quad[None])
    scale = max(1.0, _STRIP_HEIGHT / max(height, 1))
    size = (max(4, round(width * scale)), max(4, round(height * scale)))
    corners = quad[[0, 3, 2, 1]].flatten().tolist()
    strip = picture.transform(size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC)
    return np.ascontiguousarray(np.asarray(strip)[:, :, ::-1])


def _words(text: str, line: Any, quad: Quads, level: Levelling) -> Iterator[Word]:
    """Places each word of a line by the steps along it at which its letters were seen."""
    corners = level.apply(quad)
    start, end = (corners[0] + corners[3]) / 2, (corners[1] + corners[2]) / 2
    length, height = np.linalg.norm(end - start), np.linalg.norm(corners[3] - corners[0])
    if height > 2 * length and len(text) > 1:
        return  # Small print up the edge of the page.
    half_letter = min(height * 0.35, length / len(text) * 0.65)
    half_height = height * (0.5 - _MARGIN)
    scores = (score for letter, score in zip(text, line.confs, strict=True) if not letter.isspace())
    for letters, steps in zip(line.words, line.word_cols, strict=True):
        first, last = (
            start + (end - start) * (step + 0.5) / line.line_txt_len
            for step in (steps[0], steps[-1])
        )
        middle = (first[1] + last[1]) / 2
        box = Box(
            float((first[0] - half_letter) / level.width),
            float((middle - half_height) / level.height),
            float((last[0] + half_letter) / level.width),
            float((middle + half_height) / level.height),
        )
        scored = list(zip(letters, scores, strict=False))
        # A footnote's star is hard to make out, and says nothing about the digits before it.
        confidence = min((score for letter, score in scored if letter.isalnum()), default=1.0)
        yield Word("".join(letters), box, confidence, tuple(_rivals(scored)))


def _rivals(scored: list[tuple[str, float]]) -> Iterator[str]:
    """The word with one doubtful digit changed for a digit that looks like it."""
    text = "".join(letter for letter, _ in scored)
    for at, (letter, score) in enumerate(scored):
        for other in _LOOK_ALIKE.get(letter, "") if score < _DOUBTFUL_DIGIT else "":
            yield text[:at] + other + text[at + 1 :]
