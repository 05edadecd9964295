"""Attacks, tokens, damage, and Weapons Are Ineffective."""

from fractions import Fraction
from itertools import product
from unittest.mock import patch

import pytest

from hullbreach.envs.ghost_in_the_machine.events import Kind
from hullbreach.envs.ghost_in_the_machine.rules import combat, weapons
from hullbreach.envs.ghost_in_the_machine.rules.actions import may_lock, perform_action
from hullbreach.envs.ghost_in_the_machine.rules.damage import deal_damage
from hullbreach.envs.ghost_in_the_machine.state import Action, Status
from hullbreach.envs.kit import dice
from tests.ghost_in_the_machine.board import (
    ALPHA,
    BLANK,
    CRITICAL,
    DEFENCE_STATIONS,
    DIRECT_HIT,
    ELITE,
    EVADE,
    FIRST,
    HIT,
    MISS,
    OTHER_CARD,
    SECOND,
    STATIONS,
    WEST,
    Board,
)
from tests.support import d6

NO_EVADES = MISS, MISS


def duel(board, gap=150, **attacker):
    """A purged cruiser with four dice, and a raider with two, 3 hull and 2 shields."""
    board.put(FIRST, 200, 400, **{"disabled": 0} | attacker)
    return board.put(ALPHA, 240 + gap, 400, WEST)


def damage(board):
    return sum(event.a + event.b for event in board.events(Kind.DAMAGE))


@pytest.mark.parametrize(
    ("gap", "attack", "defence"),
    [(0, 5, 2), (100, 5, 2), (100.1, 4, 2), (200, 4, 2), (200.1, 4, 3), (300, 4, 3), (300.1, 0, 0)],
)
def test_range_gives_dice(board, gap, attack, defence):
    duel(board, gap)
    board.attack(FIRST, ALPHA, *[BLANK] * attack, *[MISS] * defence)
    rolls = board.events(Kind.ATTACK_ROLL, Kind.DEFENCE_ROLL)
    assert [e.a + e.b + e.c + e.d for e in rolls] == ([attack, defence] if attack else [])


@pytest.mark.parametrize(("ship", "shot"), [("cruiser", False), ("explorer", True)])
def test_a_wide_arc_reaches_abeam(ship, shot):
    board = Board(player_ships=ship)
    board.put(FIRST, 400, 400)
    board.put(ALPHA, 400, 550)
    board.put(ELITE, 300, 400)
    assert board.call(weapons.has_shot, FIRST, ALPHA) == shot
    assert not board.call(weapons.has_shot, FIRST, ELITE)


def test_range_is_measured_to_the_nearest_point_inside_the_arc(board):
    board.put(FIRST, 400, 400)
    board.put(ALPHA, 490, 520)  # the bases are 94 mm apart, and 113 inside the arc
    assert board.call(weapons.measure_shot, FIRST, ALPHA, weapons.PRIMARY)[0] == 2


def test_an_asteroid_in_the_way_adds_a_defence_die(board):
    duel(board)
    board.asteroid(300, 400, 30)
    board.attack(FIRST, ALPHA, HIT, HIT, HIT, BLANK, MISS, MISS, EVADE)
    assert damage(board) == 2


def test_evades_cancel_hits_before_criticals(board):
    target = duel(board)
    target.shields = 0
    board.attack(FIRST, ALPHA, HIT, CRITICAL, BLANK, BLANK, EVADE, MISS, DIRECT_HIT)
    assert target.hull == 1


@pytest.mark.parametrize(
    ("hits", "criticals", "cards", "shields", "hull"),
    [
        (1, 0, [], 1, 3),
        (0, 2, [], 0, 3),  # shields stop criticals without a card
        (3, 0, [], 0, 2),
        (2, 1, [OTHER_CARD], 0, 2),
        (1, 2, [DIRECT_HIT], 0, 1),
    ],
)
def test_damage_takes_shields_then_hull(board, hits, criticals, cards, shields, hull):
    target = duel(board)
    board.call(deal_damage, ALPHA, hits, criticals, board.log, dice=cards)
    assert (target.shields, target.hull, target.boarders) == (shields, hull, 0)


def test_a_destroyed_ship_leaves_play_with_the_locks_on_it(board):
    target = duel(board, 50)
    board.ships[SECOND].lock = ALPHA
    board.attack(FIRST, ALPHA, *[HIT] * 5, *NO_EVADES)
    assert (target.status, board.ships[SECOND].lock) == (Status.DESTROYED, -1)


def test_scan_tokens_take_defence_dice_and_are_kept(board):
    duel(board, 250, scan=2)
    board.attack(FIRST, ALPHA, HIT, HIT, BLANK, BLANK, EVADE)
    assert (damage(board), board.ships[FIRST].scan) == (1, 2)


@pytest.mark.parametrize(
    ("token", "roll", "dealt", "left"),
    [
        ("battle_stations", (STATIONS, STATIONS, BLANK, BLANK), 2, 0),
        ("battle_stations", (HIT, BLANK, BLANK, BLANK), 1, 1),
        ("repel_stations", (STATIONS, STATIONS, BLANK, BLANK), 0, 1),
    ],
)
def test_battle_stations_in_attack(board, token, roll, dealt, left):
    duel(board, **{token: 1})
    board.attack(FIRST, ALPHA, *roll, *NO_EVADES)
    assert (damage(board), board.ships[FIRST][token]) == (dealt, left)


@pytest.mark.parametrize(
    ("token", "roll", "dealt", "left"),
    [
        ("evade", NO_EVADES, 1, 0),
        ("evade", (EVADE, EVADE), 0, 1),
        ("battle_stations", (DEFENCE_STATIONS, DEFENCE_STATIONS), 0, 0),
        ("battle_stations", NO_EVADES, 2, 1),
        ("repel_stations", (DEFENCE_STATIONS, DEFENCE_STATIONS), 2, 1),
    ],
)
def test_tokens_in_defence_are_spent_when_they_help(board, token, roll, dealt, left):
    target = duel(board)
    target[token] = 1
    board.attack(FIRST, ALPHA, HIT, HIT, BLANK, BLANK, *roll)
    assert (damage(board), target[token]) == (dealt, left)


def test_a_target_lock_rerolls_misses_once(board):
    duel(board, lock=ALPHA)
    board.attack(FIRST, ALPHA, HIT, STATIONS, BLANK, BLANK, HIT, HIT, BLANK, *NO_EVADES)
    assert (damage(board), board.ships[FIRST].lock) == (3, -1)


@pytest.mark.parametrize(("lock", "face"), [(ALPHA, HIT), (ELITE, BLANK)])
def test_a_lock_that_cannot_help_is_kept_into_the_next_round(board, lock, face):
    duel(board, lock=lock)
    board.attack(FIRST, ALPHA, *[face] * 4, *NO_EVADES)
    board.end_phase()
    assert board.ships[FIRST].lock == lock


@pytest.mark.parametrize(("gap", "allowed"), [(300, True), (300.1, False)])
def test_a_lock_needs_range_three_but_no_arc(board, gap, allowed):
    assert may_lock(board.put(FIRST, 200, 400, WEST), board.put(ALPHA, 240 + gap, 400)) == allowed


@pytest.mark.parametrize(
    ("scenario", "action", "field", "value"),
    [
        ("default", Action.SCAN, "scan", 2),
        ("stock", Action.SCAN, "scan", 1),
        ("default", Action.EVADE, "evade", 1),
        ("default", Action.BATTLE_STATIONS, "battle_stations", 1),
        ("default", Action.REPEL_STATIONS, "repel_stations", 1),
        ("default", Action.TARGET_LOCK, "lock", ALPHA),
    ],
)
def test_actions_give_tokens(scenario, action, field, value):
    board = Board(scenario)
    duel(board, action=action, target=ALPHA)
    board.call(perform_action, FIRST, board.log)
    assert board.ships[FIRST][field] == value


@pytest.mark.parametrize(("die", "dealt"), [(1, 0), (2, 0), (3, 2), (4, 2), (5, 3), (6, 3)])
def test_weapons_are_ineffective_after_evades_are_counted(board, die, dealt):
    duel(board, disabled=1)
    board.attack(FIRST, ALPHA, *[HIT] * 4, EVADE, MISS, d6(die))
    assert damage(board) == dealt


def test_half_damage_keeps_criticals(board):
    target = duel(board, disabled=1)
    target.shields = 0
    board.attack(FIRST, ALPHA, HIT, HIT, CRITICAL, HIT, *NO_EVADES, d6(3), DIRECT_HIT)
    assert target.status == Status.DESTROYED


@pytest.mark.parametrize(
    ("rule", "roll", "dealt"),
    [(False, [], 4), ({"fails_up_to": 5}, [d6(5)], 0), ({"halved_up_to": 6}, [d6(6)], 2)],
)
def test_the_weapons_rule_follows_its_settings(rule, roll, dealt):
    board = Board(weapons_are_ineffective=rule)
    duel(board, disabled=6)
    board.attack(FIRST, ALPHA, *[HIT] * 4, *NO_EVADES, *roll)
    assert damage(board) == dealt


def exact_mean_damage(agility, **tokens):
    """Of one attack die, over every way that three dice can fall."""
    board = Board(ships={"cruiser.attack": 1, "raider.agility": agility})
    total = 0
    for faces in product(range(1, 9), repeat=3):
        duel(board, **tokens).shields = 2
        with patch.object(dice, "_throw", side_effect=faces):
            combat.attack(board.game, board.scenario, FIRST, ALPHA, board.log)
        total += damage(board)
    return Fraction(total, 8**3)


@pytest.mark.parametrize(
    ("agility", "tokens", "published"),
    [
        (1, {}, 0.3125),
        (0, {}, 0.5),
        (0, {"battle_stations": 1}, 0.75),
        (0, {"lock": ALPHA}, 0.75),
        (0, {"battle_stations": 1, "lock": ALPHA}, 0.9375),
    ],
)
def test_published_odds(agility, tokens, published):
    assert exact_mean_damage(agility, **tokens) == published
