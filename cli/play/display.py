"""What the page is shown. It is all made from the game as the person's side knows it."""

from collections.abc import Mapping
from typing import Any

from ...envs.drawing.svg import css, markup
from ...envs.kit.scene import Scene
from ...envs.kit.snapshots import snapshot
from ...evaluation.replays.offering import decision_of
from ...evaluation.replays.playback import Playback


def scene_of(playback: Playback, side: int) -> Scene:
    known = snapshot(playback.games.as_known(side, playback.games.rows))
    scene: Scene = playback.config.mission.require("draw")(known, playback.scenario, side)
    return scene


def offer_of(
    playback: Playback, waiting: Mapping[int, list[int]], planned: Mapping[int, int]
) -> dict[str, Any]:
    """For the first of the agents that are waiting."""
    guide = playback.config.mission.guide_or_plain
    agent = next(iter(waiting))
    decision = decision_of(playback, agent, waiting[agent], planned)
    offer = guide.offer(decision)
    return {
        "prompt": offer.prompt,
        "advice": offer.advice,
        "backdrop": markup(offer.backdrop),
        "choices": [
            {
                "action": action,
                "name": guide.name_action(decision.game, playback.scenario, agent, action),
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
