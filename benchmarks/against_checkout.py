"""This tree beside another checkout: `python benchmarks/against_checkout.py FOLDER`.

FOLDER holds a checkout that is named `hullbreach`. Both play version 0 of each mission. The two
run at once, each on a core, so that a shared machine's drift meets both. Times are the processor's,
and the figures are those of the round with the median ratio.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

MISSIONS = ["ghost_in_the_machine-v0", "boarding_action-v0", "digital_download-v0"]
TRAINING_STEPS = dict(zip(MISSIONS, [1_000_000, 250_000, 400_000], strict=True))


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


def training(mission):
    """For a million steps of the default preset on one thread, with next to no validation."""
    from hullbreach.training import train

    with tempfile.TemporaryDirectory() as folder:
        keywords = {"hp": {"validation_games": 2}, "threads": 1, "seed": 0}
        train(mission, Path(folder, "warm"), steps=1, **keywords)
        start = time.process_time()
        run = train(mission, Path(folder, "run"), steps=TRAINING_STEPS[mission], **keywords)
        seconds = time.process_time() - start
        last = json.loads((run / "run.json").read_bytes())["checkpoints"][-1]
    return seconds / last["steps"] * 1e6, 0


def replay_page(mission):
    """For the pages of two scripted games, after a first that loads the kernels."""
    from hullbreach.evaluation import evaluate, load_replay

    with tempfile.TemporaryDirectory() as folder:
        evaluate(mission, "scripted", games=3, record=Path(folder, "games"))
        first, *others = map(load_replay, sorted(Path(folder, "games").glob("*.json")))
        first.write(Path(folder, "page.html"))
        start = time.process_time()
        for replay in others:
            replay.write(Path(folder, "page.html"))
        return time.process_time() - start, sum(len(replay.actions) for replay in others)


MEASURES = {
    measure.__name__: measure for measure in (first_step, batch, search, training, replay_page)
}


def measure(name, mission, tree):
    path = [str(tree)] if tree else []
    own = {"PYTHONPATH": os.pathsep.join([*path, *sys.path[1:]]), "OMP_NUM_THREADS": "1"}
    command = [sys.executable, __file__, "--child", name, mission]
    with tempfile.TemporaryDirectory() as empty:
        if name == "first_step":
            own["NUMBA_CACHE_DIR"] = empty
        return json.loads(subprocess.check_output(command, env=os.environ | own))


def compare(name, mission, other, rounds):
    with ThreadPoolExecutor(2) as pool:
        both = partial(pool.map, partial(measure, name, mission), (None, other))
        results = [tuple(both()) for _ in range(rounds)]
    results.sort(key=lambda pair: pair[0][0] / pair[1][0])
    (ours, our_actions), (theirs, their_actions) = results[rounds // 2]
    same = "" if our_actions == their_actions else ", WITH OTHER ACTIONS"
    print(f"{mission} {name}: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f} times{same}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--measure", choices=MEASURES, action="append")
    parser.add_argument("--mission", choices=MISSIONS, action="append")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    for name in given.measure or MEASURES:
        rounds = 1 if name == "first_step" else given.rounds
        for mission in given.mission or MISSIONS:
            compare(name, mission, given.folder.resolve(), rounds)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        print(json.dumps(MEASURES[sys.argv[2]](sys.argv[3])))
    else:
        main()
