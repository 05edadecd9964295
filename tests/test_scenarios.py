"""Scenario files and settings, as people write them."""

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hullbreach.envs import UsageError, ghost_in_the_machine, make_batch
from hullbreach.envs.ghost_in_the_machine import MISSION
from hullbreach.envs.kit.settings import describe
from hullbreach.envs.scenarios.files import load_config
from hullbreach.envs.scenarios.overrides import parse_assignments
from tests.support import GHOST

CLEAN = """format = 1
mission = "ghost_in_the_machine"
players = 3
player_ships = ["light_frigate", "explorer"]

[ships.light_frigate]
attack = 2
agility = 3
hull = 4
shields = 4
straight = "1g 2w 5r"
turn = "1w"

[boarding_action]
range = 2
"""


def load(tmp_path, content, **changes):
    file = tmp_path / "my scenario, é.toml"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_config(MISSION, file, changes)


def test_a_users_ship_flies(tmp_path):
    config = load(tmp_path, CLEAN)
    observations, _ = ghost_in_the_machine.parallel_env(config.scenario, setup="random").reset(
        seed=0
    )
    dials = [
        np.compress(seen["action_mask"], MISSION.action_names) for seen in observations.values()
    ]
    frigate = ["straight_1", "straight_2", "straight_5", "turn_left_1", "turn_right_1"]
    assert dials[0].tolist() == dials[2].tolist() == frigate
    assert "reverse_2" in dials[1]
    assert config.values["boarding_action"] == {
        "enabled": True,
        "range": 2,
        "tokens": 1,
        "despite_auxiliary_power": True,
    }


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\n\n" + CLEAN.replace("\n", "  \n\n").rstrip(),
        CLEAN.replace("_", "-"),
        CLEAN.upper(),
        CLEAN.replace("1g 2w 5r", "5R, 1G,2W"),
        CLEAN.partition('machine"\n')[2],
    ],
)
def test_a_file_as_people_save_it_is_the_same_scenario(tmp_path, text):
    assert load(tmp_path, text).hash == load(tmp_path, CLEAN).hash


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("# players = 3\n", "is empty"),
        ("players = ", "not valid TOML"),
        ("players = 3\nrounds 4", "line 2"),
        ("players = 3".encode("utf-16"), "not UTF-8"),
        ("#" * 300_000, "larger than the limit"),
        ("a = " + "[\n" * 100_000, "nested too deeply"),
        ("a." * 20 + "a = 1", "nests more than 8"),
        ("a." * 100_000 + "a = 1", "longer than the limit"),
        ("players = " + "9" * 4500, "longer than the limit"),
        ("format = 2", "format 2"),
        ('mission = "digital_download"', "is for the mission 'digital_download'"),
        ("player = 3", "unknown setting 'player'. Did you mean 'players'"),
        ("[crew]\nenginer = true", "Did you mean 'crew.engineer'"),
        ("[ships.cruiser]\nhul = 3", "Did you mean 'ships.cruiser.hull'"),
        ("[boarding]\nrange = 2", "Did you mean 'boarding_action.range'"),
        ("players = 3\nPlayers = 4", "'players' is given twice"),
        ("players = 7", "players: should be less than or equal to 6, not 7"),
        ("players = 2.5", "players: should be a valid integer"),
        ("players = true", "players: should be a valid integer"),
        ("crew = 3", "crew is a table"),
        ("players.count = 3", "'players' is a single value"),
        ('retreat = "never"', "'own' or 'fleet', not 'never'"),
        ("asteroids.min_radius = nan", "min_radius: should be a finite number"),
        ("asteroids.min_radius = 35", "min_radius is above max_radius"),
        ("skill.players = 4", "must differ"),
        ('player_ships = "cruser"', "player_ships: unknown ship 'cruser'. Did you mean 'cruiser'"),
        ('formations.alpha.ship = "x"', "formations.alpha.ship: unknown ship"),
        ("formations.alpha.bearing = 7", "formations.alpha.bearing: should be"),
        ("formations.alpha.bearing = true", "formations.alpha.bearing: should be"),
        ("players = 6\nformations.delta.ships_at = [2, 2, 2, 2]", "13 hijackers"),
        ("ships.new.hull = 3", "ships.new.attack is missing"),
        ('ships.raider.turn = "4w"', "ships.raider.turn: '4w' is not a speed from 1 to 3"),
        ('ships.raider.turn = "2w 2r"', "gives a speed twice"),
        ('ships.x = {attack=1, agility=1, hull=1, shields=1, turn="1r"}', "green or white"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_file_is_refused_with_its_name_and_the_cause(tmp_path, content, message):
    with pytest.raises(UsageError, match=message) as error:
        load(tmp_path, content)
    assert "my scenario, é.toml" in str(error.value)


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ("squadrn", "Did you mean 'squadron'"),
        ("no.toml", "cannot be read"),
        (3, "a name or a TOML"),
    ],
)
def test_a_scenario_that_is_not_there(scenario, message):
    with pytest.raises(UsageError, match=message):
        make_batch(GHOST, scenario=scenario)


def test_keywords_override_and_the_hash_follows_the_settings():
    hashes = [
        load_config(MISSION, scenario, changes).hash
        for scenario, changes in [
            ("squadron", {"crew.engineer": True}),
            ("Fleet", {"players": np.int64(4), "crew.engineer": True}),
            ("default", {"players": 4, "crew": {"engineer": True}}),
            ("default", {"players": 4}),
        ]
    ]
    assert hashes[0] == hashes[1] == hashes[2] != hashes[3]


def test_assignments():
    typed = ["a=3", " b.c = False", "d=fleet", 'e=["x", "y"]', "f=1e-3", "g=1g 2w", "h=x=y"]
    assert list(parse_assignments(typed).values()) == [
        3,
        False,
        "fleet",
        ["x", "y"],
        0.001,
        "1g 2w",
        "x=y",
    ]
    for wrong in (["players"], ["=3"], ["a=1", "a=2"]):
        with pytest.raises(UsageError):
            parse_assignments(wrong)


KEYS = [
    key.replace("NAME", name) for key in describe(MISSION.settings) for name in ("alpha", "raider")
]
VALUES = (
    st.integers(-2, 50).map(str)
    | st.sampled_from(["true", "[]", "{}", "0.5", "[1, 'a']"])
    | st.text()
)


@given(st.dictionaries(st.sampled_from(KEYS) | st.text(), VALUES, max_size=3))
def test_any_setting_is_refused_or_plays(changes):
    with contextlib.suppress(UsageError):
        settings = parse_assignments(f"{key}={value}" for key, value in changes.items())
        batch = make_batch(GHOST, 2, scenario=load_config(MISSION, "default", settings))
        assert batch.reset().action_mask.any(axis=2).all()


def test_a_quoted_number_or_switch_is_read(tmp_path):
    (tmp_path / "clean.toml").write_text(
        "players = 3\nrounds = 12\nhelm_not_responding = false\nformations.alpha.ships_at = [2, 3]"
    )
    (tmp_path / "quoted.toml").write_text(
        'format = "1"\nplayers = "3"\nrounds = 12.0\nhelm_not_responding = "False"\n'
        'formations.alpha.ships_at = ["2", " 3"]'
    )
    clean, quoted = (load_config(MISSION, tmp_path / f"{n}.toml", {}) for n in ("clean", "quoted"))
    assert quoted.hash == clean.hash
    for players, message in (("9", "less than or equal to 6"), ("2.5", "integer"), ("x", "'x'")):
        with pytest.raises(UsageError, match=message):
            load_config(MISSION, "default", {"players": players})
