"""The Muon optimiser, for many small matrices at once."""

import math

import torch
from torch import Tensor

MOMENTUM = 0.95
_QUINTIC = 3.4445, -4.775, 2.0315


def orthogonalised(matrices: Tensor) -> Tensor:
    """Take each matrix's singular values to about 1, by five Newton-Schulz steps [Jordan 2024]."""
    a, b, c = _QUINTIC
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=b, alpha=c), matrices, beta=a)
    return matrices


class StackedMuon(torch.optim.Optimizer):
    """Steps as `torch.optim.Muon` does with "match_rms_adamw".

    That makes some twenty calls for each matrix, which a GPU spends waiting. Here the matrices are
    padded with zeros, which changes no singular value, and share those calls.
    """

    def __init__(self, matrices: list[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})
        shapes = [matrix.shape for matrix in matrices]
        self._stack = matrices[0].new_zeros(len(shapes), *map(max, zip(*shapes, strict=True)))
        self._parts = [
            self._stack[at, :rows, :columns] for at, (rows, columns) in enumerate(shapes)
        ]
        self._gains = self._stack.new_tensor([[[0.2 * math.sqrt(max(shape))]] for shape in shapes])
        self.state[matrices[0]]["momentum"] = torch.zeros_like(self._stack)

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        matrices, rate, decay = (self.param_groups[0][k] for k in ("params", "lr", "weight_decay"))
        torch._foreach_copy_(self._parts, [matrix.grad for matrix in matrices])
        momentum = self.state[matrices[0]]["momentum"].lerp_(self._stack, 1 - MOMENTUM)
        self._stack.copy_(self._gains * orthogonalised(self._stack.lerp(momentum, MOMENTUM)))
        torch._foreach_mul_(matrices, 1 - rate * decay)
        torch._foreach_add_(matrices, self._parts, alpha=-rate)
