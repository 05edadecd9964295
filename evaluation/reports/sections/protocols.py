"""What a study's section adds under a protocol."""

from collections.abc import Iterable, Sequence

from ..studies import Group
from ..summaries import Row
from .blocks import difference_over_seeds

PROTOCOL_CAPTION = (
    "The baselines' results ship with hullbreach. Each official row is compared, over seeds "
    "(Welch), with the best baseline that reads the same observer. Beside each row, the script "
    "played the same games as that row."
)


def standings(groups: Iterable[Group]) -> list[tuple[str, str]]:
    """For the fine print. It is empty unless a group is unofficial."""
    departures = [(g.label, "; ".join(g.standing.departures)) for g in groups if g.standing]
    if not any(words for _, words in departures):
        return []
    return [(label, words or "as the protocol says") for label, words in departures]


def above_baselines(rows: Sequence[Row]) -> dict[str, list[str]]:
    """Two columns for the rows of one scenario. Only official methods have entries."""
    differences = []
    labels = []
    for row in rows:
        rivals = [other for other in rows if _is_baseline_for(other, row)]
        best = max(rivals, key=lambda rival: rival.mean, default=None)
        differences.append(difference_over_seeds(row.rates, best.rates) if best else "")
        labels.append(best.group.label if best else "")
    return {"Points above": differences, "The row": labels}


def _is_baseline_for(candidate: Row, row: Row) -> bool:
    theirs = candidate.group.standing
    ours = row.group.standing
    if not (theirs and ours) or ours.is_baseline or ours.departures:
        return False
    return theirs.is_baseline and theirs.observation == ours.observation
