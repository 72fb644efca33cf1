"""PaddleOCR's two networks on onnxruntime: one finds lines of text, and the other reads a line.

Their files come with tieout's wheel (see hatch_build.py), so nothing is ever downloaded.
"""

import os
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image

from tieout.intake.levelling import Quads
from tieout.intake.outlines import outlines

STRIP_HEIGHT = 48
_LEAST_STRIP_WIDTH = 160
_STEP_WIDTH = 8
"""The reader gives one guess for so many pixels along a strip."""
_SIDE_MULTIPLE = 32
_MOST_THREADS = 4
_ERRORS_ONLY = 3
_RIVAL_LIKELIHOOD = 0.01


class Letter(NamedTuple):
    """A letter that OCR read, with its place along the line and the others that it could be."""

    text: str
    at: float
    """How far along its strip it is, in heights of the strip."""
    confidence: float
    rivals: tuple[str, ...]
    """The other digits that a digit could be."""


def find_lines(picture: Image.Image, long_side: int) -> Quads:
    """Outlines the lines of text, in the picture's own pixels, from a copy `long_side` long."""
    scale = long_side / max(picture.size) / _SIDE_MULTIPLE
    width, height = (max(1, round(side * scale)) * _SIDE_MULTIPLE for side in picture.size)
    resized = picture.resize((width, height), Image.Resampling.BICUBIC)
    (likelihood,) = _network("det").run(None, {"x": _pixels(resized)})
    quads: Quads = outlines(likelihood[0, 0]) * picture.size / (width, height)
    return quads


def read_strip(strip: Image.Image) -> list[Letter]:
    """Reads the letters in one level line of text, `STRIP_HEIGHT` pixels high."""
    padding = [(0, 0)] * 3 + [(0, max(0, _LEAST_STRIP_WIDTH - strip.width))]
    guesses = _network("rec").run(None, {"x": np.pad(_pixels(strip), padding)})[0][0]
    alphabet, digits = _alphabet()
    best = guesses.argmax(axis=1)
    letters = []
    # A letter is guessed at one step or at several in a row, and class 0 parts it from the next.
    for step in np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0)).tolist():
        text, likely = alphabet[best[step]], guesses[step]
        others = (d for d, at in digits.items() if d != text and likely[at] >= _RIVAL_LIKELIHOOD)
        letter = Letter(
            text=text,
            at=(step + 0.5) * _STEP_WIDTH / STRIP_HEIGHT,
            confidence=float(likely[best[step]]),
            rivals=tuple(others) if text in digits else (),
        )
        letters.append(letter)
    return letters


def _pixels(picture: Image.Image) -> NDArray[np.float32]:
    """The picture as the networks take it: a batch of one, in blue, green and red from -1 to 1."""
    planes = np.asarray(picture, dtype=np.float32).transpose(2, 0, 1)[None, ::-1]
    return planes / np.float32(127.5) - 1


@cache
def _alphabet() -> tuple[list[str], dict[str, int]]:
    """The letter for each of the reader's classes, and the class of each digit."""
    listed = _network("rec").get_modelmeta().custom_metadata_map["character"]
    letters = ["", *listed.splitlines(), " "]
    return letters, {digit: letters.index(digit) for digit in "0123456789"}


@cache
def _network(task: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(_MOST_THREADS, os.cpu_count() or 1)
    options.log_severity_level = _ERRORS_ONLY
    # Every picture has another size, and an arena would keep the memory of each.
    options.enable_cpu_mem_arena = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    model = files("tieout_ocr_models") / f"PP-OCRv6_{task}_small.onnx"
    return onnxruntime.InferenceSession(model.read_bytes(), options, ["CPUExecutionProvider"])
