"""Reading the JSON files that the package writes. docs/formats.md describes them."""

import json
import shlex
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from ..envs.engine.config import Config
from ..envs.kit.errors import UsageError, check_format
from ..envs.registry import find_mission

MAX_BYTES = 64 * 2**20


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

    @property
    def mission_id(self) -> str:
        return f"{self.mission}-v{self.rules_version}"

    @property
    def heading(self) -> str:
        return f"{self.mission_id}, scenario {self.scenario} ({self.config_hash}), seed {self.seed}"


def command_line() -> str:
    """Ours goes by its plain name, since results are shared and its path is this machine's."""
    program, *arguments = sys.argv or [""]
    ours = Path(program).stem == "hullbreach" or Path(program).parts[-2:] == ("cli", "__main__.py")
    return shlex.join(["hullbreach" if ours else program, *arguments])


class Citable(OfGames):
    hullbreach: str = Field(default_factory=lambda: version("hullbreach"))
    command: str = Field(default_factory=command_line)


def games_of(config: Config, seed: int) -> dict[str, Any]:
    """The fields of `OfGames`, and the settings."""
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
        cause = f"it has no {place}" if fault["type"] == "missing" else f"{place}: {fault['msg']}"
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
