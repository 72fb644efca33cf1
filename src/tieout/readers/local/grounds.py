"""The words of a note that say that something changed."""

from collections.abc import Sequence

from tieout.core.questions import Question
from tieout.readers.alignment import as_written
from tieout.readers.local.network import Window
from tieout.readers.local.outputs import GROUNDED


def grounds_of(question: Question, wording: str, windows: Sequence[Window]) -> tuple[str, ...]:
    """The stretches that the model takes for grounds sooner than not, as the note writes them."""
    column = GROUNDED.index(question.kind)
    spans = [
        (end - 1, end)
        for window in windows
        for end, score in zip(window.tokens.ends, window.grounds[:, column], strict=True)
        if end and score > 0
    ]
    return as_written(spans, question.note, wording)
