"""The rules read a second time, on sets of squares, with no code from the engine."""

import heapq
import math
from itertools import product

import shapely

from hullbreach.envs.boarding_action.state import Phase, WeaponType

CRAMPED = """
    ........................
    ........................
    ........................
    ....##########..####....
    ....#..............#....
    ....#..cc..........#....
    ....#..cc...............
    ...........#............
    ...........#.......#....
    ....#......#...cc..#....
    ....#..............#....
    ....####..##########....
    ........................
    ........................
    ........................
"""
VARIANTS = {
    "random-setup": ("skirmish", {"setup": "random", "hidden_setup": False, "deep_strike": False}),
    "drawn": (
        "skirmish",
        {
            "deck.plan": CRAMPED,
            "hull_breach": {"depth": 2, "width": 2},
            "objectives": {"margin": 4, "spacing": 3},
            "hidden_setup.margin": 4,
        },
    ),
    "largest": (
        "default",
        {
            "deck.width": 72,
            "hull_breach": False,
            "random_game_length": {"enabled": False, "turns": 2},
            "rosters.attacker": ["9 brute, 2 brute + plasma_gun, 1 breacher + chainfist"] * 6,
            "rosters.defender": ["9 stalker, 2 trooper + flamer, 1 brute_boss"] * 6,
        },
    ),
}
POINTS = ("north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west")
FIRST = 11  # as an Initiative
STEPS = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]


def squares_in(board):
    return {(x, y) for x, bits in enumerate(board.tolist()) for y in range(48) if bits >> y & 1}


def models_of(unit):
    return {n: (int(m.x), int(m.y)) for n, m in enumerate(unit.models) if unit.on_deck >> n & 1}


def beside(squares):
    return {(x + dx, y + dy) for x, y in squares for dx, dy in STEPS}


def distances(sources, passable, limit=math.inf):
    """Dijkstra's search, in inches."""
    found, queue = {}, [(0, square) for square in sorted(sources)]
    while queue:
        inches, (x, y) = heapq.heappop(queue)
        if (x, y) not in found and inches <= limit:
            found[x, y] = inches
            for dx, dy in STEPS:
                if {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= passable:
                    heapq.heappush(queue, (inches + (1.5 if dx and dy else 1), (x + dx, y + dy)))
    return found


class Deck:
    def __init__(self, game, scenario):
        self.game, self.scenario = game, scenario
        self.width, self.height = game.deck.width, game.deck.height
        self.floor, self.crates = squares_in(game.deck.floor), squares_in(game.deck.crates)
        walls = set(product(range(self.width), range(self.height))) - self.floor
        boxes = [shapely.box(x - 0.5, y - 0.5, x + 0.5, y + 0.5) for x, y in walls]
        self.walls = shapely.STRtree(boxes)
        self.objectives = [(int(o.x), int(o.y)) for o in game.objectives[: game.objectives_named]]
        self.walkable = self.floor - set(self.objectives)

    def sees(self, start, end):
        return not len(self.walls.query(shapely.LineString([start, end]), "intersects"))

    def inner(self, margin):
        return set(product(range(margin, self.width - margin), range(margin, self.height - margin)))

    def side(self, side):
        return [i for i in range(self.scenario.units) if self.scenario.squads[i].side == side]

    def held(self, side):
        if side == 1 and not self.game.revealed:
            markers = self.game.markers[: self.game.marker_count]
            return {
                (int(p.x), int(p.y))
                for m in markers
                for p in m.footprint[: self.scenario.footprint]
            }
        return {s for index in self.side(side) for s in models_of(self.game.units[index]).values()}

    def in_doorway(self, x, y):
        def open_run(dx, dy):
            return next(
                (n for n in range(5) if (x + dx * (n + 1), y + dy * (n + 1)) not in self.floor), 5
            )

        return any(1 + open_run(*way) + open_run(-way[0], -way[1]) <= 4 for way in ((1, 0), (0, 1)))

    def breach_areas(self):
        """All that the die may give."""
        across, deep = self.scenario.breach_width, self.scenario.breach_depth
        squares = set()
        for section in (
            [self.scenario.breach_section] if self.scenario.breach_section else range(1, 7)
        ):
            west = self.width * (1, 3, 5)[(section - 1) % 3] // 6 - across // 2
            rows = range(deep) if section <= 3 else range(self.height - deep, self.height)
            squares |= set(product(range(west, west + across), rows))
        return squares

    def objective_squares(self):
        avoids_breach = squares_in(self.scenario.objective_zone) != self.inner(0)
        barred = self.crates | (self.breach_areas() if avoids_breach else set())
        return {
            square
            for square in (self.inner(self.scenario.objective_margin) & self.floor) - barred
            if beside([square]) <= self.floor
            and not self.in_doorway(*square)
            and all(
                math.dist(square, o) >= self.scenario.objective_spacing for o in self.objectives
            )
        }

    def sites(self, squares, needed):
        points = [
            (self.width * x // 8, self.height * y // 8) for y in range(1, 8) for x in range(1, 8)
        ]
        near = [n for n, p in enumerate(points) if any(math.dist(p, s) <= 3 for s in squares)]
        return {f"site_{n}" for n in (near if len(near) >= needed else range(49))}


def in_set_up(deck, game, scenario):
    if game.phase == Phase.OBJECTIVES:
        return deck.sites(deck.objective_squares(), 1)
    if game.phase == Phase.DEPLOYMENT:
        zone = deck.walkable & deck.inner(scenario.defender_margin)
        return deck.sites(zone, len(deck.side(1))) - {
            f"site_{game.units[i].site}" for i in deck.side(1)
        }
    free = deck.walkable - deck.held(0) - deck.held(1) - beside(deck.held(1))
    by_breach = {"breach"} if scenario.hull_breach else set()
    return by_breach | (deck.sites(free, 1) if scenario.deep_strike else set())


def can_hurt(weapon, scenario, dice=None):
    most = weapon.strength + (dice or weapon.dice) * (12 if weapon.rending else 6)
    return weapon.strength > 0 and most >= scenario.armour


def can_fire(deck, profile, moved, start, end, at_objective):
    gun, inches = profile.gun, math.dist(start, end)
    if moved and gun.kind == WeaponType.HEAVY and not profile.siege_armour:
        return False
    if moved and gun.kind == WeaponType.RAPID_FIRE and inches > 12:
        return False
    dice = 2 if gun.melta and inches <= gun.reach / 2 else None
    if at_objective and not can_hurt(gun, deck.scenario, dice):
        return False
    return (profile.bs > 0 or gun.flame) and inches <= gun.reach and deck.sees(start, end)


def can_charge(deck, side, own, squares, at_objective):
    enemies = deck.held(1 - side)
    passable = deck.walkable - enemies
    free = passable - deck.held(side) - (beside(enemies) if at_objective else set())
    goals = beside(squares) & (free | set(own) if at_objective else free)
    return bool(distances(goals, passable, 6).keys() & set(own))


def check_charge(before, after, scenario, index, other, inches=6):
    """Of one unit at another, with a roll of some inches. Says if it arrived or fell short."""
    deck = Deck(before, scenario)
    side = scenario.squads[index].side
    enemies = deck.held(1 - side)
    passable = deck.walkable - enemies
    starts, ends = models_of(before.units[index]), models_of(after.units[index])
    target = models_of(before.units[other]).values()
    to_contact = distances(beside(target) & passable - deck.held(side), passable)
    arrived = min(to_contact[start] for start in starts.values()) <= inches
    assert bool(beside(ends.values()) & enemies) == arrived == after.units[index].charged
    if not (arrived or scenario.short_charges_move):
        assert ends == starts
        return "short"
    for number, start in starts.items():
        assert ends[number] in distances([start], passable, inches)
    if not arrived:  # the first model to move takes the best square that it can reach
        first = max(starts)
        room = distances([starts[first]], passable, inches).keys() - beside(enemies)
        room -= deck.held(side) - {starts[first]}
        assert to_contact[ends[first]] == min(to_contact[square] for square in room)
    return "arrived" if arrived else "short"


def strike_steps(game, scenario):
    """The Initiative at which each model that fights strikes, by unit and model."""
    deck = Deck(game, scenario)
    fighters = {}
    for index in range(scenario.units):
        enemies = deck.side(1 - scenario.squads[index].side)
        for number, square in models_of(game.units[index]).items():
            inches, foe = min(
                (math.dist(square, there), enemy)
                for enemy in enemies
                for there in models_of(game.units[enemy]).values()
            )
            profile = scenario.squads[index].models[number]
            if inches <= 3:
                fist = inches < 2 and profile.melee.strikes_last
                fighters[index, number] = square, foe, profile, fist
    covered = {
        model
        for model, (square, foe, _, fist) in fighters.items()
        if scenario.cover_strikes_first
        and square in deck.crates
        and game.units[foe].charged
        and not fist
    }
    steps = {}
    for model, (_, foe, profile, fist) in fighters.items():
        throws = game.units[model[0]].charged and profile.frag.kind == WeaponType.FRAG
        first = model in covered or (throws and any(unit == foe for unit, _ in covered))
        steps[model] = 0 if fist else FIRST if first else profile.initiative
    return steps


def sides_that_test(wounds, roll_offs, scenario):
    """After a melee that both sides survive. `wounds` and each roll-off are pairs, by side."""
    *ties, decider = [wounds, *roll_offs]
    assert all(attacker == defender for attacker, defender in ties)
    if decider[0] == decider[1]:
        assert not scenario.roll_off_draws
        return []
    return [decider.index(min(decider))]


def legal_actions(game, scenario, agent):
    deck = Deck(game, scenario)
    if game.phase <= Phase.ARRIVAL:
        return in_set_up(deck, game, scenario)
    unit, squad, legal = game.units[agent], scenario.squads[agent], {"pass"}
    own, side = models_of(unit), squad.side
    targets = {
        f"objective_{n}": [o]
        for n, o in enumerate(deck.objectives)
        if not game.objectives[n].destroyed
    }
    for slot, index in enumerate(deck.side(1 - side)):
        if game.units[index].on_deck:
            targets[f"enemy_{slot}"] = list(models_of(game.units[index]).values())
    if not own or unit.falling_back or beside(own.values()) & deck.held(1 - side):
        return legal
    if game.phase == Phase.MOVEMENT and not unit.just_landed:
        legal |= {f"move_{point}" for point in POINTS} | {f"approach_{name}" for name in targets}
        near = any(math.dist(own[unit.centre], crate) <= 6 for crate in deck.crates)
        legal |= {"take_cover"} if near and set(own.values()) - deck.crates else set()
    for name, squares in targets.items():
        objective, profiles = name.startswith("objective"), {n: squad.models[n] for n in own}
        if objective and side == 1:
            continue
        if game.phase == Phase.SHOOTING and (objective or not beside(squares) & deck.held(side)):
            lines = ((n, own[n], end) for n in own for end in squares)
            if any(
                can_fire(deck, profiles[n], unit.moved >> n & 1, a, b, objective)
                for n, a, b in lines
            ):
                legal.add(f"shoot_{name}")
        if game.phase == Phase.ASSAULT and not (unit.just_landed or unit.fired_heavily):
            armed = any(
                can_hurt(w, scenario) for p in profiles.values() for w in (p.melee, p.grenade)
            )
            if (armed or not objective) and can_charge(
                deck, side, own.values(), squares, objective
            ):
                legal.add(f"charge_{name}")
    return legal


def invariants(game, scenario):
    deck = Deck(game, scenario)
    units = [list(models_of(game.units[index]).values()) for index in range(scenario.units)]
    squares = [square for unit in units for square in unit]
    assert len(set(squares)) == len(squares)
    assert set(squares) <= deck.walkable
    for side in (0, 1):
        assert squares_in(game.held[side]) == deck.held(side)
    for index, own in enumerate(units):
        unit, enemies = game.units[index], deck.side(1 - scenario.squads[index].side)
        assert unit.models_left == len(own) + int(unit.outside).bit_count()
        assert unit.models_in_cover == len(set(own) & deck.crates)
        assert unit.contacts == sum(1 << e for e in enemies if beside(own) & set(units[e]))
        assert all(unit.models[number].wounds > 0 for number in models_of(unit))
        assert not own or unit.centre in models_of(unit)
    assert game.turn <= scenario.last_turn
