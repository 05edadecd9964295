"""Comparing agents on fixed lists of games, and reporting the results."""

from .checking.running import Checkup, check_mission
from .comparison import evaluate
from .datasets.reading import Dataset, load_dataset
from .datasets.writing import write_dataset
from .ladder.climbing import rate
from .ladder.rating import LadderRating
from .replays.replay import Replay, load_replay
from .reports.writing import report
from .results import Evaluation
from .standings import Tournament
from .tournaments import tournament

__all__ = [
    "Checkup",
    "Dataset",
    "Evaluation",
    "LadderRating",
    "Replay",
    "Tournament",
    "check_mission",
    "evaluate",
    "load_dataset",
    "load_replay",
    "rate",
    "report",
    "tournament",
    "write_dataset",
]
