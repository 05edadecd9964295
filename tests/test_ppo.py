"""The algorithm on its own: its returns, its schedule, and its place in Stable-Baselines3."""

import numpy as np
import pytest
import torch
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.callbacks import BaseCallback

from hullbreach.agents.networks.inputs import Inputs
from hullbreach.storage.runs import Launch
from hullbreach.training import make_vec_env
from hullbreach.training.hyperparameters import Hyperparameters
from hullbreach.training.ppo import MissionPPO
from hullbreach.training.rollouts import DecisionBuffer, Transition
from hullbreach.training.schedule import imitation_share, stage_at
from tests.support import GHOST, TINY


@pytest.mark.parametrize("ending", ["game", "rollout", "truncation"])
def test_forced_steps_take_no_time_and_stay_out_of_the_loss(ending):
    """One slot decides, waits twice, decides, and waits for the end."""
    buffer = DecisionBuffer(1, gamma=0.9, gae_lambda=0.5)
    for number, (values, reward) in enumerate([([10], 1), ([], 2), ([], 0), ([20], 0), ([], 4)]):
        slots = np.arange(len(values))
        inputs = Inputs(
            np.array([[number]], np.float32),
            np.array([2]),
            np.arange(2),
            np.full((2, 1), number, np.float32),
            np.empty((1, 0)),
            np.empty((1, 0)),
        )
        ends = (np.array([number == 4 and ending == kind]) for kind in ("game", "truncation"))
        step = Transition(slots, slots, slots, np.array(values), np.array([reward]), *ends)
        buffer.add(inputs.take(slots), step)
    next_game = np.arange(int(ending != "rollout"))
    buffer.compute_returns(next_game, next_game + 99.0)

    last = 0.9 * 4 if ending == "game" else 20
    expected = {0: 1 + 0.9 * (2 + 0.5 * 20 + 0.5 * last)} | ({3: last} if ending == "game" else {})
    (minibatch,) = buffer.minibatches(8, np.random.default_rng(0), torch.device("cpu"))
    numbers = minibatch.inputs.situation[:, 0]
    assert dict(zip(numbers, minibatch.returns.tolist(), strict=True)) == pytest.approx(expected)
    assert minibatch.inputs.rows[:, 0].tolist() == numbers.repeat(2).tolist()


def test_a_decision_that_waits_past_its_rollout_is_carried_into_the_next():
    """One slot decides, and then a partner plays for it through three rollouts, to the end."""
    buffer = DecisionBuffer(1, gamma=0.9, gae_lambda=0.5, carry_over=True)
    nothing = np.empty((1, 0))
    rows = np.ones((2, 1), np.float32)
    inputs = Inputs(7 * rows[:1], np.array([2]), np.arange(2), rows, nothing, nothing)
    for number, (values, reward) in enumerate([([10], 1), ([], 2), ([], 4)]):
        assert not len(buffer.usable)
        buffer.reset()
        slots = np.arange(len(values))
        ends = np.array([number == 2]), np.array([False])
        step = Transition(slots, slots + 1, slots, np.array(values), np.array([reward]), *ends)
        buffer.add(inputs.take(slots), step)
        buffer.compute_returns(np.arange(0), np.zeros(0))

    (minibatch,) = buffer.minibatches(8, np.random.default_rng(0), torch.device("cpu"))
    assert minibatch.returns.tolist() == pytest.approx([1 + 0.9 * (2 + 4)])
    assert (minibatch.inputs.situation.tolist(), minibatch.actions.tolist()) == ([[7]], [1])


def test_each_stage_anneals_over_its_own_share():
    hp = Hyperparameters(imitation=0.2, imitation_rate=0.1, learning_rate=0.01, ent_coef=0.5)
    assert stage_at(hp, 0.1) == pytest.approx((True, 0.05, 0.25))
    assert stage_at(hp, 0.2) == pytest.approx((False, 0.01, 0.5))
    assert stage_at(hp, 0.8) == pytest.approx((False, 0.0025, 0.125))


@pytest.mark.parametrize(
    ("later", "share"),
    [
        ([(1000, 5000, None)], 0.06),  # it ended at step 300
        ([(1000, 5000, None), (1100, 10_000, None)], 0.03),
        ([(1000, None, 10)], 0.05),  # and so at second 30
        ([(200, 5000, None)], 0.3),  # it had not ended
        ([(500, 1000, None)], 0.3),
    ],
)
def test_a_new_budget_leaves_the_end_of_imitation_where_it_was(later, share):
    launches = [
        Launch(at_steps=at, at_seconds=at / 10, steps=steps, minutes=minutes)
        for at, steps, minutes in [(0, 1000, None), *later]
    ]
    assert imitation_share(0.3, launches) == pytest.approx(share)


def test_a_subclass_learns_with_its_own_loss_through_sb3s_loop():
    class Timid(MissionPPO):
        def ppo_loss(self, minibatch, judged):
            return judged.entropies.mean()

    class Watcher(BaseCallback):
        def _on_training_start(self):
            self.decisions, self.entropies, self.rates = 0, [], []

        def _on_step(self):
            self.decisions += len(self.locals["slots"])
            return True

        def _on_rollout_end(self):
            self.entropies.append(-self.locals["choices"].log_probs.mean())
            self.rates.append(self.model.stage.learning_rate)

    env, watcher = make_vec_env(GHOST, 16, seed=0), Watcher()
    model = Timid(env, Hyperparameters(**TINY, learning_rate=0.03), seed=0).learn(3000, watcher)
    assert 3000 <= model.num_timesteps == watcher.decisions < 3000 + 16 * 32
    assert watcher.entropies[-1] < watcher.entropies[0] / 4
    assert watcher.rates[0] == 0.03 > watcher.rates[-1] > 0
    assert model.observation_space == env.observation_space

    illegal = []

    def note(names, _):
        illegal.append(names["info"]["illegal_actions"])

    evaluate_policy(model, env, 4, callback=note)
    assert set(illegal) == {0}
