"""Loading scenarios."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..engine.config import Config
from ..kit.errors import UsageError, as_path, check_format, plain_name, unknown
from ..kit.identity import with_implied
from ..kit.mission import Mission
from ..kit.settings import check, flatten, merge, unquoted
from .toml import parse_toml, read_text

SCENARIO_FORMAT = 1
DEFAULT = "default"
ScenarioChoice = str | os.PathLike[str] | Config


def scenario_files(mission: Mission) -> dict[str, Path | None]:
    """The built-in scenarios. `default` is always one, even if it has no file."""
    files: dict[str, Path | None] = {DEFAULT: None}
    for folder in mission.scenarios:
        files |= {file.stem: file for file in Path(folder).glob("*.toml")}
    return dict(sorted(files.items()))


def read_scenario(mission: Mission, file: Path | None) -> tuple[str, dict[str, Any]]:
    """A file's description, and the settings that it gives."""
    if file is None:
        return "", {}
    values = flatten(parse_toml(read_text(file)))
    if not values:  # more likely a failed save than a wish for the defaults
        raise UsageError("is empty. For no changes, use the scenario 'default'")
    check_format(unquoted(values.pop("format", SCENARIO_FORMAT)), SCENARIO_FORMAT)
    owner = str(values.pop("mission", mission.name))
    if plain_name(owner) not in (mission.name, plain_name(mission.id)):
        same = plain_name(owner).startswith(f"{mission.name}_v")
        raise UsageError(
            f"is for {'another rules version:' if same else 'the mission'} {owner!r}, "
            f"not {mission.id!r}"
        )
    return str(values.pop("description", "")), values


def _default_values(mission: Mission) -> dict[str, Any]:
    files = [Path(folder, f"{DEFAULT}.toml") for folder in mission.scenarios]
    if not any(file.exists() for file in files):
        return check(mission.settings, {}).model_dump(mode="json")
    values: dict[str, Any] = {}
    for file in filter(Path.exists, files):
        changes = read_scenario(mission, file)[1]
        values = with_implied(mission.settings, merge(values, changes))
    return values


def restore_config(mission: Mission, scenario: str, values: Mapping[str, Any]) -> Config:
    """Lay settings over those of the `default` scenario."""
    settings = check(mission.settings, merge(_default_values(mission), values))
    return Config(mission, scenario, settings)


def is_path(scenario: str, home: Path = Path()) -> bool:
    """Anything else that is not a built-in scenario is a misspelt one."""
    file = Path(scenario)
    return bool(file.suffix) or len(file.parts) > 1 or os.path.lexists(home / file)


def mission_named_in(scenario: object) -> str | None:
    """The mission that a scenario says it is for. Loading it reports any mistake."""
    if isinstance(scenario, Config):
        return scenario.mission.id
    if isinstance(scenario, str | os.PathLike) and is_path(os.fspath(scenario)):
        file = as_path("scenario", scenario)
        with suppress(UsageError):
            if os.path.isfile(file):  # noqa: PTH113  # a pipe can be read only once
                return str(flatten(parse_toml(read_text(file))).get("mission"))
    return None


def load_config(mission: Mission, scenario: ScenarioChoice, changes: Mapping[str, Any]) -> Config:
    if isinstance(scenario, Config):
        if scenario.mission.id != mission.id:
            raise UsageError(f"the scenario is for {scenario.mission.id}, not for {mission.id}")
        return scenario.changed(changes)
    if not isinstance(scenario, str | os.PathLike):
        raise UsageError(f"scenario must be a name or a TOML file, not {scenario!r}")
    shipped = scenario_files(mission)
    name = os.fspath(scenario)
    file: Path | None = as_path("scenario", scenario)
    if isinstance(scenario, str) and plain_name(name) in shipped:
        name = plain_name(name)
        file = None if name == DEFAULT else shipped[name]
    elif not is_path(name):
        raise unknown("scenario", name, shipped)
    try:
        config = restore_config(mission, name, read_scenario(mission, file)[1])
    except UsageError as error:
        raise UsageError(f"scenario {name}: {error}") from None
    return config.changed(changes)
