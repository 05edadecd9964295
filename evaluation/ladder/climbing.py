"""Letting one agent play every rung of a ladder."""

from collections.abc import Sequence
from functools import partial

from ...agents.loading import label_of, mission_for
from ...agents.rungs import rung_agent
from ...envs.engine.config import Config
from ...envs.engine.options import BatchOptions
from ...envs.engine.threads import thread_count
from ...envs.engine.view import AgentChoice
from ...envs.kit.errors import whole_number
from ...storage.ladders import Ladder, open_ladder
from ..cast import Cast
from ..columns import Columns, joined
from ..match import Leg, plan_legs, play_rounds
from ..progress import progress_bar
from ..signatures import sign, stored_config
from .rating import LadderRating

MAX_GAMES = 100_000
_FEWEST_GAMES = 4  # two on each side, for a variance


def rate(
    mission: str,
    agent: AgentChoice,
    *,
    side: str | None = None,
    games: int = 400,
    seed: int = 0,
    ladder: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
    progress: bool = False,
) -> LadderRating:
    """The agent plays `games` games against each rung, on the ladder's own scenario."""
    found = mission_for(mission, [agent])
    side = found.pick_side(side)
    chosen = open_ladder(found, ladder)
    games = whole_number("games", games, _FEWEST_GAMES, MAX_GAMES)
    seed = whole_number("seed", seed, 0)
    options = BatchOptions(stream="evaluation", threads=thread_count(threads), device=device)

    config = stored_config(chosen.stored)
    matches = plan_climb(config, chosen, agent, side, games, device)
    signature = sign(agent, [leg.agent for leg in matches[0]], found)
    played = play_climb(matches, label_of(agent), seed, options, progress)
    return LadderRating.of(config, chosen, seed, side, label_of(agent), signature, played)


def plan_climb(
    config: Config, ladder: Ladder, agent: AgentChoice, side: str, games: int, device: str
) -> list[list[Leg]]:
    """A match for each rung. One cast serves all, so no object meets the same games twice."""
    cast = Cast(device)
    numbers = range(1, ladder.height + 1)
    rungs = (partial(rung_agent, ladder, number, device=device) for number in numbers)
    return [plan_legs(config, agent, rung, side, games, cast) for rung in rungs]


def play_climb(
    matches: Sequence[list[Leg]], label: str, seed: int, options: BatchOptions, progress: bool
) -> list[Columns]:
    played = []
    with progress_bar(progress) as bar:
        task = bar.add_task(label, total=len(matches), note="")
        for number, legs in enumerate(matches, start=1):
            bar.update(task, note=f"rung {number} of {len(matches)}")
            guarded = [leg.guarded(f"the agent {label}", f"rung {number}") for leg in legs]
            played.append(joined(list(play_rounds(guarded, seed, options))))
            bar.advance(task)
    return played
