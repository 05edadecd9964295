"""What the page is shown. It is all made from the game as the person's side knows it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...envs.drawing.svg import css, markup
from ...envs.engine.games import Games
from ...envs.kit.events import Event, take_events
from ...envs.kit.game import Task
from ...envs.kit.guide import Decision
from ...envs.kit.records import Ints, Records, copy_records, record_at
from ...evaluation.replays.playback import Playback


def board_of(playback: Playback, side: int) -> str:
    known = record_at(playback.games.as_known(side, playback.games.rows))
    return markup(playback.config.mission.draw(known, playback.scenario, side).shapes)


class _Trials:
    """An action on copies of a game. The others that decide with it take their first legal one."""

    def __init__(self, playback: Playback, known: Records, agent: int) -> None:
        view = playback.view(features=False)
        self._known, self._agent, self._side = known, agent, playback.mover
        self._agents, self._others = (
            np.where(view.active, view.agent, -1),
            view.action_mask.argmax(2),
        )
        self._table = Games(playback.config, 1, recording=True)

    def _play(self, action: int, seeds: Ints) -> Records:
        table, count = self._table, len(seeds)
        copies = copy_records(self._known, np.zeros(count, np.int64))
        agents = np.repeat(self._agents, count, axis=0)
        actions = np.where(agents == self._agent, action, self._others)
        table.run(table.engine.resample_hidden, (), copies, np.full(count, self._side), seeds)
        table.log["count"] = 0
        steps = np.full(count, Task.STEP)
        table.run(table.engine.play, (table.log, 0), copies, steps, agents, actions)
        return copies

    def try_out(self, action: int, count: int) -> Records:
        return self._play(action, np.arange(count))

    def hear_out(self, action: int, count: int) -> list[list[Event]]:
        stories = []
        for seeds in np.arange(count)[:, None]:
            self._play(action, seeds)
            stories.append(take_events(self._table.log))
        return stories


def offer_of(
    playback: Playback, waiting: Mapping[int, list[int]], planned: Mapping[int, int]
) -> dict[str, Any]:
    """For the first of the agents that are waiting."""
    guide, agent = playback.config.mission.guide, next(iter(waiting))
    known = playback.games.as_known(playback.mover, playback.games.rows)
    game, trials = record_at(known), _Trials(playback, known, agent)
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
