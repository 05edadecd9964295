"""One agent playing a fixed list of games to their ends."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..agents.loading import make_agent
from ..envs.core.batch import Batch, BatchOptions
from ..envs.core.config import Config
from ..envs.core.errors import whole_number
from ..envs.core.records import record_at
from ..envs.core.view import AgentChoice

MAX_GAMES = 10_000_000
_GAMES_AT_ONCE = 2048

Columns = dict[str, NDArray[Any]]


class Match:
    """Games 0 to `games` - 1 of a seed. All are finished, so short ones are not favoured."""

    def __init__(
        self, config: Config, agent: AgentChoice, games: int, seed: int, options: BatchOptions
    ) -> None:
        self.games = whole_number("games", games, 1, MAX_GAMES)
        # Equal rounds, since an agent with memory counts on a steady number of rows.
        rows = math.ceil(games / math.ceil(games / _GAMES_AT_ONCE))
        self.batch = Batch(config, rows, seed, replace(options, restart=False))
        self.agent = make_agent(agent, self.batch.spec, options.device)

    def play(self, on_progress: Callable[[int], None] = lambda games: None) -> Columns:
        """A value for each game: its id, outcome, illegal actions, and the mission's report."""
        rounds = []
        for first_game in range(0, self.games, self.batch.num_games):
            rounds.append(self._play_round(first_game))
            on_progress(min(first_game + self.batch.num_games, self.games))
        return {key: np.concatenate([r[key] for r in rounds])[: self.games] for key in rounds[0]}

    def _play_round(self, first_game: int) -> Columns:
        batch, config = self.batch, self.batch.spec.config
        side = config.mission.sides.index(str(batch.spec.side))
        outcome, illegal, finished = np.zeros((3, batch.num_games), np.int64)
        view = batch.reset(first_game=first_game)
        while not finished.all():
            view = batch.step(self.agent.act(view))
            outcome += view.outcome[:, side]
            illegal += view.illegal_actions.sum(axis=1)
            finished += view.terminated
        return {
            "game_id": view.game_id,
            "outcome": outcome,
            **config.mission.report(batch.games.records, record_at(config.record)),
            "illegal_actions": illegal,
            "opponent_illegal_actions": batch.opponent_illegal_actions.copy(),
        }
