"""Users' own programs, collectives and layouts."""

import re

import pytest

from hullbreach.envs import UsageError
from hullbreach.envs.digital_download import MISSION
from hullbreach.envs.kit.records import record_at
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation import evaluate
from tests.digital_download.board import LAYOUT
from tests.generated import ROOT
from tests.support import DOWNLOAD

OWN = """
collectives = { red = ["avatar", "ghost"], blue = ["warden", "ghost", "drones"] }

[programs.ghost]
type = "function"
cs = 7
stability = 3
range = 2
dice = 4
exes = ["blink", "shove"]

[layout]
west_1 = [8, 4]
west_2 = [4, 8]
west_3 = [1, 1]
east_3 = [15, 8]
wide = ["west_1"]
resistors = [[7, 7]]
"""
TYPED = """\ufeffCollectives = { RED = "Avatar, Ghost", blue = [" warden", "GHOST", "drones"] }\r
Programs.Ghost = {type="Function", CS=7, stability=3, range=2, dice=4, EXEs="Shove.EXE, Blink"}\r
\r
[Layout]\r
west-1 = [8, 4]  \r
West-2 = [4, 8]\r
west_3 = [1, 1]\r
east_3 = [15, 8]\r
wide = "West-1"\r
resistors = [[7, 7]]\r
"""


def load(tmp_path, text):
    file = tmp_path / "own.toml"
    file.write_bytes(text.encode())
    return load_config(MISSION, file, {})


def test_a_file_gives_its_own_programs_and_layout(tmp_path):
    config = load(tmp_path, OWN)
    scenario = record_at(config.record)
    assert config.seating.names == ("red_0", "red_1", "blue_0", "blue_1", "blue_2")
    assert (scenario.programs[3].cs, scenario.programs[3].exes) == (7, 0b11)
    assert [schema[:4] for schema in scenario.server.schemas.tolist()[1:]] == [
        (8, 4, 2, 1), (4, 8, 1, 1), (1, 1, 1, 1), (8, 12, 2, 1), (12, 8, 1, 1), (15, 8, 1, 1)
    ]  # fmt: skip
    (result,) = evaluate(DOWNLOAD, "scripted", opponent="random", scenario=config, games=40).results
    assert result["win_rate"] > 0.9


def test_a_file_as_people_type_it_gives_the_same_game(tmp_path):
    assert load(tmp_path, TYPED).hash == load(tmp_path, OWN).hash


def test_the_manual_gives_the_programs_as_they_are():
    page = (ROOT / "docs/digital_download.md").read_text("utf-8")
    for name, row in load_config(MISSION, "default", {}).settings.programs.items():
        (line,) = re.findall(rf"^\| `{name}` .*", page, re.MULTILINE)
        numbers = [row.cs, row.oc, row.stability, row.armour, row.range, row.dice]
        assert list(map(int, re.findall(r"\| (\d+)", line))) == numbers
        assert line.split("|")[-2].lower().split() == row.exes


def test_a_refusal_names_the_file(tmp_path):
    with pytest.raises(UsageError, match=r"own\.toml: layout: west_2 .* overlaps large"):
        load(tmp_path, OWN.replace("[4, 8]", "[5, 8]"))


def laid_out(**changes):
    return {"layout": LAYOUT | changes}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            laid_out(west_2=[4, 5]),
            "layout: west_2 (3 x 3 around [4, 5]) overlaps west_1 (3 x 5 around [4, 8]) at [3, 6]",
        ),
        (
            laid_out(wide="west_1"),
            "west_1 (5 x 3 around [4, 8]) overlaps large (5 x 5 around [8, 8]) at [6, 7]",
        ),
        (laid_out(west_3=[12, 11]), "the half turn of west_3) overlaps west_1"),
        (laid_out(west_3=[0, 8]), "layout: west_3 (3 x 3 around [0, 8]) runs off the 17 x 17 grid"),
        (laid_out(west_3=[17, 8]), "layout.west_3: [17, 8] is off the grid"),
        (laid_out(west_3=[1.5, 8]), "layout.west_3: should be a square, as [x, y], not [1.5, 8]"),
        (laid_out(resistors=[[0, 0]]), "the resistor at [0, 0] is in the Noise"),
        (laid_out(resistors=[[4, 4]]), "the resistor at [4, 4] is on the pylon of west_2"),
        (laid_out(resistors=[[7, 7], [7, 7]]), "the resistor at [7, 7] is given twice"),
        (laid_out(resistors=[[7, 7]] * 25), "resistors: should have at most 24 items, not 25"),
        ({"collectives.red": ["", "runner"]}, "unknown program ''. Choose from: "),
        ({"layout.resistors": [[7, 7]]}, "layout: west_1 is missing"),
        (
            {"programs.runner.exes": ["blonk"]},
            "programs.runner.exes: unknown .EXE 'blonk'. Did you mean 'blink'?",
        ),
        (
            {"programs.runner.exes": "warp"},
            "unknown .EXE 'warp'. Choose from: shove, blink, repair",
        ),
        ({"exes.warp.cost": 2}, "unknown setting 'exes.warp.cost'"),
        ({"programs.runner.models": 2}, "programs.runner: it has 2 models, and only a subroutine"),
        (
            {"programs.drones.models": 9},
            "programs.drones.models: should be less than or equal to 8",
        ),
        ({"programs.ghost.type": "function"}, "programs.ghost.cs is missing"),
        ({"collectives.red": ["runner"] * 6}, "collectives.red: a side has 2 to 5 programs, not 6"),
        ({"collectives.blue": "avatar"}, "collectives.blue: a side has 2 to 5 programs, not 1"),
        (
            {"collectives.red": ["drones"] * 4},
            "collectives.red: a side has up to 10 models, not 12",
        ),
        (
            {"collectives.red": ["avatar"] * 3},
            "collectives.red: a side has one Avatar at most, not 3",
        ),
        (
            {"collectives.red": ["runner"] * 2},
            "red has 2 cards and blue 4, and decks may differ by one",
        ),
        (
            {"collectives.red": "avatar, runer, warden"},
            "collectives.red: unknown program 'runer'. Did you mean 'runner'?",
        ),
    ],
)
def test_a_bad_scenario_is_refused_with_the_place_and_the_cause(changes, message):
    with pytest.raises(UsageError) as refusal:
        load_config(MISSION, "default", changes)
    assert message in str(refusal.value)
