"""The cues of both papers on one set of superpixels, joined in two passes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from standout.arrays import Floats, RGBImage, SaliencyMap
from standout.cues.appearance import Patches, appearance, measure, outlines, uprightness
from standout.cues.centres import nearness
from standout.cues.distribution import density_ratio, look_alikes, spread
from standout.cues.enclosure import enclosure
from standout.parameters import Between, Parameters, WorkingSize
from standout.vision.colour import rgb_to_lab
from standout.vision.contacts import Contacts, border_lengths
from standout.vision.drawn_frames import WHOLE, Window, inside_frame, restore_frame
from standout.vision.regions import Regions
from standout.vision.scaling import stretch
from standout.vision.smoothing import graph_smoother, snap_to_edges

Weight = Annotated[float, Between(0, 100)]
Share = Annotated[float, Between(0, 1)]

_BETA = 0.1  # As in Yamanaka et al.
_OPEN_OUTLINE = 12  # How fast enclosure falls with the share of an outline on the border.
_WIDE_SPREAD = 0.09  # The spread at which compactness has fallen to 1 / e.
_STRONG_OUTLINE = 0.22  # The strength at which smoothing across an outline has done so.
_CUT_SLOPE, _MEAN_SHARE = 8, 0.85  # How sharp the cut is, and how far it follows the mean.
_FINAL_SLOPE, _EVEN_ODDS = 8, 0.4  # With these the map reads as a probability.


@dataclass(frozen=True)
class FusionStages:
    """Every step, as one value a superpixel; `superpixels.paint(values)` makes it a picture."""

    window: Window
    """The rows and columns inside the picture's frame; the superpixels cover only these."""
    superpixels: Regions
    cues: dict[str, Floats]
    """Each cue in use, before its weight, under the name of that weight."""
    first_pass: Floats
    second_pass: Floats
    map: SaliencyMap


@dataclass(frozen=True, kw_only=True)
class Fusion(Parameters):
    """Salient regions are enclosed, compact and unlike the border. A cue of weight 0 is not run."""

    working_size: WorkingSize = 400
    region_size: WorkingSize = 200
    """The long side at which the picture is segmented."""
    superpixels: Annotated[int, Between(4, 1000)] = 200
    remove_frame: bool = True
    texture: Weight = 0.7
    """How much texture counts, beside colour, in telling regions apart."""
    sigma: Annotated[float, Between(0.01, 10)] = 0.17
    """How near two regions look if they are alike; a typical pair is 1 apart."""
    enclosure: Weight = 1
    border_ratio: Weight = 1.25
    compactness: Weight = 2
    centre_bias: Share = 0.3
    """At 0 a compact look counts the same anywhere; at 1 it must be in the middle."""
    uprightness: Weight = 0.5
    location: Weight = 4
    cut: Share = 0.3
    """How far above the picture's usual evidence an object begins; higher gives tighter maps."""
    smoothing: Weight = 12
    snap: Annotated[int, Between(0, 50)] = 3
    """How far, at `region_size`, a pixel looks for a region of its own colour."""

    def __call__(self, image: RGBImage) -> SaliencyMap:
        return self.stages(image).map

    def stages(self, image: RGBImage) -> FusionStages:
        """Run both passes and keep every step."""
        window = inside_frame(image) if self.remove_frame else WHOLE
        lab = rgb_to_lab(image[window])
        patches = measure(lab, self.region_size, self.superpixels)
        regions, features = patches.regions, appearance(patches, self.texture)
        contacts = outlines(patches.contacts, features)
        alike = look_alikes(features, patches.shares, self.sigma)
        smooth = graph_smoother(contacts, self._ties(regions, contacts), regions.count)

        cues = self._first_cues(patches, contacts, alike)
        first = stretch(smooth(self._decide(cues, patches.shares)))
        cues |= self._second_cues(patches, alike, first)
        second = stretch(smooth(self._decide(cues, patches.shares)))

        pixels = snap_to_edges(lab, regions, patches.colours, second, self.snap)
        saliency = stretch(_logistic(_FINAL_SLOPE * (pixels - _EVEN_ODDS)))
        saliency = restore_frame(saliency, window, image)
        return FusionStages(window, regions, cues, first, second, saliency)

    def _first_cues(self, patches: Patches, contacts: Contacts, alike: Floats) -> dict[str, Floats]:
        regions, cues = patches.regions, {}
        if self.enclosure:
            cues["enclosure"] = _peak_one(enclosure(regions, contacts, _OPEN_OUTLINE))
        if self.border_ratio:
            ratio = density_ratio(alike, patches.shares, border_lengths(regions), _BETA)
            cues["border_ratio"] = _peak_one(ratio)
        if self.compactness:
            spreads = spread(alike, patches.positions, self.centre_bias)
            cues["compactness"] = _peak_one(np.exp(-spreads / _WIDE_SPREAD))
        if self.uprightness:
            cues["uprightness"] = uprightness(patches)
        return cues

    def _second_cues(self, patches: Patches, alike: Floats, found: Floats) -> dict[str, Floats]:
        return {"location": _peak_one(nearness(patches, found, alike))} if self.location else {}

    def _decide(self, cues: dict[str, Floats], shares: Floats) -> Floats:
        """Return a soft cut of the cues' weighted sum."""
        terms = (getattr(self, name) * cue for name, cue in cues.items())
        evidence = stretch(sum(terms, np.zeros_like(shares)))
        return _logistic(_CUT_SLOPE * (evidence - _MEAN_SHARE * (evidence @ shares) - self.cut))

    def _ties(self, regions: Regions, contacts: Contacts) -> Floats:
        """Return how strongly smoothing holds neighbours together."""
        lengths = contacts.lengths / np.sqrt(regions.areas.mean())
        return self.smoothing * lengths * np.exp(-contacts.strengths / _STRONG_OUTLINE)


def _logistic(values: Floats) -> Floats:
    return 1 / (1 + np.exp(-values))


def _peak_one(values: Floats) -> Floats:
    return values / max(float(values.max()), 1e-12)
