"""Units and their models on the deck."""

from ...kit.bits import count_bits, has, lowest_bit, span, widen
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Fate, Kind
from ..state import FIRST_ENEMY, MAX_MODELS, Deck, Game, Model, Scenario, Side, Squad, Unit
from .squares import CONTACT, in_sight, near, squared

COHERENCY = 3


@rule
def side_of(scenario: Scenario, index: int) -> int:
    return scenario.squads[index].side


@rule
def units_of(scenario: Scenario, side: int) -> tuple[int, int]:
    """The start and stop of a range."""
    return scenario.first_agent[side], scenario.first_agent[side] + scenario.agent_count[side]


@rule
def enemies_of(scenario: Scenario, index: int) -> tuple[int, int]:
    return units_of(scenario, 1 - side_of(scenario, index))


@rule
def enemy_at(scenario: Scenario, index: int, target: int) -> int:
    return scenario.first_agent[1 - side_of(scenario, index)] + target - FIRST_ENEMY


@rule
def centre_of(unit: Unit) -> Model:
    return unit.models[unit.centre]


@rule
def below_half(unit: Unit, squad: Squad) -> bool:
    return 2 * unit.models_left < squad.count


@rule
def is_standing(game: Game, objective: int) -> bool:
    return objective < game.objectives_named and not game.objectives[objective].destroyed


@rule
def may_attack_objective(game: Game, scenario: Scenario, index: int, objective: int) -> bool:
    return side_of(scenario, index) == Side.ATTACKER and is_standing(game, objective)


@rule
def lift(game: Game, side: int, model: Model) -> None:
    game.held[side][model.x] &= ~(1 << model.y)


@rule
def put(game: Game, side: int, model: Model, x: int, y: int) -> None:
    model.x, model.y = x, y
    game.held[side][x] |= 1 << y


@rule
def bring_on(game: Game, scenario: Scenario, index: int, x: int, y: int) -> int:
    """Place the costliest model that is outside, and give its number."""
    unit = game.units[index]
    number = MAX_MODELS - 1
    while not has(unit.outside, number):
        number -= 1
    unit.outside ^= 1 << number
    unit.on_deck |= 1 << number
    put(game, side_of(scenario, index), unit.models[number], x, y)
    return number


@rule
def remove_model(game: Game, scenario: Scenario, index: int, number: int) -> None:
    unit = game.units[index]
    lift(game, side_of(scenario, index), unit.models[number])
    unit.models[number].wounds = 0
    unit.on_deck &= ~(1 << number)
    unit.models_left -= 1


@rule
def remove_unit(game: Game, scenario: Scenario, index: int, fate: int, log: Log) -> None:
    unit = game.units[index]
    while unit.on_deck:
        remove_model(game, scenario, index, lowest_bit(unit.on_deck))
    emit(log, Kind.UNIT_LOST, index, NOBODY, fate, count_bits(unit.outside))
    unit.outside = 0
    unit.fled = fate == Fate.FLED
    update_unit(game, scenario, index)


@rule
def end_move(game: Game, scenario: Scenario, index: int, move: int, log: Log) -> None:
    """`move` is the kind of Move that its models have just made."""
    update_unit(game, scenario, index)
    unit = game.units[index]
    if unit.on_deck:
        centre = centre_of(unit)
        emit(log, Kind.POSITION, index, NOBODY, centre.x, centre.y, unit.models_in_cover, move)


@rule
def update_unit(game: Game, scenario: Scenario, index: int) -> None:
    """To be called once a unit's models have moved or fallen."""
    unit = game.units[index]
    enemy = game.held[1 - side_of(scenario, index)]
    count = sum_x = sum_y = in_cover = touching = 0
    for number in range(scenario.squads[index].count):
        if has(unit.on_deck, number):
            x, y = unit.models[number].x, unit.models[number].y
            count = count + 1
            sum_x = sum_x + x
            sum_y = sum_y + y
            in_cover += (game.deck.crates[x] >> y) & 1
            touching |= (near(enemy, x) >> y) & 1
    unit.models_left = count + count_bits(unit.outside)
    unit.models_in_cover = in_cover
    unit.falling_back = unit.falling_back and unit.models_left > 0
    least = 1 << 30
    for number in range(scenario.squads[index].count):
        model = unit.models[number]
        gap = squared(model.x * count - sum_x, model.y * count - sum_y)
        if has(unit.on_deck, number) and gap < least:
            least = gap
            unit.centre = number
    if touching or unit.contacts:
        _find_contacts(game, scenario, index)


@rule
def _find_contacts(game: Game, scenario: Scenario, index: int) -> None:
    unit = game.units[index]
    unit.contacts = 0
    start, stop = enemies_of(scenario, index)
    for other in range(start, stop):
        enemy = game.units[other]
        enemy.contacts &= ~(1 << index)
        if gap_between(unit, enemy) <= CONTACT:
            unit.contacts |= 1 << other
            enemy.contacts |= 1 << index


@rule
def gap_to(unit: Unit, x: int, y: int) -> int:
    """The square of the range to its nearest model."""
    least = 1 << 30
    models = unit.on_deck
    while models:
        model = unit.models[lowest_bit(models)]
        least = min(least, squared(model.x - x, model.y - y))
        models &= models - 1
    return least


@rule
def gap_between(unit: Unit, other: Unit) -> int:
    least = 1 << 30
    models = unit.on_deck
    while models:
        model = unit.models[lowest_bit(models)]
        least = min(least, gap_to(other, model.x, model.y))
        models &= models - 1
    return least


@rule
def in_coherency(deck: Deck, model: Model, other: Model) -> bool:
    """Within 3", and in sight or just round a corner."""
    if squared(other.x - model.x, other.y - model.y) > COHERENCY**2:
        return False
    between = widen(1 << model.y) & widen(1 << other.y)
    for x in range(max(model.x, other.x) - 1, min(model.x, other.x) + 2):
        if deck.floor[x] & between:
            return True
    return in_sight(deck, model.x, model.y, other.x, other.y)


@rule
def main_body(deck: Deck, unit: Unit) -> int:
    """The largest group of models in coherency with one another. The rest are stragglers."""
    left = unit.on_deck
    largest = 0
    while left:
        group = unvisited = left & -left
        left ^= group
        while unvisited and left:
            model = unit.models[lowest_bit(unvisited)]
            others = left
            unvisited &= unvisited - 1
            while others:
                other = unit.models[lowest_bit(others)]
                bit = others & -others
                if in_coherency(deck, model, other):
                    group = group | bit
                    unvisited = unvisited | bit
                    left = left ^ bit
                others ^= bit
        if count_bits(group) >= count_bits(largest):
            largest = group
    return largest


@rule
def cover_of(unit: Unit) -> float:
    return unit.models_in_cover / max(count_bits(unit.on_deck), 1)


@rule
def of_side(scenario: Scenario, units: int, side: int) -> int:
    """Those of some units, as bits, that are on a side."""
    start, stop = units_of(scenario, side)
    return units & span(start, stop - 1)
