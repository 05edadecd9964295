"""An empty board on which a test places ships and calls the rules, uncompiled."""

import math

import numpy as np

from hullbreach.envs.ghost_in_the_machine import MISSION, MISSION_V0, actions, play
from hullbreach.envs.ghost_in_the_machine.rules import (
    combat,
    ending,
    movement,
    outfits,
    rounds,
    setup,
)
from hullbreach.envs.ghost_in_the_machine.rules.templates import NAMES
from hullbreach.envs.ghost_in_the_machine.state import Game, Phase, Status
from hullbreach.envs.ghost_in_the_machine.upgrades import BY_KEY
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
ANY_LIST = {"extra_slots": ["crew", "tech", "weapon"] * 6 + ["talent"] * 2, "points_limit": 100}
EVERY_CARD = {"upgrades": list(BY_KEY), **ANY_LIST}


class Board:
    """The players start in the far north corners, out of the way, and no hijacker has arrived."""

    mission = MISSION_V0

    def __init__(self, scenario="default", **settings):
        self.config = load_config(self.mission, scenario, settings)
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


class FittedBoard(Board):
    """Version 1, with a list for each of the first players. The others have no cards."""

    mission = MISSION

    def __init__(self, *lists, **settings):
        upgrades = [*lists, *[[]] * (6 - len(lists))]
        super().__init__(upgrades=upgrades, **ANY_LIST | {"setup": "random"} | settings)
        self.scenario.formations["arrival_round"] = 40
        self.game.round_number = 1

    def ask(self, phase):
        """Offer the players the choices of one of their phases."""
        self.game.phase = phase
        self.game.skill_step = 1
        self.call(play.ask, self.log)

    def legal(self, index):
        mask = np.zeros(len(MISSION.actions), np.int8)
        self.call(play.legal, index, mask)
        return set(np.compress(mask, MISSION.action_names))

    def choose(self, index, action):
        assert action in self.legal(index)
        self.call(actions.choose, index, MISSION.action_names.index(action))

    def decide(self, index, action, *dice):
        """Any other ship that must decide passes. The game stops at the end of the phase."""
        self.choose(index, action)
        for other in range(self.scenario.players):
            if self.legal(other):
                self.choose(other, "pass")
        self.game.choosing = 0
        self.resume(*dice)

    def resume(self, *dice):
        phase = self.game.phase
        with scripted_dice(*dice):
            rounds.resolve_phase(self.game, self.scenario, self.log)
            while self.game.question.upgrade and not play.ask(self.game, self.scenario, self.log):
                assert self.game.phase == phase
                rounds.resolve_phase(self.game, self.scenario, self.log)

    def run(self, phase, *dice, skill_step=1):
        """Resolve a phase that needs no choices first, as far as any real question."""
        self.game.phase = phase
        self.game.skill_step = 0 if phase in (Phase.PREPARATION, Phase.REPAIRS) else skill_step
        self.resume(*dice)

    def is_ready(self, index, card):
        return self.call(outfits.is_ready, index, BY_KEY[card])

    def disable(self, index, *cards):
        for card in cards:
            outfits.disable(self.game, index, BY_KEY[card], self.log)


def position(ship):
    heading = round(math.degrees(math.atan2(ship.sin, ship.cos)), 2) % 360
    return round(ship.x, 2), round(ship.y, 2), heading
