"""Your own training loop on `make_batch`: a one-step actor-critic, with a run for reports.

A sweep runs it with `trainer = "own_loop:train"`, and a protocol with `--trainer own_loop:train`.
"""

import sys

import numpy as np
import torch
from torch import nn

from hullbreach.envs import list_missions, make_batch
from hullbreach.evaluation import report
from hullbreach.training import RunWriter


class Policy(nn.Sequential):
    def __init__(self, spec):
        features, actions = len(spec.feature_names), len(spec.action_names)
        super().__init__(nn.Linear(features, 64), nn.ReLU(), nn.Linear(64, actions + 1))
        self.observation = spec.observation  # the observer that its games must give it

    def judge(self, view):
        """The logits of the legal actions, and the value."""
        out = self(torch.from_numpy(view.observation))
        return out[..., 1:].masked_fill(torch.from_numpy(view.action_mask) == 0, -1e8), out[..., 0]

    def act(self, view):
        return self.judge(view)[0].argmax(dim=-1).numpy()


def learn_from_one_step(policy, optimizer, batch, view):
    """Gives the next view."""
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
    return after


def train(mission, out, *, scenario, side, opponent, seed, steps, hp, observation=None, **unused):
    torch.manual_seed(seed)
    game = {"scenario": scenario, "opponent": opponent, "observation": observation}
    sides = list_missions(mission)[0]["sides"] if side == "both" else [side]
    batches = [make_batch(mission, 128, seed, side=one, reward="shaped", **game) for one in sides]
    run = RunWriter(mission, out, "actor-critic", side=side, seed=seed, steps=steps, hp=hp, **game)
    policy = Policy(batches[0].spec)
    optimizer = torch.optim.Adam(policy.parameters(), hp.get("learning_rate", 2e-3))
    views = [batch.reset() for batch in batches]
    done = 0
    while done < steps:
        stop = min(done + steps / 5, steps)
        while done < stop:
            for number, batch in enumerate(batches):
                done += int(views[number].active.sum())  # a step is one unforced decision
                views[number] = learn_from_one_step(policy, optimizer, batch, views[number])
        print(f"step {done:,}: {run.record(done, policy):.1%} in validation")
    return policy


if __name__ == "__main__":
    steps = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    game = {"scenario": "default", "side": "players", "opponent": "hijack"}
    train("ghost_in_the_machine", "runs/own_loop", seed=0, steps=steps, hp={}, **game)
    print(report("runs/own_loop", "own_loop.html"))
