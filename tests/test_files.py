"""Locks on disks without `flock`, and targets that are not ours."""

import errno
import os
import subprocess
import sys
import time

import pytest

from hullbreach.envs import UsageError
from hullbreach.storage import files, locks

fcntl = pytest.importorskip("fcntl")

HOLDER = """
import os, socket, sys, filelock
socket.gethostname = lambda: "another-node"
lease = filelock.SoftFileLease(sys.argv[1], lease_duration=1.0, heartbeat_interval=0.05)
lease.acquire()
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture(params=[errno.ENOSYS, errno.ENOLCK])
def no_flock(request, monkeypatch):
    def missing(*arguments):
        raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr(fcntl, "flock", missing)
    monkeypatch.setattr(locks, "LEASE_SECONDS", 1.0)
    monkeypatch.setattr(locks, "RENEWAL_SECONDS", 0.05)


def test_a_writer_on_another_node_keeps_its_folder_until_it_is_killed(no_flock, tmp_path):
    command = [sys.executable, "-c", HOLDER, tmp_path / ".hullbreach.lease"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(UsageError, match="another run is writing"), files.claim(tmp_path):
            pass
        holder.kill()
    assert (tmp_path / ".hullbreach.lease").exists()
    with files.claim_once(tmp_path):
        files.write_atomically(tmp_path / "result", b"1")
    assert [entry.name for entry in tmp_path.iterdir()] == ["result"]


def test_a_writer_whose_lease_was_taken_writes_no_more(no_flock, tmp_path):
    def keep_writing():
        for _ in range(600):
            files.write_atomically(tmp_path / "inner/result", b"1")
            time.sleep(0.05)

    with files.claim(tmp_path):
        with pytest.raises(UsageError, match="another run is writing"), files.claim(tmp_path):
            pass
        (tmp_path / ".hullbreach.lease").unlink()
        with pytest.raises(UsageError, match="lost its lock"):
            keep_writing()
    files.write_atomically(tmp_path / "result", b"1")


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda file: file.symlink_to("nowhere")])
def test_only_a_plain_file_is_replaced(make, tmp_path):
    make(tmp_path / "target")
    with pytest.raises(UsageError, match="left alone"):
        files.check_replaceable(tmp_path / "target", "", "anything")


def test_only_our_own_drafts_are_deleted(tmp_path):
    names = ["run/.hullbreach-notes.draft", "elsewhere/.hullbreach-0a.draft"]
    for name in [*names, "run/.hullbreach-0a.draft", "run/inner/.hullbreach-0a.draft"]:
        files.write_atomically(tmp_path / name, b"1")
    (tmp_path / "run/link").symlink_to(tmp_path / "elsewhere")
    with files.claim(tmp_path / "run"):
        assert set(tmp_path.rglob("*.draft")) == {tmp_path / name for name in names}
