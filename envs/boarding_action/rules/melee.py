"""Fighting in the Assault phase. A melee is a set of units joined by contact, as bits."""

from ...kit.bits import count_bits, has, lowest_bit
from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Fate, Kind, Reason
from ..state import Engagement, Game, Scenario, Side
from .charges import charged_an_enemy, consolidate, pile_in
from .morale import fall_back, passes_morale
from .objectives import hit_objective
from .rolls import total_of, two_dice
from .squares import squared
from .strike_order import FIRST, LAST, engage, engagement_at, step_of
from .units import of_side, remove_unit, update_unit
from .wounds import report_attack, roll_to_hit, take_hit, to_hit_in_melee

WORST_ODDS = 4


@rule
def strike_objective(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    """If the unit has charged one. Each model takes its blows or a grenade, as the odds say."""
    unit = game.units[index]
    squad = scenario.squads[index]
    if not unit.charged or charged_an_enemy(unit):
        return
    target = lowest_bit(unit.charged_at)
    objective = game.objectives[target]
    for number in range(squad.count):
        model = unit.models[number]
        profile = squad.models[number]
        engagement = engagement_at(squared(model.x - objective.x, model.y - objective.y))
        weapon = profile.plain
        hits = 1
        if engagement == Engagement.CONTACT:
            weapon = profile.melee
            hits = profile.attacks + 1
            if profile.grenade.wreck > 1 - (1 - weapon.wreck) ** hits:
                weapon = profile.grenade
                hits = 1
        if has(unit.on_deck, number) and engagement and weapon.wreck and not objective.destroyed:
            emit(log, Kind.OBJECTIVE_ATTACK, index, NOBODY, weapon.number, target)
            for _ in range(hits):
                hit_objective(game, scenario, target, weapon, False, log)


@rule
def fight_melees(game: Game, scenario: Scenario, log: Log) -> None:
    fought = 0
    for index in range(scenario.units):
        if game.units[index].contacts and not has(fought, index):
            melee = _melee_of(game, scenario, index) & ~fought
            fought |= melee
            attacker_dealt, defender_dealt = _exchange_blows(game, scenario, melee, log)
            emit(log, Kind.MELEE, NOBODY, NOBODY, attacker_dealt, defender_dealt)
            standing = _on_deck(game, scenario, melee)
            caught = False
            lead = attacker_dealt - defender_dealt
            if lead == 0 and scenario.roll_off_draws and _has_both_sides(scenario, standing):
                lead = _roll_off(game, log)
            if lead != 0 and _has_both_sides(scenario, standing):
                loser = (Side.DEFENDER if lead > 0 else Side.ATTACKER).value
                standing, caught = _test_losers(game, scenario, standing, loser, log)
            _pile_in_or_consolidate(game, scenario, standing, caught, log)


@rule
def _has_both_sides(scenario: Scenario, units: int) -> bool:
    attackers = of_side(scenario, units, Side.ATTACKER.value)
    return attackers != 0 and attackers != units


@rule
def _roll_off(game: Game, log: Log) -> int:
    """The attacker's die less the defender's. Equal dice are rolled again."""
    while True:
        attacker = roll(game.dice, 6)
        defender = roll(game.dice, 6)
        emit(log, Kind.ROLL_OFF, NOBODY, NOBODY, attacker, defender)
        if attacker != defender:
            return attacker - defender


@rule
def _melee_of(game: Game, scenario: Scenario, index: int) -> int:
    melee = 1 << index
    before = 0
    while melee != before:
        before = melee
        for other in range(scenario.units):
            if has(melee, other):
                melee |= game.units[other].contacts
    return melee


@rule
def _on_deck(game: Game, scenario: Scenario, units: int) -> int:
    for index in range(scenario.units):
        if not game.units[index].on_deck:
            units &= ~(1 << index)
    return units


@rule
def _exchange_blows(game: Game, scenario: Scenario, melee: int, log: Log) -> tuple[int, int]:
    """Gives the wounds that each side dealt."""
    steps = engage(game, scenario, melee, log)
    by_attacker = 0
    by_defender = 0
    for step in range(FIRST, LAST - 1, -1):
        if not has(steps, step):
            continue
        for index in range(scenario.units):
            unit = game.units[index]
            squad = scenario.squads[index]
            for number in range(squad.count if has(melee, index) else 0):
                if unit.models[number].engagement and step_of(unit, squad, number) == step:
                    wounds = _strike(game, scenario, index, number, log)
                    by_attacker += wounds if squad.side == Side.ATTACKER else 0
                    by_defender += wounds if squad.side == Side.DEFENDER else 0
        # Blows of one Initiative fall together, so only now do the slain stop fighting.
        for index in range(scenario.units):
            for number in range(scenario.squads[index].count if has(melee, index) else 0):
                if not has(game.units[index].on_deck, number):
                    game.units[index].models[number].engagement = Engagement.NONE
    for index in range(scenario.units):
        if has(melee, index):
            update_unit(game, scenario, index)
    return by_attacker, by_defender


@rule
def _first_engaged(game: Game, index: int) -> int:
    unit = game.units[index]
    models = game.units[index].on_deck
    while models and not unit.models[lowest_bit(models)].engagement:
        models &= models - 1
    return lowest_bit(models) if models else NOBODY


@rule
def _strike(game: Game, scenario: Scenario, index: int, number: int, log: Log) -> int:
    """One model's blows fall on the cheapest engaged models of its foe."""
    model = game.units[index].models[number]
    profile = scenario.squads[index].models[number]
    weapon = profile.plain
    attacks = 1
    wounds = 0
    if model.engagement == Engagement.CONTACT:
        weapon = profile.melee
        attacks = profile.attacks + int(game.units[index].charged)
    for _ in range(attacks):
        victim = _first_engaged(game, model.foe)
        if victim == NOBODY:
            break
        needed = to_hit_in_melee(profile.ws, scenario.squads[model.foe].models[victim].ws)
        die = roll_to_hit(game, needed)
        if die >= needed:
            wounds += take_hit(game, scenario, model.foe, victim, weapon, die, False)
    if game.work.hit_dice:
        report_attack(game, index, model.foe, weapon, log)
    return wounds


@rule
def _models_in(game: Game, units: int) -> int:
    models = 0
    while units:
        models += count_bits(game.units[lowest_bit(units)].on_deck)
        units &= units - 1
    return models


@rule
def outnumbering_penalty(own: int, enemy: int) -> int:
    return min(enemy // own, WORST_ODDS) if enemy > own else 0


@rule
def _test_losers(
    game: Game, scenario: Scenario, melee: int, loser: int, log: Log
) -> tuple[int, bool]:
    """Gives the units that are still in the fight, and whether a pursuit destroyed any."""
    losers = of_side(scenario, melee, loser)
    winners = of_side(scenario, melee, 1 - loser)
    penalty = outnumbering_penalty(_models_in(game, losers), _models_in(game, winners))
    caught = False
    for index in range(scenario.units):
        unit = game.units[index]
        if not has(losers, index):
            continue
        if unit.falling_back:
            emit(log, Kind.ALREADY_BROKEN, index)
        elif passes_morale(game, scenario, index, Reason.MELEE.value, penalty, log):
            continue
        flight = two_dice(game)
        pursuit = two_dice(game)
        emit(log, Kind.PURSUIT, index, NOBODY, flight, pursuit)
        if total_of(pursuit) <= total_of(flight):
            fall_back(game, scenario, index, total_of(flight), log)
        elif scenario.squads[index].steadfast:
            continue
        else:
            remove_unit(game, scenario, index, Fate.CAUGHT.value, log)
            caught = True
        melee ^= 1 << index
    return melee, caught


@rule
def _pile_in_or_consolidate(
    game: Game, scenario: Scenario, melee: int, caught: bool, log: Log
) -> None:
    """The side whose turn it is goes first. Winners that caught their enemy do not consolidate."""
    for side in (game.mover, 1 - game.mover):
        own = of_side(scenario, melee, side)
        enemies = of_side(scenario, melee, 1 - side)
        while own:
            index = lowest_bit(own)
            if enemies:
                pile_in(game, scenario, index, enemies, log)
            elif not (caught or game.units[index].contacts or game.units[index].falling_back):
                consolidate(game, scenario, index, log)
            own &= own - 1
