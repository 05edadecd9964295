"""Every roll and every change is told."""

import pytest

from hullbreach.agents import make_agent
from hullbreach.envs.engine.opponents import build_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.ghost_in_the_machine import MISSION, MISSION_V0
from hullbreach.envs.ghost_in_the_machine.events import Kind
from hullbreach.envs.ghost_in_the_machine.narration import narrate
from hullbreach.envs.ghost_in_the_machine.state import Ship
from hullbreach.envs.kit.events import Event
from hullbreach.envs.kit.records import dtype_of, record_at
from hullbreach.envs.scenarios.files import load_config
from tests.ghost_in_the_machine.board import ALPHA, BLANK, EVERY_CARD, FIRST, MISS, WEST
from tests.ghost_in_the_machine.listener import Listener

NOT_TOLD = {
    "cos": "follows from the maneuvers flown",
    "sin": "follows from the maneuvers flown",
    "was_clear": "follows from its tokens",
    "options": "what it is being asked",
    "maneuver": "secret until it is flown",
    "action": "told when it is carried out",
    "target": "told when it is carried out",
    "fired_at": "only drawn",
    "boarded": "only drawn",
    "trail": "only drawn",
}


def test_the_listener_follows_every_field_that_is_told(board):
    assert {*vars(Listener(board.scenario).ships[0]), *NOT_TOLD} == set(dtype_of(Ship).names)


@pytest.mark.parametrize(
    ("mission", "scenario", "settings", "agent"),
    [
        (MISSION, "squadron", EVERY_CARD, "scripted"),
        (MISSION, "fleet", EVERY_CARD | {"viral_infection": False}, "random"),
        (MISSION, "escort", {"hijackers": "agents"}, "scripted"),
        (MISSION_V0, "seasoned", {}, "scripted"),
        (MISSION_V0, "squadron", {"hijackers": "agents", "viral_infection": False}, "random"),
        (MISSION_V0, "default", {"hijack_orders": False, "retreat": "fleet"}, "random"),
    ],
)
def test_a_listener_knows_every_die_and_token_from_the_events(mission, scenario, settings, agent):
    config = load_config(mission, scenario, settings)
    for seed in range(5):
        batch = build_batch(config, 1, seed, BatchOptions(restart=False, recording=True))
        view = batch.reset()
        player = make_agent(agent, batch.spec)
        listener = Listener(record_at(config.record))
        while True:
            for event in batch.games.events:
                listener.hear(event)
            listener.check(record_at(batch.games.records))
            if view.terminated[0]:
                break
            view = batch.step(player.act(view))


@pytest.mark.parametrize("kind", Kind)
def test_every_event_has_words(board, kind):
    assert narrate(board.scenario, Event(kind, FIRST, ALPHA, 1, 1, 1, 1)).strip()


def story(board):
    return [narrate(board.scenario, event).strip() for event in board.events(*Kind)]


def test_a_hijackers_miss_is_told(board):
    board.put(FIRST, 400, 400)
    board.put(ALPHA, 600, 400, WEST)
    board.attack(ALPHA, FIRST, *[BLANK] * 3, MISS, MISS)
    assert story(board)[-1] == "the attack misses"


def test_shields_that_return_are_told(board):
    board.put(FIRST, 400, 400, shields=0, disabled=1, scan=1)
    board.end_phase()
    assert "S0 is rid of the virus, and its shields return to 2" in story(board)
