"""Two entrants of a tournament playing its games, with `first` on the mission's first side."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..envs.engine.config import Config
from ..envs.engine.options import BatchOptions
from .columns import Columns, starter_won
from .entrants import Entrant
from .gamelog import GameLog
from .guard import AgentError
from .match import Leg, play_rounds
from .replays.recording import MatchRecorder


class Totals(NamedTuple):
    """Each array has a value for `first`, and one for `second`."""

    illegal_actions: NDArray[Any]
    seconds: NDArray[Any]
    decisions: NDArray[Any]
    starter_wins: int
    decided_games: int  # 0 if the mission fixes who starts
    loser: int | None  # by forfeit: 0 for `first`, and 1 for `second`
    error: str


@dataclass(eq=False)
class Meeting:
    first: Entrant
    second: Entrant
    games: GameLog

    def play(
        self, config: Config, seed: int, options: BatchOptions, recorder: MatchRecorder | None
    ) -> Iterator[Columns]:
        """The missing rounds. A forfeit is the last, and stands for all the games still left."""
        sides = config.mission.sides
        try:
            agent = self.first.next_player(config, sides[0])
            opponent = self.second.next_player(config, sides[1])
            assert agent is not None
            seated = config if opponent is None else config.seated
            leg = Leg(seated, sides[0], range(self.games.wanted), agent, opponent)
            for columns in play_rounds([leg], seed, options, self.games.done, recorder):
                timings = [agent.take_timing(), opponent.take_timing() if opponent else (0.0, 0)]
                yield _round(columns, timings)
        except AgentError as error:
            yield {
                "outcome": np.zeros(self.games.missing, np.int8),
                "loser": np.array(sides.index(error.side)),
                "error": np.array(error.cause),
            }

    @cached_property
    def totals(self) -> Totals:
        """Only for a meeting that is whole."""
        rounds = list(self.games.rounds())
        forfeit = rounds.pop() if "loser" in rounds[-1] else None

        def total(key: str) -> NDArray[Any]:
            return sum((part[key] for part in rounds), np.zeros(2))

        starter_wins, decided_games = total("starter")
        return Totals(
            illegal_actions=total("illegal_actions"),
            seconds=total("seconds"),
            decisions=total("decisions"),
            starter_wins=int(starter_wins),
            decided_games=int(decided_games),
            loser=int(forfeit["loser"]) if forfeit else None,
            error=str(forfeit["error"]) if forfeit else "",
        )

    @property
    def forfeiter(self) -> Entrant | None:
        loser = self.totals.loser
        return None if loser is None else (self.first, self.second)[loser]

    @property
    def outcomes(self) -> NDArray[np.int8]:
        """Those of `first`. A forfeit loses every game, also those before it."""
        if self.totals.loser is None:
            return self.games.outcomes
        return np.full(self.games.wanted, 1 if self.totals.loser else -1, np.int8)


def _round(columns: Columns, timings: list[tuple[float, int]]) -> Columns:
    seconds, decisions = zip(*timings, strict=True)
    illegal = columns["illegal_actions"].sum(), columns["opponent_illegal_actions"].sum()
    won = starter_won(columns)
    return {
        "outcome": columns["outcome"].astype(np.int8),
        "illegal_actions": np.array(illegal),
        "seconds": np.array(seconds),
        "decisions": np.array(decisions),
        "starter": np.array([won.sum(), len(won)]),
    }
