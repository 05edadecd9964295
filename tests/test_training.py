import json
import signal

import numpy as np
import pytest
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from hullbreach.agents.inputs import Inputs
from hullbreach.agents.neural import read_tensors
from hullbreach.envs import UsageError
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.registry import MISSIONS
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation import evaluate
from hullbreach.training import learner, make_vec_env, train
from hullbreach.training.hyperparameters import load_hyperparameters, presets_of
from hullbreach.training.optimizer import OPTIMIZERS
from hullbreach.training.rollouts import DecisionBuffer
from tests.support import GHOST, TINY, contents


def manifest(folder):
    return json.loads((folder / "run.json").read_text())


@pytest.mark.parametrize(("side", "gain"), [("players", 0.3), ("hijackers", 0.05)])
def test_a_short_run_beats_random(tmp_path, side, gain):
    run = train(GHOST, tmp_path, steps=150_000, side=side, preset="quick")
    (difference,) = evaluate(GHOST, ["random", run], side=side, games=1000).differences
    assert difference["ci95"][0] > gain


def test_a_run_keeps_what_is_needed_to_cite_it(tiny_run):
    record = manifest(tiny_run)
    steps = [checkpoint["steps"] for checkpoint in record["checkpoints"]]
    assert steps[0] == 0 < steps[1] < 1500 <= steps[-1] < 1500 + 16 * 16 * 2
    assert (record["format"], record["settings"]["rounds"], record["seed"]) == (1, 8, 0)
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

    def interrupted(self, budget_left):
        signal.raise_signal(signal.SIGINT)
        return update(self, budget_left)

    def watched(self, budget_left):
        if not starts:
            starts.append({k: v.clone() for k, v in self.network.state_dict().items()})
            starts.append(float(next(iter(self.optimizer.state.values()))["step"]))
        measures = update(self, budget_left)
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


def test_the_device_reaches_torch(monkeypatch, tmp_path):
    devices = []

    def build(env, hp, seed, device):
        devices.append(device)
        raise InterruptedError

    monkeypatch.setattr(learner, "build_model", build)
    with pytest.raises(InterruptedError):
        train(GHOST, tmp_path, device="cpu:1")
    assert devices == [torch.device("cpu:1")]


@pytest.mark.parametrize("mission", MISSIONS, ids=lambda mission: mission.id)
def test_every_preset_is_valid_and_its_own(mission):
    loaded = [load_hyperparameters(mission, preset, {}) for preset in presets_of(mission)]
    assert len({hp.model_dump_json() for hp in loaded}) == len(loaded)


def test_further_scenarios_share_the_games_and_keep_their_own_settings():
    config = load_config(MISSIONS[0], "default", {"rounds": 7})
    hp = load_hyperparameters(config.mission, "quick", TINY | {"also": ["Fleet"]})
    student = learner.Learner(config, hp, 0, BatchOptions("players"))
    seen = [(b.num_games, b.num_seats, b.spec.settings["rounds"] == 7) for b in student.batches]
    assert seen == [(8, 2, True), (8, 6, False)]
    student.update(1.0)
    assert student.steps > 16 * 16 * 2


@pytest.mark.parametrize(
    ("hp", "message"),
    [
        ({"also": ["flet"]}, "unknown scenario in also 'flet'"),
        ({"ignore": ["enemies_*"]}, "'enemies_\\*' matches no feature"),
    ],
)
def test_a_name_in_a_hyperparameter_is_checked_before_anything_is_written(tmp_path, hp, message):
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


@pytest.mark.parametrize("ends", [True, False])
def test_forced_steps_take_no_time_and_stay_out_of_the_loss(ends):
    """One slot decides, waits twice, decides, and waits for the end of its game or the rollout."""
    box, choice = spaces.Box(0, 9, (1,)), spaces.Discrete(2)
    buffer = DecisionBuffer(5, box, choice, "cpu", 0.5, 0.9)
    steps = [(True, 1, 10), (False, 2, 99), (False, 0, 99), (True, 0, 20), (False, 4, 99)]
    for number, (decides, reward, value) in enumerate(steps):
        inputs = Inputs(np.array([[number]]), np.array([2]), np.arange(2), np.full((2, 1), number))
        seen = inputs.take(np.arange(int(decides)))._asdict() | {"decides": np.array([decides])}
        arrays = np.zeros(1), np.array([reward]), np.array([number == 0])
        buffer.add(seen, *arrays, torch.tensor([value]), torch.zeros(1))
    buffer.compute_returns_and_advantage(torch.tensor([torch.nan]), np.array([ends]))
    last = 0.9 * 4 if ends else 20
    assert buffer.returns[[0, 3], 0] == pytest.approx([1 + 0.9 * (2 + 0.5 * 20 + 0.5 * last), last])
    (samples,) = buffer.get(8)
    numbers = samples.observations.situation[:, 0]
    assert sorted(numbers) == ([0, 3] if ends else [0])
    assert samples.observations.rows[:, 0].tolist() == numbers.repeat(2).tolist()
    assert samples.returns.tolist() == buffer.returns[numbers, 0].tolist()


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        (MaskablePPO, {"n_steps": 32}),
        (PPO, {"n_steps": 32}),
        (A2C, {}),
        (DQN, {"buffer_size": 2000, "learning_starts": 64}),
    ],
)
def test_plain_algorithms_learn_on_the_vec_env(algorithm, options):
    model = algorithm("MlpPolicy", make_vec_env(GHOST, 4, reward="shaped"), seed=0, **options)
    before = torch.nn.utils.parameters_to_vector(model.policy.parameters()).clone()
    model.learn(512)
    assert not torch.equal(before, torch.nn.utils.parameters_to_vector(model.policy.parameters()))
    assert len(model.ep_info_buffer) == len(model.ep_success_buffer) > 0


def test_the_vec_env_reports_endings_as_sb3_expects():
    env = VecNormalize(VecMonitor(make_vec_env(GHOST, 3, max_cycles=2)))
    env.reset()
    for _ in range(2):
        _, _, dones, infos = env.step(np.stack(env.env_method("action_masks")).argmax(axis=1))
    assert dones.all()
    assert all(info["TimeLimit.truncated"] and not info["is_success"] for info in infos)
    assert all(info["terminal_observation"].shape == env.observation_space.shape for info in infos)


def test_neighbouring_seeds_share_no_game():
    openings = set()
    for seed in (0, 1):
        env = make_vec_env(GHOST, 20)
        env.seed(seed)
        openings |= {row.tobytes() for row in env.reset()}
    assert len(openings) == 80
