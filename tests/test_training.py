import json
import signal

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from hullbreach.agents import make_agent
from hullbreach.agents.neural import read_tensors
from hullbreach.envs import UsageError
from hullbreach.envs.registry import MISSIONS, find_mission
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation import evaluate
from hullbreach.training import MissionPPO, learner, train
from hullbreach.training.hyperparameters import load_hyperparameters, presets_of
from hullbreach.training.optimizer import OPTIMIZERS
from tests.support import GHOST, TINY, contents


def manifest(folder):
    return json.loads((folder / "run.json").read_text())


@pytest.mark.parametrize(("side", "gain"), [("players", 0.3), ("hijackers", 0.05)])
def test_a_short_run_beats_random(tmp_path, side, gain):
    run = train(GHOST, tmp_path, steps=150_000, side=side, preset="quick", scenario="easy")
    (difference,) = evaluate(GHOST, ["random", run], side=side, games=1000).differences
    assert difference["ci95"][0] > gain


def test_a_run_keeps_what_is_needed_to_cite_it(tiny_run):
    record = manifest(tiny_run)
    steps = [checkpoint["steps"] for checkpoint in record["checkpoints"]]
    assert steps[0] == 0 < steps[1] < 1500 <= steps[-1] < 1500 + 16 * 16 * 2
    assert (record["format"], record["settings"]["rounds"], record["seed"]) == (2, 8, 0)
    assert record["versions"]["numpy"] == np.__version__
    files = {file.name for file in (tiny_run / "checkpoints").iterdir()}
    assert files == {f"{step}.safetensors" for step in steps} | {
        f"{steps[-1]}.optimizer.safetensors"
    }
    assert (tiny_run / "learning_curve.png").read_bytes().startswith(b"\x89PNG")
    log = EventAccumulator(str(tiny_run / "tensorboard")).Reload()
    assert [event.step for event in log.Scalars("validation/win_rate")] == steps
    assert {"train/value_loss", "rollout/success_rate"} <= set(log.Tags()["scalars"])


def test_a_seed_repeats_and_another_does_not(tmp_path):
    weights = []
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        run = train(GHOST, tmp_path / name, steps=800, hp=TINY, seed=seed)
        weights.append(evaluate(GHOST, run, games=1).results[0]["version"])
    assert weights[0] == weights[1] != weights[2]


def test_ctrl_c_saves_and_resume_goes_on_with_new_games(tmp_path, monkeypatch):
    update, starts = learner.Learner.update, []

    def interrupted(self, spent):
        signal.raise_signal(signal.SIGINT)
        return update(self, spent)

    def watched(self, spent):
        if not starts:
            starts.append({k: v.clone() for k, v in self.network.state_dict().items()})
            starts.append(float(next(iter(self.policy.optimizer.state.values()))["step"]))
        measures = update(self, spent)
        starts.append(self.batches[0].games.records["game_id"].min())
        return measures

    monkeypatch.setattr(learner.Learner, "update", interrupted)
    handler = signal.getsignal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        train(GHOST, tmp_path, steps=2000, hp=TINY)
    assert signal.getsignal(signal.SIGINT) is handler
    saved = manifest(tmp_path)["checkpoints"][-1]
    assert 0 < saved["steps"] < 600

    monkeypatch.setattr(learner.Learner, "update", watched)
    train(GHOST, tmp_path, resume=True)
    weights, updates, first_game, *_ = starts
    torch.testing.assert_close(
        weights, read_tensors(tmp_path / f"checkpoints/{saved['steps']}.safetensors")
    )
    assert updates > 0
    assert first_game >= saved["games"] > 16
    record = manifest(tmp_path)
    assert (record["checkpoints"][1], len(record["commands"])) == (saved, 2)
    assert record["checkpoints"][-1]["steps"] >= 2000

    finished = contents(tmp_path)
    train(GHOST, tmp_path, resume=True, steps=2000, hp=TINY, scenario="default", seed=0)
    assert contents(tmp_path) == finished
    train(GHOST, tmp_path, resume=True, steps=3000)
    assert manifest(tmp_path)["checkpoints"][-1]["steps"] >= 3000


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"players": 3}, "players = 2, and cannot resume with 3"),
        ({"hp": {"gamma": 0.5}}, "gamma"),
        ({"seed": 4}, "seed = 0"),
        ({"side": "hijackers"}, "side"),
        ({"resume": False}, "already holds a run"),
    ],
)
def test_a_run_is_resumed_only_as_it_was(tiny_run, keywords, message):
    before = contents(tiny_run)
    with pytest.raises(UsageError, match=message):
        train(GHOST, tiny_run, **{"resume": True, "steps": 9000} | keywords)
    assert contents(tiny_run) == before


def test_resuming_never_imports_what_a_run_names(tmp_path):
    opponent = "hullbreach.agents.sampling:RandomAgent"
    train(GHOST, tmp_path, steps=1, hp=TINY, opponent=opponent)
    with pytest.raises(UsageError, match="give that opponent again"):
        train(GHOST, tmp_path, steps=900, resume=True)
    train(GHOST, tmp_path, steps=900, resume=True, opponent=opponent)


def test_a_budget_in_minutes_ends(tmp_path):
    train(GHOST, tmp_path, minutes=0.005, hp=TINY)
    assert manifest(tmp_path)["checkpoints"][-1]["seconds"] >= 0.3


def test_the_device_reaches_torch(tmp_path):
    devices = []

    class Watched(MissionPPO):
        def __init__(self, env, hp, seed, device, network):
            devices.append(device)
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(GHOST, tmp_path, device="cpu:1", algorithm=Watched)
    assert devices == ["cpu:1"]


@pytest.mark.parametrize("mission", MISSIONS, ids=lambda mission: mission.id)
def test_every_preset_is_valid_and_its_own(mission):
    loaded = [load_hyperparameters(mission, preset, {}) for preset in presets_of(mission)]
    assert len({hp.model_dump_json() for hp in loaded}) == len(loaded)


def spy_on_games(played):
    """An opponent that notes the settings of each game that it is built for."""

    def build(spec):
        played.add((spec.scenario, spec.settings["players"], spec.settings["rounds"]))
        return make_agent("random", spec)

    return build


@pytest.mark.parametrize("as_a_sweep_does", [False, True])
def test_an_override_reaches_the_further_scenarios_and_stays_on_resuming(tmp_path, as_a_sweep_does):
    played, hp = set(), TINY | {"also": ["Fleet"]}
    config = load_config(find_mission(GHOST), "default", {"rounds": 7})
    game = {"scenario": config} if as_a_sweep_does else {"rounds": 7}
    train(GHOST, tmp_path, steps=1, hp=hp, opponent=spy_on_games(played), **game)
    assert played == {("default", 2, 7), ("fleet", 6, 7)}
    assert manifest(tmp_path)["format"] == 2  # an older release would resume without the override
    played.clear()
    train(GHOST, tmp_path, steps=2000, resume=True, opponent=spy_on_games(played))
    assert played == {("default", 2, 7), ("fleet", 6, 7)}
    with pytest.raises(UsageError, match="fleet's players = 6, and cannot resume with 2"):
        train(GHOST, tmp_path, steps=4000, resume=True, opponent=spy_on_games(played), players=2)


@pytest.mark.parametrize(
    ("hp", "message"),
    [
        ({"also": ["flet"]}, "unknown scenario in also 'flet'"),
        ({"num_games": 8192, "n_steps": 4096}, "a rollout of .* GiB, and the limit is 8"),
        (
            {"n_steps": 4096, "batch_size": 10**6, "hidden": [4096] * 8},
            "a minibatch of .* GiB, and the limit is 8",
        ),
        ({"ignore": ["enemies_*"]}, "'enemies_\\*' matches no feature"),
    ],
)
def test_a_hyperparameter_is_checked_before_anything_is_written(tmp_path, hp, message):
    with pytest.raises(UsageError, match=message):
        train(GHOST, tmp_path / "run", steps=1, hp=TINY | hp)
    assert not (tmp_path / "run").exists()


def test_soap_solves_a_skewed_problem_that_holds_adam_up():
    losses = {}
    for name, build in OPTIMIZERS.items():
        generator = torch.Generator().manual_seed(0)
        turn = torch.linalg.qr(torch.randn(8, 8, generator=generator)).Q
        skew = turn * torch.logspace(0, -1, 8)
        goal, weights = torch.randn(16, 8, generator=generator), torch.zeros(16, 8)
        optimizer = build([weights.requires_grad_()], 0.2)
        for step in range(200):
            optimizer.param_groups[0]["lr"] = 0.2 * (1 - step / 200)
            optimizer.zero_grad()
            ((weights - goal) @ skew).square().sum().backward()
            optimizer.step()
        losses[name] = (weights - goal).square().sum().item()
    assert losses["soap"] < losses["adam"] / 10


@pytest.mark.parametrize("shape", [(3, 2000), (2000, 3), (4, 3, 2, 2)])
def test_soap_keeps_no_basis_for_a_very_long_axis(shape):
    weights = torch.ones(shape, requires_grad=True)
    optimizer = OPTIMIZERS["soap"]([weights], 0.1)
    for _ in range(30):
        optimizer.zero_grad()
        weights.square().sum().backward()
        optimizer.step()
    assert weights.square().mean() < 0.9
    assert max(state.numel() for state in optimizer.state[weights].values()) <= 6000
