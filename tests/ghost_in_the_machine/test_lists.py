"""Upgrade lists, their slots and their points."""

import pytest

from hullbreach.envs import UsageError
from hullbreach.envs.ghost_in_the_machine import MISSION, MISSION_V0
from hullbreach.envs.ghost_in_the_machine.upgrades import PRINTED
from hullbreach.envs.scenarios.files import load_config, scenario_files
from tests.ghost_in_the_machine.board import EVERY_CARD

POINTS = {
    "crew": [3, 3, 3, 5, 2, 4],
    "tech": [4, 2, 1, 3, 4, 3],
    "talent": [2, 5, 4],
    "weapon": [4, 3, 3, 2, 6],
}


def stock(**changes):
    return load_config(MISSION, "stock", changes)


def test_the_twenty_cards_have_their_printed_slots_and_points():
    printed = [(slot, points) for slot, costs in POINTS.items() for points in costs]
    assert [(card.slot, card.points) for card in PRINTED.values()] == printed


def test_each_ship_has_its_own_list_repeated_as_needed():
    settings = stock(players=3, upgrades=[["helmsman", "inspiring"], ["commander"]]).settings
    assert [len(settings.list_of(player)) for player in range(3)] == [2, 1, 2]
    assert MISSION.points(settings) == 15
    assert MISSION.points(stock(**EVERY_CARD).settings) == 2 * sum(map(sum, POINTS.values()))


@pytest.mark.parametrize(
    "upgrades", [["Inspiring", "Science Officer"], [("science-officer", "inspiring")]]
)
def test_a_list_is_the_same_however_it_is_typed(upgrades):
    assert stock(upgrades=upgrades).hash == stock(upgrades=[["science_officer", "inspiring"]]).hash


def test_the_printed_slots_are_enough_for_a_full_list():
    cruiser = ["commander", "photon_torpedoes", "dorsal_phaser_array", "inspiring"]
    explorer = ["helmsman", "science_officer", "emh", "photon_torpedoes", "inspiring"]
    config = stock(player_ships=["cruiser", "explorer"], upgrades=[cruiser, explorer])
    assert MISSION.points(config.settings) == 12 + 14


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"upgrades": "helmsmen"}, "unknown upgrade 'helmsmen'. Did you mean 'helmsman'?"),
        ({"upgrades": ["helmsman", "Helmsman"]}, "may carry helmsman only once"),
        ({"upgrades": [[], ["emh"]]}, r"ship_1 \(cruiser\) has too few tech slots for emh"),
        ({"upgrades": ["helmsman", "commander"]}, "crew slots .* needs 2 and has 1"),
        ({"upgrades": ["inspiring", "battle_plan"]}, "talent slots .* needs 2 and has 1"),
        ({"upgrades": "commander", "points_limit": 4}, "costs 5 points, and points_limit is 4"),
        ({"upgrades": [[]] * 7}, "at most 6"),
        ({"upgrades": [["helmsman"], "emh"]}, "upgrades.1: should be a valid list"),
        ({"upgrades": 3}, "should be a valid string"),
        ({"extra_slots": "captain"}, "'crew', 'tech', 'talent' or 'weapon'"),
    ],
)
def test_an_illegal_list_is_refused_with_its_cause(changes, message):
    with pytest.raises(UsageError, match=message):
        stock(**changes)


@pytest.mark.parametrize("changes", [{"upgrades": "inspiring"}, {"setup": "Agents"}])
def test_version_0_refuses_what_it_has_no_actions_for(changes):
    with pytest.raises(UsageError, match="Use version 1"):
        load_config(MISSION_V0, "default", changes)


def test_only_the_easy_start_has_the_house_crew():
    crews = {name: load_config(MISSION, name, {}).settings.crew for name in scenario_files(MISSION)}
    assert [name for name, crew in crews.items() if crew.engineer or crew.science_officer] == [
        "easy"
    ]
