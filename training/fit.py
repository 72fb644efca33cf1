"""Fine-tuning on a CPU. The work folder holds a checkpoint, and a run resumes from it."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from tieout.core.questions import LABELS
from tieout.readers.local.outputs import GROUNDED, UNCLEAR, classes_of
from tieout.readers.local.vocabulary import Vocabulary
from tieout.readers.shorthand import spelled_out
from training.adapters import adapt, merge
from training.base import base_weights, prune_vocabulary
from training.examples import Example, varied_examples
from training.model import Layout, NoteModel
from training.notes import LEARNED, Note, load_asides, load_notes

_BATCH = 32
# Examples are sorted by length among this many batches, since attention pads to the longest.
_SORTED_BATCHES = 6
_WARM_UP = 100
_SMOOTHING = 0.02
# That a note is no order, or that an order states no fact, is assumed and not labelled.
_ASSUMED_WEIGHT = 0.3
_GROUNDS_WEIGHT = 0.3
# A note that was last read right with ease is mostly left out of the next epoch.
_EASY_LOSS, _EASY_SHARE = 0.3, 0.35


class _Course(NamedTuple):
    """Some epochs over some splits, while the learning rate falls evenly from first to last."""

    splits: tuple[str, ...]
    epochs: int
    first_rate: float
    last_rate: float

    def rate_at(self, epoch: int, step: int, steps: int) -> float:
        done = (epoch + (step - 1) / steps) / self.epochs
        return self.first_rate + done * (self.last_rate - self.first_rate)


_COURSES = (
    _Course(("train",), epochs=3, first_rate=8e-4, last_rate=6e-4),
    _Course(("train", "further"), epochs=7, first_rate=6e-4, last_rate=0),
    _Course(LEARNED, epochs=2, first_rate=2e-4, last_rate=0),
)


def fit(work: Path) -> tuple[NoteModel, Vocabulary]:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    model, vocabulary = _begin(load_notes("train"))
    learning = {name: part for name, part in model.named_parameters() if part.requires_grad}
    optimiser = torch.optim.AdamW(learning.values(), betas=(0.9, 0.99), eps=1e-6, fused=True)
    checkpoint = work / "checkpoint.pt"
    done, losses = 0, {}
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["learned"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        done, losses = saved["epochs"], saved["losses"]
    schedule = [(course, at) for course in _COURSES for at in range(course.epochs)]
    for epoch, (course, at) in enumerate(schedule[done:], done):
        notes = [note for split in course.splits for note in load_notes(split)]
        asides = [aside for split in course.splits for aside in load_asides(split)]
        started = time.monotonic()
        random = Random(epoch)
        chosen = _mostly_hard(notes, losses, random)
        batches = list(_batches(varied_examples(chosen, asides, vocabulary, random), random))
        model.train()
        for step, batch in enumerate(batches, 1):
            warmth = 1 if epoch else min(1, step / _WARM_UP)
            optimiser.param_groups[0]["lr"] = warmth * course.rate_at(at, step, len(batches))
            losses |= _step(model, optimiser, batch)
            if step % 25 == 0:
                loss = fmean(losses[e.source] for seen in batches[step - 25 : step] for e in seen)
                seconds = time.monotonic() - started
                done_so_far = f"epoch {epoch + 1}, {step} of {len(batches)}"
                print(f"{done_so_far}: loss {loss:.3f}, {seconds:.0f} s", flush=True)
        progress = {"optimiser": optimiser.state_dict(), "epochs": epoch + 1, "losses": losses}
        work.mkdir(parents=True, exist_ok=True)
        torch.save({"learned": learning, **progress}, checkpoint.with_suffix(".new"))
        checkpoint.with_suffix(".new").replace(checkpoint)
    for layer in model.layers:
        merge(layer)
    return model.eval(), vocabulary


def _begin(notes: list[Note]) -> tuple[NoteModel, Vocabulary]:
    vocabulary, rows = prune_vocabulary(spelled_out(note.text.lower()) for note in notes)
    model = NoteModel(len(rows))
    model.start_from(base_weights(), rows)
    model.embedding_norm.requires_grad_(False)
    for layer in model.layers:
        adapt(layer)
    return model, vocabulary


def _mostly_hard(notes: list[Note], losses: dict[str, float], random: Random) -> list[Note]:
    return [
        note
        for note in notes
        if losses.get(note.text, _EASY_LOSS) >= _EASY_LOSS or random.random() < _EASY_SHARE
    ]


def _batches(examples: list[Example], random: Random) -> Iterator[list[Example]]:
    random.shuffle(examples)
    for start in range(0, len(examples), size := _BATCH * _SORTED_BATCHES):
        alike = sorted(examples[start : start + size], key=lambda example: len(example.tokens))
        batches = [alike[at : at + _BATCH] for at in range(0, len(alike), _BATCH)]
        yield from random.sample(batches, len(batches))


def _scores(model: NoteModel, batch: list[Example]) -> tuple[Tensor, Tensor, Tensor]:
    tokens = torch.tensor([token for example in batch for token in example.tokens])
    return model(tokens, Layout.of([len(example.tokens) for example in batch]))


def _step(
    model: NoteModel, optimiser: torch.optim.Optimizer, batch: list[Example]
) -> dict[str, float]:
    """Learn from one batch, and return each note's loss on its labels and figures."""
    classes, roles, grounds = _scores(model, batch)
    losses = torch.stack(list(map(_loss, batch, classes, roles)))
    ungrounded = sum(map(_grounds_loss, batch, grounds))
    ((losses.sum() + _GROUNDS_WEIGHT * ungrounded) / _BATCH).backward()
    torch.nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], 1.0)
    optimiser.step()
    optimiser.zero_grad()
    return {example.source: loss for example, loss in zip(batch, losses.tolist(), strict=True)}


def _loss(example: Example, classes: Tensor, roles: Tensor) -> Tensor:
    total = torch.zeros(())
    *_, own = example.labels
    for kind, label in example.labels.items():
        places = classes_of(kind)
        target = torch.tensor(list(places).index(label))
        scores = classes[list(places.values())]
        loss = functional.cross_entropy(scores, target, label_smoothing=_SMOOTHING)
        total = total + loss * (1 if kind == own or label != LABELS[kind][0] else _ASSUMED_WEIGHT)
    if example.roles:
        targets = torch.tensor(list(example.roles.values()))
        total = total + functional.cross_entropy(roles[list(example.roles)], targets)
    return total


def _grounds_loss(example: Example, grounds: Tensor) -> Tensor:
    """Marked words are the grounds. An unmarked change has some, and a quiet note has none."""
    *_, (kind, label) = example.labels.items()
    if kind not in GROUNDED or label == UNCLEAR:
        return torch.zeros(())
    scores = grounds[1 : len(example.tokens) - 1, GROUNDED.index(kind)]
    if label == LABELS[kind][0]:
        return functional.softplus(scores.max())
    loss = functional.softplus(-scores.max())
    if example.grounds:
        marked = torch.tensor([float(at in example.grounds) for at in range(1, len(scores) + 1)])
        loss = loss + 3 * functional.binary_cross_entropy_with_logits(scores, marked)
    return loss
