"""Rating the rungs of a new ladder, by playing each against each of the other side's."""

from functools import partial
from itertools import product

import numpy as np

from ...agents.rungs import rung_agent
from ...envs.engine.options import BatchOptions
from ...storage.ladders import SCRIPT_ELO, Ladder, Rung, StoredLadder
from ..ratings import Rating, rate
from ..signatures import stored_config
from .climbing import plan_climb, play_climb
from .rating import scores_in


def calibrated(draft: Ladder) -> StoredLadder:
    """Each side's rungs are sorted by their ratings. Each side needs a plain `scripted`.

    The games are validation games, so no agent is rated on them.
    """
    stored = draft.stored
    config = stored_config(stored)
    first, second = config.mission.sides
    options = BatchOptions(stream="validation")
    height = draft.height
    scores = []
    for number in range(1, height + 1):
        rung = partial(rung_agent, draft, number)
        matches = plan_climb(config, draft, rung, first, stored.games, "cpu")
        played = play_climb(matches, f"rung {number}", stored.seed, options, progress=False)
        scores += [scores_in(columns) for columns in played]

    pairs = list(product(range(height), range(height, 2 * height)))
    ratings = rate(pairs, np.stack(scores), groups=[0] * height + [1] * height)
    first_rungs, first_shift = _anchored(stored.rungs[first], ratings.players[:height])
    second_rungs, second_shift = _anchored(stored.rungs[second], ratings.players[height:])
    offset = round(ratings.offset.elo - first_shift + second_shift, 1)
    rungs = {first: first_rungs, second: second_rungs}
    return stored.model_copy(update={"offset_elo": offset, "rungs": rungs})


def _anchored(rungs: list[Rung], ratings: list[Rating]) -> tuple[list[Rung], float]:
    """With `scripted` at its fixed rating, and what was added to all for that."""
    script = [(rung.player, rung.noise) for rung in rungs].index(("scripted", 0.0))
    shift = SCRIPT_ELO - ratings[script].elo
    rated = [
        rung.model_copy(update={"elo": round(rating.elo + shift, 1)})
        for rung, rating in zip(rungs, ratings, strict=True)
    ]
    return sorted(rated, key=lambda rung: rung.elo), shift
