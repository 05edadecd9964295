"""Results as text tables."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from rich import box, table
from rich.console import Console

from ..envs.kit.mission import BOTH


def text_table(header: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> str:
    """Never wrapped or cut, and never read as markup. The first `left` columns are words."""
    grid = table.Table(box=box.MARKDOWN, show_edge=True)
    for number, title in enumerate(header):
        grid.add_column(title, justify="left" if number < left else "right")
    for row in rows:
        grid.add_row(*row)
    console = Console(width=10_000, markup=False, emoji=False, highlight=False, color_system=None)
    with console.capture() as capture:
        console.print(grid)
    return capture.get().strip()


class Table(NamedTuple):
    """For a terminal or a page."""

    header: list[str]
    rows: list[list[str]]
    left: int = 1

    def __str__(self) -> str:
        return text_table(*self)


def percent_range(interval: Sequence[float]) -> str:
    return "{:.1%} to {:.1%}".format(*interval)


def points_range(interval: Sequence[float]) -> str:
    return "{:+.1f} to {:+.1f}".format(*(100 * end for end in interval))


def described(version: str | None, play: str | None) -> str:
    """An agent's version and manner of play, as far as it names them."""
    return ", ".join(filter(None, (version, play)))


def as_text(results: list[dict[str, Any]], differences: list[dict[str, Any]]) -> str:
    first = results[0]
    role = "over both sides" if first["side"] == BOTH else f"as {first['side']}"
    parts = [
        f"{first['games']:,} games {role} against {first['opponent']}",
        _outcomes(results),
    ]
    if differences:
        parts.append(_differences(differences))
    if first["by_starter"]:
        parts.append(_starters(results))
    parts += [_details(results, side) for side in first["by_side"]]
    return "\n\n".join(parts)


def _interval(tally: dict[str, Any]) -> str:
    return percent_range(tally["ci95"])


def _outcomes(results: list[dict[str, Any]]) -> str:
    header = ["Agent", "Win rate", "95% interval", "Won", "Drawn", "Lost", "Illegal"]
    rows = (
        [
            result["agent"],
            f"{result['win_rate']:.1%}",
            _interval(result),
            *(f"{result[key]:,}" for key in ("wins", "draws", "losses", "illegal_actions")),
        ]
        for result in results
    )
    return text_table(header, rows)


def _differences(differences: list[dict[str, Any]]) -> str:
    rows = (
        [
            f"{pair['agent']} - {pair['baseline']}",
            f"{100 * pair['difference']:+.1f}",
            points_range(pair["ci95"]),
        ]
        for pair in differences
    )
    return text_table(["Paired difference", "Points", "95% interval"], rows)


def _starters(results: list[dict[str, Any]]) -> str:
    def cell(tally: dict[str, Any] | None) -> str:
        return f"{tally['win_rate']:.1%} ({_interval(tally)})" if tally else ""

    rows = [
        [f"win rate when the {who} starts", *(cell(r["by_starter"][who]) for r in results)]
        for who in results[0]["by_starter"]
    ]
    rows.append(
        ["the starter's share of decided games", *(cell(r["starter_share"]) for r in results)]
    )
    return text_table(["By starter", *(result["agent"] for result in results)], rows)


def _details(results: list[dict[str, Any]], side: str) -> str:
    tallies, rows = [result["by_side"][side] for result in results], []
    if results[0]["side"] == BOTH:
        rows.append(["win rate", *(f"{tally['win_rate']:.1%}" for tally in tallies)])
        rows.append(["95% interval", *(_interval(tally) for tally in tallies)])
    for key in tallies[0]["means"]:
        rows.append([f"mean {key.replace('_', ' ')}", *(f"{t['means'][key]:.2f}" for t in tallies)])
    for reason in sorted({reason for tally in tallies for reason in tally["loss_reasons"]}):
        shares = (tally["loss_reasons"].get(reason, 0) / tally["games"] for tally in tallies)
        rows.append([f"lost: {reason.replace('_', ' ')}", *(f"{share:.1%}" for share in shares)])
    return text_table([f"Of all games as {side}", *(result["agent"] for result in results)], rows)
