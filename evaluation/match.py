"""One agent playing a fixed list of games to their ends."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..agents.loading import identity, make_agent
from ..envs.engine.batch import Batch
from ..envs.engine.config import Config
from ..envs.engine.opponents import build_batch
from ..envs.engine.options import BatchOptions
from ..envs.engine.view import Agent, AgentChoice
from ..envs.kit.errors import whole_number
from ..envs.kit.records import Bools, record_at
from ..storage.replays import Player
from ..storage.runs import Score
from .entrant import Seated
from .replays.recording import MatchRecorder, Seat

MAX_GAMES = 10_000_000
_GAMES_AT_ONCE = 2048

Columns = dict[str, NDArray[Any]]


class Match:
    """Games 0 to `games` - 1 of a seed. All are finished, so short ones are not favoured.

    With both sides, the first half of the games are played on the mission's first side.
    """

    def __init__(
        self, config: Config, agent: AgentChoice, games: int, seed: int, options: BatchOptions
    ) -> None:
        games = whole_number("games", games, 1, MAX_GAMES)
        self._games = config.mission.games_by_side(str(options.side), games)
        self._games_of = seed, options.stream
        # Equal rounds, since an agent with memory counts on a steady number of rows.
        most = max(self._games.values())
        rows = math.ceil(most / math.ceil(most / _GAMES_AT_ONCE))
        self._seats: list[tuple[Batch, Agent]] = []
        for side in self._games:
            batch = build_batch(config, rows, seed, replace(options, side=side, restart=False))
            player = make_agent(agent, batch.spec, options.device)
            batch.observe_for(player)
            self._seats.append((batch, player))
        self.agent, self.opponent = self._seats[0][1], self._seats[0][0].opponent

    def play(
        self,
        on_progress: Callable[[int], None] = lambda games: None,
        reel: MatchRecorder | None = None,
    ) -> Columns:
        """A value for each game: side, id, outcome, illegal actions and the mission's report."""
        rounds, done = [], 0
        for (batch, agent), stop in zip(self._seats, accumulate(self._games.values()), strict=True):
            while done < stop:
                columns, wanted = _play_round(batch, agent, done), min(batch.num_games, stop - done)
                rounds.append({key: column[:wanted] for key, column in columns.items()})
                if reel and not reel.full:
                    seats = _seats_of(batch, agent, reel)
                    reel.keep(batch.games, wanted, *self._games_of, str(batch.spec.side), seats)
                done += wanted
                on_progress(done)
        return joined(rounds)


def _seats_of(batch: Batch, agent: Agent, reel: MatchRecorder) -> dict[str, Seat]:
    mission, side = batch.spec.config.mission, str(batch.spec.side)

    def seat(label: str, player: Agent | None) -> Seat:
        player = player.agent if isinstance(player, Seated) else player
        return Seat(Player(agent=label, **identity(player, mission)), player)

    return {
        side: seat(reel.agent, agent),
        mission.other_side(side): seat(reel.opponent, batch.opponent),
    }


def _play_round(batch: Batch, agent: Agent, first_game: int) -> Columns:
    config, side = batch.spec.config, str(batch.spec.side)
    outcome, illegal, finished = np.zeros((3, batch.num_games), np.int64)
    view = batch.reset(first_game=first_game)
    while not finished.all():
        view = batch.step(agent.act(view))
        outcome += view.outcome[:, config.mission.sides.index(side)]
        illegal += view.illegal_actions.sum(axis=1)
        finished += view.terminated
    return {
        "side": np.full(batch.num_games, side),
        "game_id": view.game_id,
        "outcome": outcome,
        **config.mission.report(batch.games.records, record_at(config.record)),
        "illegal_actions": illegal,
        "opponent_illegal_actions": batch.opponent_illegal_actions.copy(),
    }


def joined(parts: list[Columns]) -> Columns:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def _rows(columns: Columns, wanted: Bools) -> Columns:
    return {key: column[wanted] for key, column in columns.items()}


def by_side(columns: Columns) -> dict[str, Columns]:
    sides = columns["side"]
    return {side: _rows(columns, sides == side) for side in dict.fromkeys(sides.tolist())}


def scores_of(columns: Columns) -> dict[str, Score]:
    outcomes = {side: part["outcome"] for side, part in by_side(columns).items()}
    return {side: Score(games=len(o), wins=int((o > 0).sum())) for side, o in outcomes.items()}


def by_starter(columns: Columns) -> dict[str, Columns]:
    """The games that the agent started, and the others. Empty if the mission fixes who starts."""
    if "starter" not in columns:
        return {}
    started = columns["starter"] == columns["side"]
    parts = {"agent": started, "opponent": ~started}
    return {who: _rows(columns, wanted) for who, wanted in parts.items() if wanted.any()}
