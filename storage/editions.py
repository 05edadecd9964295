"""A mission's ladders and protocols. Each is a folder with a name such as `standard-v1`."""

import re
from pathlib import Path

from ..envs.kit.errors import plain_name, unknown


def find_edition(kind: str, home: Path | None, index: str, name: str | None) -> Path | None:
    """Of the folders in `home` that hold an `index`, if any do. The default is the newest."""
    files = home.glob(f"*/{index}") if home else []
    folders = sorted((file.parent for file in files), key=_version)
    if not folders:
        return None
    if name is None:
        return folders[-1]
    for folder in folders:
        if plain_name(folder.name) == plain_name(str(name)):
            return folder
    raise unknown(kind, str(name), [folder.name for folder in folders])


def _version(folder: Path) -> tuple[int, str]:
    number = re.search(r"-v(\d+)$", folder.name)
    return int(number[1]) if number else 0, folder.name
