"""The name of each action, and what a player could reckon of it."""

from ...kit.bits import count_bits
from ...kit.game import PASS
from ...kit.guide import percent
from ..actions import BREACH, FIRST_CHARGE, FIRST_MOVE, FIRST_SHOT, FIRST_SITE, NAMES, target_of
from ..destinations import destination_of
from ..forecast import HORIZON, Forecast, forecast_of, melee_kills
from ..rules.charges import may_charge
from ..rules.objectives import nearest_objective
from ..rules.routes import STEP, route_length
from ..rules.units import enemy_at
from ..state import FIRST_ENEMY, Game, Phase, Scenario
from ..words import tag_of, target_name

PASSES = {
    Phase.MOVEMENT: "Hold position",
    Phase.SHOOTING: "Hold fire",
    Phase.ASSAULT: "Do not charge",
}
_AT_SITES = {
    Phase.OBJECTIVES: "Objective at",
    Phase.DEPLOYMENT: "Set up at",
    Phase.ARRIVAL: "Deep Strike at",
}
_WORTH_TELLING = 2  # points


def _order(game: Game, scenario: Scenario, index: int, action: int) -> str:
    if action == PASS:
        return PASSES[Phase(game.phase)]
    if action == BREACH:
        return "Enter by the breach"
    if action >= FIRST_SITE:
        return f"{_AT_SITES[Phase(game.phase)]} site {action - FIRST_SITE}"
    for first, verb in (
        (FIRST_CHARGE, "Charge"),
        (FIRST_SHOT, "Fire at"),
        (FIRST_MOVE, "Approach"),
    ):
        if action >= first:
            return f"{verb} {target_name(scenario, index, target_of(action))}"
    return NAMES[action].replace("_", " ", 1).replace("_", "-").capitalize()


def name_action(game: Game, scenario: Scenario, index: int, action: int) -> str:
    order = _order(game, scenario, index, action)
    return order if game.phase == Phase.OBJECTIVES else f"{tag_of(scenario.squads[index])}: {order}"


def explain_action(game: Game, scenario: Scenario, index: int, action: int) -> str:
    forecast = forecast_of(game, scenario, action)
    if game.phase <= Phase.MOVEMENT:
        notes = _place_notes(game, scenario, action, forecast)
    elif action == PASS:
        keeps_charge = game.phase == Phase.SHOOTING and may_charge(game.units[index])
        notes = ["it may still charge"] if keeps_charge else []
    else:
        notes = _attack_notes(game, scenario, index, action, forecast)
    order = _order(game, scenario, index, action)
    return f"{order}: {'; '.join(notes)}" if notes else order


def _place_notes(game: Game, scenario: Scenario, action: int, forecast: Forecast) -> list[str]:
    place = destination_of(game, scenario, action)
    moves = game.phase == Phase.MOVEMENT and action != PASS
    notes = [f"{'to about' if moves else 'at'} {place.x}, {place.y}"]
    if forecast.cover:
        in_cover = f"{percent(forecast.cover)} in cover"
        notes.append(in_cover if game.phase == Phase.MOVEMENT else "by crates")
    objective, _ = nearest_objective(game, place.x, place.y)
    if FIRST_MOVE <= action < FIRST_MOVE + FIRST_ENEMY:
        objective = target_of(action)
    if objective >= 0:
        inches = route_length(game.routes[objective], place.x, place.y) / STEP
        notes.append(f'{inches:.0f}" on foot to objective {objective}')
    if game.phase <= Phase.DEPLOYMENT:
        return notes
    if forecast.enemy < HORIZON:
        notes.append(f'{forecast.enemy:.0f}" to the nearest enemy')
    if action == BREACH:
        notes.append(f"{percent(forecast.room)} of the unit fits in now")
    elif game.phase == Phase.ARRIVAL:
        notes.append(f"{percent(1 - scenario.stays_on_deck[action - FIRST_SITE])} to miss the deck")
    if forecast.wreck:
        notes.append(f"{percent(forecast.wreck)} to destroy an objective this turn")
    points = {
        "its fire could kill": forecast.shot,
        "its charge could gain": forecast.charge,
        "enemy fire could cost": forecast.fire,
        "an enemy charge could cost": forecast.counter,
    }
    return notes + [
        f"{what} {value:.0f} points" for what, value in points.items() if value >= _WORTH_TELLING
    ]


def _attack_notes(
    game: Game, scenario: Scenario, index: int, action: int, forecast: Forecast
) -> list[str]:
    target = target_of(action)
    if target < FIRST_ENEMY:
        notes = [f"about {percent(forecast.wreck)} to destroy it"]
    else:
        other = enemy_at(scenario, index, target)
        squad = scenario.squads[other]
        if action >= FIRST_CHARGE:
            kills, losses = melee_kills(game, scenario, index, other)
            cost = f", and loses about {losses:.1f}, if all get to fight"
        else:
            kills = forecast.shot * squad.count / squad.cost
            cost = ""
        models = count_bits(game.units[other].on_deck)
        notes = [f"slays about {kills:.1f} of {models} models{cost}"]
    if action >= FIRST_CHARGE:
        if game.charge_chances[target] < 1:
            notes.append(f"{percent(game.charge_chances[target])} to get there through crates")
        notes += charge_warnings(game, scenario, index, target)
    elif may_charge(game.units[index]):
        still = destination_of(game, scenario, action).may_charge
        notes.append("it may still charge" if still else "it then cannot charge")
    return notes


def charge_warnings(game: Game, scenario: Scenario, index: int, target: int) -> list[str]:
    """The rules that bear on one legal charge."""
    warnings = []
    if game.charge_chances[target] < 1:
        warnings.append("if it falls short, it still moves")
    if target < FIRST_ENEMY:
        return warnings
    if (
        scenario.cover_strikes_first
        and game.units[enemy_at(scenario, index, target)].models_in_cover
    ):
        has_frags = scenario.squads[index].frag_share > 0
        together = ", together with chargers that have frag grenades" if has_frags else ""
        warnings.append(f"enemies in cover strike first{together}")
    if scenario.roll_off_draws:
        warnings.append("a draw is rolled off")
    return warnings
