"""Building a batch whose opponent is named."""

from .batch import Batch
from .config import Config
from .options import BatchOptions


def build_batch(config: Config, num_games: int, seed: int | None, options: BatchOptions) -> Batch:
    return Batch(config, num_games, seed, options)
