"""Muon (Jordan et al. 2024), with its steps scaled to AdamW's (Liu et al. 2025).

PyTorch's own always computes in bfloat16, which takes seconds a step on a processor without it.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
QUINTIC = 3.4445, -4.775, 2.0315
ITERATIONS = 5
ADAMW_RMS = 0.2


def orthogonalized(matrix: Tensor) -> Tensor:
    """Return the matrix with its singular values near 1, by Newton-Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalized(matrix.T).T
    (a, b, c), matrix = QUINTIC, matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix


class Muon(torch.optim.Optimizer):
    """Moves each matrix along its orthogonalised Nesterov momentum."""

    def __init__(self, matrices: Iterable, weight_decay: float, *, bfloat16: bool) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})
        self.precision = torch.bfloat16 if bfloat16 else torch.float32

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault(
                    "momentum_buffer", torch.zeros_like(matrix)
                )
                ahead = matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - MOMENTUM), MOMENTUM)
                length = group["lr"] * ADAMW_RMS * max(matrix.shape) ** 0.5
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(orthogonalized(ahead.to(self.precision)), alpha=length)
