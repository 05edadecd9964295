"""What the page is shown. It is all made from the game as the person's side knows it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...envs.core.engine import Task
from ...envs.core.games import Games
from ...envs.core.guide import Decision
from ...envs.core.records import Records, copy_records, record_at
from ...envs.core.svg import css, markup
from ...evaluation.replays.playback import Playback


def board_of(playback: Playback, side: int) -> str:
    known = record_at(playback.games.as_known(side, playback.games.rows))
    return markup(playback.config.mission.draw(known, playback.scenario, side).shapes)


def offer_of(
    playback: Playback, waiting: Mapping[int, list[int]], planned: Mapping[int, int]
) -> dict[str, Any]:
    """For the first of the agents that are waiting."""
    guide, side, agent = playback.config.mission.guide, playback.mover, next(iter(waiting))
    known, view = playback.games.as_known(side, playback.games.rows), playback.view(features=False)
    table, game = Games(playback.config, 1), record_at(known)

    def try_out(action: int, count: int) -> Records:
        """The others that decide in this step take their first legal action."""
        copies, engine = copy_records(known, np.zeros(count, np.int64)), table.engine
        agents = np.repeat(np.where(view.active, view.agent, -1), count, axis=0)
        actions = np.where(agents == agent, action, view.action_mask.argmax(axis=2))
        table.run(engine.redraw, (), copies, np.full(count, side), np.arange(count))
        table.run(engine.play, (table.log, 0), copies, np.full(count, Task.STEP), agents, actions)
        return copies

    offer = guide.offer(Decision(game, playback.scenario, agent, waiting[agent], planned, try_out))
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
