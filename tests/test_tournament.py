"""All against all."""

import sys
from pathlib import Path

import numpy as np
import pytest

from hullbreach.envs import UsageError
from hullbreach.evaluation import evaluate, tournament
from hullbreach.evaluation.standings import notes
from hullbreach.storage.headings import read_stored
from hullbreach.storage.tournaments import Standings
from tests.support import BOARDING, DOWNLOAD, GHOST, first_legal


def cells(pairings):
    return {(pairing.agent, pairing.opponent): pairing for pairing in pairings}


def test_each_pair_plays_the_same_games_from_both_sides():
    agents = ["random", "scripted,style=racing,label=racer", "scripted"]
    result = tournament(DOWNLOAD, agents, games=60, scenario="duel").standings
    assert [row.agent for row in result.ratings][-1] == "random"
    assert sum(row.elo for row in result.ratings) == pytest.approx(0, abs=1e-6)
    assert all(row.games == 120 and row.seconds_per_decision > 0 for row in result.ratings)
    pair = cells(result.matrix)["racer", "scripted"]
    halves = [
        evaluate(DOWNLOAD, agents[1], side=side, games=30, scenario="duel").results[0]
        for side in ("red", "blue")
    ]
    assert (pair.games, pair.wins) == (60, halves[0]["wins"] + halves[1]["wins"])
    assert cells(result.by_side)["racer", "scripted"].wins == halves[0]["wins"]
    assert cells(result.matrix)["scripted", "racer"].losses == pair.wins
    assert result.starter_share.games == sum(p.wins + p.losses for p in result.by_side)


def test_unequal_sides_meet_in_a_matrix(tiny_run):
    result = tournament(
        GHOST, {"run": tiny_run, "script": "scripted", "ai": "hijack"}, games=40
    ).standings
    assert (result.swapped, result.scenario) == (False, "seasoned")
    assert set(result.names("players")) == {"run", "script", "ai"}
    assert set(result.names("hijackers")) == {"script", "ai"}
    alone = evaluate(GHOST, "scripted", games=40, scenario="seasoned", rounds=8).results[0]
    assert cells(result.matrix)["script", "ai"].wins == alone["wins"] > 0


def test_a_side_and_opponents_choose_the_rows_and_columns():
    result = tournament(
        BOARDING, "scripted", side="defender", opponents=["random"], games=10
    ).standings
    assert [(p.agent, p.side, p.opponent) for p in result.matrix] == [
        ("random", "attacker", "scripted")
    ]
    assert tournament(GHOST, ["random"], side="players", games=2).standings.names("hijackers") == [
        "hijack"
    ]


class Crashes:
    def __init__(self, spec):
        self.calls = 0

    def act(self, view):
        self.calls += 1
        return first_legal(view) if self.calls < 3 else 1 / 0


class NeverStarts:
    def __init__(self, spec):
        raise OSError("no weights")


class Exits(Crashes):
    def act(self, view):
        sys.exit("bye")


class OutOfRange(Crashes):
    def act(self, view):
        return np.full(view.active.shape, 999)


@pytest.mark.parametrize(
    ("agent", "error"),
    [
        (Crashes, "ZeroDivisionError: division by zero"),
        (NeverStarts, "OSError: no weights"),
        (Exits, "SystemExit: bye"),
        (OutOfRange, "not 999"),
    ],
)
def test_an_agent_that_crashes_forfeits_and_the_rest_play_on(agent, error):
    played = tournament(BOARDING, ["scripted", agent, "random"], games=20, scenario="skirmish")
    last, result = played.ratings[-1], played.standings
    assert (last["agent"], last["losses"], last["games"]) == (agent.__name__, 40, 40)
    assert [forfeit.agent for forfeit in result.forfeits] == [agent.__name__] * 4
    assert error in str(played)
    assert cells(result.matrix)["scripted", "random"].wins > 10


def test_a_mistyped_agent_is_refused_before_any_game():
    with pytest.raises(UsageError, match="Did you mean 'search'"):
        tournament(BOARDING, ["random", "scripted", "serch"], games=10**7)


def test_a_weak_entrant_does_not_change_what_a_side_is_worth():
    alone = tournament(f"{GHOST}-v0", ["scripted"], games=60).standings
    played = tournament(f"{GHOST}-v0", ["random", "scripted"], games=60)
    assert played.standings.first_side_elo == alone.first_side_elo > 200
    assert "When scripted plays itself, playing as players is worth +" in str(played)
    assert "As players, random lost all its games" in str(played)
    able = ["scripted", "scripted,stance=bold"]
    two, three = (
        tournament(BOARDING, agents, games=40, scenario="skirmish").standings
        for agents in (able, [*able, "random"])
    )
    assert three.first_side_ci95 == pytest.approx(two.first_side_ci95)
    assert set(three.first_side_agents) == set(able)


def test_no_advantage_is_claimed_if_nobody_plays_both_sides():
    played = tournament(GHOST, "random", opponents="hijack", games=4)
    content = played.to_dict()
    assert (content["first_side_elo"], content["format"]) == (None, 2)
    assert "cannot tell a side's advantage" in str(played)
    assert "all its games" not in str(played)


def test_forfeits_are_no_advantage():
    shared = {"games": 40, "scenario": "skirmish"}
    result = tournament(BOARDING, ["scripted", Exits, Exits], **shared).standings
    mirror = tournament(BOARDING, "scripted", opponents="scripted", **shared).standings
    assert (result.first_side_elo, result.first_side_agents) == (
        mirror.first_side_elo,
        ["scripted"],
    )
    assert (result.offset_elo, len(result.by_side)) == (pytest.approx(0), 6)


def test_the_first_releases_offset_is_not_called_an_advantage():
    stored = read_stored(Path(__file__).parent / "stored/format_1/tournament.json", Standings)
    assert stored.offset_elo is not None
    assert "cannot tell a side's advantage" in notes(stored)[0]


def test_illegal_actions_count_on_both_sides():
    def stubborn(view):
        return view.action_mask.argmin(axis=-1)

    shared = {"side": "both", "scenario": "skirmish"}
    played = tournament(BOARDING, ["random", stubborn], games=6, **shared)
    counts = {row["agent"]: row["illegal_actions"] for row in played.ratings}
    halves = (
        evaluate(BOARDING, stubborn, opponent="random", side=side, games=3, scenario="skirmish")
        for side in ("attacker", "defender")
    )
    assert counts == {"random": 0, "stubborn": sum(h.results[0]["illegal_actions"] for h in halves)}
