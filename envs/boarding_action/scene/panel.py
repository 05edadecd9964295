"""The panel beside the deck: the turn, the score, a card for each unit, and a key."""

from ...kit import theme
from ...kit.bits import count_bits, has
from ...kit.names import text_of
from ...kit.scene import Label, Line, Point, Polygon, Scene, Shape, dashes, figure, rectangle
from ...kit.snapshots import reused
from ...kit.turn_based import verdict
from ..rules.ending import victory_points
from ..scenario import unit_names
from ..state import Entry, Game, Phase, Scenario, Side, Squad
from ..words import STAGES, WINNERS, condition_of, game_length, tag_of
from . import style

_LEFT = theme.PANEL_LEFT
_WIDTH = theme.PANEL_WIDTH
_TOP = 168
_KEY_TOP = theme.HEIGHT - 122


@reused
def draw_panel(scene: Scene, game: Game, scenario: Scenario) -> None:
    points = [victory_points(game, scenario, side) for side in Side]
    mover = Side(game.mover).name.lower()
    stage = verdict(WINNERS, *points) if game.over else STAGES[Phase(game.phase)].format(mover)
    clock = f"Turn {game.turn} of {game_length(scenario)}" if game.turn else "Set-up"
    scene.shapes += [
        *theme.heading("Boarding Action", clock, stage, game.over),
        Label((_LEFT, 116), f"Attacker {points[0]:g}", style.SIDES[0], 17),
        Label((_LEFT + _WIDTH / 2, 116), f"Defender {points[1]:g}", style.SIDES[1], 17),
    ]
    scene.caption.append(f"{clock}. {stage}. Attacker {points[0]:g}, defender {points[1]:g}")
    for number in range(game.objectives_named):
        target = game.objectives[number]
        x = _LEFT + 10 + number * _WIDTH / 3
        scene.shapes += style.objective((x, 146), 22, str(number), target.destroyed)
        scene.shapes.append(Label((x + 15, 146), condition_of(target), theme.DIM, 12))
        scene.caption.append(f"objective {number}: {condition_of(target)}")
    pitch = min((_KEY_TOP - _TOP - 8) / scenario.units, 62)
    for index, name in enumerate(unit_names(scenario)):
        _draw_card(scene, game, scenario, index, _TOP + index * pitch, pitch - 4)
        squad = scenario.squads[index]
        strength = f"{game.units[index].models_left} of {squad.count} {text_of(squad.name)}"
        scene.caption.append(", ".join([f"{name}: {strength}", *_states(game, scenario, index)]))
    _draw_key(scene)


def _states(game: Game, scenario: Scenario, index: int) -> list[str]:
    unit = game.units[index]
    if not unit.models_left:
        return ["fled" if unit.fled else "destroyed"]
    if scenario.squads[index].side == Side.DEFENDER and not game.revealed:
        return ["hidden"]
    states = {
        "falling back": unit.falling_back,
        "in melee": unit.contacts,
        f"{count_bits(unit.outside)} outside": unit.outside and unit.entry == Entry.BREACH,
        "waiting": not unit.on_deck and unit.entry == Entry.UNDECIDED,
        "just landed": unit.just_landed,
        f"{unit.models_in_cover} in cover": unit.models_in_cover,
    }
    return [state for state, holds in states.items() if holds]


def _draw_card(
    scene: Scene, game: Game, scenario: Scenario, index: int, top: float, height: float
) -> None:
    unit = game.units[index]
    squad = scenario.squads[index]
    colour = style.SIDES[squad.side]
    upper = top + 0.3 * height
    lower = top + 0.7 * height
    deciding = index == game.acting and not game.over
    title = f"{text_of(squad.name)[:14]}, {squad.cost} points"
    state = "".join(_states(game, scenario, index)[:1])
    scene.shapes += [
        *theme.card(top, height, colour, unit.models_left > 0, deciding),
        Label((_LEFT + 12, top + height / 2), tag_of(squad), colour, 15),
        Label((_LEFT + 48, upper), title, theme.TEXT if unit.models_left else theme.DIM, 12),
        Label((_LEFT + _WIDTH - 8, upper), state, theme.DIM, 12, "end"),
    ]
    _draw_roster(scene, squad, unit.on_deck | unit.outside, lower)


@reused
def _draw_roster(scene: Scene, squad: Squad, left: int, middle: float) -> None:
    for number in range(squad.count):
        place = _LEFT + 55 + 19 * (squad.count - 1 - number), middle
        if has(left, number):
            scene.shapes += style.model(place, 16, squad.side, squad.models[number], True)
        else:
            scene.shapes.append(figure(place, 16, squad.side, None, theme.FRAME))


def _key_items(x: float, y: float) -> dict[str, list[Shape]]:
    place: Point = x, y
    square = rectangle(x - 7, y - 7, 14, 14)
    across = [(x - 9, y), (x + 9, y)]
    attacker, defender = style.SIDES
    return {
        "Boarder": [figure(place, 15, Side.ATTACKER, attacker, theme.SPACE)],
        "Defender": [figure(place, 15, Side.DEFENDER, defender, theme.SPACE)],
        "Falling back": [figure(place, 15, Side.DEFENDER, theme.SPACE, defender)],
        "Objective": style.objective(place, 18, "", False),
        "Bulkhead": [Polygon(square, style.BULKHEAD)],
        "Crates": [Polygon(square, style.CRATES)],
        "Last move": [Line(across, attacker.faded(70), 11)],
        "Fire": [*dashes(Line(across, attacker, 1.5))],
        "Charge, melee": [Line(across, style.MELEE, 3)],
    }


@reused
def _draw_key(scene: Scene) -> None:
    scene.shapes += theme.key(_key_items, _KEY_TOP, 108)
    note = "A letter is the initial of a model's added weapon."
    scene.shapes.append(Label((_LEFT, _KEY_TOP + 89), note, theme.DIM, 12))
