"""Large pictures whose alpha is known: one photo's object over another photo's background."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from standout.arrays import Array, Floats, RGBImage
from standout.vision.scaling import scaled, size_of

ZOOM = 5
EDGE_BAND = 10  # Pixels to each side of the true outline.


def composites(
    photos: Sequence[RGBImage], masks: Sequence[Array]
) -> Iterator[tuple[RGBImage, Floats]]:
    """Yield each composite with its alpha."""
    rng = np.random.default_rng(0)
    corners = [
        photo[: len(photo) // 3, : photo.shape[1] // 3]
        for photo, mask in zip(photos, masks, strict=True)
        if not mask[: len(photo) // 3, : photo.shape[1] // 3].any()
    ]
    for index, (photo, mask) in enumerate(zip(photos, masks, strict=True)):
        size = scaled(size_of(photo), ZOOM)
        outline = cv2.resize(cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 0.8), size)
        # The outline is drawn a little inside the object, clear of its old background.
        alpha = cv2.GaussianBlur((outline > 0.8).astype(np.float32), (0, 0), rng.uniform(0.6, 2))
        front, back = (
            cv2.resize(layer, size, interpolation=cv2.INTER_CUBIC).astype(np.float32)
            for layer in (photo, corners[(index + 7) % len(corners)])
        )
        grain = 2 * rng.standard_normal((*alpha.shape, 1), np.float32)
        mixed = back + alpha[..., None] * (front - back) + grain
        yield mixed.clip(0, 255).round().astype(np.uint8), alpha


def near_edges(alpha: Floats) -> Array:
    """Return which pixels lie near the outline."""
    square = np.ones((2 * EDGE_BAND + 1,) * 2, np.uint8)
    return cv2.morphologyEx((alpha > 0.5).view(np.uint8), cv2.MORPH_GRADIENT, square) > 0
