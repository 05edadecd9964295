"""Attacks. Tokens are spent whenever they help, and no die is rerolled twice."""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Action, Attack, Game, Scenario
from ..upgrades import Upgrade
from .damage import deal_damage, roll_attack, roll_defence
from .infection import weaken_attack
from .outfits import ask_about, carries, chosen_upgrade, disable, is_beside
from .ships import is_player
from .weapons import OUT_OF_RANGE, PHOTON, QUANTUM, aim, is_overcharged, is_torpedo


@rule
def attack(game: Game, scenario: Scenario, index: int, target: int, log: Log) -> None:
    """Attack the target, if it is in arc and in range. A choice of rerolls stops this halfway."""
    weapon = chosen_upgrade(game, scenario, index)
    shot = aim(game, scenario, index, target, weapon)
    if shot.band == OUT_OF_RANGE:
        return
    game.ships[index].fired_at = target
    emit(log, Kind.ATTACK, index, target, shot.band, shot.obstructed, weapon)
    if is_overcharged(scenario, index, weapon, shot.band):
        emit(log, Kind.CARD_USED, index, NOBODY, Upgrade.OVERCHARGED_PHASERS.value)
    if scenario.upgraded and is_torpedo(weapon):
        game.ships[index].lock = NOBODY
        emit(log, Kind.LOCK_LAUNCHES, index, target)
        disable(game, index, weapon, log)

    current = game.attack
    current.attacker = index
    current.target = target
    current.weapon = weapon
    current.defence_dice = shot.defence_dice
    current.scanned = shot.scanned
    _roll(game, scenario, shot.attack_dice, log)
    if scenario.upgraded:
        _use_enhanced_targeting(game, scenario, log)
        if misses_of(current) > 0 and _ask_about_reroll(game, scenario):
            return
    if misses_of(current) > 0 and has_lock(game):
        spend_lock(game, log)
    finish_attack(game, scenario, log)


@rule
def misses_of(current: Attack) -> int:
    return current.missed_blanks + current.missed_stations


@rule
def _roll(game: Game, scenario: Scenario, dice: int, log: Log) -> None:
    current = game.attack
    pool = roll_attack(game.dice, dice)
    current.hits = pool.hits
    current.criticals = pool.criticals
    current.stations = pool.stations
    current.blanks = pool.blanks
    _show(current, Kind.ATTACK_ROLL, log)
    if scenario.upgraded and _follows_battle_plan(game, scenario):
        current.stations += 1
        emit(log, Kind.CARD_USED, current.attacker, NOBODY, Upgrade.BATTLE_PLAN.value)
        _show(current, Kind.DICE_CHANGED, log)
    if scenario.upgraded and current.weapon == PHOTON and current.blanks > 0:
        current.stations += current.blanks
        current.blanks = 0
        _show(current, Kind.DICE_CHANGED, log)
    has_token = game.ships[current.attacker].battle_stations > 0
    current.missed_blanks = current.blanks
    current.missed_stations = 0 if has_token else current.stations


@rule
def _follows_battle_plan(game: Game, scenario: Scenario) -> bool:
    index = game.attack.attacker
    target = game.attack.target
    if not (carries(scenario, index, Upgrade.BATTLE_PLAN.value) and is_beside(game, target, index)):
        return False
    friends = 0
    for friend in range(scenario.players):
        friends += friend != index and is_beside(game, target, friend)
    return friends > 0


@rule
def _use_enhanced_targeting(game: Game, scenario: Scenario, log: Log) -> None:
    """It comes first, since it may save the lock."""
    index = game.attack.attacker
    targeting = Upgrade.ENHANCED_TARGETING.value
    if misses_of(game.attack) > 0 and carries(scenario, index, targeting):
        emit(log, Kind.CARD_USED, index, NOBODY, targeting)
        _reroll(game, 1, log)


@rule
def _ask_about_reroll(game: Game, scenario: Scenario) -> bool:
    """Using a Tactical Officer is a real choice, and so is a lock that torpedoes could use."""
    index = game.attack.attacker
    if ask_about(game, scenario, index, Upgrade.TACTICAL_OFFICER.value):
        return True
    if not has_lock(game):
        return False
    return ask_about(game, scenario, index, QUANTUM) or ask_about(game, scenario, index, PHOTON)


@rule
def is_about_reroll(upgrade: int) -> bool:
    """Of the card for which the round has stopped."""
    return upgrade == Upgrade.TACTICAL_OFFICER or is_torpedo(upgrade)


@rule
def has_lock(game: Game) -> bool:
    """Whether the attacker has one on its target."""
    return game.ships[game.attack.attacker].lock == game.attack.target


@rule
def spend_lock(game: Game, log: Log) -> None:
    current = game.attack
    game.ships[current.attacker].lock = NOBODY
    emit(log, Kind.SPEND_LOCK, current.attacker, current.target)
    _reroll(game, misses_of(current), log)


@rule
def use_tactical_officer(game: Game, log: Log) -> None:
    disable(game, game.attack.attacker, Upgrade.TACTICAL_OFFICER.value, log)
    _reroll(game, misses_of(game.attack), log)


@rule
def _reroll(game: Game, dice: int, log: Log) -> None:
    """So many of the misses, blanks first."""
    current = game.attack
    blanks = min(dice, current.missed_blanks)
    stations = dice - blanks
    current.missed_blanks -= blanks
    current.missed_stations -= stations
    new = roll_attack(game.dice, dice)
    current.hits += new.hits
    current.criticals += new.criticals
    current.stations += new.stations - stations
    current.blanks += new.blanks - blanks
    emit(log, Kind.REROLL, current.attacker, NOBODY, dice)
    _show(current, Kind.DICE_CHANGED, log)


@rule
def _show(current: Attack, kind: Kind, log: Log) -> None:
    hits, criticals = current.hits, current.criticals
    emit(log, kind, current.attacker, NOBODY, hits, criticals, current.stations, current.blanks)


@rule
def finish_attack(game: Game, scenario: Scenario, log: Log) -> None:
    current = game.attack
    index = current.attacker
    target = current.target
    hits = current.hits + _spend_battle_stations(game, log)
    if current.scanned > 0:
        emit(log, Kind.SCANNED, index, target, current.scanned)
    evades = _defend(game, target, current.defence_dice, hits + current.criticals, log)
    criticals = max(current.criticals - max(evades - hits, 0), 0)
    hits = max(hits - evades, 0)
    emit(log, Kind.HIT if hits + criticals > 0 else Kind.MISS, index, target, hits, criticals)
    if current.weapon == QUANTUM and hits + criticals > 0:
        hits += 1
        emit(log, Kind.EXTRA_HIT, index, target)
    hits, criticals = weaken_attack(game, scenario, index, hits, criticals, log)
    deal_damage(game, scenario, target, hits, criticals, log)
    if scenario.upgraded and not game.over:
        player = index if is_player(scenario, index) else target
        ask_about(game, scenario, player, Upgrade.COORDINATED_ASSAULT.value)


@rule
def _spend_battle_stations(game: Game, log: Log) -> int:
    """The hits that the attacker's token adds."""
    current = game.attack
    ship = game.ships[current.attacker]
    if ship.battle_stations == 0 or current.stations == 0:
        return 0
    ship.battle_stations -= 1
    token = Action.BATTLE_STATIONS.value
    emit(log, Kind.SPEND_IN_ATTACK, current.attacker, NOBODY, token, current.stations)
    return current.stations


@rule
def _defend(game: Game, index: int, dice: int, incoming: int, log: Log) -> int:
    ship = game.ships[index]
    evades, stations = roll_defence(game.dice, dice)
    emit(log, Kind.DEFENCE_ROLL, index, NOBODY, evades, stations, dice - evades - stations)
    if evades < incoming and ship.evade > 0:
        ship.evade -= 1
        evades += 1
        emit(log, Kind.SPEND_IN_DEFENCE, index, NOBODY, Action.EVADE.value, 1)
    if evades < incoming and stations > 0 and ship.battle_stations > 0:
        ship.battle_stations -= 1
        evades += stations
        emit(log, Kind.SPEND_IN_DEFENCE, index, NOBODY, Action.BATTLE_STATIONS.value, stations)
    return evades
