import pytest
import torch

from training.muon import Muon, orthogonalized


@pytest.mark.parametrize("shape", [(16, 48), (48, 16)])
def test_singular_vectors_stay_and_singular_values_come_near_one(shape):
    matrix = 30 * torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    core = left.T @ orthogonalized(matrix) @ right.T
    torch.testing.assert_close(core, core.diag().diag(), atol=1e-4, rtol=0)
    assert ((core.diag() - 1).abs() < 0.35).all()


@pytest.mark.parametrize("bfloat16", [False, True])
@pytest.mark.parametrize("shape", [(16, 48), (48, 16)])
def test_steps_are_those_of_pytorch(shape, bfloat16):
    start, *gradients = torch.randn(5, *shape, generator=torch.Generator().manual_seed(1))
    ours, theirs = start.clone(), start.clone()
    optimizers = [
        Muon([{"params": [ours], "lr": 0.1}], 0.5, bfloat16=bfloat16),
        torch.optim.Muon([theirs], 0.1, 0.5, adjust_lr_fn="match_rms_adamw"),
    ]
    for gradient in gradients:
        ours.grad, theirs.grad = gradient.clone(), gradient.clone()
        for optimizer in optimizers:
            optimizer.step()
    torch.testing.assert_close(ours, theirs, atol=0.005, rtol=0)
