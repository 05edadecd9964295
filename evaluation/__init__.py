"""Comparing agents on one fixed list of games."""

from .comparison import evaluate
from .results import Evaluation

__all__ = ["Evaluation", "evaluate"]
