"""A report's data for other tools."""

from collections.abc import Iterator
from typing import Any

from ...storage.evaluations import Summary, Tally
from ..lineup import unused_label
from ..statistics import wilson
from .sources import Sources, Study
from .summaries import points_of, rates_at, shared_steps

CSV_HEADER = (
    *("kind", "source", "mission", "scenario", "training", "training_seed", "steps"),
    *("agent", "opponent", "side", "games", "wins", "win_rate", "ci95_low", "ci95_high"),
)


def _counts(tally: Tally) -> list[Any]:
    return [tally.games, tally.wins, tally.win_rate, *tally.ci95]


def _result(result: Summary) -> list[Any]:
    return [result.agent, result.opponent, result.side, *_counts(result)]


def csv_rows(sources: Sources) -> Iterator[list[Any]]:
    """A row for each measured win rate, so each interval is over games."""
    for study in sources.studies:
        yield from _study_rows(study)
    for name, test in sources.evaluations.items():
        start = ["evaluation", name, test.mission_id, test.scenario]
        yield from ([*start, "", "", "", *_result(result)] for result in test.results)
    for name, played in sources.tournaments.items():
        start = ["tournament", name, played.mission_id, played.scenario]
        for pair in [*played.matrix * played.swapped, *played.by_side]:
            yield [*start, "", "", "", pair.agent, pair.opponent, pair.side, *_counts(pair)]


def _study_rows(study: Study) -> Iterator[list[Any]]:
    for group in study.groups:
        for trial in group.trials:
            points, run = points_of(trial.manifest), trial.manifest
            for steps, score in points.items():
                assert run
                yield [
                    *("validation", str(trial.source), study.mission, group.scenario, group.label),
                    *(trial.seed, steps, "trained", run.validation_opponent, run.side),
                    *(score.games, score.wins, score.rate, *wilson(score.wins, score.games)),
                ]
            for test in trial.tests:
                start = ["evaluation", str(trial.source), study.mission, test.scenario, group.label]
                for result in test.results:
                    yield [*start, trial.seed, max(points, default=""), *_result(result)]


def marl_eval(sources: Sources) -> dict[str, Any]:
    """marl-eval needs the same steps in all runs of a mission, so the curves are interpolated."""
    missions: dict[str, Any] = {}
    for study in sources.studies:
        runs = [
            points
            for other in sources.studies
            for group in other.groups
            for trial in group.trials
            if other.mission == study.mission and (points := points_of(trial.manifest))
        ]
        steps = shared_steps(runs) if runs else []
        for group in study.groups:
            trials = {}
            for trial in group.trials:
                if points := points_of(trial.manifest):
                    last = points[max(points)].rate
                    final = trial.tests[0].results[-1].win_rate if trial.tests else last
                    curve = enumerate(zip(steps, rates_at(points, steps), strict=True), 1)
                    trials[f"seed_{trial.seed}"] = {
                        f"step_{number}": {"step_count": round(step), "win_rate": [rate]}
                        for number, (step, rate) in curve
                    } | {"absolute_metrics": {"win_rate": [final]}}
            if trials:
                task = missions.setdefault(study.mission, {}).setdefault(group.scenario, {})
                task[unused_label(group.method, task)] = trials
    return missions
