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
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from ..statistics import Interval
from .scales import fit_rates_across, fit_rates_by_steps, fit_ratings_across, rate_ticks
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
_BAND_ALPHA = 0.18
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
    settings: Any = {
        "text.parse_math": False,
        "svg.hashsalt": "hullbreach",
        "pdf.fonttype": 42,  # TrueType, since journals refuse the default, Type 3
    }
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


def learning_curves(curves: Sequence[Curve], quantity: str, fine_print: Sequence[str]) -> Figure:
    figure, axes = _axes(4.0)
    marks: list[Artist] = []
    for curve, (dashes, colour) in zip(curves, cycle(product(("-", "--", ":"), COLOURS))):
        marks += axes.plot(
            curve.steps, curve.means, dashes, color=colour, marker=".", clip_on=False
        )
        if curve.band:
            draw_band(axes, curve.steps, curve.band, colour)
    axes.set(xlabel="Training steps", ylabel=_short(quantity, 40))
    fit_rates_by_steps(axes)
    axes.grid(alpha=0.25)
    labels = [_short(f"{curve.label} ({_seeds(curve.seeds)})") for curve in curves]
    if any(curve.band for curve in curves):
        marks.append(Patch(color="black", alpha=_BAND_ALPHA, linewidth=0))
        labels.append("95% interval over seeds")
    axes.legend(marks, labels, loc="upper left", bbox_to_anchor=(1.04, 1), frameon=False)
    return _with_fine_print(figure, fine_print)


def _seeds(count: int) -> str:
    return "1 seed" if count == 1 else f"mean of {count} seeds"


def draw_band(axes: Axes, steps: Sequence[float], band: Sequence[Interval], colour: str) -> None:
    low, high = zip(*band, strict=True)
    if len(steps) == 1:  # an area would have no width
        axes.vlines(steps, low, high, color=colour, alpha=_BAND_ALPHA, linewidth=8)
    else:
        axes.fill_between(steps, low, high, color=colour, alpha=_BAND_ALPHA, linewidth=0)


def estimates(
    rows: Sequence[Estimate], title: str, fine_print: Sequence[str], percent: bool = True
) -> Figure:
    figure, axes = _axes(0.7 + 0.42 * len(rows))
    marks = {}
    names = list(dict.fromkeys(name for row in rows for name in row.baselines))
    for place, row in enumerate(rows):
        if row.samples:
            heights = [place + 0.22] * len(row.samples)
            (marks["one seed"],) = axes.plot(
                row.samples, heights, "|", color="#777777", clip_on=False
            )
        if row.interval:
            (marks["95% interval"],) = axes.plot(row.interval, [place] * 2, color=COLOURS[0], lw=2)
        (mean,) = axes.plot(row.value, place, "o", color=COLOURS[0], clip_on=False, zorder=3)
        marks |= {"mean over seeds": mean} if row.samples else {}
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
    axes.set(xlabel=_short(title, 80), ylim=(len(rows) - 0.4, -0.6))
    if percent:
        fit_rates_across(axes)
    else:
        fit_ratings_across(axes)
    axes.grid(axis="x", alpha=0.25)
    if len(marks) > 1:
        axes.legend(
            marks.values(), marks, loc="upper left", bbox_to_anchor=(1.04, 1), frameon=False
        )
    return _with_fine_print(figure, fine_print)


def heat_map(
    rates: Mapping[tuple[str, str], float],
    titles: tuple[str, str],
    fine_print: Sequence[str],
    order: tuple[Sequence[str], Sequence[str]] | None = None,
    quantity: str = "Win rate",
) -> Figure:
    """`titles` and `order` are of the rows and of the columns."""
    rows, columns = order or [list(dict.fromkeys(names)) for names in zip(*rates, strict=True)]
    values = np.array([[rates.get((row, column), np.nan) for column in columns] for row in rows])
    figure = Figure(figsize=(min(1.6 + 0.95 * len(columns), 60), min(0.7 + 0.55 * len(rows), 60)))
    axes = figure.subplots()
    ticks = rate_ticks(rates.values())
    image = axes.imshow(
        values, cmap="cividis", vmin=ticks[0], vmax=ticks[-1], aspect="auto", interpolation="none"
    )
    darkest_with_black_ink = ticks[0] + 0.55 * (ticks[-1] - ticks[0])
    for (row, column), value in np.ndenumerate(values):
        if not np.isnan(value):
            ink = "black" if value > darkest_with_black_ink else "white"
            axes.text(column, row, f"{value:.0%}", ha="center", va="center", color=ink)
    axes.set_yticks(range(len(rows)), [_short(row) for row in rows])
    labels = [_short(column, 24) for column in columns]
    axes.set_xticks(range(len(columns)), labels, rotation=30, ha="right", rotation_mode="anchor")
    axes.set(ylabel=_short(titles[0], 24), xlabel=titles[1])
    axes.spines[:].set_visible(False)
    axes.set_title(_short(quantity, max(12 * len(columns), 28)), fontsize="medium")
    figure.colorbar(
        image,
        ticks=ticks if len(rows) > 2 else [ticks[0], ticks[-1]],  # a short bar has no room for more
        format=PercentFormatter(1, decimals=0),
        label="Win rate",
        aspect=4 + 3 * len(rows),
    )
    return _with_fine_print(figure, fine_print)
