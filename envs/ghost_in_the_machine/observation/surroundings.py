"""Filling in the features, in a ship's own frame."""

import math

from ...kit.features import clip
from ...kit.jit import rule
from ...kit.records import Array
from ..actions import rank_by_distance, sets_dial
from ..forecast import forecast_dial
from ..rules import templates
from ..rules.geometry import edge_gap, pose_of, relative, room_toward, squared, to_local
from ..rules.ships import enemies_of, in_play, is_player, moves_later, team_of
from ..state import BOARD, MAX_SHIPS, NO_MANEUVER, Game, Phase, Scenario, Ship, Status
from .features import (
    ASTEROID_SLOTS,
    Clock,
    Condition,
    Contact,
    Observation,
    Own,
    Piece,
    Rock,
    State,
    Tokens,
)
from .scales import PER_MM, asteroid_rank, has_viewpoint


@rule
def observe(game: Game, scenario: Scenario, index: int, out: Observation) -> None:
    _fill_clock(game, scenario, out.game)
    if not has_viewpoint(game, scenario, index):
        return
    _fill_own(game, scenario, index, out.own)
    start, stop = enemies_of(scenario, index)
    _fill_contacts(game, scenario, index, start, stop, out.enemy)
    start, stop = team_of(scenario, index)
    _fill_contacts(game, scenario, index, start, stop, out.friend)
    _fill_rocks(game, scenario, index, out.asteroid)
    if sets_dial(game) and game.ships[index].options != 0:
        forecast_dial(game, scenario, index, out.dial)


@rule
def _fill_clock(game: Game, scenario: Scenario, out: Clock) -> None:
    out.dial = sets_dial(game)
    out.action = game.phase == Phase.ACTION
    out.combat = game.phase == Phase.COMBAT
    out.round_number = game.round_number * 0.1
    out.rounds_left = (scenario.rounds - game.round_number) * 0.1
    escaped = destroyed = unclear = to_come = 0
    for index in range(scenario.players):
        ship = game.ships[index]
        escaped += ship.status == Status.ESCAPED
        destroyed += ship.status == Status.DESTROYED
        unclear += in_play(ship) & (ship.disabled + ship.boarders > 0)
    for index in range(scenario.players, scenario.ships):
        to_come += game.ships[index].status == Status.WAITING
    share = 1 / scenario.players
    out.ships_escaped = escaped * share
    out.ships_destroyed = destroyed * share
    out.ships_unclear = unclear * share
    out.hijackers_to_come = to_come * 0.25


@rule
def _fill_condition(ship: Ship, out: Condition) -> None:
    out.hull = ship.hull * (1 / 5)
    out.shields = ship.shields * (1 / 3)
    out.disabled = ship.disabled * (1 / 6)
    out.boarders = clip(ship.boarders * (1 / 3))
    out.auxiliary_power = clip(ship.auxiliary_power * (1 / 3))


@rule
def _fill_tokens(ship: Ship, out: Tokens) -> None:
    _fill_condition(ship, out)
    out.evade = clip(ship.evade)
    out.scan = clip(ship.scan * 0.5)
    out.may_retreat = ship.may_retreat
    out.battle_stations = clip(ship.battle_stations + ship.repel_stations)


@rule
def _fill_own(game: Game, scenario: Scenario, index: int, out: Own) -> None:
    ship = game.ships[index]
    card = scenario.cards[index]
    _fill_tokens(ship, out)
    out.in_play = in_play(ship)
    out.hijacker = not is_player(scenario, index)
    out.infected = ship.disabled > 0
    out.boarded = ship.boarders > 0
    out.unshielded = ship.shields == 0
    out.attack = card.attack * 0.25
    out.agility = card.agility * 0.5
    out.arc = card.arc * (1 / 180)
    out.science_officer = card.scan_tokens > 1
    out.engineer = card.engineer
    out.east = ship.cos
    out.north = ship.sin
    ahead, left = to_local(pose_of(ship), BOARD / 2, BOARD / 2)
    out.centre_ahead = ahead * PER_MM
    out.centre_left = left * PER_MM
    out.edge_gap = edge_gap(pose_of(ship)) * PER_MM
    out.room_ahead = room_toward(ship.x, ship.y, ship.cos, ship.sin) * PER_MM
    out.room_left = room_toward(ship.x, ship.y, -ship.sin, ship.cos) * PER_MM
    out.room_right = room_toward(ship.x, ship.y, ship.sin, -ship.cos) * PER_MM


@rule
def _fill_contacts(
    game: Game, scenario: Scenario, index: int, start: int, stop: int, slots: Array[Contact]
) -> None:
    observer = game.ships[index]
    for other in range(start, stop):
        ship = game.ships[other]
        if other == index or not in_play(ship):
            continue
        slot = rank_by_distance(game, index, other, start, stop)
        if slot >= len(slots):
            continue
        out = slots[slot]
        seen = relative(pose_of(observer), pose_of(ship))
        distance = math.sqrt(squared(seen.x, seen.y))
        _fill_condition(ship, out)
        out.present = 1.0
        out.distance = distance * PER_MM
        out.ahead = seen.x * PER_MM
        out.left = seen.y * PER_MM
        out.heading_ahead = seen.cos
        out.heading_left = seen.sin
        out.facing = -(seen.x * seen.cos + seen.y * seen.sin) / distance
        out.moves_later = moves_later(scenario, other, index)
        out.guarded = ship.evade + ship.battle_stations > 0
        out.locked = observer.lock == other


@rule
def _fill_rocks(game: Game, scenario: Scenario, index: int, slots: Array[Rock]) -> None:
    ship = game.ships[index]
    for number in range(scenario.asteroids):
        asteroid = game.asteroids[number]
        slot = asteroid_rank(game, scenario, index, number)
        if slot < ASTEROID_SLOTS:
            ahead, left = to_local(pose_of(ship), asteroid.x, asteroid.y)
            out = slots[slot]
            out.ahead = ahead * PER_MM
            out.left = left * PER_MM
            out.radius = asteroid.radius * (1 / 30)


@rule
def fill_state(game: Game, scenario: Scenario, out: State) -> None:
    _fill_clock(game, scenario, out.game)
    out.skill = scenario.skill_groups[game.skill_step].skill / 4
    for index in range(scenario.ships):
        _fill_piece(game, scenario, index, out.ship[index])
    for number in range(scenario.asteroids):
        asteroid = game.asteroids[number]
        obstacle = out.asteroid[number]
        obstacle.x = (asteroid.x - BOARD / 2) * PER_MM
        obstacle.y = (asteroid.y - BOARD / 2) * PER_MM
        obstacle.radius = asteroid.radius / 30


@rule
def _fill_piece(game: Game, scenario: Scenario, index: int, out: Piece) -> None:
    ship = game.ships[index]
    out.hijacker = not is_player(scenario, index)
    out.skill = scenario.cards[index].skill / 4
    out.escaped = ship.status == Status.ESCAPED
    out.gone = ship.status >= Status.DESTROYED
    if not in_play(ship):
        return
    _fill_tokens(ship, out)
    out.in_play = 1.0
    out.east = ship.cos
    out.north = ship.sin
    out.x = (ship.x - BOARD / 2) * PER_MM
    out.y = (ship.y - BOARD / 2) * PER_MM
    out.lost_action = ship.lost_action
    out.repel_stations = clip(ship.repel_stations)
    out.lock = (1 + ship.lock) / MAX_SHIPS
    if ship.maneuver != NO_MANEUVER:
        out.dial_bearing = (1 + templates.BEARING[ship.maneuver]) / templates.BEARINGS
        out.dial_speed = templates.SPEED[ship.maneuver] / 6
