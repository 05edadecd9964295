"""From settings to the scenario's record."""

import math

from ...kit.game import ANY_SIDE
from ...kit.mission import Seating
from ...kit.records import Records, new_records, record_at
from ..rules.templates import NAMES, TOP_SPEED, maneuver_at
from ..state import ROLLED_BEARING, BasicScenario, Card, Difficulty, Scenario, Side
from ..upgrades import REINFORCED_SHIELDS, Upgrade
from .lists import cost_of
from .settings import BasicSettings, Settings
from .ships import DIAL_ROWS, ShipClass


def seating(settings: Settings) -> Seating:
    players = settings.players
    hijackers = settings.hijacker_count() if settings.hijackers == "agents" else 0
    return Seating(
        names=ship_names(players, players + hijackers),
        sides=(Side.PLAYERS.value,) * players + (Side.HIJACKERS.value,) * hijackers,
        seats={Side.PLAYERS: players, Side.HIJACKERS: hijackers, ANY_SIDE: players + hijackers},
    )


def ship_names(players: int, ships: int) -> tuple[str, ...]:
    return tuple(f"ship_{i}" if i < players else f"hijacker_{i - players}" for i in range(ships))


def points(settings: Settings) -> int:
    """What all the players' cards cost."""
    return sum(cost_of(settings.list_of(index)) for index in range(settings.players))


def build(settings: Settings) -> Records:
    basic = isinstance(settings, BasicSettings) and not settings.pursuit
    records = new_records(BasicScenario if basic else Scenario, 1)
    scenario: Scenario = record_at(records)
    scenario.players = settings.players
    scenario.rounds = settings.rounds
    scenario.hijacker_agents = settings.hijackers == "agents"
    scenario.rolls_chart_die = settings.chart_die == "always" or not scenario.hijacker_agents
    scenario.pursuit = settings.pursuit
    scenario.fleet_retreat = settings.retreat == "fleet"
    scenario.judged_on_leaving = settings.cards_judged == "leaving"
    scenario.asteroids = settings.asteroids.count
    scenario.min_radius = settings.asteroids.min_radius
    scenario.max_radius = settings.asteroids.max_radius
    scenario.success_xp = settings.xp.success
    scenario.bonus_xp = settings.xp.all_destroyed
    scenario.destroyed_xp = settings.xp.destroyed_penalty
    _build_special_rules(scenario, settings)
    _build_players(scenario, settings)
    _build_hijackers(scenario, settings)
    _group_by_skill(scenario)
    return records


def _group_by_skill(scenario: Scenario) -> None:
    skills = sorted({scenario.cards[index].skill for index in range(scenario.ships)})
    scenario.skill_count = len(skills)
    for step, skill in enumerate(skills):
        group = scenario.skill_groups[step]
        for index in range(scenario.ships):
            if scenario.cards[index].skill == skill:
                group.skill = skill
                group.side = scenario.cards[index].side
                group.ships[group.count] = index
                group.count += 1


def _build_special_rules(scenario: Scenario, settings: Settings) -> None:
    infection = settings.viral_infection
    shields = settings.shields_are_collapsing
    weapons = settings.weapons_are_ineffective
    boarding = settings.boarding_action
    scenario.disabled_tokens = infection.tokens if infection.enabled else 0
    scenario.shield_fraction = shields.fraction if shields.enabled else 1.0
    scenario.helm_fails = settings.helm_not_responding.enabled
    scenario.weapons_fail = weapons.enabled
    scenario.fails_up_to = weapons.fails_up_to
    scenario.halved_up_to = weapons.halved_up_to
    scenario.purging = settings.purging_the_infection.enabled
    scenario.purge_restores_shields = settings.purging_the_infection.restores_shields
    scenario.spare_unshielded = settings.hijack_orders.enabled
    scenario.boarding_range = boarding.range if boarding.enabled else 0
    scenario.boarding_tokens = boarding.tokens
    scenario.board_despite_power = boarding.despite_auxiliary_power
    scenario.repelling = settings.repel_boarders.enabled


def _build_players(scenario: Scenario, settings: Settings) -> None:
    scenario.players_deploy = settings.setup == "agents"
    scenario.players_fire = settings.players_fire
    scenario.house_science_officer = settings.crew.science_officer
    for index in range(settings.players):
        card = scenario.cards[index]
        upgrades = settings.list_of(index)
        ship = settings.ships[settings.class_of(index)]
        _print_card(card, ship, Side.PLAYERS, settings.skill.players)
        _print_dial(card, _upgraded_dial(ship, upgrades))
        card.upgrades = sum(1 << upgrade for upgrade in upgrades)
        card.scan_tokens += settings.crew.science_officer or Upgrade.SCIENCE_OFFICER in upgrades
        card.shields += REINFORCED_SHIELDS * (Upgrade.REINFORCED_SHIELDING in upgrades)
        card.engineer = settings.crew.engineer
        scenario.upgraded |= bool(upgrades)


def _upgraded_dial(ship: ShipClass, upgrades: list[Upgrade]) -> dict[int, Difficulty]:
    dial = ship.dial()
    if Upgrade.IMPULSE_UPGRADE in upgrades:
        for name in ("straight_2", "bank_left_2", "bank_right_2"):
            dial[NAMES.index(name)] = Difficulty.GREEN
    return dial


def _build_hijackers(scenario: Scenario, settings: Settings) -> None:
    scenario.ships = settings.players
    for row, size in settings.waves():
        formation = scenario.formations[scenario.formation_count]
        formation.first_ship = scenario.ships
        formation.ships = size
        formation.arrival_round = row.round
        formation.bearing = ROLLED_BEARING if row.bearing == "roll" else row.bearing
        skill = settings.skill.elite if row.elite else settings.skill.hijackers
        for index in range(scenario.ships, scenario.ships + size):
            card = scenario.cards[index]
            _print_card(card, settings.ships[row.ship], Side.HIJACKERS, skill)
            _print_dial(card, settings.ships[row.ship].dial())
            card.elite = row.elite
            card.shields += settings.elite_shields * row.elite
        scenario.ships += size
        scenario.formation_count += 1


def _print_card(card: Card, ship: ShipClass, side: Side, skill: int) -> None:
    card.side = side
    card.skill = skill
    card.scan_tokens = 1
    card.attack = ship.attack
    card.agility = ship.agility
    card.hull = ship.hull
    card.shields = ship.shields
    card.arc = ship.arc
    half_arc = {90: (math.sqrt(0.5), math.sqrt(0.5)), 180: (1.0, 0.0), 360: (0.0, 0.0)}
    card.arc_sin, card.arc_cos = half_arc[ship.arc]


def _print_dial(card: Card, dial: dict[int, Difficulty]) -> None:
    for maneuver, difficulty in dial.items():
        card.dial[maneuver] = difficulty
        card.maneuvers |= 1 << maneuver
        card.red_maneuvers |= (difficulty == Difficulty.RED) << maneuver
    for row, (bearing, *_) in enumerate(DIAL_ROWS.values()):
        speeds = range(1, TOP_SPEED[bearing] + 1)
        card.dial_rows[row] = sum(card.dial[maneuver_at(bearing, s)] / 4**s for s in speeds)
