"""The building blocks of the networks."""

from collections.abc import Callable
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Activation = Callable[[Tensor], Tensor]
MEAN = (123.7, 116.3, 103.5)
STD = (58.4, 57.1, 57.4)


class Outputs(NamedTuple):
    """What either network makes of a batch."""

    logits: Tensor
    heads: Tensor
    """Five channels at stride 8, as `standout.network.heads` reads them."""
    features: Tensor
    """At stride 16: what a teacher shows, and what its student imitates."""


def normalize(rgb: Tensor) -> Tensor:
    """Bring (batch, 3, height, width) values in 0..255 to ImageNet's mean and spread."""
    mean, std = (torch.tensor(part).view(1, 3, 1, 1) for part in (MEAN, STD))
    return (rgb - mean.to(rgb.device, non_blocking=True)) / std.to(rgb.device, non_blocking=True)


class Conv(nn.Module):
    """Convolution, batch normalisation and activation.

    In evaluation mode the normalisation is a constant, and is folded into the convolution. That is
    also how fine-tuning runs, where batches are too small to give statistics.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        size: int = 1,
        stride: int = 1,
        groups: int = 1,
        activation: Activation | None = F.relu,
    ) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, size, stride, size // 2, groups=groups, bias=False)
        self.norm: nn.BatchNorm2d | None = nn.BatchNorm2d(outputs)
        self.activation = activation or nn.Identity()

    def forward(self, grid: Tensor) -> Tensor:
        if self.norm is None:
            return self.activation(self.conv(grid))
        if self.training:
            return self.activation(self.norm(self.conv(grid)))
        if self.conv.stride != (1, 1) and grid.requires_grad and grid.is_cpu:
            # On a CPU, the gradient of a strided filter is ten times faster in float32.
            with torch.autocast("cpu", enabled=False):
                return self._run_folded(grid.float()).to(grid.dtype)
        return self._run_folded(grid)

    def _run_folded(self, grid: Tensor) -> Tensor:
        conv = self.conv
        grid = F.conv2d(grid, *self.folded(), conv.stride, conv.padding, groups=conv.groups)
        return self.activation(grid)

    def folded(self) -> tuple[Tensor, Tensor]:
        """Return the weight and bias of the one convolution that does the work of both layers."""
        gain = self.norm.weight * torch.rsqrt(self.norm.running_var + self.norm.eps)
        weight = self.conv.weight * gain.view(-1, 1, 1, 1)
        return weight, self.norm.bias - gain * self.norm.running_mean

    def fold(self) -> None:
        """Drop the normalisation without changing the output."""
        learns = self.conv.weight.requires_grad
        self.conv.weight, self.conv.bias = (nn.Parameter(p.detach(), learns) for p in self.folded())
        self.norm = None

    @torch.no_grad()
    def unfold(self) -> None:
        """Undo `fold`, with filters of unit length, so that one learning rate suits them all."""
        length = self.conv.weight.flatten(1).norm(dim=1).clamp(min=1e-6)
        self.norm = nn.BatchNorm2d(len(length)).train(self.training)
        self.norm.requires_grad_(self.conv.weight.requires_grad)
        self.norm.running_var.fill_(1 - self.norm.eps)
        self.norm.weight.copy_(length)
        self.norm.bias.copy_(self.conv.bias)
        self.conv.weight /= length.view(-1, 1, 1, 1)
        self.conv.bias = None


def separable(inputs: int, outputs: int, size: int) -> nn.Sequential:
    """Filter each channel by itself, then mix the channels."""
    return nn.Sequential(Conv(inputs, inputs, size, groups=inputs), Conv(inputs, outputs))


def convolutions(network: nn.Module) -> list[Conv]:
    """Return the layers that have a normalisation to fold."""
    return [module for module in network.modules() if isinstance(module, Conv)]


def head_finder(inputs: int, width: int = 64) -> nn.Sequential:
    """From features at stride 16 to a head's logit and box at stride 8. At first it finds none."""
    last = nn.Conv2d(width, 5 * 4, 1)
    nn.init.constant_(last.bias[:4], -5)
    first = nn.Conv2d(inputs, width, 1), nn.ReLU(), nn.Conv2d(width, width, 3, padding=1), nn.ReLU()
    return nn.Sequential(*first, last, nn.PixelShuffle(2))


class SqueezeExcite(nn.Module):
    """Weighs each channel by what the whole picture holds."""

    def __init__(self, width: int, squeezed: int) -> None:
        super().__init__()
        self.reduce, self.expand = nn.Conv2d(width, squeezed, 1), nn.Conv2d(squeezed, width, 1)

    def forward(self, grid: Tensor) -> Tensor:
        summary = F.relu(self.reduce(F.adaptive_avg_pool2d(grid, 1)))
        return grid * F.hardsigmoid(self.expand(summary))


class Bottleneck(nn.Module):
    """MobileNetV3's block: widen, filter each channel, weigh the channels, narrow."""

    def __init__(
        self,
        inputs: int,
        wide: int,
        outputs: int,
        size: int,
        stride: int,
        squeezed: int,
        activation: Activation,
    ) -> None:
        super().__init__()
        self.widen = Conv(inputs, wide, activation=activation) if wide > inputs else nn.Identity()
        self.filter = Conv(wide, wide, size, stride, groups=wide, activation=activation)
        self.weigh = SqueezeExcite(wide, squeezed) if squeezed else nn.Identity()
        self.narrow = Conv(wide, outputs, activation=None)
        self.residual = stride == 1 and inputs == outputs

    def forward(self, grid: Tensor) -> Tensor:
        change = self.narrow(self.weigh(self.filter(self.widen(grid))))
        return grid + change if self.residual else change


class Attention(nn.Module):
    """Lets every cell compare itself with every other: saliency is a global judgement."""

    def __init__(self, width: int, heads: int = 4) -> None:
        super().__init__()
        self.heads, self.width = heads, width
        self.position = nn.Conv2d(width, width, 3, padding=1, groups=width)
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(
            nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, grid: Tensor) -> Tensor:
        cells = (grid + self.position(grid)).flatten(2).transpose(1, 2)
        qkv = self.qkv(self.norm1(cells)).unflatten(2, (3, self.heads, self.width // self.heads))
        mixed = F.scaled_dot_product_attention(*qkv.permute(2, 0, 3, 1, 4).unbind(0))
        cells = cells + self.out(mixed.transpose(1, 2).flatten(2))
        cells = cells + self.mlp(self.norm2(cells))
        return cells.transpose(1, 2).reshape_as(grid)
