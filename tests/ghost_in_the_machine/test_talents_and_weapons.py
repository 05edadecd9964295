"""The talent and weapon cards, with scripted dice."""

import pytest

from hullbreach.envs.ghost_in_the_machine.state import Phase
from tests.ghost_in_the_machine.board import (
    ALPHA,
    BLANK,
    EVADE,
    FIRST,
    HIT,
    MISS,
    SECOND,
    STATIONS,
    WEST,
    FittedBoard,
)
from tests.support import d6

THIRD = 2


@pytest.mark.parametrize(("x", "power"), [(540, 1), (541, 2)])
def test_inspiring_takes_one_power_from_a_friend_at_range_one_but_not_from_itself(x, power):
    board = FittedBoard(["inspiring"])
    board.put(FIRST, 400, 400, auxiliary_power=2)
    board.put(SECOND, x, 400, auxiliary_power=2)
    board.run(Phase.PREPARATION)
    assert board.ships["auxiliary_power"][:2].tolist() == [2, power]
    assert board.game.phase == Phase.PLANNING


def test_inspiring_asks_which_of_two_friends():
    board = FittedBoard(["inspiring"], players=3)
    for index, x in ((FIRST, 400), (SECOND, 520), (THIRD, 300)):
        board.put(index, x, 400, auxiliary_power=1)
    board.run(Phase.PREPARATION)
    assert board.legal(FIRST) == {"help_0", "help_1"}
    board.decide(FIRST, "help_1")
    assert board.ships["auxiliary_power"][:3].tolist() == [1, 0, 1]


def duel(cards, gap, **attacker):
    """A purged cruiser, and a raider with shields enough to count the damage on."""
    board = FittedBoard(cards, ships={"raider.shields": 10})
    board.put(FIRST, 400, 400, **{"disabled": 0} | attacker)
    board.put(ALPHA, 400 + gap + (40 if gap > 0 else -40), 400, WEST)
    return board


def fire(board, action, *dice):
    board.ask(Phase.COMBAT)
    board.decide(FIRST, action, *dice)
    return 10 - board.ships[ALPHA].shields


def test_coordinated_assault_gives_a_scan_after_an_attack_and_the_friend_purges_with_it():
    board = duel(["coordinated_assault"], 150, scan=2, evade=1)
    friend = board.put(SECOND, 400, 300, WEST)
    fire(board, "attack_0", *[BLANK] * 4)
    assert board.legal(FIRST) == {"pass", "give_scan_0", "give_evade_0"}
    board.decide(FIRST, "give_scan_0")
    assert (board.ships[FIRST].scan, friend.scan) == (1, 1)
    board.end_phase()
    assert friend.disabled == 5


@pytest.mark.parametrize(("y", "given"), [(260, 1), (259, 0)])
def test_coordinated_assault_gives_a_token_after_defending_to_a_friend_at_range_one(y, given):
    board = duel(["coordinated_assault"], 150, repel_stations=1)
    friend = board.put(SECOND, 400, y, boarders=1)
    board.run(Phase.COMBAT, *[BLANK] * 3, MISS, MISS, skill_step=0)
    if given:
        board.decide(FIRST, "give_battle_stations_0")
    assert friend.repel_stations == given
    assert board.game.phase == Phase.REPAIRS


@pytest.mark.parametrize(
    ("gap", "friend_y", "dice", "damage"), [(100, 260, 5, 1), (100, 259, 5, 0), (101, 260, 4, 0)]
)
def test_battle_plan_adds_a_result_if_both_ships_are_at_range_one(gap, friend_y, dice, damage):
    board = duel(["battle_plan"], gap, battle_stations=1)
    board.put(SECOND, 540, friend_y, WEST)
    assert fire(board, "attack_0", *[BLANK] * dice, MISS, MISS) == damage


def test_enhanced_targeting_rerolls_one_miss_in_every_attack():
    board = duel(["enhanced_targeting"], 150)
    for total in (1, 2):
        assert fire(board, "attack_0", *[BLANK] * 4, HIT, MISS, MISS) == total


@pytest.mark.parametrize(
    ("dice", "lock"),
    [([HIT, HIT, HIT, BLANK, BLANK], ALPHA), ([HIT, HIT, BLANK, BLANK, BLANK, HIT], -1)],
)
def test_enhanced_targeting_comes_before_the_lock_and_no_die_is_rerolled_twice(dice, lock):
    board = duel(["enhanced_targeting"], 150, lock=ALPHA)
    assert fire(board, "attack_0", *dice, MISS, MISS) == 3
    assert board.ships[FIRST].lock == lock


@pytest.mark.parametrize(("gap", "attack", "defence"), [(50, 5, 2), (150, 5, 2), (250, 4, 3)])
def test_overcharged_phasers_add_a_die_at_range_two(gap, attack, defence):
    board = duel(["overcharged_phasers"], gap)
    assert fire(board, "attack_0", *[HIT] * attack, *[MISS] * defence) == attack


@pytest.mark.parametrize("gap", [-50, -200, 150])
def test_dorsal_phaser_array_fires_three_dice_in_any_direction(gap):
    board = duel(["dorsal_phaser_array", "overcharged_phasers"], gap)
    assert fire(board, "dorsal_0", *[HIT] * 3, MISS, MISS) == 3
    assert board.is_ready(FIRST, "dorsal_phaser_array")


@pytest.mark.parametrize(
    ("gap", "lock", "weapons"),
    [
        (100, ALPHA, {"dorsal_0"}),
        (101, ALPHA, {"dorsal_0", "photon_torpedoes", "quantum_torpedoes"}),
        (101, -1, {"dorsal_0"}),
        (201, ALPHA, {"photon_torpedoes", "quantum_torpedoes"}),
        (-150, ALPHA, {"dorsal_0"}),
    ],
)
def test_each_weapon_has_its_ranges_and_torpedoes_need_the_arc_and_the_lock(gap, lock, weapons):
    board = duel(["dorsal_phaser_array", "photon_torpedoes", "quantum_torpedoes"], gap, lock=lock)
    board.ask(Phase.COMBAT)
    assert board.legal(FIRST) - {"pass", "attack_0"} == weapons


@pytest.mark.parametrize(("token", "damage"), [(1, 5), (0, 1)])
def test_photon_torpedoes_add_a_die_and_turn_blanks_to_battle_stations(token, damage):
    board = duel(["photon_torpedoes"], 250, lock=ALPHA, battle_stations=token)
    assert fire(board, "photon_torpedoes", HIT, STATIONS, *[BLANK] * 3, MISS, MISS) == damage
    assert board.ships[FIRST].lock == -1
    assert not board.is_ready(FIRST, "photon_torpedoes")


@pytest.mark.parametrize(("defence", "damage"), [([EVADE, MISS], 2), ([EVADE, EVADE], 0)])
def test_quantum_torpedoes_add_a_hit_only_if_they_hit(defence, damage):
    board = duel(["quantum_torpedoes"], 150, lock=ALPHA)
    assert fire(board, "quantum_torpedoes", HIT, HIT, *[BLANK] * 3, *defence) == damage
    assert board.ships[FIRST].lock == -1
    assert not board.is_ready(FIRST, "quantum_torpedoes")


@pytest.mark.parametrize("card", ["photon_torpedoes", "quantum_torpedoes"])
@pytest.mark.parametrize(("answer", "rerolls", "lock"), [("pass", 0, ALPHA), ("spend_lock", 2, -1)])
def test_a_lock_may_be_kept_for_torpedoes(card, answer, rerolls, lock):
    board = duel([card], 50, lock=ALPHA)
    fire(board, "attack_0", HIT, HIT, HIT, BLANK, BLANK)
    assert board.legal(FIRST) == {"pass", "spend_lock"}
    assert "may spend its Target Lock, or keep it" in board.call(board.mission.describe, FIRST)
    board.decide(FIRST, answer, *[HIT] * rerolls, MISS, MISS)
    assert (board.ships[ALPHA].shields, board.ships[FIRST].lock) == (7 - rerolls, lock)


def test_the_virus_halves_the_extra_hit_too():
    board = duel(["quantum_torpedoes"], 150, lock=ALPHA, disabled=6)
    assert fire(board, "quantum_torpedoes", *[HIT] * 5, MISS, MISS, d6(3)) == 3


def test_players_who_may_not_fire_are_offered_no_attack():
    board = FittedBoard(players_fire=False)
    board.put(FIRST, 400, 400)
    board.put(ALPHA, 500, 400)
    board.ask(Phase.COMBAT)
    assert board.legal(FIRST) == set()
