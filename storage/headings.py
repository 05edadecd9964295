"""What every stored JSON file starts with, and reading one. docs/formats.md describes them."""

import json
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from pydantic import (
    BaseModel,
    Field,
    SerializerFunctionWrapHandler,
    ValidationError,
    model_serializer,
)

from ..envs.engine.config import Config
from ..envs.kit.errors import UsageError, check_format
from ..envs.kit.mission import Mission
from ..envs.kit.settings import flatten
from ..envs.registry import find_mission
from ..envs.scenarios.files import load_config, scenario_files

MAX_BYTES = 64 * 2**20
_MOST_NAMED = 8
_LONGEST_VALUE = 240  # in a label. A deck's plan has thousands of characters


def changed_settings(config: Config) -> dict[str, Any]:
    """By dotted key, what differs from the built-in scenario, or from `default` for a file."""
    return _changes(config.mission, config.scenario, config.values)


def scenario_label(config: Config) -> str:
    """Such as `default with players=3`, or `mine.toml (default with players=3)`."""
    return _label(config.mission, config.scenario, changed_settings(config))


def describe_settings(settings: Mapping[str, Any]) -> str:
    """As they are typed after `--set`."""
    return ", ".join(f"{key}={_as_typed(value)}" for key, value in settings.items())


def name_some(parts: Sequence[str]) -> str:
    """For a sentence, which must stay short however much is missing."""
    more = f", and {len(parts) - _MOST_NAMED:,} more" if len(parts) > _MOST_NAMED else ""
    return ", ".join(parts[:_MOST_NAMED]) + more


def _changes(mission: Mission, scenario: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """A setting that is newer than a stored file is not in it, and so counts as unchanged."""
    base = scenario if scenario in scenario_files(mission) else "default"
    usual = flatten(load_config(mission, base, {}).values)
    return {key: value for key, value in flatten(settings).items() if usual.get(key) != value}


def _label(mission: Mission, scenario: str, changes: Mapping[str, Any]) -> str:
    if not changes:
        return scenario
    if scenario in scenario_files(mission):
        return f"{scenario} with {describe_settings(changes)}"
    return f"{scenario} (default with {describe_settings(changes)})"


def _as_typed(value: Any) -> str:
    if isinstance(value, str) and re.fullmatch(r"[a-z_]+", value):
        return value
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


class Stored(BaseModel):
    """Each kind of file gives its own `kind`, and raises its `format` when that changes."""

    kind: str
    format: int = 1


class OfGames(Stored):
    """A file that speaks of games under one set of rules and settings."""

    mission: str
    rules_version: int
    scenario: str
    config_hash: str
    seed: int
    settings: dict[str, Any]

    @property
    def mission_id(self) -> str:
        return f"{self.mission}-v{self.rules_version}"

    @property
    def changed_settings(self) -> dict[str, Any]:
        return _changes(find_mission(self.mission_id), self.scenario, self.settings)

    @property
    def scenario_label(self) -> str:
        return _label(find_mission(self.mission_id), self.scenario, self.changed_settings)

    @property
    def heading(self) -> str:
        scenario = f"scenario {self.scenario_label} ({self.config_hash})"
        return f"{self.mission_id}, {scenario}, seed {self.seed}"


def is_our_command() -> bool:
    """Whether this process is the command `hullbreach`, and not a user's program."""
    program = Path(sys.argv[0] if sys.argv else "")
    return program.stem == "hullbreach" or program.parts[-2:] == ("cli", "__main__.py")


def command_line() -> str:
    """Ours goes by its plain name, since results are shared and its path is this machine's."""
    program, *arguments = sys.argv or [""]
    return shlex.join(["hullbreach" if is_our_command() else program, *arguments])


class Citable(OfGames):
    hullbreach: str = Field(default_factory=lambda: version("hullbreach"))
    command: str = Field(default_factory=command_line)

    @model_serializer(mode="wrap")
    def _with_changes(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """The long list of all settings goes last, for those who read the file."""
        content: dict[str, Any] = dump(self)
        if "settings" in content:
            content["changed_settings"] = self.changed_settings
            content["settings"] = content.pop("settings")
        return content


def games_of(config: Config, seed: int) -> dict[str, Any]:
    """The fields of `OfGames`."""
    return {
        "mission": config.mission.name,
        "rules_version": config.mission.version,
        "scenario": config.scenario,
        "config_hash": config.hash,
        "seed": seed,
        "settings": config.values,
    }


S = TypeVar("S", bound=Stored)


def read_stored(file: Path, *models: type[S], most_bytes: int = MAX_BYTES) -> S:
    """As the one of the models that is of the file's kind."""
    try:
        with file.open("rb") as stream:
            content = stream.read(most_bytes + 1)
        if len(content) > most_bytes:
            raise UsageError(f"larger than the limit of {most_bytes // 2**20} MiB")
        return _as_model(json.loads(content), models)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(str(part) for part in fault["loc"])
        cause = f"{place}: {fault['msg']}" if place else fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "missing":
            cause = f"it has no {place}"
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        cause = f"it is cut off, or not JSON ({error})"
    except RecursionError:
        cause = "nested too deeply"
    except OSError as error:
        cause = str(error.strerror)
    except ValueError as error:
        cause = str(error)
    raise UsageError(f"cannot read {file}: {cause}")


def _as_model(content: Any, models: tuple[type[S], ...]) -> S:
    kinds = {model.model_fields["kind"].default: model for model in models}
    kind = content.get("kind") if isinstance(content, dict) else None
    if not (isinstance(kind, str) and kind in kinds):
        found = f"its kind is {kind!r}" if isinstance(kind, str) else "hullbreach did not write it"
        raise UsageError(f"it is no {' and no '.join(kinds)}: {found}")
    check_format(content.get("format"), kinds[kind].model_fields["format"].default)
    if "mission" in content and "rules_version" in content:  # before fields that may differ there
        find_mission(f"{content['mission']}-v{content['rules_version']}")
    return kinds[kind].model_validate(content)
