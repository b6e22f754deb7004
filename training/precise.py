"""`precise`: DINOv2 says what the subject is, and a small convolutional path says where it ends."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from training.layers import Outputs, head_finder, normalize
from training.neural import Encoder
from training.transformer import PATCH, TAPS, WIDTH, Transformer

CELL = 16
"""The pixels of the input, each way, that one token stands for."""
CONTEXT = 192


class Residual(nn.Module):
    """Two 3 x 3 convolutions, added to their input."""

    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, inner, 3, padding=1)
        self.second = nn.Conv2d(inner, width, 3, padding=1)

    def forward(self, grid: Tensor) -> Tensor:
        return grid + self.second(F.silu(self.first(grid)))


class Rise(nn.Module):
    """Doubles the resolution, and takes in the photo's detail at the new one."""

    def __init__(self, coarse: int, detail: int, width: int) -> None:
        super().__init__()
        self.spread = nn.Sequential(nn.Conv2d(coarse, 4 * width, 1), nn.PixelShuffle(2))
        self.lateral, self.fuse = nn.Conv2d(detail, width, 1), Residual(width, width)
        self.polish = Residual(width, width // 2)
        for weight in self.polish.second.parameters():
            nn.init.zeros_(weight)

    def forward(self, coarse: Tensor, detail: Tensor) -> Tensor:
        return self.polish(self.fuse(self.spread(coarse) + self.lateral(detail)))


class Likeness(nn.Module):
    """Tells each cell how it compares with the cells that the hint marks."""

    def __init__(self) -> None:
        super().__init__()
        self.compare = nn.Conv2d(CONTEXT, CONTEXT, 1, bias=False)

    def forward(self, grid: Tensor, hint: Tensor) -> Tensor:
        marked = F.avg_pool2d(hint[:, 1:2] + hint[:, 2:3] ** 3, CELL // 4)
        marked = marked / (marked.sum((2, 3), keepdim=True) + 1e-6)
        return grid + self.compare(grid * (grid * marked).sum((2, 3), keepdim=True))


class PreciseNet(nn.Module):
    """RGB and a hint in 0..255, sides divisible by 16 -> logits at the same size, and heads."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Transformer()
        self.detail = Encoder(stages=3).requires_grad_(False)
        self.hint = nn.Conv2d(3, WIDTH, 4, 4, bias=False)
        nn.init.zeros_(self.hint.weight)
        self.merge = nn.Linear(len(TAPS) * WIDTH, CONTEXT)
        self.likeness, self.context = Likeness(), Residual(CONTEXT, 96)
        self.rises = nn.ModuleList([Rise(CONTEXT, 40 + 3, 64), Rise(64, 24, 32), Rise(32, 16, 16)])
        self.coarse = nn.Conv2d(64, 1, 1)
        self.fine = nn.Sequential(nn.Conv2d(16, 4, 1), nn.PixelShuffle(2))
        self.heads = head_finder(CONTEXT)

    def forward(self, rgb: Tensor, hint: Tensor) -> Outputs:
        pixels, hint = normalize(rgb), F.avg_pool2d(hint, 4) / 255
        patches = F.interpolate(pixels, [n // CELL * PATCH for n in rgb.shape[2:]], mode="bilinear")
        hints = self.hint(hint)
        tokens = self.encoder(patches, hints)
        merged = self.merge(tokens).transpose(1, 2).reshape(-1, CONTEXT, *hints.shape[2:])
        grid = self.context(self.likeness(merged, hint).to(merged.dtype))

        half, quarter, eighth = self.detail(pixels)
        eighth = self.rises[0](grid, torch.cat([eighth, F.avg_pool2d(hint, 2).to(eighth.dtype)], 1))
        half = self.rises[2](self.rises[1](eighth, quarter), half)
        coarse = F.interpolate(self.coarse(eighth).float(), scale_factor=8.0, mode="bilinear")
        last = tokens[..., -WIDTH:].transpose(1, 2).reshape_as(hints)
        return Outputs(coarse + self.fine(half), self.heads(merged), last)
