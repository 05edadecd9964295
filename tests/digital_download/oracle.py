"""A second, plain reading of the rules, for the random checker. It uses sets of squares."""

from fractions import Fraction
from itertools import product

from hullbreach.envs.digital_download.state import Cache, Exe, Phase

VARIANTS = {
    "special-rules-off": (
        "duel",
        {"data_cache": False, "schema_moves": False, "noise": {"cost": 0, "damage": 0}},
    ),
    "crowded": (
        "default",
        {
            "recalibrations": 2,
            "subroutines_inferior": False,
            "layout": {
                "large": [2, 2],
                "west_1": [6, 2],
                "west_2": [1, 6],
                "west_3": [4, 6],
                "east_1": [9, 2],
                "east_2": [7, 6],
                "east_3": [10, 6],
                "resistors": [[0, 0], [5, 2]],
            },
            "programs.mites": {
                "type": "subroutine",
                "models": 8,
                "cs": 2,
                "oc": 6,
                "stability": 12,
                "armour": 4,
                "range": 8,
                "dice": 10,
                "exes": ["shove", "blink", "repair"],
            },
            "collectives": {"red": ["mites", "patcher", "avatar"], "blue": ["drones"] * 2},
        },
    ),
}
TURNS = [
    "forward",
    "forward_right",
    "right",
    "back_right",
    "back",
    "back_left",
    "left",
    "forward_left",
]
COMPASS = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
GRID = set(product(range(17), repeat=2))


def apart(first, second):
    return max(abs(first[0] - second[0]), abs(first[1] - second[1]))


def crossed(start, end):
    """The squares whose inside the line between two centres passes through."""
    count = 4 * max(abs(end[0] - start[0]), 1) * max(abs(end[1] - start[1]), 1)
    shares = (Fraction(2 * n + 1, 2 * count) for n in range(count))
    points = ([a + share * (b - a) for a, b in zip(start, end, strict=True)] for share in shares)
    return {(round(x), round(y)) for x, y in points} - {start, end}


def footprint(x, y, across, down):
    return set(product(range(x - across, x + across + 1), range(y - down, y + down + 1)))


def members(bits):
    return [number for number in range(20) if bits >> number & 1]


class Table:
    def __init__(self, game, scenario):
        self.game, self.scenario = game, scenario
        self.schemas = [tuple(schema.tolist()) for schema in game.server.schemas]
        self.at = {m: tuple(game.models[m].tolist()[:2]) for m in members(game.in_play)}
        self.blockers = {*self.at.values(), *(schema[:2] for schema in self.schemas)}
        self.cache = {tuple(game.dropped_at.tolist())} if game.cache == Cache.DROPPED else set()
        self.free = GRID - self.blockers - self.cache
        self.floor = set().union(*(footprint(*schema[:4]) for schema in self.schemas))
        self.resistors = set(game.server.resistors[: game.server.resistor_count].tolist())

    def program(self, model):
        return self.scenario.programs[self.scenario.program_of[model]]

    def ways(self, model, square, far=1):
        turned = (COMPASS[(self.game.models[model].facing + n) % 8] for n in range(8))
        places = ((square[0] + far * dx, square[1] + far * dy) for dx, dy in turned)
        return dict(zip(TURNS, places, strict=True))

    def sees(self, model, other):
        return not crossed(self.at[model], self.at[other]) & self.blockers

    def pushes(self, shover, target):
        here, there = self.at[shover], self.at[target]
        ways = self.ways(shover, there).items()
        return {n for n, to in ways if to in self.free and apart(here, to) > apart(here, there)}

    def shoves(self, shover, target):
        near = apart(self.at[shover], self.at[target]) <= self.scenario.shove_range
        known = self.program(shover).exes >> Exe.SHOVE & 1
        return known and near and self.sees(shover, target) and self.pushes(shover, target)

    def schema_name(self, number):
        near = (number - 1) // 3 == self.game.mover
        return f"{'near' if near else 'far'}_{(number - 1) % 3 + 1}" if number else "large"


def legal_actions(game, scenario, agent):
    table, now, side = Table(game, scenario), game.now, game.mover
    if agent != game.acting:
        return set()
    if game.phase == Phase.ORDER:
        deck = game.decks[side]
        cards = set(range(scenario.agent_count[side])) - set(deck.cards[: deck.ordered])
        carries = game.cache == Cache.CARRIED and game.carrier // 10 == side
        if deck.ordered == 0 and carries and scenario.carrier_waits:
            cards.remove(table.program(game.carrier).slot)
        return {f"card_{card}" for card in cards}
    if game.phase == Phase.ENTER:
        needed = len(members(scenario.programs[agent].models))
        return {
            f"enter_{table.schema_name(number)}"
            for number, (x, y, _, _, holder) in enumerate(table.schemas)
            if number and holder == side and len(footprint(x, y, 1, 1) & table.free) >= needed
        }
    if game.phase == Phase.PLACE:
        ways = table.ways(now.model, game.models[now.model].tolist()[:2])
        return {f"step_{name}" for name, to in ways.items() if to in table.free}
    if game.phase == Phase.PUSH:
        return {f"push_{name}" for name in table.pushes(now.shover, now.shoved)}
    if game.phase == Phase.INTERRUPT:
        paying = [
            m for m in table.at if m // 10 == side and game.ram[side] >= scenario.interrupt_ram
        ]
        return {"pass"} | {f"interrupt_with_{m % 10}" for m in paying if table.shoves(m, now.model)}
    cs = now.cs + min(now.overclocks, game.ram[side])
    costs = dict([*_moves(table), *_acts(table), *_targets(table)])
    return {"pass", *_schema_moves(table)} | {name for name, cost in costs.items() if cost <= cs}


def _moves(table):
    now, scenario = table.game.now, table.scenario
    here = table.at[now.model]
    engaged = any(apart(here, at) == 1 for m, at in table.at.items() if m // 10 != now.model // 10)
    for name, to in table.ways(now.model, here).items():
        if to in table.free:
            noise = scenario.noise_cost * (to not in table.floor)
            yield f"step_{name}", 1 + engaged + noise + (to in table.resistors)
    if table.program(now.model).exes >> Exe.BLINK & 1 and not now.used_exe:
        ways = table.ways(now.model, here, scenario.blink_distance).items()
        cost = scenario.exe_costs[Exe.BLINK]
        yield from ((f"blink_{name}", cost) for name, to in ways if to in table.free)
    if not now.just_turned:
        yield from ((f"face_{name}", int(not now.free_facing)) for name in TURNS[2::2])


def _acts(table):
    game, model, side = table.game, table.game.now.model, table.game.mover
    here, program = table.at[model], table.program(model)
    for number, (x, y, _, _, holder) in enumerate(table.schemas):
        if apart(here, (x, y)) != 1:
            continue
        entering = any(m // 10 != side for m in members(game.waiting))
        if holder != side and not (number == game.homes[1 - side] and entering):
            yield "capture", (3 if number else 4) + (holder == 1 - side)
        if number and holder == side and game.carrier == model:
            yield "escape", table.scenario.escape_cost
        if not number and game.cache == Cache.IN_NODE and program.may_carry and not game.now.acted:
            yield "download", 0
    if game.now.stepped and program.may_carry and any(apart(here, c) == 1 for c in table.cache):
        yield "pick_up", table.scenario.pick_up_cost


def _targets(table):
    now = table.game.now
    here, program = table.at[now.model], table.program(now.model)
    ahead = COMPASS[table.game.models[now.model].facing]
    for other, there in table.at.items():
        if other // 10 == now.model // 10:
            hurt = table.game.models[other].stability < table.program(other).stability
            if (
                program.exes >> Exe.REPAIR & 1
                and not now.used_exe
                and hurt
                and apart(here, there) == 1
            ):
                yield f"repair_friend_{other % 10}", table.scenario.exe_costs[Exe.REPAIR]
            continue
        in_front = sum(a * (t - h) for a, t, h in zip(ahead, there, here, strict=True)) >= 0
        in_range = apart(here, there) <= program.reach
        if not now.attacked and in_front and in_range and table.sees(now.model, other):
            yield f"attack_enemy_{other % 10}", 0
        if not now.used_exe and table.shoves(now.model, other):
            yield f"shove_enemy_{other % 10}", table.scenario.exe_costs[Exe.SHOVE]


def _schema_moves(table):
    game, slide, rotate = table.game, table.scenario.slide_ram, table.scenario.rotate_ram
    for number, (x, y, across, down, holder) in enumerate(table.schemas):
        name, ways = table.schema_name(number), table.ways(game.now.model, (x, y))
        moves = [
            (f"slide_{name}_{n}", slide, footprint(*ways[n], across, down)) for n in TURNS[::2]
        ]
        moves += [
            (f"rotate_{name}_{n}", rotate, footprint(x, y, down, across)) for n in ("left", "right")
        ]
        for action, ram, covered in moves if table.scenario.schema_moves else ():
            fits = covered - footprint(x, y, across, down) <= table.free - table.floor
            if fits and holder != 1 - game.mover and ram <= game.ram[game.mover]:
                yield action


def invariants(game, scenario):
    table = Table(game, scenario)
    assert len(table.floor) == 25 + 2 * 15 + 4 * 9
    assert table.floor <= GRID
    assert len(table.free) == len(GRID) - len(table.at) - 7 - len(table.cache)
    assert len(table.resistors) == game.server.resistor_count
    assert table.resistors <= table.floor
    assert not game.waiting & game.in_play
    assert not game.deleted & (game.waiting | game.in_play)
    assert all(0 < game.models[m].stability <= table.program(m).stability for m in table.at)
    assert min(*game.ram, game.now.cs, game.now.overclocks) >= 0
    if game.cache == Cache.CARRIED:
        assert game.carrier in table.at
        assert table.program(game.carrier).may_carry
    for side, deck in enumerate(game.decks):
        cards = scenario.agent_count[side]
        assert sorted(deck.cards[:cards]) == list(range(cards))
