"""Writing the model as an integer ONNX graph that fits in a wheel.

Weights are whole numbers with one scale for each row. Their steps are coarse, so Huffman coding
stores one in about six bits, while onnxruntime still multiplies plain bytes: on AVX2 that is half
as fast again as its four-bit kernels. Activations are scaled token by token, never by the batch.
"""

import zlib
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from tieout.readers.local.outputs import WINDOW
from tieout.readers.local.vocabulary import Vocabulary
from training.model import ATTENTION_SCALE, EPSILON, HEAD_WIDTH, HEADS, Layer, NoteModel

# Steps to a standard deviation. Each doubling costs one bit a weight.
_WEIGHT_STEPS, _EMBEDDING_STEPS = 16.0, 8.0
# AVX2 adds pairs of byte products in sixteen bits, which larger weights would overflow.
_LARGEST_WEIGHT = 63


def export(model: NoteModel, vocabulary: Vocabulary, folder: Path) -> None:
    packer = zlib.compressobj(wbits=31, memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
    with torch.no_grad():
        graph = _Graph().build(model).SerializeToString()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.onnx.gz").write_bytes(packer.compress(graph) + packer.flush())
    vocabulary.save(folder)


def quantise(weights: Tensor, steps: float) -> tuple[Tensor, Tensor]:
    scales = torch.maximum(weights.std(1) / steps, weights.abs().amax(1) / _LARGEST_WEIGHT)
    scales = scales.clamp(min=1e-9)
    return (weights / scales[:, None]).round().to(torch.int8), scales


class _Graph:
    """The same computation as `NoteModel`, for a batch of texts that have one length."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def build(self, model: NoteModel) -> onnx.ModelProto:
        rows, scales = quantise(model.embeddings, _EMBEDDING_STEPS)
        embedded = self._op("Cast", self._op("Gather", rows, "tokens"), to=TensorProto.FLOAT)
        embedded = self._op("Mul", embedded, self._op("Gather", scales[:, None], "tokens"))
        hidden = self._norm(embedded, model.embedding_norm)
        distances = self._to_bytes(self._constant(model.distances))
        span, apart = self._distances_in_reach()
        for layer in model.layers:
            hidden = self._layer(layer, hidden, distances, span, apart)
        focus = self._op("Softmax", self._head(hidden, model.focus), axis=1)
        weighed = self._op("Mul", focus, self._head(hidden, model.classes))
        outputs = {
            "classes": self._op("ReduceSum", weighed, [1], keepdims=0),
            "roles": self._head(hidden, model.roles),
            "grounds": self._head(hidden, model.grounds),
        }
        graph = helper.make_graph(
            self._nodes + [helper.make_node("Identity", [v], [k]) for k, v in outputs.items()],
            "reader",
            [helper.make_tensor_value_info("tokens", TensorProto.INT64, ["notes", "length"])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def _distances_in_reach(self) -> tuple[tuple[str, str], tuple[str, str]]:
        """The slice of distances that this length uses, and each pair of tokens' place in it."""
        op = self._op
        length = op("Shape", "tokens", start=1)
        span = op("Sub", [WINDOW], length), op("Add", [WINDOW - 1], length)
        steps = op("Slice", torch.arange(WINDOW), [0], length)
        apart = op("Add", op("Sub", op("Unsqueeze", steps, [1]), steps), op("Sub", length, [1]))
        shape = op("Concat", op("Shape", "tokens", end=1), [HEADS], length, length, axis=0)
        return span, (op("Expand", apart, shape), op("Expand", op("Transpose", apart), shape))

    def _layer(
        self,
        layer: Layer,
        hidden: str,
        distances: tuple[str, str],
        span: tuple[str, str],
        apart: tuple[str, str],
    ) -> str:
        op = self._op
        as_bytes = self._to_bytes(hidden)
        queries = self._weights(layer.query, ATTENTION_SCALE)
        keys = self._weights(layer.key)
        query, key, value = (
            op("Transpose", self._by_head(self._linear(as_bytes, weights), 2), perm=[0, 2, 1, 3])
            for weights in (queries, keys, self._weights(layer.value))
        )

        def by_distance(content: str, weights: tuple[str, str, str], index: str) -> str:
            # All but the slice is constant, so onnxruntime works it out once, on loading.
            every = op(
                "Transpose", self._by_head(self._linear(distances, weights), 1), perm=[1, 2, 0]
            )
            scores = op("MatMul", content, op("Slice", every, *span, [2]))
            return op("GatherElements", scores, index, axis=3)

        scores = op("MatMul", query, op("Transpose", key, perm=[0, 1, 3, 2]))
        scores = op("Add", scores, by_distance(query, keys, apart[0]))
        turned = op("Transpose", by_distance(key, queries, apart[1]), perm=[0, 1, 3, 2])
        attended = op("MatMul", op("Softmax", op("Add", scores, turned)), value)
        attended = op("Reshape", op("Transpose", attended, perm=[0, 2, 1, 3]), [0, 0, -1])
        mixed = self._linear(self._to_bytes(attended), self._weights(layer.mix))
        hidden = self._norm(op("Add", hidden, mixed), layer.mix_norm)
        wide = op("Gelu", self._linear(self._to_bytes(hidden), self._weights(layer.widen)))
        fed = self._linear(self._to_bytes(wide), self._weights(layer.narrow))
        return self._norm(op("Add", hidden, fed), layer.narrow_norm)

    def _by_head(self, values: str, axes_before: int) -> str:
        return self._op("Reshape", values, [*[0] * axes_before, HEADS, HEAD_WIDTH])

    def _to_bytes(self, values: str) -> tuple[str, str]:
        """Each token's values as bytes around 128, with the token's largest magnitude."""
        peak = self._op("ReduceMax", self._op("Abs", values), [-1])
        unit = self._op("Div", values, peak)
        return self._op("QuantizeLinear", unit, torch.tensor(1 / 127), _MIDDLE), peak

    def _weights(self, linear: nn.Linear, factor: float = 1) -> tuple[str, str, str]:
        rows, scales = quantise(linear.weight, _WEIGHT_STEPS)
        bias = self._constant(linear.bias * factor)
        return self._constant(rows.T), self._constant(scales * factor), bias

    def _linear(self, values: tuple[str, str], weights: tuple[str, str, str]) -> str:
        (as_bytes, peak), (columns, scales, bias) = values, weights
        inputs = (as_bytes, columns, torch.tensor(1 / 127), scales, _MIDDLE)
        product = self._op("MatMulIntegerToFloat", *inputs, domain="com.microsoft")
        return self._op("Add", self._op("Mul", product, peak), bias)

    def _head(self, hidden: str, linear: nn.Linear) -> str:
        return self._op("Add", self._op("MatMul", hidden, linear.weight.T), linear.bias)

    def _norm(self, values: str, norm: nn.LayerNorm) -> str:
        return self._op("LayerNormalization", values, norm.weight, norm.bias, epsilon=EPSILON)

    def _op(self, kind: str, *inputs: str | Tensor | list[int], **attributes: object) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: Tensor | list[int]) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.array(value, np.int64)
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return self._constants[-1].name


_MIDDLE = torch.tensor(128, dtype=torch.uint8)
