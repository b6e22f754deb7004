"""DINOv2-small (Oquab et al. 2023), the encoder of `precise`."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

WEIGHTS = "facebook/dinov2-small"
WIDTH, DEPTH, HEADS, PATCH, GRID = 384, 12, 6, 14, 37
FROZEN = 6
"""The blocks that learn only with `--adapt`. A hint joins the tokens after them."""
TAPS = (6, 9, 12)
"""The blocks whose tokens the decoder gets."""


def stretching(grid: Tensor, axis: int) -> Tensor:
    """Return the matrix that resamples DINOv2's places to a grid's side, bicubically.

    Two such products take ONNX Runtime far less time than resizing 384 channels.
    """
    identity = torch.eye(GRID, device=grid.device)[None, None]
    return F.interpolate(identity, (grid.shape[axis], GRID), mode="bicubic")[0, 0]


class SelfAttention(nn.Module):
    """Queries, keys and values side by side -> each token's mix of the values."""

    def forward(self, qkv: Tensor) -> Tensor:
        query, key, value = qkv.unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        if qkv.is_cuda:
            return F.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        # In bfloat16 on a CPU, this is twice as fast.
        weights = (query * query.shape[-1] ** -0.5 @ key.transpose(2, 3)).softmax(-1)
        return (weights @ value).transpose(1, 2).flatten(2)


class Adapter(nn.Sequential):
    """A narrow path beside a layer, which can learn in its place. At first it adds nothing."""

    def __init__(self, inner: int, activation: nn.Module, outputs: int) -> None:
        last = nn.Linear(inner, outputs)
        super().__init__(nn.Linear(WIDTH, inner), activation, last)
        for weight in last.parameters():
            nn.init.zeros_(weight)


class Block(nn.Module):
    """Attention and a two-layer perceptron, each added to the tokens with a learned gain."""

    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.qkv, self.out = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.gain1, self.gain2 = nn.Parameter(torch.ones(WIDTH)), nn.Parameter(torch.ones(WIDTH))
        self.attend = SelfAttention()
        self.adapter1 = Adapter(32, nn.Identity(), 3 * WIDTH)  # LoRA (Hu et al. 2022).
        self.adapter2 = Adapter(192, nn.GELU(), WIDTH)  # AdaptFormer (Chen et al. 2022).

    def forward(self, tokens: Tensor) -> Tensor:
        seen = self.norm1(tokens)
        tokens = tokens + self.gain1 * self.out(self.attend(self.qkv(seen) + self.adapter1(seen)))
        seen = self.norm2(tokens)
        return tokens + self.gain2 * (self.narrow(F.gelu(self.widen(seen))) + self.adapter2(seen))


class Transformer(nn.Module):
    """Normalised pixels in whole patches, and a hint for each patch -> the tokens at the taps."""

    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, WIDTH, PATCH, PATCH)
        self.places = nn.Parameter(torch.zeros(1, WIDTH, GRID, GRID))
        self.summary = nn.Parameter(torch.zeros(1, 1, WIDTH))
        self.blocks = nn.ModuleList(Block() for _ in range(DEPTH))
        self.norm = nn.LayerNorm(WIDTH, 1e-6)
        for part in self.patches, self.places, self.summary, self.blocks[:FROZEN]:
            part.requires_grad_(False)

    def forward(self, pixels: Tensor, hints: Tensor) -> Tensor:
        """Return (batch, patches, channels), with the taps' channels side by side."""
        grid = self.patches(pixels)
        grid = grid + stretching(grid, 2) @ self.places @ stretching(grid, 3).T
        summary = self.summary.expand(grid.shape[0], -1, -1)
        tokens, taps = torch.cat([summary, grid.flatten(2).transpose(1, 2)], 1), []
        for depth, block in enumerate(self.blocks, 1):
            tokens = block(tokens)
            if depth in TAPS:
                taps.append(self.norm(tokens[:, 1:]))
            if depth == FROZEN:
                tokens = tokens + F.pad(hints.flatten(2).transpose(1, 2), (0, 0, 1, 0))
        return torch.cat(taps, 2)

    def load_dinov2(self, state: dict[str, Tensor]) -> None:
        """Take the weights as Hugging Face's copy names them."""
        places = state["embeddings.position_embeddings"]
        own = {
            "places": places[:, 1:].transpose(1, 2).unflatten(2, (GRID, GRID)),
            "summary": state["embeddings.cls_token"] + places[:, :1],
        }
        layers = {"patches": ["embeddings.patch_embeddings.projection"], "norm": ["layernorm"]}
        for depth in range(DEPTH):
            ours, theirs = f"blocks.{depth}.", f"encoder.layer.{depth}."
            own |= {f"{ours}gain{n}": state[f"{theirs}layer_scale{n}.lambda1"] for n in (1, 2)}
            for name, parts in _DINOV2_LAYERS.items():
                layers[ours + name] = [theirs + part for part in parts]
        for name, parts in layers.items():
            for kind in "weight", "bias":
                own[f"{name}.{kind}"] = torch.cat([state[f"{part}.{kind}"] for part in parts])
        self.load_state_dict({k: v for k, v in self.state_dict().items() if "adapter" in k} | own)


_DINOV2_LAYERS = {
    "norm1": ["norm1"],
    "qkv": [f"attention.attention.{part}" for part in ("query", "key", "value")],
    "out": ["attention.output.dense"],
    "norm2": ["norm2"],
    "widen": ["mlp.fc1"],
    "narrow": ["mlp.fc2"],
}
