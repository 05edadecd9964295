"""Stored settings as flags and scenario files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from ....envs.kit.errors import UsageError
from ....envs.kit.mission import Mission
from ....envs.kit.settings import merge
from ....envs.registry import find_mission
from ....envs.scenarios.files import load_config, scenario_files
from ....storage.headings import OfGames
from .script import Script, assignments, local_path


def scenario_flags(
    script: Script, headings: Sequence[OfGames], unnamed: Sequence[OfGames] = ()
) -> list[str]:
    """`unnamed` are built-in scenarios that the command finds itself, and that `--set` reaches."""
    mission = find_mission(headings[0].mission_id)
    built_in = [games for games in headings if games.scenario in scenario_files(mission)]
    overrides = {k: v for games in [*built_in, *unnamed] for k, v in games.changed_settings.items()}
    if not all(_gives_the_same_game(mission, games, overrides) for games in headings):
        built_in = []
        overrides = {}
    flags = []
    used: list[str] = []
    for games in headings:
        name = games.scenario
        if games not in built_in:
            name = scenario_file_name(games.scenario, used)
            changes = games.model_copy(update={"scenario": name}).changed_settings
            script.write(name, scenario_text(mission, changes))
        used.append(name)
        flags += ["--scenario", name]
    return flags + assignments("--set", overrides)


def _gives_the_same_game(mission: Mission, games: OfGames, overrides: Mapping[str, Any]) -> bool:
    base = games.scenario if games.scenario in scenario_files(mission) else "default"
    try:
        config = load_config(mission, base, games.changed_settings | dict(overrides))
    except UsageError:
        return False
    return config.hash == games.config_hash


def scenario_file_name(scenario: str, used: Sequence[str]) -> str:
    """The same if it can be, since figures show it."""
    local = local_path(Path(scenario))
    if local.suffix != ".toml":
        local = local.with_name(f"{local.name}.toml")
    return f"{len(used) + 1}/{local.name}" if str(local) in used else str(local)


def scenario_text(mission: Mission, changes: Mapping[str, Any]) -> str:
    values = {"mission": mission.id} | merge({}, changes)
    return tomli_w.dumps(_without_nones(values), multiline_strings=True)


def _without_nones(value: Any) -> Any:
    """TOML says None by leaving the key out."""
    if isinstance(value, Mapping):
        return {key: _without_nones(item) for key, item in value.items() if item is not None}
    return list(map(_without_nones, value)) if isinstance(value, list) else value
