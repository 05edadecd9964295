"""Measures hullbreach and its peers in one run, and prints the tables of docs/benchmarks.md.

The first run installs each peer into an environment of its own, under build/peers. It needs Linux,
to hold each process to its cores.
"""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path
from typing import Any

from hullbreach.envs.registry import find_mission

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MISSIONS = list(map(find_mission, ["ghost_in_the_machine", "boarding_action", "digital_download"]))
PEERS = {
    "jaxmarl": ["jaxmarl==0.2.0"],
    "pgx": ["pgx==2.6.0"],
    "pettingzoo": ["supersuit==3.11.0", "mpe2==1.2.0", "stable-baselines3", "pygame-ce"],
}
BATCHES = (64, 256, 1024)
TUNED = {"n_steps": 64, "batch_size": 2048, "n_epochs": 2}


def python_for(peer: str) -> Path:
    folder = ROOT / "build/peers" / peer
    python, record, wanted = folder / "bin/python", folder / "installed", " ".join(PEERS[peer])
    if not record.exists() or record.read_text() != wanted:
        venv.create(folder, clear=True, with_pip=True)
        install = ["-m", "pip", "install", "--quiet", "--constraint", ROOT / "constraints.txt"]
        subprocess.run([python, *install, *PEERS[peer]], check=True)
        record.write_text(wanted)
    return python


def measure(python: Path | str, script: str, name: str, *arguments: Any, cores: int = 1) -> Any:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    done = subprocess.run(
        [python, HERE / script, name, json.dumps(arguments)],
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        env=os.environ | {"JAX_PLATFORMS": "cpu"},
        stdout=subprocess.PIPE,
        check=True,
    )
    result = json.loads(done.stdout.splitlines()[-1])
    print(name, *arguments, result, file=sys.stderr)
    return result


def ours(name: str, *arguments: Any, cores: int = 1) -> Any:
    return measure(sys.executable, "ours.py", name, *arguments, cores=cores)


def at_best(python: Path | str, script: str, name: str, *arguments: Any) -> tuple[float, int]:
    return max((measure(python, script, name, *arguments, games), games) for games in BATCHES)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def against_peers() -> None:
    jaxmarl, pgx, zoo = map(python_for, PEERS)
    smax = ("JaxMARL SMAX 3m", *at_best(jaxmarl, "on_jax.py", "smax"))
    backgammon = ("Pgx backgammon", *at_best(pgx, "on_jax.py", "backgammon"))
    pairs = []
    for mission, (peer, theirs, games) in zip(
        MISSIONS, (smax, backgammon, backgammon), strict=True
    ):
        own, size = at_best(sys.executable, "ours.py", "batched", mission.name)
        pairs.append((f"{mission.title}, batch of {size:,}", own, f"{peer}, {games:,}", theirs))
    theirs = measure(zoo, "on_pettingzoo.py", "connect_four")
    for mission in MISSIONS:
        own = ours("alone", mission.name)
        pairs.append((f"{mission.title}, `env()`", own, "PettingZoo connect_four", theirs))
    own = ours("training", MISSIONS[0].name)[0]
    for words, copies, settings in (("defaults", 1, {}), ("tuned batch", 32, TUNED)):
        theirs = measure(zoo, "on_pettingzoo.py", "simple_spread", copies, settings)
        pairs.append((f"{MISSIONS[0].title}, training", own, f"SuperSuit and PPO, {words}", theirs))
    row("Ours", "A second", "Peer", "A second", "Ratio")
    print("|---" * 5 + "|")
    for name, own, peer, theirs in pairs:
        row(
            name, f"{round(own, -2):,.0f}", peer, f"{round(theirs, -2):,.0f}", f"{own / theirs:.1f}"
        )


def scaling() -> None:
    row(
        "Mission",
        "Two threads over one",
        "Time for 10 times the batch",
        "Memory",
        "Training samples/s",
        "The batch's share of that time",
    )
    print("|---" * 6 + "|")
    for mission in MISSIONS:
        threads = ours("two_threads", mission.name, cores=2)
        growth = [f"{factor:.1f}" for factor in ours("tenfold", mission.name)]
        samples, share = ours("training", mission.name)
        row(mission.title, f"{threads:.2f}", *growth, f"{round(samples, -2):,.0f}", f"{share:.0%}")


if __name__ == "__main__":
    against_peers()
    print()
    scaling()
