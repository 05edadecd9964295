"""Sweeps that cross settings and agents, and train nothing."""

import pytest

from hullbreach.envs import UsageError
from hullbreach.evaluation import evaluate, report
from hullbreach.evaluation.statistics import paired_interval
from hullbreach.training import sweep
from tests.report_pages import Page, read_csv
from tests.support import GHOST

START = f'mission = "{GHOST}"\nagents = ["scripted", "random"]\n'


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, **keywords):
        (tmp_path / "study.toml").write_text(text)
        return sweep("study.toml", **keywords)

    return run


def test_the_report_has_the_paired_differences_of_direct_evaluations(run, tmp_path):
    swept = run(f"{START}settings.players = [2, 4]\nevaluate = {{ games = 60, seed = 3 }}")
    assert swept.complete
    assert not list(swept.folder.glob("cells/*/run"))
    assert "default with players=4" in str(swept)
    page = Page(report(swept, csv="a.csv"))
    two, four = (evaluate(GHOST, "scripted", games=60, seed=3, players=n) for n in (2, 4))
    rates = [result.results[0]["win_rate"] for result in (two, four)]
    assert [row["Win rate"] for row in page.tables["Results"][::2]] == [f"{r:.1%}" for r in rates]
    assert [float(row["win_rate"]) for row in read_csv(tmp_path / "a.csv")[::2]] == rates
    won = [result.entries[0].columns["outcome"] > 0 for result in (four, two)]
    low, high = (100 * end for end in paired_interval(*won))
    row = page.tables["Paired differences by choices"][0]
    assert (row["Choices"], row["Compared with"]) == ("players=4", "players=2")
    difference = 100 * (rates[1] - rates[0])
    assert row["Difference in win rate"] == f"{difference:+.1f} ({low:+.1f} to {high:+.1f})"
    assert len(page.tables["Paired differences by agent"]) == 2

    more = START.replace('"random"', '"random", "search"')
    longer = run(
        f"{more}settings.players = [2, 4]\nevaluate = {{ games = 60, seed = 3 }}", dry_run=True
    )
    assert [cell.agent for cell in longer.missing] == ["search", "search"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steps = 5", "trains nothing, so it takes no steps"),
        ("seeds = [0, 1]", "evaluate.seed picks the games"),
        ("variants.a.hp.gamma = 0.9", "takes no hp"),
        ('evaluate.baselines = "search"', "give agents and not evaluate.baselines"),
        ("settings.players = [3, 3]", "two cells would be the same evaluation"),
    ],
)
def test_what_belongs_to_training_is_refused(run, text, message):
    with pytest.raises(UsageError, match=message):
        run(START + text)
