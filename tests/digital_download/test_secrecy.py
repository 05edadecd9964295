"""Reordering the enemy's unplayed cards changes nothing that a side gets."""

import copy
from collections import Counter

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import digital_download, make_batch
from hullbreach.envs.digital_download import MISSION
from hullbreach.envs.digital_download.actions import FIRST_CARD
from hullbreach.envs.digital_download.state import Phase
from hullbreach.envs.kit.records import bytes_of, record_at
from tests.support import DOWNLOAD


def reorder(game, side, cards):
    """Says whether there was anything to reorder."""
    deck = game.decks[side]
    unplayed = deck.cards[deck.played : deck.ordered]
    unplayed[:] = np.roll(unplayed, 1)
    return len(unplayed) > 1 and deck.ordered == cards and deck.to_come > 0


def given_to(env, side):
    own, frame = [name for name in env.agents if name.startswith(side)], env.render()
    return (
        env.agent_selection,
        [[part.tobytes() for part in env.observe(name).values()] for name in own],
        [(env.infos[name], env.rewards[name]) for name in own],
        frame if isinstance(frame, str) else frame.tobytes(),
    )


@pytest.mark.parametrize(("side", "enemy"), [("red", 1), ("blue", 0)])
@pytest.mark.parametrize(("render_mode", "every"), [("ansi", 2), ("rgb_array", 25)])
def test_no_observation_mask_info_reward_or_picture_changes(side, enemy, render_mode, every):
    env = digital_download.env(viewpoint=side, render_mode=render_mode, reward="shaped")
    env.reset(seed=3)
    rng, changed, to_come = np.random.default_rng(0), 0, 20
    for step in range(130):
        action = rng.choice(np.flatnonzero(env.observe(env.agent_selection)["action_mask"]))
        twin = copy.deepcopy(env) if step % every == 0 else None
        env.step(action)
        if twin and reorder(record_at(twin.games.records), enemy, 4):
            twin.step(action)
            # Unless that step turned up one of those cards.
            if (
                len(
                    {e.games.records["decks"]["to_come"][0, enemy] for e in (env, twin)} | {to_come}
                )
                == 1
            ):
                assert given_to(twin, side) == given_to(env, side)
                assert (twin.state() != env.state()).any()
                changed += 1
        to_come = env.games.records["decks"]["to_come"][0, enemy]
    assert changed >= 1


def test_nothing_changes_while_the_enemy_orders_its_deck():
    seen = set()
    for order in ((0, 1, 2), (3, 1, 0), (2, 3, 1)):
        env = digital_download.env(starter="blue", viewpoint="red", render_mode="ansi")
        env.reset(seed=0)
        story = []
        for card in order:
            env.step(FIRST_CARD + card)
            known = env.games.as_known(0, np.arange(1))
            story.append((given_to(env, "red"), known.tobytes()))
        seen.add(repr(story))
    assert len(seen) == 1


@pytest.mark.parametrize("scenario", ["default", "asymmetric"])
def test_known_games_and_the_scripts_choices_do_not_change(scenario):
    batch = make_batch(DOWNLOAD, 24, scenario=scenario, side="red")
    view, script, changed = batch.reset(), make_agent("scripted", batch.spec), 0
    cards = len(batch.spec.settings["collectives"]["blue"])
    for _ in range(120):
        known, actions, true = (
            view.known_games().tobytes(),
            script.act(view),
            batch.games.records.copy(),
        )
        changed += sum(reorder(record_at(batch.games.records, row), 1, cards) for row in range(24))
        assert view.known_games().tobytes() == known
        np.testing.assert_array_equal(script.act(view), actions)
        batch.games.records[:] = true
        view = batch.step(actions)
    assert changed > 1000


@pytest.mark.parametrize(("barred", "orders"), [(-1, 24), (2, 18)])
def test_known_games_deal_every_order_that_the_enemy_could_have_chosen(barred, orders):
    batch = make_batch(DOWNLOAD, 1200, side="red", starter="blue")
    view = batch.reset()
    batch.games.records["decks"]["barred"][:, 1] = barred
    known = view.known_games()
    counts = Counter(map(tuple, known["decks"]["cards"][:, 1, :4].tolist()))
    assert len(counts) == orders
    assert max(counts.values()) < 1.6 * 1200 / orders
    assert barred not in {order[0] for order in counts}
    assert (known["decks"][:, 0] == batch.games.records["decks"][:, 0]).all()


@pytest.mark.parametrize(("viewpoint", "hidden"), [("red", 4), ("blue", 3), (None, 0)])
def test_a_side_sees_its_own_order_and_a_spectator_both(viewpoint, hidden):
    env = digital_download.env(starter="red", render_mode="ansi", viewpoint=viewpoint)
    env.reset(seed=0)
    while record_at(env.games.records).phase == Phase.ORDER:
        env.step(env.observe(env.agent_selection)["action_mask"].argmax())
    assert env.render().count("card ?") == hidden


def all_that_a_side_gets(view):
    sim = view.simulate(copies=2, seed=1)
    given = [view.with_observation(name).observation for name in MISSION.observers]
    given += [view.action_mask, bytes_of(sim.games.records).copy()]
    for _ in range(6):
        given.append(sim.step(sim.view.action_mask.argmax(axis=-1)).observation)
    return [array.tobytes() for array in given], view.text(0)


@pytest.mark.parametrize(("side", "enemy"), [("red", 1), ("blue", 0)])
def test_no_observer_text_or_simulation_tells_the_enemys_order_or_the_dice(side, enemy):
    batch = make_batch(DOWNLOAD, 8, side=side)
    view = batch.reset()
    script = make_agent("scripted", batch.spec)
    records = batch.games.records
    reordered = 0
    for step in range(120):
        if step % 10 == 0:
            before = all_that_a_side_gets(view)
            true = records.copy()
            reordered += sum(reorder(record_at(records, row), enemy, 4) for row in range(8))
            for stream in ("dice", "setup"):
                records[stream]["key"] += 1
            assert all_that_a_side_gets(view) == before
            records[:] = true
        view = batch.step(script.act(view))
    assert reordered > 30
