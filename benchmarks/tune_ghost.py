"""Tunes the weights of Ghost in the Machine's scripts by CMA-ES, and prints them.

It plays only games of the training stream. The captain meets the Hijack AI, and the hunter meets
the captain. Each search starts from the weights that are shipped.
"""

import argparse

import numpy as np
from cmaes import SepCMA

from hullbreach.envs.engine.autoplay import ScriptedAgent
from hullbreach.envs.engine.opponents import build_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.ghost_in_the_machine import MISSION
from hullbreach.envs.ghost_in_the_machine.script import SCRIPT_V1
from hullbreach.envs.ghost_in_the_machine.script.weights import CAPTAIN, HUNTER
from hullbreach.envs.ghost_in_the_machine.state import Side
from hullbreach.envs.scenarios.files import load_config

# Another hull, and the cards that no scenario has.
OTHER_CARDS = {
    "player_ships": ["explorer", "cruiser"],
    "upgrades": [
        ["science_officer", "helmsman", "commander", "operations_officer", "subspace_field"],
        ["science_officer", "helmsman", "tactical_officer", "impulse_upgrade", "battle_plan"],
    ],
    "points_limit": 20,
}
# The scenario, changes and games on which each candidate is judged.
MIXTURE = [
    ("default", {}, 160),
    ("escort", {}, 60),
    ("squadron", {}, 20),
    ("siege", {}, 20),
    ("easy", {}, 20),
    ("default", OTHER_CARDS, 40),
]
FIXED = ("foresight", "escape", "boarding")  # a switch, and the weights that set each scale
POPULATION = 40


def players_score(configs, style, seed):
    """The mean of the success rate and of half the XP."""
    agent = ScriptedAgent(SCRIPT_V1._replace(style=style))
    scores = []
    for config, games in configs:
        batch = build_batch(config, games, seed, BatchOptions(restart=False, observation="none"))
        view = batch.reset()
        while view.active.any():
            view = batch.step(agent.act(view))
        records = batch.games.records
        xp = records["ships"]["xp"][:, : config.settings.players].mean(axis=1)
        scores.append(((records["winner"] == Side.PLAYERS) + xp / 2) / 2)
    return np.concatenate(scores).mean()


def tune(start, loss, generations, sigma, seed):
    names = [name for name in start._fields if name not in FIXED]
    values = np.array([getattr(start, name) for name in names])
    scales = np.maximum(np.abs(values), 3.0)

    def weights_at(point):
        return start._replace(**dict(zip(names, (values + scales * point).tolist(), strict=True)))

    search = SepCMA(np.zeros(len(names)), sigma, population_size=POPULATION, seed=seed)
    centres = []
    for generation in range(generations):
        points = [search.ask() for _ in range(POPULATION)]
        losses = [loss(weights_at(point), 1000 * seed + generation) for point in points]
        search.tell(list(zip(points, losses, strict=True)))
        centres.append(np.mean(points, axis=0))
        print(f"generation {generation}: mean loss {np.mean(losses):.3f}", flush=True)
    return weights_at(np.mean(centres[-3:], axis=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", choices=["captain", "hunter"])
    parser.add_argument("--generations", type=int, default=25)
    parser.add_argument("--sigma", type=float, default=0.4)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    configs = [(load_config(MISSION, name, changes), games) for name, changes, games in MIXTURE]
    seated = [(config.seated, games // 2) for config, games in configs]
    start, loss = {
        "captain": (CAPTAIN, lambda new, seed: -players_score(configs, (new, HUNTER), seed)),
        "hunter": (HUNTER, lambda new, seed: players_score(seated, (CAPTAIN, new), seed)),
    }[given.script]
    for name, value in (
        tune(start, loss, given.generations, given.sigma, given.seed)._asdict().items()
    ):
        print(f"    {name}={round(value, 1)},")
