"""Training and evaluating on both sides."""

import json

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from hullbreach.agents.networks.building import build_network
from hullbreach.agents.neural import agent_of, read_tensors
from hullbreach.agents.sampling import RandomAgent
from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.registry import find_mission
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation import evaluate
from hullbreach.training import learner, train
from hullbreach.training.hyperparameters import Hyperparameters, load_hyperparameters
from hullbreach.training.learner import Learner
from hullbreach.training.mixtures import Part
from hullbreach.training.selfplay import AUTOMATON, SCRIPTED, Member, Pool
from hullbreach.training.vec_env import MissionVecEnv
from tests.support import BOARDING, DOWNLOAD, GHOST, TINY

SIDES = ("attacker", "defender")


def checkpoints(run):
    return json.loads((run / "run.json").read_text())["checkpoints"]


def make_pool(spec, *past, rows=1, **changes):
    hp = Hyperparameters(hidden=[4], **changes)
    pool = Pool(spec, rows, hp, np.random.default_rng(0))
    for steps in past:
        pool.add(steps, agent_of(build_network(spec, hp.architecture)))
    return pool


@pytest.fixture(scope="module")
def spec():
    return make_batch(BOARDING, side="defender").spec


def test_the_pool_favours_those_that_beat_the_learner(spec):
    pool = make_pool(spec, 0, 10, 20, scripted_share=0.25)
    for steps, outcome in ((SCRIPTED, 1), (0, 1), (10, -1), (20, 0)):
        pool.members[steps].note(np.full(2000, outcome))
    past = {0: 0.01, 10: 1.0, 20: 0.25}
    expected = {SCRIPTED: 0.25} | {steps: 0.75 * weight / 1.26 for steps, weight in past.items()}
    assert pool.chances() == pytest.approx(expected, abs=1e-3)
    pool.members[SCRIPTED].note(np.full(20_000, -1))
    assert pool.chances()[SCRIPTED] == pytest.approx(1 / 2.26, abs=1e-3)


def test_only_the_latest_versions_stay(spec):
    pool = make_pool(spec, 0, 10, 20, pool_size=2)
    pool.draw()
    assert pool.members.keys() == pool.chances().keys() == {SCRIPTED, 10, 20}


def test_a_member_plays_whole_games_and_gets_their_results():
    met, results = {}, {}

    class Witness(RandomAgent):
        def act(self, view):
            for game in view.game_id.tolist():
                assert met.setdefault(game, self) is self
            return super().act(view)

    def build(spec):
        pool = make_pool(spec, rows=16)
        pool.members = {steps: Member(Witness(spec)) for steps in (SCRIPTED, 0, 10)}
        return pool

    batch = make_batch(BOARDING, 16, scenario="skirmish", side="attacker", opponent=build)
    pool, env = batch.opponent, MissionVecEnv([batch])
    env.reset()
    for _ in range(80):
        pool.draw()
        games = batch.games.records["game_id"].copy()
        _, rewards, dones, _ = env.step(env.action_masks().argmax(axis=1))
        for row in np.flatnonzero(dones):
            results.setdefault(met[games[row]], []).append(rewards[row])
    for member in pool.members.values():
        outcomes = np.array(results[member.agent])
        assert member.games == pytest.approx(2 + len(outcomes), rel=0.04)
        assert member.score == pytest.approx(1 + (outcomes + 1).sum() / 2, rel=0.08)


@pytest.mark.parametrize(
    ("mission", "sides"), [(BOARDING, SIDES), (GHOST, ("players", "hijackers"))]
)
def test_self_play_validates_each_side_and_resumes_with_its_pool(
    tmp_path, monkeypatch, mission, sides
):
    train(mission, tmp_path, steps=1500, hp=TINY, opponent="self")
    saved = checkpoints(tmp_path)
    assert all(tuple(checkpoint["validation"]) == sides for checkpoint in saved)
    tags = EventAccumulator(str(tmp_path / "tensorboard")).Reload().Tags()["scalars"]
    assert {f"validation/win_rate_as_{side}" for side in sides} <= set(tags)

    update, pools = learner.Learner.update, []

    def watched(self, spent):
        pools.append(dict(self.pools[sides[0]].members))
        return update(self, spent)

    monkeypatch.setattr(learner.Learner, "update", watched)
    train(mission, tmp_path, steps=2500, resume=True)
    assert pools[0].keys() - {AUTOMATON} == {
        SCRIPTED,
        *(checkpoint["steps"] for checkpoint in saved),
    }
    for steps in pools[0].keys() - {SCRIPTED, AUTOMATON}:
        torch.testing.assert_close(
            dict(pools[0][steps].agent.network.state_dict()),
            read_tensors(tmp_path / f"checkpoints/{steps}.safetensors"),
        )


def test_a_short_run_of_self_play_beats_random_from_each_side(tmp_path):
    run = train(BOARDING, tmp_path, steps=60_000, preset="quick", opponent="self")
    for side in SIDES:
        (difference,) = evaluate(BOARDING, ["random", run], side=side, games=400).differences
        assert difference["ci95"][0] > 0.05


def test_a_run_for_one_side_does_not_play_the_other(tmp_path):
    run = train(BOARDING, tmp_path, steps=1, hp=TINY, side="defender")
    with pytest.raises(UsageError, match="trained to play the defender, not the attacker"):
        evaluate(BOARDING, run, games=2)
    assert evaluate(BOARDING, run, games=2, side="defender").results[0]["games"] == 2


def test_both_sides_share_one_list_of_games():
    (both,) = evaluate(BOARDING, "scripted", games=41).results
    (alone,) = evaluate(BOARDING, "scripted", games=21, side="attacker").results
    first, second = (both["by_side"][side] for side in SIDES)
    assert (both["side"], first["games"], second["games"]) == ("both", 21, 20)
    assert (first["wins"], first["means"]) == (alone["wins"], alone["means"])
    assert both["wins"] == first["wins"] + second["wins"]


def test_against_itself_each_agent_meets_its_own_copy():
    agents = ["random", "scripted,stance=bold"]
    results = evaluate(BOARDING, agents, games=30, side="attacker", opponent="self").results
    for agent, result in zip(agents, results, strict=True):
        (named,) = evaluate(BOARDING, agent, games=30, side="attacker", opponent=agent).results
        assert (result["wins"], result["means"]) == (named["wins"], named["means"])


def test_imitation_teaches_the_scripts_play_and_then_hands_over_to_ppo():
    config = load_config(find_mission(DOWNLOAD), "duel", {})
    hp = load_hyperparameters(config.mission, "quick", {"num_games": 128, "batch_size": 128})
    learner = Learner([Part(config, "self")], hp, 0, BatchOptions("both"))
    for _ in range(30):
        assert "train/imitation_loss" in learner.update(0.1)
    assert "train/imitation_loss" not in learner.update(0.99)
    agent = agent_of(learner.network)
    (result,) = evaluate(DOWNLOAD, agent, opponent="random", scenario="duel", games=100).results
    assert min(side["win_rate"] for side in result["by_side"].values()) > 0.9
