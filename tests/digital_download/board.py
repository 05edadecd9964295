"""A fixed server on which a test places models and gives orders, uncompiled.

The large schema covers x and y from 6 to 10. The medium ones stand upright beside it, and the
homes are at [1, 8] and [15, 8].
"""

from hullbreach.envs.digital_download import MISSION, actions, play
from hullbreach.envs.digital_download.observation.features import Observation
from hullbreach.envs.digital_download.observation.surroundings import observe
from hullbreach.envs.digital_download.rules import ending, schemas, turns
from hullbreach.envs.digital_download.state import Cache, Game, Phase
from hullbreach.envs.kit.events import Log, take_events
from hullbreach.envs.kit.game import seed_game
from hullbreach.envs.kit.records import new_records, record_at
from hullbreach.envs.scenarios.files import load_config
from tests.support import scripted_dice

LAYOUT = {"west_1": [4, 8], "west_2": [4, 4], "west_3": [1, 8]}
NODE, WEST_1, WEST_2, WEST_3, EAST_1, EAST_2, EAST_3 = range(7)
RED, BLUE = 0, 1
NORTH, EAST, SOUTH, WEST = 0, 2, 4, 6
# The models of the default collectives.
AVATAR, RUNNER, WARDEN, DRONE = 0, 1, 2, 3
BLUE_AVATAR, BLUE_RUNNER, BLUE_WARDEN = 10, 11, 12
# The stability that the tests count with.
STABILITY = {"avatar": 8, "runner": 4, "warden": 6, "patcher": 4, "drones": 2}
CARDS = {f"programs.{name}.stability": n for name, n in STABILITY.items()} | {
    "programs.runner.armour": 0
}
BLANK, HIT, CRASH = 5, 6, 12


class Board:
    """Red starts, and is about to order its deck."""

    def __init__(self, scenario="default", **settings):
        config = load_config(MISSION, scenario, {"layout": LAYOUT, "starter": "red"} | CARDS)
        self.config = config.changed(settings)
        self.scenario = record_at(self.config.record)
        self.records = new_records(Game, 1)
        self.game = record_at(self.records)
        self._log = new_records(Log, 1)
        self._log["enabled"] = True
        self.log, self.models, self.now = record_at(self._log), self.game.models, self.game.now
        seed_game(self.game, 0)
        self.call(play.advance, self.log)

    def call(self, rule, *arguments, dice=()):
        with scripted_dice(*((12, face) for face in dice)):
            return rule(self.game, self.scenario, *arguments)

    def play(self, *names, dice=()):
        """Decide, and let the engine play on to the next real choice. The dice are the last's."""
        for number, name in enumerate(names, 1):
            assert name in self.legal()
            self.game.action = actions.NAMES.index(name)
            self.call(play.advance, self.log, dice=dice if number == len(names) else ())
        return self

    def legal(self, verb=""):
        names = zip(actions.NAMES, self.game.options, strict=True)
        return {name for name, legal in names if legal and name.startswith(verb)}

    def first_legal(self):
        return self.play(actions.NAMES[self.game.options.argmax()])

    @property
    def agent(self):
        return self.config.seating.names[self.game.acting]

    def square(self, model):
        return self.models[model].x, self.models[model].y

    def in_play(self, model):
        return bool(self.game.in_play >> model & 1)

    def points(self, side):
        return self.call(ending.victory_points, side)

    def events(self, *kinds):
        return [event for event in take_events(self._log) if event.kind in kinds]

    def features(self, agent=None):
        seen = new_records(Observation, 1)
        self.call(observe, self.game.acting if agent is None else agent, record_at(seen))
        return dict(zip(MISSION.observer().features, seen.view("f4").tolist(), strict=True))


class Fight(Board):
    """Both decks are in the order of the collectives. A model waits until a test puts it down."""

    def __init__(self, *arguments, **settings):
        super().__init__(*arguments, **settings)
        for side in (RED, BLUE):
            self.game.decks[side].ordered = self.scenario.agent_count[side]

    def put(self, model, x, y, facing=NORTH, stability=None):
        figure = self.models[model]
        figure.x, figure.y, figure.facing = x, y, facing
        figure.stability = stability or figure.stability
        self.game.waiting &= ~(1 << model)
        self.game.in_play |= 1 << model
        schemas.index_squares(self.game)
        return self

    def delete(self, *models):
        for model in models:
            self.game.waiting &= ~(1 << model)
            self.game.in_play &= ~(1 << model)
            self.game.deleted |= 1 << model
        schemas.index_squares(self.game)
        return self

    def hold(self, side, *numbers):
        for number in numbers:
            self.game.server.schemas[number].holder = side
        return self

    def carry(self, model):
        self.game.cache, self.game.carrier = Cache.CARRIED, model
        return self

    def drop(self, x, y):
        self.game.cache, self.game.dropped_at = Cache.DROPPED, (x, y)
        schemas.index_squares(self.game)
        return self

    def activate(self, model, ram=None):
        """As its side's first card. The rest of its program must be deleted or in play."""
        game, program = self.game, self.scenario.programs[self.scenario.program_of[model]]
        deck, side = game.decks[program.side], program.side
        cards = range(self.scenario.agent_count[side])
        deck.cards[: len(cards)] = sorted(cards, key=lambda card: card != program.slot)
        deck.played, game.playing, game.phase = 0, 1 - side, Phase.BETWEEN
        game.ram[side] = game.ram[side] if ram is None else ram
        self.call(turns.between_cards, self.log)
        assert (game.phase, game.now.model) == (Phase.ACTIVATE, model)
        self.call(actions.find_options)
        return self

    def is_active(self, model):
        return self.game.phase == Phase.ACTIVATE and self.now.model == model

    def finish(self):
        self.call(ending.end_game, self.log)
        return self.points(RED), self.points(BLUE)
