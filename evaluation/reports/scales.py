"""Axes that fit their data, for the report's figures and a run's learning curve."""

import math
from collections.abc import Iterable

from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

# In points of win rate. Each divides 100, so that no tick lies beyond 100%.
_TICK_SPACINGS = (1, 2, 5, 10, 20)
_MOST_TICKS = 8
_LEAST_POINTS = 5  # a narrower axis would make noise look like a difference
_LEAST_ELO = 100


def rate_ticks(rates: Iterable[float]) -> list[float]:
    """Round win rates from 0 to 1, of which the first and the last enclose all of `rates`."""
    points = [round(100 * rate, 6) for rate in rates] or [0, 100]
    low, high = _widened(min(points), max(points), _LEAST_POINTS)
    # Widening may have passed 0% or 100%, so the other end makes up for it.
    low = max(min(low, 100 - _LEAST_POINTS), 0)
    high = min(max(high, _LEAST_POINTS), 100)
    for spacing in _TICK_SPACINGS:
        multiples = range(math.floor(low / spacing), math.ceil(high / spacing) + 1)
        if len(multiples) <= _MOST_TICKS:
            break
    return [multiple * spacing / 100 for multiple in multiples]


def _widened(low: float, high: float, least: float) -> tuple[float, float]:
    margin = max(least - (high - low), 0) / 2
    return low - margin, high + margin


def fit_rates_across(axes: Axes) -> None:
    """To all that has been drawn."""
    ticks = rate_ticks(axes.dataLim.intervalx)
    axes.set(xticks=ticks, xlim=(ticks[0], ticks[-1]))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def fit_ratings_across(axes: Axes) -> None:
    axes.set_xlim(_widened(*axes.get_xlim(), _LEAST_ELO))


def fit_rates_by_steps(axes: Axes) -> None:
    """For a learning curve, once all of it has been drawn."""
    ticks = rate_ticks(axes.dataLim.intervaly)
    axes.set(yticks=ticks, ylim=(ticks[0], ticks[-1]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_xlim(0, max(axes.get_xlim()[1], 1))
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 2.5, 5, 10], integer=True))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
