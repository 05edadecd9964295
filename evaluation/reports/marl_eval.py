"""Learning curves as marl-eval's file: environments, then tasks, algorithms, runs and steps.

marl-eval lowers the case of all names, and refuses commas in them. Within an environment, it
needs the same algorithms in every task, the same runs of every algorithm, and the same steps.
"""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...envs.kit.errors import UsageError
from ...envs.registry import find_mission
from ...storage.headings import MAX_BYTES
from ...storage.sweeps import describe_choices
from ..naming import describe_validation, opponent_of, policy_of, validation_opponent_of
from .sources import Sources
from .studies import NEARLY_AS_LONG, Group, Study, Trial, method_of
from .summaries import rates_at, shared_steps, validations_of

Tasks = dict[str, dict[str, list[Trial]]]  # the trials of each algorithm in each task
_RUN_KEY = re.compile(r"(seed|run)_\d+")


class Export(NamedTuple):
    content: dict[str, Any]
    notes: list[str]  # what had to be left out


def export(sources: Sources) -> Export:
    tasks_by_mission: dict[str, Tasks] = {}
    result = Export({}, [])
    for study in sources.studies:
        if isinstance(study, Study):
            _add_study(tasks_by_mission.setdefault(study.mission, {}), study, result.notes)
    for mission, tasks in tasks_by_mission.items():
        for part in _by_algorithms(tasks):
            result.content[_unused(mission, result.content)] = _environment(part, result.notes)
    if not result.content:
        raise UsageError(
            "marl-eval's file holds the learning curves of finished trainings, "
            "and these sources have none"
        )
    return result


def _unused(wanted: str, used: Iterable[str]) -> str:
    """A name that marl-eval takes, and can tell from those that are used."""
    taken = {name.lower() for name in used}
    name = base = wanted.replace(",", ";")
    copies = 1
    while name.lower() in taken:
        copies += 1
        name = f"{base} ({copies})"
    return name


def _with_curves(group: Group) -> list[Trial]:
    return [trial for trial in group.trials if validations_of(trial.manifest)]


def _add_study(tasks: Tasks, study: Study, notes: list[str]) -> None:
    notes += [f"marl-eval's file leaves out {g.label}." for g in study.groups if not g.finished]
    groups = [group for group in study.groups if group.finished and _with_curves(group)]
    if study.protocol:
        groups = _comparable(groups, notes)
    task_names = [_task_of(_with_curves(group)[0]) for group in groups]
    for group, task, name in zip(groups, task_names, _algorithms(groups, task_names), strict=True):
        task = next((known for known in tasks if known.lower() == task.lower()), task)
        algorithms = tasks.setdefault(task, {})
        algorithms[_unused(name + _play_of(group), algorithms)] = _with_curves(group)


def _comparable(groups: list[Group], notes: list[str]) -> list[Group]:
    """All rows get the seeds and steps of the smallest, so a trial would cut down the others."""
    official = [group for group in groups if group.standing and not group.standing.departures]
    methods = [group for group in groups if group.standing and not group.standing.is_baseline]
    kept = official if any(group in official for group in methods) else methods
    notes += [f"marl-eval's file leaves out {g.label}." for g in groups if g not in kept]
    return kept


def _task_of(trial: Trial) -> str:
    """The game with each changed setting, and the opposition unless it is the usual one."""
    manifest = trial.manifest
    assert manifest
    mission = find_mission(manifest.mission_id)
    opponent = validation_opponent_of(manifest)
    usual_side = mission.pick_side(None)
    words = manifest.scenario_label
    usual = usual_side, mission.default_opponent(usual_side)
    if (manifest.side, opponent.label) != usual or manifest.partners:
        words += f" {describe_validation(manifest)}"
    if trial.tests and (last := opponent_of(trial.tests[0].results[-1])).label != opponent.label:
        words += f" and at the end against {last}"
    return words.replace(",", ";")


def _algorithms(groups: Sequence[Group], tasks: Sequence[str]) -> list[str]:
    """A name for each group, which is the same for those that were trained in the same way."""
    if not any(group.trials[0].tests for group in groups):  # single runs
        first_labels: dict[str, str] = {}
        manifests = [group.trials[0].manifest for group in groups]
        methods = [method_of(manifest) for manifest in manifests if manifest]
        return [first_labels.setdefault(m, g.label) for m, g in zip(methods, groups, strict=True)]

    def varies_within_a_task(key: str) -> bool:
        pairs = {(task, group.choices[key]) for task, group in zip(tasks, groups, strict=True)}
        return len(pairs) > len(set(tasks))

    keys = [key for key in groups[0].choices if varies_within_a_task(key)]
    return [describe_choices({k: group.choices[k] for k in keys}) or "trained" for group in groups]


def _play_of(group: Group) -> str:
    trial = _with_curves(group)[0]
    assert trial.manifest
    play = policy_of(trial.run, trial.manifest, max(validations_of(trial.manifest))).play
    return f" ({play})" if play else ""


def _by_algorithms(tasks: Tasks) -> list[Tasks]:
    """Tasks that were tried with other algorithms go into another environment."""
    parts: dict[frozenset[str], Tasks] = {}
    for task, algorithms in tasks.items():
        parts.setdefault(frozenset(algorithms), {})[task] = algorithms
    return list(parts.values())


def _environment(tasks: Tasks, notes: list[str]) -> dict[str, Any]:
    rows = [trials for algorithms in tasks.values() for trials in algorithms.values()]
    count = min(map(len, rows))
    kept = [sorted(trials, key=lambda trial: trial.seed)[:count] for trials in rows]
    same_seeds = len({tuple(trial.seed for trial in trials) for trials in kept}) == 1
    steps = _steps_of([trial for trials in kept for trial in trials])
    content: dict[str, Any] = {}
    for task, algorithms in tasks.items():
        for algorithm, trials in algorithms.items():
            runs = content.setdefault(task, {}).setdefault(algorithm, {})
            for number, trial in enumerate(sorted(trials, key=lambda trial: trial.seed), 1):
                if number <= count:
                    runs[f"seed_{trial.seed}" if same_seeds else f"run_{number}"] = _run(
                        trial, steps
                    )
                else:
                    notes.append(
                        f"marl-eval's file leaves out {trial.source}, since it needs as many "
                        f"seeds of each training, and one has only {count}."
                    )
    return content


def _steps_of(trials: Sequence[Trial]) -> list[float]:
    runs = [validations_of(trial.manifest) for trial in trials]
    if min(map(max, runs)) < NEARLY_AS_LONG * max(map(min, runs)):
        raise UsageError("marl-eval needs steps that all runs cover, and these runs have none")
    return shared_steps(runs)


def _run(trial: Trial, steps: Sequence[float]) -> dict[str, Any]:
    validations = validations_of(trial.manifest)
    curve = zip(steps, rates_at(validations, steps), strict=True)
    run: dict[str, Any] = {
        f"step_{number}": {"step_count": round(step), "win_rate": [rate]}
        for number, (step, rate) in enumerate(curve, 1)
    }
    final = (
        trial.tests[0].results[-1].win_rate if trial.tests else validations[max(validations)].rate
    )
    return run | {"absolute_metrics": {"win_rate": [final]}}


def is_our_export(file: Path) -> bool:
    """The format has no room for a mark, so ours is known by its layout, keys and one metric."""
    with file.open("rb") as stream:
        text = stream.read(MAX_BYTES)
    try:
        content = json.loads(text)
        runs = [
            (key, run)
            for tasks in content.values()
            for algorithms in tasks.values()
            for by_key in algorithms.values()
            for key, run in by_key.items()
        ]
        ours = [
            _RUN_KEY.fullmatch(k) and list(r["absolute_metrics"]) == ["win_rate"] for k, r in runs
        ]
    except (ValueError, RecursionError, AttributeError, TypeError, KeyError):
        return False
    return bool(ours) and all(ours) and text.decode() == json.dumps(content, indent=2) + "\n"
