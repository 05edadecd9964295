"""Reading a dataset's folder, which never runs code from it."""

import math
import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ...envs.kit.errors import UsageError, as_path
from ...storage.datasets import INDEX, Index, read_index, shard_file
from ...storage.journals import DAMAGE
from ..columns import Columns
from ..tables import described

_PART_BYTES = 400 * 2**20
_BYTES_AT_ONCE = 2**22


class Dataset:
    """Its length is the number of decisions. docs/datasets.md describes the arrays."""

    def __init__(self, folder: Path, index: Index) -> None:
        self.folder = folder
        self.index: dict[str, Any] = index.model_dump(mode="json")
        self._index = index

    def __len__(self) -> int:
        return sum(shard.decisions for shard in self._index.shards)

    def __str__(self) -> str:
        index = self._index
        agent = _player(index.agent, index.version, index.play)
        opponent = _player(index.opponent, index.opponent_version, index.opponent_play)
        lines = [
            f"Decisions in {self.folder}: {len(self):,}",
            index.heading,
            f"{index.games - index.missing_games:,} games of {agent} against {opponent}, "
            f"with the observation {index.observation}",
        ]
        if index.illegal_actions is not None:
            lines.append(
                f"Illegal actions: {index.illegal_actions:,} by the agent, "
                f"and {index.opponent_illegal_actions:,} by the opponent"
            )
        return "\n".join(filter(None, [*lines, index.unfinished_note]))

    def shards(self) -> Iterator[Columns]:
        """One at a time, and one of over 400 MiB in several parts. Each holds whole games."""
        for number, shard in enumerate(self._index.shards):
            file = shard_file(self.folder, number)
            try:
                yield from _parts(file, shard.decisions)
            except (*DAMAGE, KeyError) as error:
                raise UsageError(f"cannot read {file}: {error}") from None

    def arrays(self) -> Columns:
        """All shards, joined in memory."""
        arrays: Columns = {}
        start = 0
        for part in self.shards():
            stop = start + len(part["game_id"])
            for key, rows in part.items():
                if key not in arrays:
                    arrays[key] = np.zeros((len(self), *rows.shape[1:]), rows.dtype)
                arrays[key][start:stop] = rows
            start = stop
        return arrays


def load_dataset(folder: str | os.PathLike[str], *, unfinished: bool = False) -> Dataset:
    """One that stopped early is refused, unless `unfinished` asks for the games that it has."""
    folder = as_path("folder", folder)
    index = read_index(folder)
    if index.missing_games and not unfinished:
        raise UsageError(
            f"{folder}: {index.unfinished_note} Finish it with --resume, or read what it has "
            "with load_dataset(folder, unfinished=True)"
        )
    return Dataset(folder, index)


def _player(label: str, version: str | None, play: str | None) -> str:
    words = described(version, play)
    return f"{label} (version {words})" if words else label


class _Member:
    """One array of a shard, read some rows at a time."""

    def __init__(self, stream: IO[bytes], decisions: int) -> None:
        npy.read_magic(stream)
        shape, in_columns, self._dtype = npy.read_array_header_1_0(stream)
        if shape[:1] != (decisions,) or in_columns or self._dtype.hasobject:
            raise ValueError(f"it is not the shard that {INDEX} describes")
        self._stream = stream
        self._row_shape = shape[1:]
        self.row_bytes = self._dtype.itemsize * math.prod(self._row_shape)

    def read(self, count: int) -> NDArray[Any]:
        rows = np.empty((count, *self._row_shape), self._dtype)
        raw = rows.reshape(-1).view(np.uint8)
        for start in range(0, len(raw), _BYTES_AT_ONCE):
            piece = raw[start : start + _BYTES_AT_ONCE]
            piece[:] = np.frombuffer(self._stream.read(len(piece)), np.uint8, len(piece))
        return rows


def _parts(file: Path, decisions: int) -> Iterator[Columns]:
    with ZipFile(file) as archive, ExitStack() as streams:

        def member(name: str) -> _Member:
            return _Member(streams.enter_context(archive.open(name)), decisions)

        members = {name.removesuffix(".npy"): member(name) for name in archive.namelist()}
        row_bytes = sum(own.row_bytes for own in members.values())
        game_ids = member("game_id.npy").read(decisions)
        for count in _part_sizes(game_ids, _PART_BYTES // row_bytes):
            yield {key: own.read(count) for key, own in members.items()}


def _part_sizes(game_ids: NDArray[Any], most_rows: int) -> list[int]:
    """The rows of each part. A game stays whole, even if it has more than `most_rows`."""
    sizes = [0]
    for rows in np.unique(game_ids, return_counts=True)[1].tolist():
        if sizes[-1] and sizes[-1] + rows > most_rows:
            sizes.append(0)
        sizes[-1] += rows
    return sizes
