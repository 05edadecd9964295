"""Stored trainings and evaluations, sorted into the rows of a report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...agents.names import is_self, parse_agent
from ...envs.kit.identity import digest
from ...storage.evaluations import StoredEvaluation, Summary
from ...storage.runs import HASHED, MANIFEST, Manifest, Player, read_manifest
from ...storage.sweeps import CellFolder, ListedCell, SweepIndex, describe_choices, read_code
from ..lineup import unused_label
from ..naming import opponent_of
from .budgets import budgets_of

# A run that states no budget counts as stopped if it ends below this share of a sibling's steps.
NEARLY_AS_LONG = 0.9
# Names, records and results. Any other field of a manifest, also a later one, keeps runs apart.
_NOT_THE_RECIPE = {
    *("format", "seed", "scenario", "settings", "preset", "opponent", "validation_opponent"),
    *("commands", "launches", "versions", "scripted_validation", "checkpoints", "divergence"),
    *("scripted_parts", "more_opponents", "partners", "init"),  # `method_of` adds the last three
}
_THE_TASK = {"config_hash", "side", "opponent_version"}


@dataclass
class Trial:
    """One training."""

    source: Path
    run: Path
    seed: int
    manifest: Manifest | None
    tests: list[StoredEvaluation]  # in a sweep, the first is on the scenario that it trained on
    code: dict[str, str] = field(default_factory=dict)  # in a sweep, of the user's own files


class Standing(NamedTuple):
    """What a group is to the protocol of its study."""

    observation: str
    departures: Sequence[str] = ()
    is_baseline: bool = False


@dataclass
class Group:
    """Finished trainings that differ only in their seeds, or else one that is unfinished."""

    label: str
    trials: list[Trial]
    choices: dict[str, str] = field(default_factory=dict)
    finished: bool = True
    standing: Standing | None = None  # under a protocol


@dataclass
class Study:
    """The trainings of one mission: from one sweep, from single runs, or under one protocol."""

    title: str
    mission: str
    groups: list[Group] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    protocol: str | None = None

    @property
    def heading(self) -> str:
        return f"{self.mission}, protocol {self.protocol}" if self.protocol else self.mission

    def add_group(self, group: Group) -> None:
        group.label = unused_label(group.label, (other.label for other in self.groups))
        self.groups.append(group)


@dataclass
class AgentCell:
    """One agent's games in a sweep that trains nothing."""

    source: Path
    choices: dict[str, str]  # all but the agent
    test: StoredEvaluation

    @property
    def result(self) -> Summary:
        return self.test.results[-1]


@dataclass
class Comparison:
    """One mission's part of a sweep that trains nothing."""

    title: str
    mission: str
    cells: list[AgentCell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def studies_of_sweep(path: Path, index: SweepIndex) -> list[Study | Comparison]:
    studies: dict[str, Study | Comparison] = {}
    several_scenarios = len({cell.scenario for cell in index.cells}) > 1
    for cell in index.cells:
        kind = Study if cell.agent is None else Comparison
        study = studies.setdefault(cell.mission, kind(index.description or str(path), cell.mission))
        folder = CellFolder.of(path, cell)
        choices = {k: v for k, v in cell.choices.items() if k != "scenario" or several_scenarios}
        if folder.missing(cell):
            why = f"failed: {cause}" if (cause := folder.failure()) else "is not done"
            study.notes.append(f"Left out: {cell.label}, seed {cell.seed}, which {why}")
        elif isinstance(study, Comparison):
            choices.pop("agent", None)
            study.cells.append(AgentCell(folder.path, choices, folder.read(cell.tests[0])))
        else:
            _add_cell(study, cell, folder, choices)
    return list(studies.values())


def _add_cell(study: Study, cell: ListedCell, folder: CellFolder, choices: dict[str, str]) -> None:
    manifest = read_manifest(folder.run) if (folder.run / MANIFEST).exists() else None
    tests = [folder.read(test) for test in cell.tests]
    code = read_code(folder.training_code) | read_code(folder.evaluation_code)
    trial = Trial(folder.path, folder.run, cell.seed, manifest, tests, code)
    siblings = [group for group in study.groups if group.choices == choices]
    for group in siblings:
        if _same_conditions(group.trials[0], trial):
            group.trials.append(trial)
            return
    study.add_group(Group(describe_choices(choices) or cell.label, [trial], choices))
    if siblings:
        study.notes.append(
            f"{study.groups[-1].label} stands apart from {siblings[0].label}, since it met "
            "another version of an agent or a scenario, or ran another version of your code."
        )


def _same_conditions(first: Trial, second: Trial) -> bool:
    """A sweep's cells can be done months apart, and an agent's name may have moved on by then."""

    def agents_met(trial: Trial) -> list[object]:
        *baselines, trained = trial.tests[0].results
        return [opponent_of(trained), [result.version for result in baselines]]

    if first.manifest and second.manifest:
        # The first release's `RunWriter` did not record its opponent's version.
        versions = {first.manifest.opponent_version, second.manifest.opponent_version} - {None}
        if len(versions) > 1 or first.manifest.also_settings != second.manifest.also_settings:
            return False
    same_code = all(second.code.get(file, code) == code for file, code in first.code.items())
    return same_code and agents_met(first) == agents_met(second)


def studies_of_runs(runs: dict[Path, Manifest]) -> list[Study]:
    studies: dict[str, Study] = {}
    recipes = {folder: recipe_of(manifest) for folder, manifest in runs.items()}
    groups_by_recipe: dict[str, list[Group]] = {}
    for folder, manifest in runs.items():
        study = studies.setdefault(manifest.mission_id, Study("Runs", manifest.mission_id))
        trial = Trial(folder, folder, manifest.seed, manifest, [])
        name = folder.resolve().name
        siblings = [runs[other] for other in runs if recipes[other] == recipes[folder]]
        if why := _why_unfinished(manifest, siblings):
            study.add_group(Group(f"{name} (unfinished)", [trial], finished=False))
            study.notes.append(f"{folder} is unfinished, so it is pooled with no other: {why}.")
            continue
        groups = groups_by_recipe.setdefault(recipes[folder], [])
        if budgets_of(manifest) is None:
            groups = []
            study.notes.append(
                f"{folder} is pooled with no other: it was resumed, and its release did not "
                "record whether the budget changed."
            )
        # A seed that comes twice is no second sample.
        group = next((g for g in groups if all(t.seed != trial.seed for t in g.trials)), None)
        if group is None:
            groups.append(Group(name, [trial]))
            study.add_group(groups[-1])
        else:
            group.trials.append(trial)
            study.notes.append(f"{folder} counts as seed {trial.seed} of {group.label}.")
    return list(studies.values())


def recipe_of(manifest: Manifest) -> str:
    """Equal for runs that differ in their seed and nothing else."""
    task = manifest.model_dump(mode="json", include=_THE_TASK)
    validation_games = [score.games for score in manifest.scripted_validation.values()]
    opponent = Player(name=manifest.validation_opponent, version=manifest.opponent_version)
    return digest(task, _player_key(opponent), validation_games, method_of(manifest))


def method_of(manifest: Manifest) -> str:
    """Equal for runs that were trained in the same way, whatever the game and the opponent."""
    values = manifest.model_dump(mode="json", exclude=_NOT_THE_RECIPE | _THE_TASK)
    if manifest.network:  # it holds these two, also in the runs of a release that lacked them
        for key in ("network", "critic"):
            values["hyperparameters"].pop(key, None)
        for key in ("team_spirit", "rival_share"):  # such runs imply 0 for these
            values["hyperparameters"].setdefault(key, 0.0)
    casts = manifest.more_opponents, manifest.partners, filter(None, [manifest.init])
    players = [[_player_key(player) for player in cast] for cast in casts]
    return digest(values, players, is_self(manifest.opponent), budgets_of(manifest))


def _player_key(player: Player) -> object:
    """A trained agent is known by its weights, wherever its folder was."""
    name, options, _ = parse_agent(player.name)
    is_trained = (player.version or "").startswith(HASHED)
    return None if is_trained else name, player.version, repr(sorted(options.items()))


def _why_unfinished(manifest: Manifest, siblings: Sequence[Manifest]) -> str:
    steps = _steps_done(manifest)
    if manifest.divergence:
        return f"it diverged after step {steps:,} ({manifest.divergence})"
    if not manifest.finished:
        return f"it has reached step {steps:,}, and has not used its budget"
    longest = max(map(_steps_done, siblings))
    if not manifest.has_budget and steps < NEARLY_AS_LONG * longest:
        return f"it ends at step {steps:,}, and a run like it goes on to {longest:,}"
    return ""


def _steps_done(manifest: Manifest) -> int:
    return manifest.checkpoints[-1].steps if manifest.checkpoints else 0
