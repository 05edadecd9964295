"""What the ships have just done, for the play page."""

from collections.abc import Sequence

from ...kit.events import NOBODY, Event
from ...kit.recap import Recap
from ..events import Kind
from ..narration import tag_of
from ..rules.ships import in_play
from ..state import BASE, BOARD, Game, Scenario
from . import style
from .places import SCALE, pixel

_REMARKS: dict[int, str] = {
    Kind.BUMP: "bumped",
    Kind.ASTEROID: "hit an asteroid",
    Kind.DESTROYED: "destroyed",
    Kind.ESCAPED: "escaped",
    Kind.FLED: "fled",
    Kind.LOST: "taken over",
}


def recap(before: Game, scenario: Scenario, events: Sequence[Event]) -> Recap:
    story = Recap(BASE * SCALE)
    for index in range(scenario.ships):
        ship = before.ships[index]
        if in_play(ship):
            colour = style.colour_of(scenario, index)
            story.put(tag_of(scenario, index), pixel(ship.x, ship.y), colour)
    for event in events:
        if event.actor != NOBODY:
            _tell(story, scenario, event)
    return story


def _tell(story: Recap, scenario: Scenario, event: Event) -> None:
    ship = tag_of(scenario, event.actor)
    colour = style.colour_of(scenario, event.actor)
    match event.kind:
        case Kind.DEPLOYED:
            story.put(ship, pixel(event.a, event.b), colour)
        case Kind.ARRIVAL:
            story.put(ship, pixel(event.b, event.c), colour)
            story.remark(ship, "arrived")
        case Kind.MOVE:  # the arrow of a ship that leaves ends at the edge
            story.move(ship, pixel(min(max(event.c, 0), BOARD), min(max(event.d, 0), BOARD)))
        case Kind.ATTACK:
            story.attack(ship, tag_of(scenario, event.target))
        case Kind.BOARDING:
            story.attack(ship, tag_of(scenario, event.target))
            story.remark(tag_of(scenario, event.target), "boarded")
        case Kind.DAMAGE:
            story.lose(ship, event.a, "shield")
            story.lose(ship, event.b, "hull")
        case kind if kind in _REMARKS:
            story.remark(ship, _REMARKS[kind])
