"""The narration tells every roll and change, and no secret."""

import numpy as np

from hullbreach.agents import make_agent
from hullbreach.envs.digital_download import MISSION
from hullbreach.envs.digital_download.events import Kind
from hullbreach.envs.digital_download.narration import narrate
from hullbreach.envs.engine.opponents import build_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.kit.records import record_at
from hullbreach.envs.scenarios.files import load_config
from tests.digital_download.board import (
    AVATAR,
    BLANK,
    BLUE_RUNNER,
    BLUE_WARDEN,
    CRASH,
    HIT,
    Board,
    Fight,
)
from tests.digital_download.listener import Listener

# Frail carriers drop the cache, and eight drones seldom find room to enter.
EVENTFUL = {
    "collectives.red": ["runner", "patcher", "drones"],
    "collectives.blue": ["avatar", "runner", "patcher"],
    "programs.drones.models": 8,
    "programs.runner": {"stability": 4, "exes": ["blink", "shove"]},
}


def told(board):
    return [narrate(board.scenario, event).strip() for event in board.events(*Kind)]


def follow(config, seed):
    """Play a game, a fifth of it at random, and check a listener after each step."""
    batch = build_batch(config, 1, seed, BatchOptions(restart=False, recording=True))
    view = batch.reset()
    agents = [make_agent(name, batch.spec) for name in ("scripted,style=racing", "random")]
    rng = np.random.default_rng(seed)
    listener = Listener(record_at(config.record))
    kinds = set()
    while True:
        for event in batch.games.events:
            listener.hear(narrate(listener.scenario, event))
            kinds.add(event.kind)
        batch.games.events = []
        listener.check(record_at(batch.games.records))
        if view.terminated[0]:
            return kinds
        view = batch.step(agents[rng.random() < 0.2].act(view))


def test_a_listener_can_keep_the_whole_board_from_the_words():
    config = load_config(MISSION, "default", EVENTFUL)
    kinds = set()
    for seed in range(6):
        kinds |= follow(config, seed)
    assert kinds >= set(Kind) - {Kind.CACHE_RIDES}  # it is rare, and has a test of its own


def test_a_deleting_attack_tells_the_damage_and_what_was_lost():
    board = Fight().put(AVATAR, 6, 10).put(BLUE_RUNNER, 6, 9, stability=1).activate(AVATAR)
    told(board)
    board.play("attack_enemy_1", dice=[HIT, HIT, CRASH, *[BLANK] * 4])
    assert told(board) == [
        "R0 (avatar) attacks B1 (runner) from the rear: dice 6 6 12 5 5 5 5, hits 3, armour 0, "
        "damage 3",
        "B1 (runner) loses 1 stability, and has 0 left",
        "B1 (runner) is deleted",
    ]


def test_a_crash_with_no_room_says_so():
    board = Fight().put(AVATAR, 6, 10).put(BLUE_RUNNER, 6, 9).put(BLUE_WARDEN, 6, 7)
    board.activate(AVATAR).play("attack_enemy_1", dice=[CRASH, CRASH, *[BLANK] * 5])
    assert told(board)[-3:] == [
        "A 12 crashes into B1 (runner)",
        "B1 (runner) is pushed to 6, 8",
        "A 12 crashes into B1 (runner), but there is no room to push it",
    ]


def test_the_order_of_a_deck_is_not_told():
    red = ("card_0", "card_1", "card_2")
    first = Board().play(*red, "card_0", "card_1", "card_2")
    second = Board().play(*red, "card_3", "card_2", "card_0")
    assert told(first) == told(second)


def test_all_that_rides_on_a_schema_is_told():
    board = Fight().put(AVATAR, 6, 10).drop(7, 6).activate(AVATAR)
    told(board)
    assert told(board.play("rotate_large_right")) == [
        "Red rotates the large schema clockwise for 2 RAM",
        "R0 (avatar) rides to 6, 6, facing east",
        "The cache rides to 10, 7",
    ]
