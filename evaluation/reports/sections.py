"""What the page says about each source."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from matplotlib.figure import Figure

from ...envs.kit.mission import BOTH
from ...storage.evaluations import StoredEvaluation, Summary
from ...storage.tournaments import Pairing, Standings
from .. import standings
from ..statistics import Interval, seeds_difference, seeds_interval
from ..tables import Table, percent_range, points_range
from . import figures
from .figures import Estimate
from .sources import Study
from .summaries import ENOUGH_SEEDS, Row, curve_of, final_of, rows_of

_TOO_FEW = "too few seeds"
_TWO_INTERVALS = (
    "The interval over seeds says what training again would give in these games (Student's t). "
    "The one over games says what these policies would give in other games (Wilson)."
)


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


def _over_seeds(interval: Interval | None, words: Callable[[Interval], str] = percent_range) -> str:
    """Equal results give an interval of no width, which would claim too much."""
    if interval is None:
        return _TOO_FEW
    return "the seeds tie" if math.isclose(*interval, abs_tol=1e-9) else words(interval)


def study_section(study: Study) -> Section:
    section = Section(study.title, study.mission, list(study.notes))
    fewest = min((len(group.trials) for group in study.groups), default=ENOUGH_SEEDS)
    if fewest < ENOUGH_SEEDS:
        section.notes.append(
            f"Too few seeds: some results rest on {fewest}. One seed gives no interval over "
            f"training, and fewer than {ENOUGH_SEEDS} give only a rough one."
        )
    by_group = [rows for group in study.groups if (rows := rows_of(group))]
    if by_group:
        home = [rows[0] for rows in by_group]
        section.blocks += [_results(home), *_grid(home), *_transfer(by_group)]
        section.blocks += _balance([(row.group.label, row.trained) for row in home])
    else:
        section.blocks += _validation(study)
    if curves := [curve for group in study.groups if (curve := curve_of(group))]:
        caption = "The mean over seeds, with its 95% interval as a band. One seed has no band."
        section.blocks.append(Block("Learning curves", caption, figures.learning_curves(curves)))
    return section


def _baselines(row: Row) -> dict[str, float]:
    return {result.agent: result.win_rate for result in row.baselines}


def _table(rows: Sequence[Row], first_columns: list[str], words: list[list[str]]) -> Table:
    names = list(_baselines(rows[0]))
    header = [*first_columns, "Seeds", "Win rate", "95% over seeds", "95% over games", *names]
    cells = [
        [
            *start,
            str(len(row.rates)),
            f"{row.mean:.1%}",
            _over_seeds(row.over_seeds),
            percent_range(row.over_games),
            *(f"{rate:.1%}" for rate in _baselines(row).values()),
        ]
        for row, start in zip(rows, words, strict=True)
    ]
    return Table(header, cells, left=len(first_columns))


def _results(rows: Sequence[Row]) -> Block:
    table = _table(rows, ["Training"], [[row.group.label] for row in rows])
    if len(rows) > 1:
        table.header.append("Points above the first row")
        table.rows[0].append("")
    for cells, row in zip(table.rows[1:], rows[1:], strict=True):
        interval = seeds_difference(row.rates, rows[0].rates)
        spread = _over_seeds(interval, points_range)
        cells.append(f"{100 * (row.mean - rows[0].mean):+.1f} ({spread})")
    marks = [Estimate(r.group.label, r.mean, r.over_seeds, r.rates, _baselines(r)) for r in rows]
    opponents = ", ".join(dict.fromkeys(row.trained[0].opponent for row in rows))
    caption = (
        f"Each policy played {rows[0].trained[0].games:,} games against {opponents}, with the "
        f"settings that it trained on. {_TWO_INTERVALS} Differences are over seeds (Welch)."
    )
    figure = figures.estimates(marks, "Win rate, with the interval over seeds")
    return Block("Results", caption, figure, table)


def _grid(rows: Sequence[Row]) -> list[Block]:
    """If the sweep varies two things or more: the last across, and the others down."""
    *down, across = rows[0].group.choices or [""]
    if not down:
        return []
    rates = {
        (", ".join(row.group.choices[key] for key in down), row.group.choices[across]): row.mean
        for row in rows
    }
    labels = [list(dict.fromkeys(names)) for names in zip(*rates, strict=True)]
    figure = figures.heat_map(rates, labels[0], labels[1], (", ".join(down), across))
    return [Block("The grid", "The mean over seeds.", figure)]


def _transfer(by_group: Sequence[Sequence[Row]]) -> list[Block]:
    others = [row for rows in by_group for row in rows[1:]]
    if not others:
        return []
    rates = {(row.group.label, row.scenario): row.mean for rows in by_group for row in rows}
    labels = [list(dict.fromkeys(names)) for names in zip(*rates, strict=True)]
    figure = figures.heat_map(rates, labels[0], labels[1], ("Training", "Tested on"))
    table = _table(others, ["Training", "Tested on"], [[r.group.label, r.scenario] for r in others])
    return [Block("On other scenarios", "The mean over seeds.", figure, table)]


def _balance(rows: Sequence[tuple[str, Sequence[Summary]]]) -> list[Block]:
    """Each row has one agent's results, or those of each seed."""

    def parts(result: Summary) -> dict[str, tuple[float, Interval]]:
        sides = {f"As {side}": tally for side, tally in result.by_side.items()}
        starts = {f"The {who} starts": tally for who, tally in result.by_starter.items()}
        return {title: (tally.win_rate, tally.ci95) for title, tally in (sides | starts).items()}

    def cell(results: Sequence[Summary], title: str) -> str:
        found = [parts(result)[title] for result in results if title in parts(result)]
        if not found:
            return ""
        rates = [rate for rate, _ in found]
        interval = seeds_interval(rates)
        over = "seeds" if interval else "games"
        return f"{fmean(rates):.1%} ({percent_range(interval or found[0][1])} over {over})"

    titles = list(dict.fromkeys(t for _, results in rows for r in results for t in parts(r)))
    if len(titles) < 2:
        return []
    cells = [[label, *(cell(results, title) for title in titles)] for label, results in rows]
    return [Block("Balance by side and starter", table=Table(["Win rate", *titles], cells))]


def _validation(study: Study) -> list[Block]:
    finals = [(group, final) for group in study.groups if (final := final_of(group))]
    header = ["Run", "Scenario", "Seeds", "Steps", "Win rate", "95% over seeds", "95% over games"]
    cells = [
        [
            group.label,
            group.scenario,
            str(len(final.rates)),
            f"{final.steps:,.0f}",
            f"{fmean(final.rates):.1%}",
            _over_seeds(seeds_interval(final.rates)),
            percent_range(final.over_games),
            "" if final.scripted is None else f"{final.scripted:.1%}",
        ]
        for group, final in finals
    ]
    caption = f"In the last validation. To cite a figure, use evaluate. {_TWO_INTERVALS}"
    return [Block("Results", caption, table=Table([*header, "scripted"], cells, 2))] * bool(cells)


def evaluation_section(name: str, evaluation: StoredEvaluation) -> Section:
    results = evaluation.results
    table = Table(
        ["Agent", "Opponent", "Side", "Games", "Win rate", "95% over games"],
        [
            [
                r.agent,
                r.opponent,
                r.side,
                f"{r.games:,}",
                f"{r.win_rate:.1%}",
                percent_range(r.ci95),
            ]
            for r in results
        ],
        left=3,
    )
    marks = [Estimate(result.agent, result.win_rate, result.ci95) for result in results]
    figure = figures.estimates(marks, "Win rate, with the 95% interval over games")
    blocks = [Block("Results", figure=figure, table=table)]
    blocks += _balance([(result.agent, [result]) for result in results])
    return Section(f"Evaluation: {name}", evaluation.heading, blocks=blocks)


def tournament_section(name: str, played: Standings) -> Section:
    def ratings(side: str) -> Figure:
        marks = [Estimate(r.agent, r.elo, r.ci95) for r in played.ratings if r.side == side]
        return figures.estimates(marks, "Elo, with the 95% interval over games", percent=False)

    def matrix(pairings: Sequence[Pairing], titles: tuple[str, str]) -> Figure:
        rates = {(pairing.agent, pairing.opponent): pairing.win_rate for pairing in pairings}
        return figures.heat_map(rates, played.names(first), played.names(second), titles)

    first, second = played.sides
    by_side = matrix(played.by_side, (f"As {first}", f"As {second}"))
    if played.swapped:
        both = matrix(played.matrix, ("Agent", "Opponent"))
        pictures = {"Ratings": ratings(BOTH), "Win matrix": both, "Balance by side": by_side}
    else:
        pictures = {f"Ratings as {side}": ratings(side) for side in played.sides}
        pictures["Win matrix"] = by_side
    blocks = [
        Block(title, figure=figure, table=table)
        for (title, figure), table in zip(pictures.items(), standings.tables(played), strict=True)
    ]
    return Section(
        f"Tournament: {name}", standings.subtitle(played), standings.notes(played), blocks
    )
