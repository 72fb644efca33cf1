"""Setting when the exported model is unsure, from the dev notes alone."""

import hashlib
import json
import math
from pathlib import Path
from random import Random

from tieout.core.questions import INSTRUCTION, LABELS
from tieout.readers.local.answers import label_chances
from tieout.readers.local.network import Window
from tieout.readers.local.outputs import UNCLEAR
from tieout.readers.local.reader import load_network
from tieout.readers.local.wording import wording_of
from training import base
from training.notes import fill, load_notes

# The model's mistakes lie among the notes that it is least sure of, whatever chance it states. So
# the line is drawn to ask about this share of the notes that have an answer.
_ASKED = 0.07
# A sentence that may be an order has its note read both ways, which seldom ends in a question.
_INSTRUCTION_DOUBT = 0.1
_TEMPERATURES = [step / 20 for step in range(14, 61)]


def calibrate(folder: Path) -> None:
    random = Random(0)
    notes = {note: wording_of(fill(note, random).question).text for note in load_notes("dev")}
    encoded = load_network(folder).encode(notes.values())
    calibration = {}
    for kind in LABELS:
        labelled = [(n.label, encoded[text][0]) for n, text in notes.items() if n.kind == kind]
        temperature = min((_surprise(kind, labelled, t), t) for t in _TEMPERATURES)[1]
        doubt = _INSTRUCTION_DOUBT if kind == INSTRUCTION else _doubt(kind, labelled, temperature)
        calibration[kind] = {"temperature": temperature, "doubt": doubt}
    settings = {
        "base": f"{base.NAME}@{base.REVISION}",
        "sha256": hashlib.sha256((folder / "model.onnx.gz").read_bytes()).hexdigest(),
        "calibration": calibration,
    }
    (folder / "settings.json").write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")


def _doubt(kind: str, labelled: list[tuple[str, Window]], temperature: float) -> float:
    runners_up = sorted(
        sorted(label_chances(kind, window, temperature).values())[-2]
        for label, window in labelled
        if label != UNCLEAR
    )
    return round(runners_up[-round(len(runners_up) * _ASKED)], 4)


def _surprise(kind: str, labelled: list[tuple[str, Window]], temperature: float) -> float:
    total = 0.0
    for label, window in labelled:
        chances = label_chances(kind, window, temperature)
        right = LABELS[kind][:2] if label == UNCLEAR else (label,)
        total -= sum(math.log(chances[name]) for name in right) / len(right)
    return total
