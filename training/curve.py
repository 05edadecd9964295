"""The learning-curve picture."""

import io
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from ..agents.runs import Manifest
from ..evaluation.files import write_atomically
from ..evaluation.statistics import wilson

_POLICY, _SCRIPTED = "#0072B2", "#D55E00"


def draw_curve(folder: Path, manifest: Manifest) -> None:
    points = [point for point in manifest.checkpoints if point.validation_games]
    if not points or manifest.scripted_win_rate is None:
        return
    steps = [point.steps for point in points]
    rates = [point.validation_wins / point.validation_games for point in points]
    low, high = zip(*(wilson(p.validation_wins, p.validation_games) for p in points), strict=True)
    figure = Figure(figsize=(7.2, 4.2), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.fill_between(steps, low, high, color=_POLICY, alpha=0.2, linewidth=0)
    axes.plot(
        steps, rates, ".-", color=_POLICY, label="policy, with its 95% interval", clip_on=False
    )
    axes.axhline(manifest.scripted_win_rate, color=_SCRIPTED, linestyle="--", label="scripted")
    axes.set_title(
        f"{manifest.mission} ({Path(manifest.scenario).name}): "
        f"{manifest.side} against {manifest.opponent}",
        parse_math=False,
        wrap=True,
    )
    axes.set_xlabel(f"Training steps ({points[-1].seconds / 60:.1f} minutes in all)")
    axes.set_ylabel(f"Wins in {points[-1].validation_games:,} validation games")
    axes.set(xlim=(0, None), ylim=(0, 1))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right" if rates[-1] > 0.3 else "upper left", frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    write_atomically(folder / "learning_curve.png", picture.getvalue())
