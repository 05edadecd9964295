"""The table of how runs on a mixture did in each of its parts."""

from collections.abc import Iterator
from statistics import fmean

from ...statistics import wilson
from ...tables import percent_range
from ..studies import Group, Study
from ..summaries import pooled
from .blocks import Block, table_of

_WORDS = ("Run", "Part")
_CAPTION = (
    "In the last validation, over all seeds and any sides. The other tables and the curves show "
    "a run's first part."
)


def parts_of_mixtures(study: Study) -> list[Block]:
    rows = [row for group in study.groups for row in _rows(group)]
    if not rows:
        return []
    columns = {title: [row[title] for row in rows] for title in rows[0]}
    words = {title: columns.pop(title) for title in _WORDS}
    return [Block("Each part of the mixtures", _CAPTION, table=table_of(words, columns))]


def _rows(group: Group) -> Iterator[dict[str, str]]:
    manifests = [trial.manifest for trial in group.trials if trial.manifest]
    validated = [[point.parts for point in m.checkpoints if point.parts] for m in manifests]
    lasts = [points[-1] for points in validated if points]
    for label in lasts[0] if lasts else ():
        scores = [pooled(parts[label]) for parts in lasts if label in parts]
        total = pooled({str(number): score for number, score in enumerate(scores)})
        scripted = [pooled(m.scripted_parts[label]) for m in manifests if label in m.scripted_parts]
        yield {
            "Run": group.label,
            "Part": label,
            "Games": f"{total.games:,}",
            "Win rate": f"{total.rate:.1%}",
            "95% over games": percent_range(wilson(total.wins, total.games)),
            "scripted": f"{fmean(score.rate for score in scripted):.1%}" if scripted else "",
        }
