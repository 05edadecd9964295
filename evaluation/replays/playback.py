"""One game, stepped from outside, with its events."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...envs.engine.config import Config
from ...envs.engine.games import Games
from ...envs.engine.seeding import GameKey
from ...envs.engine.spec import Spec
from ...envs.engine.view import View, make_view
from ...envs.kit.errors import UsageError
from ...envs.kit.records import Mask
from ...envs.kit.snapshots import snapshot


class Playback:
    def __init__(self, config: Config, seed: int, stream: str, game_id: int) -> None:
        self.config = config
        self.scenario = snapshot(config.record)
        self.games = Games.started(config, GameKey(seed, stream).value, game_id)

    @property
    def game(self) -> Any:
        return snapshot(self.games.records)

    @property
    def over(self) -> bool:
        return bool(self.games.records["over"][0])

    @property
    def mover(self) -> int:
        return int(self.games.records["mover"][0])

    def view(self, first: bool = False, observation: str | None = None) -> View:
        """What the side that must decide is given."""
        games = self.games
        spec = Spec(self.config, self.config.mission.sides[self.mover], observation)
        agents = games.seat(self.mover)
        seen = games.observe(agents, spec.observer)
        return make_view(games, spec, games.rows, agents, seen, np.array([first]))

    def step(self, actions: Sequence[int]) -> None:
        """An action for each agent that must decide, in order."""
        masks = self.masks()
        if len(actions) != len(masks) or not masks:
            raise UsageError(f"{len(masks)} agents must decide, not {len(actions)}")
        for action, mask in zip(actions, masks.values(), strict=True):
            if not (0 <= action < len(mask) and mask[action]):
                raise UsageError(f"action {action} is not legal")
        self.games.play_choices(dict(zip(masks, actions, strict=True)))

    def masks(self) -> dict[int, Mask]:
        """Of each agent that must decide."""
        agents = self.games.seat(self.mover)
        _, masks, active = self.games.observe(agents)
        return dict(zip(agents[active].tolist(), masks[active], strict=True))

    def news(self) -> list[str]:
        """What has happened since it was last asked, in words. None of it is secret."""
        events = self.games.events
        self.games.events = []
        narrate = self.config.mission.narrate
        return [narrate(self.scenario, event) for event in events] if narrate else []

    def snapshot(self) -> Games:
        return self.games.take(self.games.rows)

    def restore(self, snapshot: Games) -> None:
        self.games = snapshot.take(snapshot.rows)
        self.games.keep_events(True)
