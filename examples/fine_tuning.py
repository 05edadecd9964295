"""Fine-tune the shipped policy on a scenario of your own."""

import sys
from pathlib import Path

from hullbreach.evaluation import evaluate
from hullbreach.training import train

steps, games = map(int, sys.argv[1:] or (1_000_000, 4000))
mission = "ghost_in_the_machine"

scenario = Path("explorers.toml")
scenario.write_text("""
description = "Explorers, which turn badly, and less time"
player_ships = ["explorer"]
rounds = 9
""")

run = train(mission, "runs/tuned", init="pretrained", scenario=scenario, steps=steps, progress=True)
agents = {"scripted": "scripted", "pretrained": "pretrained", "fine-tuned": run}
print(evaluate(mission, agents, scenario=scenario, games=games))
