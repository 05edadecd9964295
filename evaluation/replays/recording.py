"""Keeping the games of a match, one file each."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...envs.engine.config import Config
from ...envs.engine.games import Games
from ...envs.engine.view import observation_of
from ...envs.kit.errors import UsageError, as_path, whole_number
from ...storage.files import claim_empty, write_atomically
from ...storage.headings import games_of
from ...storage.replays import Ending, Player, ReplayFile, Thought, ending_of
from .walking import walk

_LIKELIEST = 4


class Seat(NamedTuple):
    player: Player
    agent: Any  # None for a person, or for the rules


def write_up(
    config: Config,
    game: tuple[int, str, int],
    seats: Mapping[str, Seat],
    actions: list[list[int]],
    ending: Ending,
) -> ReplayFile:
    """`game` is the seed, the stream and the game's id."""
    seed, stream, game_id = game
    stored = ReplayFile(
        **games_of(config, seed),
        stream=stream,
        game_id=game_id,
        players={side: seats[side].player for side in config.mission.sides},
        ending=ending,
        actions=actions,
        thoughts=[],
    )
    agents = [seats[side].agent for side in config.mission.sides]
    if any(hasattr(agent, "policy_and_value") for agent in agents):
        stored.thoughts = _thoughts(stored, config, agents)
    return stored


def _thoughts(stored: ReplayFile, config: Config, agents: Sequence[Any]) -> list[Thought]:
    """They go in the file, so that it needs no run to show them."""
    thoughts = []
    for step, (playback, actions) in enumerate(walk(stored, config)):
        if not (actions and hasattr(agents[playback.mover], "policy_and_value")):
            continue
        view = playback.view(observation=observation_of(agents[playback.mover]))
        weighed = zip(
            view.agent[view.active], *agents[playback.mover].policy_and_value(view), strict=True
        )
        for (agent, chances, value), mask in zip(
            weighed, view.action_mask[view.active], strict=True
        ):
            best = [a for a in np.argsort(-chances, kind="stable").tolist() if mask[a]][:_LIKELIEST]
            likeliest = [(action, round(float(chances[action]), 3)) for action in best]
            thoughts.append(
                Thought(step=step, agent=agent, value=round(float(value), 3), likeliest=likeliest)
            )
    return thoughts


class Recorder:
    def __init__(self, folder: Path, losses: bool, first: int | None) -> None:
        self.folder, self.losses, self.first = folder, losses, first
        self._names: set[str] = set()

    def reel(self, agent: str, opponent: str, loser: str | None = None) -> "MatchRecorder":
        """For one match. The losses that count are the agent's, or those of the side `loser`."""
        wanted = f"{_slug(agent)}_vs_{_slug(opponent)}"
        name, copies = wanted, 1
        while name.lower() in self._names:
            copies += 1
            name = f"{wanted}-{copies}"
        self._names.add(name.lower())
        return MatchRecorder(self, name, agent, opponent, loser)


@contextmanager
def recording(
    folder: str | os.PathLike[str] | None, losses: bool, first: int | None
) -> Iterator[Recorder | None]:
    if folder is None and (losses or first is not None):
        raise UsageError("--record-losses and --record-first need --record DIR")
    first = None if first is None else whole_number("record_first", first, 1)
    if folder is None:
        yield None
        return
    with claim_empty(folder := as_path("record", folder), "--record"):
        yield Recorder(folder, losses, first)


def _slug(label: str) -> str:
    return re.sub(r"\W+", "-", label, flags=re.ASCII).strip("-")[-60:] or "agent"


class MatchRecorder:
    def __init__(
        self, recorder: Recorder, name: str, agent: str, opponent: str, loser: str | None
    ) -> None:
        self.agent, self.opponent, self._loser = agent, opponent, loser
        self._recorder, self._name, self._kept = recorder, name, 0

    @property
    def full(self) -> bool:
        return self._kept == self._recorder.first

    def keep(
        self, games: Games, count: int, seed: int, stream: str, side: str, seats: Mapping[str, Seat]
    ) -> None:
        """Those that are wanted of the first `count` games, which have ended."""
        config = games.config
        for row in range(count):
            ending, game_id = ending_of(config, games.records, row), games.records["game_id"][row]
            if self.full or (
                self._recorder.losses and ending.winner in (self._loser or side, None)
            ):
                continue
            actions = [list(choices.values()) for choices in games.steps_of(row)]
            stored = write_up(config, (seed, stream, int(game_id)), seats, actions, ending)
            file = self._recorder.folder / f"{self._name}_{game_id:05}.json"
            write_atomically(file, stored.to_bytes())
            self._kept += 1
