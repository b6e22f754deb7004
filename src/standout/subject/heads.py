"""Which of the heads in a picture matter to a crop, and how much."""

from typing import NamedTuple

import numpy as np

from standout.arrays import Floats, Mask, Size
from standout.box import Box
from standout.subject.objects import Subject
from standout.vision.scaling import size_of

OWN = 0.3  # The share of a head's box that the subject covers, if the head is its own.
FAINT, SURE = 0.2, 0.8  # The scores at which a head starts to be trusted, and is in full.
_LEAST_TRUST = 0.01
MINOR, MAIN = 0.3, 0.7  # A head counts from this share of the tallest's height, and then in full.
SMALL_OBJECT = 0.5  # The head of an object with less than this share of the largest counts less.
COMPANY = 0.15  # The most that all the heads which are not the subject's count together.
LIKELY_HEAD = 0.3  # Stands in for the height of a subject's head, in roots of its area.
CROWN_REACH = 0.5  # How far from the top of its box a head may end, in its heights.
LOYALTY = 1.5  # The factor for a head that the previous frame's window showed.


class Heads(NamedTuple):
    """The heads that count."""

    boxes: Floats
    """Rows of left, top, right and bottom in the photo."""
    weights: Floats
    """About 1 for the subject's tallest head."""
    own: Mask
    """Whether each is part of the subject."""


def heads_that_count(subject: Subject, shown: Box | None = None) -> Heads:
    """Weigh the heads by their scores, by their size and by whether they are the subject's.

    The map often misses one of a group, so a head beside the subject counts too if it is about as
    large as the subject's own. Such heads never count enough to draw a window off the subject.
    """
    boxes = np.reshape(list(subject.heads), (-1, 4)).astype(float)
    heights = boxes[:, 3] - boxes[:, 1]
    inside = subject.saliency > subject.threshold
    owners = np.array([_owner(subject, head, inside) for head in subject.heads])
    trust = np.interp(list(subject.heads.values()), (FAINT, SURE), (_LEAST_TRUST, 1))
    trust *= trust / trust.max(initial=_LEAST_TRUST)  # Beside a sure head, a faint one is a hand.
    own = owners > 0
    area = sum(found.area for found in subject.objects) * np.prod(subject.photo_size)
    if own.any():
        tallest = (heights * trust)[own].max() / trust[own].max()
    else:
        tallest = max(heights.max(initial=0), LIKELY_HEAD * np.sqrt(area))
    weights = trust * np.interp(heights / tallest, (MINOR, MAIN, 1), (0, 0.8, 1))
    weights[own] *= np.minimum(owners[own] / SMALL_OBJECT, 1)
    weights[~own] *= COMPANY / max(weights[~own].sum(), 1)
    if shown:
        middles = (boxes[:, :2] + boxes[:, 2:]) / 2
        weights[((shown[:2] <= middles) & (middles < shown[2:])).all(axis=1)] *= LOYALTY
    counts = weights > 0
    scale = len(inside) / subject.photo_size[1]
    boxes[own & counts, 1] = [_crown(scale * box, inside) / scale for box in boxes[own & counts]]
    return Heads(boxes[counts], weights[counts], own[counts])


def is_own(head: Box, photo: Size, inside: Mask) -> bool:
    """Tell whether a head in a photo belongs to what a mask of any size marks."""
    return bool(inside[head.rescaled(photo, size_of(inside)).slices].mean() >= OWN)


def _crown(head: Floats, inside: Mask) -> float:
    """Return where a head ends in the mask, which knows hair and hats better than the box does.

    If the subject goes on upward, or starts far lower, the box has to do.
    """
    left, top, right, bottom = head
    reach, margin = CROWN_REACH * (bottom - top), 0.2 * (right - left)
    first = max(0, int(top - reach))
    near = inside[first : int(top + reach) + 1, int(left + margin) : int(right - margin) + 1]
    filled = near.sum(axis=1) > near.shape[1] / 4
    return first + int(filled.argmax()) if filled.any() and not (first and filled[0]) else top


def _owner(subject: Subject, head: Box, inside: Mask) -> float:
    """Return the area of the head's object over that of the largest; 0 if it has no object."""
    if not is_own(head, subject.photo_size, inside):
        return 0
    areas = [found.area for found in subject.objects if _meet(found.box, head)]
    return max(areas) / max(found.area for found in subject.objects) if areas else 0


def _meet(a: Box, b: Box) -> bool:
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom
