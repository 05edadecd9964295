"""The position, the choices and the rules in words."""

import re

import pytest

from hullbreach.envs.ghost_in_the_machine import MISSION, text
from hullbreach.envs.ghost_in_the_machine.scene.style import TOKENS
from hullbreach.envs.ghost_in_the_machine.upgrades import PRINTED
from tests.ghost_in_the_machine.board import (
    ALPHA,
    FIRST,
    NORTH,
    SECOND,
    SOUTH,
    Board,
    FittedBoard,
)


def explained(board, action):
    return board.call(text.explain_action, FIRST, MISSION.action_names.index(action))


def test_a_position_tells_places_tokens_dials_and_what_is_to_come(board):
    board.put(FIRST, 400, 300, NORTH, boarders=2, lock=ALPHA)
    board.put(ALPHA, 380, 500, SOUTH)
    board.asteroid(500, 250)
    words = board.call(text.describe, FIRST)
    for fact in (
        "S0 (ship_0, you) is at 400, 300, facing north.",
        "Hull 5 of 5, shields 1 of 2, Disabled Tokens 6, boarders 2, Target Lock on H0.",
        "Dial: straight 1g 2g 3w 4w; bank 1g 2w 3w; turn 2w 3r; come about 3r.",
        "It is 200 ahead and 20 to your left, at Range 2. It is in your arc and range.",
        "H3 (hijacker_3, enemy) arrives in round 3, at a bearing that is rolled.",
        "An asteroid of radius 20 is at 500, 250: 50 behind and 100 to your right.",
    ):
        assert fact in words


def test_a_maneuver_is_explained_for_each_face_of_the_helm_die(board):
    board.put(FIRST, 400, 700, NORTH)
    board.asteroid(400, 855)
    lines = explained(board, "straight_1").splitlines()
    assert "speed 1 (17%) is green, and ends at 400, 780, facing north" in lines[1]
    assert lines[2].endswith("it touches an asteroid")
    assert lines[4].endswith("leaves the board, so the ship would fail the mission")
    assert explained(board, "straight_3").startswith("The same as straight_1")


def test_an_attack_is_explained_by_its_dice(board):
    board.put(FIRST, 400, 300, NORTH, scan=1)
    board.put(ALPHA, 400, 400)
    expected = "Attack H0. Range 1: 5 attack dice against 1 defence dice."
    assert explained(board, "attack_0") == expected


@pytest.mark.parametrize(
    ("friend", "own", "fate"),
    [(0, 0, "escape"), (1, 0, "count as destroyed"), (0, 1, "fail the mission")],
)
def test_what_leaving_would_do_follows_the_cards_as_they_lie_now(friend, own, fate):
    board = Board(retreat="fleet", cards_judged="leaving", viral_infection=False)
    board.set_dials()
    board.put(FIRST, 400, 880, NORTH, boarders=own)
    board.ships[SECOND].boarders = friend
    assert explained(board, "straight_1").endswith(f"would {fate}.")


@pytest.mark.parametrize(
    "change",
    [
        {"rounds": 9},
        {"retreat": "fleet"},
        {"cards_judged": "leaving"},
        {"hijackers": "agents"},
        {"pursuit": True},
        {"players_fire": False},
        {"crew.engineer": False},
        {"crew.science_officer": False},
        {"viral_infection.tokens": 5},
        {"shields_are_collapsing": False},
        {"shields_are_collapsing.fraction": 0.25},
        {"helm_not_responding": False},
        {"weapons_are_ineffective": False},
        {"weapons_are_ineffective.fails_up_to": 1},
        {"weapons_are_ineffective.halved_up_to": 5},
        {"purging_the_infection": False},
        {"purging_the_infection.restores_shields": False},
        {"hijack_orders": False},
        {"boarding_action": False},
        {"boarding_action.range": 2},
        {"boarding_action.tokens": 2},
        {"boarding_action.despite_auxiliary_power": False},
        {"repel_boarders": False},
        {"xp.success": 3},
        {"xp.all_destroyed": 2},
        {"xp.destroyed_penalty": 2},
        {"ships.cruiser.attack": 5},
        {"ships.raider.agility": 1},
        {"ships.raider.hull": 4},
        {"ships.cruiser.arc": 180},
        {"skill.elite": 5},
        {"elite_shields": 2},
        {"formations.alpha.bearing": 2},
        {"formations.delta.round": 4},
    ],
    ids=str,
)
def test_each_rule_that_a_setting_changes_is_in_the_short_rules(board, change):
    assert text.reminder(Board(**change).scenario) != text.reminder(board.scenario)


@pytest.mark.parametrize(
    ("change", "topic", "usual", "changed"),
    [
        ({"shields_are_collapsing.fraction": 0.25}, "Shields", "half its", "25% of its shields"),
        ({"viral_infection": False}, "Shields", "restores all", "half its shields"),
        ({"purging_the_infection": False}, "The virus", "Scan action", "Nothing removes"),
        ({"weapons_are_ineffective.fails_up_to": 0}, "The virus", "2 in 6", "4 in 6"),
        ({"repel_boarders": False}, "Boarding", "repel_stations", "Nothing removes"),
        ({"players": 3}, "Ships", "S0 and S1 have skill 2, attack 4", "S0, S1 and S2 have"),
        ({"players": 5}, "Arrivals", "H0 arrives in round 1, at bearing 1", "H0 and H1 arrive"),
        ({"boarding_action": False}, "Tokens in the picture", "red !", "purple D"),
    ],
    ids=str,
)
def test_the_short_rules_give_the_facts_of_the_scenario(board, change, topic, usual, changed):
    words = text.reminder(Board(**change).scenario)[topic]
    assert usual in text.reminder(board.scenario)[topic]
    assert usual not in words
    assert changed in words


def test_the_short_rules_give_the_letter_of_each_token_in_the_picture(board):
    words = text.reminder(board.scenario)["Tokens in the picture"]
    for token in TOKENS:
        assert re.search(f"{token.letter} is (a )?{token.name[:3]}", words, re.IGNORECASE)


def test_cards_are_told_with_their_states_and_only_those_in_the_game_are_explained():
    board = FittedBoard(["helmsman", "emh", "commander"])
    board.disable(FIRST, "helmsman")
    board.game.outfits[FIRST].time_tokens[7] = 2
    words = board.call(text.describe, SECOND)
    assert "Cards: Helmsman (disabled), Commander, EMH (time tokens 2)." in words
    explained_cards = {card.label for card in PRINTED} & set(text.reminder(board.scenario))
    assert explained_cards == {"Helmsman", "Commander", "EMH"}
