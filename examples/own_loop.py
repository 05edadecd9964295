"""Your own training loop on `make_batch`: a one-step actor-critic, with a run for reports.

A sweep runs it with `trainer = "own_loop:train"`.
"""

import sys

import numpy as np
import torch
from torch import nn

from hullbreach.envs import make_batch
from hullbreach.evaluation import report
from hullbreach.training import RunWriter


class Policy(nn.Sequential):
    def __init__(self, spec):
        features, actions = len(spec.feature_names), len(spec.action_names)
        super().__init__(nn.Linear(features, 64), nn.ReLU(), nn.Linear(64, actions + 1))

    def judge(self, view):
        """The logits of the legal actions, and the value."""
        out = self(torch.from_numpy(view.observation))
        return out[..., 1:].masked_fill(torch.from_numpy(view.action_mask) == 0, -1e8), out[..., 0]

    def act(self, view):
        return self.judge(view)[0].argmax(dim=-1).numpy()


def train(mission, out, *, scenario, side, opponent, seed, steps, hp, **unused):
    torch.manual_seed(seed)
    game = {"scenario": scenario, "side": side, "opponent": opponent}
    batch = make_batch(mission, 128, seed, reward="shaped", **game)
    run, policy = (
        RunWriter(mission, out, "actor-critic", seed=seed, hp=hp, **game),
        Policy(batch.spec),
    )
    optimizer = torch.optim.Adam(policy.parameters(), hp.get("learning_rate", 2e-3))
    view, done = batch.reset(), 0
    run.record(done, policy)
    for _ in range(5):
        stop = done + steps / 5
        while done < stop:
            logits, value = policy.judge(view)
            choice = torch.distributions.Categorical(logits=logits)
            actions = choice.sample()
            after = batch.step(actions.numpy())
            reward = torch.from_numpy(np.take_along_axis(after.reward, view.agent, axis=1))
            with torch.no_grad():
                future = policy.judge(after)[1] * torch.from_numpy(~after.terminated)[:, None]
            error = reward + 0.99 * future - value
            # A seat that could only pass has one legal action, so only its value learns.
            loss = error**2 / 2 - error.detach() * choice.log_prob(actions) - choice.entropy() / 200
            optimizer.zero_grad()
            loss.mean().backward()
            optimizer.step()
            view, done = after, done + int(view.active.sum())
        print(f"step {done:,}: {run.record(done, policy):.1%} in validation")
    return policy


if __name__ == "__main__":
    steps = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    game = {"scenario": "default", "side": "players", "opponent": "hijack"}
    train("ghost_in_the_machine", "runs/own_loop", seed=0, steps=steps, hp={}, **game)
    print(report("runs/own_loop", "own_loop.html"))
