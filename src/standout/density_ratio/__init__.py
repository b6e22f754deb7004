"""Relative density ratios, estimated directly (RuLSIF). Nothing here knows of images."""

from standout.density_ratio.estimator import NotFittedError, RuLSIF
from standout.density_ratio.histograms import HistogramRatio

__all__ = ["HistogramRatio", "NotFittedError", "RuLSIF"]
