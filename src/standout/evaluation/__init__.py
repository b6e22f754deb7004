"""Scoring methods and saved maps on a dataset; tables, plots and reports."""

from standout.evaluation.dataset import Dataset, Pair, open_dataset
from standout.evaluation.protocol import Protocol
from standout.evaluation.results import Evaluation, Scores
from standout.evaluation.run import evaluate

__all__ = ["Dataset", "Evaluation", "Pair", "Protocol", "Scores", "evaluate", "open_dataset"]
