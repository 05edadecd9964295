"""The forecasts that matter once ships carry cards and pick their places."""

import numpy as np

from ...kit.jit import rule
from ..actions import FIRE_QUANTUM, FIRST_ATTACK, target_of, weapon_of
from ..forecast import LEAD, SCALED_X, SCALED_Y, Row, average_over_die, clear_ahead
from ..options import allows, offered
from ..rules.geometry import pose_of, relative
from ..rules.infection import rolls_for_speed
from ..rules.movement import power_after
from ..rules.outfits import is_asking
from ..rules.setup import slot_pose
from ..rules.ships import in_play, is_player, moves_later
from ..rules.templates import END_COS, END_SIN
from ..rules.weapons import aim
from ..state import BOARD, DEPLOYMENT_SLOTS, MANEUVERS, Card, Game, Phase, Scenario
from .scales import PER_MM
from .upgrade_features import Places, Prospects, Shots

_BESIDE = np.float32((140 * PER_MM) ** 2)  # Range 1, between centres; closeness is one half there
_IN_RANGE = np.float32((340 * PER_MM) ** 2)
_COS = END_COS.astype(np.float32)
_SIN = END_SIN.astype(np.float32)


@rule
def forecast_prospects(game: Game, scenario: Scenario, index: int, out: Prospects) -> None:
    pose = pose_of(game.ships[index])
    for maneuver in range(MANEUVERS):
        out.stalls[maneuver] = power_after(game, scenario, index, maneuver) > 0
        out.changes[maneuver] = is_asking(game) and maneuver != game.question.revealed
    for other in range(scenario.ships):
        if other == index or not in_play(game.ships[other]):
            continue
        seen = relative(pose, pose_of(game.ships[other]))
        lead = LEAD if _has_yet_to_move(game, scenario, index, other) else 0.0
        x = np.float32((seen.x + lead * seen.cos) * PER_MM)
        y = np.float32((seen.y + lead * seen.sin) * PER_MM)
        if is_player(scenario, other) == is_player(scenario, index):
            _add_friend(x, y, out.friend_near)
        else:
            _add_target(scenario.cards[index], x, y, out.shot)
    if rolls_for_speed(game, scenario, index):
        average_over_die(out.stalls)
        average_over_die(out.friend_near)
        average_over_die(out.shot)


@rule
def _has_yet_to_move(game: Game, scenario: Scenario, index: int, other: int) -> bool:
    if game.phase == Phase.PLANNING or moves_later(scenario, other, index):
        return True
    picks_with_it = scenario.cards[other].skill == scenario.cards[index].skill
    return picks_with_it and not is_asking(game)


@rule
def _add_friend(x: np.float32, y: np.float32, closeness: Row) -> None:
    for maneuver in range(MANEUVERS):
        run, rise = x - SCALED_X[maneuver], y - SCALED_Y[maneuver]
        near = _BESIDE / (_BESIDE + run * run + rise * rise)
        closeness[maneuver] = np.maximum(closeness[maneuver], near)


@rule
def _add_target(card: Card, x: np.float32, y: np.float32, closeness: Row) -> None:
    arc_sin, arc_cos = np.float32(card.arc_sin), np.float32(card.arc_cos)
    for maneuver in range(MANEUVERS):
        run, rise = x - SCALED_X[maneuver], y - SCALED_Y[maneuver]
        ahead = run * _COS[maneuver] + rise * _SIN[maneuver]
        left = rise * _COS[maneuver] - run * _SIN[maneuver]
        in_arc = ahead * arc_sin >= abs(left) * arc_cos
        near = np.float32(1) - (run * run + rise * rise) / _IN_RANGE
        closeness[maneuver] = np.maximum(closeness[maneuver], near * np.float32(in_arc))


@rule
def forecast_shots(game: Game, scenario: Scenario, index: int, out: Shots) -> None:
    options = offered(game, scenario, index)
    for action in range(FIRST_ATTACK, FIRE_QUANTUM + 1):
        if not allows(options, action):
            continue
        target = target_of(game, scenario, index, action)
        shot = aim(game, scenario, index, target, weapon_of(action))
        row = action - FIRST_ATTACK
        out.attack_dice[row] = shot.attack_dice / 4
        out.defence_dice[row] = shot.defence_dice / 4
        out.toughness[row] = (game.ships[target].hull + game.ships[target].shields) / 8


@rule
def forecast_places(game: Game, scenario: Scenario, out: Places) -> None:
    for slot in range(DEPLOYMENT_SLOTS):
        pose = slot_pose(slot)
        out.east[slot] = (pose.x - BOARD / 2) * PER_MM
        out.clear_ahead[slot] = clear_ahead(game, scenario, pose) * PER_MM
        for friend in range(game.turn):
            apart = (game.ships[friend].x - pose.x) * PER_MM
            out.friend_near[slot] = max(out.friend_near[slot], _BESIDE / (_BESIDE + apart * apart))
