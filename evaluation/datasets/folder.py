"""The format of a dataset's folder. Reading one never runs code from it."""

import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ...envs.kit.errors import UsageError, as_path
from ...storage.datasets import INDEX, Index, read_index, shard_file
from ..match import Columns, joined


class Dataset:
    """Its length is the number of decisions. docs/datasets.md describes the arrays."""

    def __init__(self, folder: Path, index: Index) -> None:
        self.folder, self._shards = folder, index.shards
        self.index: dict[str, Any] = index.model_dump(mode="json")

    def __len__(self) -> int:
        return sum(shard.decisions for shard in self._shards)

    def shards(self) -> Iterator[Columns]:
        """One at a time. Each holds whole games."""
        for number, shard in enumerate(self._shards):
            file = shard_file(self.folder, number)
            try:
                with file.open("rb") as stream:
                    arrays = dict(np.load(stream, allow_pickle=False))
            except (OSError, ValueError, EOFError, BadZipFile, zlib.error) as error:
                raise UsageError(f"cannot read {file}: {error}") from None
            if {len(array) for array in arrays.values()} != {shard.decisions}:
                raise UsageError(f"{file} is not the shard that {INDEX} describes")
            yield arrays

    def arrays(self) -> Columns:
        """All shards, joined in memory."""
        return joined(list(self.shards()))


def load_dataset(folder: str | os.PathLike[str]) -> Dataset:
    folder = as_path("folder", folder)
    return Dataset(folder, read_index(folder))
