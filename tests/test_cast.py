"""No object sees both sides, or the same games twice."""

import numpy as np
import pytest

from hullbreach.envs import UsageError
from hullbreach.evaluation import evaluate, tournament, write_dataset
from tests.support import BOARDING, GHOST, first_legal

GAME = {"scenario": "skirmish", "games": 4}
PLAYED = []  # each object that has acted


class Memory:
    def __init__(self):
        self.sides = set()
        self.started = []

    def act(self, view):
        if not any(self is other for other in PLAYED):
            assert not self.sides, "it was copied after it had played"
            PLAYED.append(self)
        self.sides.update(view.side[view.active].tolist())
        self.started += view.game_id[view.first].tolist()
        assert set(view.game_id[view.active.any(axis=1)].tolist()) <= set(self.started)
        return first_legal(view)


SHARED = Memory()
NAMED = f"{__name__}:SHARED"
WAYS = {
    "object": lambda: SHARED,
    "module:name": lambda: NAMED,
    "method": lambda: SHARED.act,
    "builder": lambda: lambda spec: SHARED,
}
USES = {
    "opponent": (4, lambda one: evaluate(BOARDING, one(), opponent=one(), **GAME)),
    "self": (2, lambda one: evaluate(BOARDING, one(), opponent="self", side="defender", **GAME)),
    "labels": (4, lambda one: evaluate(BOARDING, {"a": one(), "b": one()}, **GAME)),
    "rival": (4, lambda one: evaluate(BOARDING, ["random", "random"], opponent=one(), **GAME)),
    "scenarios": (2, lambda one: evaluate(GHOST, one(), scenario=["default", "fleet"], games=2)),
    "tournament": (8, lambda one: tournament(BOARDING, [one(), one(), "random"], **GAME)),
    "dataset": (4, lambda one: write_dataset(BOARDING, one(), "data", opponent=one(), **GAME)),
}


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
@pytest.mark.parametrize(("seats", "use"), USES.values(), ids=USES)
def test_each_seat_has_a_memory_of_its_own(seats, use, way, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PLAYED.clear()
    SHARED.__init__()
    assert "forfeit" not in str(use(way))
    assert len(PLAYED) == seats
    assert any(memory is SHARED for memory in PLAYED)
    for memory in PLAYED:
        assert len(memory.sides) == 1
        assert len(memory.started) == len(set(memory.started))


@pytest.mark.parametrize(("mission", "side"), [(GHOST, "hijackers"), (BOARDING, "both")])
def test_an_opponent_is_told_of_each_games_first_decision(mission, side, monkeypatch):
    monkeypatch.setattr("hullbreach.evaluation.match._GAMES_AT_ONCE", 2)
    PLAYED.clear()
    evaluate(mission, "random", opponent=Memory(), side=side, games=8)
    assert np.concatenate([memory.started for memory in PLAYED]).size == 8


def test_an_object_that_cannot_be_copied_plays_one_seat_and_no_more():
    agent = Memory()
    agent.plan = (action for action in range(9))
    with pytest.raises(UsageError, match="cannot be copied"):
        evaluate(BOARDING, agent, **GAME)
    assert evaluate(BOARDING, agent, side="attacker", **GAME).results[0]["games"] == 4
