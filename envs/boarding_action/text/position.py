"""The position as one side knows it: the turn, the score, each piece and a map."""

import math
from collections import Counter
from itertools import product

from ...kit.bits import count_bits, has, lowest_bit
from ...kit.guide import percent
from ..observation.facts import place_of
from ..rules.arrival import breach_point
from ..rules.deck import breach_area
from ..rules.ending import points_yielded, victory_points
from ..rules.routes import STEP, route_length
from ..rules.squares import in_sight
from ..rules.units import gap_between, units_of
from ..state import Entry, Game, Phase, Scenario, Side
from ..words import (
    STAGES,
    condition_of,
    counted,
    game_length,
    model_name,
    tag_of,
    target_name,
    unit_name,
)

_UNIT_SIGNS = ("012345", "abcdef")  # by side
_OBJECTIVE_SIGNS = "XYZ"
_KEY = (
    'The map has a character for each square of 1". A place is x, y: x grows to the east (right) '
    "and y to the south (down).\n"
    "Key: . floor, # bulkhead, : crates, ~ breach area, ? under a hidden set-up marker, "
    "% destroyed objective, and the signs above."
)


def describe(game: Game, scenario: Scenario, agent: int) -> str:
    side = scenario.squads[agent].side
    lines = [*_turn(game, scenario, agent), "", *_landmarks(game, scenario, agent)]
    for heading, owner in (("Your units:", side), ("Enemy units:", 1 - side)):
        lines += ["", heading]
        lines += [
            _unit(game, scenario, agent, index) for index in range(*units_of(scenario, owner))
        ]
    return "\n".join([*lines, "", _KEY, *_map(game, scenario, agent)])


def _is_known(game: Game, scenario: Scenario, agent: int, index: int) -> bool:
    """Whether the agent knows where a unit is."""
    sides = scenario.squads[agent].side, scenario.squads[index].side
    return game.revealed or sides != (Side.ATTACKER, Side.DEFENDER)


def _turn(game: Game, scenario: Scenario, agent: int) -> list[str]:
    stage = STAGES[Phase(game.phase)].format(Side(game.mover).name.lower())
    clock = f"Turn {game.turn} of {game_length(scenario)}" if game.turn else "Set-up"
    lines = [f"{clock}. You are {unit_name(scenario, agent)}."]
    if not game.over:
        last = (scenario.go_on[game.turn] - 1) / 6
        ending = f" {percent(last)} that the game ends with this turn." if last else ""
        lines.append(f"{stage}.{ending}")
    attacker, defender = (victory_points(game, scenario, side) for side in Side)
    return [
        *lines,
        f"Victory points as things stand: attacker {attacker:g}, defender {defender:g}.",
    ]


def _landmarks(game: Game, scenario: Scenario, agent: int) -> list[str]:
    placed, x, y = place_of(game, agent)
    lines = [f"The game has {counted(game.objective_count, 'objective')}."]
    for number in range(game.objectives_named):
        objective = game.objectives[number]
        sign = "%" if objective.destroyed else _OBJECTIVE_SIGNS[number]
        line = f"- objective_{number}, sign {sign}: at {objective.x}, {objective.y}; "
        line += condition_of(objective)
        if placed and not objective.destroyed:
            route = route_length(game.routes[number], x, y) / STEP
            seen = in_sight(game.deck, x, y, objective.x, objective.y)
            line += f'; {route:g}" from you on foot, {"in" if seen else "out of"} sight'
        lines.append(line)
    if game.breach:
        lines.append("The breach area is around {}, {}.".format(*breach_point(game, scenario)))
    if game.marker_count and not game.revealed:
        markers = (game.markers[number] for number in range(game.marker_count))
        places = "; ".join(f"{marker.x}, {marker.y}" for marker in markers)
        lines.append(f"A hidden defending unit is at each marker: {places}.")
    return lines


def _unit(game: Game, scenario: Scenario, agent: int, index: int) -> str:
    unit = game.units[index]
    squad = scenario.squads[index]
    name = unit_name(scenario, index)
    if squad.side != scenario.squads[agent].side:
        name += f", enemy_{squad.slot} in actions"
    if not unit.models_left:
        return f"- {name}: {'fled' if unit.fled else 'destroyed'}"
    parts = [
        f"{unit.models_left} of {squad.count} models ({_models(game, scenario, index)})",
        *_whereabouts(game, scenario, agent, index),
        *_states(game, scenario, index),
    ]
    if scenario.unit_points:
        given_up = points_yielded(squad, unit.models_left, unit.falling_back)
        parts.append(f"gives up {given_up:g} of its {squad.cost} points so far")
    return f"- {name}, sign {_UNIT_SIGNS[squad.side][squad.slot]}: {'; '.join(parts)}"


def _models(game: Game, scenario: Scenario, index: int) -> str:
    unit = game.units[index]
    squad = scenario.squads[index]
    kinds = Counter[str]()
    for number in range(squad.count):
        if has(unit.on_deck | unit.outside, number):
            profile = squad.models[number]
            wounds = unit.models[number].wounds
            hurt = f" with {counted(wounds, 'wound')} left" if wounds < profile.wounds else ""
            kinds[model_name(scenario, profile) + hurt] += 1
    return ", ".join(f"{count} {kind}" for kind, count in kinds.items())


def _whereabouts(game: Game, scenario: Scenario, agent: int, index: int) -> list[str]:
    if not _is_known(game, scenario, agent, index):
        return ["hidden"]
    placed, x, y = place_of(game, index)
    if not placed:
        return ["not on the deck yet"]
    parts = [f"at {x}, {y}"]
    own = game.units[agent]
    if index != agent and own.on_deck and game.units[index].on_deck:
        parts.append(f'{math.sqrt(gap_between(own, game.units[index])):.0f}" from you')
        if scenario.squads[index].side != scenario.squads[agent].side:
            seen = in_sight(game.deck, x, y, *place_of(game, agent)[1:])
            parts.append(f"its centre is {'in' if seen else 'out of'} sight of yours")
    return parts


def _states(game: Game, scenario: Scenario, index: int) -> list[str]:
    unit = game.units[index]
    foes = " and ".join(
        tag_of(scenario.squads[other])
        for other in range(scenario.units)
        if has(unit.contacts, other)
    )
    lost = unit.models_before - unit.models_left if game.phase == Phase.SHOOTING else 0
    waiting = count_bits(unit.outside) if unit.entry == Entry.BREACH else 0
    states = {
        f"{waiting} waiting outside the breach": waiting,
        f"{unit.models_in_cover} in cover": unit.models_in_cover,
        f"in melee with {foes}": foes,
        "falling back": unit.falling_back,
        "has just landed": unit.just_landed,
        f"{count_bits(unit.moved & unit.on_deck)} moved in this turn": unit.moved & unit.on_deck,
        f"lost {lost} in this phase": lost,
        "its fire bars a charge": unit.fired_heavily,
    }
    holding = [state for state, holds in states.items() if holds]
    if unit.charged:
        holding.append(f"has charged {target_name(scenario, index, lowest_bit(unit.charged_at))}")
    return holding


def _map(game: Game, scenario: Scenario, agent: int) -> list[str]:
    signs = _signs(game, scenario, agent)
    columns = range(game.deck.width)
    tens = "".join(str(x // 10) if x % 10 == 0 else " " for x in columns)
    lines = [f"   {tens}".rstrip(), "   " + "".join(str(x % 10) for x in columns)]
    for y in range(game.deck.height):
        lines.append(f"{y:2} " + "".join(signs.get((x, y), ".") for x in columns))
    return lines


def _signs(game: Game, scenario: Scenario, agent: int) -> dict[tuple[int, int], str]:
    """For each square that is not bare floor."""
    signs = {}
    if game.breach:
        west, hull, inward = breach_area(game.deck, scenario.breach_width, game.breach)
        for x, depth in product(range(scenario.breach_width), range(scenario.breach_depth)):
            signs[west + x, hull + inward * depth] = "~"
    for x in range(game.deck.width):
        layers = {
            "#": ~game.deck.floor[x],
            ":": game.deck.crates[x],
            "?": 0 if game.revealed else game.held[Side.DEFENDER][x],
        }
        for sign, squares in layers.items():
            signs |= {(x, y): sign for y in range(game.deck.height) if has(int(squares), y)}
    for number in range(game.objectives_named):
        objective = game.objectives[number]
        signs[objective.x, objective.y] = "%" if objective.destroyed else _OBJECTIVE_SIGNS[number]
    for index in range(scenario.units):
        unit = game.units[index]
        squad = scenario.squads[index]
        models = [unit.models[n] for n in range(squad.count) if has(unit.on_deck, n)]
        held = [(model.x, model.y) for model in models]
        placed, x, y = place_of(game, index)
        if placed and _is_known(game, scenario, agent, index):
            signs |= dict.fromkeys([(x, y), *held], _UNIT_SIGNS[squad.side][squad.slot])
    return signs
