"""A bare deck on which a test places models and gives orders, uncompiled."""

from hullbreach.envs.boarding_action import MISSION_V0, actions, play
from hullbreach.envs.boarding_action.rules import setup, turns, units
from hullbreach.envs.boarding_action.rules.objectives import name_objective
from hullbreach.envs.boarding_action.state import Game, Phase
from hullbreach.envs.kit.events import Log, take_events
from hullbreach.envs.kit.game import seed_game
from hullbreach.envs.kit.records import new_records, record_at
from hullbreach.envs.scenarios.files import load_config
from tests.support import scripted_dice

BARE = "\n".join(["." * 48] * 48)


def as_dice(rolls):
    """A bare number is a D6."""
    return scripted_dice(*((6, roll) if isinstance(roll, int) else roll for roll in rolls))


class Board:
    """Units are numbered from the attacker's first. The game has not begun.

    The rules that the versions share are tested under version 0.
    """

    def __init__(self, attacker="1 marine", defender="1 armsman", mission=MISSION_V0, **settings):
        settings = {
            "deck.plan": BARE,
            "rosters.attacker": attacker,
            "rosters.defender": defender,
        } | settings
        self.config = load_config(mission, "default", settings)
        self.scenario = record_at(self.config.record)
        self.records = new_records(Game, 1)
        self.game = record_at(self.records)
        self._log = new_records(Log, 1)
        self._log["enabled"] = True
        self.log, self.units = record_at(self._log), self.game.units
        seed_game(self.game, 0)

    def call(self, rule, *arguments, dice=()):
        with as_dice(dice):
            return rule(self.game, self.scenario, *arguments)

    def play(self, action="pass", *dice):
        """Decide, and let the engine play on to the next real choice."""
        assert self.game.phase == Phase.NEW or action in self.legal()
        self.game.action = actions.NAMES.index(action)
        self.call(play.advance, self.log, dice=dice)

    def legal(self):
        return {name for n, name in enumerate(actions.NAMES) if actions.is_legal(self.game, n)}

    def squares(self, index):
        unit = self.units[index]
        return [(m.x, m.y) for n, m in enumerate(unit.models) if unit.on_deck >> n & 1]

    def events(self, *kinds):
        return [event for event in take_events(self._log) if event.kind in kinds]


class Fight(Board):
    """The second turn, with no objective, and no model on the deck until a test puts it there."""

    def __init__(self, *rosters, **settings):
        super().__init__(*rosters, **settings)
        setup.set_up(self.game, self.scenario)
        self.game.turn, self.game.revealed, self.game.objective_count = 2, True, 0

    def put(self, index, *squares):
        """The cheapest model first. Those that get no square are dead."""
        unit, side = self.units[index], self.scenario.squads[index].side
        unit.on_deck, unit.outside = (1 << len(squares)) - 1, 0
        for number, square in enumerate(squares):
            units.put(self.game, side, unit.models[number], *square)
        self.call(units.update_unit, index)
        unit.models_before = unit.models_left
        return self

    def walls(self, squares):
        for x, y in squares:
            self.game.deck.floor[x] &= ~(1 << y)
            self.game.walkable[x] &= ~(1 << y)
        return self

    def crates(self, squares):
        for x, y in squares:
            self.game.deck.crates[x] |= 1 << y
        return self

    def objective(self, x, y):
        self.game.sites[0] = x, y
        self.game.objective_count += 1
        name_objective(self.game, 0, self.log)
        return self.game.objectives[self.game.objectives_named - 1]

    def options(self, index, phase):
        game = self.game
        game.phase, game.acting, game.mover = phase, index, self.scenario.squads[index].side
        self.call(actions.find_options)
        return self.legal()

    def order(self, index, action, *dice):
        verb = action.partition("_")[0]
        phase = {"shoot": Phase.SHOOTING, "charge": Phase.ASSAULT}.get(verb, Phase.MOVEMENT)
        assert action in self.options(index, phase)
        self.game.action = actions.NAMES.index(action)
        self.call(actions.carry_out, self.log, dice=dice)

    def end_phase(self, phase, side, *dice):
        game = self.game
        game.phase, game.mover = phase, side
        game.acting = units.units_of(self.scenario, side)[1] - 1
        self.call(turns.next_in_turn, self.log, dice=dice)

    def left(self):
        return [self.units[index].models_left for index in range(self.scenario.units)]


def row(x, y, count):
    return [(x + n, y) for n in range(count)]


def column(x, y, count):
    return [(x, y + n) for n in range(count)]


def block(x, y, width, height):
    return [(x + across, y + down) for down in range(height) for across in range(width)]
