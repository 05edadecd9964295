"""Until the reveal, the attacker gets the same whichever defender stands at which marker."""

from itertools import permutations

import numpy as np
import pytest

from hullbreach.envs import boarding_action, make_batch
from hullbreach.envs.boarding_action.state import Phase
from hullbreach.envs.kit.records import record_at
from tests.support import BOARDING

SEED = 5


def set_up(order, **keywords):
    """What the attacker gets at each step before the reveal. `order` deals units to sites."""
    env = boarding_action.env(viewpoint="attacker", **keywords)
    env.reset(seed=SEED)
    game, sites, got = record_at(env.games.records), [], []
    while not game.revealed:
        boarders = [name for name in env.agents if name.startswith("boarder")]
        frame = env.render()
        got.append(
            (
                env.agent_selection,
                [
                    env.observe(name)[key].tobytes()
                    for name in boarders
                    for key in ("observation", "action_mask")
                ],
                [(env.infos[name], env.rewards[name]) for name in boarders],
                frame if isinstance(frame, str) else frame.tobytes(),
            )
        )
        legal = np.flatnonzero(env.observe(env.agent_selection)["action_mask"])
        if game.phase == Phase.DEPLOYMENT:
            sites = sites or [legal[[1, 7, 12, 13][place]] for place in order]
            env.step(sites.pop(0))
        else:
            env.step(legal[len(legal) // 2 + len(got)])
    return got, env.observe("boarder_0")["observation"].tobytes()


@pytest.mark.parametrize("render_mode", ["ansi", "rgb_array"])
def test_swapping_units_changes_no_observation_mask_info_reward_or_picture(render_mode):
    first, revealed = set_up((0, 1, 2, 3), render_mode=render_mode, reward="shaped")
    for order in ((2, 1, 0, 3), (3, 0, 1, 2)):
        swapped, revealed_otherwise = set_up(order, render_mode=render_mode, reward="shaped")
        assert swapped == first
        assert revealed_otherwise != revealed


class Defender:
    def __init__(self, order):
        self.order, self.sites = order, []

    def act(self, view):
        legal = np.flatnonzero(view.action_mask[0, 0])
        if view.known_games()["phase"][0] != Phase.DEPLOYMENT:
            return np.array([[legal[0]]])
        self.sites = self.sites or [legal[[1, 7, 12, 13][place]] for place in self.order]
        return np.array([[self.sites.pop(0)]])


def views(order):
    batch = make_batch(BOARDING, 1, SEED, side="attacker", opponent=Defender(order))
    view, got = batch.reset(), []
    while not batch.games.records["revealed"][0]:
        arrays = [value.tobytes() for value in vars(view).values() if isinstance(value, np.ndarray)]
        got.append((arrays, view.known_games().tobytes()))
        view = batch.step(view.action_mask.shape[-1] - 1 - view.action_mask[..., ::-1].argmax(-1))
    return got, view.known_games().tobytes()


def test_swapping_units_changes_nothing_that_an_agent_may_ask_of_its_view():
    results = [views(order) for order in permutations(range(4))]
    assert len(results[0][0]) >= 3
    assert all(hidden == results[0][0] for hidden, _ in results)
    assert len({revealed for _, revealed in results}) == 24


def all_that_is_shown(order, dice_key):
    """To the attacker, at each of its decisions before the reveal."""
    batch = make_batch(BOARDING, 1, SEED, side="attacker", opponent=Defender(order))
    view = batch.reset()
    batch.games.records["dice"]["key"] = dice_key
    shown = []
    while not batch.games.records["revealed"][0]:
        observers = batch.spec.config.mission.observers
        shown.append([view.with_observation(name).observation.tobytes() for name in observers])
        shown.append((view.text(), view.simulate(copies=2, seed=0).games.records.tobytes()))
        view = batch.step(view.action_mask.argmax(axis=-1))  # the breach, which rolls no dice
    return shown


def test_neither_the_secret_nor_the_dice_to_come_change_an_observer_a_text_or_a_simulation():
    first = all_that_is_shown((0, 1, 2, 3), dice_key=1)
    assert len(first) >= 6
    assert all_that_is_shown((3, 0, 1, 2), dice_key=1) == first
    assert all_that_is_shown((0, 1, 2, 3), dice_key=2) == first


def test_known_games_deal_the_hidden_units_anew_for_the_attacker_only():
    batch = make_batch(BOARDING, 400, **{"objectives.count": 1})
    view = batch.reset()
    for _ in range(5):
        true, known = (
            g["units"]["site"][:, 3:7] for g in (batch.games.records, view.known_games())
        )
        np.testing.assert_array_equal(known, true)
        view = batch.step(view.action_mask.argmax(axis=-1))
    true, known = (g["units"]["site"][:, 3:7] for g in (batch.games.records, view.known_games()))
    np.testing.assert_array_equal(np.sort(known), np.sort(true))
    assert (known == true).mean() == pytest.approx(1 / 4, abs=0.05)


@pytest.mark.parametrize(
    ("viewpoint", "shown"), [("attacker", False), ("defender", True), (None, True)]
)
def test_the_defender_and_a_spectator_see_who_is_where(viewpoint, shown):
    env = boarding_action.env(render_mode="ansi", viewpoint=viewpoint)
    env.reset(seed=SEED)
    while record_at(env.games.records).phase != Phase.ARRIVAL:
        env.step(env.observe(env.agent_selection)["action_mask"].argmax())
    picture = env.render()
    assert ("D2" in picture, picture.count("??")) == (shown, 0 if shown else 4)
