"""The sweeps that follow one protocol make one study, together with its baselines."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...envs.kit.errors import plain_name
from ...envs.registry import find_mission
from ...storage.protocols import open_protocol
from ...storage.sweeps import FollowedProtocol, SweepIndex, describe_choices
from .studies import Group, Standing, Study, Trial, studies_of_sweep

_MOST_OF_BUDGET = 1.05  # a method may finish the rollout that it is in


def studies_of_protocols(sweeps: Mapping[Path, SweepIndex]) -> list[Study]:
    """Sweeps without a protocol are passed over."""
    studies: dict[tuple[str, str], Study] = {}
    methods = defaultdict[tuple[str, str], list[Group]](list)
    for path, index in sweeps.items():
        if index.protocol is None:
            continue
        (own,) = studies_of_sweep(path, index)  # a protocol has one mission
        assert isinstance(own, Study)  # and a budget
        name = index.protocol.name
        key = own.mission, name
        studies.setdefault(key, Study(f"Protocol {name}", own.mission, protocol=name))
        studies[key].notes += own.notes
        seeds = len({cell.seed for cell in index.cells})
        methods[key] += [_method(group, index.protocol, seeds) for group in own.groups]
    for key, study in studies.items():
        _add_methods(study, methods[key])
        for group in baselines_of(*key):
            study.add_group(group)
    return list(studies.values())


def baselines_of(mission: str, name: str | None) -> Iterator[Group]:
    protocol = open_protocol(find_mission(mission), name)
    stored = protocol.read_baselines()
    source = Path("baselines", mission, protocol.name)  # and not where the package is installed
    for baseline in stored.baselines if stored else []:
        trials = [Trial(source, source, t.run.seed, t.run, t.tests) for t in baseline.trials]
        standing = Standing(baseline.trials[0].run.observation, is_baseline=True)
        yield _labelled(Group("", trials, standing=standing), f"baseline: {baseline.label}")


def _labelled(group: Group, label: str) -> Group:
    """The sweeps vary different things, so a row's only choice is its label."""
    return replace(group, label=label, choices={"variant": label})


def _method(group: Group, protocol: FollowedProtocol, seeds: int) -> Group:
    others = dict(group.choices)
    trainer = others.pop("trainer")
    observation = others.pop("observation")
    label = ", ".join(filter(None, [trainer, observation, describe_choices(others)]))
    departures = list(protocol.departures)
    if len(group.trials) < seeds:
        departures.append(f"only {len(group.trials)} of its {seeds} seeds in this row")
    for trial in group.trials:
        departures += _recorded_departures(trial, protocol)
    standing = Standing(observation, list(dict.fromkeys(departures)))
    return replace(group, label=label, standing=standing)


def _recorded_departures(trial: Trial, protocol: FollowedProtocol) -> list[str]:
    """The rules that a trainer's own run shows it to have broken."""
    run = trial.manifest
    if run is None:
        return []
    test = trial.tests[0]
    tested = test.results[-1]
    steps = max((point.steps for point in run.checkpoints), default=0)
    # A trial's budget can be smaller than one rollout.
    too_long = not protocol.departures and steps > _MOST_OF_BUDGET * protocol.steps
    also = run.network and run.hyperparameters.get("also")
    other_scenarios = also or run.mixture or run.config_hash != test.config_hash
    met = [plain_name(player.name) for player in [*run.opponents, *run.partners]]
    faults = {
        f"trained for more than the budget of {protocol.steps:,} steps": too_long,
        "started from trained weights": run.init,
        "trained on other scenarios": other_scenarios,
        "trained with other players": met != [tested.opponent],
        "trained on another side": run.side != tested.side,
        "trained with other seeds than it was given": run.seed != trial.seed,
    }
    return [words for words, is_broken in faults.items() if is_broken]


def _add_methods(study: Study, methods: Sequence[Group]) -> None:
    """Rows that would share a label are told apart by their sweeps' folders."""
    uses = Counter(group.label for group in methods)
    for group in methods:
        assert group.standing
        label = group.label
        if uses[label] > 1:
            sweep_folder = group.trials[0].source.parents[1]
            label += f", in {sweep_folder.resolve().name}"
        if departures := "; ".join(group.standing.departures):
            study.notes.append(
                f"{label} is unofficial, so it cannot be compared with the baselines: {departures}."
            )
            label += " (unofficial)"
        study.add_group(_labelled(group, label))
