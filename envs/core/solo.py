"""One game at a time. Making small arrays costs more than playing, so all are made once."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .config import Config
from .engine import Task
from .game import NO_WINNER
from .games import Games, Sight
from .records import Bools, Floats, Ints, Records, dtype_of


class _Seats:
    """Buffers for looking through the eyes of a fixed number of agents."""

    def __init__(self, games: Games, count: int) -> None:
        self.agents = np.zeros((1, count), np.int64)
        features, masks, active = games.empty_sight(self.agents)
        as_records = features.view(dtype_of(games.config.mission.observation))
        self.arguments = self.agents, features, as_records, masks, active
        self.sight = Sight(features[0], masks[0], active[0])


class _Desk(NamedTuple):
    raw: np.ndarray[tuple[int], np.dtype[np.uint8]]
    game_id: Ints
    over: Bools
    winner: Ints
    start: Ints
    step: Ints
    agents: Ints
    actions: Ints
    totals: Floats
    seats: dict[int, _Seats]


class SoloGame(Games):
    _REBUILT = (*Games._REBUILT, "_desk")

    def __init__(self, config: Config, recording: bool) -> None:
        super().__init__(config, 1, recording=recording)

    @cached_property
    def _desk(self) -> _Desk:
        records: Records = self.records
        shape = 1, len(self.config.cast.names)
        return _Desk(
            raw=records.view(np.uint8),
            game_id=records["game_id"],
            over=records["over"],
            winner=records["winner"],
            start=np.array([Task.START], np.int64),
            step=np.array([Task.STEP], np.int64),
            agents=np.zeros(shape, np.int64),
            actions=np.zeros(shape, np.int64),
            totals=np.zeros(shape, np.float32),
            seats={},
        )

    @property
    def over(self) -> bool:
        return bool(self._desk.over[0])

    def outcome_of(self, side: int) -> int:
        winner = self._desk.winner[0]
        return 0 if not self.over or winner == NO_WINNER else 1 if winner == side else -1

    def begin(self, game_id: int) -> None:
        desk = self._desk
        desk.raw.fill(0)
        desk.game_id[0] = game_id
        self.events = []
        self.play(desk.start, desk.agents, desk.actions)

    def step(self, chosen: dict[int, int], shaped: bool) -> list[float]:
        """Play the action of each deciding agent, and give every agent's total reward."""
        desk = self._desk
        desk.agents.fill(-1)
        for agent, action in chosen.items():
            desk.agents[0, agent], desk.actions[0, agent] = agent, action
        self.events = []
        self.play(desk.step, desk.agents, desk.actions)
        self.engine.score(self.config.record, shaped, self.records, desk.totals)
        totals: list[float] = desk.totals.tolist()[0]
        return totals

    def glance(self, agents: list[int]) -> Sight:
        """What some agents see, in buffers that the next glance of that size overwrites."""
        known = self._desk.seats
        seats = known.get(len(agents)) or known.setdefault(len(agents), _Seats(self, len(agents)))
        seats.agents[0] = agents
        self.engine.look(self.config.record, self.records, *seats.arguments)
        return seats.sight
