"""Makes a new ladder for a mission from its script and today's pretrained policies.

Each RUNG is a player, and after a colon the share of its decisions that are random, such as
scripted:0.25. The players are random, automaton, scripted and policy.
"""

import argparse

from hullbreach.agents.pretrained import pretrained_run
from hullbreach.envs.registry import find_mission
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation.ladder.calibrating import calibrated
from hullbreach.storage.files import write_json
from hullbreach.storage.headings import games_of
from hullbreach.storage.ladders import INDEX, Ladder, Rung, StoredLadder
from hullbreach.training.folder import copy_policy


def parse_rung(text):
    player, _, noise = text.partition(":")
    return Rung(player=player, noise=noise or 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mission")
    parser.add_argument("name", help="such as standard-v2")
    parser.add_argument("rungs", nargs="+", type=parse_rung, metavar="RUNG")
    parser.add_argument("--second-side", nargs="+", type=parse_rung, help="if its rungs differ")
    parser.add_argument("--games", type=int, default=500, help="for each pair of rungs")
    arguments = parser.parse_args()

    mission = find_mission(arguments.mission)
    folder = mission.baselines.ladders / arguments.name
    if (folder / INDEX).exists():
        parser.error(f"{arguments.name} exists, and a ladder never changes. Raise its version")
    for side in mission.sides:
        run = pretrained_run(mission, side)
        copy_policy(run, folder / run.manifest.side)
    first, second = mission.sides
    draft = StoredLadder(
        **games_of(load_config(mission, "default", {}), seed=0),
        games=arguments.games,
        offset_elo=0,
        rungs={first: arguments.rungs, second: arguments.second_side or arguments.rungs},
    )
    ladder = calibrated(Ladder(folder, draft))
    write_json(folder / INDEX, ladder)
    for side, rungs in ladder.rungs.items():
        print(side, *(f"{rung.describe(mission)}: {rung.elo:.0f}" for rung in rungs), sep="\n  ")
    print(f"{first} is worth {ladder.offset_elo:+.0f}")


if __name__ == "__main__":
    main()
