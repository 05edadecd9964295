"""What all results share: their JSON."""

import json
import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar

from ..envs.kit.errors import as_path
from ..storage.files import check_replaceable, write_json


class Result(ABC):
    kind: ClassVar[str]

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    @property
    @abstractmethod
    def unfinished_note(self) -> str:
        """What is missing, in a sentence. Empty for a whole result."""

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2)

    def write_json(self, file: str | os.PathLike[str]) -> None:
        """It replaces an earlier result of its kind, and no other file."""
        file = as_path("file", file)
        self.check_target(file)
        write_json(file, self.to_dict())

    @classmethod
    def check_target(cls, file: Path) -> None:
        starts = tuple(f'{{{end}  "kind": "{cls.kind}"' for end in ("\n", "\r\n"))
        check_replaceable(file, starts, f"an earlier {cls.kind}")
