import hashlib
import json
from itertools import pairwise

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.agents.rungs import NoisyAgent
from hullbreach.cli import main
from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.registry import find_mission
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation import evaluate, rate
from hullbreach.evaluation.ladder.calibrating import calibrated
from hullbreach.evaluation.ratings import performance
from hullbreach.storage.ladders import Ladder, Rung, open_ladder
from tests.support import BOARDING, DOWNLOAD, GHOST, GHOST_V0, first_legal

# Of each released ladder: its files, and what its second rung does. Never change these.
FROZEN = {
    (f"{GHOST}-v1", "standard-v1"): ("b1c3868fbc25", "cad2c05fcdd2"),
    (f"{BOARDING}-v1", "standard-v1"): ("eb5ec791fb17", "7030e90db86c"),
    (f"{DOWNLOAD}-v0", "standard-v1"): ("5f229c612ded", "92d659aa1a81"),
}
each_ladder = pytest.mark.parametrize(("mission", "name"), FROZEN)


def digest(parts):
    return hashlib.sha256(b"".join(parts)).hexdigest()[:12]


def fingerprints(mission, name):
    found = find_mission(mission)
    files = sorted(open_ladder(found, name).folder.rglob("*.*"))
    actions = []
    for side in found.sides:
        batch = make_batch(mission, 4, seed=0, side=side)
        rung = make_agent(f"rung,number=2,ladder={name}", batch.spec)
        view = batch.reset()
        for _ in range(40):
            actions.append(rung.act(view))
            view = batch.step(actions[-1])
    return digest(file.read_bytes() for file in files), digest(a.tobytes() for a in actions)


@each_ladder
def test_a_ladder_never_changes(mission, name):
    assert fingerprints(mission, name) == FROZEN[mission, name]


@each_ladder
def test_the_rungs_rise_from_random_in_steps_that_games_can_tell(mission, name):
    found = find_mission(mission)
    stored = open_ladder(found, name).stored
    assert stored.config_hash == load_config(found, "default", {}).hash
    for rungs in stored.rungs.values():
        assert rungs[0].player == "random"
        assert Rung(player="scripted", elo=1000) in rungs
        assert "policy" in [rung.player for rung in rungs[-2:]]
        assert all(0 < high.elo - low.elo < 400 for low, high in pairwise(rungs))


def test_the_interval_covers_the_true_rating_although_the_rungs_share_their_luck():
    rng = np.random.default_rng(0)
    sides = np.repeat(["first", "second"], 100)
    needed = np.array([600, 800, 1000, 1200])[:, None] + np.where(sides == "first", -150, 150)
    chances = 1 / (1 + 10 ** ((needed - 930) / 400))
    ratings = [performance(1.0 * (rng.random(200) < chances), needed, sides) for _ in range(400)]
    assert np.mean([rating.elo for rating in ratings]) == pytest.approx(930, abs=4)
    assert 0.92 < np.mean([low < 930 < high for _, (low, high) in ratings]) < 0.98


def test_a_perfect_record_has_a_finite_rating_and_a_wide_interval():
    elo, (low, high) = performance(np.ones((2, 50)), np.full((2, 50), 1000.0), np.zeros(50))
    assert elo == pytest.approx(1000 + 400 * np.log10(201))
    assert high - low > 600


def test_the_command_gives_each_rung_as_evaluate_does(capsys):
    with pytest.raises(SystemExit):
        main(["rate", GHOST, "--agent", "scripted", "--games", "200", "--json"])
    rating = json.loads(capsys.readouterr().out)
    assert (rating["ladder"], rating["side"], rating["rules_version"]) == (
        "standard-v1",
        "players",
        1,
    )
    assert rating["ci95"][0] < 1000 < rating["ci95"][1]
    rung = rating["rungs"][3]
    (alone,) = evaluate(GHOST, "scripted", opponent=rung["agent"], games=200).results
    assert (alone["wins"], alone["opponent_version"]) == (rung["wins"], "standard-v1, rung 4")


@pytest.mark.parametrize("side", ["players", "hijackers"])
def test_a_rung_is_rated_as_the_ladder_has_it(side):
    rungs = open_ladder(find_mission(GHOST)).stored.rungs[side]
    rating = rate(GHOST, "rung,number=5", side=side, games=150)
    assert rating.elo == pytest.approx(rungs[4].elo, abs=60)
    assert f"Elo {rating.elo:.0f} (95% interval" in str(rating)


def test_no_object_plays_the_same_games_twice():
    class Counter:
        most = 0

        def __init__(self):
            self.started = 0

        def act(self, view):
            self.started += int(view.first.any())
            Counter.most = max(Counter.most, self.started)
            return first_legal(view)

    rating = rate(GHOST, Counter(), games=4)
    assert Counter.most == 1
    assert "It lost every game" in str(rating)


def test_noise_replaces_its_share_of_the_decisions_with_legal_actions():
    batch = make_batch(GHOST, 2000, seed=1)
    view = batch.reset()
    script = make_agent("scripted", batch.spec)
    actions = NoisyAgent(script, 0.3, "").act(view)
    assert np.take_along_axis(view.action_mask, actions[..., None], axis=2).all()
    differing = 1 - 1 / view.action_mask[view.active].sum(axis=1)
    changed = (actions != script.act(view))[view.active]
    assert changed.mean() == pytest.approx(0.3 * differing.mean(), abs=0.03)


def test_calibration_sorts_the_rungs_and_anchors_the_script(tmp_path):
    mission = find_mission(GHOST)
    rungs = [Rung(player="scripted"), Rung(player="scripted", noise=0.3)]
    changes = {"games": 100, "rungs": dict.fromkeys(mission.sides, rungs)}
    ladder = calibrated(Ladder(tmp_path, open_ladder(mission).stored.model_copy(update=changes)))
    for weak, strong in ladder.rungs.values():
        assert (weak.noise, strong.elo) == (0.3, 1000)
        assert weak.elo < 900
    assert ladder.offset_elo < -300  # the scripted hijackers stop the scripted captain


@pytest.mark.parametrize(
    ("mission", "agent", "keywords", "cause"),
    [
        (GHOST_V0, "random", {}, "ghost_in_the_machine-v0 has no ladder"),
        (GHOST, "random", {"ladder": "standard-v9"}, "unknown ladder 'standard-v9'"),
        (GHOST, "random", {"games": 1}, "games must be"),
        (GHOST, "rung", {}, "needs its number"),
        (GHOST, "rung,number=99", {}, "number must be"),
    ],
)
def test_a_mistake_is_named(mission, agent, keywords, cause):
    with pytest.raises(UsageError, match=cause):
        rate(mission, agent, **keywords)
