"""Which of a tournament's games can tell what the first side is worth.

That depends on who plays: `random` may lose on a side that wins in able hands. So it is not
averaged over all pairs, but measured among the strongest agents whose skill cancels out.
"""

from collections.abc import Mapping, Sequence

from .entrants import Entrant
from .meetings import Meeting


def telling_meetings(meetings: Sequence[Meeting], elo: Mapping[Entrant, float]) -> list[Meeting]:
    """Two agents that met from both sides, or one that met itself. Forfeits tell nothing."""
    played = {(m.first, m.second): m for m in meetings if m.forfeiter is None}
    candidates = []
    for (first, second), meeting in played.items():
        if _is_one_agent(first, second):
            candidates.append([meeting])
        elif (second, first) in played and elo[first] >= elo[second]:
            candidates.append([meeting, played[second, first]])
    return max(candidates, key=lambda own: elo[own[0].first] + elo[own[0].second], default=[])


def stand_in(meetings: Sequence[Meeting], elo: Mapping[Entrant, float]) -> Entrant | None:
    """If forfeits have spoilt every pair, the strongest agent that can play itself instead."""
    if telling_meetings(meetings, elo):
        return None
    forfeiters = {meeting.forfeiter for meeting in meetings}
    able = [entrant for entrant in elo if len(entrant.sides) == 2 and entrant not in forfeiters]
    return max(able, key=elo.__getitem__, default=None)


def _is_one_agent(first: Entrant, second: Entrant) -> bool:
    given = first.signature.given
    return first.choice is second.choice or (given is not None and given == second.signature.given)
