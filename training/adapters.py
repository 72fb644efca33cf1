"""Low-rank adapters on frozen integer weights, which fine-tune about twice as fast on a CPU.

A frozen layer needs no gradient of its own, and its other two products can be done in bytes.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn

from training.export import quantise

_RANK = 32
# Only a CPU with bfloat16 products gains by them. On others they are far slower.
_WORKING = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class _IntegerProduct:
    """Multiplies by one matrix. Each token is scaled by itself, as in the exported model."""

    def __init__(self, weights: Tensor) -> None:
        rows, self._scales = quantise(weights, math.inf)
        self._packed = torch.ops.onednn.qlinear_prepack(rows.contiguous(), None)
        self._zeros = torch.zeros(len(rows), dtype=torch.long)

    def __call__(self, values: Tensor) -> Tensor:
        values = values.to(torch.float32, copy=True)
        peak = torch.maximum(values.amax(1), -values.amin(1)).clamp_(min=1e-20)[:, None]
        as_bytes = values.mul_(127 / peak).add_(128.5).to(torch.uint8)
        weights = self._packed, self._scales, self._zeros, None
        as_floats = 1.0, 0, _WORKING, "none", [], ""
        product = torch.ops.onednn.qlinear_pointwise(as_bytes, 1 / 127, 128, *weights, *as_floats)
        return product.mul_(peak.to(_WORKING))


class _Adapt(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, values: Tensor, down: Tensor, up: Tensor, layer: "Adapted") -> Tensor:
        narrow = values @ down
        context.save_for_backward(values, narrow, down, up)
        context.layer = layer
        return layer.ahead(values).addmm_(narrow, up).add_(layer.frozen.bias.to(_WORKING))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, Tensor, None]:
        values, narrow, down, up = context.saved_tensors
        inner = gradient @ up.T
        below = None
        if context.needs_input_grad[0]:
            below = context.layer.back(gradient).addmm_(inner, down.T)
        return below, values.T @ inner, narrow.T @ gradient, None


class Adapted(nn.Module):
    """A frozen linear layer, plus a product of two thin matrices that starts at nothing."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen.requires_grad_(False)
        self.ahead, self.back = _IntegerProduct(frozen.weight), _IntegerProduct(frozen.weight.T)
        down = torch.randn(frozen.in_features, _RANK) / frozen.in_features**0.5
        self.down = nn.Parameter(down)
        self.up = nn.Parameter(torch.zeros(_RANK, frozen.out_features))

    def forward(self, values: Tensor) -> Tensor:
        return _Adapt.apply(*(t.to(_WORKING) for t in (values, self.down, self.up)), self)


def adapt(layer: nn.Module) -> None:
    for name, part in layer.named_children():
        if isinstance(part, nn.Linear):
            setattr(layer, name, Adapted(part))


@torch.no_grad()
def merge(layer: nn.Module) -> None:
    """Put the plain linear layers back, with what their adapters learned."""
    for name, part in layer.named_children():
        if isinstance(part, Adapted):
            part.frozen.weight += (part.down @ part.up).T
            setattr(layer, name, part.frozen)
