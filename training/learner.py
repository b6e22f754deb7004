"""A network, its optimiser and the running average of its weights."""

import math

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from standout.network.files import BUILT_IN
from training import export
from training.losses import imitation_loss, mask_loss
from training.network import FEATURES, IMAGENET_WEIGHTS, SaliencyNet
from training.recipe import Recipe
from training.teacher import TOKEN_WIDTH, Teacher

WARM_UP = 0.04
WEIGHT_DECAY = 0.05
MAX_GRADIENT = 2.0
AVERAGED_SHARE = 0.1


def first_network(recipe: Recipe) -> nn.Module:
    """Return the network that a run starts from. Fine-tuning keeps the batch statistics."""
    if recipe.train == "network":
        return export.load(recipe.start or BUILT_IN)
    if recipe.train == "teacher":
        return Teacher.pretrained().train()
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    network = SaliencyNet()
    network.encoder.load_timm(load_file(hf_hub_download(IMAGENET_WEIGHTS, "model.safetensors")))
    return network


def lighten(network: SaliencyNet) -> None:
    """Freeze the layers whose gradients are slow on a CPU, for over twice the speed."""
    large = [layer for layer in network.convolutions() if layer.conv.kernel_size == (5, 5)]
    strided = [layer for layer in network.convolutions() if layer.conv.stride == (2, 2)]
    for part in (network.encoder.stages[:2], network.encoder.stages[2][0].widen, *large, *strided):
        part.requires_grad_(False)


def schedule(progress: float) -> float:
    """Return the share of the peak rate: a linear warm-up, then half a cosine."""
    return min(1.0, progress / WARM_UP) * (1 + math.cos(math.pi * progress)) / 2


class Learner:
    """Takes steps, and can be saved and restored between any two."""

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        torch.manual_seed(recipe.seed)
        self.recipe, self.device, self.step = recipe, device, 0
        self.network, self.teacher = self._placed(first_network(recipe)), None
        if recipe.light:
            lighten(self.network)
        self.trained = nn.ModuleDict({"network": self.network})
        if recipe.teacher:
            self.teacher = self._placed(Teacher.pretrained()).eval().requires_grad_(False)
            self.teacher.load_state_dict(torch.load(recipe.teacher, device))
            layers = nn.Conv2d(FEATURES, 256, 1), nn.ReLU(), nn.Conv2d(256, TOKEN_WIDTH, 1)
            self.trained["projection"] = self._placed(nn.Sequential(*layers))
        decay = max(0.0, 1 - 1 / (AVERAGED_SHARE * recipe.steps))
        self.average = AveragedModel(self.network, multi_avg_fn=get_ema_multi_avg_fn(decay))
        self.optimizer = torch.optim.AdamW(self._groups(), fused=True)

    def learn(self, photos: Tensor, masks: Tensor) -> float:
        """Take one step on a batch, and return its loss."""
        share = schedule((self.step + 0.5) / self.recipe.steps)
        for group in self.optimizer.param_groups:
            group["lr"] = share * group["peak"]
        rgb = photos.to(self.device).permute(0, 3, 1, 2).float()
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.recipe.bfloat16):
            logits, features = self.network(rgb)
            loss = mask_loss(logits.float(), masks.to(self.device)[:, None] / 255)
            if self.teacher:
                projected = self.trained["projection"](features)
                loss += imitation_loss(logits, projected, *self.teacher(rgb))
        self.optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.trained.parameters(), MAX_GRADIENT, error_if_nonfinite=True)
        self.optimizer.step()
        self.average.update_parameters(self.network)
        self.step += 1
        return loss.item()

    def state(self) -> dict:
        parts = {name: part.state_dict() for name, part in self._stateful().items()}
        return parts | {"step": self.step}

    def restore(self, state: dict) -> None:
        for name, part in self._stateful().items():
            part.load_state_dict(state[name])
        self.step = state["step"]

    def _stateful(self) -> dict:
        return {"trained": self.trained, "average": self.average, "optimizer": self.optimizer}

    def _placed(self, module: nn.Module) -> nn.Module:
        return module.to(self.device, memory_format=torch.channels_last)

    def _groups(self) -> list[dict]:
        """The encoder learns more slowly, and only matrices decay."""
        return [
            {
                "params": [
                    weight
                    for name, weight in self.trained.named_parameters()
                    if name.startswith("network.encoder") == encoder and (weight.ndim > 1) == matrix
                ],
                "peak": self.recipe.rate * (self.recipe.encoder_rate if encoder else 1),
                "weight_decay": WEIGHT_DECAY * matrix,
            }
            for encoder in (False, True)
            for matrix in (False, True)
        ]
