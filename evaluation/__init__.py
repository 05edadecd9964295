"""Comparing agents on fixed lists of games, and reporting the results."""

from .comparison import evaluate
from .datasets import Dataset, load_dataset, write_dataset
from .reports.writing import report
from .results import Evaluation
from .standings import Tournament
from .tournaments import tournament

__all__ = [
    "Dataset",
    "Evaluation",
    "Tournament",
    "evaluate",
    "load_dataset",
    "report",
    "tournament",
    "write_dataset",
]
