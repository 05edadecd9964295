"""What the page is shown. It is all made from the game as the person's side knows it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...envs.drawing.svg import css, markup
from ...envs.engine.games import Games
from ...envs.kit.events import Event
from ...envs.kit.guide import Decision, Guide
from ...envs.kit.observers import NO_FEATURES
from ...envs.kit.records import Records, record_at
from ...envs.kit.scene import Scene
from ...evaluation.replays.playback import Playback


def scene_of(playback: Playback, side: int) -> Scene:
    known = record_at(playback.games.as_known(side, playback.games.rows))
    scene: Scene = playback.config.mission.require("draw")(known, playback.scenario, side)
    return scene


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


def offer_of(
    playback: Playback, waiting: Mapping[int, list[int]], planned: Mapping[int, int]
) -> dict[str, Any]:
    """For the first of the agents that are waiting."""
    guide: Guide = playback.config.mission.require("guide")
    agent = next(iter(waiting))
    game = record_at(playback.games.as_known(playback.mover, playback.games.rows))
    trials = _Trials(playback, agent)
    offer = guide.offer(
        Decision(
            game, playback.scenario, agent, waiting[agent], planned, trials.try_out, trials.hear_out
        )
    )
    return {
        "prompt": offer.prompt,
        "advice": offer.advice,
        "backdrop": markup(offer.backdrop),
        "choices": [
            {
                "action": action,
                "name": guide.name_action(game, playback.scenario, agent, action),
                "group": choice.group,
                "button": choice.button,
                "detail": choice.detail,
                "mark": markup(choice.mark),
                "preview": markup(choice.preview),
                "colour": css(choice.colour) if choice.colour else None,
            }
            for action, choice in offer.choices.items()
        ],
    }
