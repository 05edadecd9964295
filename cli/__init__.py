"""The `hullbreach` command."""

import sys

from ..envs.core.errors import UsageError
from .commands import app

__all__ = ["main"]


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="hullbreach")
    except UsageError as error:
        print(f"hullbreach: {error}", file=sys.stderr)
        sys.exit(2)
