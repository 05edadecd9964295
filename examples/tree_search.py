"""Monte Carlo tree search on the simulator: `python tree_search.py [GAMES] [ITERATIONS]`.

A node is a sequence of our actions, played on copies that differ in their dice and secrets.
"""

import math
import sys

import numpy as np

from hullbreach.agents import make_agent
from hullbreach.evaluation import evaluate


class Node:
    def __init__(self, sim, script):
        self.sim = sim
        self.script = script
        self.children = {}
        self.visits = 1
        # The script plays both sides to the end, and our share of wins is the node's first value.
        self.wins = (sim.copy().play_out(script).outcome[:, 0] > 0).mean()
        everywhere = sim.view.action_mask[:, 0].all(axis=0)
        self.untried = np.flatnonzero(everywhere).tolist() if sim.view.active.any() else []

    def grow(self):
        """Add one node below this one, and give its value."""
        if self.untried:
            value = self.expand(self.untried.pop()).wins
        elif self.children:
            value = max(self.children.values(), key=self.promise).grow()
        else:
            value = self.wins / self.visits
        self.visits += 1
        self.wins += value
        return value

    def expand(self, action):
        sim = self.sim.copy()
        actions = self.script.act(sim.view)
        actions[:, 0] = action  # we plan for the first seat, and the script has any others
        sim.step(actions)
        self.children[action] = Node(sim, self.script)
        return self.children[action]

    def promise(self, child):
        return child.wins / child.visits + 0.1 * math.sqrt(math.log(self.visits) / child.visits)


class TreeSearch:
    reads_features = False

    def __init__(self, spec, iterations=24, copies=64):
        self.script = make_agent("scripted", spec)
        self.iterations = iterations
        self.copies = copies

    def act(self, view):
        actions = self.script.act(view)
        for row in np.flatnonzero(view.active[:, 0]):
            root = Node(view.simulate(self.copies, rows=[row]), self.script)
            for _ in range(self.iterations):
                root.grow()
            means = {action: node.wins / node.visits for action, node in root.children.items()}
            actions[row, 0] = max(means, key=means.get)
        return actions


if __name__ == "__main__":
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 40
    iterations = int(sys.argv[2]) if len(sys.argv) > 2 else 24
    agents = {"scripted": "scripted", "tree": lambda spec: TreeSearch(spec, iterations)}
    print(evaluate("ghost_in_the_machine", agents, games=games, scenario="squadron"))
