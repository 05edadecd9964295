"""This tree beside another checkout, in turns: `python benchmarks/against_checkout.py FOLDER`.

FOLDER holds a checkout that is named `hullbreach`. Both play version 0 of each mission. Times are
the processor's, and each figure is the best of the rounds.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MISSIONS = ["ghost_in_the_machine-v0", "boarding_action-v0", "digital_download-v0"]


def first_step(mission):
    """From the start of Python, with an empty cache."""
    from hullbreach.envs import make_batch

    batch = make_batch(mission)
    batch.step(batch.reset().action_mask.argmax(axis=2))
    return time.process_time(), 0


def timed_play(mission, agent, games, steps):
    """The time of the batch's steps and of the agent's, and a sum of the actions."""
    from hullbreach.agents import make_agent
    from hullbreach.envs import make_batch

    batch = make_batch(mission, games, copy=False)
    player = make_agent(agent, batch.spec)
    view = batch.reset()
    view = batch.step(player.act(view))
    stepping = acting = total = 0
    for step in range(steps):
        start = time.process_time()
        actions = player.act(view)
        acted = time.process_time()
        view = batch.step(actions)
        stepping += time.process_time() - acted
        acting += acted - start
        total += (step + 1) * int(actions.sum())
    return stepping, acting, total


def batch(mission):
    stepping, _, total = timed_play(mission, "random", 1024, 150)
    return stepping, total


def search(mission):
    _, acting, total = timed_play(mission, "search", 6 if "boarding" in mission else 32, 40)
    return acting, total


MEASURES = {"first_step": first_step, "batch": batch, "search": search}


def measure(name, mission, tree, cache):
    path = [str(tree)] if tree else []
    own = {"PYTHONPATH": os.pathsep.join([*path, *sys.path[1:]]), "NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, __file__, "--child", name, mission]
    return json.loads(subprocess.check_output(command, env=os.environ | own))


def compare(name, mission, other, caches, rounds):
    results = {"ours": [], "theirs": []}
    for _ in range(rounds):
        for who, tree in (("theirs", other), ("ours", None)):
            cache = caches / mission / who
            if name == "first_step":
                cache = Path(tempfile.mkdtemp(dir=caches))
            results[who].append(measure(name, mission, tree, cache))
    (ours, our_actions), (theirs, their_actions) = map(min, results.values())
    same = "" if our_actions == their_actions else ", WITH OTHER ACTIONS"
    print(f"{mission} {name}: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f} times{same}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--measure", choices=MEASURES, action="append")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as caches:
        for name in given.measure or MEASURES:
            rounds = 1 if name == "first_step" else given.rounds
            for mission in MISSIONS:
                compare(name, mission, given.folder.resolve(), Path(caches), rounds)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        print(json.dumps(MEASURES[sys.argv[2]](sys.argv[3])))
    else:
        main()
