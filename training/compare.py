"""Candidate bases on one short run: `python -m training.compare NAME ...`.

Each gets the same receipt and account notes once, with the upper half of its layers learning. That
ranks bases, and says little of what a whole run reaches.
"""

import argparse
from random import Random

import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from tieout.core.questions import ACCOUNT, RECEIPT
from tieout.readers.local.outputs import CLASSES, classes_of
from tieout.readers.local.wording import wording_of
from training.notes import Note, fill, load_notes

_NOTES, _BATCH, _RATE, _HEAD_RATE = 1600, 16, 1e-4, 1e-3
_Batch = list[tuple[Note, str]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", help="models on Hugging Face")
    train, dev = _batches("train"), _batches("dev")
    for name in parser.parse_args().names:
        print(name, f"{_right_after(name, train, dev):.1%} of {sum(map(len, dev))}", flush=True)


def _batches(split: str) -> list[_Batch]:
    random = Random(0)
    notes = [note for note in load_notes(split) if note.kind in (RECEIPT, ACCOUNT)]
    notes = random.sample(notes, min(len(notes), _NOTES))
    pairs = [(note, wording_of(fill(note, random).question).text) for note in notes]
    pairs.sort(key=lambda pair: len(pair[1]))
    batches = [pairs[at : at + _BATCH] for at in range(0, len(pairs), _BATCH)]
    return random.sample(batches, len(batches))


def _right_after(name: str, train: list[_Batch], dev: list[_Batch]) -> float:
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModel.from_pretrained(name, dtype=torch.float32).requires_grad_(False)
    layers = model.layers if hasattr(model, "layers") else model.encoder.layer
    upper = layers[len(layers) // 2 :].requires_grad_(True)
    head = torch.nn.Linear(model.config.hidden_size, len(CLASSES))

    def scored(batch: _Batch) -> list[tuple[torch.Tensor, torch.Tensor]]:
        given = tokenizer([text for _, text in batch], padding=True, return_tensors="pt")
        real = given["attention_mask"][..., None]
        scores = head((model(**given).last_hidden_state * real).sum(1) / real.sum(1))
        return [
            (row[[*places.values()]], torch.tensor([*places].index(note.label)))
            for (note, _), row in zip(batch, scores, strict=True)
            for places in [classes_of(note.kind)]
        ]

    rates = [_RATE, _HEAD_RATE]
    optimiser = torch.optim.AdamW([{"params": p.parameters()} for p in (upper, head)], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rates, len(train), pct_start=0.15)
    for batch in train:
        torch.stack([functional.cross_entropy(*pair) for pair in scored(batch)]).mean().backward()
        torch.nn.utils.clip_grad_norm_(upper.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    with torch.no_grad():
        right = [scores.argmax() == target for batch in dev for scores, target in scored(batch)]
    return sum(map(bool, right)) / len(right)


if __name__ == "__main__":
    main()
