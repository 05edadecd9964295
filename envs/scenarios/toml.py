"""TOML that a user wrote, within limits. The caller adds the file or key to any error."""

import re
import tomllib
from pathlib import Path
from typing import Any

from ..kit.errors import UsageError

MAX_BYTES = 256 * 1024
MAX_LINE = 4000
# The reader takes quadratic time and memory on a long dotted key, so those never reach it.
_MOST_JOINTS = 64
_JOINT = re.compile(r"""[\w"'-]\s*+\.(?=\s*[\w"'-])""")


def check_size(text: str) -> None:
    if len(text) > MAX_BYTES:
        raise UsageError(f"larger than the limit of {MAX_BYTES // 1024} KiB")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE:
            raise UsageError(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
        keys = line if line.lstrip().startswith("[") else line.rpartition("=")[0]
        if len(_JOINT.findall(keys)) > _MOST_JOINTS:
            raise UsageError(f"line {number} is nested too deeply")


def read_text(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig") as stream:
            return stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError("not UTF-8 text. Save it as UTF-8") from None


def parse_toml(text: str) -> dict[str, Any]:
    check_size(text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"not valid TOML: {error}") from None
    except RecursionError:
        raise UsageError("nested too deeply") from None
