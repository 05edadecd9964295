"""The log to which rules report what happens."""

from typing import Annotated, NamedTuple

from .jit import rule
from .records import Array, Records

LOG_CAPACITY = 8192
NOBODY = -1


class Event(NamedTuple):
    """`kind` is a member of the mission's event enum, which says what the values mean."""

    kind: int
    actor: int
    target: int
    a: int
    b: int
    c: int
    d: int


class Log:
    enabled: bool
    count: int
    events: Annotated[Array["_Entry"], LOG_CAPACITY]


class _Entry:
    kind: int
    actor: int
    target: int
    a: int
    b: int
    c: int
    d: int


@rule
def emit(
    log: Log,
    kind: int,
    actor: int,
    target: int = NOBODY,
    a: int = 0,
    b: int = 0,
    c: int = 0,
    d: int = 0,
) -> None:
    if not log.enabled:
        return
    if log.count < LOG_CAPACITY:
        entry = log.events[log.count]
        entry.kind, entry.actor, entry.target = kind, actor, target
        entry.a, entry.b, entry.c, entry.d = a, b, c, d
    log.count += 1


def take_events(log: Records) -> list[Event]:
    """Empty a log, given as an array of one record."""
    count = int(log["count"][0])
    log["count"] = 0
    if count > LOG_CAPACITY:
        raise RuntimeError(f"one step gave {count} events, and the log holds {LOG_CAPACITY}")
    return [Event(*entry) for entry in log["events"][0, :count].tolist()]
