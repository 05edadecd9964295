"""Reading what a report is made from."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...envs.kit.errors import UsageError
from ...envs.kit.identity import digest
from ...storage.evaluations import StoredEvaluation
from ...storage.headings import read_stored
from ...storage.runs import MANIFEST, Manifest, read_manifest
from ...storage.sweeps import SWEEP_INDEX, CellFolder, SweepIndex, describe_choices
from ...storage.tournaments import Standings
from ..lineup import unused_label

RUN_EVALUATION = "evaluation.json"


@dataclass
class Trial:
    """One training."""

    source: Path
    seed: int
    manifest: Manifest | None
    tests: list[StoredEvaluation]  # in a sweep, the first is on the scenario that it trained on


@dataclass
class Group:
    """Trainings that differ only in their seeds."""

    label: str
    scenario: str
    choices: dict[str, str] = field(default_factory=dict)
    trials: list[Trial] = field(default_factory=list)

    @property
    def method(self) -> str:
        """The label without the scenario."""
        rest = {key: value for key, value in self.choices.items() if key != "scenario"}
        return (describe_choices(rest) or "trained") if self.choices else self.label


@dataclass
class Study:
    """The trainings of one mission, from one sweep or from single runs."""

    title: str
    mission: str
    groups: list[Group] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Sources:
    studies: list[Study] = field(default_factory=list)
    tournaments: dict[str, Standings] = field(default_factory=dict)
    evaluations: dict[str, StoredEvaluation] = field(default_factory=dict)
    commands: list[str] = field(default_factory=list)
    files: list[tuple[str, str]] = field(default_factory=list)  # each sweep's name and text


def read_sources(paths: Iterable[str | os.PathLike[str]]) -> Sources:
    sources, runs = Sources(), []
    found = {path.resolve(): path for given in paths for path in _expand(Path(given))}
    if not found:
        raise UsageError("name at least one run, sweep or results file")
    for path in found.values():
        if (path / SWEEP_INDEX).is_file():
            _add_sweep(sources, path)
        elif path.is_dir():
            runs.append(path)
        else:
            _add_results(sources, path)
    _add_runs(sources, runs)
    sources.commands = list(dict.fromkeys(sources.commands))
    return sources


def _is_source(folder: Path) -> bool:
    return (folder / SWEEP_INDEX).is_file() or (folder / MANIFEST).is_file()


def _expand(path: Path) -> list[Path]:
    """Any other folder stands for the runs and sweeps in it."""
    if not path.exists():
        raise UsageError(f"there is no {path}")
    if not path.is_dir() or _is_source(path):
        return [path]
    if not (inside := sorted(filter(_is_source, path.iterdir()))):
        raise UsageError(f"{path} is neither a run nor a sweep, and holds none")
    return inside


def _add_results(sources: Sources, file: Path) -> None:
    result = read_stored(file, Standings, StoredEvaluation)
    if isinstance(result, Standings):
        sources.tournaments[str(file)] = result
    elif isinstance(result, StoredEvaluation):
        sources.evaluations[str(file)] = result
    sources.commands.append(result.command)


def _add_sweep(sources: Sources, path: Path) -> None:
    index = read_stored(path / SWEEP_INDEX, SweepIndex)
    studies: dict[str, Study] = {}
    groups: dict[tuple[str, str], Group] = {}
    scenarios = {cell.scenario for cell in index.cells}
    for cell in index.cells:
        study = studies.setdefault(
            cell.mission, Study(index.description or str(path), cell.mission)
        )
        folder = CellFolder.of(path, cell)
        if folder.missing(cell):
            why = f"failed: {cause}" if (cause := folder.failure()) else "is not done"
            study.notes.append(f"Left out: {cell.label}, seed {cell.seed}, which {why}")
            continue
        if (key := (cell.mission, cell.label)) not in groups:
            shown = {k: v for k, v in cell.choices.items() if k != "scenario" or len(scenarios) > 1}
            groups[key] = Group(describe_choices(shown) or cell.label, cell.scenario, shown)
            study.groups.append(groups[key])
        manifest = read_manifest(folder.run) if (folder.run / MANIFEST).exists() else None
        tests = [folder.read(test) for test in cell.tests]
        groups[key].trials.append(Trial(folder.path, cell.seed, manifest, tests))
    sources.studies += studies.values()
    sources.commands.append(index.command)
    sources.files.append((index.file, index.source))


def _add_runs(sources: Sources, folders: list[Path]) -> None:
    studies: dict[str, Study] = {}
    alike: dict[str, list[Group]] = {}
    recipe = {"config_hash", "side", "opponent", "algorithm", "hyperparameters", "steps", "minutes"}
    for folder in folders:
        manifest = read_manifest(folder)
        study = studies.setdefault(manifest.mission_id, Study("Runs", manifest.mission_id))
        kin = alike.setdefault(digest(manifest.model_dump(include=recipe)), [])
        # A seed that comes twice is no second sample.
        group = next((g for g in kin if all(t.seed != manifest.seed for t in g.trials)), None)
        if group is None:
            label = unused_label(folder.resolve().name, (g.label for g in study.groups))
            kin.append(group := Group(label, manifest.scenario))
            study.groups.append(group)
        else:
            study.notes.append(f"{folder} counts as seed {manifest.seed} of {group.label}.")
        group.trials.append(Trial(folder, manifest.seed, manifest, []))
        sources.commands += manifest.commands
        if (folder / RUN_EVALUATION).exists():
            _add_results(sources, folder / RUN_EVALUATION)
    sources.studies += studies.values()
