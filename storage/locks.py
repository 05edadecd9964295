"""One writer for a folder, also on a network disk that has no `flock`."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLease, Timeout

from ..envs.kit.errors import UsageError

LOCK = ".hullbreach.lock"
LEASE_SECONDS = 30.0
RENEWAL_SECONDS = 1.0
_LEASE = ".hullbreach.lease"
_NO_FLOCK = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)

# The folders whose lease ran out while this process was suspended or cut off from the disk.
_lost: set[Path] = set()


def is_lock(entry: Path) -> bool:
    """filelock adds an ending to a lease's name while it takes the lease over."""
    return entry.name == LOCK or entry.name.startswith(_LEASE)


def check_not_lost(file: Path) -> None:
    for folder in list(_lost):
        if file.resolve().is_relative_to(folder):
            raise UsageError(f"this run lost its lock on {folder}, so it writes nothing more there")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    place = folder.resolve()
    try:
        lock = _take_flock(place) or _take_lease(place)
    except Timeout:
        raise UsageError(f"another run is writing to {folder}") from None
    try:
        yield
    finally:
        lock.release()
        _lost.discard(place)


def _take_flock(folder: Path) -> BaseFileLock | None:
    """None if the disk has no such locks. filelock's own fallback never frees another node's."""
    lock = FileLock(folder / LOCK, timeout=0, fallback_to_soft=False)
    try:
        lock.acquire()
    except OSError as error:
        if error.errno not in _NO_FLOCK:
            raise
        return None
    return lock


def _take_lease(folder: Path) -> BaseFileLock:
    """The holder touches a file every second. A rival watches that file on its own clock.

    If the file changes, the holder is alive. If it stays the same for a whole lease, or names a
    process that has ended on this machine, the rival takes it over.
    """
    file = folder / _LEASE
    lease = SoftFileLease(
        file,
        lease_duration=LEASE_SECONDS,
        heartbeat_interval=RENEWAL_SECONDS,
        on_compromise=lambda _: _lost.add(folder),
    )
    times_seen: set[int] = set()

    def holder_is_alive() -> bool:
        with suppress(FileNotFoundError):
            times_seen.add(file.stat().st_mtime_ns)
        return len(times_seen) > 1

    lease.acquire(timeout=2 * LEASE_SECONDS, cancel_check=holder_is_alive)
    return lease
