"""The tables that `list` and `bench` print. The manual holds them too, less long values."""

import json
import re
from collections.abc import Collection, Mapping
from itertools import groupby, islice
from typing import Any

from ..agents.loading import built_in_agents
from ..envs import list_missions
from ..envs.kit.errors import UsageError
from ..envs.kit.mission import Mission
from ..envs.kit.settings import describe
from ..envs.registry import find_mission
from ..evaluation.tables import text_table
from ..training.hyperparameters import Hyperparameters, load_hyperparameters, presets_of

Values = Mapping[str, Any]

_WIDEST_VALUE = 23
_MEASURES = {
    "batch_steps_per_second": ("make_batch", "{:,.0f} game steps/s"),
    "parallel_env_steps_per_second": ("parallel_env", "{:,.0f} game steps/s"),
    "env_decisions_per_second": ("env", "{:,.0f} decisions/s"),
    "training_samples_per_second": ("training", "{:,.0f} samples/s"),
    "warm_start_seconds": ("warm start", "{:.2f} s"),
    "peak_memory_mb": ("peak memory", "{:,.0f} MB"),
}


def _words(header: list[str], rows: Any) -> str:
    return text_table(header, rows, left=len(header))


def missions_table(entries: list[dict[str, Any]]) -> str:
    rows = (
        [e["name"], ", ".join(map(str, e["versions"])), ", ".join(e["scenarios"]), e["summary"]]
        for e in entries
    )
    return _words(["Mission", "Versions", "Scenarios", "About"], rows)


def with_training(entry: Values) -> dict[str, Any]:
    """An entry of `list_missions`, with the hyperparameters and every value of each preset."""
    mission = find_mission(entry["id"].partition("/")[2])
    usual, *others = mission.observers
    return {
        **entry,
        "hyperparameters": describe(Hyperparameters),
        "presets": _whole_presets(mission, usual),
        "presets_by_observation": {name: _whole_presets(mission, name) for name in others},
    }


def _whole_presets(mission: Mission, observation: str) -> dict[str, Values]:
    presets: dict[str, Values] = {}
    for name in presets_of(mission, observation):
        try:
            hp = load_hyperparameters(mission, name, {}, observation)
        except UsageError:
            if observation == mission.observer_name(None):
                raise
            continue  # it picks features that this observer lacks
        presets[name] = hp.model_dump(mode="json")
    return presets


def full_tables(name: str) -> dict[str, str]:
    """Those of the manual, with nothing left out."""
    (entry,) = map(with_training, list_missions(name))
    presets = entry["presets"]
    tables = mission_tables(name)
    tables["settings"] = _full_values_table("Setting", entry["settings"], entry["defaults"])
    tables["hyperparameters"] = _full_values_table(
        "Hyperparameter", entry["hyperparameters"], presets["default"]
    )
    tables["presets"] = _presets_table(presets)
    changes = [
        [observation, preset, _changes(values, presets[preset])]
        for observation, own in entry["presets_by_observation"].items()
        for preset, values in own.items()
        if values != presets[preset]
    ]
    if changes:
        header = ["Observation", "Preset", "Changes from the table above"]
        tables["presets under other observations"] = _words(header, changes)
    return tables


def _presets_table(presets: Mapping[str, Values]) -> str:
    """A column for each preset. Values that are too wide for a cell follow the table."""
    rows = (
        [key, *(_cell(values[key], "(below)") for values in presets.values())]
        for key in presets["default"]
    )
    users: dict[str, list[str]] = {}
    for name, values in presets.items():
        for line in _wide_values(values):
            users.setdefault(line, []).append(name)
    below = [f"In {', '.join(names)}: {line}" for line, names in users.items()]
    return _with_lines(_words(["Hyperparameter", *presets], rows), below)


def _full_values_table(kind: str, meanings: Mapping[str, str], defaults: Values) -> str:
    listed = {key: defaults[key] for key in meanings if key in defaults}
    return _with_lines(_values_table(kind, meanings, listed, "(below)"), _wide_values(listed))


def _wide_values(values: Values) -> list[str]:
    texts = {key: json.dumps(value) for key, value in values.items()}
    return [f"{key} = {text}" for key, text in texts.items() if len(text) > _WIDEST_VALUE]


def _cell(value: Any, if_too_wide: str) -> str:
    text = json.dumps(value)
    return if_too_wide if len(text) > _WIDEST_VALUE else text


def _with_lines(table: str, lines: list[str]) -> str:
    return "\n".join([table, "", *lines]).rstrip()


def mission_tables(name: str) -> dict[str, str]:
    """As the manual has them."""
    (entry,) = list_missions(name)
    mission = find_mission(name)
    defaults = load_hyperparameters(mission, "default", {}).model_dump()
    presets = presets_of(mission)
    return {
        "scenarios": _words(["Scenario", "About"], entry["scenarios"].items()),
        "agents": ", ".join(built_in_agents(mission)),
        "settings": _values_table("Setting", entry["settings"], entry["defaults"]),
        "actions": _actions_table(entry["actions"]),
        "observations": _words(
            ["Observation", "Features"], ([k, f"{n:,}"] for k, n in entry["observations"].items())
        ),
        **_observer_tables(mission),
        "state": _features_table(entry["state"], ()),
        "hyperparameters": _values_table("Hyperparameter", describe(Hyperparameters), defaults),
        "presets": _words(
            ["Preset", "Changes from the default"],
            ([name, _changes(values, defaults)] for name, values in presets.items()),
        ),
    }


def _observer_tables(mission: Mission) -> dict[str, str]:
    """The default observer's is called "features". One that extends another lists what it adds."""
    tables: dict[str, str] = {}
    earlier: list[str] = []
    for name, observer in mission.observers.items():
        names = list(observer.features)
        start = len(earlier) if names[: len(earlier)] == earlier else 0
        table = _features_table(observer.features, mission.actions, start)
        tables[name if tables else "features"] = table
        earlier = names
    return tables


def _changes(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> str:
    return ", ".join(f"{k}={json.dumps(v)}" for k, v in values.items() if v != defaults[k])


def _values_table(
    kind: str, meanings: Mapping[str, str], defaults: Values, if_too_wide: str = "(a long list)"
) -> str:
    def shown(key: str) -> str:
        return _cell(defaults[key], if_too_wide) if key in defaults else ""

    return _words([kind, "Default", "Meaning"], ([k, shown(k), m] for k, m in meanings.items()))


def _numbered(name: str) -> str:
    return re.sub(r"_\d+\b", "_N", name)


def _actions_table(actions: Mapping[str, str]) -> str:
    rows = []
    for _, group in groupby(enumerate(actions), key=lambda action: _numbered(action[1])):
        (first, name), *rest = group
        if rest:
            rows.append([f"{first}-{rest[-1][0]}", f"{name} to {rest[-1][1]}", actions[name]])
        else:
            rows.append([str(first), name, actions[name]])
    return _words(["Number", "Action", "Meaning"], rows)


def _features_table(features: Mapping[str, str], actions: Collection[str], start: int = 0) -> str:
    """A row for each kind of feature, with the indices of its repeats."""
    kinds: dict[tuple[str, str], list[int]] = {}
    for index, (name, meaning) in islice(enumerate(features.items()), start, None):
        owner, _, part = name.partition(".")
        kind = f"ACTION.{part}" if owner in actions else _numbered(name)
        kinds.setdefault((kind, meaning), []).append(index)
    rows = (
        [f"{at[0]}, {at[1]} .. {at[-1]}" if len(at) > 1 else str(at[0]), kind, meaning]
        for (kind, meaning), at in kinds.items()
    )
    return _words(["Index", "Feature", "Meaning"], rows)


def bench_table(result: Mapping[str, Any]) -> str:
    heading = (
        f"{result['mission']}-v{result['rules_version']}, scenario {result['scenario_label']}, "
        f"observation {result['observation']}, batch of {result['num_games']:,}, "
        f"threads {result['threads']} ({result['machine']})"
    )
    rows = (
        [title, form.format(result[key])]
        for key, (title, form) in _MEASURES.items()
        if result.get(key) is not None
    )
    return f"{heading}\n\n{_words(['Measure', 'Result'], rows)}"
