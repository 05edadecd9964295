"""The action space: its names, which are legal, and what each does."""

from ..kit.bits import span
from ..kit.events import Log
from ..kit.game import PASS
from ..kit.jit import rule
from .rules import movement
from .rules.arrival import deep_strike, enter_by_breach, open_landing_sites, walk_on
from .rules.charges import chance_to_arrive, charge, may_charge, may_charge_at
from .rules.objectives import name_objective
from .rules.setup import deploy
from .rules.shooting import may_shoot, may_shoot_at, shoot
from .rules.units import enemy_at, is_standing
from .state import (
    FIRST_ENEMY,
    MAX_OBJECTIVES,
    MAX_UNITS,
    SITES,
    TARGETS,
    Entry,
    Game,
    Phase,
    Scenario,
)

FIRST_HEADING = 1
TAKE_COVER = FIRST_HEADING + len(movement.COMPASS)
BREACH = TAKE_COVER + 1
FIRST_MOVE = BREACH + 1
FIRST_SHOT = FIRST_MOVE + TARGETS
FIRST_CHARGE = FIRST_SHOT + TARGETS
FIRST_SITE = FIRST_CHARGE + TARGETS

_POINTS = ("north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west")


def _at_targets(verb: str, meaning: str) -> dict[str, str]:
    return {
        **{f"{verb}_objective_{n}": f"{meaning} that objective" for n in range(MAX_OBJECTIVES)},
        **{f"{verb}_enemy_{n}": f"{meaning} that enemy unit" for n in range(MAX_UNITS)},
    }


MEANINGS = {
    "pass": "Hold the position, hold fire, or do not charge",
    **{f"move_{point}": f"Move as far {point.replace('_', '-')} as it can" for point in _POINTS},
    "take_cover": 'Move into the nearest crates, if they are within 6"',
    "breach": "Enter by the hull breach",
    **_at_targets("approach", "Take the shortest route toward"),
    **_at_targets("shoot", "Fire at"),
    **_at_targets("charge", "Charge"),
    **{
        f"site_{n}": "Put an objective there, set up there, or aim a Deep Strike at it"
        for n in range(SITES)
    },
}
NAMES = tuple(MEANINGS)


@rule
def find_options(game: Game, scenario: Scenario) -> None:
    """Fill in the acting unit's legal actions. Sites for the set-up are open already."""
    index = game.acting
    unit = game.units[game.acting]
    game.orders = 1 << PASS if game.phase > Phase.ARRIVAL else 0
    targets = FIRST_ENEMY + scenario.agent_count[1 - game.mover]
    if game.phase == Phase.ARRIVAL:
        open_landing_sites(game, scenario)
        game.orders = int(scenario.hull_breach) << BREACH
    elif game.phase == Phase.MOVEMENT and movement.may_move(unit):
        game.orders |= span(FIRST_HEADING, TAKE_COVER - 1)
        game.orders |= int(movement.may_take_cover(game, unit)) << TAKE_COVER
        for target in range(targets):
            if _is_present(game, scenario, target):
                game.orders |= 1 << (FIRST_MOVE + target)
    elif game.phase == Phase.SHOOTING and may_shoot(unit):
        for target in range(targets):
            game.orders |= int(may_shoot_at(game, scenario, index, target)) << (FIRST_SHOT + target)
    elif game.phase == Phase.ASSAULT and may_charge(unit):
        for target in range(targets):
            if may_charge_at(game, scenario, index, target):
                game.orders |= 1 << (FIRST_CHARGE + target)
                # The forecasts weigh a failed charge only where it leaves the unit exposed.
                game.charge_chances[target] = 1.0
                if scenario.short_charges_move:
                    game.charge_chances[target] = chance_to_arrive(game, scenario, index, target)


@rule
def _is_present(game: Game, scenario: Scenario, target: int) -> bool:
    if target < FIRST_ENEMY:
        return is_standing(game, target)
    return game.units[enemy_at(scenario, game.acting, target)].on_deck != 0


@rule
def is_legal(game: Game, action: int) -> bool:
    bits = game.orders >> action if action < FIRST_SITE else game.open_sites >> action - FIRST_SITE
    return bits & 1 != 0


@rule
def target_of(action: int) -> int:
    """Of an action that approaches, shoots or charges."""
    return (action - FIRST_MOVE) % TARGETS


@rule
def order_of(action: int) -> int:
    """An action of the Movement phase as the rules number it."""
    if action >= FIRST_MOVE:
        return movement.TOWARD + action - FIRST_MOVE
    return movement.HOLD if action == PASS else action - FIRST_HEADING


@rule
def carry_out(game: Game, scenario: Scenario, log: Log) -> None:
    index = game.acting
    unit = game.units[game.acting]
    action = game.action
    game.action = PASS  # it may be a hidden unit's site
    if game.phase == Phase.MOVEMENT:
        if movement.may_move(unit):
            movement.move(game, scenario, index, order_of(action), log)
        waiting = unit.outside and unit.entry == Entry.BREACH and game.turn > 1
        if waiting and not (unit.falling_back and unit.on_deck):
            walk_on(game, scenario, index, log)
    elif action == PASS:
        return
    elif game.phase == Phase.SHOOTING:
        shoot(game, scenario, index, action - FIRST_SHOT, log)
    elif game.phase == Phase.ASSAULT:
        charge(game, scenario, index, action - FIRST_CHARGE, log)
    elif game.phase == Phase.OBJECTIVES:
        name_objective(game, action - FIRST_SITE, log)
    elif game.phase == Phase.DEPLOYMENT:
        deploy(game, index, action - FIRST_SITE)
    elif action == BREACH:
        enter_by_breach(game, scenario, index, log)
    else:
        deep_strike(game, scenario, index, action - FIRST_SITE, log)
