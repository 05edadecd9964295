"""Loading scenarios."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..engine.config import Config
from ..kit.errors import UsageError, as_path, check_format, plain_name, unknown
from ..kit.mission import Mission
from ..kit.settings import check, flatten, merge
from .toml import parse_toml, read_text

SCENARIO_FORMAT = 1
ScenarioChoice = str | os.PathLike[str] | Config


def scenario_files(mission: Mission) -> dict[str, Path]:
    return {file.stem: file for file in sorted((mission.folder / "scenarios").glob("*.toml"))}


def read_scenario(mission: Mission, file: Path) -> tuple[str, dict[str, Any]]:
    """A file's description, and the settings that it gives."""
    values = flatten(parse_toml(read_text(file)))
    if not values:  # more likely a failed save than a wish for the defaults
        raise UsageError("is empty. For no changes, use the scenario 'default'")
    check_format(values.pop("format", SCENARIO_FORMAT), SCENARIO_FORMAT)
    owner = str(values.pop("mission", mission.name))
    if plain_name(owner) not in (mission.name, plain_name(mission.id)):
        same = plain_name(owner).startswith(f"{mission.name}_v")
        raise UsageError(
            f"is for {'another rules version:' if same else 'the mission'} {owner!r}, "
            f"not {mission.id!r}"
        )
    return str(values.pop("description", "")), values


def restore_config(mission: Mission, scenario: str, values: Mapping[str, Any]) -> Config:
    """Lay settings over those of the `default` scenario."""
    _, defaults = read_scenario(mission, scenario_files(mission)["default"])
    return Config(mission, scenario, check(mission.settings, merge(defaults, values)))


def is_path(scenario: str, home: Path = Path()) -> bool:
    """Anything else that is not a built-in scenario is a misspelt one."""
    file = Path(scenario)
    return bool(file.suffix) or len(file.parts) > 1 or os.path.lexists(home / file)


def load_config(mission: Mission, scenario: ScenarioChoice, changes: Mapping[str, Any]) -> Config:
    if isinstance(scenario, Config):
        return scenario.changed(changes)
    if not isinstance(scenario, str | os.PathLike):
        raise UsageError(f"scenario must be a name or a TOML file, not {scenario!r}")
    shipped = scenario_files(mission)
    name, file = os.fspath(scenario), as_path("scenario", scenario)
    if isinstance(scenario, str) and plain_name(name) in shipped:
        name = plain_name(name)
        file = shipped[name]
    elif not is_path(name):
        raise unknown("scenario", name, shipped)
    try:
        config = restore_config(mission, name, read_scenario(mission, file)[1])
    except UsageError as error:
        raise UsageError(f"scenario {name}: {error}") from None
    return config.changed(changes)
