"""One game at a time. Python costs more than the rules here, so every call is prepared once."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..kit.events import take_events
from ..kit.game import ANY_SIDE, NO_WINNER, Task
from ..kit.records import Floats, Mask, dtype_of
from .config import Config
from .games import Games


class ObservationBuffers(NamedTuple):
    """`look()` fills the buffers, a row for each of `agents`."""

    look: Callable[[], None]
    agents: memoryview
    rows: list[tuple[Floats, Mask]]  # features and mask
    masks: list[memoryview]
    active: memoryview


class BoundKernels:
    """A game's engine calls, bound to their buffers. Memoryviews index faster than arrays."""

    def __init__(self, games: "SoloGame") -> None:
        seating, engine, records = games.config.seating, games.engine, games.records
        scenario, count = games.config.record, len(seating.names)
        agents, actions = np.full((1, count), -1, np.int64), np.zeros((1, count), np.int64)
        start, step = np.array([[Task.START], [Task.STEP]], np.int64)
        totals = np.zeros((1, count), np.float32)
        self.agents, self.actions = agents[0].data, actions[0].data
        self.totals = totals[0].data
        self.over, self.winner = records["over"].data, records["winner"].data
        self.raw, self.game_id = records.view(np.uint8), records["game_id"].data
        self.start: Callable[[int], None] = lambda key: engine.play(
            scenario, games.log, key, records, start, agents, actions
        )
        self.step = partial(engine.play, scenario, games.log, 0, records, step, agents, actions)
        self.score = partial(engine.score, scenario, games.shaped, records, totals)
        self.everyone = _eyes(games, np.arange(count, dtype=np.int64)[None])
        self.one = _eyes(games, np.zeros((1, 1), np.int64))
        seated = np.zeros((1, seating.seats[ANY_SIDE]), np.int64)
        self.seats = _eyes(games, seated)
        self.fill_seats = partial(engine.seat, scenario, ANY_SIDE, records, seated)


def _eyes(games: Games, agents: np.ndarray) -> ObservationBuffers:
    features, masks, active = games.empty_sight(agents)
    as_records = features.view(dtype_of(games.config.mission.observation))
    arguments = games.records, games.rows, agents, features, as_records, masks, active
    return ObservationBuffers(
        look=partial(games.engine.look, games.config.record, *arguments),
        agents=agents[0].data,
        rows=list(zip(features[0], masks[0], strict=True)),
        masks=[mask.data for mask in masks[0]],
        active=active[0].data,
    )


class SoloGame(Games):
    _REBUILT = (*Games._REBUILT, "desk")

    def __init__(self, config: Config, shaped: bool, recording: bool) -> None:
        super().__init__(config, 1, recording=recording)
        self.shaped = shaped

    @cached_property
    def desk(self) -> BoundKernels:
        desk = BoundKernels(self)
        if self.changes:  # a copy of a game in progress
            desk.fill_seats()
            desk.seats.look()
            desk.everyone.look()
        return desk

    def begin(self, game_id: int) -> None:
        desk = self.desk
        desk.raw.fill(0)
        desk.game_id[0] = game_id
        desk.start(self.key)
        self.changes += 1
        if self.recording:
            self.events = take_events(self.log)

    def step(self, chosen: dict[int, int]) -> list[float] | None:
        """Play each deciding agent's action. Gives the total rewards, if they can have changed."""
        desk = self.desk
        for agent, action in chosen.items():
            desk.agents[agent], desk.actions[agent] = agent, action
        desk.step()
        for agent in chosen:
            desk.agents[agent] = -1
        if self.recording:
            self.events = take_events(self.log)
        if not (self.shaped or desk.over[0]):
            return None
        desk.score()
        totals: list[float] = desk.totals.tolist()
        return totals

    def outcome_of(self, side: int) -> int:
        winner = self.desk.winner[0]
        return 0 if winner == NO_WINNER else 1 if winner == side else -1
