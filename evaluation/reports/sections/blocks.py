"""The parts of a page, and the tables that several kinds of source have."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from matplotlib.figure import Figure

from ....storage.evaluations import Summary, Tally
from ...statistics import Interval, seeds_difference, seeds_interval
from ...tables import Table, percent_range, points_range


@dataclass
class Block:
    title: str
    caption: str = ""
    figure: Figure | None = None
    table: Table | None = None


@dataclass
class Section:
    title: str
    subtitle: str
    notes: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


def table_of(words: dict[str, list[str]], numbers: dict[str, list[str]]) -> Table:
    """From columns by their titles. A column with nothing in it is left out."""
    words = {title: column for title, column in words.items() if any(column)}
    columns = words | {title: column for title, column in numbers.items() if any(column)}
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Table(list(columns), rows, left=len(words))


def in_points(difference: float, interval: Interval) -> str:
    return f"{100 * difference:+.1f} ({points_range(interval)})"


def over_seeds(interval: Interval | None, words: Callable[[Interval], str] = percent_range) -> str:
    """Equal results give an interval of no width, which would claim too much."""
    if interval is None:
        return "too few seeds"
    return "the seeds tie" if math.isclose(*interval, abs_tol=1e-9) else words(interval)


def difference_over_seeds(rates: Sequence[float], others: Sequence[float]) -> str:
    spread = over_seeds(seeds_difference(rates, others), points_range)
    return f"{100 * (fmean(rates) - fmean(others)):+.1f} ({spread})"


def costs(results: Sequence[Summary]) -> list[str]:
    """What each result's lists cost, if the mission's cards have a price."""
    return ["" if result.points is None else f"{result.points:,}" for result in results]


def balance(rows: Sequence[tuple[str, Sequence[Summary]]]) -> list[Block]:
    """Each row has one agent's results, or those of each seed."""

    def parts(result: Summary) -> dict[str, Tally]:
        sides = {f"As {side}": tally for side, tally in result.by_side.items()}
        return sides | {f"The {who} starts": tally for who, tally in result.by_starter.items()}

    def cell(results: Sequence[Summary], title: str) -> str:
        tallies = [parts(result)[title] for result in results if title in parts(result)]
        if not tallies:
            return ""
        rates = [tally.win_rate for tally in tallies]
        interval = seeds_interval(rates)
        over = "seeds" if interval else "games"
        return f"{fmean(rates):.1%} ({percent_range(interval or tallies[0].ci95)} over {over})"

    titles = list(dict.fromkeys(t for _, results in rows for r in results for t in parts(r)))
    if len(titles) < 2:
        return []
    cells = [[label, *(cell(results, title) for title in titles)] for label, results in rows]
    return [Block("Balance by side and starter", table=Table(["Win rate", *titles], cells))]
