"""A larger network to learn from: DINOv2-small with a light decoder."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from training.layers import Conv
from training.network import normalize

WEIGHTS = "facebook/dinov2-small"
LAYERS = (6, 9, 12)
PATCH = 14
TOKEN_WIDTH = 384


class Teacher(nn.Module):
    """RGB in 0..255 -> logits at the same size, and tokens on the student's stride-16 grid."""

    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder
        self.merge = nn.Sequential(Conv(len(LAYERS) * TOKEN_WIDTH, 192), Conv(192, 64, 3))
        self.detail = nn.Sequential(Conv(3, 32, 3, stride=2), Conv(32, 64, 3, stride=2))
        self.head = nn.Sequential(
            Conv(64, 64, 3), Conv(64, 64, 3), nn.Conv2d(64, 16, 1), nn.PixelShuffle(4)
        )

    @classmethod
    def pretrained(cls) -> "Teacher":
        """Return a teacher with DINOv2's weights, from Hugging Face, and an untrained decoder."""
        from transformers import Dinov2Model

        return cls(Dinov2Model.from_pretrained(WEIGHTS))

    def forward(self, rgb: Tensor) -> tuple[Tensor, Tensor]:
        pixels, grid = normalize(rgb), [side // 16 for side in rgb.shape[2:]]
        patches = F.interpolate(pixels, [PATCH * cells for cells in grid], mode="bilinear")
        states = self.encoder(patches, output_hidden_states=True).hidden_states
        tokens = [
            self.encoder.layernorm(states[layer])[:, 1:].transpose(1, 2).unflatten(2, grid)
            for layer in LAYERS
        ]
        coarse = F.interpolate(self.merge(torch.cat(tokens, 1)), scale_factor=4.0, mode="bilinear")
        return self.head(coarse + self.detail(pixels)), tokens[-1]
