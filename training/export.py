"""From a PyTorch module to the ONNX file that Standout runs, and back."""

import copy
import io
import re
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from standout.errors import require
from standout.network.presets import STRIDE
from standout.storage import write_atomically
from training import quantized
from training.layers import convolutions
from training.precise import CELL, PreciseNet
from training.sharing import read_whole

HALF = ".float16"
ADDED = re.compile(r"\.(heads|adapter\d|polish)\.")
"""Parts that an older model may lack. They start new, and change nothing at first."""


class Deployed(nn.Module):
    """The graph's interface: bytes with the channels last in, logits and heads out."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).to("cpu", memory_format=torch.contiguous_format)
        for layer in convolutions(self.network):
            layer.fold()

    def forward(self, *pictures: Tensor) -> tuple[Tensor, Tensor]:
        return self.network(*(picture.permute(0, 3, 1, 2).float() for picture in pictures))[:2]


def export(network: nn.Module, side: int, path: Path) -> None:
    """Write a graph with its weights in 8 or 16 bits, which states the size to see photos at."""
    deployed, buffer = Deployed(network).eval(), io.BytesIO()
    precise = isinstance(network, PreciseNet)
    if precise:
        quantized.convert(deployed.network.encoder)
    inputs = ["rgb", "hint"] if precise else ["rgb"]
    sides = {name: {1: "height", 2: "width"} for name in inputs}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            deployed,
            tuple(torch.zeros(1, 64, 96, 3, dtype=torch.uint8) for _ in inputs),
            buffer,
            input_names=inputs,
            output_names=["logits", "heads"],
            dynamic_axes=sides | {"logits": {2: "height", 3: "width"}, "heads": [2, 3]},
            opset_version=17,
            do_constant_folding=False,  # Folding would rename the weights.
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    halve(model.graph)
    stated = {"preset": "standout", "side": str(side), "stride": str(CELL if precise else STRIDE)}
    onnx.helper.set_model_props(model, stated)
    write_atomically(path, model.SerializeToString())


def halve(graph: onnx.GraphProto) -> None:
    """Store each filter in float16, behind a cast that ONNX Runtime does once, on loading."""
    for weight in graph.initializer:
        if weight.data_type != onnx.TensorProto.FLOAT or len(weight.dims) < 2:
            continue
        name, values = weight.name, numpy_helper.to_array(weight).astype(np.float16)
        require(np.isfinite(values).all(), f"{name} is not finite: lower the rate and train again")
        weight.CopyFrom(numpy_helper.from_array(values, name + HALF))
        cast = onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
        graph.node.insert(0, cast)


def restore(network: nn.Module, path: Path) -> nn.Module:
    """Return a copy of the module with an exported file's weights, ready for fine-tuning."""
    graph = read_whole(path).graph
    weights = {
        weight.name.removesuffix(HALF): torch.tensor(numpy_helper.to_array(weight))
        for weight in graph.initializer
    }
    # The exporter stores equal tensors once, and passes them on under their other names.
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in weights:
            weights[node.output[0]] = weights[node.input[0]]
    deployed, weights = Deployed(network), quantized.to_floats(weights)
    own = deployed.state_dict()
    lacking = {name for name in own.keys() - weights if not ADDED.search(name)}
    require(not lacking and weights.keys() <= own.keys(), f"{path} is another kind of network")
    deployed.load_state_dict(own | weights)
    for layer in convolutions(deployed):
        layer.unfold()
    return deployed.network.eval()
