"""Measures hullbreach and its peers in one run, and prints the tables of docs/benchmarks.md.

The first run installs each peer into an environment of its own, under build/peers. It needs Linux,
to hold each process to its cores. Name `batches`, `pettingzoo` or `scaling` for one table.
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


def heading(*cells: object) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def rounded(rate: float) -> str:
    return f"{round(rate, -2):,.0f}"


def batches() -> None:
    """A peer is measured again beside each mission, since a shared machine's speed drifts."""
    peers = [("jaxmarl", "smax"), ("pgx", "backgammon"), ("pgx", "backgammon")]
    lines = []
    for mission, (library, peer) in zip(MISSIONS, peers, strict=True):
        theirs = at_best(python_for(library), "on_jax.py", peer)
        cells = [mission.title, f"{peer}: {rounded(theirs[0])} ({theirs[1]})"]
        for observation in ("entities", "forecast"):
            own, games = at_best(sys.executable, "ours.py", "batched", mission.name, observation)
            cells += [f"{rounded(own)} ({games})", f"{own / theirs[0]:.1f}"]
        lines.append(cells)
    heading("Steps a second (games)", "Peer", "`entities`", "Ratio", "`forecast`", "Ratio")
    for cells in lines:
        row(*cells)


def pettingzoo() -> None:
    zoo = python_for("pettingzoo")
    pairs = []
    theirs = measure(zoo, "on_pettingzoo.py", "connect_four")
    for mission in MISSIONS:
        own = ours("alone", mission.name)
        pairs.append((f"{mission.title}, `env()`", own, "PettingZoo connect_four", theirs))
    own = ours("training", MISSIONS[0].name)
    for words, copies, settings in (("defaults", 1, {}), ("tuned batch", 32, TUNED)):
        theirs = measure(zoo, "on_pettingzoo.py", "simple_spread", copies, settings)
        pairs.append((f"{MISSIONS[0].title}, training", own, f"SuperSuit and PPO, {words}", theirs))
    heading("Ours", "A second", "Peer", "A second", "Ratio")
    for name, own, peer, theirs in pairs:
        row(name, rounded(own), peer, rounded(theirs), f"{own / theirs:.1f}")


def scaling() -> None:
    def ratios(name: str, *arguments: Any, cores: int = 1) -> list[str]:
        return [f"{ours(name, m.name, *arguments, cores=cores):.2f}" for m in MISSIONS]

    growth = [ours("tenfold", mission.name) for mission in MISSIONS]
    lines = {
        "The batch on two threads, over one": ratios("two_threads", cores=2),
        "Two separate batches, over one": ratios("two_batches", cores=2),
        "Ten times the batch: time": [f"{time:.1f}" for time, _ in growth],
        "Ten times the batch: memory": [f"{memory:.1f}" for _, memory in growth],
        "Training steps a second": [rounded(ours("training", m.name)) for m in MISSIONS],
        "Training on two cores, over one": ratios("training_on_two", cores=2),
        "A policy's simulations over torch's: 128 short": ratios("simulation", 4, 32, 2),
        "The same: 1,024 to the end": ratios("simulation", 32, 32, None),
    }
    heading("", *(mission.title for mission in MISSIONS))
    for name, cells in lines.items():
        row(name, *cells)


if __name__ == "__main__":
    tables = {table.__name__: table for table in (batches, pettingzoo, scaling)}
    for name in sys.argv[1:] or tables:
        tables[name]()
