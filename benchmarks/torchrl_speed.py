"""The TorchRL environment beside `make_batch`: `python benchmarks/torchrl_speed.py`.

Both play the same games with the same random legal actions, a step each in turn. Times are the
processor's, and leave out the picking of actions. TorchRL's step is `step_and_maybe_reset`, as in
its collectors, so both restart their finished games.
"""

import argparse
import time

import numpy as np
import torch

from hullbreach.envs import make_batch
from hullbreach.training import make_torchrl_env

# A mission, and the side that is played against its default opponent. None plays all sides.
CASES = [
    ("ghost_in_the_machine", None),
    ("boarding_action", "attacker"),
    ("boarding_action", None),
    ("digital_download", "red"),
    ("digital_download", None),
]
WARM_UP = 10


def timed(function, argument):
    start = time.process_time()
    result = function(argument)
    return result, time.process_time() - start


def batch_actions(view, tensordict, sides):
    """The groups' actions, in the seats of a view."""
    by_agent = np.zeros(view.reward.shape, np.int64)
    for side in sides:
        group = tensordict[side]
        np.put_along_axis(by_agent, group["agent"].numpy(), group["action"].numpy(), axis=1)
    return np.take_along_axis(by_agent, view.agent, axis=1)


def compare(mission, games, steps, **options):
    """Steps a second of the batch and of the environment."""
    batch = make_batch(mission, games, 0, illegal="raise", **options)
    env = make_torchrl_env(mission, games, 0, illegal="raise", **options)
    view = batch.reset()
    tensordict = env.reset()
    times = []
    for _ in range(WARM_UP + steps):
        env.rand_action(tensordict)
        view, batch_time = timed(batch.step, batch_actions(view, tensordict, env.group_map))
        (_, tensordict), env_time = timed(env.step_and_maybe_reset, tensordict)
        times.append((batch_time, env_time))
    if not np.array_equal(view.game_id, tensordict["game_id"]):
        raise SystemExit(f"the two did not play the same games of {mission}")
    return games * steps / np.sum(times[WARM_UP:], axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1024)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--observation")
    parser.add_argument("--state", action=argparse.BooleanOptionalAction, default=True)
    options = vars(parser.parse_args())
    torch.set_num_threads(1)
    print("| Mission | Side | `make_batch` | TorchRL | Ratio |\n|---|---|---|---|---|")
    for mission, side in CASES:
        batch, env = compare(mission, side=side, **options)
        row = [mission, side or "all", f"{batch:,.0f}", f"{env:,.0f}", f"{env / batch:.2f}"]
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
