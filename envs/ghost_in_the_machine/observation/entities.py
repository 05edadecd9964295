"""Filling in the `entities` observer. Ships in play come nearest first, and then all the others."""

import math

from ...kit.features import clip
from ...kit.jit import rule
from ...kit.records import Array
from ..actions import FRIEND_SLOTS, sets_dial
from ..rules.ending import fate_on_leaving
from ..rules.geometry import edge_gap, pose_of, relative, room_toward, squared, to_local
from ..rules.ships import in_play, is_player, moves_later, team_of
from ..state import (
    BOARD,
    MAX_HIJACKERS,
    MAX_PLAYERS,
    MAX_SHIPS,
    Card,
    Game,
    Phase,
    Scenario,
    Ship,
    Status,
)
from .entity_features import (
    AsteroidFacts,
    Entities,
    OtherFacts,
    OwnFacts,
    RulesInForce,
    ShipFacts,
    Turn,
)
from .scales import PER_MM, asteroid_rank, has_viewpoint, listed_at, squeezed


@rule
def observe_entities(game: Game, scenario: Scenario, index: int, out: Entities) -> None:
    _fill_turn(game, scenario, index, out.game)
    _fill_rules(scenario, out.rules)
    _fill_ship(game, scenario, index, out.own)
    if has_viewpoint(game, scenario, index):
        _fill_room(game.ships[index], out.own)
    for other in range(scenario.ships):
        if other != index:
            _fill_other(game, scenario, index, other, out)
    _fill_asteroids(game, scenario, index, out.asteroid)


@rule
def _fill_turn(game: Game, scenario: Scenario, index: int, out: Turn) -> None:
    out.dial = sets_dial(game)
    out.action = game.phase == Phase.ACTION
    out.combat = game.phase == Phase.COMBAT
    by_skill = Phase.MOVEMENT <= game.phase <= Phase.COMBAT
    out.skill = scenario.skill_groups[game.skill_step].skill / 4 if by_skill else -1.0
    out.round_number = game.round_number / 10
    out.rounds_left = (scenario.rounds - game.round_number) / 10
    out.hijacker = not is_player(scenario, index)


@rule
def _fill_rules(scenario: Scenario, out: RulesInForce) -> None:
    out.hijacker_agents = scenario.hijacker_agents
    out.pursuit = scenario.pursuit
    out.players_fire = scenario.players_fire
    out.fleet_retreat = scenario.fleet_retreat
    out.judged_on_leaving = scenario.judged_on_leaving
    out.science_officer = scenario.house_science_officer
    out.engineer = scenario.cards[0].engineer
    out.helm_fails = scenario.helm_fails
    if scenario.weapons_fail:
        out.fails_up_to = scenario.fails_up_to * (1 / 6)
        out.halved_up_to = max(scenario.halved_up_to, scenario.fails_up_to) * (1 / 6)
    out.purging = scenario.purging
    out.restores_shields = scenario.purge_restores_shields
    out.spare_unshielded = scenario.spare_unshielded
    out.boarding_range = scenario.boarding_range * (1 / 3)
    out.boarding_tokens = scenario.boarding_tokens * (1 / 3)
    out.board_despite_power = scenario.board_despite_power
    out.repelling = scenario.repelling
    out.success_xp = scenario.success_xp * (1 / 25)
    out.bonus_xp = scenario.bonus_xp * (1 / 25)
    out.destroyed_xp = scenario.destroyed_xp * (1 / 25)


@rule
def _fill_ship(game: Game, scenario: Scenario, index: int, out: ShipFacts) -> None:
    ship = game.ships[index]
    out.number = (1 + index) * (1 / MAX_SHIPS)
    out.escaped = ship.status == Status.ESCAPED
    out.destroyed = ship.status == Status.DESTROYED
    if in_play(ship):
        _fill_place(ship, out)
    elif ship.status == Status.WAITING:
        _fill_arrival(game, scenario, index, out)
    else:
        return
    _fill_tokens(ship, out)
    _fill_printed(scenario.cards[index], out)
    if is_player(scenario, index):
        fate = fate_on_leaving(game, scenario, index)
        out.retreat = (fate == Status.ESCAPED) + 0.5 * (fate == Status.DESTROYED)


@rule
def _fill_place(ship: Ship, out: ShipFacts) -> None:
    out.in_play = 1.0
    out.x = (ship.x - BOARD / 2) * PER_MM
    out.y = (ship.y - BOARD / 2) * PER_MM
    out.east = ship.cos
    out.north = ship.sin


@rule
def _fill_arrival(game: Game, scenario: Scenario, index: int, out: ShipFacts) -> None:
    for number in range(scenario.formation_count):
        formation = scenario.formations[number]
        if formation.first_ship <= index < formation.first_ship + formation.ships:
            rounds = 1 + max(formation.arrival_round - game.round_number, 0)
            out.arrives_in = clip(rounds / 10)  # it can be 41, seen from deployment
            out.arrives_at = formation.bearing / 6
            out.formation = (1 + number) / MAX_HIJACKERS


@rule
def _fill_tokens(ship: Ship, out: ShipFacts) -> None:
    out.hull = ship.hull * (1 / 5)
    out.shields = ship.shields * (1 / 3)
    out.disabled = ship.disabled * (1 / 6)
    out.boarders = squeezed(ship.boarders)
    out.auxiliary_power = squeezed(ship.auxiliary_power)
    out.evade = squeezed(ship.evade)
    out.scan = squeezed(ship.scan)
    out.battle_stations = squeezed(ship.battle_stations)
    out.repel_stations = squeezed(ship.repel_stations)
    out.lock = (1 + ship.lock) * (1 / MAX_SHIPS)
    out.lost_action = ship.lost_action


@rule
def _fill_printed(card: Card, out: ShipFacts) -> None:
    out.skill = card.skill / 4
    out.attack = card.attack / 4
    out.agility = card.agility / 2
    out.full_shields = card.shields * (1 / 3)
    out.arc = card.arc * (1 / 180)
    out.straights = card.dial_rows[0]
    out.banks = card.dial_rows[1]
    out.turns = card.dial_rows[2]
    out.come_abouts = card.dial_rows[3]
    out.reverses = card.dial_rows[4]


@rule
def _fill_room(ship: Ship, out: OwnFacts) -> None:
    ahead, left = to_local(pose_of(ship), BOARD / 2, BOARD / 2)
    out.centre_ahead = ahead * PER_MM
    out.centre_left = left * PER_MM
    out.edge_gap = edge_gap(pose_of(ship)) * PER_MM
    out.room_ahead = room_toward(ship.x, ship.y, ship.cos, ship.sin) * PER_MM
    out.room_left = room_toward(ship.x, ship.y, -ship.sin, ship.cos) * PER_MM
    out.room_right = room_toward(ship.x, ship.y, ship.sin, -ship.cos) * PER_MM


@rule
def _fill_other(game: Game, scenario: Scenario, index: int, other: int, entities: Entities) -> None:
    start, stop = team_of(scenario, other)
    slot = listed_at(game, index, other, start, stop)
    friendly = start <= index < stop
    if not friendly:
        out = entities.enemy[slot]
    elif slot < FRIEND_SLOTS:
        out = entities.friend[slot]
    else:  # only a hijacker has so many friends, and it has enemy slots to spare
        out = entities.enemy[MAX_PLAYERS + slot - FRIEND_SLOTS]
    out.friendly = friendly
    _fill_ship(game, scenario, other, out)
    if has_viewpoint(game, scenario, index) and in_play(game.ships[other]):
        _fill_relation(game, scenario, index, other, out)


@rule
def _fill_relation(game: Game, scenario: Scenario, index: int, other: int, out: OtherFacts) -> None:
    seen = relative(pose_of(game.ships[index]), pose_of(game.ships[other]))
    distance = math.sqrt(squared(seen.x, seen.y))
    out.ahead = seen.x * PER_MM
    out.left = seen.y * PER_MM
    out.distance = distance * PER_MM
    out.heading_ahead = seen.cos
    out.heading_left = seen.sin
    out.facing = -(seen.x * seen.cos + seen.y * seen.sin) / max(distance, 1.0)
    out.moves_later = moves_later(scenario, other, index)
    out.locked = game.ships[index].lock == other


@rule
def _fill_asteroids(
    game: Game, scenario: Scenario, index: int, slots: Array[AsteroidFacts]
) -> None:
    ship = game.ships[index]
    for number in range(scenario.asteroids):
        asteroid = game.asteroids[number]
        out = slots[asteroid_rank(game, scenario, index, number)]
        out.radius = asteroid.radius * (1 / 30)
        out.x = (asteroid.x - BOARD / 2) * PER_MM
        out.y = (asteroid.y - BOARD / 2) * PER_MM
        if has_viewpoint(game, scenario, index):
            ahead, left = to_local(pose_of(ship), asteroid.x, asteroid.y)
            out.ahead = ahead * PER_MM
            out.left = left * PER_MM
