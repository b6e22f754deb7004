"""Context contrast at every scale: an object is a region with a strong outline all around it."""

import numpy as np

from standout.arrays import Floats
from standout.vision.contacts import Contacts, border_lengths
from standout.vision.hierarchy import merge_weakest
from standout.vision.regions import Regions


def enclosure(regions: Regions, outlines: Contacts, border_penalty: float) -> Floats:
    """Return each region's sum, over the unions that hold it, of how object-like they are.

    A union scores its contrast with its neighbours, times its area, times how much it grows at
    its next merge. That falls exponentially with the share of its outline on the picture's border.
    """
    tree = merge_weakest(outlines, regions.count)
    areas, on_border = tree.totals(regions.areas), tree.totals(border_lengths(regions))
    openness = on_border / (on_border + tree.outlines)
    growth = np.log(areas[tree.parents] / areas)
    return tree.inherited(tree.strengths * areas * growth * np.exp(-border_penalty * openness))
