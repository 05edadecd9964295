"""The `entities` observer: all that a side knows, and no forecast."""

from ...kit.bits import count_bits, has, lowest_bit, span
from ...kit.features import FEATURE_LIMIT
from ...kit.jit import rule
from ...kit.records import Array, Plane
from ..rules.arrival import MOVE, breach_point
from ..rules.ending import victory_points
from ..rules.movement import COMPASS, nearest_cover
from ..rules.objectives import nearest_objective
from ..rules.placing import EVERYWHERE
from ..rules.routes import STEP, route_length
from ..rules.shooting import is_cumbersome
from ..rules.sites import SNAP, nearest
from ..rules.squares import may_step
from ..rules.units import side_of
from ..rules.wounds import NO_ARMOUR
from ..state import (
    FIRST_ENEMY,
    MAX_HEIGHT,
    MAX_MODELS,
    MAX_OBJECTIVES,
    MAX_UNITS,
    SITES,
    Bitboard,
    Deck,
    Entry,
    Game,
    Phase,
    Profile,
    Scenario,
    Side,
    WeaponType,
)
from .entity_features import (
    BLOCK,
    Entities,
    GameFacts,
    Located,
    ModelFacts,
    ProfileFacts,
    Terrain,
    UnitFacts,
)
from .facts import PER_INCH, fill_bearing, fill_clock, fill_condition, place_of

_BLOCK_SQUARES = BLOCK * BLOCK
_BLOCK_PATTERNS = 1 << _BLOCK_SQUARES
_EVERY_FOURTH_BLOCK = 0x000F_000F_000F  # of the rows in a column


@rule
def _squash(value: float) -> float:
    """Unlike clipping, it keeps large values apart."""
    return FEATURE_LIMIT * value / (FEATURE_LIMIT + abs(value))


@rule
def _chance(needed: int) -> float:
    return (7 - needed) / 6


@rule
def _locate(game: Game, x: int, y: int, to_x: int, to_y: int, out: Located) -> None:
    fill_bearing(game, x, y, to_x, to_y, out)
    out.x, out.y = to_x * PER_INCH, to_y * PER_INCH


@rule
def _fill_game(game: Game, scenario: Scenario, side: int, out: GameFacts) -> None:
    fill_clock(game, scenario, out)
    out.over = game.over
    out.attacker = side == Side.ATTACKER
    lead = victory_points(game, scenario, side) - victory_points(game, scenario, 1 - side)
    out.own_lead = _squash(lead / 200)
    out.objective_points = _squash(scenario.objective_points / 100)
    out.objective_armour = scenario.armour / 12


@rule
def _fill_profile(profile: Profile, out: ProfileFacts) -> None:
    out.ws = profile.ws * 0.2
    out.bs = profile.bs * 0.2
    out.strength = profile.plain.strength * 0.2
    out.toughness = profile.toughness * 0.2
    out.wounds = profile.wounds / 2
    out.initiative = profile.initiative * 0.2
    out.attacks = profile.attacks * 0.2
    out.leadership = profile.leadership * 0.1
    out.save = _chance(profile.save)
    out.invulnerable = _chance(profile.invulnerable)

    gun = profile.gun
    out.gun_range = gun.reach * PER_INCH
    out.gun_strength = gun.strength * 0.2
    out.gun_ap = _chance(gun.ap) if gun.reach else 0.0
    out.gun_shots = gun.shots / 2
    out.gun_dice = gun.dice / 2
    out.rapid_fire = gun.kind == WeaponType.RAPID_FIRE
    out.heavy = is_cumbersome(profile)
    out.melta = gun.melta
    out.gets_hot = gun.gets_hot
    out.flame = gun.flame
    out.gun_rending = gun.rending

    out.melee_strength = profile.melee.strength * 0.2
    out.melee_dice = profile.melee.dice / 2
    out.power = profile.melee.ap == NO_ARMOUR
    out.melee_rending = profile.melee.rending
    out.strikes_last = profile.melee.strikes_last
    out.grenade_strength = profile.grenade.strength * 0.2
    out.grenade_dice = profile.grenade.dice / 2
    out.frag = profile.frag.kind == WeaponType.FRAG


@rule
def _fill_unit(game: Game, scenario: Scenario, observer: int, index: int, out: UnitFacts) -> None:
    unit = game.units[index]
    squad = scenario.squads[index]
    fill_condition(game, scenario, index, out)
    if game.revealed or squad.side == Side.ATTACKER or side_of(scenario, observer) == squad.side:
        _, x, y = place_of(game, observer)
        present, to_x, to_y = place_of(game, index)
        if present:
            _locate(game, x, y, to_x, to_y, out)
        out.site = 0.0 if game.revealed else (unit.site + 1) / SITES
    out.order = (squad.slot + 1) / MAX_UNITS
    out.deciding = index == game.acting and not game.over
    out.cost = _squash(squad.cost / 100)
    left = unit.on_deck | unit.outside
    if not left:
        return
    out.steadfast = squad.steadfast
    out.by_breach = unit.entry == Entry.BREACH
    out.just_landed = unit.just_landed
    if game.phase == Phase.SHOOTING:
        out.lost_to_fire = (unit.models_before - unit.models_left) / 10
    out.fired_heavily = unit.fired_heavily
    if unit.charged:
        target = lowest_bit(unit.charged_at)
        out.charged_enemy = target >= FIRST_ENEMY
        out.charged_objective = (target + 1) / MAX_OBJECTIVES if target < FIRST_ENEMY else 0.0
    costliest = squad.count - 1
    while not has(left, costliest):
        costliest -= 1
    _fill_profile(squad.models[lowest_bit(left)], out.cheapest)
    _fill_profile(squad.models[costliest], out.costliest)


@rule
def _fill_models(
    game: Game, scenario: Scenario, index: int, x: int, y: int, slots: Array[ModelFacts], row: int
) -> None:
    """`row` is the unit's own slot in its group."""
    unit = game.units[index]
    left = unit.on_deck | unit.outside
    while left:
        number = lowest_bit(left)
        left &= left - 1
        model = unit.models[number]
        profile = scenario.squads[index].models[number]
        out = slots[row * MAX_MODELS + number]
        out.wounds = model.wounds / 2
        out.points = _squash(profile.points * 0.04)
        out.gun_range = profile.gun.reach * PER_INCH
        out.gun_strength = profile.gun.strength * 0.2
        out.melee_strength = max(profile.melee.strength, profile.grenade.strength) * 0.2
        if has(unit.on_deck, number):
            out.present = 1.0
            out.east = (model.x - x) * PER_INCH
            out.south = (model.y - y) * PER_INCH
            out.moved = has(unit.moved, number)


@rule
def _fill_forces(game: Game, scenario: Scenario, observer: int, seen: Entities) -> None:
    _, x, y = place_of(game, observer)
    for index in range(scenario.units):
        slot = scenario.squads[index].slot
        if index == observer:
            out = seen.own
            _fill_models(game, scenario, index, x, y, seen.own_model, 0)
        elif side_of(scenario, index) == side_of(scenario, observer):
            slot -= int(index > observer)
            out = seen.friend[slot]
            _fill_models(game, scenario, index, x, y, seen.friend_model, slot)
        else:
            out = seen.enemy[slot]
            _fill_models(game, scenario, index, x, y, seen.enemy_model, slot)
        _fill_unit(game, scenario, observer, index, out)


@rule
def _fill_landmarks(game: Game, scenario: Scenario, x: int, y: int, seen: Entities) -> None:
    for number in range(0 if game.revealed else game.marker_count):
        _locate(game, x, y, game.markers[number].x, game.markers[number].y, seen.marker[number])
    for number in range(game.objectives_named):
        objective = game.objectives[number]
        out = seen.objective[number]
        _locate(game, x, y, objective.x, objective.y, out)
        out.destroyed = objective.destroyed
        out.damage = objective.damage / 2
        out.route = _squash(route_length(game.routes[number], x, y) / STEP * PER_INCH)
    if game.breach:
        to_x, to_y = breach_point(game, scenario)
        _locate(game, x, y, to_x, to_y, seen.breach_area)


@rule
def _fill_ground_nearby(game: Game, observer: int, x: int, y: int, seen: Entities) -> None:
    cover = nearest_cover(game, game.units[observer])
    if cover.score <= MOVE * MOVE:
        fill_bearing(game, x, y, cover.x, cover.y, seen.cover)
    for point in range(len(COMPASS)):
        dx, dy = COMPASS[point, 0], COMPASS[point, 1]
        steps = crates = 0
        while steps < MOVE and may_step(game.walkable, x + steps * dx, y + steps * dy, dx, dy):
            steps += 1
            crates += has(game.deck.crates[x + steps * dx], y + steps * dy)
        seen.heading[point].room = steps / MOVE
        seen.heading[point].crates = crates / MOVE


@rule
def _fill_sites(game: Game, seen: Entities) -> None:
    sites = game.open_sites
    while sites:
        site = lowest_bit(sites)
        sites &= sites - 1
        x, y = game.sites[site].x, game.sites[site].y
        out = seen.open_site[site]
        out.present = 1.0
        out.x, out.y = x * PER_INCH, y * PER_INCH
        objective, route = nearest_objective(game, x, y)
        out.to_objective = _squash(route / STEP * PER_INCH) if objective >= 0 else 0.0
        out.by_crates = nearest(game.deck, game.deck.crates, x, y, SNAP, 0).score <= SNAP * SNAP


@rule
def _block_value(pattern: int) -> float:
    return (count_bits(pattern) + pattern / _BLOCK_PATTERNS) / _BLOCK_SQUARES


@rule
def _fill_blocks(board: Bitboard, flip: int, deck: Deck, out: Plane) -> None:
    """Of the squares that differ from `flip`. Every fourth block of a column is packed at once."""
    rows = span(0, deck.height - 1)
    for block_x in range((deck.width + BLOCK - 1) // BLOCK):
        for first in range(BLOCK):
            patterns = 0
            for column in range(BLOCK):
                x = BLOCK * block_x + column
                squares = (board[x] ^ flip) & rows if x < deck.width else 0
                patterns |= (squares >> BLOCK * first & _EVERY_FOURTH_BLOCK) << BLOCK * column
            for later in range(MAX_HEIGHT // _BLOCK_SQUARES):
                pattern = patterns >> _BLOCK_SQUARES * later & _BLOCK_PATTERNS - 1
                out[first + BLOCK * later, block_x] = _block_value(pattern)


@rule
def _fill_terrain(deck: Deck, out: Terrain) -> None:
    _fill_blocks(deck.floor, EVERYWHERE, deck, out.walls)
    _fill_blocks(deck.crates, 0, deck, out.crates)


@rule
def observe_entities(game: Game, scenario: Scenario, observer: int, seen: Entities) -> None:
    side = side_of(scenario, observer)
    _, x, y = place_of(game, observer)
    _fill_game(game, scenario, side, seen.game)
    _fill_forces(game, scenario, observer, seen)
    _fill_landmarks(game, scenario, x, y, seen)
    if game.units[observer].on_deck:
        _fill_ground_nearby(game, observer, x, y, seen)
    # The sites that are left would tell the attacker where each defender has gone.
    if side == game.mover:
        _fill_sites(game, seen)
    _fill_terrain(game.deck, seen.terrain)
