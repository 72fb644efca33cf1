"""The default reader: a small fine-tuned model that runs on the user's own CPU."""

import json
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from isal import isal_zlib

from tieout.core.questions import INSTRUCTION, LABELS, RECEIPT, Answer, Question, Reading
from tieout.core.words import digest
from tieout.readers.local.wording import Wording, wording_of
from tieout.readers.routine import is_routine
from tieout.version import __version__

if TYPE_CHECKING:
    from tieout.readers.local.network import Network, Window

MODEL = Path(__file__).parent / "model"

# A one-sentence note is asked about twice, and a book repeats its wordings from part to part.
_REMEMBERED_TEXTS = 20_000
_GZIP = 31
_ROUTINE_ANSWERS = {RECEIPT: Answer("counts"), INSTRUCTION: Answer("record")}


class LocalReader:
    """Reads with the model in `folder`. `threads` of 0 means one for each core."""

    name = "local"

    def __init__(self, folder: Path = MODEL, threads: int = 0) -> None:
        self._folder = folder
        self._threads = threads
        self._encoded: dict[str, list[Window]] = {}
        self._labels: dict[tuple[str, str], dict[str, float]] = {}
        """The labels that stay open, by the kind of question and the wording."""
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type["LocalReader"], tuple[Path, int]]:
        """A worker process loads the model for itself."""
        return type(self), (self._folder, self._threads)

    @cached_property
    def version(self) -> str:
        return digest(__version__, json.dumps(self._settings))

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        routine = [q.kind in _ROUTINE_ANSWERS and is_routine(q.note) for q in questions]
        others = iter(self._read([q for q, r in zip(questions, routine, strict=True) if not r]))
        return [
            Reading(question, _ROUTINE_ANSWERS[question.kind], self.name) if plain else next(others)
            for question, plain in zip(questions, routine, strict=True)
        ]

    def _read(self, questions: Sequence[Question]) -> list[Reading]:
        wordings = [wording_of(question) for question in questions]
        with self._lock:
            if len(self._encoded) > _REMEMBERED_TEXTS:
                self._encoded.clear()
                self._labels.clear()
            if new := [wording.text for wording in wordings if wording.text not in self._encoded]:
                self._encoded |= self._network.encode(new)
            return list(map(self._reading, questions, wordings))

    def _reading(self, question: Question, wording: Wording) -> Reading:
        from tieout.readers.local.answers import Calibration, answers_for, plausible_labels
        from tieout.readers.local.grounds import grounds_of

        windows = self._encoded[wording.text]
        if (asked := (question.kind, wording.text)) not in self._labels:
            calibration = Calibration(**self._settings["calibration"][question.kind])
            self._labels[asked] = plausible_labels(
                question.kind, windows, calibration, wording.text
            )
        labels = self._labels[asked]
        (likeliest, confidence), *_ = labels.items()
        quiet = LABELS[question.kind][0]
        grounds: tuple[str, ...] = ()
        if question.kind != INSTRUCTION and likeliest != quiet:
            grounds = grounds_of(question, wording.text, windows)
            if not grounds:
                labels = labels | {quiet: 0.0}
        answer, *others = dict.fromkeys(
            answer
            for label in labels
            for answer in answers_for(label, question, wording.figures, windows)
        )
        return Reading(
            question, answer, self.name, round(confidence, 3), tuple(others), grounds=grounds
        )

    @cached_property
    def _settings(self) -> Any:
        return json.loads((self._folder / "settings.json").read_text(encoding="utf-8"))

    @cached_property
    def _network(self) -> "Network":
        return load_network(self._folder, self._threads)


def load_network(folder: Path, threads: int = 0) -> "Network":
    """The model in this folder, ready to run."""
    packed = (folder / "model.onnx.gz").read_bytes()
    # Unpacking takes as long as importing onnxruntime, so the two go on at once.
    with ThreadPoolExecutor(1) as pool:
        graph = pool.submit(isal_zlib.decompress, packed, wbits=_GZIP)
        from tieout.readers.local.network import Network
        from tieout.readers.local.vocabulary import Vocabulary

        vocabulary = Vocabulary.load(folder)
    del packed
    return Network(graph.result(), vocabulary, threads)
