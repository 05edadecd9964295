"""The errors of work that stopped early. Each carries what was finished, as `result`."""

from typing import Any

from ..envs.kit.errors import UsageError


class UnfinishedError(UsageError):
    """An agent failed, or the disk did."""

    result: Any = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C."""

    result: Any = None


def stopped(cause: BaseException, result: Any, *notes: str) -> UnfinishedError | Interrupted:
    """The notes say what is missing, and how to go on."""
    stop: UnfinishedError | Interrupted
    if isinstance(cause, KeyboardInterrupt):
        stop = Interrupted(" ".join(filter(None, ["stopped by Ctrl-C.", *notes])))
    else:
        stop = UnfinishedError(" ".join(filter(None, [f"{str(cause).rstrip('.')}.", *notes])))
    stop.result = result
    return stop
