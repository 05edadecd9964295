"""Tunes the weights of Boarding Action's scripted commanders against one another.

An evolution strategy: each trial nudges every weight of both sides at random, and plays the same
training games with that nudge and with its opposite. It starts from version 0's weights.
"""

from itertools import cycle

import numpy as np

from hullbreach.envs import make_batch
from hullbreach.envs.boarding_action.script import pick
from hullbreach.envs.boarding_action.styles import V0_COMMANDERS, Style
from hullbreach.envs.kit import Script

MISSION = "boarding_action-v1"
SCENARIOS = ("default", "skirmish", "default", "horde", "default", "swarm")
TRIALS = 96  # in a generation
GAMES = 24  # in a trial, each played twice
NUDGE = 0.35  # as a share of a weight
LEARNING_RATE = 12.0
GENERATIONS = 60  # another 75, with smaller steps, showed no gain
AVERAGED = 21  # the mean of the last generations is less noisy than the last
# A weight is nudged as if it were at least this large, so that it can leave zero.
LEAST = dict.fromkeys(Style._fields, 0.5) | {"hold": 4.0, "reluctance": 10.0, "cover": 4.0}
LEAST |= {"site_edge": 1.5, "site_hull": 1.5, "site_spread": 1.5, "site_cover": 6.0}
LEAST |= {"start_edge": 2.0, "breach": 60.0, "threat": 0.2, "menace": 0.2}
LEAST |= {"approach": 6.0, "enemy_ahead": 1.5, "enemy_idle": 1.5, "start_enemy": 3.0}
LEAST |= {"start_idle": 1.0, "caution_idle": 1.0, "breach_objective": 3.0, "breach_idle": 80.0}
# These weigh what only an attacker does.
ATTACKER_ONLY = ("wreck", "start_fire", "start_shot", "start_wreck", "start_room", "breach")
ATTACKER_ONLY += ("start_enemy", "start_threat", "start_idle", "breach_objective", "breach_idle")
TUNED = np.array([[True, name not in ATTACKER_ONLY] for name in Style._fields]).T
# The attacker's reward is the defender's loss.
SIGNS = np.array([[1.0], [-1.0]])


def styles_of(weights):
    return tuple(Style(*side) for side in weights.tolist())


def attackers_reward(start, weights):
    games = start.copy()
    games.play_out(lambda spec: Script(pick, "trial", styles_of(weights)))
    return games.total_reward("shaped")[:, 0].mean()


def next_generation(weights, batches, rng):
    """Also gives the attacker's mean reward."""
    scale = TUNED * NUDGE * np.maximum(np.abs(weights), list(LEAST.values()))
    gradient = np.zeros_like(weights)
    rewards = []
    for _ in range(TRIALS):
        start = next(batches).reset(seed=int(rng.integers(2**31))).simulate()
        nudge = rng.standard_normal(weights.shape)
        ahead = attackers_reward(start, weights + scale * nudge)
        behind = attackers_reward(start, weights - scale * nudge)
        gradient += SIGNS * nudge * (ahead - behind) / (2 * TRIALS)
        rewards += [ahead, behind]
    return weights + LEARNING_RATE * scale * gradient, np.mean(rewards)


def main():
    batches = cycle(
        [make_batch(MISSION, GAMES, scenario=name, observation="none") for name in SCENARIOS]
    )
    rng = np.random.default_rng(0)
    history = [np.array([V0_COMMANDERS.attacker, V0_COMMANDERS.defender])]
    for generation in range(GENERATIONS):
        weights, reward = next_generation(history[-1], batches, rng)
        history.append(weights)
        print(f"generation {generation}: the attacker's reward is {reward:+.2f}", flush=True)
    for style in styles_of(np.mean(history[-AVERAGED:], axis=0)):
        print(", ".join(f"{name}={float(f'{w:.2g}')}" for name, w in style._asdict().items()))


if __name__ == "__main__":
    main()
