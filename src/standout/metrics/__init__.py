"""One map against one mask, by the conventions of PySODMetrics."""

from standout.metrics.confusion import Confusion, f_measure
from standout.metrics.inputs import as_mask
from standout.metrics.scoring import MEASURES, Score, score
from standout.metrics.structure import centroid

__all__ = ["MEASURES", "Confusion", "Score", "as_mask", "centroid", "f_measure", "score"]
