"""Runs that stop, diverge, move or are extended."""

import signal

import pytest
import safetensors.torch
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from hullbreach.agents.neural import read_tensors
from hullbreach.envs import UsageError
from hullbreach.evaluation import evaluate
from hullbreach.storage.runs import read_manifest, weights_file
from hullbreach.training import RunWriter, train
from hullbreach.training.learner import Learner
from tests.support import GHOST, TINY


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def imitated_at(run):
    log = EventAccumulator(str(run / "tensorboard")).Reload()
    return [event.step for event in log.Scalars("train/imitation_loss")]


def test_a_trained_opponent_is_known_by_its_weights(tmp_path):
    train(GHOST, "runs/a/rival", side="hijackers", steps=1, hp=TINY)
    train(GHOST, "runs/b/mine", opponent="runs/a/rival,greedy=false", steps=1, hp=TINY)
    version = read_manifest(tmp_path / "runs/b/mine").opponent_version

    def resume(**keywords):
        steps = read_manifest(tmp_path / "old/b/mine").checkpoints[-1].steps + 1
        return read_manifest(train(GHOST, "old/b/mine", resume=True, steps=steps, **keywords))

    (tmp_path / "runs").rename("old")
    rival = train(GHOST, "old/a/rival", resume=True, steps=1000)  # it has also trained on
    met = read_manifest(rival).checkpoints[1].steps
    assert resume().opponent == f"old/a/rival@{met},greedy=false"

    rival.rename("elsewhere")
    with pytest.raises(UsageError, match="Give its new place with --opponent"):
        resume()
    with pytest.raises(UsageError, match=f"the opponent has changed .* it met {version}"):
        resume(opponent="elsewhere,greedy=false")
    with pytest.raises(UsageError, match="cannot resume with 'elsewhere@"):
        resume(opponent=f"elsewhere@{met}")
    assert resume(opponent=f"elsewhere@{met},greedy=false").opponent_version == version


def test_another_opponent_is_known_by_its_name_and_options():
    train(GHOST, "run", opponent="random", steps=1, hp=TINY)
    with pytest.raises(UsageError, match="opponent = 'random', and cannot resume with 'scripted'"):
        train(GHOST, "run", opponent="scripted", steps=900, resume=True)
    run = train(GHOST, "run", opponent="Random,label=dice", steps=900, resume=True)
    assert read_manifest(run).finished


def test_an_extended_run_does_not_imitate_again():
    run = train(GHOST, "run", steps=1000, hp=TINY | {"imitation": 0.5})
    first = imitated_at(run)
    train(GHOST, run, steps=4000, resume=True)
    assert imitated_at(run) == first
    launches = read_manifest(run).launches
    assert [launch.steps for launch in launches] == [1000, 4000]
    assert launches[0].at_steps == 0 < 1000 <= launches[1].at_steps


@pytest.mark.parametrize("optimizer", ["adam", "soap"])
def test_a_run_that_diverges_says_why_and_keeps_its_last_good_checkpoint(
    tmp_path, monkeypatch, optimizer
):
    update = Learner.update

    def unstable(self, spent):
        self.model.vf_coef = 1e39 if self.steps > 1000 else 0.5
        return update(self, spent)

    monkeypatch.setattr(Learner, "update", unstable)
    with pytest.raises(UsageError, match=r"diverged: at step .*, the loss is not finite") as stop:
        train(GHOST, "run", steps=3000, hp=TINY | {"optimizer": optimizer})
    manifest = read_manifest(tmp_path / "run")
    assert (manifest.finished, manifest.divergence in str(stop.value)) == (False, True)
    assert 600 <= manifest.checkpoints[-1].steps < 1800
    assert evaluate(GHOST, "run", games=4).results[0]["illegal_actions"] == 0

    monkeypatch.setattr(Learner, "update", update)
    manifest = read_manifest(train(GHOST, "run", resume=True))
    assert (manifest.finished, manifest.divergence) == (True, None)


def test_weights_that_are_not_finite_never_load():
    run = train(GHOST, "run", steps=1, hp=TINY)
    file = weights_file(run, read_manifest(run).checkpoints[-1].steps)
    weights = read_tensors(file)
    weights["value.bias"][0] = torch.nan
    safetensors.torch.save_file(weights, file)
    with pytest.raises(UsageError, match=r"not finite.*@STEP names another checkpoint"):
        evaluate(GHOST, run, games=1)
    with pytest.raises(UsageError, match="not finite"):
        train(GHOST, run, steps=900, resume=True)


def test_a_run_that_is_stopped_in_its_last_update_is_finished_by_resuming(tmp_path, monkeypatch):
    update = Learner.update

    def interrupted(self, spent):
        signal.raise_signal(signal.SIGINT)
        return update(self, spent)

    monkeypatch.setattr(Learner, "update", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(GHOST, "run", steps=1, hp=TINY)
    stopped = read_manifest(tmp_path / "run")
    resumed = read_manifest(train(GHOST, "run", resume=True))
    assert (stopped.finished, resumed.finished) == (False, True)
    assert resumed.checkpoints[-1].steps == stopped.checkpoints[-1].steps


def test_a_users_own_run_is_finished_when_it_reaches_its_budget():
    run = RunWriter(GHOST, "run", "mine", steps=100, opponent="random", validation_games=2)
    run.record(50, "random")
    assert not read_manifest(run.folder).finished
    run.record(100, "random")
    manifest = read_manifest(run.folder)
    assert (manifest.finished, manifest.opponent_version) == (True, "1")
