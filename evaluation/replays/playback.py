"""One game, stepped from outside, with its events."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...envs.engine.config import Config
from ...envs.engine.solo import SoloGame
from ...envs.engine.view import View, make_view
from ...envs.kit.errors import UsageError
from ...envs.kit.records import Mask, Records, copy_records, record_at


class Playback:
    def __init__(self, config: Config, seed: int, stream: str, game_id: int) -> None:
        self.config, self.scenario = config, record_at(config.record)
        self.games = SoloGame(config, shaped=False, recording=True)
        self.games.seed(seed, stream)
        self.games.begin(game_id)
        self._events, self._desk = self.games.events, self.games.desk

    @property
    def game(self) -> Any:
        return record_at(self.games.records)

    @property
    def over(self) -> bool:
        return bool(self._desk.over[0])

    @property
    def mover(self) -> int:
        return int(self.games.records["mover"][0])

    def view(self, first: bool = False, features: bool = True) -> View:
        """What the side that must decide is given."""
        games, agents = self.games, self.games.seat(self.mover)
        sight = games.look(agents, games.empty_sight(agents, features))
        return make_view(games, self.mover, games.rows, agents, sight, np.array([first]))

    def step(self, actions: Sequence[int]) -> None:
        """An action for each agent that must decide, in order."""
        masks = self.masks()
        if len(actions) != len(masks) or not masks:
            raise UsageError(f"{len(masks)} agents must decide, not {len(actions)}")
        for action, mask in zip(actions, masks.values(), strict=True):
            if not (0 <= action < len(mask) and mask[action]):
                raise UsageError(f"action {action} is not legal")
        self.games.step(dict(zip(masks, actions, strict=True)))
        self.games.changes += 1
        self._events += self.games.events

    def masks(self) -> dict[int, Mask]:
        """Of each agent that must decide."""
        games, agents = self.games, self.games.seat(self.mover)
        _, masks, active = games.look(agents, games.empty_sight(agents, features=False))
        return dict(zip(agents[active].tolist(), masks[active], strict=True))

    def news(self) -> list[str]:
        """What has happened since it was last asked, in words. None of it is secret."""
        events, self._events = self._events, []
        return [self.config.mission.narrate(self.scenario, event) for event in events]

    def snapshot(self) -> Records:
        return copy_records(self.games.records, self.games.rows)

    def restore(self, snapshot: Records) -> None:
        self.games.records.view(np.uint8)[:] = snapshot.view(np.uint8)
        self._events = []
        self.games.changes += 1
