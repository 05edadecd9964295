"""Cross-play: does a policy fly as well beside a stranger as beside itself?

In each game the agent takes one ship, in turn, and its partner takes the other.
"""

import sys

from hullbreach.evaluation import evaluate, report
from hullbreach.training import train

MISSION = "ghost_in_the_machine"

if __name__ == "__main__":
    steps = int(sys.argv[1]) if len(sys.argv) > 1 else 500_000
    runs = [
        train(MISSION, f"runs/captain_{seed}", steps=steps, preset="quick", seed=seed)
        for seed in (0, 1)
    ]
    crew = [*runs, "scripted", "random"]
    print(evaluate(MISSION, crew, partner=crew, games=400, out="cross_play.json"))
    print(report(["cross_play.json", *runs], "cross_play.html"))
