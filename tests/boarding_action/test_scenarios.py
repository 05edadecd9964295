"""Users' own profiles, weapons, rosters and decks."""

import pytest

from hullbreach.envs import UsageError
from hullbreach.envs.boarding_action import MISSION
from hullbreach.envs.kit.records import record_at
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation import evaluate
from tests.boarding_action import oracle
from tests.boarding_action.board import BARE, block
from tests.support import BOARDING

OWN = f'''
hull_breach = {{ depth = 2, width = 2 }}
objectives = {{ margin = 4, spacing = 3 }}
hidden_setup.margin = 4
rosters.attacker = ["2 ogre, 1 ogre + drill"]
rosters.defender = "3 armsman + scatter_gun"
deck.plan = """{oracle.CRAMPED}"""

[weapons]
drill = {{ type = "melee", special = "fist", penetration_dice = 3, points = 40 }}
scatter_gun = {{ type = "assault", shots = 3, range = 9, strength = 3, points = 2 }}

[profiles.ogre]
ws = 4
bs = 1
strength = 6
toughness = 5
wounds = 3
initiative = 2
attacks = 2
leadership = 8
save = 0
points = 30
'''


def load(tmp_path, text):
    file = tmp_path / "own.toml"
    file.write_bytes(text.encode())
    return load_config(MISSION, file, {})


def plan_with(squares, character):
    rows = [list(line) for line in BARE.split()]
    for x, y in squares:
        rows[y][x] = character
    return {"deck.plan": "\n".join(map("".join, rows))}


def test_a_file_gives_its_own_profiles_weapons_rosters_and_deck(tmp_path):
    config = load(tmp_path, OWN)
    scenario = record_at(config.record)
    assert config.seating.names == ("boarder_0", "defender_0")
    assert [squad.cost for squad in scenario.squads[:2]] == [130, 24]
    assert (scenario.deck.width, scenario.squads[0].models[2].melee.strength) == (24, 10)
    (result,) = evaluate(BOARDING, "scripted", scenario=config, games=50).results
    assert result["means"]["objectives_destroyed"] > 1


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: "\ufeff" + text.replace("\n", "  \r\n\r\n"),
        lambda text: text.replace("cc", "CC").replace("    .", "\t."),
        lambda text: text.replace("2 ogre, 1 ogre + drill", " 2 x Ogre,OGRE+Drill, "),
        lambda text: text.replace("+ scatter_gun", "+ Scatter Gun").replace(
            "scatter_gun =", "Scatter-Gun ="
        ),
    ],
)
def test_a_file_as_people_type_it_is_the_same_scenario(tmp_path, retyped):
    assert load(tmp_path, retyped(OWN)).hash == load(tmp_path, OWN).hash


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"rosters.attacker": ["5 marine", "2 marine + melta_gum"]},
            r"rosters.attacker, unit 2 .*unknown weapon 'melta_gum'. Did you mean 'melta_gun'",
        ),
        ({"profiles.marine.weapons": ["rifel"]}, "profiles.marine.weapons: unknown weapon 'rifel'"),
        ({"rosters.defender": "3 troper"}, "unit 1 .*Did you mean 'trooper'"),
        ({"rosters.defender": "13 trooper"}, "rosters.defender, unit 1 .* 13 models.* 1 to 12"),
        ({"rosters.defender": ["trooper"] * 7}, "rosters.defender: has 7 units"),
        ({"rosters.defender": "trooper +"}, "should read like"),
        ({"rosters.defender": "trooper + flamer + rocket"}, "cannot carry both flamer and rocket"),
        ({"hull_breach": False, "deep_strike": False}, "rosters.attacker cannot be deployed"),
        (
            {"deck.plan": BARE, "hidden_setup.margin": 20, "rosters.defender": ["12 armsman"] * 6},
            "rosters.defender cannot be deployed: its markers need 6 x 12 squares .* has 64",
        ),
        ({"hidden_setup.margin": 17}, "hidden_setup.margin of 17 .* 16 at most"),
        (
            plan_with(set(block(30, 10, 3, 3)) - {(31, 11), (30, 10)}, "#"),
            "deck.plan: the floor at row 12, column 32 is cut off",
        ),
        (
            {"deck.plan": BARE.replace("\n", ".\n", 1)},
            "deck.plan: row 1 has 49 squares, and most .* 48",
        ),
        (plan_with([(3, 4)], "x"), "deck.plan: row 5, column 4 has 'x'"),
        (plan_with([(23, 44)], "c"), "row 45, column 24 is in the breach area of section 5"),
        (
            plan_with(block(12, 12, 24, 24), "c") | {"objectives.margin": 12},
            "room for only 0 of 3 objectives",
        ),
        ({"weapons.frag_grenade.strength": 4}, "weapons.frag_grenade: .* has no strength"),
        ({"deck.plan": "\n".join(["." * 73] * 10)}, "it is 73 x 10"),
        ({"weapons.rifle.range": 0}, "weapons.rifle: .* needs a range"),
        ({"objectives.count": 4}, 'objectives.count: should be 1 to 3 or "roll"'),
    ],
)
def test_a_refusal_gives_the_place_and_the_cause(changes, message):
    with pytest.raises(UsageError, match=message):
        load_config(MISSION, "default", changes)


def test_the_default_rosters_are_as_the_manual_says():
    settings = load_config(MISSION, "default", {}).settings
    for side in MISSION.sides:
        units = settings.units(side)
        assert len(units) in (3, 4)
        assert sum(kit.cost for unit in units for kit in unit) == pytest.approx(400, abs=20)
        assert sum(kit.weapons["gun"] == "melta_gun" for unit in units for kit in unit) <= 2
