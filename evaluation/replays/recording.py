"""Keeping the games of a match, one file each."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...agents.loading import identity
from ...agents.teams import only_seats, own_pieces
from ...envs.engine.batch import Batch
from ...envs.engine.config import Config
from ...envs.engine.view import View, observation_of
from ...envs.kit.errors import UsageError, as_path, whole_number
from ...storage.files import write_atomically, writing
from ...storage.headings import games_of
from ...storage.replays import Ending, NamedAgent, Player, ReplayFile, Thought, ending_of
from .walking import walk

_LIKELIEST = 4
_FILE_NAME = re.compile(r"(.*_vs_.*)_(\d{5,})\.json")


class Seat(NamedTuple):
    player: Player
    agent: Any  # None for a person, or for the rules
    partner: Any = None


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
        format=2 if any(seat.player.partner for seat in seats.values()) else 1,
        stream=stream,
        game_id=game_id,
        players={side: seats[side].player for side in config.mission.sides},
        ending=ending,
        actions=actions,
        thoughts=[],
    )
    if any(_thinks(seat.agent) or _thinks(seat.partner) for seat in seats.values()):
        stored.thoughts = _thoughts(stored, config, [seats[s] for s in config.mission.sides])
    return stored


def _thinks(agent: Any) -> bool:
    return hasattr(agent, "policy_and_value")


def _thoughts(stored: ReplayFile, config: Config, seats: Sequence[Seat]) -> list[Thought]:
    """They go in the file, so that it needs no run to show them."""
    thoughts = []
    for step, (playback, actions) in enumerate(walk(stored, config)):
        if not actions:
            continue
        seat = seats[playback.mover]
        for thinker, has_the_piece in ((seat.agent, True), (seat.partner, False)):
            if not _thinks(thinker):
                continue
            view = playback.view(observation=observation_of(thinker))
            if seat.player.piece is not None:
                piece = config.seating.names.index(seat.player.piece)
                view = only_seats(view, (view.agent == piece) == has_the_piece)
            if view.active.any():
                thoughts += _thoughts_on(view, thinker, step)
    return thoughts


def _thoughts_on(view: View, thinker: Any, step: int) -> list[Thought]:
    thoughts = []
    deciders = view.agent[view.active]
    masks = view.action_mask[view.active]
    policies, values = thinker.policy_and_value(view)
    for agent, mask, chances, value in zip(deciders, masks, policies, values, strict=True):
        best = [a for a in np.argsort(-chances, kind="stable").tolist() if mask[a]][:_LIKELIEST]
        likeliest = [(action, round(float(chances[action]), 3)) for action in best]
        thoughts.append(
            Thought(step=step, agent=agent, value=round(float(value), 3), likeliest=likeliest)
        )
    return thoughts


class Recorder:
    """The folder of replays. Its caller holds the lock."""

    def __init__(self, folder: Path, losses: bool, first: int | None) -> None:
        self.folder = folder
        self.losses = losses
        self.first = first
        self._names: set[str] = set()

    def has_replays(self) -> bool:
        return any(_FILE_NAME.fullmatch(file.name) for file in self.folder.iterdir())

    def for_match(
        self,
        agent: str,
        opponent: str,
        done: int,
        scenario: str = "",
        loser: str | None = None,
        partner: str | None = None,
    ) -> "MatchRecorder":
        """For a match that goes on after `done` games. Call it for every match, in order.

        The losses that count are the agent's, or those of the side `loser`.
        """
        # Two labels get less room each, so that the file's name stays within a disk's limit.
        team = _slug(agent) if partner is None else f"{_slug(agent, 30)}_with_{_slug(partner, 30)}"
        wanted = f"{team}_vs_{_slug(opponent)}"
        name = self._unused_name(f"{wanted}_in_{_slug(scenario)}" if scenario else wanted)
        kept = 0
        for game_id, file in self._found_at_start.get(name, {}).items():
            if game_id < done:
                kept += 1
            else:  # its round was cut short, and will be played again
                with writing(file):
                    file.unlink()
        return MatchRecorder(self, name, (agent, opponent, partner), loser, kept)

    @cached_property
    def _found_at_start(self) -> dict[str, dict[int, Path]]:
        """By the name of the match, and the game's id."""
        found: dict[str, dict[int, Path]] = defaultdict(dict)
        for file in self.folder.iterdir():
            if parts := _FILE_NAME.fullmatch(file.name):
                found[parts[1]][int(parts[2])] = file
        return found

    def _unused_name(self, wanted: str) -> str:
        name = wanted
        copies = 1
        while name.lower() in self._names:  # a disk may ignore the case of letters
            copies += 1
            name = f"{wanted}-{copies}"
        self._names.add(name.lower())
        return name


def recorder_for(
    folder: str | os.PathLike[str] | None, losses: bool, first: int | None
) -> Recorder | None:
    if folder is None and (losses or first is not None):
        raise UsageError("--record-losses and --record-first need --record DIR")
    first = None if first is None else whole_number("record_first", first, 1)
    return None if folder is None else Recorder(as_path("record", folder), bool(losses), first)


def _slug(label: str, longest: int = 60) -> str:
    return re.sub(r"\W+", "-", label, flags=re.ASCII).strip("-")[-longest:] or "agent"


@dataclass
class MatchRecorder:
    recorder: Recorder
    name: str
    labels: tuple[str, str, str | None]  # of the agent, its opponent and any partner
    loser: str | None
    kept: int

    def keep(
        self,
        batch: Batch,
        count: int,
        games_of_seed: tuple[int, str],
        players: tuple[Any, Any, Any],
        last_side: bool,
    ) -> None:
        """Those that are wanted of the batch's first `count` games, which have ended.

        `games_of_seed` is the seed and its stream, and `players` are in the order of `labels`.
        """
        games = batch.games
        side = str(batch.spec.side)
        seats = self._seats(games.config, side, players)
        pieces = own_pieces(games.config, side, games.records["game_id"])
        for row in range(count):
            if self.kept >= self._quota(last_side):
                return
            ending = ending_of(games.config, games.records, row)
            if self.recorder.losses and ending.winner in (self.loser or side, None):
                continue
            game_id = int(games.records["game_id"][row])
            actions = [list(choices.values()) for choices in games.steps_of(row)]
            if seats[side].player.partner:
                seats[side].player.piece = games.config.seating.names[pieces[row]]
            stored = write_up(games.config, (*games_of_seed, game_id), seats, actions, ending)
            file = self.recorder.folder / f"{self.name}_{game_id:05}.json"
            write_atomically(file, stored.to_bytes())
            self.kept += 1

    def _quota(self, last_side: bool) -> float:
        """Of the games kept so far. The first of two sides leaves half to the other."""
        first = self.recorder.first
        if first is None:
            return math.inf
        return first if last_side else math.ceil(first / 2)

    def _seats(self, config: Config, side: str, players: tuple[Any, Any, Any]) -> dict[str, Seat]:
        mission = config.mission
        agent, opponent, partner = players
        label, opponent_label, partner_label = self.labels
        player = Player(agent=label, **identity(agent))
        if partner_label is not None:
            player.partner = NamedAgent(agent=partner_label, **identity(partner))
        rival = Player(agent=opponent_label, **identity(opponent, mission))
        return {side: Seat(player, agent, partner), mission.other_side(side): Seat(rival, opponent)}
