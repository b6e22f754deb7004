"""Both networks, trained together: a later pass learns from the earlier one's own mistakes."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from training.learner import schedule
from training.muon import Muon
from training.refiner.batches import PATCH, SURROUNDINGS, Patches
from training.refiner.networks import Sharpener, Tracer, to_alpha

ROUGH_WEIGHT = 0.6
ENTROPY_WEIGHT = 0.1  # More leaves a haze wherever the outline is in doubt.
MAX_GRADIENT = 2
EARLIER_SIDES = 96, 112  # What the first pass sees of the surroundings, in turn.


def matte_loss(logits: Tensor, truth: Tensor, rough: Tensor) -> Tensor:
    """Absolute error in alpha and in its slopes, and cross-entropy, which never saturates.

    A rough mask says little about the pixels on its outline, and nothing about slopes.
    Each patch counts by the root of its error, or foliage would drown out the plain edges.
    """
    rough = rough.view(-1, 1, 1, 1).float()
    on_outline = (16 * truth * (1 - truth)).clamp(max=1)
    weight = 1 - rough * (1 - ROUGH_WEIGHT * (1 - 0.7 * on_outline))
    error = to_alpha(logits) - truth
    entropy = F.binary_cross_entropy_with_logits(logits, truth, reduction="none")
    errors = (weight * (error.abs() + ENTROPY_WEIGHT * entropy)).mean((1, 2, 3))
    slopes = sum(error.diff(dim=axis).abs().mean((1, 2, 3)) for axis in (2, 3))
    return (errors + 0.5 * slopes * (1 - rough.flatten()) + 0.003).sqrt().mean()


class Learner:
    """Takes steps, and can be saved and restored between any two."""

    def __init__(self, rate: float, device: torch.device, bfloat16: bool) -> None:
        self.rate, self.device, self.bfloat16 = rate, device, bfloat16
        self.networks = nn.ModuleDict({"tracer": Tracer(), "sharpener": Sharpener()}).to(device)
        weights, self.step = list(self.networks.parameters()), 0
        matrices = [weight for weight in weights if weight.ndim == 2 and len(weight) > 4]
        others = [weight for weight in weights if weight.ndim == 1 or len(weight) <= 4]
        self.optimizers = [
            Muon(matrices, weight_decay=0.05, bfloat16=bfloat16),
            torch.optim.AdamW(others, weight_decay=0, fused=True),
        ]

    def learn(self, wide_patches: Patches, close_patches: Patches, progress: float) -> Tensor:
        """Take one step. Return the losses of the first pass, a later one, and the sharpener.

        Nothing here waits for the device.
        """
        patches = wide_patches.to(self.device), close_patches.to(self.device)
        (wide, close), rough = [part.planes() for part in patches], [part.rough for part in patches]
        with self._precision():
            close = self._after_first_pass(close)
        with self._precision():  # Anew: weights that were cast without a gradient must not be kept.
            planes = torch.cat([_with_trust(wide, 0), _with_trust(close, 1)])
            first, later = self.networks["tracer"](planes).chunk(2)
            sharpened = self.networks["sharpener"](close[:, :4])
        losses = torch.stack(
            [
                matte_loss(first, wide[:, 5:], rough[0]),
                matte_loss(later, close[:, 5:], rough[1]),
                matte_loss(sharpened, close[:, 5:], rough[1]),
            ]
        )
        losses.sum().backward()
        for network in self.networks.values():
            nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT)
        rate = self.rate * schedule(progress)
        for optimizer in self.optimizers:
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
        self.step += 1
        return losses.detach()

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    @torch.no_grad()
    def _after_first_pass(self, close: Tensor) -> Tensor:
        """Return the patches' middles, with the first pass's alpha in place of the coarse map."""
        half = F.interpolate(close, EARLIER_SIDES[self.step % 2], mode="bilinear")
        alpha = to_alpha(self.networks["tracer"](_with_trust(half, 0)))
        # Some get the truth instead: a user's own model or mask may be that good.
        alpha[::4] = half[::4, 5:]
        close[:, 3:4] = F.interpolate(alpha, SURROUNDINGS, mode="bilinear")
        rim = (SURROUNDINGS - PATCH) // 2
        return close[..., rim:-rim, rim:-rim]

    def state(self) -> dict:
        optimizers = [optimizer.state_dict() for optimizer in self.optimizers]
        return {"networks": self.networks.state_dict(), "optimizers": optimizers, "step": self.step}

    def restore(self, state: dict) -> None:
        self.networks.load_state_dict(state["networks"])
        for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        self.step = state["step"]


def _with_trust(planes: Tensor, trust: float) -> Tensor:
    """Return the tracer's input: the truth's plane gives way to how good the prior is."""
    planes = planes.clone(memory_format=torch.channels_last)
    planes[:, 5] = trust
    return planes
