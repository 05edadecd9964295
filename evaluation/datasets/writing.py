"""Playing the games of a dataset."""

import io
import os
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from ...agents.loading import identity, label_of, make_agent
from ...envs.engine.batch import Batch
from ...envs.engine.opponents import build_batch
from ...envs.engine.options import BatchOptions
from ...envs.engine.view import Agent, AgentChoice
from ...envs.kit.errors import as_path, plain_name, whole_number
from ...envs.registry import find_mission
from ...envs.scenarios.files import ScenarioChoice
from ...storage.datasets import INDEX, Index, Shard, shard_file
from ...storage.files import claim_empty, write_atomically, write_json
from ...storage.headings import games_of
from ..lineup import config_for, opponent_for
from ..match import MAX_GAMES, Columns, joined
from ..progress import progress_bar
from .folder import Dataset

MAX_SHARD_GAMES = 4096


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
    scenario: ScenarioChoice | None = None,
    settings: Mapping[str, Any] | None = None,
    threads: int = 1,
    device: str = "cpu",
    progress: bool = False,
    **more_settings: Any,
) -> Dataset:
    """Write an agent's decisions in games of the training stream, which no evaluation uses."""
    found, folder = find_mission(mission), as_path("out", out)
    side = found.pick_side(side)
    opponent = found.default_opponent(side) if opponent is None else opponent
    config = config_for(found, scenario, [agent, opponent], settings, more_settings)
    games, seed = whole_number("games", games, 1, MAX_GAMES), whole_number("seed", seed, 0)
    rows = min(whole_number("shard_games", shard_games, 1, MAX_SHARD_GAMES), games)
    rival = opponent_for(agent, opponent)
    options = BatchOptions(None, rival, reward, threads=threads, device=device, restart=False)
    shares = found.games_by_side(side, games)
    batches = [
        build_batch(config, min(rows, count), seed, replace(options, side=own))
        for own, count in shares.items()
    ]
    players = [make_agent(agent, batch.spec, device) for batch in batches]
    spec = batches[0].spec
    index = Index(
        **games_of(config, seed),
        side=side,
        reward=plain_name(reward),
        agent=label_of(agent),
        **identity(players[0]),
        opponent=label_of(opponent),
        games=games,
        shards=[],
        sides=list(found.sides),
        agent_names=list(spec.agent_names),
        feature_names=list(spec.feature_names),
        action_names=list(spec.action_names),
    )
    with claim_empty(folder), progress_bar(progress) as bar:
        task, done = bar.add_task("Playing", total=games, note=""), 0
        for batch, player, stop in zip(batches, players, accumulate(shares.values()), strict=True):
            while done < stop:
                wanted = min(batch.num_games, stop - done)
                _add_shard(folder, index, _play(batch, player, done, wanted), wanted)
                done += wanted
                bar.update(task, completed=done)
    return Dataset(folder, index)


def _add_shard(folder: Path, index: Index, arrays: Any, games: int) -> None:
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    write_atomically(shard_file(folder, len(index.shards)), content.getvalue())
    index.shards.append(Shard(games=games, decisions=len(arrays["action"])))
    write_json(folder / INDEX, index)


def _play(batch: Batch, agent: Agent, first_game: int, games: int) -> Columns:
    view, steps = batch.reset(first_game=first_game), []
    side = batch.spec.config.mission.sides.index(str(batch.spec.side))
    outcome, finished = np.zeros(batch.num_games, np.int8), np.zeros(batch.num_games, np.bool_)
    paid = np.zeros(view.active.shape)  # to each seat so far
    while not finished.all():
        asked = row, seat = np.nonzero(view.active[:games])
        agents = view.agent.copy()
        step = {
            "observation": view.observation[asked],
            "action_mask": view.action_mask[asked] > 0,
            "agent": agents[asked],
            "game_id": view.game_id[row],
            "seat": seat,
            "reward": paid[asked],
        }
        actions = agent.act(view)
        view = batch.step(actions)
        played = np.where(
            view.illegal_actions[asked],
            step["action_mask"].argmax(axis=1),
            np.asarray(actions)[asked],
        )
        steps.append(step | {"action": played.astype(np.int64)})
        paid += np.take_along_axis(view.reward, agents, axis=1)
        outcome += view.outcome[:, side]
        finished |= view.terminated
    arrays = joined(steps)
    order = np.lexsort((arrays["seat"], arrays["game_id"]))
    arrays = {key: array[order] for key, array in arrays.items()}
    row, seat, before = arrays["game_id"] - first_game, arrays["seat"], arrays["reward"]
    last = np.diff(row * batch.num_seats + seat, append=-1) != 0
    reward = np.where(last, paid[row, seat], np.roll(before, -1)) - before
    return arrays | {
        "reward": reward.astype(np.float32),
        "last": last,
        "side": np.full(len(row), side),
        "outcome": outcome[row],
    }
