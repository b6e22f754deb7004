"""The refiner's two networks. Each takes planes from 0 to 1 and returns the logits of alpha."""

import math
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

DETAIL_GAIN = 4
PRIOR_GAIN = 6
STRETCH = 1.04  # Takes nearly pure pixels to exactly 0 or 1.


def to_alpha(logits: Tensor) -> Tensor:
    return (STRETCH * torch.sigmoid(logits) + (1 - STRETCH) / 2).clamp(0, 1)


class Filter(nn.Module):
    """A convolution whose weight is a matrix, as the Muon optimiser needs it."""

    def __init__(
        self, inputs: int, outputs: int, size: int = 3, stride: int = 1, gain: float = 1
    ) -> None:
        super().__init__()
        self.size, self.stride = size, stride
        fan_in = size * size * inputs
        self.weight = nn.Parameter(torch.randn(outputs, fan_in) * gain / math.sqrt(fan_in))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def kernel(self) -> Tensor:
        return self.weight.unflatten(1, (self.size, self.size, -1)).permute(0, 3, 1, 2)

    def weight_for(self, kernel: Tensor) -> Tensor:
        """The inverse of `kernel`."""
        return kernel.permute(0, 2, 3, 1).flatten(1)

    def forward(self, grid: Tensor) -> Tensor:
        return F.conv2d(grid, self.kernel(), self.bias, self.stride, (self.size - 1) // 2)


class DetailFilter(Filter):
    """Reads the picture. Neighbours differ little, so their differences get more weight."""

    def kernel(self) -> Tensor:
        kernel = super().kernel()
        return kernel + (DETAIL_GAIN - 1) * (kernel - kernel.mean((2, 3), keepdim=True))

    def weight_for(self, kernel: Tensor) -> Tensor:
        mean = kernel.mean((2, 3), keepdim=True)
        return super().weight_for(mean + (kernel - mean) / DETAIL_GAIN)


class Residual(Filter):
    def __init__(self, width: int) -> None:
        super().__init__(width, width, gain=0.5)

    def forward(self, grid: Tensor) -> Tensor:
        return super().forward(grid).add_(grid).relu_()


class UNet(nn.Module):
    """Works at half size and below. Each level has a width and a number of residual layers.

    Near an edge, alpha is about linear in the colour, with a slope that the surroundings decide.
    So the last layer multiplies what the levels found with a linear view of the pixels.
    """

    def __init__(self, inputs: int, widths: tuple[int, ...], depths: tuple[int, ...]) -> None:
        super().__init__()
        steps, top = list(pairwise(widths)), widths[0]
        self.stem = DetailFilter(inputs, top, 4, 2, gain=0.5)
        self.down = nn.ModuleList(Filter(fine, coarse, 3, 2, gain=1.4) for fine, coarse in steps)
        self.middle = nn.ModuleList(
            nn.Sequential(*(Residual(width) for _ in range(depth)))
            for width, depth in zip(widths[1:], depths, strict=True)
        )
        self.up = nn.ModuleList(Filter(coarse, fine, 1, gain=0.7) for fine, coarse in steps)
        self.merge = nn.ModuleList(Residual(width) for width in widths[:-1])
        self.pixels, self.slope = DetailFilter(inputs, top, 2, 2, gain=0.5), Filter(top, top, 1)
        self.level, self.out = Filter(top, top, 1), Filter(top, 4, 1, gain=0.1)

    def forward(self, planes: Tensor) -> Tensor:
        if torch.is_autocast_enabled(planes.device.type):  # Convert once, to the fast layout.
            planes = planes.to(torch.bfloat16, memory_format=torch.channels_last)
        levels = [self.stem(planes).relu_()]
        for down, middle in zip(self.down, self.middle, strict=True):
            levels.append(middle(down(levels[-1]).relu_()))
        grid = levels.pop()
        for up, merge in zip(self.up[::-1], self.merge[::-1], strict=True):
            grid = merge(F.interpolate(up(grid), scale_factor=2) + levels.pop())
        grid = self.level(grid) + self.slope(grid) * self.pixels(planes)
        return F.pixel_shuffle(self.out(grid), 2).float()


class Tracer(nn.Module):
    """Finds the outline. Its planes: red, green, blue, the prior, the colour's odds, and trust."""

    planes = 6

    def __init__(self) -> None:
        super().__init__()
        self.net = UNet(10, (32, 48, 64, 64), (1, 2, 2))

    def forward(self, planes: Tensor) -> Tensor:
        rgb, prior = planes[:, :3], planes[:, 3:4]
        with torch.autocast(planes.device.type, enabled=False):
            clues = colour_clues(rgb, prior)
        features = torch.cat([2 * planes - 1, *clues], dim=1)
        return self.net(features) + PRIOR_GAIN * (prior - 0.5)


class Sharpener(nn.Module):
    """Redraws an enlarged matte. Its planes: red, green, blue and that matte."""

    planes = 4

    def __init__(self) -> None:
        super().__init__()
        self.net = UNet(4, (16, 32), (1,))

    def forward(self, planes: Tensor) -> Tensor:
        return self.net(2 * planes - 1) + PRIOR_GAIN * (planes[:, 3:] - 0.5)


def colour_clues(rgb: Tensor, prior: Tensor) -> list[Tensor]:
    """Compare each pixel with the colours of the subject and of the background near it."""
    cells, share = F.avg_pool2d(rgb, 4), F.avg_pool2d(prior, 4)
    front, back = (_local_colour(cells, side) for side in (share, 1 - share))
    to_front, to_back = (
        (rgb - F.interpolate(side, scale_factor=4, mode="bilinear")).square().sum(1, keepdim=True)
        for side in (front, back)
    )
    apart = (front - back).square().sum(1, keepdim=True)
    apart = F.interpolate(apart, scale_factor=4, mode="bilinear")
    mixture = ((to_back - to_front) / (apart + 2e-3)).clamp(-2, 2)
    return [mixture, *(0.4 * torch.log(gap + 3e-4) + 1.5 for gap in (to_front, to_back, apart))]


def _local_colour(cells: Tensor, share: Tensor) -> Tensor:
    """Return the mean colour of the cells nearby that lie well within one side."""
    weight = (share * F.avg_pool2d(share, 3, 1, 1, count_include_pad=False)).square().square()
    sums = torch.cat([cells, torch.ones_like(share)], dim=1) * (weight + 1e-6)
    far = F.avg_pool2d(F.avg_pool2d(sums, 4), 5, 1, 2)
    far = F.interpolate(far, scale_factor=4, mode="bilinear")
    sums = F.avg_pool2d(F.avg_pool2d(sums, 3, 1, 1), 3, 1, 1) + 0.02 * far
    return sums[:, :3] / sums[:, 3:]
