"""The `hullbreach` command."""

import errno
import io
import sys
from contextlib import suppress

from ..envs.kit.errors import UsageError
from .commands import app

__all__ = ["main"]

# What a disk or a path can refuse anywhere, as in Numba's cache or in redirected output.
_REFUSALS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENAMETOOLONG)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a label's letters
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        app(arguments, prog_name="hullbreach")
    except UsageError as error:
        cause = str(error)
    except OSError as error:
        if error.errno not in _REFUSALS:
            raise
        cause = f"{error.filename or 'cannot write'}: {error.strerror}"
        with suppress(OSError):  # or Python would try what is left of the output again
            sys.stdout.close()
    else:
        return
    print(f"hullbreach: {cause}", file=sys.stderr)
    sys.exit(2)
