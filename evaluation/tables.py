"""Text tables, and the cells that several of them share."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich import box, table
from rich.console import Console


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
