"""Your own agent, in a tournament.

From this folder it also works as `hullbreach evaluate boarding_action --agent own_agent:Charger`.
"""

import numpy as np

from hullbreach.evaluation import tournament


class Charger:
    """It goes for the objectives, and takes any other decision at random."""

    def __init__(self, spec, zeal=1.0):  # options after commas arrive as keywords
        self.liking = zeal * np.array(["objective" in name for name in spec.action_names])

    def act(self, view):
        # Randomness from `view.seed` makes the results repeat.
        noise = [np.random.default_rng(seed).random(len(self.liking)) for seed in view.seed]
        scores = self.liking + np.array(noise)[:, None]
        return np.where(view.action_mask, scores, -np.inf).argmax(axis=-1)


if __name__ == "__main__":
    print(tournament("boarding_action", ["random", "scripted", Charger], games=100))
