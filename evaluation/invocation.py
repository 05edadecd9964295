"""The command that stored results name as their source."""

import shlex
import sys
from pathlib import Path


def command_line() -> str:
    """Ours goes by its plain name, since results are shared and its path is this machine's."""
    program, *arguments = sys.argv or [""]
    ours = Path(program).stem == "hullbreach" or Path(program).parts[-2:] == ("cli", "__main__.py")
    return shlex.join(["hullbreach" if ours else program, *arguments])
