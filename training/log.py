"""A run's TensorBoard log.

torch's `SummaryWriter` writes from a thread of its own, which prints a traceback on a full disk.
"""

import time
from collections.abc import Mapping
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from ..storage.files import writing


class TensorBoardWriter:
    """TensorBoard drops what an earlier process logged from `first_step` on."""

    def __init__(self, folder: Path, first_step: int) -> None:
        self._file = folder / f"events.out.tfevents.{time.time_ns()}"
        with writing(folder):
            folder.mkdir(exist_ok=True)
        self._append(Event(file_version="brain.Event:2"))
        self._append(Event(step=first_step, session_log=SessionLog(status=SessionLog.START)))

    def add(self, step: int, measures: Mapping[str, float]) -> None:
        values = [Summary.Value(tag=name, simple_value=value) for name, value in measures.items()]
        self._append(Event(step=step, summary=Summary(value=values)))

    def _append(self, event: Event) -> None:
        event.wall_time = time.time()
        with writing(self._file), self._file.open("ab") as stream:
            RecordWriter(stream).write(event.SerializeToString())
