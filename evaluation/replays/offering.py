"""A decision as a mission's guide is given it, to offer its choices to a person."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...envs.engine.games import Games
from ...envs.kit.events import Event
from ...envs.kit.guide import Decision
from ...envs.kit.observers import NO_FEATURES
from ...envs.kit.records import Records
from ...envs.kit.snapshots import snapshot
from .playback import Playback


class _Trials:
    """An action on copies of a game. The others that decide with it take their first legal one."""

    def __init__(self, playback: Playback, agent: int) -> None:
        self._view = playback.view(observation=NO_FEATURES)
        self._agent = agent

    def _play(
        self, action: int, copies: int, first_copy: int = 0, recording: bool = False
    ) -> Games:
        simulation = self._view.simulate(copies, seed=0, first_copy=first_copy)
        simulation.games.keep_events(recording)
        seen = simulation.view
        simulation.step(np.where(seen.agent == self._agent, action, seen.action_mask.argmax(2)))
        return simulation.games

    def try_out(self, action: int, count: int) -> Records:
        return self._play(action, count).records

    def hear_out(self, action: int, count: int) -> list[list[Event]]:
        return [self._play(action, 1, copy, recording=True).events for copy in range(count)]


def decision_of(
    playback: Playback, agent: int, legal: Sequence[int], planned: Mapping[int, int]
) -> Decision:
    game = snapshot(playback.games.as_known(playback.mover, playback.games.rows))
    trials = _Trials(playback, agent)
    return Decision(game, playback.scenario, agent, legal, planned, trials.try_out, trials.hear_out)
