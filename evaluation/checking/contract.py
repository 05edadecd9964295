"""Checks of the rules and observers. Each takes one scenario."""

import copy
import pickle
from collections import defaultdict

import numpy as np

from ...envs.adapters.aec import MissionAECEnv
from ...envs.adapters.parallel import MissionParallelEnv
from ...envs.engine.batch import Batch
from ...envs.engine.config import Config
from ...envs.engine.engine import PlainEngine
from ...envs.engine.threads import FEWEST_IN_A_PART
from ...envs.engine.view import View, narrowed
from ...envs.kit.features import FEATURE_LIMIT
from ...envs.kit.game import NO_WINNER, PASS
from ...envs.kit.observers import NO_FEATURES
from ...envs.kit.records import record_at
from .playing import (
    MOST_STEPS,
    SEED,
    ContractError,
    differing_feature,
    differing_fields,
    make,
    random_actions,
    require,
    require_same_view,
)

_TOLERANCE = 1e-6  # of float32 features and rewards, between plain and compiled arithmetic
_USUAL_CAUSES = "Use only `kit.roll` and `kit.uniform` for chance, and `int(flag)` to count a flag"


def check_plain_rules(config: Config, observe_every: int = 40) -> None:
    """A whole game goes the same as plain Python, which also checks every index."""
    options = {"observation": NO_FEATURES, "restart": False, "recording": True}
    plain = make(config, 1, **options)
    plain.games.engine = PlainEngine(config.mission, config.record.dtype)
    compiled = make(config, 1, **options)
    # The plain rules go first, since compiled ones would write past an array's end unnoticed.
    plain_view = plain.reset()
    view = compiled.reset()
    for step in range(MOST_STEPS):
        promise = f"plain and compiled rules must agree, but at step {step} they differ in"
        fields = differing_fields(plain.games.records, compiled.games.records)
        require(not fields, f"{promise} {', '.join(fields)}. {_USUAL_CAUSES}")
        require(plain.games.events == compiled.games.events, f"{promise} their events")
        require(plain_view.action_mask == view.action_mask, f"{promise} the legal actions")
        if step % observe_every < 3 or view.terminated[0]:
            _compare_outputs(plain, plain_view, compiled, view, promise, step % observe_every)
        if view.terminated[0]:
            return
        actions = random_actions(view)
        plain_view = plain.step(actions)
        view = compiled.step(actions)
    require(False, f"a game must end, but random play went on for {MOST_STEPS:,} steps")


def _compare_outputs(
    plain: Batch, plain_view: View, compiled: Batch, view: View, promise: str, turn: int
) -> None:
    """Plain observers are slow, so they take turns."""
    mission = view.spec.config.mission
    for name in list(mission.observers)[turn % 3 :: 3]:
        seen = plain_view.with_observation(name)
        feature = differing_feature(seen, view.with_observation(name), _TOLERANCE)
        require(feature is None, f"{promise} the feature {feature} of {name!r}")
    fields = differing_fields(plain_view.known_games(), view.known_games())
    require(not fields, f"{promise} {', '.join(fields)} after `resample_hidden`")
    rewards = plain.games.total_reward(True) - compiled.games.total_reward(True)
    require(np.abs(rewards) <= 10 * _TOLERANCE, f"{promise} the rewards")
    if mission.state_features and turn == 0:
        state = plain.games.state() - compiled.games.state()
        require(np.abs(state) <= _TOLERANCE, f"{promise} the state")


def check_views(config: Config, least_steps: int = 60, games: int = 64) -> None:
    """Features, masks, rewards and restarts."""
    batch = make(config, games, final_observation=True, illegal="raise")
    view = batch.reset()
    finished = 0
    for step in range(MOST_STEPS):
        _check_masks(batch, view)
        _check_features(view)
        if step % 8 == 0:
            _check_other_features(batch, view)
        ids = view.game_id
        view = batch.step(random_actions(view))
        _check_endings(view)
        require(view.game_id == ids + games * view.terminated, "the rules must leave `game_id` be")
        finished += view.terminated.sum()
        if finished and step >= least_steps:
            return
    require(False, f"a game must end, but random play went on for {MOST_STEPS:,} steps")


def _check_masks(batch: Batch, view: View) -> None:
    records = batch.games.records
    choices = view.action_mask.sum(axis=2)
    require(np.isin(view.action_mask, (0, 1)), "`legal` must write only 0 or 1")
    require(
        choices[view.active] >= 2,
        "an agent that decides must have two or more legal actions. Play forced ones in `advance`",
    )
    require(
        (choices[~view.active] == 1) & view.action_mask[~view.active, PASS],
        "`legal` must mark nothing for an agent that does not decide",
    )
    require(view.active.any(axis=1) | records["over"], "somebody must decide until a game is over")
    on_the_move = view.side == records["mover"][:, None]
    require(on_the_move[view.active], "the agents that decide must be on the side `game.mover`")


def _check_features(view: View) -> None:
    within = np.abs(view.observation) <= FEATURE_LIMIT  # which NaN fails too
    if not within.all():
        place = tuple(np.argwhere(~within)[0])
        require(
            False,
            f"features must lie within {FEATURE_LIMIT:g} of zero, but "
            f"{view.spec.feature_names[place[-1]]} of {view.spec.observation!r} "
            f"was {view.observation[place]:g}",
        )


def _check_other_features(batch: Batch, view: View) -> None:
    mission = view.spec.config.mission
    some = narrowed(view, np.arange(min(batch.num_games, 16)))
    for name in mission.observers:
        _check_features(some.with_observation(name))
    if mission.state_features:
        within = np.abs(batch.games.state()) <= FEATURE_LIMIT
        require(within, f"the state's features must lie within {FEATURE_LIMIT:g} of zero")


def _check_endings(view: View) -> None:
    going_on = ~view.terminated
    require(view.first == view.terminated, "a finished game must restart, and no other")
    require(np.isfinite(view.reward), "rewards must be finite")
    require(view.reward[going_on] == 0, "without shaping, `score` must be 0 until the game is over")
    require(view.outcome[going_on] == 0, "only a finished game has an outcome")
    assert view.final_observation is not None
    require(view.final_observation[going_on] == 0, "only a finished game has a final observation")


def check_results(config: Config, games: int = 8) -> None:
    """Winners, and the columns that an evaluation reports."""
    batch = make(config, games, observation=NO_FEATURES, restart=False)
    records = batch.games.records
    view = batch.reset()
    for _ in range(MOST_STEPS):
        view = batch.step(random_actions(view))
        if records["over"].all():
            break
    require(np.isin(records["winner"], (0, 1, NO_WINNER)), "`winner` must be a side or NO_WINNER")
    columns = config.mission.report(records, record_at(config.record))
    require("ending" in columns, '`report` must give a column "ending"')
    for name, column in columns.items():
        require(np.shape(column) == (games,), f"`report` must give {name!r} a value for each game")


def check_copies(config: Config, steps: int = 30) -> None:
    try:
        pickle.dumps(config.mission)
    except (pickle.PicklingError, AttributeError) as error:
        promise = "a mission's functions must be at the top level of a module, so that it pickles"
        raise ContractError(f"{promise}: {error}") from None
    original = make(config, 4, reward="shaped")
    view = original.reset()
    for _ in range(3):
        view = original.step(random_actions(view))
    twins = copy.deepcopy(original), pickle.loads(pickle.dumps(original))
    for _ in range(steps):
        actions = random_actions(view)
        view = original.step(actions)
        for twin in twins:
            require_same_view(twin.step(actions), view, "a copy must go on identically")


def _stories(config: Config, games: int, threads: int, wanted: int) -> dict[int, list[bytes]]:
    """Everything that is seen in each of the first games, by game id."""
    batch = make(config, games, threads=threads)
    # The wanted games are spread over the rows, so that each thread plays some of them.
    rows_in_order = np.argsort(np.arange(games) % max(games // wanted, 1), kind="stable")
    view = batch.start_games(np.argsort(rows_in_order))
    seen = defaultdict(list)
    while view.game_id.min() < wanted:
        before = view
        view = batch.step(random_actions(view))
        for row in np.flatnonzero(before.game_id < wanted):
            story = before.observation[row].tobytes() + view.reward[row].tobytes()
            seen[int(before.game_id[row])].append(story)
    return seen


def check_batch_sizes(config: Config, wanted: int = 8) -> None:
    alone = _stories(config, 1, 1, wanted)
    require(len(set(map(tuple, alone.values()))) > 1, "random games must not all be the same")
    for games, threads in ((5, 1), (2 * FEWEST_IN_A_PART, 2), (3 * FEWEST_IN_A_PART + 1, 3)):
        same = _stories(config, games, threads, wanted) == alone
        require(same, "a game must be the same in any batch, so rules keep nothing outside it")


def check_forms_agree(config: Config, games: int = 2, copy_every: int = 7) -> None:
    """The batch and both PettingZoo forms play the same games, and copies go on identically."""
    batch = make(config, 1)
    parallel = MissionParallelEnv(config)
    aec = MissionAECEnv(config)
    names = config.seating.names
    view = batch.reset()
    for game in range(games):
        seed = SEED if game == 0 else None
        observations, _ = parallel.reset(seed=seed)
        aec.reset(seed=seed)
        while parallel.agents:
            if batch.games.records["steps"][0] % copy_every == 1:
                parallel = pickle.loads(pickle.dumps(parallel))
            actions = random_actions(view)
            chosen = {}
            for seat in np.flatnonzero(view.active[0]):
                if batch.games.records["steps"][0] % copy_every == 1:
                    aec = copy.deepcopy(aec)
                name = names[view.agent[0, seat]]
                require(aec.agent_selection == name, "`seat` must list the deciding agents")
                for seen in (observations[name], aec.last()[0]):
                    require(seen["observation"] == view.observation[0, seat], "features differ")
                    require(seen["action_mask"] == view.action_mask[0, seat], "masks differ")
                chosen[name] = actions[0, seat]
                aec.step(chosen[name])
            if not chosen:  # the game was over before anybody had a choice
                aec.step(PASS)
            view = batch.step(actions)
            observations, rewards, terminations, _, _ = parallel.step(chosen)
            paid = dict(zip(names, view.reward[0].tolist(), strict=True))
            require(rewards == aec.rewards == paid, "rewards differ")
            ended = dict.fromkeys(names, view.terminated[0])
            require(terminations == aec.terminations == ended, "endings differ")
