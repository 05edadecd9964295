"""An empty board on which a test places ships and calls the rules, uncompiled."""

import math

from hullbreach.envs.ghost_in_the_machine import MISSION
from hullbreach.envs.ghost_in_the_machine.rules import combat, ending, movement, rounds, setup
from hullbreach.envs.ghost_in_the_machine.rules.templates import NAMES
from hullbreach.envs.ghost_in_the_machine.state import Game, Status
from hullbreach.envs.kit.events import Log, take_events
from hullbreach.envs.kit.game import seed_game
from hullbreach.envs.kit.records import new_records, record_at
from hullbreach.envs.scenarios.files import load_config
from tests.support import scripted_dice

HIT, CRITICAL, STATIONS, BLANK = (8, 1), (8, 4), (8, 5), (8, 7)
EVADE, DEFENCE_STATIONS, MISS = (8, 1), (8, 4), (8, 6)
DIRECT_HIT, OTHER_CARD = (33, 4), (33, 5)
EAST, NORTH, WEST, SOUTH = 0, 90, 180, 270
# The ships of the default scenario.
FIRST, SECOND, ALPHA, ELITE, CHARLIE, DELTA = range(6)


class Board:
    """The players start in the far north corners, out of the way, and no hijacker has arrived."""

    def __init__(self, scenario="default", **settings):
        self.config = load_config(MISSION, scenario, settings)
        self.scenario = record_at(self.config.record)
        self.records = new_records(Game, 1)
        self.game = record_at(self.records)
        self._log = new_records(Log, 1)
        self._log["enabled"] = True
        self.log, self.ships = record_at(self._log), self.game.ships
        seed_game(self.game, 0)
        setup.set_up(self.game, self.scenario, self.log)
        self.game.round_number = self.scenario.asteroids = 0
        self.put(FIRST, 25, 889, EAST)
        self.put(SECOND, 889, 889, WEST)

    def put(self, index, x, y, heading=EAST, **fields):
        ship = self.ships[index]
        ship.status, ship.x, ship.y = Status.IN_PLAY, x, y
        ship.cos, ship.sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
        for name, value in fields.items():
            ship[name] = value
        return ship

    def asteroid(self, x, y, radius=20):
        self.game.asteroids[self.scenario.asteroids] = x, y, radius
        self.scenario.asteroids += 1

    def call(self, rule, *arguments, dice=()):
        with scripted_dice(*dice):
            return rule(self.game, self.scenario, *arguments)

    def fly(self, index, maneuver, *dice):
        self.ships[index].maneuver = NAMES.index(maneuver)
        self.call(movement.move, index, self.log, dice=dice)

    def set_dials(self):
        self.call(ending.judge_cards, self.log)

    def attack(self, index, target, *dice):
        self.call(combat.attack, index, target, self.log, dice=dice)

    def end_phase(self, *dice, last=False):
        """No formation arrives in the round that follows."""
        self.scenario.formation_count = 0
        self.game.round_number = 10 if last else self.game.round_number
        self.call(rounds.end_phase, self.log, dice=dice)

    def events(self, *kinds):
        return [event for event in take_events(self._log) if event.kind in kinds]


def position(ship):
    heading = round(math.degrees(math.atan2(ship.sin, ship.cos)), 2) % 360
    return round(ship.x, 2), round(ship.y, 2), heading
