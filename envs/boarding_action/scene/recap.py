"""What the units have just done, for the play page."""

from collections.abc import Sequence

from ...kit.events import NOBODY, Event
from ...kit.grid import Grid
from ...kit.recap import Recap
from ..events import DESTROYED, Fate, Kind, Move
from ..rules.units import centre_of
from ..state import Game, Scenario
from ..words import tag_of
from . import style

_FATES = {Fate.FLED: "fled", Fate.TRAPPED: "trapped", Fate.CAUGHT: "cut down"}


def _objective(number: int) -> str:
    return f"Objective {number}"


def recap(before: Game, scenario: Scenario, events: Sequence[Event]) -> Recap:
    grid = Grid(before.deck.width, before.deck.height)
    story = Recap(2 * grid.pitch)
    for number in range(before.objectives_named):
        target = before.objectives[number]
        story.put(_objective(number), grid.centre(target.x, target.y), style.OBJECTIVE)
    for index in range(scenario.units):
        if before.units[index].on_deck:
            squad = scenario.squads[index]
            centre = centre_of(before.units[index])
            story.put(tag_of(squad), grid.centre(centre.x, centre.y), style.SIDES[squad.side])
    for event in events:
        _tell_of_objective(story, grid, event)
        if event.actor != NOBODY:
            _tell_of_unit(story, grid, scenario, event)
    return story


def _tell_of_objective(story: Recap, grid: Grid, event: Event) -> None:
    match event.kind:
        case Kind.OBJECTIVE:
            story.put(_objective(event.a), grid.centre(event.b, event.c), style.OBJECTIVE)
            story.remark(_objective(event.a), "placed")
        case Kind.DAMAGE if event.d != DESTROYED and event.d > event.c:
            story.remark(_objective(event.a), "damaged")
        case Kind.OBJECTIVE_DESTROYED:
            story.remark(_objective(event.a), "destroyed")


def _tell_of_unit(story: Recap, grid: Grid, scenario: Scenario, event: Event) -> None:
    squad = scenario.squads[event.actor]
    unit = tag_of(squad)
    colour = style.SIDES[squad.side]
    match event.kind:
        case Kind.REVEAL | Kind.DEEP_STRIKE:
            story.put(unit, grid.centre(event.a, event.b), colour)
        case Kind.POSITION if event.d == Move.ARRIVAL:
            story.put(unit, grid.centre(event.a, event.b), colour)
            story.remark(unit, "came aboard")
        case Kind.POSITION:
            story.move(unit, grid.centre(event.a, event.b))
        case Kind.ATTACK:
            story.attack(unit, tag_of(scenario.squads[event.target]))
        case Kind.OBJECTIVE_ATTACK:
            story.attack(unit, _objective(event.b))
        case Kind.CHARGE:
            story.remark(unit, "charged" if event.b else "fell short")
        case Kind.CASUALTIES | Kind.MISHAP:
            story.lose(unit, event.a, "of its models")
        case Kind.WOUNDED:
            story.remark(unit, "wounded")
        case Kind.FALL_BACK:
            story.remark(unit, "fell back")
        case Kind.REGROUP:
            story.remark(unit, "regrouped")
        case Kind.UNIT_LOST:
            story.remark(unit, _FATES[Fate(event.a)])
