"""Victory points and the length of the game."""

from ...kit.bits import count_bits, has
from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ...kit.turn_based import end_on_points
from ..events import Kind
from ..state import Game, Scenario, Side, Squad
from .charges import can_wreck_in_melee
from .shooting import range_of
from .units import units_of, update_unit


@rule
def points_yielded(squad: Squad, models_left: int, falling_back: bool) -> float:
    if models_left == 0 or falling_back:
        return float(squad.cost)
    return squad.cost / 2 if 2 * models_left < squad.count else 0.0


@rule
def objectives_destroyed(game: Game) -> int:
    destroyed = 0
    for number in range(game.objectives_named):
        destroyed += int(game.objectives[number].destroyed)
    return destroyed


@rule
def victory_points(game: Game, scenario: Scenario, side: int) -> float:
    """As things stand. Models that are still outside count as destroyed only at the end."""
    destroyed = objectives_destroyed(game)
    won = destroyed if side == Side.ATTACKER else game.objectives_named - destroyed
    points = float(won * scenario.objective_points)
    start, stop = units_of(scenario, 1 - side)
    for index in range(start, stop if scenario.unit_points else start):
        unit = game.units[index]
        points += points_yielded(scenario.squads[index], unit.models_left, unit.falling_back)
    return points


@rule
def is_settled(game: Game, scenario: Scenario) -> bool:
    """Nothing can change the score any more."""
    sides = 0
    threat = False
    for index in range(scenario.units):
        unit = game.units[index]
        squad = scenario.squads[index]
        if unit.falling_back or unit.outside:
            return False
        sides |= int(unit.on_deck != 0) << squad.side
    if count_bits(sides) == 2:
        return False
    start, stop = units_of(scenario, Side.ATTACKER.value)
    for index in range(start, stop):
        for number in range(scenario.squads[index].count):
            profile = scenario.squads[index].models[number]
            by_fire = profile.gun.wreck_close > 0 and range_of(profile, False) > 0
            if has(game.units[index].on_deck, number):
                threat |= by_fire or can_wreck_in_melee(profile)
    return not threat or objectives_destroyed(game) == game.objectives_named


@rule
def another_turn(game: Game, scenario: Scenario, log: Log) -> bool:
    if game.turn < scenario.turns or game.turn == scenario.last_turn:
        return game.turn < scenario.last_turn
    # From the set-up's stream, so that agents under comparison get games of the same length.
    die = roll(game.setup, 6)
    emit(log, Kind.GAME_LENGTH, NOBODY, NOBODY, die, scenario.go_on[game.turn])
    return die >= scenario.go_on[game.turn]


@rule
def _report_points(game: Game, scenario: Scenario, log: Log) -> None:
    for index in range(scenario.units if scenario.unit_points else 0):
        unit = game.units[index]
        points = points_yielded(scenario.squads[index], unit.models_left, unit.falling_back)
        if points:
            emit(log, Kind.UNIT_POINTS, index, NOBODY, int(2 * points))
    destroyed = objectives_destroyed(game)
    emit(log, Kind.OBJECTIVE_POINTS, NOBODY, NOBODY, destroyed, game.objectives_named - destroyed)


@rule
def end_game(game: Game, scenario: Scenario, log: Log) -> None:
    for index in range(scenario.units):
        if game.units[index].outside:
            emit(log, Kind.STRANDED, index, NOBODY, count_bits(game.units[index].outside))
            game.units[index].outside = 0
            update_unit(game, scenario, index)
    _report_points(game, scenario, log)
    attacker = victory_points(game, scenario, Side.ATTACKER.value)
    defender = victory_points(game, scenario, Side.DEFENDER.value)
    game.orders = game.open_sites = 0
    end_on_points(game, attacker, defender)
    emit(log, Kind.END, NOBODY, NOBODY, int(2 * attacker), int(2 * defender))
