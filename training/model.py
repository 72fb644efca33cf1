"""DeBERTa-v3 in PyTorch, cut down for short notes, with the reader's heads on top.

A batch is its notes' tokens end to end. Only attention pads them, so the matrix products, which are
nearly all of the cost on a CPU, spend nothing on padding.
"""

from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from tieout.readers.local.outputs import CLASSES, GROUNDED, ROLES, WINDOW

WIDTH, HEADS, LAYERS = 768, 12, 12
HEAD_WIDTH = WIDTH // HEADS
EPSILON = 1e-7
# Content to content, content to position and position to content share one scale.
ATTENTION_SCALE = (3 * HEAD_WIDTH) ** -0.5

_BASE_NAMES = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "narrow_norm": "output.LayerNorm",
}


class Layout(NamedTuple):
    """Where each token of a batch stands once the notes are padded to one length."""

    real: Tensor
    places: Tensor

    @classmethod
    def of(cls, lengths: list[int]) -> Self:
        real = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        return cls(real, real.flatten().nonzero()[:, 0])

    def pad(self, tokens: Tensor) -> Tensor:
        if len(tokens) < self.real.numel():
            blank = tokens.new_zeros(self.real.numel(), tokens.shape[1])
            tokens = blank.index_copy_(0, self.places, tokens)
        return tokens.view(*self.real.shape, -1)

    def unpad(self, padded: Tensor) -> Tensor:
        tokens = padded.reshape(self.real.numel(), -1)
        return tokens if len(tokens) == len(self.places) else tokens.index_select(0, self.places)


class _Dropout(nn.Module):
    """Takes a stretch of one long mask, since drawing a new one is a twentieth of all the work."""

    _MASK = functional.dropout(torch.ones(1 << 23), 0.1)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        start = torch.randint(len(self._MASK) - values.numel(), ())
        return values * self._MASK[start : start + values.numel()].view_as(values)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.narrow_norm = (nn.LayerNorm(WIDTH, EPSILON) for _ in range(2))
        self.dropout = _Dropout()

    def forward(self, hidden: Tensor, layout: Layout, distances: Tensor) -> Tensor:
        attended = self.mix(self._attend(hidden, layout, distances))
        hidden = self.mix_norm(hidden + self.dropout(attended))
        fed = self.narrow(functional.gelu(self.widen(hidden)))
        return self.narrow_norm(hidden + self.dropout(fed))

    def _attend(self, hidden: Tensor, layout: Layout, distances: Tensor) -> Tensor:
        notes, length = layout.real.shape
        query, key, value = (
            layout.pad(linear(hidden))
            .view(notes, length, HEADS, -1)
            .permute(2, 0, 1, 3)
            .contiguous()
            for linear in (self.query, self.key, self.value)
        )
        distances = distances[WINDOW - length : WINDOW + length - 1]
        steps = torch.arange(length)
        apart = (steps[:, None] - steps + length - 1).expand(HEADS, notes, -1, -1)

        def by_distance(content: Tensor, linear: nn.Linear, index: Tensor) -> Tensor:
            projected = linear(distances).view(-1, HEADS, HEAD_WIDTH).permute(1, 2, 0)
            return (content.flatten(1, 2) @ projected).unflatten(1, (notes, -1)).gather(3, index)

        scores = query @ key.mT + by_distance(query, self.key, apart)
        scores = (scores + by_distance(key, self.query, apart.mT).mT) * ATTENTION_SCALE
        weights = scores.masked_fill(~layout.real[:, None, :], -1e9).softmax(-1)
        return layout.unpad((weights @ value).permute(1, 2, 0, 3))


class NoteModel(nn.Module):
    """Each class weighs the tokens in its own way. Each token scores as a figure and as grounds."""

    embeddings: Tensor
    distances: Tensor

    def __init__(self, pieces: int) -> None:
        super().__init__()
        self.register_buffer("embeddings", torch.zeros(pieces, WIDTH))
        # Within a window DeBERTa's buckets of distance are the distances themselves.
        self.register_buffer("distances", torch.zeros(2 * WINDOW - 1, WIDTH))
        self.embedding_norm = nn.LayerNorm(WIDTH, EPSILON)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.focus, self.classes = nn.Linear(WIDTH, len(CLASSES)), nn.Linear(WIDTH, len(CLASSES))
        self.roles, self.grounds = nn.Linear(WIDTH, len(ROLES)), nn.Linear(WIDTH, len(GROUNDED))

    def start_from(self, base: dict[str, Tensor], rows: list[int]) -> None:
        distances = functional.layer_norm(
            base["encoder.rel_embeddings.weight"],
            (WIDTH,),
            base["encoder.LayerNorm.weight"],
            base["encoder.LayerNorm.bias"],
            EPSILON,
        )
        middle = len(distances) // 2
        state = {name: torch.zeros_like(value) for name, value in self.state_dict().items()}
        state["embeddings"] = base["embeddings.word_embeddings.weight"][rows]
        state["distances"] = distances[middle - WINDOW + 1 : middle + WINDOW]
        for part in ("weight", "bias"):
            state[f"embedding_norm.{part}"] = base[f"embeddings.LayerNorm.{part}"]
            for at in range(LAYERS):
                for ours, theirs in _BASE_NAMES.items():
                    state[f"layers.{at}.{ours}.{part}"] = base[
                        f"encoder.layer.{at}.{theirs}.{part}"
                    ]
        self.load_state_dict(state)

    def forward(self, tokens: Tensor, layout: Layout) -> tuple[Tensor, Tensor, Tensor]:
        """Scores by note and class; by note, token and role; and by note, token and kind."""
        hidden = self.embedding_norm(self.embeddings[tokens])
        for layer in self.layers:
            hidden = layer(hidden, layout, self.distances)
        focus = layout.pad(self.focus(hidden)).masked_fill(~layout.real[..., None], -1e9)
        classes = (focus.softmax(1) * layout.pad(self.classes(hidden))).sum(1)
        return classes, layout.pad(self.roles(hidden)), layout.pad(self.grounds(hidden))
