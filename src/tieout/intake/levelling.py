"""Finds how a scanned or photographed page is tilted, from the slopes of its lines of text."""

from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

# For each line of text, its four corners clockwise from the top left, as (x, y) in pixels.
Quads: TypeAlias = NDArray[np.float64]

_LEAST_LINES = 6
_NEGLIGIBLE_SLOPE = 0.002
# So many times as long as it is thick, an outline is a word; or a line, whose slope can be trusted.
_WORD_SHAPE, _LINE_SHAPE = 2, 3
_FITTING_ROUNDS = 5
_STRAY_SLOPE = 0.015
_MOST_FAN = 0.5
# The search for the slope that best aligns the rows: how far it goes, and in how many steps.
_SEARCHED_SLOPE, _SEARCH_STEPS = 0.03, 31
_SAME_ROW = 0.2
"""In heights of the text."""


class Levelling(NamedTuple):
    """A change of perspective from a picture's pixels to those of its level copy."""

    matrix: NDArray[np.float64]
    width: float
    height: float

    def apply(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        moved = points @ self.matrix[:, :2].T + self.matrix[:, 2]
        return moved[..., :2] / moved[..., 2:]

    def coefficients(self, width: int, height: int) -> tuple[float, ...]:
        """The reverse change, to a picture of this size, in the form that `Page.warp` has."""
        back = np.linalg.inv(self.matrix) @ np.diag([self.width, self.height, 1])
        back = np.diag([1 / width, 1 / height, 1]) @ back
        if np.allclose(back, np.eye(3)):
            return ()
        return tuple(float(value) for value in (back / back[2, 2]).flat[:8])


def sides(quads: Quads) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The width and the height of each outline."""
    across, down = quads[:, 1] - quads[:, 0], quads[:, 3] - quads[:, 0]
    return np.linalg.norm(across, axis=1), np.linalg.norm(down, axis=1)


def runs_sideways(quads: Quads) -> bool:
    widths, heights = sides(quads)
    upright, level = heights > _WORD_SHAPE * widths, widths > _WORD_SHAPE * heights
    return bool(heights[upright].sum() > widths[level].sum())


def levelling_of(quads: Quads, width: int, height: int) -> Levelling:
    """Turns the text level, and undoes the fanning of rows in a photo taken from one side."""
    widths, heights = sides(quads)
    is_a_line = widths > _LINE_SHAPE * heights
    lines, weights = quads[is_a_line], widths[is_a_line]
    unchanged = Levelling(np.eye(3), width, height)
    if len(lines) < _LEAST_LINES:
        return unchanged
    angle = float(np.median(np.arctan(_slopes(lines))))
    cos, sin = np.cos(angle), np.sin(angle)
    centred = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])
    turned = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ centred
    roughly = Levelling(turned, width, height)
    fan, rest = _slope_by_height(roughly.apply(lines), weights)
    fan, rest = _best_aligned(roughly.apply(quads), fan, rest, height)
    if abs(angle + rest) + abs(fan) * height / 2 < _NEGLIGIBLE_SLOPE:
        return unchanged
    fan = float(np.clip(fan, -_MOST_FAN / max(width, height), _MOST_FAN / max(width, height)))
    matrix = np.array([[1, 0, 0], [-rest, 1, 0], [fan, 0, 1]]) @ turned
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], dtype=np.float64)
    moved = Levelling(matrix, width, height).apply(corners)
    (left, top), (right, bottom) = moved.min(axis=0), moved.max(axis=0)
    shift = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]])
    return Levelling(shift @ matrix, float(right - left), float(bottom - top))


def _slopes(lines: Quads) -> NDArray[np.float64]:
    across = lines[:, 1] - lines[:, 0] + lines[:, 2] - lines[:, 3]
    return across[:, 1] / np.maximum(across[:, 0], 1)


def _slope_by_height(lines: Quads, weights: NDArray[np.float64]) -> tuple[float, float]:
    """How the slope changes down the page, and what it is in the middle. Strays count for less."""
    slopes, levels = _slopes(lines), lines[:, :, 1].mean(axis=1)
    terms = np.stack([levels, np.ones_like(levels)], axis=1)
    fit = np.zeros(2)
    for _ in range(_FITTING_ROUNDS):
        trust = weights / np.hypot(1, (slopes - terms @ fit) / _STRAY_SLOPE)
        fit = np.linalg.lstsq(terms * trust[:, None], slopes * trust, rcond=None)[0]
    return float(fit[0]), float(fit[1])


def _best_aligned(quads: Quads, fan: float, rest: float, height: int) -> tuple[float, float]:
    """The nearby slopes that bring the most cells into rows.

    The outlines of short lines are too coarse to show a tilt that, across the page, is a whole row.
    """
    x, y = quads.mean(axis=1).T
    size = np.median(sides(quads)[1])
    apart = x[:, None] - x
    level = (y - rest * x) / (1 + fan * x)
    in_reach = abs(level[:, None] - level) < apart * (2 * _SEARCHED_SLOPE) + size
    one, other = np.nonzero((apart > 0) & in_reach)

    def alignment(steps: tuple[float, float]) -> float:
        moved = (y - (rest + steps[1]) * x) / (1 + (fan + steps[0] / height) * x)
        in_rows = np.exp(-(((moved[one] - moved[other]) / (size * _SAME_ROW)) ** 2)).sum()
        return float(in_rows * (1 - 2 * abs(steps[0]) - 2 * abs(steps[1])))

    steps = np.linspace(-_SEARCHED_SLOPE, _SEARCHED_SLOPE, _SEARCH_STEPS).tolist()
    fan_step, rest_step = max(product([0.0, *steps[::2]], [0.0, *steps]), key=alignment)
    return fan + fan_step / height, rest + rest_step
