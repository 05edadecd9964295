"""A report's commands, run in an empty folder, give the same figures."""

import os
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from hullbreach.cli import main
from hullbreach.evaluation import evaluate, report, tournament
from hullbreach.training import RunWriter, exploit, sweep, train
from tests.report_pages import Page, read_csv
from tests.support import GHOST, TINY

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")
HP = " ".join(f"--hp {key}={value}" for key, value in TINY.items())


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    (tmp_path / "first").mkdir()
    monkeypatch.chdir(tmp_path / "first")


def hullbreach(line):
    with pytest.raises(SystemExit, match="0"):
        main(shlex.split(line))


def run_again(page):
    """The shell reads the script, and this process runs each command, which saves the imports."""
    folder = Path("../again").resolve()
    folder.mkdir()
    script = Page(page).script
    os.rename("../first", "../gone")  # noqa: PTH104
    relay = """set -e; hullbreach() { printf '%s\\t' "$@"; echo; read -r _; }\n"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with chdir(folder), subprocess.Popen(["sh", "-c", relay + script], **pipes) as shell:
        for line in shell.stdout:
            hullbreach(shlex.join(line.split("\t")[:-1]))
            print(file=shell.stdin, flush=True)
    assert shell.returncode == 0
    return folder


def figures_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def numbers_in(file):
    kept = ("kind", "config_hash", "steps", "side", "games", "wins", "version", "opponent_version")
    return [[row[column] for column in kept] for row in read_csv(file)]


def test_a_captain_that_trained_against_trained_hijackers():
    Path("short.toml").write_text("rounds = 6")
    hullbreach(f"train {GHOST} --side hijackers --out hijackers --steps 300 {HP}")
    hullbreach(
        f"train {GHOST} --opponent hijackers --scenario short.toml --out captain --steps 300 {HP}"
    )
    hullbreach(
        f"evaluate {GHOST} --agent scripted --agent captain --opponent hijackers "
        "--scenario short.toml --games 20 --out ev.json"
    )
    hullbreach("report ev.json captain hijackers --figures f")
    again = run_again(Path("report.html"))
    assert len(figures_in(again / "f")) == 6
    assert figures_in(again / "f") == figures_in(Path("f"))
    assert (again / "report.html").read_bytes() == Path("report.html").read_bytes()


def test_results_from_python_with_absolute_paths_and_an_extended_run():
    here = Path.cwd()
    (here / "it's.toml").write_text("players = 3")
    game = {"scenario": here / "it's.toml", "rounds": 5}
    run = train(GHOST, here / "runs/search", steps=300, hp=TINY, **game)
    agents = {"$HOME": f"{run},greedy=false", "script": "scripted"}
    evaluate(GHOST, agents, games=10, seed=4, **game).write_json(here / "early.json")
    train(GHOST, run, steps=700, resume=True)
    tournament(GHOST, [run, "random"], games=4, scenario="seasoned", rounds=4).write_json(
        "cup.json"
    )
    page = report(
        [here / "early.json", "cup.json"], title="-a title", csv=here / "a.csv", figures="f"
    )
    assert "--resume" in Page(page).script
    again = run_again(page)
    assert numbers_in(again / "a.csv") == numbers_in(Path("a.csv"))
    assert figures_in(again / "f") == figures_in(Path("f"))
    assert "<h1>-a title</h1>" in (again / "report.html").read_text("utf-8")


def test_an_exploit_and_an_evaluation_of_several_scenarios():
    Path("short.toml").write_text("rounds = 4")
    exploit(GHOST, "scripted", "response", side="players", steps=300, games=10, hp=TINY)
    scenarios = ["stock", "short.toml"]
    evaluate(GHOST, "scripted", scenario=scenarios, players=3, games=10, out="lists.json")
    again = run_again(report(["response", "lists.json"], csv="a.csv"))
    assert (again / "a.csv").read_text() == Path("a.csv").read_text()


def test_a_sweep_with_its_scenario_and_a_run_that_has_since_been_deleted():
    train(GHOST, "rival", steps=300, hp=TINY, side="hijackers")
    Path("studies").mkdir()
    Path("studies/mine.toml").write_text("# EOF\nrounds = 4")
    Path("studies/lists.toml").write_text(
        f"""mission = "{GHOST}"\nscenario = "mine.toml"\nagents = ["scripted"]
        opponent = "../rival,greedy=false"\nevaluate.games = 10"""
    )
    swept = sweep("studies/lists.toml")
    shutil.rmtree("rival")
    again = run_again(report(swept, csv="a.csv"))
    assert (again / "a.csv").read_text() == Path("a.csv").read_text()


def test_what_the_first_release_stored():
    shutil.copytree(Path(__file__).parent / "stored/format_1", ".", dirs_exist_ok=True)
    Path("scenario.toml").unlink()
    again = run_again(report(["evaluation.json", "tournament.json"], csv="a.csv"))
    assert numbers_in(again / "a.csv") == numbers_in(Path("a.csv"))
    # Its sweep kept no scenario file, which is recovered from the results.
    script = Page(report("sweep")).script.partition("\nhullbreach ")[0]
    subprocess.run(["sh", "-ec", script], cwd=again, check=True)
    assert sweep(again / "sweep.toml", "sweep", dry_run=True).complete


class Stubborn:
    def act(self, view):
        return view.action_mask.argmax(-1)


def test_what_no_command_repeats_is_said(tiny_run):
    evaluate(GHOST, Stubborn(), games=2).write_json("object.json")
    evaluate(GHOST, shutil.copytree(tiny_run, "lost"), games=2).write_json("lost.json")
    shutil.rmtree("lost")
    RunWriter(GHOST, "own", "my method", validation_games=2).record(1, "random")
    train(GHOST, "timed", minutes=1e-6, hp=TINY)
    page = Page(report(["object.json", "lost.json", "own", "timed"]))
    for words in (
        "No command makes object.json again, since Stubborn was an object in your own program",
        "No command makes lost.json again, since the run lost with the weights sha256:",
        "No command makes own again, since own was trained by your own algorithm, my method",
        "timed trained for a number of minutes",
    ):
        assert words in page.text
    assert page.script.endswith("\nhullbreach report timed --out report.html")


def test_cross_play_of_a_run_and_scripts():
    hullbreach(f"train {GHOST} --out captain --steps 300 {HP}")
    hullbreach(
        f"evaluate {GHOST} --agent captain --agent scripted --partner captain,greedy=false "
        "--partner random --partner random --partner self --games 20 --out ev.json"
    )
    hullbreach("report ev.json")
    assert len(Page(Path("report.html")).tables["Cross-play"][0]) == 5
    again = run_again(Path("report.html"))
    assert (again / "report.html").read_bytes() == Path("report.html").read_bytes()


def test_a_mixture_beside_a_partner_from_the_weights_of_another_run():
    Path("short.toml").write_text("rounds = 6")
    hp = TINY | {"validation_games": 2, "critic": "state"}
    train(GHOST, "first", steps=1, hp=hp, network="attention")
    mixture = {"scenario": ["default", "short.toml"], "vary": {"players": [3, 2]}}
    players = {"opponent": ["hijack", "random"], "partner": "first"}
    changes = {"asteroids.count": 2}
    train(GHOST, "mixed", steps=1, hp=hp, init="first", settings=changes, **mixture, **players)
    page = report("mixed", csv="all.csv")
    numbers = numbers_in(Path("all.csv"))
    assert numbers_in(run_again(page) / "all.csv") == numbers


def test_an_expert_against_the_rival_of_its_own_league():
    hullbreach(f"train {GHOST} --side players --opponent self --out league --steps 300 {HP}")
    hullbreach(
        f"evaluate {GHOST} --agent expert,policy=league,budget=4 --opponent league/rival "
        "--games 4 --out ev.json"
    )
    hullbreach("report ev.json --csv a.csv")
    again = run_again(Path("report.html"))
    assert numbers_in(again / "a.csv") == numbers_in(Path("a.csv"))
