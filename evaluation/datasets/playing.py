"""Playing the games of one shard, and turning their steps into its rows."""

import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...envs.engine.batch import Batch
from ...envs.engine.view import Agent, View, observation_of
from ...envs.kit.records import Bools, Floats, Ints
from ...storage.datasets import Shard
from ...storage.files import writing
from ..columns import Columns, joined, selected
from .spool import Spool, write_shard


def play_shard(file: Path, batch: Batch, agent: Agent, games: range, with_illegal: bool) -> Shard:
    """The batch may have fewer rows than the shard has games."""
    spec = batch.spec
    with (
        writing(file),
        tempfile.TemporaryFile(dir=file.parent) as observations,
        tempfile.TemporaryFile(dir=file.parent) as masks,
    ):
        spools = {
            "observation": Spool(observations, np.float32, len(spec.feature_names)),
            "action_mask": Spool(masks, np.bool_, len(spec.action_names)),
        }
        rounds = []
        opponent_illegal_actions = 0
        for start in range(0, len(games), batch.num_games):
            wanted = games[start : start + batch.num_games]
            rounds.append(_Round(batch, wanted, spools).play(agent))
            opponent_illegal_actions += int(batch.opponent_illegal_actions[: len(wanted)].sum())
        columns = joined(rounds)
        order = columns.pop("spool_row")
        illegal = columns["illegal"] if with_illegal else columns.pop("illegal")
        write_shard(file, spools, order, columns)
    return Shard(
        games=len(games),
        decisions=len(order),
        illegal_actions=int(illegal.sum()),
        opponent_illegal_actions=opponent_illegal_actions,
    )


class _Round:
    """As many games as the batch plays at once. Any rows past those are played and left out."""

    def __init__(self, batch: Batch, games: range, spools: dict[str, Spool]) -> None:
        self._batch = batch
        self._games = games
        self._spools = spools
        self._side = batch.spec.config.mission.sides.index(str(batch.spec.side))
        self._steps: list[Columns] = []
        self._paid = np.zeros((batch.num_games, batch.num_seats))  # to each seat so far
        self._outcome = np.zeros(batch.num_games, np.int8)

    def play(self, agent: Agent) -> Columns:
        view = self._batch.reset(first_game=self._games.start)
        finished = np.zeros(self._batch.num_games, np.bool_)
        while not finished.all():
            view = self._step(view, agent)
            finished |= view.terminated
        return self._as_rows(_by_game_and_seat(joined(self._steps)))

    def _step(self, view: View, agent: Agent) -> View:
        # All is noted before the agent acts, since it may write to its view.
        rows, seats = asked = np.nonzero(view.active[: len(self._games)])
        agents = view.agent.copy()
        masks = view.action_mask[asked] > 0
        step = {
            "spool_row": len(self._spools["observation"]) + np.arange(len(rows)),
            "agent": agents[asked],
            "game_id": view.game_id[rows],
            "seat": seats,
            "paid_before": self._paid[asked],
        }
        self._spools["observation"].add(view.observation[asked])
        self._spools["action_mask"].add(masks)

        own_observation = view.spec.config.mission.observer_name(observation_of(agent))
        actions = agent.act(view.with_observation(own_observation))
        view = self._batch.step(actions)

        illegal = view.illegal_actions[asked]
        played = np.where(illegal, masks.argmax(axis=1), np.asarray(actions)[asked])
        self._steps.append(step | {"action": played.astype(np.int64), "illegal": illegal})
        self._paid += np.take_along_axis(view.reward, agents, axis=1)
        self._outcome += view.outcome[:, self._side]
        return view

    def _as_rows(self, decisions: Columns) -> Columns:
        rows = decisions["game_id"] - self._games.start
        last = _is_last_of_its_seat(decisions["game_id"], decisions["seat"])
        paid_in_all = self._paid[rows, decisions["seat"]]
        paid_before = decisions.pop("paid_before")
        return decisions | {
            "reward": _reward_until_next(paid_before, paid_in_all, last),
            "last": last,
            "side": np.full(len(rows), self._side),
            "outcome": self._outcome[rows],
        }


def _by_game_and_seat(decisions: Columns) -> Columns:
    """The sort is stable, so the decisions of a seat stay in the order of play."""
    order = np.lexsort((decisions["seat"], decisions["game_id"]))  # by the last key first
    return selected(decisions, order)


def _is_last_of_its_seat(game_ids: Ints, seats: Ints) -> Bools:
    last = np.ones(len(seats), np.bool_)
    last[:-1] = (game_ids[:-1] != game_ids[1:]) | (seats[:-1] != seats[1:])
    return last


def _reward_until_next(
    paid_before: NDArray[np.float64], paid_in_all: NDArray[np.float64], last: Bools
) -> Floats:
    """What a seat is paid from each decision to its next, or to the end of the game."""
    paid_after = paid_in_all.copy()
    followed = np.flatnonzero(~last)
    paid_after[followed] = paid_before[followed + 1]
    return (paid_after - paid_before).astype(np.float32)
