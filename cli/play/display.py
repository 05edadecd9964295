"""What the page is shown. It is all made from the game as the person's side knows it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...envs.drawing.svg import css, markup
from ...envs.kit.callouts import Placed, draw_label, draw_leader
from ...envs.kit.events import Event
from ...envs.kit.guide import Choice, Decision, Offer
from ...envs.kit.scene import Colour, Polygon, Scene, Shape, rectangle
from ...envs.kit.snapshots import snapshot
from ...evaluation.replays.playback import Playback
from .layout import Layout, lay_out

_MASKED = Colour(0, 0, 0)


class Recent(NamedTuple):
    """The game at the person's last move, as they knew it, and the public events since."""

    before: Any
    events: tuple[Event, ...] = ()


class Picture(NamedTuple):
    scene: Scene
    arrows: list[Shape]
    layout: Layout


def known_to(playback: Playback, side: int) -> Any:
    return snapshot(playback.games.as_known(side, playback.games.rows))


def picture_of(
    playback: Playback, side: int, recent: Recent, choices: Mapping[int, Choice]
) -> Picture:
    mission = playback.config.mission
    guide = mission.guide_or_plain
    known = known_to(playback, side)
    scene = mission.require("draw")(known, playback.scenario, side)
    recap = guide.recap(recent.before, playback.scenario, recent.events)
    layout = lay_out(scene, guide.pieces(known, playback.scenario), choices, recap.notes())
    return Picture(scene, recap.arrows(), layout)


def _with_leaders(notes: list[Placed]) -> list[Shape]:
    return [shape for draw in (draw_leader, draw_label) for note in notes for shape in draw(note)]


def describe_board(picture: Picture) -> dict[str, Any]:
    return {
        "board": markup(picture.layout.shapes),
        "text_mask": markup(Polygon(rectangle(*box), _MASKED) for box in picture.layout.text),
        "recap": markup([*picture.arrows, *_with_leaders(picture.layout.recap_notes)]),
    }


def describe_offer(
    playback: Playback, decision: Decision, offer: Offer, layout: Layout
) -> dict[str, Any]:
    name_action = playback.config.mission.guide_or_plain.name_action

    def describe(action: int, choice: Choice) -> dict[str, Any]:
        label = layout.labels.get(action)
        return {
            "action": action,
            "name": name_action(decision.game, decision.scenario, decision.agent, action),
            "group": choice.group,
            "button": choice.button,
            "detail": choice.detail,
            "mark": markup(choice.mark),
            "leader": markup(draw_leader(label)) if label else "",
            "label": markup(draw_label(label)) if label else "",
            "preview": markup(choice.preview),
            "notes": markup(_with_leaders(layout.preview_notes[action])),
            "colour": css(choice.colour) if choice.colour else None,
        }

    return {
        "prompt": offer.prompt,
        "advice": offer.advice,
        "backdrop": markup(offer.backdrop),
        "choices": [describe(action, choice) for action, choice in offer.choices.items()],
    }
