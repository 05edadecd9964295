"""A group of trainings in numbers. The luck of training is kept apart from that of the games."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ...storage.evaluations import StoredEvaluation, Summary
from ...storage.runs import Manifest, Score
from ..statistics import Interval, seeds_interval, shared_games_interval, wilson
from .studies import Group

ENOUGH_SEEDS = 5


class Row(NamedTuple):
    """A group's policies on one scenario."""

    group: Group
    tests: list[StoredEvaluation]  # one for each seed

    @property
    def trained(self) -> list[Summary]:
        return [test.results[-1] for test in self.tests]

    @property
    def baselines(self) -> list[Summary]:
        return self.tests[0].results[:-1]

    @property
    def rates(self) -> list[float]:
        return [result.win_rate for result in self.trained]

    @property
    def mean(self) -> float:
        return fmean(self.rates)

    @property
    def over_seeds(self) -> Interval | None:
        return seeds_interval(self.rates)

    @property
    def over_games(self) -> Interval:
        return shared_games_interval(np.array([test.games_won() for test in self.tests]))


def rows_of(group: Group) -> list[Row]:
    """The first is for the scenario that it trained on."""
    by_test = zip(*(trial.tests for trial in group.trials), strict=True)
    return [Row(group, list(tests)) for tests in by_test]


class Curve(NamedTuple):
    label: str
    steps: list[float]
    means: list[float]
    band: list[Interval]  # over seeds; empty for one seed
    seeds: int


def pooled(scores: dict[str, Score]) -> Score:
    return Score(
        games=sum(score.games for score in scores.values()),
        wins=sum(score.wins for score in scores.values()),
    )


def validations_of(manifest: Manifest | None) -> dict[int, Score]:
    """The validation results, by step."""
    checkpoints = manifest.checkpoints if manifest else []
    return {point.steps: pooled(point.validation) for point in checkpoints if point.validation}


def shared_steps(runs: Sequence[dict[int, Score]]) -> list[float]:
    """Evenly spaced, over the range that all the runs cover. If there is none, just one step."""
    first = max(min(run) for run in runs)
    last = min(max(run) for run in runs)
    if first >= last:
        return [last]
    steps: list[float] = np.linspace(first, last, max(len(run) for run in runs)).tolist()
    return steps


def rates_at(run: dict[int, Score], steps: Sequence[float]) -> list[float]:
    rates: list[float] = np.interp(steps, list(run), [s.rate for s in run.values()]).tolist()
    return rates


def curve_of(group: Group) -> Curve | None:
    runs = [run for trial in group.trials if (run := validations_of(trial.manifest))]
    if not runs:
        return None
    steps = shared_steps(runs) if len(runs) > 1 else [float(step) for step in runs[0]]
    by_step = list(zip(*(rates_at(run, steps) for run in runs), strict=True))
    band = [interval for rates in by_step if (interval := seeds_interval(rates))]
    return Curve(group.label, steps, [fmean(rates) for rates in by_step], band, len(runs))


class Final(NamedTuple):
    """A group's last validations. Each seed has its own games."""

    rates: list[float]
    over_games: Interval
    steps: float
    scripted: float | None


def final_of(group: Group) -> Final | None:
    manifests = [t.manifest for t in group.trials if t.manifest and validations_of(t.manifest)]
    if not manifests:
        return None
    lasts = [
        max(validations_of(manifest).items(), key=lambda point: point[0]) for manifest in manifests
    ]
    total = pooled({str(number): score for number, (_, score) in enumerate(lasts)})
    scripted = [pooled(m.scripted_validation).rate for m in manifests if m.scripted_validation]
    return Final(
        [score.rate for _, score in lasts],
        wilson(total.wins, total.games),
        fmean(step for step, _ in lasts),
        fmean(scripted) if scripted else None,
    )
