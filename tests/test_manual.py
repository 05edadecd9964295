"""The manual and the committed playthroughs are true."""

import re
import shlex
import subprocess
import sys
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import pytest
import typer

from hullbreach.cli import main
from hullbreach.cli.commands import app
from hullbreach.envs import make_batch
from hullbreach.evaluation import Checkup, evaluate, load_replay, rate, tournament, write_dataset
from hullbreach.training import RunWriter, sweep, train
from tests import interface
from tests.generated import ROOT, texts
from tests.support import GHOST, TINY

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDE = ROOT / "docs/adding_a_mission.md"


def test_generated_files_are_current():
    for file, text in texts():
        assert file.read_text("utf-8") == text, (
            f"if the change is meant, `make generated` rewrites {file}"
        )


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def save_examples(page, folder):
    modules = [code for code in snippets(page, "python") if re.match(r"# \w+\.py\n", code)]
    for example in [*snippets(page, "toml"), *modules]:
        (folder / example.split()[1]).write_text(example, "utf-8")  # named in its first line


def test_the_guides_mission_runs_as_a_file_and_passes_the_check(tmp_path):
    """In a process of its own, since it registers a mission."""
    (tmp_path / "bluff.py").write_text("\n".join(snippets(GUIDE, "python")), "utf-8")
    output = subprocess.check_output([sys.executable, "bluff.py"], cwd=tmp_path, text=True)
    assert "bluff-v0, scenario default: passed" in output
    assert "| scripted " in output


WITH_PYTHON = [page for page in PAGES if snippets(page, "python") and page != GUIDE]


@pytest.mark.parametrize("page", WITH_PYTHON, ids=lambda page: page.name)
def test_a_pages_python_runs(page, tmp_path, monkeypatch):
    save_examples(page, tmp_path)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(snippets(page, "python")), {"__name__": "__main__"})


def commands(page):
    lines = "".join(snippets(page, "sh")).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("hullbreach")]


SMALL_TRAINING = ["--steps=1", "--hp=num_games=8", "--hp=validation_games=2"]
SMALL = {
    "train": SMALL_TRAINING,
    "exploit": [*SMALL_TRAINING, "--games=2"],
    "evaluate": ["--games=4"],
    "tournament": ["--games=2"],
    "rate": ["--games=4"],
    "dataset": ["--games=2"],
    "sweep": ["--dry-run"],
    "protocol": ["--dry-run"],
    "bench": [GHOST, "--games=8", "--seconds=0.01", "--no-training"],
}
BLANKS = {"MISSION": GHOST, "SCENARIO": "default", "GAMES": "2", "CAPTAIN": "scripted"}
BLANKS |= {"ATTACKER": "scripted", "DEFENDER": "random"}
BLANKS |= {"search": "search,budget=4", "expert": "expert,budget=4"}


def shrunk(words):
    """The command on a small budget, once the runs and files that it names exist."""
    words = [BLANKS.get(word, word) for word in words]
    replaced = {word.partition("=")[0] for word in SMALL.get(words[0], []) if "=" in word} - {
        "--hp"
    }
    for flag in set(words) & {"--minutes", "--steps", "--cluster", *replaced}:
        del words[words.index(flag) : words.index(flag) + 2]
    for flag, word in pairwise(words):
        if (
            flag in ("--agent", "--opponent")
            and word.startswith("runs/")
            and not Path(word).exists()
        ):
            train(words[1], word, steps=1, hp=TINY, side="both")
    if words[0] == "replay":
        words[1] = str(min(Path(words[1]).parent.iterdir()))
    if words[0] == "sweep" and (ROOT / words[1]).exists():
        words[1] = str(ROOT / words[1])
    return words + [word for word in SMALL.get(words[0], []) if word not in words]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda p: p.name)
def test_a_pages_commands_run(page, tmp_path, monkeypatch):
    """`play`, and a report of what another page or a whole sweep makes, are only parsed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    save_examples(page, tmp_path)
    for words in commands(page):
        if words[0] == "play" or (words[0] == "report" and not Path(words[1]).exists()):
            typer.main.get_command(app).commands[words[0]].make_context(words[0], words[1:])
            continue
        with pytest.raises(SystemExit) as stop:
            main(shrunk(words))
        assert stop.value.code == 0, words


def test_the_members_that_the_manual_lists_exist(tmp_path):
    batch = make_batch(GHOST)
    result = evaluate(GHOST, "random", games=1, record=tmp_path / "games")
    objects = [batch, batch.spec, batch.reset(), result, tournament(GHOST, "random", games=2)]
    objects += [batch.reset().simulate(), Checkup(GHOST, {}), rate(GHOST, "random", games=4)]
    objects.append(load_replay(next((tmp_path / "games").iterdir())))
    objects.append(write_dataset(GHOST, "random", tmp_path / "data", games=1))
    objects.append(sweep(ROOT / "examples/special_rules.toml", tmp_path / "sweep", dry_run=True))
    objects.append(RunWriter(GHOST, tmp_path / "run", "mine", validation_games=2))
    page = (ROOT / "docs/api.md").read_text("utf-8")
    for thing in objects:
        members = re.search(rf"^\| `{type(thing).__name__}` \| ([^|]+)", page, re.MULTILINE)[1]
        for name, arguments in re.findall(r"`(\w+)(?:\((.*?)\))?`", members):
            member = getattr(thing, name)
            if arguments:
                assert interface.signature(member).startswith(f"({arguments}")


def test_the_citation_names_this_release():
    assert f"\nversion: {version('hullbreach')}\n" in (ROOT / "CITATION.cff").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link, anchor in re.findall(r"\]\(([^):#]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / link if link else page
        assert target.exists(), link
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
