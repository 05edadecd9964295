"""Filling in the features of upgrade cards and deployment."""

from ...kit.bits import has, lowest_bit
from ...kit.jit import rule
from ...kit.records import Array
from ..actions import sets_dial
from ..options import is_real_choice, offered
from ..rules import templates
from ..rules.combat import is_about_reroll, misses_of
from ..rules.ending import fate_on_leaving
from ..rules.outfits import is_asking
from ..rules.ships import in_play, is_player
from ..rules.weapons import DORSAL, QUANTUM
from ..state import MAX_SHIPS, NO_MANEUVER, Attack, Game, Phase, Scenario, Status
from ..upgrades import Upgrade
from .entities import observe_entities
from .prospects import forecast_places, forecast_prospects, forecast_shots
from .scales import listed_at
from .surroundings import fill_state, observe
from .upgrade_features import (
    Asked,
    OutfitFacts,
    UpgradedEntities,
    UpgradedObservation,
    UpgradedState,
)


@rule
def observe_upgraded(game: Game, scenario: Scenario, index: int, out: UpgradedObservation) -> None:
    observe(game, scenario, index, out)
    out.own.may_retreat = _would_escape(game, scenario, index)
    _fill_asked(game, out.asked)
    _fill_outfits(game, scenario, index, out.upgrades)
    if not is_real_choice(offered(game, scenario, index)):
        return
    if sets_dial(game):
        forecast_prospects(game, scenario, index, out.prospects)
    elif game.phase == Phase.DEPLOYMENT:
        forecast_places(game, scenario, out.places)
    elif game.phase == Phase.COMBAT and not is_asking(game):
        forecast_shots(game, scenario, index, out.shots)


@rule
def observe_upgraded_entities(
    game: Game, scenario: Scenario, index: int, out: UpgradedEntities
) -> None:
    observe_entities(game, scenario, index, out)
    _fill_asked(game, out.asked)
    _fill_outfits(game, scenario, index, out.upgrades)


@rule
def fill_upgraded_state(game: Game, scenario: Scenario, out: UpgradedState) -> None:
    fill_state(game, scenario, out)
    _fill_asked(game, out.asked)
    for player in range(scenario.players):
        out.ship[player].may_retreat = _would_escape(game, scenario, player)
        _fill_outfit(game, scenario, player, True, out.upgrades[player])


@rule
def _would_escape(game: Game, scenario: Scenario, index: int) -> bool:
    """The basic features tell how the round began, and a boarding since then can undo that."""
    if not (is_player(scenario, index) and in_play(game.ships[index])):
        return False
    return fate_on_leaving(game, scenario, index) == Status.ESCAPED


@rule
def _fill_asked(game: Game, out: Asked) -> None:
    question = game.question
    out.turn = game.turn / 12
    out.deployment = game.phase == Phase.DEPLOYMENT
    if not is_asking(game):
        return
    out.ship = (1 + question.ship) / MAX_SHIPS
    out.emh = question.upgrade == Upgrade.EMH
    out.inspiring = question.upgrade == Upgrade.INSPIRING
    out.coordinated_assault = question.upgrade == Upgrade.COORDINATED_ASSAULT
    out.operations_officer = question.upgrade == Upgrade.OPERATIONS_OFFICER
    out.extend_shields = question.upgrade == Upgrade.EXTEND_SHIELDS
    if question.upgrade == Upgrade.HELMSMAN:
        out.helmsman = 1.0
        out.bearing = (1 + templates.BEARING[question.revealed]) / templates.BEARINGS
        out.speed = templates.SPEED[question.revealed] / 6
    elif is_about_reroll(question.upgrade):
        out.reroll = 1.0
        _fill_attack(game.attack, out)


@rule
def _fill_attack(current: Attack, out: Asked) -> None:
    out.target = (1 + current.target) / MAX_SHIPS
    out.quantum = current.weapon == QUANTUM
    out.hits = current.hits / 4
    out.criticals = current.criticals / 4
    out.stations = current.stations / 4
    out.misses = misses_of(current) / 4
    out.defence_dice = current.defence_dice / 4


@rule
def _fill_outfits(game: Game, scenario: Scenario, index: int, slots: Array[OutfitFacts]) -> None:
    """A player's own cards come first. The others follow in the order of their ships' slots."""
    friendly = is_player(scenario, index)
    for player in range(scenario.players):
        slot = 0
        if player != index:
            slot = int(friendly) + listed_at(game, index, player, 0, scenario.players)
        _fill_outfit(game, scenario, player, friendly, slots[slot])


@rule
def _fill_outfit(
    game: Game, scenario: Scenario, player: int, sees_dial: bool, out: OutfitFacts
) -> None:
    ship = game.ships[player]
    outfit = game.outfits[player]
    remaining = scenario.cards[player].upgrades
    while remaining:
        upgrade = lowest_bit(remaining)
        remaining &= remaining - 1
        if outfit.time_tokens[upgrade] > 0:
            out.card[upgrade - 1] = -0.25 * outfit.time_tokens[upgrade]
        else:
            out.card[upgrade - 1] = -1.0 if has(outfit.face_down, upgrade) else 1.0
    if sees_dial and ship.maneuver != NO_MANEUVER:
        out.dial_bearing = (1 + templates.BEARING[ship.maneuver]) / templates.BEARINGS
        out.dial_speed = templates.SPEED[ship.maneuver] / 6
    out.target = (1 + ship.target) / MAX_SHIPS
    out.weapon = max(1 + outfit.chosen - DORSAL, 0)
