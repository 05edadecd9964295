"""One checker that plays any mission and scenario at random, and tests the contract's promises."""

import copy
import pickle

import numpy as np

from hullbreach.agents.sampling import RandomAgent
from hullbreach.envs.adapters import spaces
from hullbreach.envs.adapters.aec import MissionAECEnv
from hullbreach.envs.adapters.parallel import MissionParallelEnv
from hullbreach.envs.engine.opponents import build_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.kit.records import record_at
from tests.support import run_uncompiled

SEED = 7
RANDOM = RandomAgent(None)


def make(config, games, **options):
    return build_batch(config, games, SEED, BatchOptions(**options))


def check_views(config, steps=60, games=64):
    """Spaces, masks, rewards and restarts."""
    mission = config.mission
    features, states = map(
        spaces.feature_space, (mission.observer().record, mission.state_features)
    )
    batch = make(config, games, state=True, final_observation=True, illegal="raise")
    view, finished = batch.reset(), 0
    while steps > 0 or not finished:
        steps -= 1
        assert steps > -1000, "no game ends"
        for values, space in ((view.observation, features), (view.state, states)):
            assert ((values >= space.low) & (values <= space.high)).all()
        choices = view.action_mask.sum(axis=2)
        assert np.isin(view.action_mask, (0, 1)).all()
        assert (choices[view.active] >= 2).all()
        assert (choices[~view.active] == 1).all()
        assert view.action_mask[~view.active, 0].all()
        assert view.active.any(axis=1).all()
        movers = batch.games.records["mover"]
        assert (view.side == movers[:, None])[view.active].all()
        ids = view.game_id
        view = batch.step(RANDOM.act(view))
        assert not view.truncated.any()
        assert (view.first == view.terminated).all()
        assert (view.game_id == ids + games * view.terminated).all()
        assert not view.reward[~view.terminated].any()
        assert not view.outcome[~view.terminated].any()
        assert not view.outcome.sum(axis=1).any()
        assert not view.final_observation[~view.terminated].any()
        finished += view.terminated.sum()


def check_position(batch, view, row, legal_actions, invariants):
    """`legal_actions` is the test's own reading of the rules."""
    game, scenario = record_at(batch.games.records, row), record_at(batch.spec.config.record)
    invariants(game, scenario)
    for agent, mask in zip(view.agent[row], view.action_mask[row], strict=True):
        expected = legal_actions(game, scenario, agent)
        offered = set(np.compress(mask, batch.spec.action_names))
        assert offered == (expected if len(expected) > 1 else {"pass"}), offered ^ expected


def check_masks(config, legal_actions, invariants, steps=40, games=3):
    batch = make(config, games)
    view = batch.reset()
    for _ in range(steps):
        for row in range(games):
            check_position(batch, view, row, legal_actions, invariants)
        view = batch.step(RANDOM.act(view))


def check_copies(config, steps=30):
    original = make(config, 4, reward="shaped")
    view = original.reset()
    for _ in range(3):
        view = original.step(RANDOM.act(view))
    twins = copy.deepcopy(original), pickle.loads(pickle.dumps(original))
    for _ in range(steps):
        actions = RANDOM.act(view)
        view = original.step(actions)
        for twin in twins:
            assert_same_view(twin.step(actions), view)


def assert_same_view(first, second):
    for name in ("observation", "action_mask", "reward", "terminated", "game_id", "seed"):
        np.testing.assert_array_equal(getattr(first, name), getattr(second, name), name)


def check_uncompiled(config, steps=24):
    compiled, plain = (make(config, 1, reward="shaped", state=True, recording=True) for _ in "ab")
    run_uncompiled(plain.games)
    view, plain_view = compiled.reset(), plain.reset()
    for _ in range(steps):
        assert plain.games.records.tobytes() == compiled.games.records.tobytes()
        assert plain.games.events == compiled.games.events
        assert plain_view.known_games().tobytes() == view.known_games().tobytes()
        np.testing.assert_array_equal(plain_view.action_mask, view.action_mask)
        for name in ("observation", "state", "reward"):
            np.testing.assert_allclose(getattr(plain_view, name), getattr(view, name), atol=1e-6)
        actions = RANDOM.act(view)
        view, plain_view = compiled.step(actions), plain.step(actions)


def stories(config, games, threads, wanted):
    """Everything that is seen in each of the first games, by game id."""
    batch = make(config, games, threads=threads)
    view, seen = batch.reset(), {game: [] for game in range(wanted)}
    while view.game_id.min() < wanted:
        before, view = view, batch.step(RANDOM.act(view))
        for row in np.flatnonzero(before.game_id < wanted):
            story = before.observation[row].tobytes(), view.reward[row].tobytes()
            seen[before.game_id[row]].append(story)
    return seen


def check_batch_sizes(config, wanted=8):
    alone = stories(config, 1, 1, wanted)
    assert len({tuple(story) for story in alone.values()}) > wanted / 2
    for games, threads in ((5, 1), (5, 2), (16, 3)):
        assert stories(config, games, threads, wanted) == alone


def check_forms_agree(config, games=2, copy_every=7):
    """The batch and both PettingZoo forms play the same games, and copies go on identically."""
    batch, parallel, aec = make(config, 1), MissionParallelEnv(config), MissionAECEnv(config)
    view, names = batch.reset(), config.seating.names
    for game in range(games):
        seed = SEED if game == 0 else None
        observations, _ = parallel.reset(seed=seed)
        aec.reset(seed=seed)
        while parallel.agents:
            copying = batch.games.records["steps"][0] % copy_every == 1
            parallel = pickle.loads(pickle.dumps(parallel)) if copying else parallel
            actions, chosen = RANDOM.act(view), {}
            for seat in np.flatnonzero(view.active[0]):
                aec, name = copy.deepcopy(aec) if copying else aec, names[view.agent[0, seat]]
                assert aec.agent_selection == name
                for seen in (observations[name], aec.last()[0]):
                    np.testing.assert_array_equal(seen["observation"], view.observation[0, seat])
                    np.testing.assert_array_equal(seen["action_mask"], view.action_mask[0, seat])
                chosen[name] = actions[0, seat]
                aec.step(chosen[name])
            view = batch.step(actions)
            observations, rewards, terminations, _, _ = parallel.step(chosen)
            assert list(rewards.values()) == list(aec.rewards.values()) == view.reward[0].tolist()
            assert terminations == aec.terminations == dict.fromkeys(names, view.terminated[0])
