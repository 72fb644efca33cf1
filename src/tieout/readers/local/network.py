"""The model on onnxruntime: texts in, scores out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tieout.readers.local.outputs import WINDOW
from tieout.readers.local.vocabulary import Tokens, Vocabulary

Scores: TypeAlias = NDArray[np.float32]

_OVERLAP = 48
_BATCH_TOKENS = 768


class Window(NamedTuple):
    """What the model made of a text, or of one stretch of a long one."""

    tokens: Tokens
    classes: Scores
    roles: Scores
    grounds: Scores


class Network:
    """An ONNX graph with its vocabulary. `threads` of 0 means one for each core."""

    def __init__(self, graph: bytes, vocabulary: Vocabulary, threads: int = 0) -> None:
        self._vocabulary = vocabulary
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Idle threads would otherwise spin, and take the cores that parsing needs.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def encode(self, texts: Iterable[str]) -> dict[str, list[Window]]:
        """The windows of each text, from first to last."""
        cut = {text: self._cut(text) for text in dict.fromkeys(texts)}
        scores: dict[tuple[int, ...], tuple[Scores, ...]] = {}
        for batch in batches(tokens.ids for windows in cut.values() for tokens in windows):
            outputs = self._session.run(None, {"tokens": np.array(batch, np.int64)})
            scores.update(zip(batch, zip(*outputs, strict=True), strict=True))
        return {
            text: [Window(tokens, *scores[tokens.ids]) for tokens in windows]
            for text, windows in cut.items()
        }

    def _cut(self, text: str) -> list[Tokens]:
        tokens = self._vocabulary.cut(text)
        size = WINDOW - 2
        last = max(0, len(tokens.ids) - size)
        return [tokens.part(at, at + size) for at in (*range(0, last, size - _OVERLAP), last)]


def batches(texts: Iterable[tuple[int, ...]]) -> Iterator[list[tuple[int, ...]]]:
    """Texts of one length go together. Nothing is padded, so batch mates change no score."""
    by_length = defaultdict(list)
    for tokens in dict.fromkeys(texts):
        by_length[len(tokens)].append(tokens)
    for length, alike in by_length.items():
        size = _BATCH_TOKENS // length
        for at in range(0, len(alike), size):
            yield alike[at : at + size]
