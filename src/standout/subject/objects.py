"""What a map says of the subject: where it ends, what it consists of, and how sure that is."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from standout.arrays import Floats, Mask, SaliencyMap, Size
from standout.subject.box import Box
from standout.vision.scaling import size_of

MAX_OBJECTS = 100
_SPECK = 0.02  # A part with less than this share of the largest part's area is no object.
_DOUBT_COST = 20


@dataclass(frozen=True)
class Object:
    """One connected part of the mask."""

    box: Box
    area: float
    """Its share of the photo."""
    score: float
    """Its mean saliency, lowered if it is smaller than the largest object; from 0 to 1."""


def mask_threshold(saliency: SaliencyMap) -> float:
    """Return the level above which a pixel belongs to the subject.

    That is 0.5 for a decided map, and for one that never reaches 0.5 and so has no subject.
    A dim map is cut lower: halfway between the means of the two classes that Otsu's rule finds.
    """
    levels = cv2.convertScaleAbs(saliency, alpha=255)
    _, upper = cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)
    if saliency.max() <= 0.5 or upper.all():
        return 0.5
    return min(0.5, (cv2.mean(saliency, upper)[0] + cv2.mean(saliency, 1 - upper)[0]) / 2)


class Subject:
    """The analysis of a map that has the photo's shape, at a small size."""

    def __init__(self, saliency: SaliencyMap, photo_size: Size) -> None:
        self.saliency, self.photo_size = saliency, photo_size
        self.threshold = mask_threshold(saliency)
        self.mask: Mask = saliency > self.threshold

    @cached_property
    def _parts(self) -> list[tuple[Object, Box, Floats]]:
        """Each object with its box in the map, and its own saliency within that box."""
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self.mask.view(np.uint8))
        areas = stats[1:, cv2.CC_STAT_AREA]
        parts = []
        for index in np.argsort(-areas, kind="stable")[:MAX_OBJECTS]:
            if (relative_area := areas[index] / areas.max()) < _SPECK:
                break
            left, top, width, height, area = stats[index + 1].tolist()
            box = Box(left, top, left + width, top + height)
            window = np.s_[box.top : box.bottom, box.left : box.right]
            own = self.saliency[window] * (labels[window] == index + 1)
            score = float(own.sum(dtype=float) / area * relative_area**0.25)
            in_photo = box.rescaled(size_of(labels), self.photo_size)
            parts.append((Object(in_photo, area / labels.size, score), box, own))
        return sorted(parts, key=lambda part: -part[0].score)

    @property
    def objects(self) -> list[Object]:
        """The objects, most salient first."""
        return [found for found, _, _ in self._parts]

    def profiles(self, axis: int) -> Floats:
        """Return each object's saliency summed for each column (axis 0) or row (axis 1)."""
        profiles = np.zeros((len(self._parts), size_of(self.mask)[axis]))
        for profile, (_, box, own) in zip(profiles, self._parts, strict=True):
            profile[box[axis] : box[axis + 2]] = own.sum(axis=axis)
        return profiles

    @property
    def focal_point(self) -> tuple[float, float]:
        """The first object's centre of mass, in 0..1; the middle if there is no object."""
        if not self._parts:
            return 0.5, 0.5
        x, y = (
            float(np.average(np.arange(len(mass)) + 0.5, weights=mass) / len(mass))
            for mass in (self.profiles(0)[0], self.profiles(1)[0])
        )
        return x, y

    @property
    def confidence(self) -> float:
        """How strong the subject is and how little of the map is undecided, from 0 to 1."""
        if not self.mask.any():
            return 0.0
        doubt = (self.saliency * (1 - self.saliency)).mean()
        return float(self.saliency[self.mask].mean() * np.exp(-_DOUBT_COST * doubt))
