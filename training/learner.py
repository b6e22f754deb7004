"""A network, its optimisers and the running average of its weights."""

import math

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from training.batches import Batch
from training.losses import head_loss, imitation_loss, mask_loss, taught_heads
from training.muon import Muon
from training.neural import FEATURES
from training.recipe import Recipe
from training.starts import first_network, load
from training.transformer import WIDTH

WARM_UP = 0.04
WEIGHT_DECAY = 0.05
MAX_GRADIENT = 2.0
AVERAGED_SHARE = 0.1
HEADS_WEIGHT = 0.4
ENCODER_RATES = {"neural": 0.3, "precise": 0.03}
ADAPTER_RATE = DETAIL_RATE = 0.3


def schedule(progress: float) -> float:
    """Return the share of the peak rate: a linear warm-up, then half a cosine."""
    return min(1.0, progress / WARM_UP) * (1 + math.cos(math.pi * progress)) / 2


def as_matrix(filters: Tensor) -> Tensor:
    """Return a layer's weights with a row for each output. With the channels last, it is a view."""
    return filters.detach().movedim(1, -1).flatten(1)


class Learner:
    """Takes steps, and can be saved and restored between any two."""

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        torch.manual_seed(recipe.seed)
        self.recipe, self.device, self.step = recipe, device, 0
        self.network, self.teacher = self._placed(first_network(recipe)), None
        self.trained = nn.ModuleDict({"network": self.network})
        if recipe.teacher:
            self.teacher = self._placed(load(recipe.teacher, "precise")).requires_grad_(False)
            layers = nn.Conv2d(FEATURES, 256, 1), nn.ReLU(), nn.Conv2d(256, WIDTH, 1)
            self.trained["projection"] = self._placed(nn.Sequential(*layers))
        decay = max(0.0, 1 - 1 / (AVERAGED_SHARE * recipe.steps))
        self.average = AveragedModel(self.network, multi_avg_fn=get_ema_multi_avg_fn(decay))
        self._make_optimizers()

    def learn(self, batch: Batch) -> Tensor:
        """Take one step on a batch, and return its loss."""
        share = schedule((self.step + 0.5) / self.recipe.steps)
        for group in (*self.adam.param_groups, *self.muon.param_groups):
            group["lr"] = share * group["peak"]
        loss = self._loss(Batch(*(part.to(self.device, non_blocking=True) for part in batch)))
        self.trained.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.trained.parameters(), MAX_GRADIENT)
        for weight, matrix in self.matrices.items():
            matrix.grad = as_matrix(weight.grad)
        self.adam.step()
        self.muon.step()
        self.average.update_parameters(self.network)
        self.step += 1
        return loss.detach()

    def state(self) -> dict:
        parts = {name: part.state_dict() for name, part in self._stateful().items()}
        return parts | {"step": self.step}

    def restore(self, state: dict) -> None:
        for name, part in self._stateful().items():
            part.load_state_dict(state[name])
        self.step = state["step"]

    def _loss(self, batch: Batch) -> Tensor:
        rgb, hint = (part.permute(0, 3, 1, 2).float() for part in (batch.photos, batch.hints))
        masks, heads, loss = batch.masks[:, None] / 255, batch.heads, 0
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.recipe.bfloat16):
            found = (
                self.network(rgb, hint) if self.recipe.network == "precise" else self.network(rgb)
            )
            if self.teacher:
                taught = self.teacher(rgb, hint)
                projected = self.trained["projection"](found.features)
                loss = imitation_loss(found.logits, projected, taught.logits, taught.features)
                masks = masks.where(batch.labelled.view(-1, 1, 1, 1), taught.logits.sigmoid())
                heads = heads.where(heads[:, 6:] > 0, taught_heads(taught.heads.float()))
        loss += mask_loss(found.logits.float(), masks)
        return loss + HEADS_WEIGHT * head_loss(found.heads.float(), heads)

    def _stateful(self) -> dict:
        return {name: getattr(self, name) for name in ("trained", "average", "adam", "muon")}

    def _placed(self, module: nn.Module) -> nn.Module:
        return module.to(self.device, memory_format=torch.channels_last)

    def _make_optimizers(self) -> None:
        """New matrices take Muon's steps, which get further than AdamW's in a short run.

        Pretrained parts learn more slowly, and only matrices decay.
        """
        recipe, groups, self.matrices = self.recipe, {}, {}
        encoder = (
            ENCODER_RATES[recipe.network] if recipe.encoder_rate is None else recipe.encoder_rate
        )
        shares = {".adapter": ADAPTER_RATE, ".encoder.": encoder, ".detail.": DETAIL_RATE}
        by_muon = {1: [], ADAPTER_RATE: []}
        for name, weight in self.trained.named_parameters():
            if not weight.requires_grad:
                continue
            part, matrix = next((part for part in shares if part in name), None), weight.ndim > 1
            share = shares.get(part, 1)
            if matrix and part in (None, ".adapter") and min(weight.shape[:2]) >= 16:
                self.matrices[weight] = as_matrix(weight)
                by_muon[share].append(self.matrices[weight])
            else:
                groups.setdefault((recipe.rate * share, WEIGHT_DECAY * matrix), []).append(weight)
        self.adam = torch.optim.AdamW(
            [
                {"params": part, "peak": peak, "weight_decay": d}
                for (peak, d), part in groups.items()
            ],
            fused=True,
        )
        self.muon = Muon(
            [{"params": part, "peak": recipe.rate * share} for share, part in by_muon.items()],
            WEIGHT_DECAY,
            bfloat16=recipe.bfloat16,
        )
