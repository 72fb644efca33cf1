"""Turns the detector's map of where print is into a rectangle round each line of text."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.intake.levelling import Quads

# The settings that the detector is published with.
_INK = 0.3
_LEAST_SCORE = 0.5
_GROWTH = 1.6
_THINNEST = 3
_MOST_LINES = 2000
# The smallest tilt comes first, so that it wins a tie.
_TILTS = np.radians(sorted(np.arange(-45, 45, 0.25), key=abs))
_ALONG = np.stack([np.cos(_TILTS), np.sin(_TILTS)])
_ACROSS = np.stack([-np.sin(_TILTS), np.cos(_TILTS)])


class _Run(NamedTuple):
    """Neighbouring pixels of one row, from `left` up to but not including `right`."""

    row: int
    left: int
    right: int


def outlines(likelihood: NDArray[np.float32]) -> Quads:
    """A rectangle for each line, given each pixel's likelihood of being in a line's core."""
    ink = likelihood > _INK
    ink[1:] |= ink[:-1].copy()
    ink[:, 1:] |= ink[:, :-1].copy()
    quads = []
    for patch in sorted(_patches(ink), key=len, reverse=True)[:_MOST_LINES]:
        scores = np.concatenate([likelihood[run.row, run.left : run.right] for run in patch])
        if scores.mean() >= _LEAST_SCORE and (quad := _rectangle_round(patch)) is not None:
            quads.append(quad)
    height, width = likelihood.shape
    return np.clip(np.array(quads).reshape(-1, 4, 2), 0, (width - 1, height - 1))


def _patches(ink: NDArray[np.bool_]) -> Iterator[list[_Run]]:
    """The groups of runs that touch, at a side or at a corner."""
    rows, edges = np.nonzero(np.diff(ink, axis=1, prepend=False, append=False))
    unclaimed = defaultdict(list)
    for row, (left, right) in zip(rows[::2].tolist(), edges.reshape(-1, 2).tolist(), strict=True):
        unclaimed[row].append(_Run(row=row, left=left, right=right))
    for runs in list(unclaimed.values()):
        while runs:
            patch = [runs.pop()]
            for run in patch:
                for near in (unclaimed[run.row - 1], unclaimed[run.row + 1]):
                    for other in [o for o in near if o.left <= run.right and run.left <= o.right]:
                        near.remove(other)
                        patch.append(other)
            yield patch


def _rectangle_round(patch: list[_Run]) -> Quads | None:
    """The patch's smallest rectangle at any tilt, grown from the line's core to all its letters."""
    points = np.array([(x, run.row) for run in patch for x in (run.left, run.right - 1)])
    along, across = points @ _ALONG, points @ _ACROSS
    widths, heights = np.ptp(along, axis=0), np.ptp(across, axis=0)
    best = int(np.argmin(widths * heights))
    width, height = widths[best], heights[best]
    if min(width, height) < _THINNEST:
        return None
    margin = _GROWTH * width * height / (2 * (width + height))
    left, top = along[:, best].min() - margin, across[:, best].min() - margin
    right, bottom = left + width + 2 * margin, top + height + 2 * margin
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    quad: Quads = corners @ np.stack([_ALONG[:, best], _ACROSS[:, best]])
    return quad
