"""From a tournament's games to its standings."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..envs.engine.config import Config
from ..envs.kit.mission import BOTH
from ..storage.evaluations import Tally
from ..storage.headings import games_of
from ..storage.tournaments import Forfeit, Pairing, Standing, Standings
from .entrant import Entrant, ForfeitError
from .match import Columns
from .ratings import rate
from .results import starter_won
from .statistics import Interval, shared_games_interval, wilson_around


class Meeting(NamedTuple):
    """The outcomes are those of `first`, which played the mission's first side."""

    first: Entrant
    second: Entrant
    columns: Columns
    forfeit: ForfeitError | None = None


def tabulate(
    config: Config, seed: int, entrants: list[Entrant], meetings: list[Meeting]
) -> Standings:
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
    return Standings(
        **games_of(config, seed),
        sides=mission.sides,
        swapped=swapped,
        ratings=sorted(standings, key=lambda standing: -standing.elo),
        first_side_elo=ratings.offset.elo,
        first_side_ci95=ratings.offset.ci95,
        matrix=[_pairing(a, b, BOTH, [own, -outcomes[b, a]]) for (a, b), own in outcomes.items()]
        if swapped
        else by_side,
        by_side=by_side,
        starter_share=_starter_share([m.columns for m in meetings if not m.forfeit]),
        forfeits=[_forfeit(m, m.forfeit, mission.sides) for m in meetings if m.forfeit],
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
