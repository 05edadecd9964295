"""The learning-curve picture."""

import io
import textwrap
import threading
from pathlib import Path

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..agents.names import is_self
from ..evaluation.reports.figures import draw_band
from ..evaluation.reports.scales import fit_rates_by_steps
from ..evaluation.statistics import wilson
from ..storage.files import write_atomically
from ..storage.runs import Manifest
from .validation import win_rate

_COLOURS = ("#0072B2", "#D55E00")
_MOST_NAMED = 10  # parts: as many as there are colours
_LEGEND_WIDTH = 48
_STYLE_LOCK = threading.Lock()


def _draw_side(axes: Axes, manifest: Manifest, side: str, colour: str) -> None:
    scores = {
        point.steps: point.validation[side] for point in manifest.checkpoints if point.validation
    }
    steps = list(scores)
    rates = [score.rate for score in scores.values()]
    band = [wilson(score.wins, score.games) for score in scores.values()]
    draw_band(axes, steps, band, colour)
    axes.plot(steps, rates, ".-", color=colour, label=f"policy as {side}", clip_on=False)
    if scripted := manifest.scripted_validation.get(side):
        label = f"scripted as {side}"
        axes.axhline(scripted.rate, color=colour, linestyle="--", label=label, clip_on=False)


def _draw_parts(axes: Axes, manifest: Manifest) -> None:
    """With both sides, a part's line is over both."""
    points = [point for point in manifest.checkpoints if point.parts]
    labels = list(points[-1].parts)
    for label in labels:
        rates = {p.steps: win_rate(p.parts[label]) for p in points if label in p.parts}
        name = textwrap.fill(label, _LEGEND_WIDTH) if len(labels) <= _MOST_NAMED else None
        (line,) = axes.plot(list(rates), list(rates.values()), ".-", label=name, clip_on=False)
        if scripted := manifest.scripted_parts.get(label):
            colour = line.get_color()
            axes.axhline(win_rate(scripted), color=colour, ls="--", linewidth=1, clip_on=False)
    if len(labels) > _MOST_NAMED:
        axes.plot([], [], ".-", color="grey", label="policy, in each part")
    if manifest.scripted_parts:
        axes.plot([], [], "--", color="grey", linewidth=1, label="scripted, in each part")


def draw_curve(folder: Path, manifest: Manifest) -> None:
    if any(point.validation for point in manifest.checkpoints):
        with _STYLE_LOCK, matplotlib.style.context("default"):
            picture = io.BytesIO()
            curve_figure(manifest).savefig(picture, format="png")
        write_atomically(folder / "learning_curve.png", picture.getvalue())


def curve_figure(manifest: Manifest) -> Figure:
    points = [point for point in manifest.checkpoints if point.validation]
    figure = Figure(figsize=(7.2, 4.4), dpi=130, layout="constrained")
    axes = figure.subplots()
    if parts := points[-1].parts:
        _draw_parts(axes, manifest)
        subject = f"a mixture of {len(parts)} parts, as {manifest.side}"
        opposition = ""
        axes.set_ylabel("Win rate in validation")
    else:
        for side, colour in zip(points[-1].validation, _COLOURS, strict=False):
            _draw_side(axes, manifest, side, colour)
        subject = f"scenario {manifest.scenario_label}"
        opposition = f", against {manifest.validation_opponent}"
        opposition += "".join(f", beside {partner.name}" for partner in manifest.partners)
        games = min(score.games for score in points[-1].validation.values())
        axes.set_ylabel(f"Win rate in {games:,} validation games,\nwith the 95% interval")
    axes.set_title(
        f"{manifest.mission_id}, {subject}\nobserving {manifest.observation}{opposition}",
        fontsize="medium",
        parse_math=False,
        wrap=True,
    )
    training = "Self-play" if is_self(manifest.opponent) else "Training"
    axes.set_xlabel(f"{training} steps ({points[-1].seconds / 60:.1f} minutes in all)")
    fit_rates_by_steps(axes)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    if axes.get_legend_handles_labels()[0]:
        size = "small" if parts else "medium"
        legend = figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=size)
        for text in legend.get_texts():
            text.set_parse_math(False)
    return figure
