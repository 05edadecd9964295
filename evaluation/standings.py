"""The results of a tournament, as numbers, text and JSON."""

import math
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel

from ..envs.core.config import Config
from ..envs.core.mission import BOTH
from .entrant import Entrant, ForfeitError
from .files import check_replaceable, write_json
from .match import Columns
from .ratings import rate
from .results import Tally, starter_won
from .statistics import Interval, shared_games_interval, wilson_around
from .tables import Table, percent_range

_JSON_START = '{\n  "kind": "tournament"'


class Meeting(NamedTuple):
    """The outcomes are those of `first`, which played the mission's first side."""

    first: Entrant
    second: Entrant
    columns: Columns
    forfeit: ForfeitError | None = None


class Standing(BaseModel):
    agent: str
    side: str
    version: str | None
    play: str | None
    elo: float
    ci95: Interval
    games: int
    wins: int
    draws: int
    losses: int
    seconds_per_decision: float | None
    illegal_actions: int


class Pairing(Tally):
    agent: str
    opponent: str
    side: str  # the agent's
    draws: int
    losses: int


class Forfeit(BaseModel):
    agent: str
    side: str
    opponent: str
    games: int
    error: str


class Tournament(BaseModel):
    """`print` gives the tables. docs/tournaments.md describes every field."""

    kind: Literal["tournament"] = "tournament"
    format: int = 1
    mission: str
    rules_version: int
    scenario: str
    config_hash: str
    seed: int
    hullbreach: str
    command: str
    sides: tuple[str, str]
    swapped: bool
    ratings: list[Standing]
    first_side_elo: float
    first_side_ci95: Interval
    matrix: list[Pairing]
    by_side: list[Pairing]
    starter_share: Tally | None
    forfeits: list[Forfeit]
    settings: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def to_json(self) -> str:
        return self.model_dump_json(indent=2)

    def write_json(self, file: str | os.PathLike[str]) -> None:
        check_tournament_target(Path(file))
        write_json(Path(file), self.to_dict())

    def __str__(self) -> str:
        return "\n\n".join([self.heading(), *map(str, self.tables()), *self.notes()])

    def heading(self) -> str:
        return (
            f"{self.mission}-v{self.rules_version}, scenario {self.scenario} ({self.config_hash}), "
            f"seed {self.seed}, {self.matrix[0].games:,} games for each pair"
        )

    def names(self, side: str) -> list[str]:
        """From the strongest."""
        return [row.agent for row in self.ratings if row.side in (side, BOTH)]

    def tables(self) -> list[Table]:
        first, second = self.sides
        tables = [self._ratings(side) for side in ([BOTH] if self.swapped else self.sides)]
        if self.swapped:
            tables.append(self._matrix("Win rate of the row", self.matrix))
        return [*tables, self._matrix(f"Win rate as {first}, against {second}", self.by_side)]

    def notes(self) -> list[str]:
        low, high = self.first_side_ci95
        notes = [
            f"Playing as {self.sides[0]} is worth {self.first_side_elo:+z.0f} Elo "
            f"({low:+z.0f} to {high:+z.0f})."
        ]
        if share := self.starter_share:
            notes.append(
                f"The starter won {share.win_rate:.1%} ({percent_range(share.ci95)}) "
                "of the decided games."
            )
        notes += [
            f"{row.agent} {'won' if row.wins else 'lost'} every game, so its distance from the "
            "others is only a lower bound."
            for row in self.ratings
            if row.games in (row.wins, row.losses)
        ]
        return notes + [
            f"{f.agent} forfeited {f.games:,} games as {f.side} against {f.opponent}: {f.error}"
            for f in self.forfeits
        ]

    def _ratings(self, side: str) -> Table:
        header = ["Elo", "95% interval", "Won", "Drawn", "Lost", "Illegal", "ms a decision"]
        rows = [
            [
                row.agent,
                f"{row.elo:+z.0f}",
                "{:+z.0f} to {:+z.0f}".format(*row.ci95),
                *(f"{n:,}" for n in (row.wins, row.draws, row.losses, row.illegal_actions)),
                "" if row.seconds_per_decision is None else f"{1e3 * row.seconds_per_decision:.3g}",
            ]
            for row in self.ratings
            if row.side == side
        ]
        return Table(["Agent" if side == BOTH else f"As {side}", *header], rows)

    def _matrix(self, title: str, pairings: Sequence[Pairing]) -> Table:
        cells = {
            (p.agent, p.opponent): f"{p.win_rate:.1%} ({percent_range(p.ci95)})" for p in pairings
        }
        rows, columns = map(self.names, self.sides)
        return Table(
            [title, *columns], [[r, *(cells.get((r, c), "") for c in columns)] for r in rows]
        )


def check_tournament_target(file: Path) -> None:
    check_replaceable(file, _JSON_START, "a tournament")


def tabulate(
    config: Config, seed: int, command: str, entrants: list[Entrant], meetings: list[Meeting]
) -> Tournament:
    mission, swapped = config.mission, len(entrants[0].sides) == 2
    ratings = rate(
        [(entrants.index(m.first), entrants.index(m.second)) for m in meetings],
        np.array([(m.columns["outcome"] + 1) / 2 for m in meetings]),
        [mission.sides.index(entrant.sides[0]) for entrant in entrants],
    )
    standings = [
        _standing(entrant, meetings, *rating)
        for entrant, rating in zip(entrants, ratings.players, strict=True)
    ]
    outcomes = {(m.first.label, m.second.label): m.columns["outcome"] for m in meetings}
    by_side = [_pairing(*pair, mission.sides[0], [own]) for pair, own in outcomes.items()]
    return Tournament(
        mission=mission.name,
        rules_version=mission.version,
        scenario=config.scenario,
        config_hash=config.hash,
        seed=seed,
        hullbreach=version("hullbreach"),
        command=command,
        sides=mission.sides,
        swapped=swapped,
        ratings=sorted(standings, key=lambda standing: -standing.elo),
        first_side_elo=ratings.first_side.elo,
        first_side_ci95=ratings.first_side.ci95,
        matrix=[_pairing(a, b, BOTH, [own, -outcomes[b, a]]) for (a, b), own in outcomes.items()]
        if swapped
        else by_side,
        by_side=by_side,
        starter_share=_starter_share([m.columns for m in meetings if not m.forfeit]),
        forfeits=[_forfeit(m, m.forfeit, mission.sides) for m in meetings if m.forfeit],
        settings=config.values,
    )


def _starter_share(played: list[Columns]) -> Tally | None:
    """The interval counts the games that pairs share once, so it errs on the wide side."""
    won = np.concatenate([np.zeros(0), *map(starter_won, played)])
    if not len(won):
        return None
    distinct = math.ceil(len(won) / len(played))
    ci95 = wilson_around(won.mean(), distinct)
    return Tally(games=len(won), wins=int(won.sum()), win_rate=won.mean(), ci95=ci95)


def _counts(outcomes: Any) -> dict[str, Any]:
    wins, draws, losses = (int(np.sum(np.equal(outcomes, value))) for value in (1, 0, -1))
    return {"games": wins + draws + losses, "wins": wins, "draws": draws, "losses": losses}


def _pairing(agent: str, opponent: str, side: str, outcomes: list[Any]) -> Pairing:
    won = np.array(outcomes) > 0
    return Pairing(
        agent=agent,
        opponent=opponent,
        side=side,
        win_rate=won.mean(),
        ci95=shared_games_interval(won),
        **_counts(outcomes),
    )


def _standing(entrant: Entrant, meetings: list[Meeting], elo: float, ci95: Interval) -> Standing:
    outcomes = [m.columns["outcome"] for m in meetings if m.first is entrant]
    outcomes += [-m.columns["outcome"] for m in meetings if m.second is entrant]
    return Standing(
        agent=entrant.label,
        side=BOTH if len(entrant.sides) == 2 else entrant.sides[0],
        **entrant.identity,
        elo=elo,
        ci95=ci95,
        **_counts(outcomes),
        seconds_per_decision=entrant.seconds / entrant.decisions if entrant.decisions else None,
        illegal_actions=entrant.illegal_actions,
    )


def _forfeit(meeting: Meeting, error: ForfeitError, sides: tuple[str, str]) -> Forfeit:
    labels, place = (meeting.first.label, meeting.second.label), sides.index(error.side)
    return Forfeit(
        agent=labels[place],
        side=error.side,
        opponent=labels[1 - place],
        games=len(meeting.columns["outcome"]),
        error=str(error),
    )
