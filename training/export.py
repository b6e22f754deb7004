"""From the PyTorch module to the ONNX file that Standout runs, and back."""

import copy
import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from standout.errors import require
from standout.images import write_atomically
from training.network import SaliencyNet

HALF = ".float16"


class Deployed(nn.Module):
    """The graph's interface: bytes with the channels last in, logits out."""

    def __init__(self, network: SaliencyNet) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).to("cpu", memory_format=torch.contiguous_format)
        for layer in self.network.convolutions():
            layer.fold()

    def forward(self, rgb: Tensor) -> Tensor:
        return self.network(rgb.permute(0, 3, 1, 2).float())[0]


def export(network: SaliencyNet, path: Path) -> None:
    """Write a graph that takes any size in whole strides, with its weights in float16."""
    buffer, sides = io.BytesIO(), {"rgb": {1: "height", 2: "width"}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Deployed(network).eval(),
            (torch.zeros(1, 64, 96, 3, dtype=torch.uint8),),
            buffer,
            input_names=["rgb"],
            output_names=["logits"],
            dynamic_axes=sides | {"logits": {2: "height", 3: "width"}},
            opset_version=17,
            do_constant_folding=False,  # Folding would rename the weights.
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    halve(model.graph)
    onnx.helper.set_model_props(model, {"preset": "standout"})
    write_atomically(path, model.SerializeToString())


def halve(graph: onnx.GraphProto) -> None:
    """Store each weight in float16, behind a cast that ONNX Runtime does once, on loading."""
    for weight in graph.initializer:
        name, values = weight.name, numpy_helper.to_array(weight).astype(np.float16)
        require(np.isfinite(values).all(), f"{name} is not finite: lower the rate and train again")
        weight.CopyFrom(numpy_helper.from_array(values, name + HALF))
        cast = onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
        graph.node.insert(0, cast)


def load(path: Path) -> SaliencyNet:
    """Return the module that an exported file holds, ready for fine-tuning."""
    graph = onnx.load(path).graph
    weights = {
        weight.name.removesuffix(HALF): torch.tensor(numpy_helper.to_array(weight))
        for weight in graph.initializer
    }
    # The exporter stores equal tensors once, and passes them on under their other names.
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in weights:
            weights[node.output[0]] = weights[node.input[0]]
    deployed = Deployed(SaliencyNet())
    require(weights.keys() == deployed.state_dict().keys(), f"{path} is not Standout's network")
    deployed.load_state_dict(weights)
    for layer in deployed.network.convolutions():
        layer.unfold()
    return deployed.network.eval()
