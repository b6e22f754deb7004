"""From a PyTorch module to the ONNX file that the matte runs, and back."""

import copy
import io
import warnings
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from standout.errors import require
from standout.storage import write_atomically
from training.export import HALF, halve
from training.refiner.networks import Filter, to_alpha


class Deployed(nn.Module):
    """The graph's interface: bytes with the channels last in, bytes of alpha out."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).cpu()
        for layer in self.network.modules():
            if isinstance(layer, Filter):
                layer.weight = nn.Parameter(layer.kernel().detach().contiguous())
                layer.kernel = lambda layer=layer: layer.weight

    def forward(self, planes: Tensor) -> Tensor:
        logits = self.network(planes.permute(0, 3, 1, 2).float() * (1 / 255))
        return (255 * to_alpha(logits) + 0.5).to(torch.uint8)


def export(network: nn.Module, path: Path) -> None:
    """Write a graph that takes any batch and any size in whole strides, in float16."""
    buffer, sides = io.BytesIO(), ("count", "height", "width")
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Deployed(network).eval(),
            (torch.zeros(1, 64, 96, network.planes, dtype=torch.uint8),),
            buffer,
            input_names=["planes"],
            output_names=["alpha"],
            dynamic_axes={
                "planes": dict(zip((0, 1, 2), sides, strict=True)),
                "alpha": dict(zip((0, 2, 3), sides, strict=True)),
            },
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    halve(model.graph)
    write_atomically(path, model.SerializeToString())


def restore(network: nn.Module, path: Path) -> None:
    """Give the module an exported file's weights."""
    weights = {
        stored.name.removeprefix("network.").removesuffix(HALF): numpy_helper.to_array(stored)
        for stored in onnx.load(path).graph.initializer
    }
    require(weights.keys() == network.state_dict().keys(), f"{path} is another kind of network")
    state = {name: torch.tensor(values).float() for name, values in weights.items()}
    for name, layer in network.named_modules():
        if isinstance(layer, Filter):
            state[f"{name}.weight"] = layer.weight_for(state[f"{name}.weight"])
    network.load_state_dict(state)
