"""Evaluation with partners, in every form of its results."""

import json
import shutil
from pathlib import Path

import pytest

from hullbreach.envs import UsageError
from hullbreach.evaluation import evaluate, load_replay, report
from tests.report_pages import Page, read_csv
from tests.support import BOARDING, DOWNLOAD, GHOST, first_legal

CREW = ["scripted", "random"]


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Fragile:
    def __init__(self, version="1", broken=False):
        self.version = version
        self.broken = broken

    def act(self, view):
        if self.broken:
            raise KeyError("no such thing")
        return first_legal(view)


@pytest.mark.parametrize("mission", [GHOST, BOARDING, DOWNLOAD])
def test_each_agent_plays_with_each_partner(mission):
    result = evaluate(mission, CREW, partner=CREW, games=16, csv="games.csv")
    pairs = [(agent, partner) for agent in CREW for partner in CREW]
    assert [(row["agent"], row["partner"]) for row in result.results] == pairs
    assert result.to_dict()["format"] == 2
    alone = evaluate(mission, CREW, games=16)
    assert "partner" not in alone.results[0]
    for paired, lone in zip(result.results[::3], alone.results, strict=True):
        assert (paired["wins"], paired["means"]) == (lone["wins"], lone["means"])
        assert paired["partner_version"] == lone["version"]

    rates = {(row["agent"], row["partner"]): row["win_rate"] for row in result.results}
    assert [pair["partner"] for pair in result.differences] == CREW
    for pair in result.differences:
        gain = rates["random", pair["partner"]] - rates["scripted", pair["partner"]]
        assert pair["difference"] == pytest.approx(gain)

    games = read_csv(Path("games.csv"))
    for row, pair in zip(result.results, pairs, strict=True):
        own = [game for game in games if (game["agent"], game["partner"]) == pair]
        assert len(own) == sum(tally["games"] for tally in row["by_piece"].values()) == 16
        for piece, tally in row["by_piece"].items():
            assert tally["wins"] == sum((g["piece"], g["outcome"]) == (piece, "1") for g in own)
    lines = str(result).splitlines()
    start = next(n for n, line in enumerate(lines) if line.startswith("| Cross-play"))
    for line, agent in zip(lines[start + 2 :], CREW, strict=False):
        cells = [cell.split()[0] for cell in line.split("|")[1:-1]]
        assert cells == [agent, *(f"{rates[agent, partner]:.1%}" for partner in CREW)]


def test_no_difference_is_taken_between_agents_that_are_their_own_partners():
    result = evaluate(GHOST, CREW, partner="self", scenario=["default", "stock"], games=4)
    assert [(d["agent"], d["baseline"]) for d in result.differences] == [(a, a) for a in CREW]
    assert "stock - default, for random with self" in str(result)


def test_one_object_is_never_both_agent_and_partner():
    players = []

    class Lonely:
        def act(self, view):
            players.append(self)
            return first_legal(view)

    lonely = Lonely()
    evaluate(GHOST, lonely, partner=[lonely, "self"], games=2)
    assert len(set(players)) == 4


@pytest.mark.parametrize("mission", [GHOST, BOARDING, DOWNLOAD])
def test_a_planner_is_a_legal_agent_and_partner(mission):
    planner = "search,budget=4,horizon=1"
    for agent, partner in ((planner, "random"), ("random", planner)):
        (row,) = evaluate(mission, agent, partner=partner, games=2).results
        assert row["illegal_actions"] == row["partner_illegal_actions"] == 0


@pytest.mark.parametrize("bad", [Fragile(broken=True), lambda view: [0]], ids=["raises", "shape"])
def test_an_error_is_put_down_to_whoever_made_it(bad):
    with pytest.raises(UsageError, match="the partner bad failed as players"):
        evaluate(GHOST, "random", partner={"bad": bad}, games=4)
    with pytest.raises(UsageError, match="the agent bad failed as players"):
        evaluate(GHOST, {"bad": bad}, partner="random", games=4)


def test_a_mended_partner_resumes_and_another_is_refused():
    def run(partner, out="a.json", **more):
        return evaluate(GHOST, CREW, partner=partner, games=6, out=out, **more)

    with pytest.raises(UsageError, match="6 games of scripted with b, 6 games of random with b"):
        run({"a": Fragile(), "b": Fragile(broken=True)})
    assert "Cross-play" in Page(report("a.json")).tables
    mended = {"a": Fragile(), "b": Fragile("2")}
    for _ in ("unfinished", "whole"):
        with pytest.raises(UsageError, match="the list of partners was a, b, and is now not given"):
            run(None, resume=True)
        with pytest.raises(UsageError, match="change to the partner a: its version was 1"):
            run(mended | {"a": Fragile("3")}, resume=True)
        assert run(mended, resume=True).results == run(mended, out=None).results


def test_a_replay_names_the_partner_and_gives_each_its_own_thoughts(tiny_run):
    evaluate(GHOST, {"net": tiny_run}, partner="scripted", games=2, record="agent")
    evaluate(GHOST, "scripted", partner={"net": tiny_run}, games=2, record="partner")
    for game in (0, 1):
        file = Path(f"agent/net_with_scripted_vs_hijack_0000{game}.json")
        assert f"greedy) as ship_{game}, with scripted (version" in str(load_replay(file))
        assert load_replay(file).partners == {"players": "scripted"}
        stored = json.loads(file.read_bytes())
        assert stored["format"] == 2
        assert {thought["agent"] for thought in stored["thoughts"]} == {game}
        file = Path(f"partner/scripted_with_net_vs_hijack_0000{game}.json")
        thinkers = {thought["agent"] for thought in json.loads(file.read_bytes())["thoughts"]}
        assert thinkers and game not in thinkers  # noqa: PT018


def test_a_report_has_the_cross_play_table():
    scenarios = ["default", "stock"]
    result = evaluate(GHOST, CREW, partner=CREW, scenario=scenarios, games=20, out="a.json")
    page = Page(report("a.json", csv="a.csv"))
    rows = read_csv(Path("a.csv"))
    for row, listed in zip(result.results, rows, strict=True):
        table = page.tables[f"Cross-play in {row['scenario']}"]
        cell = table[CREW.index(row["agent"])][f"with {row['partner']}"]
        assert cell.startswith(f"{row['win_rate']:.1%} (")
        assert (listed["partner"], listed["partner_version"]) == (
            row["partner"],
            row["partner_version"],
        )
    compared = [
        (r["Agent"], r["Compared with"]) for r in page.tables["Paired differences by agent"]
    ]
    assert compared == [(f"random with {name}", f"scripted with {name}") for name in CREW] * 2
    assert len(page.tables["Paired differences by scenario"]) == 4


def test_the_stored_samples_open():
    shutil.copytree(Path(__file__).parent / "stored/format_2", ".", dirs_exist_ok=True)
    assert load_replay("replay_with_partner.json").partners == {"players": "random"}
    assert len(Page(report("cross_play.json")).tables["Cross-play"]) == 2
    again = evaluate(GHOST, CREW, partner=CREW, games=20, out="cross_play.json", resume=True)
    assert again.results == evaluate(f"{GHOST}-v0", CREW, partner=CREW, games=20).results
