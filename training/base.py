"""The pretrained model that the reader starts from, and the part of its vocabulary that is kept."""

import json
from collections.abc import Iterable
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from tieout.readers.local.vocabulary import MARKERS, Vocabulary

NAME = "cross-encoder/nli-deberta-v3-base"
REVISION = "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"

_PIECES = 36_000
# How much likelier, as a log, "March" or "NSF" must be to stand in for the lower-case word.
_CAPITALS_MARGIN = 2.0


def base_weights() -> dict[str, torch.Tensor]:
    weights = load_file(hf_hub_download(NAME, "model.safetensors", revision=REVISION))
    return {name.removeprefix("deberta."): value.float() for name, value in weights.items()}


def prune_vocabulary(texts: Iterable[str]) -> tuple[Vocabulary, list[int]]:
    """A lower-case vocabulary, and the base's embedding row for each of its pieces.

    It keeps the commonest pieces, all that `texts` use and every Latin character, so a word that
    was dropped is still spelled out.
    """
    path = Path(hf_hub_download(NAME, "tokenizer.json", revision=REVISION))
    pieces = json.loads(path.read_bytes())["model"]["vocab"]
    best: dict[str, tuple[float, int]] = {}
    for row, (piece, score) in enumerate(pieces):
        if score == 0:  # A marker or a raw byte.
            continue
        lower = piece.lower()
        if piece != lower:
            score -= _CAPITALS_MARGIN if piece.startswith("▁") else 2 * _CAPITALS_MARGIN
        best[lower] = max(best.get(lower, (score, row)), (score, row))
    ranked = sorted(best, key=best.__getitem__, reverse=True)
    whole = Vocabulary({piece: best[piece][0] for piece in ranked})
    needed = {token - MARKERS for text in texts for token in whole.cut(text).ids}
    kept = [
        piece
        for rank, piece in enumerate(ranked)
        if rank < _PIECES or rank in needed or (len(piece) == 1 and piece < "\u0250")
    ]
    rows = [*range(MARKERS), *(best[piece][1] for piece in kept)]
    return Vocabulary({piece: round(best[piece][0], 2) for piece in kept}), rows
