"""The shipped model's speed against the same network in PyTorch: `python -m training.benchmark`.

Both encode the dev notes in the same unpadded batches, on one thread, after loading. Time is the
process's CPU time, best of three, so that other work on the machine counts for little.
"""

import time
from collections.abc import Callable
from random import Random

import torch

from tieout.readers.local.network import batches
from tieout.readers.local.reader import MODEL, load_network
from tieout.readers.local.vocabulary import Vocabulary
from tieout.readers.local.wording import wording_of
from training.model import Layout, NoteModel
from training.notes import fill, load_notes

_NOTES, _ROUNDS = 300, 3


def main() -> None:
    random = Random(0)
    notes = random.sample(load_notes("dev"), _NOTES)
    texts = [wording_of(fill(note, random).question).text for note in notes]
    vocabulary = Vocabulary.load(MODEL)
    network = load_network(MODEL, threads=1)
    torch.set_num_threads(1)
    # The time that PyTorch takes does not depend on the weights' values, so none are loaded.
    model = NoteModel(len(vocabulary)).eval()
    torch.nn.init.normal_(model.embeddings)

    @torch.inference_mode()
    def in_pytorch() -> None:
        for batch in batches(vocabulary.cut(text).part().ids for text in texts):
            model(torch.tensor(batch).flatten(), Layout.of([len(tokens) for tokens in batch]))

    rounds = [(_time(in_pytorch), _time(lambda: network.encode(texts))) for _ in range(_ROUNDS)]
    theirs, ours = map(min, zip(*rounds, strict=True))
    print(f"PyTorch, float32: {_NOTES / theirs:.1f} notes a second")
    print(f"shipped model: {_NOTES / ours:.1f} notes a second, {theirs / ours:.2f} times as fast")


def _time(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


if __name__ == "__main__":
    main()
