"""Past each limit in docs/limits.md, the refusal needs little memory and little time."""

import json
import subprocess
import sys

import pytest

from tests.support import BOARDING, DOWNLOAD, GHOST

# The caps come after the imports, and allow no compiling.
CAPPED = """
import json, resource, sys, psutil
from hullbreach.cli import main
from hullbreach.training import bench, sweep
own = psutil.Process()
resource.setrlimit(resource.RLIMIT_DATA, (own.memory_info().data + 300 * 2**20, -1))
resource.setrlimit(resource.RLIMIT_CPU, (int(sum(own.cpu_times()[:2])) + 15, -1))
for line in json.load(sys.stdin):
    try:
        main(line)
    except SystemExit as stop:
        print(stop.code)
"""
SWEEP = f'mission = "{GHOST}"\nsteps = 1\n'
DEEP = "a." * 1900 + "a"
SCENARIOS = [
    (GHOST, "#" * 300_000, "limit of 256 KiB"),
    (GHOST, "a." * 100_000 + "a = 1", "limit of 4,000 characters"),
    (GHOST, "".join(f"k{n}.{DEEP} = 1\n" for n in range(60)), "nested too deeply"),
    (GHOST, f"[{DEEP}]\n" + "".join(f"k{n} = 1\n" for n in range(20_000)), "nested too deeply"),
    (GHOST, "a = " + "[\n" * 100_000, "nested too deeply"),
    (GHOST, "players = " + "[" * 400 + "]" * 400, "players: "),
    (GHOST, "a = " + "{a = " * 200 + "1" + "}" * 200, "nests more than 8"),
    (GHOST, "players = 1_000_000_000_000", "less than or equal to 6"),
    (GHOST, "".join(f"ships.s{n}.hull = 1\n" for n in range(10_000)), "ships"),
    (BOARDING, "deck.width = 1_000_000_000", "less than or equal to 72"),
    (BOARDING, 'deck.plan = """\n' + ("." * 500 + "\n") * 500 + '"""', "to 72 x 48"),
    (BOARDING, 'rosters.attacker = "999999999 marine"', "a unit has 1 to 12"),
    (BOARDING, "rosters.attacker = [\n" + '"1 marine",\n' * 20_000 + "]", "a side has 1 to 6"),
    (DOWNLOAD, "collectives.red = [\n" + '"runner",\n' * 20_000 + "]", "2 to 5 programs"),
    (DOWNLOAD, "programs.drones.models = 1_000_000_000", "less than or equal to 8"),
]
SWEEPS = [
    (SWEEP + "".join(f"hp.x{n} = [1, 2, 3]\n" for n in range(10_000)), "limit of 10,000 cells"),
    (SWEEP + "seeds = [\n" + "".join(f"{n},\n" for n in range(10_001)) + "]", "of 10,000 cells"),
    (SWEEP + "evaluate.baselines = [\n" + '"search",\n' * 10_000 + "]", "more than 32"),
]
EVALUATE = ["evaluate", GHOST, "--agent", "random"]
LINES = [
    ([*EVALUATE, "--scenario", "/dev/zero"], "limit of 256 KiB"),
    ([*EVALUATE, "--set", "players={" + "a." * 50_000 + "a=1}"], "limit of 4,000 characters"),
    ([*EVALUATE, "--games", "10000001"], "from 1 to 10,000,000"),
    ([*EVALUATE, "--threads", "257"], "from 1 to 256"),
    ([*EVALUATE, "--agent", "random" + ",a=1" * 30_000], "up to 64 options"),
    (["bench", BOARDING, "--games", "65537"], "from 1 to 65,536"),
    (["tournament", BOARDING, *["--agent=random"] * 65], "from 1 to 64"),
    (["dataset", GHOST, "--agent=random", "--out=new", "--shard-games=4097"], "from 1 to 4,096"),
    (
        ["dataset", GHOST, "--agent=random", "--out=new", "--games=100001", "--shard-games=1"],
        "shards",
    ),
    (["tournament", BOARDING, *["--agent=random"] * 7, "--games=10000000"], "200,000,000 games"),
    ([*EVALUATE, *["--scenario=default"] * 65], "from 1 to 64"),
    (["replay", "/dev/zero"], "limit of 8 MiB"),
    (["report", "/dev/zero"], "limit of 64 MiB"),
]


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_each_refusal_is_immediate(tmp_path):
    def saved(text):
        (file := tmp_path / f"{len(list(tmp_path.iterdir()))}.toml").write_text(text)
        return str(file)

    cases = [
        *((["evaluate", m, "--agent=random", "--scenario", saved(t)], w) for m, t, w in SCENARIOS),
        *((["sweep", saved(text)], words) for text, words in SWEEPS),
        *LINES,
    ]
    lines = json.dumps([line for line, _ in cases])
    done = subprocess.run(
        [sys.executable, "-c", CAPPED], input=lines, cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.split() == ["2"] * len(cases), done.stderr[-2000:]
    for message, (_, words) in zip(done.stderr.splitlines(), cases, strict=True):
        assert words in message
        assert len(message) < 400
