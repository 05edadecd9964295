"""A decision in words."""

import re

import numpy as np
import pytest

from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.engine.opponents import build_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.kit.records import record_at
from tests.checker import RANDOM
from tests.support import BOARDING, DOWNLOAD, GHOST
from tests.tug import CONFIG


def section(text, title):
    return text.partition(f"\n{title}:\n")[2].partition("\n\nLegal actions")[0].split("\n")


@pytest.mark.parametrize(
    ("mission", "side", "steps"),
    [(GHOST, "players", 60), (BOARDING, "defender", 90), (DOWNLOAD, "blue", 240)],
)
def test_it_names_the_legal_actions_and_tells_each_event_once(mission, side, steps):
    """Row 1 of a batch, beside the same games played alone with their log on."""
    batch = make_batch(mission, 2, side=side, observation="none")
    config = batch.spec.config
    alone = build_batch(config, 1, 0, BatchOptions(side, recording=True, restart=False))
    view, news, told = batch.reset(), None, 0
    for _ in range(steps):
        if view.first[1]:
            alone.reset(first_game=view.game_id[1])
            news = []
        news += [config.mission.narrate(record_at(config.record), e) for e in alone.games.events]
        actions = RANDOM.act(view)
        if view.active[1, 0]:
            text = view.text(1)
            listed = re.findall(r"^- (\w+): .", "\n".join(section(text, "Legal actions")), re.M)
            assert listed == list(np.compress(view.action_mask[1, 0], batch.spec.action_names))
            assert section(text, "Since your last decision") == (news or ["Nothing happened."])
            told, news = told + len(news), []
        view, _ = batch.step(actions), alone.step(actions[1:])
    assert told > 30


def test_a_mission_without_words_gets_its_features_and_the_meanings_of_its_actions():
    view = build_batch(CONFIG, 1, 0, BatchOptions()).reset()
    assert "count = 0 (The count)" in view.text(0)
    assert view.text(0).endswith("- one: Add 1\n- two: Add 2, and go again")
    assert "two: Add 2" in view.spec.rules_text


def test_the_rules_in_short_have_the_scenarios_numbers():
    assert "17 rounds" in make_batch(GHOST, rounds=17).spec.rules_text


@pytest.mark.parametrize("place", [(2, 0), (-1, 0), (0, 2), ("0", 0)])
def test_a_row_or_seat_that_is_not_there(place):
    with pytest.raises(UsageError, match="must be a whole number from 0 to 1"):
        make_batch(GHOST, 2).reset().text(*place)
