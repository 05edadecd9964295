"""Somebody who only hears the narration, and keeps a board of their own from it."""

import re

from hullbreach.envs.digital_download.names import COMPASS, SCHEMA_TAGS, SIDE_NAMES
from hullbreach.envs.digital_download.state import MAX_MODELS, SCHEMAS, Cache, Phase

PARTS = {
    "MODEL": r"([RB]\d) \([\w ]+\)",
    "PROGRAM": r"([RB]\d)(?:-\d)? \([\w ]+\)",
    "SIDE": "(Red|Blue)",
    "SCHEMA": r"(?:the large schema|schema (\w\d))",
    "PYLON": r"(?:the Node|pylon (\w\d))",
    "SQUARE": r"(\d+), (\d+)",
    "NUMBER": r"(\d+)",
    "WAY": r"(\w+)",
}
STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
SENTENCES = {}


def hears(pattern):
    def note(method):
        expression = re.sub("|".join(PARTS), lambda part: PARTS[part[0]], pattern)
        SENTENCES[re.compile(expression)] = method
        return method

    return note


def value_of(word):
    if word and word.isdigit():
        return int(word)
    if word and re.fullmatch(r"[RB]\d", word):
        return "RB".index(word[0]) * MAX_MODELS + int(word[1])
    return SIDE_NAMES.index(word) if word in SIDE_NAMES else word


class Listener:
    """It knows the printed cards, and the rule that resistors move with their schema."""

    def __init__(self, scenario):
        self.scenario = scenario
        self.schemas = {}  # tag: [x, y, width, height]
        self.holders = {}
        self.resistors = set()
        self.models = {}  # those in play: [x, y, facing]
        self.stability = {}
        self.deleted = set()
        self.ram = [None, None]
        self.recalibrations = [0, 0]
        self.played = [[], []]
        self.barred = [-1, -1]
        self.points = [0, 0]
        self.cache = (Cache.IN_NODE if scenario.data_cache else Cache.ABSENT, None)
        self.starter = self.active = self.cs = self.winner = None
        self.rolls = 0
        self.owed = 0  # the stability that the latest damage must take
        self.crashes_owed = 0

    def hear(self, sentence):
        matches = [(pattern, pattern.fullmatch(sentence.strip())) for pattern in SENTENCES]
        ((pattern, match),) = [pair for pair in matches if pair[1]]
        SENTENCES[pattern](self, *map(value_of, match.groups()))

    def program(self, model):
        return self.scenario.programs[self.scenario.program_of[model]]

    def check(self, game):
        schemas = {SCHEMA_TAGS[n]: game.server.schemas[n] for n in range(SCHEMAS)}
        resistors = game.server.resistors[: game.server.resistor_count]
        models = {n: game.models[n] for n in range(2 * MAX_MODELS) if game.in_play >> n & 1}
        assert self.schemas == {
            tag: [s.x, s.y, 2 * s.across + 1, 2 * s.down + 1] for tag, s in schemas.items()
        }
        assert self.holders == {tag: s.holder for tag, s in schemas.items() if s.holder >= 0}
        assert self.resistors == set(resistors.tolist())
        assert self.models == {n: [m.x, m.y, COMPASS[m.facing]] for n, m in models.items()}
        assert all(self.stability[n] == model.stability for n, model in models.items())
        assert sum(1 << model for model in self.deleted) == game.deleted
        assert (self.ram, self.starter) == (game.ram.tolist(), game.starter)
        for side, deck in enumerate(game.decks):
            assert self.played[side] == deck.cards[: deck.played].tolist()
            assert self.barred[side] == deck.barred
            assert self.recalibrations[side] == deck.recalibrations
        where = game.dropped_at.tolist() if game.cache == Cache.DROPPED else game.carrier
        assert self.cache == (game.cache, None if where == -1 else where)
        assert (self.rolls, self.owed, self.crashes_owed) == (game.dice.drawn, 0, 0)
        if game.over:
            assert self.winner == game.winner
        elif game.phase == Phase.ACTIVATE:
            assert (self.active, self.cs) == (game.now.model, game.now.cs)

    @hears("At SQUARE is SCHEMA, NUMBER wide and NUMBER high(?:, the home of SIDE)?")
    def schema(self, x, y, tag, width, height, home):
        self.schemas[tag or "Node"] = [x, y, width, height]
        if home is not None:
            self.holders[tag] = home

    @hears("At SQUARE is a resistor")
    def resistor(self, x, y):
        self.resistors.add((x, y))

    @hears("SIDE has NUMBER RAM")
    def first_ram(self, side, ram):
        self.ram[side] = ram

    @hears("SIDE( wins the roll, and)? starts")
    def start(self, side, rolled):
        assert bool(rolled) == (self.scenario.starter < 0)
        self.starter = side

    @hears("The card of PROGRAM(?: is a pass)?")
    def card(self, model):
        self.played[model // MAX_MODELS].append(self.program(model).slot)

    @hears("MODEL enters at SQUARE, beside PYLON, facing WAY")
    def enter(self, model, x, y, tag, facing):
        assert max(abs(x - self.schemas[tag][0]), abs(y - self.schemas[tag][1])) == 1
        self.models[model] = [x, y, facing]
        self.stability[model] = self.program(model).stability

    @hears("MODEL activates with NUMBER CS")
    def activate(self, model, cs):
        self.active = model
        self.cs = cs

    @hears("MODEL steps to SQUARE for NUMBER CS, facing WAY")
    def step(self, model, x, y, cost, facing):
        self.models[model] = [x, y, facing]
        self.cs -= cost

    @hears("MODEL faces WAY(?: for NUMBER CS)?")
    def face(self, model, facing, cost):
        self.models[model][2] = facing
        self.cs -= cost or 0

    @hears("MODEL overclocks, and pays NUMBER RAM for NUMBER CS")
    def overclock(self, model, ram, cs):
        self.ram[model // MAX_MODELS] -= ram
        self.cs += cs

    @hears("MODEL captures PYLON(?: from SIDE)? for NUMBER CS")
    def capture(self, model, tag, holder, cost):
        assert self.holders.get(tag or "Node") == holder
        self.holders[tag or "Node"] = model // MAX_MODELS
        self.cs -= cost

    @hears(
        r"MODEL attacks MODEL( from the rear)?: dice ([\d ]+), hits NUMBER, armour NUMBER, "
        "damage NUMBER"
    )
    def attack(self, model, target, rear, dice, hits, armour, damage):
        faces = [int(face) for face in str(dice).split()]
        assert len(faces) == self.program(model).dice + bool(rear)
        assert hits == sum(face >= 6 for face in faces)
        assert (armour, damage) == (self.program(target).armour, max(hits - armour, 0))
        self.rolls += len(faces)
        self.owed = min(damage, self.stability[target])
        self.crashes_owed = faces.count(12) if damage < self.stability[target] else 0

    @hears("MODEL takes NUMBER damage from the Noise")
    def noise(self, model, damage):
        self.owed = min(damage, self.stability[model])

    @hears("MODEL loses NUMBER stability, and has NUMBER left")
    def lose(self, model, lost, left):
        self.stability[model] -= lost
        self.owed -= lost
        assert self.stability[model] == left

    @hears("A 12 crashes into MODEL(?:, but there is no room to push it)?")
    def crash(self, model):
        self.crashes_owed -= 1

    @hears("MODEL is pushed to SQUARE")
    def push(self, model, x, y):
        self.models[model][:2] = x, y

    @hears("MODEL Shoves MODEL(?: for NUMBER CS)?: needs NUMBER, rolls NUMBER, and (\\w+)")
    def shove(self, model, target, cost, least, face, result):
        assert result == ("succeeds" if face >= least else "fails")
        self.rolls += 1
        self.cs -= cost or 0

    @hears("MODEL Blinks to SQUARE for NUMBER CS")
    def blink(self, model, x, y, cost):
        self.models[model][:2] = x, y
        self.cs -= cost

    @hears("MODEL Repairs MODEL for NUMBER CS: it gains NUMBER stability, and has NUMBER")
    def repair(self, model, friend, cost, gain, stability):
        self.stability[friend] += gain
        self.cs -= cost
        assert self.stability[friend] == stability

    @hears("MODEL is deleted")
    def delete(self, model):
        assert self.stability[model] == 0
        del self.models[model]
        self.deleted.add(model)

    def move_resistors(self, schema, move):
        x, y, width, height = schema
        on_it = {r for r in self.resistors if 2 * abs(r[0] - x) < width}
        on_it = {r for r in on_it if 2 * abs(r[1] - y) < height}
        offsets = [move(r[0] - x, r[1] - y) for r in on_it]
        self.resistors = self.resistors - on_it | {(x + dx, y + dy) for dx, dy in offsets}

    @hears("SIDE slides SCHEMA WAY for NUMBER RAM")
    def slide(self, side, tag, way, ram):
        schema = self.schemas[tag or "Node"]
        east, south = STEPS[way]
        self.move_resistors(schema, lambda dx, dy: (dx + east, dy + south))
        schema[:2] = schema[0] + east, schema[1] + south
        self.ram[side] -= ram

    @hears("SIDE rotates SCHEMA WAY for NUMBER RAM")
    def rotate(self, side, tag, way, ram):
        schema = self.schemas[tag or "Node"]
        self.move_resistors(schema, lambda dx, dy: (-dy, dx) if way == "clockwise" else (dy, -dx))
        schema[2:] = schema[3], schema[2]
        self.ram[side] -= ram

    @hears("MODEL rides to SQUARE, facing WAY")
    def ride(self, model, x, y, facing):
        self.models[model] = [x, y, facing]

    @hears("The cache drops at SQUARE")
    @hears("The cache rides to SQUARE")
    def drop(self, x, y):
        self.cache = Cache.DROPPED, (x, y)

    @hears("MODEL interrupts for NUMBER RAM")
    def interrupt(self, model, ram):
        self.ram[model // MAX_MODELS] -= ram

    @hears("MODEL has the data cache")
    @hears("MODEL picks up the cache for NUMBER CS")
    def carry(self, model, cost=0):
        self.cache = Cache.CARRIED, model
        self.cs -= cost

    @hears("MODEL escapes with the cache for NUMBER CS")
    def escape(self, model, cost):
        self.cache = Cache.ESCAPED, model
        del self.models[model]

    @hears("SIDE re-calibrates after deck NUMBER, and has NUMBER RAM")
    def recalibrate(self, side, number, ram):
        self.recalibrations[side] = number
        self.ram[side] = ram
        self.played[side] = []
        self.barred[side] = -1

    @hears("PROGRAM carries the cache, so its card may not come first")
    def bar(self, model):
        self.barred[model // MAX_MODELS] = self.program(model).slot

    @hears("SIDE scores NUMBER for (.*)")
    def score(self, side, points, line):
        if "cache" in line:
            assert line.startswith("escaping") == (self.cache[0] == Cache.ESCAPED)
        self.points[side] += points

    @hears("SIDE wins by NUMBER to NUMBER")
    def win(self, side, points, enemy_points):
        assert (self.points[side], self.points[1 - side]) == (points, enemy_points)
        self.winner = side

    @hears("A draw at NUMBER points")
    def draw(self, points):
        assert self.points == [points, points]
        self.winner = -1

    @hears("PROGRAM has no room to enter, and waits")
    @hears("MODEL begins to download")
    @hears("The download is stopped")
    def change_nothing(self, *_):
        pass
