"""The transformer as ONNX Runtime runs it fastest: integer products, and attention in one step."""

import torch
from torch import Tensor, nn

from training.transformer import HEADS, WIDTH, Adapter, Transformer

LEVELS = 63
"""Processors without VNNI add two products of a byte and a weight in 16 bits, and saturate.
With weights up to 63 that sum always fits, so that all processors compute the same integers."""


class _Product(torch.autograd.Function):
    """Inputs, rounded to bytes over their own range, times integer weights."""

    @staticmethod
    def forward(_, inputs: Tensor, integers: Tensor, steps: Tensor) -> Tensor:
        return inputs @ (integers * steps)

    @staticmethod
    def symbolic(graph, inputs, integers, steps):
        levels, step, zero = graph.op("DynamicQuantizeLinear", inputs, outputs=3)
        sums = graph.op("Cast", graph.op("MatMulInteger", levels, integers, zero), to_i=1)
        return graph.op("Mul", sums, graph.op("Mul", step, steps))


class _Attention(torch.autograd.Function):
    """ONNX Runtime's own operator. Exporting needs only the shape of its result."""

    @staticmethod
    def forward(_, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        return value.clone()

    @staticmethod
    def symbolic(graph, query, key, value):
        mixed = graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=HEADS)
        return mixed.setType(value.type())


class IntegerLinear(nn.Module):
    """A linear layer whose weights are integers, with a step for each output."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight = layer.weight.detach().T
        self.register_buffer("steps", weight.abs().amax(0).clamp(min=1e-12) / LEVELS)
        self.register_buffer("integers", (weight / self.steps).round().to(torch.int8).contiguous())
        self.bias = layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return _Product.apply(inputs, self.integers, self.steps) + self.bias


class FusedAttention(nn.Module):
    def forward(self, qkv: Tensor) -> Tensor:
        return _Attention.apply(*qkv.split(WIDTH, 2))


class Nothing(nn.Module):
    def forward(self, _: Tensor) -> int:
        return 0


def convert(encoder: Transformer) -> None:
    """Change the blocks for export. Adapters that have not learned are left out."""
    for block in encoder.blocks:
        block.attend = FusedAttention()
        for name, part in list(block.named_children()):
            if isinstance(part, Adapter) and not any(map(Tensor.any, part[-1].parameters())):
                block.set_submodule(name, Nothing())
        for name, layer in list(block.named_modules()):
            if isinstance(layer, nn.Linear):
                block.set_submodule(name, IntegerLinear(layer))


def to_floats(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Return the state of the linear layers that exported integers and steps stand for."""
    weights = dict(weights)
    for layer in [name.removesuffix("integers") for name in weights if name.endswith(".integers")]:
        weights[layer + "weight"] = (
            weights.pop(layer + "integers") * weights.pop(layer + "steps")
        ).T
    return weights
