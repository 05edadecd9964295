"""A stored sweep's file, rewritten to mean the same in an empty folder and in a later release."""

import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from ....agents.names import names_code
from ....envs.kit.errors import plain_name
from ....envs.kit.mission import Mission
from ....envs.kit.settings import flatten
from ....envs.registry import find_mission
from ....envs.scenarios.files import scenario_files
from ....envs.scenarios.toml import parse_toml
from ....storage.evaluations import StoredEvaluation
from ....storage.sweeps import CellFolder, ListedCell, SweepIndex
from .scenarios import scenario_file_name, scenario_text
from .script import NotReproducibleError, Script

Results = list[tuple[ListedCell, StoredEvaluation]]


def finished_results(folder: Path, index: SweepIndex) -> Results:
    cells = [(cell, CellFolder.of(folder, cell)) for cell in index.cells]
    return [(c, f.read(test)) for c, f in cells if not f.missing(c) for test in c.tests]


def original_file(index: SweepIndex) -> Path:
    """As it was typed, so from wherever the sweep ran."""
    words = shlex.split(index.command)
    return Path(words[2] if len(words) > 2 else index.file)


def write_sweep_file(
    script: Script, index: SweepIndex, results: Results, rename_agent: Callable[[str], str]
) -> str:
    """With the scenario files that it names. Gives its name."""
    values = parse_toml(index.source)
    evaluation = _value(values, "evaluate") or {}
    ids = sorted({cell.mission for cell in index.cells})
    missions = [find_mission(mission) for mission in ids]
    file = scenario_file_name(Path(index.file).name, [])
    names: dict[str, str] = {}
    texts: dict[str, str] = {}

    def rename_scenario(name: str) -> str:
        if any(plain_name(name) in scenario_files(mission) for mission in missions):
            return name
        if name not in names:
            names[name] = scenario_file_name(name, [file, *names.values()])
            stored = index.scenario_files.get(name)
            texts[names[name]] = stored or _recover_scenario(missions[0], name, values, results)
        return names[name]

    def warn_of_code(name: str) -> str:
        if names_code(name):
            script.warn(f"{name} is your own code, which must be there to import.")
        return name

    _rewrite(values, "mission", lambda name: find_mission(name, stored=ids).id)
    _rewrite(values, "trainer", warn_of_code)
    _rewrite(values, "agent", rename_agent)
    _rewrite(evaluation, "baseline", rename_agent)
    for table in (values, evaluation):
        _rewrite(table, "scenario", rename_scenario)
        _rewrite(table, "opponent", rename_agent)
    for name, text in texts.items():
        script.write(name, text)
    script.write(file, tomli_w.dumps(values))
    return file


def _value(table: Mapping[str, Any], key: str) -> Any:
    return next((value for typed, value in table.items() if plain_name(typed) == key), None)


def _rewrite(table: dict[str, Any], singular: str, change: Callable[[str], str]) -> None:
    for key, value in table.items():
        if plain_name(key) in (singular, f"{singular}s"):
            table[key] = list(map(change, value)) if isinstance(value, list) else change(value)


def _recover_scenario(
    mission: Mission, name: str, sweep: Mapping[str, Any], results: Results
) -> str:
    """The first release kept no scenario files, but each result has all of its settings.

    The sweep lays its `settings` over the file again. What a variant changes is taken from a cell
    of another variant.
    """
    variants = _value(sweep, "variants") or {}
    played = [(cell, result) for cell, result in results if result.scenario == name]
    if not played:
        raise NotReproducibleError(f"its scenario file {name} was not kept")
    changes: dict[str, Any] = {}
    for cell, result in played:
        variant = variants.get(cell.choices.get("variant"), {})
        varied = tuple(f"{key}." for key in flatten(_value(variant, "settings") or {}))
        changes |= {
            k: v for k, v in result.changed_settings.items() if not f"{k}.".startswith(varied)
        }
    return scenario_text(mission, changes)
