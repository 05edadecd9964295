"""The report's pictures. They are drawn and saved inside `default_style()`."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle, product
from typing import Any, NamedTuple

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from ..statistics import Interval
from .summaries import Curve

# Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARK = "hullbreach:report-figure"  # in each file's metadata, so that a later report may replace it
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": MARK},
    "svg": {"Creator": MARK, "Date": None},
    "pdf": {"Creator": MARK, "CreationDate": None},
}
_WIDTH = 7.5
_LETTERS_PER_INCH = 17  # of the fine print
_STYLE_LOCK = threading.RLock()  # Matplotlib's settings belong to the whole process


class Estimate(NamedTuple):
    label: str
    value: float
    interval: Interval | None
    samples: Sequence[float] = ()
    baselines: Mapping[str, float] = {}


@contextmanager
def default_style() -> Iterator[None]:
    """Equal data gives equal files, whatever the caller's style. Labels are never read as TeX."""
    settings: Any = {"text.parse_math": False, "svg.hashsalt": "hullbreach"}
    with _STYLE_LOCK, style.context(settings, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the tables have such a label whole
        yield


def saved(figure: Figure, kind: str) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=kind, dpi=150, metadata=_METADATA[kind], bbox_inches="tight")
    return content.getvalue()


def _short(label: str, width: int = 36) -> str:
    return textwrap.fill(label, width, max_lines=3, placeholder="...")


def _axes(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(_WIDTH, min(height, 60)))
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _with_fine_print(figure: Figure, lines: Sequence[str]) -> Figure:
    """A figure travels without its page, so it says itself which games and agents it shows."""
    drawn = figure.get_tightbbox()
    letters = round(_LETTERS_PER_INCH * max(drawn.width, _WIDTH))
    text = "\n".join(textwrap.fill(line, letters, subsequent_indent="    ") for line in lines)
    width, height = figure.get_size_inches()
    figure.text(
        drawn.x0 / width, (drawn.y0 - 0.1) / height, text, size=7, color="#555555", va="top"
    )
    return figure


def learning_curves(curves: Sequence[Curve], fine_print: Sequence[str]) -> Figure:
    figure, axes = _axes(4.0)
    lines = []
    for curve, (dashes, colour) in zip(curves, cycle(product(("-", "--", ":"), COLOURS))):
        lines += axes.plot(
            curve.steps, curve.means, dashes, color=colour, marker=".", clip_on=False
        )
        if curve.band:
            low, high = zip(*curve.band, strict=True)
            axes.fill_between(curve.steps, low, high, color=colour, alpha=0.16, linewidth=0)
    axes.set(xlabel="Training steps", ylabel="Wins in validation", xlim=(0, None), ylim=(0, 1))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.25)
    labels = [_short(f"{c.label} ({c.seeds} seed{'s' * (c.seeds > 1)})") for c in curves]
    axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
    return _with_fine_print(figure, fine_print)


def estimates(
    rows: Sequence[Estimate], title: str, fine_print: Sequence[str], percent: bool = True
) -> Figure:
    figure, axes = _axes(0.7 + 0.42 * len(rows))
    marks = {}
    names = list(dict.fromkeys(name for row in rows for name in row.baselines))
    for place, row in enumerate(rows):
        if row.samples:
            heights = [place + 0.22] * len(row.samples)
            (marks["one seed"],) = axes.plot(row.samples, heights, "|", color="#777777")
        if row.interval:
            (marks["95% interval"],) = axes.plot(row.interval, [place] * 2, color=COLOURS[0], lw=2)
        (mean,) = axes.plot(row.value, place, "o", color=COLOURS[0], clip_on=False, zorder=3)
        marks |= {"mean of the policies": mean} if row.samples else {}
        for name, rate in row.baselines.items():
            number = names.index(name) % (len(COLOURS) - 1)
            (marks[_short(name)],) = axes.plot(
                rate,
                place,
                "Ds^v"[number % 4],
                color=COLOURS[1 + number],
                fillstyle="none",
                clip_on=False,
            )
    axes.set_yticks(range(len(rows)), [_short(row.label) for row in rows])
    axes.set(xlabel=title, ylim=(len(rows) - 0.4, -0.6))
    if percent:
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", alpha=0.25)
    if len(marks) > 1:
        axes.legend(
            marks.values(), marks, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False
        )
    return _with_fine_print(figure, fine_print)


def heat_map(
    rates: Mapping[tuple[str, str], float],
    titles: tuple[str, str],
    fine_print: Sequence[str],
    order: tuple[Sequence[str], Sequence[str]] | None = None,
) -> Figure:
    """`titles` and `order` are of the rows and of the columns."""
    rows, columns = order or [list(dict.fromkeys(names)) for names in zip(*rates, strict=True)]
    values = np.array([[rates.get((row, column), np.nan) for column in columns] for row in rows])
    figure = Figure(figsize=(min(1.6 + 0.95 * len(columns), 60), min(0.7 + 0.55 * len(rows), 60)))
    axes = figure.subplots()
    image = axes.imshow(values, cmap="cividis", vmin=0, vmax=1, aspect="auto", interpolation="none")
    for (row, column), value in np.ndenumerate(values):
        if not np.isnan(value):
            ink = "black" if value > 0.55 else "white"
            axes.text(column, row, f"{value:.0%}", ha="center", va="center", color=ink)
    axes.set_yticks(range(len(rows)), [_short(row) for row in rows])
    labels = [_short(column, 24) for column in columns]
    axes.set_xticks(range(len(columns)), labels, rotation=30, ha="right", rotation_mode="anchor")
    axes.set(ylabel=_short(titles[0], 24), xlabel=titles[1])
    axes.spines[:].set_visible(False)
    figure.colorbar(image, format=PercentFormatter(1), label="Win rate", aspect=4 + 3 * len(rows))
    return _with_fine_print(figure, fine_print)
