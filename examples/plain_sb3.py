"""Stable-Baselines3 as it comes. Its model is an agent."""

import sys

from sb3_contrib import MaskablePPO

from hullbreach.evaluation import evaluate
from hullbreach.training import make_vec_env

MISSION = "ghost_in_the_machine"

if __name__ == "__main__":
    steps = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    env = make_vec_env(MISSION, num_games=64, reward="shaped")
    model = MaskablePPO(
        "MlpPolicy", env, n_steps=32, batch_size=512, n_epochs=2, learning_rate=2e-3, seed=0
    )
    model.learn(steps)
    print(evaluate(MISSION, {"random": "random", "sb3": model}, games=500))
