"""What training minimises."""

import torch
import torch.nn.functional as F
from torch import Tensor

from standout.network.heads import TYPICAL_SIDE, VOTING
from training.targets import HEAD_SPREAD


def edge_weights(masks: Tensor) -> Tensor:
    """Return 1 far from an edge, and up to 6 where a pixel differs from those around it."""
    around = F.avg_pool2d(F.avg_pool2d(masks, 4), 7, 1, 3, count_include_pad=False)
    return 1 + 5 * (F.interpolate(around, masks.shape[2:], mode="bilinear") - masks).abs()


def mask_loss(logits: Tensor, masks: Tensor) -> Tensor:
    """Return the cross-entropy plus one minus the IoU, both weighted towards the edges."""
    weights, pixels = edge_weights(masks), (1, 2, 3)
    entropy = F.binary_cross_entropy_with_logits(logits, masks, weights, reduction="none")
    weighted = weights * logits.sigmoid()
    both = (weighted * masks).sum(pixels)
    either = (weighted + weights * masks).sum(pixels) - both
    return (entropy.sum(pixels) / weights.sum(pixels) + 1 - (both + 1) / (either + 1)).mean()


def head_loss(found: Tensor, targets: Tensor) -> Tensor:
    """Return the scores' quality focal loss (Li et al. 2020) plus the boxes' absolute error.

    Each head has the same weight in the errors on it, however few cells it covers.
    """
    scores, boxes, weights, known = targets.split([1, 4, 1, 1], 1)
    logits, cells = found[:, :1], (1, 2, 3)
    entropy = F.binary_cross_entropy_with_logits(logits, scores, reduction="none")
    focal = entropy * (logits.sigmoid() - scores) ** 2
    everywhere = 3 * (known * focal).sum(cells) / (scores.sum(cells) + 8)
    on_heads = (weights * (4 * focal + (found[:, 1:] - boxes).abs().sum(1, True))).sum(cells)
    return (everywhere + on_heads / weights.sum(cells).clamp(min=1).sqrt()).mean()


def taught_heads(found: Tensor) -> Tensor:
    """Return the targets of `head_loss` that a teacher's own votes stand for."""
    scores = found[:, :1].sigmoid()
    cells = 2 * torch.pi * (HEAD_SPREAD * TYPICAL_SIDE) ** 2 * found[:, 3:].sum(1, True).exp()
    weights = scores * (scores > VOTING) / cells.clamp(min=2)
    return torch.cat([scores, found[:, 1:], weights, torch.ones_like(scores)], 1)


def imitation_loss(logits: Tensor, features: Tensor, taught: Tensor, tokens: Tensor) -> Tensor:
    """Return how far a student's map and features lie from its teacher's map and tokens."""
    entropy = F.binary_cross_entropy_with_logits(logits, taught.sigmoid())
    return 0.5 * entropy + 2 * (1 - F.cosine_similarity(features, tokens)).mean()
