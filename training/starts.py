"""The network that a run starts from."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel

from standout.errors import require
from standout.network.files import BUILT_IN
from training import export, transformer
from training.layers import convolutions
from training.neural import IMAGENET_WEIGHTS, NeuralNet
from training.precise import PreciseNet
from training.recipe import Recipe

NETWORKS = {"neural": NeuralNet, "precise": PreciseNet}


def first_network(recipe: Recipe) -> nn.Module:
    """Return the network to train. Only a new `neural` gathers batch statistics."""
    if recipe.train == "scratch":
        return _new_neural() if recipe.network == "neural" else _new_precise()
    network = load(recipe.start or BUILT_IN[recipe.network], recipe.network)
    if recipe.adapt:
        adapt(network, whole=not recipe.light)
    elif recipe.light:
        lighten(network)
    return network


def load(path: Path, name: str) -> nn.Module:
    """Return the network in an exported model, or the running average in a checkpoint."""
    network = NETWORKS[name]()
    if path.suffix != ".pt":
        return export.restore(network, path)
    average = torch.load(path, "cpu")["average"]
    kind = average.keys() == AveragedModel(network).state_dict().keys()
    require(kind, f"{path} is not a checkpoint of {name}")
    del average["n_averaged"]
    network.load_state_dict({key.removeprefix("module."): part for key, part in average.items()})
    return network.eval()


def lighten(network: NeuralNet) -> None:
    """Freeze the layers whose gradients are slow on a CPU, for over twice the speed."""
    large = [layer for layer in convolutions(network) if layer.conv.kernel_size == (5, 5)]
    strided = [layer for layer in convolutions(network) if layer.conv.stride == (2, 2)]
    encoder = network.encoder
    for part in (encoder.stages[:2], encoder.stages[2][0].widen, *large, *strided):
        part.requires_grad_(False)


def adapt(network: PreciseNet, *, whole: bool) -> None:
    """Freeze the large matrices of DINOv2's blocks. With `whole`, everything else learns."""
    if whole:
        network.requires_grad_(True)
    for block in network.encoder.blocks:
        for layer in block.qkv, block.out, block.widen, block.narrow:
            layer.weight.requires_grad_(False)


def _new_neural() -> NeuralNet:
    network = NeuralNet()
    network.encoder.load_timm(_from_hub(IMAGENET_WEIGHTS))
    return network


def _new_precise() -> PreciseNet:
    network = PreciseNet()
    network.encoder.load_dinov2(_from_hub(transformer.WEIGHTS))
    network.detail.load_timm(_from_hub(IMAGENET_WEIGHTS))
    return network.eval()


def _from_hub(repository: str) -> dict[str, Tensor]:
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    return load_file(hf_hub_download(repository, "model.safetensors"))
