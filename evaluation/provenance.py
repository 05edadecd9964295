"""What all results share: where they came from, and their JSON."""

import json
import os
import shlex
import sys
from abc import ABC, abstractmethod
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from ..agents.stored import OfGames
from ..envs.core.errors import as_path
from .files import check_replaceable, write_json


def command_line() -> str:
    """Ours goes by its plain name, since results are shared and its path is this machine's."""
    program, *arguments = sys.argv or [""]
    ours = Path(program).stem == "hullbreach" or Path(program).parts[-2:] == ("cli", "__main__.py")
    return shlex.join(["hullbreach" if ours else program, *arguments])


class Citable(OfGames):
    hullbreach: str = Field(default_factory=lambda: version("hullbreach"))
    command: str = Field(default_factory=command_line)


class Result(ABC):
    kind: ClassVar[str]

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2)

    def write_json(self, file: str | os.PathLike[str]) -> None:
        """It replaces an earlier result of its kind, and no other file."""
        self.check_target(file := as_path("file", file))
        write_json(file, self.to_dict())

    @classmethod
    def check_target(cls, file: Path) -> None:
        starts = tuple(f'{{{end}  "kind": "{cls.kind}"' for end in ("\n", "\r\n"))
        check_replaceable(file, starts, f"an earlier {cls.kind}")
