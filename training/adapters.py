"""Low-rank adapters on frozen integer weights, which fine-tune about twice as fast on a CPU.

A frozen layer needs no gradient of its own, and its other two products can be done in bytes.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn

from training.export import quantise

_RANK = 32


class _IntegerProduct:
    """Multiplies by one matrix. Each token is scaled by itself, as in the exported model."""

    def __init__(self, weights: Tensor) -> None:
        rows, self._scales = quantise(weights, math.inf)
        self._packed = torch.ops.onednn.qlinear_prepack(rows.contiguous(), None)
        self._zeros = torch.zeros(len(rows), dtype=torch.long)

    def __call__(self, values: Tensor) -> Tensor:
        peak = torch.maximum(values.amax(1), -values.amin(1)).clamp_(min=1e-20)[:, None]
        as_bytes = torch.addcmul(torch.tensor(128.5), values, 127 / peak).to(torch.uint8)
        weights = self._packed, self._scales, self._zeros, None
        as_floats = 1.0, 0, torch.float32, "none", [], ""
        product = torch.ops.onednn.qlinear_pointwise(as_bytes, 1 / 127, 128, *weights, *as_floats)
        return product.mul_(peak)


class _Adapt(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, values: Tensor, down: Tensor, up: Tensor, layer: "Adapted") -> Tensor:
        narrow = values @ down
        context.save_for_backward(values, narrow)
        context.layer = layer
        return layer.ahead(values).addmm_(narrow, up).add_(layer.frozen.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, Tensor, None]:
        (values, narrow), layer = context.saved_tensors, context.layer
        inner = gradient @ layer.up.T
        below = None
        if context.needs_input_grad[0]:
            below = layer.back(gradient).addmm_(inner, layer.down.T)
        return below, values.T @ inner, narrow.T @ gradient, None


class Adapted(nn.Module):
    """A frozen linear layer, plus a product of two thin matrices that starts at nothing."""

    def __init__(self, frozen: nn.Linear, *, learns: bool) -> None:
        super().__init__()
        self.frozen = frozen.requires_grad_(False)
        self.ahead, self.back = _IntegerProduct(frozen.weight), _IntegerProduct(frozen.weight.T)
        down = torch.randn(frozen.in_features, _RANK) / frozen.in_features**0.5
        self.down = nn.Parameter(down, learns)
        self.up = nn.Parameter(torch.zeros(_RANK, frozen.out_features), learns)

    def forward(self, values: Tensor) -> Tensor:
        return _Adapt.apply(values, self.down, self.up, self)


def adapt(layer: nn.Module, *, learns: bool) -> None:
    layer.requires_grad_(learns)
    for name, part in layer.named_children():
        if isinstance(part, nn.Linear):
            setattr(layer, name, Adapted(part, learns=learns))


@torch.no_grad()
def merge(layer: nn.Module) -> None:
    """Put the plain linear layers back, with what their adapters learned."""
    for name, part in layer.named_children():
        if isinstance(part, Adapted):
            part.frozen.weight += (part.down @ part.up).T
            setattr(layer, name, part.frozen)
