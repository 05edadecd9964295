"""A shell script for an empty folder: its commands, its files, and its names for things."""

import json
import re
import shlex
from collections.abc import Mapping
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any


class NotReproducibleError(Exception):
    """The message says why, as the end of a sentence."""


class Script:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.caveats: list[str] = []
        self._places: dict[Path, PurePosixPath] = {}
        self._files: dict[str, str] = {}

    def run(self, *arguments: object) -> None:
        self.lines.append(shlex.join(["hullbreach", *map(str, arguments)]))

    def warn(self, caveat: str) -> None:
        if caveat not in self.caveats:
            self.caveats.append(caveat)

    def write(self, file: str, text: str) -> None:
        """A file that was edited between two commands is written again before the second."""
        if self._files.get(file) == text:
            return
        self._files[file] = text
        lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n").split("\n")
        end = "EOF"
        while end in lines:
            end += "_"
        if (folder := PurePosixPath(file).parent).parts:
            self.lines.append(f"mkdir -p {shlex.quote(str(folder))}")
        self.lines += [f"cat > {shlex.quote(file)} <<'{end}'", *lines, end]

    def place(self, path: Path, wanted: Path | None = None) -> str:
        """The path that stands for this one. It is the same, unless that would leave the folder."""
        original = path.resolve()
        for known in [original, *original.parents]:
            if known in self._places:
                return str(self._places[known] / original.relative_to(known).as_posix())
        first_choice = local_path(wanted or path)
        numbered = (PurePosixPath(str(number), first_choice.name) for number in count(2))
        local = first_choice
        while any(local.is_relative_to(used) for used in self._places.values()):
            local = next(numbered)
        self._places[original] = local
        return str(local)


def local_path(path: Path) -> PurePosixPath:
    """The path if it stays within the folder, and cannot be taken for a flag. Or else its name."""
    stays = path.parts and not path.anchor and ".." not in path.parts
    local = path.as_posix() if stays and not path.parts[0].startswith(("-", "~")) else None
    return PurePosixPath(local or path.resolve().name.lstrip("-~") or "unnamed")


def assignments(flag: str, values: Mapping[str, Any]) -> list[str]:
    """As in `--set rounds=6 --set players=3`."""
    arguments = []
    for key, value in values.items():
        is_word = isinstance(value, str) and re.fullmatch(
            r"(?!true$|false$|inf$|nan$)[a-z_]+", value
        )
        if value is not None:
            arguments += [flag, f"{key}={value if is_word else _inline_toml(value)}"]
    return arguments


def _inline_toml(value: Any) -> str:
    """On one line, which tomli-w does not offer."""
    if isinstance(value, Mapping):
        pairs = [(key, item) for key, item in value.items() if item is not None]
        return "{" + ",".join(f"{_inline_toml(k)}={_inline_toml(v)}" for k, v in pairs) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_inline_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
