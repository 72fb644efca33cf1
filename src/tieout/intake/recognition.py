"""Reads the words in a picture of a page, whichever way up it is."""

import unicodedata
from collections.abc import Iterator
from statistics import fmean

import numpy as np
from PIL import Image, ImageOps

from tieout.core.evidence import Box
from tieout.intake.levelling import Levelling, Quads, levelling_of, runs_sideways, sides
from tieout.intake.networks import STRIP_HEIGHT, Letter, find_lines, read_strip
from tieout.intake.pages import Page, Word

_DETECTION_SIDE = 1600
_CLOSE_DETECTION_SIDE = 2400
_TINY_PRINT = 15
_LEAST_CONFIDENCE = 0.5
_CLEARLY_UPRIGHT = 0.95
_TRIAL_LINES = 6
_FEWEST_WORDS = _SHORTEST_WORD = 3
_LEGIBLE = 0.8
_EDGES_TO_A_SIDE = 16
_DARKER_THAN_PAPER = 20
_SHARE_OF_SPECKS = 0.002
# Distances are in heights of the line at hand.
_TRIAL_LENGTH = 7
_MARGIN = 0.12
"""A detected line has this much room above and below its letters."""
_WORD_GAP = 0.9
_HALF_A_LETTER = 0.35
_MOST_OF_A_LETTERS_PITCH = 0.65


def recognise(number: int, picture: Image.Image) -> Page:
    turn, quads = 0, _find_lines(picture)
    if len(quads) and runs_sideways(quads):
        turn, picture = 90, picture.transpose(Image.Transpose.ROTATE_270)
        quads = _find_lines(picture)
    if len(quads) and _is_upside_down(picture, quads):
        turn, picture = turn + 180, picture.transpose(Image.Transpose.ROTATE_180)
        quads = np.roll(np.array(picture.size) - quads, 2, axis=1)
    level = levelling_of(quads, *picture.size)
    quads = quads[np.argsort(level.apply(quads)[:, 0, 1])]
    words = tuple(word for quad in quads for word in _words(_strip(picture, quad), quad, level))
    return Page(
        number=number,
        width=level.width,
        height=level.height,
        words=words,
        ocr=True,
        turn=turn,
        warp=level.coefficients(*picture.size),
        unread=sum(map(_is_legible, words)) < _FEWEST_WORDS and _has_marks(picture),
    )


def _is_legible(word: Word) -> bool:
    return word.confidence >= _LEGIBLE and len(word.text) >= _SHORTEST_WORD


def _has_marks(picture: Image.Image) -> bool:
    """Whether the picture is more than the blank back of a sheet, with specks and dark edges."""
    grey = np.asarray(ImageOps.crop(picture.convert("L"), min(picture.size) // _EDGES_TO_A_SIDE))
    return bool(np.mean(grey < np.median(grey) - _DARKER_THAN_PAPER) > _SHARE_OF_SPECKS)


def _find_lines(picture: Image.Image) -> Quads:
    """Outlines the lines. Where the print proves tiny it looks again, more closely and slowly."""
    quads = find_lines(picture, _DETECTION_SIDE)
    if len(quads):
        thickness = np.median(np.minimum(*sides(quads))) * _DETECTION_SIDE / max(picture.size)
        if thickness < _TINY_PRINT:
            return find_lines(picture, _CLOSE_DETECTION_SIDE)
    return quads


def _is_upside_down(picture: Image.Image, quads: Quads) -> bool:
    """Whether a few trial lines read better when turned round."""
    widths, heights = sides(quads)
    trial = np.argsort(abs(widths / np.maximum(heights, 1) - _TRIAL_LENGTH))[:_TRIAL_LINES]
    strips = [_strip(picture, quad) for quad in quads[trial]]
    upright = fmean(_confidence(read_strip(strip)) for strip in strips)
    flipped = (_confidence(read_strip(strip.rotate(180))) for strip in strips)
    return upright < _CLEARLY_UPRIGHT and fmean(flipped) > upright


def _confidence(letters: list[Letter]) -> float:
    return fmean(letter.confidence for letter in letters) if letters else 0


def _strip(picture: Image.Image, quad: Quads) -> Image.Image:
    """One line cut out and laid level."""
    width, height = (max(1.0, float(side[0])) for side in sides(quad[None]))
    length = max(4, round(width * STRIP_HEIGHT / height))
    # A transform does not smooth, so large print is cut out at its own size and shrunk after.
    size = (round(width), round(height)) if height > STRIP_HEIGHT else (length, STRIP_HEIGHT)
    corners = quad[[0, 3, 2, 1]].flatten().tolist()
    strip = picture.transform(size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC)
    return strip.resize((length, STRIP_HEIGHT), Image.Resampling.BICUBIC)


def _words(strip: Image.Image, quad: Quads, level: Levelling) -> Iterator[Word]:
    """Places each word of a line by where along it its letters were seen."""
    line, corners = read_strip(strip), level.apply(quad)
    start, end = (corners[0] + corners[3]) / 2, (corners[1] + corners[2]) / 2
    length, height = np.linalg.norm(end - start), np.linalg.norm(corners[3] - corners[0])
    is_up_the_edge = height > 2 * length and len(line) > 1
    if is_up_the_edge or _confidence(line) < _LEAST_CONFIDENCE:
        return
    half_letter = min(height * _HALF_A_LETTER, length / len(line) * _MOST_OF_A_LETTERS_PITCH)
    half_height = height * (0.5 - _MARGIN)
    for letters in _parted(line):
        first, last = (
            start + (end - start) * letter.at * strip.height / strip.width
            for letter in (letters[0], letters[-1])
        )
        middle = (first[1] + last[1]) / 2
        box = Box(
            left=float((first[0] - half_letter) / level.width),
            top=float((middle - half_height) / level.height),
            right=float((last[0] + half_letter) / level.width),
            bottom=float((middle + half_height) / level.height),
        )
        # A footnote's star is hard to make out, and says nothing about the digits before it.
        confidence = min((one.confidence for one in letters if one.text.isalnum()), default=1.0)
        rivals = tuple(
            _spelt([*letters[:at], letter._replace(text=rival), *letters[at + 1 :]])
            for at, letter in enumerate(letters)
            for rival in letter.rivals
        )
        yield Word(text=_spelt(letters), box=box, confidence=confidence, rivals=rivals)


def _parted(line: list[Letter]) -> list[list[Letter]]:
    """The letters of each word. The reader does not always see a space in a gap."""
    words: list[list[Letter]] = [[]]
    for letter in line:
        if letter.text.isspace() or (words[-1] and letter.at - words[-1][-1].at > _WORD_GAP):
            words.append([])
        if not letter.text.isspace():
            words[-1].append(letter)
    return [word for word in words if word]


def _spelt(letters: list[Letter]) -> str:
    """The letters as a word, with any full-width colon or bracket in its usual form."""
    return unicodedata.normalize("NFKC", "".join(letter.text for letter in letters))
