"""From a tournament's games to its standings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..envs.engine.config import Config
from ..envs.kit.mission import BOTH
from ..storage.evaluations import Tally
from ..storage.headings import games_of
from ..storage.tournaments import (
    Forfeit,
    ListedEntrant,
    MissingPairing,
    Pairing,
    Standing,
    Standings,
)
from .advantage import telling_meetings
from .entrants import Entrant
from .meetings import Meeting
from .ratings import Rating, Ratings, Scores, first_side_advantage, rate
from .statistics import shared_games_interval, wilson_around


@dataclass
class Schedule:
    config: Config
    seed: int
    games: int  # for each pair, as asked for
    entrants: list[Entrant]
    meetings: list[Meeting]
    mirror: Meeting | None = None  # played only to measure the sides, and not rated

    @property
    def swapped(self) -> bool:
        return len(self.entrants[0].sides) == 2

    @property
    def with_mirror(self) -> list[Meeting]:
        return [*self.meetings, self.mirror] if self.mirror else self.meetings

    def ratings(self) -> Ratings:
        """Where sides swap, the offset is a side's worth, of which a forfeit says nothing."""
        places = {entrant: place for place, entrant in enumerate(self.entrants)}
        forfeits = [row for row, meeting in enumerate(self.meetings) if meeting.forfeiter]
        return rate(
            [(places[meeting.first], places[meeting.second]) for meeting in self.meetings],
            _scores(self.meetings),
            [self.config.mission.sides.index(entrant.sides[0]) for entrant in self.entrants],
            without_offset=forfeits if self.swapped else (),
        )

    def elo(self, ratings: Ratings) -> dict[Entrant, float]:
        return {e: rating.elo for e, rating in zip(self.entrants, ratings.players, strict=True)}


def tabulate(schedule: Schedule) -> Standings:
    sides = schedule.config.mission.sides
    whole = [meeting for meeting in schedule.meetings if not meeting.games.missing]
    missing = [
        MissingPairing(agent=m.first.label, opponent=m.second.label, games=m.games.missing)
        for m in schedule.with_mirror
        if m.games.missing
    ]
    by_side = [_pairing(meeting, sides[0], [meeting.outcomes]) for meeting in whole]
    rated = {} if missing else _rated(schedule, by_side)
    return Standings(
        **games_of(schedule.config, schedule.seed),
        format=1 if "first_side_elo" in rated else 2,
        missing=missing,
        sides=sides,
        swapped=schedule.swapped,
        games=schedule.games,
        entrants=[listed(entrant) for entrant in schedule.entrants],
        **rated,
        by_side=by_side,
        starter_share=_starter_share([meeting for meeting in whole if not meeting.forfeiter]),
        forfeits=[_forfeit(meeting, sides) for meeting in whole if meeting.forfeiter],
    )


def listed(entrant: Entrant) -> ListedEntrant:
    signature = entrant.signature.model_dump(exclude={"fingerprint"})
    return ListedEntrant(agent=entrant.label, sides=list(entrant.sides), **signature)


def _rated(schedule: Schedule, by_side: list[Pairing]) -> dict[str, Any]:
    """The fields that need every pairing."""
    ratings = schedule.ratings()
    standings = [
        _standing(entrant, schedule.meetings, rating)
        for entrant, rating in zip(schedule.entrants, ratings.players, strict=True)
    ]
    fields = {
        "ratings": sorted(standings, key=lambda standing: -standing.elo),
        "offset_elo": ratings.offset.elo,
        "matrix": _over_both_sides(schedule.meetings) if schedule.swapped else by_side,
    }
    if telling := telling_meetings(schedule.with_mirror, schedule.elo(ratings)):
        advantage = first_side_advantage(_scores(telling))
        fields["first_side_elo"] = advantage.elo
        fields["first_side_ci95"] = advantage.ci95
        fields["first_side_agents"] = [meeting.first.label for meeting in telling]
    return fields


def _scores(meetings: Sequence[Meeting]) -> Scores:
    """Half precision holds 0, 0.5 and 1 exactly."""
    scores = np.empty((len(meetings), meetings[0].games.wanted), np.float16)
    for row, meeting in enumerate(meetings):
        scores[row] = (meeting.outcomes + 1) / 2
    return scores


def _over_both_sides(meetings: Sequence[Meeting]) -> list[Pairing]:
    by_pair = {(meeting.first, meeting.second): meeting for meeting in meetings}
    return [
        _pairing(meeting, BOTH, [meeting.outcomes, -by_pair[second, first].outcomes])
        for (first, second), meeting in by_pair.items()
    ]


def _starter_share(played: Sequence[Meeting]) -> Tally | None:
    """The interval counts the games that pairs share once, so it errs on the wide side."""
    games = sum(meeting.totals.decided_games for meeting in played)
    if not games:
        return None
    wins = sum(meeting.totals.starter_wins for meeting in played)
    ci95 = wilson_around(wins / games, math.ceil(games / len(played)))
    return Tally(games=games, wins=wins, win_rate=wins / games, ci95=ci95)


def _counts(outcomes: Sequence[Any]) -> dict[str, Any]:
    wins, draws, losses = (sum(int((o == value).sum()) for o in outcomes) for value in (1, 0, -1))
    return {"games": wins + draws + losses, "wins": wins, "draws": draws, "losses": losses}


def _pairing(meeting: Meeting, side: str, outcomes: list[Any]) -> Pairing:
    won = np.array(outcomes) > 0
    return Pairing(
        agent=meeting.first.label,
        opponent=meeting.second.label,
        side=side,
        win_rate=won.mean(),
        ci95=shared_games_interval(won),
        **_counts(outcomes),
    )


def _standing(entrant: Entrant, meetings: Sequence[Meeting], rating: Rating) -> Standing:
    as_first = [meeting for meeting in meetings if meeting.first is entrant]
    as_second = [meeting for meeting in meetings if meeting.second is entrant]
    seats = [(m.totals, 0) for m in as_first] + [(m.totals, 1) for m in as_second]
    seconds = sum(totals.seconds[seat] for totals, seat in seats)
    decisions = sum(totals.decisions[seat] for totals, seat in seats)
    return Standing(
        agent=entrant.label,
        side=BOTH if len(entrant.sides) == 2 else entrant.sides[0],
        **entrant.signature.model_dump(exclude={"fingerprint"}),
        elo=rating.elo,
        ci95=rating.ci95,
        **_counts([m.outcomes for m in as_first] + [-m.outcomes for m in as_second]),
        seconds_per_decision=seconds / decisions if decisions else None,
        illegal_actions=int(sum(totals.illegal_actions[seat] for totals, seat in seats)),
    )


def _forfeit(meeting: Meeting, sides: tuple[str, str]) -> Forfeit:
    loser = int(meeting.totals.loser or 0)
    labels = meeting.first.label, meeting.second.label
    return Forfeit(
        agent=labels[loser],
        side=sides[loser],
        opponent=labels[1 - loser],
        games=meeting.games.wanted,
        error=meeting.totals.error,
    )
