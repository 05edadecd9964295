"""Independent PPO beside MAPPO, whose critic reads the full state. The policies read the same."""

import sys

from hullbreach.evaluation import evaluate
from hullbreach.training import train

steps, games = map(int, sys.argv[1:] or (500_000, 2000))
mission = "ghost_in_the_machine"

runs = {}
for critic in ("shared", "state"):
    hp = {"critic": critic}
    runs[critic] = train(
        mission, f"runs/{critic}", hp=hp, preset="quick", steps=steps, progress=True
    )

# One seed shows little. To compare the two, sweep `hp.critic` over several.
print(evaluate(mission, runs, games=games))
