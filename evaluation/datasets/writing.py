"""Writing a dataset shard by shard, and going on with one that stopped."""

import math
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...agents.loading import label_of, mission_for
from ...envs.engine.config import Config
from ...envs.engine.options import BatchOptions, is_shaped
from ...envs.engine.spec import Spec
from ...envs.engine.threads import thread_count
from ...envs.engine.view import AgentChoice, observation_of
from ...envs.kit.errors import UsageError, as_path, whole_number
from ...envs.kit.observers import NO_FEATURES
from ...envs.scenarios.files import ScenarioChoice
from ...storage.datasets import INDEX, Index, read_index, shard_file
from ...storage.files import check_empty, claim_once, write_json, writing
from ...storage.headings import games_of
from ...storage.journals import Signature
from ..cast import Cast
from ..guard import AgentError
from ..lineup import config_for
from ..match import MAX_GAMES, Leg, plan_legs
from ..progress import progress_bar
from ..signatures import (
    check_same_agent,
    check_same_request,
    scenarios_request,
    sign,
    stored_config,
    versioned,
)
from ..stopping import stopped
from .playing import play_shard
from .reading import Dataset

MAX_SHARD_GAMES = 4096
MAX_SHARDS = 100_000
_UNLISTED_SHARE = 0.01  # of the shards. Listing each of thousands at once would take too long


def write_dataset(
    mission: str,
    agent: AgentChoice,
    out: str | os.PathLike[str],
    *,
    games: int = 1000,
    shard_games: int = 250,
    seed: int = 0,
    side: str | None = None,
    opponent: AgentChoice | None = None,
    reward: str = "outcome",
    observation: str | None = None,
    scenario: ScenarioChoice | None = None,
    settings: Mapping[str, Any] | None = None,
    threads: int | None = None,
    device: str = "cpu",
    resume: bool = False,
    progress: bool = False,
    **more_settings: Any,
) -> Dataset:
    """Write an agent's decisions in games of the training stream, which no evaluation uses.

    `observation` is the one that is stored. The agent is given its own, which is the default.
    """
    folder = as_path("out", out)
    resuming = resume and (folder / INDEX).is_file()
    if resuming:
        mission = versioned(mission, read_index(folder).mission_id)
    found = mission_for(mission, [agent, opponent], scenario)
    side = found.pick_side(side)
    opponent = found.default_opponent(side) if opponent is None else opponent
    config = config_for(found, scenario, [agent, opponent], settings, more_settings)
    games = whole_number("games", games, 1, MAX_GAMES)
    shard_games = whole_number("shard_games", shard_games, 1, MAX_SHARD_GAMES)
    _check_shard_count(games, shard_games)
    seed = whole_number("seed", seed, 0)
    threads = thread_count(threads)
    reward = "shaped" if is_shaped(reward) else "outcome"

    legs = plan_legs(config, agent, opponent, side, games, Cast(device))
    if observation is None and observation_of(legs[0].agent) != NO_FEATURES:
        observation = observation_of(legs[0].agent)
    spec = Spec(legs[0].config, legs[0].side, observation)
    rival = sign(opponent, [leg.opponent for leg in legs], found).model_dump()
    index = Index(
        **games_of(config, seed),
        side=side,
        reward=reward,
        observation=spec.observation,
        agent=label_of(agent),
        **sign(agent, [leg.agent for leg in legs], found).model_dump(),
        opponent=label_of(opponent),
        **{f"opponent_{key}": value for key, value in rival.items()},
        games=games,
        shards=[],
        sides=list(found.sides),
        agent_names=list(spec.agent_names),
        feature_names=list(spec.feature_names),
        action_names=list(spec.action_names),
    )
    options = BatchOptions(reward=reward, observation=spec.observation, threads=threads)
    if not (resuming or _is_unfinished(folder)):
        check_empty(folder)  # before the lock, which would be left among a user's files
    with claim_once(folder):
        if resuming:
            _take_up(folder, config, index)
        elif _is_unfinished(folder):
            raise UsageError(f"{folder} holds a dataset that stopped. Add --resume to go on")
        else:
            check_empty(folder)
        _Writer(folder, index).write(legs, options, shard_games, progress)
    return Dataset(folder, index)


def _check_shard_count(games: int, shard_games: int) -> None:
    if math.ceil(games / shard_games) > MAX_SHARDS:
        raise UsageError(
            f"a dataset has up to {MAX_SHARDS:,} shards, so {games:,} games need "
            f"--shard-games {math.ceil(games / MAX_SHARDS):,} or more"
        )


def _is_unfinished(folder: Path) -> bool:
    with suppress(UsageError, OSError):
        return read_index(folder).missing_games > 0
    return False


def _names_of(index: Index) -> dict[str, str]:
    """What errors call each player, by the prefix of its fields."""
    return {"": f"the agent {index.agent}", "opponent_": f"the opponent {index.opponent}"}


def _request(config: Config, index: Index) -> dict[str, Any]:
    flags = ("seed", "side", "games", "reward", "observation", "agent", "opponent")
    return scenarios_request([config]) | {f"--{flag}": getattr(index, flag) for flag in flags}


def _take_up(folder: Path, config: Config, index: Index) -> None:
    """Give the new index the finished shards, if it asks for the same dataset."""
    before = read_index(folder)
    check_same_request(folder, _request(stored_config(before), before), _request(config, index))
    for prefix, who in _names_of(index).items():
        now = Signature.of(index, prefix)
        old = Signature.of(before, prefix)
        if who == before.stopped_by:  # its code may have been mended
            old.fingerprint = now.fingerprint
        if before.shards:
            check_same_agent(folder, who, old, now)
    index.command = before.command
    index.shards = before.shards
    with writing(folder):
        number = len(index.shards)
        while shard_file(folder, number).exists():  # a kill kept it from being listed
            shard_file(folder, number).unlink()
            number += 1


class _Writer:
    def __init__(self, folder: Path, index: Index) -> None:
        self._folder = folder
        self._index = index
        self._listed = 0
        # The first release stored no such column, and all shards must have the same.
        self._with_illegal = all(shard.illegal_actions is not None for shard in index.shards)

    def write(
        self, legs: list[Leg], options: BatchOptions, shard_games: int, progress: bool
    ) -> None:
        index = self._index
        if not index.missing_games:
            index.count_illegal_actions()
            return
        self._write_index()  # first, so that whatever a kill leaves can be resumed
        try:
            self._play(legs, options, shard_games, progress)
            self._write_index()
        except (UsageError, KeyboardInterrupt) as cause:
            if not index.shards:
                self._leave_no_trace()
                raise
            index.stopped_by = cause.who if isinstance(cause, AgentError) else None
            with suppress(UsageError):  # the disk may be what failed
                self._write_index()
            dataset = Dataset(self._folder, index)
            advice = "Add --resume to go on."
            raise stopped(cause, dataset, index.unfinished_note, advice) from cause.__cause__

    def _play(
        self, legs: list[Leg], options: BatchOptions, shard_games: int, progress: bool
    ) -> None:
        index = self._index
        done = index.games - index.missing_games
        with progress_bar(progress) as bar:
            task = bar.add_task("Playing", total=index.games, completed=done, note="")
            for leg in [leg for leg in legs if done < leg.games.stop]:
                guarded = leg.guarded(*_names_of(index).values())
                batch = guarded.batch(index.seed, options, most_games=shard_games)
                while done < leg.games.stop:
                    games = range(done, min(done + shard_games, leg.games.stop))
                    file = shard_file(self._folder, len(index.shards))
                    shard = play_shard(file, batch, guarded.agent, games, self._with_illegal)
                    index.shards.append(shard)
                    done = games.stop
                    if len(index.shards) >= self._listed * (1 + _UNLISTED_SHARE):
                        self._write_index()
                    bar.update(task, completed=done)

    def _write_index(self) -> None:
        self._index.count_illegal_actions()
        write_json(self._folder / INDEX, self._index)
        self._listed = len(self._index.shards)

    def _leave_no_trace(self) -> None:
        with suppress(OSError):
            shard_file(self._folder, 0).unlink(missing_ok=True)
            (self._folder / INDEX).unlink()
