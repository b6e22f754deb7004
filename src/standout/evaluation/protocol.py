"""The choices that decide what a figure means."""

from dataclasses import dataclass
from typing import Annotated

from standout.evaluation.dataset import OFF_CENTRE, SMALL
from standout.parameters import Between, Parameters


@dataclass(frozen=True, kw_only=True)
class Protocol(Parameters):
    """Which photos are scored, and how."""

    small: bool = False
    """Only photos whose object covers under 20% of the picture."""
    off_centre: bool = False
    """Only photos whose object's centroid is more than 0.15 from the middle."""
    limit: Annotated[int, Between(1, 1e9)] | None = None
    """An even sample of this many photos."""
    noise: Annotated[float, Between(0, 255)] = 0
    """The standard deviation of Gaussian noise added to the photos, in levels of 255."""
    seed: Annotated[int, Between(0, 2**32)] = 0
    beta2: Annotated[float, Between(1e-3, 1e3)] = 0.3
    threshold: Annotated[float, Between(0, 1)] = 0.5
    stretch: bool = True
    resize_maps: bool = False
    """Resize a saved map to its mask's size, where otherwise that is reported as a problem."""
    quick: bool = False
    """Leave out the S-measure and the weighted F."""

    def __str__(self) -> str:
        sentences = {
            f"Only objects that cover under {SMALL:.0%} of the photo.": self.small,
            f"Only objects centred over {OFF_CENTRE} from the middle.": self.off_centre,
            f"An even sample of at most {self.limit} photos.": self.limit,
            f"Gaussian noise of {self.noise:g} levels, seed {self.seed}.": self.noise,
            "Saved maps are resized to their masks.": self.resize_maps,
            f"8-bit maps, {'each stretched to 0..1' if self.stretch else 'not stretched'}; "
            f"beta^2 = {self.beta2:g} (1 in weighted F).": True,
            "Max F is the maximum over 256 thresholds of the mean per-photo F; max F of means "
            "takes F of the mean precision and recall instead.": True,
            "The adaptive threshold is twice a map's mean, and the fixed one "
            f"{self.threshold:g}. AUC is the mean of per-photo areas.": True,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)
