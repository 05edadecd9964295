"""Writing a shard that is far larger than memory."""

import zipfile
import zlib
from array import array
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike, NDArray

from ...envs.kit.records import Ints
from ...storage.files import replacing
from ..columns import Columns

_ROWS_AT_ONCE = 64


class Spool:
    """Wide rows, which come in the order of play and are needed in the order of games.

    Each is compressed by itself into a temporary file, so that any one can be read back.
    """

    def __init__(self, file: IO[bytes], dtype: DTypeLike, width: int) -> None:
        self.dtype = np.dtype(dtype)
        self.width = width
        self._file = file
        self._edges = array("q", [0])

    def __len__(self) -> int:
        return len(self._edges) - 1

    def add(self, rows: NDArray[Any]) -> None:
        for row in np.ascontiguousarray(rows, self.dtype):
            size = self._file.write(zlib.compress(row.tobytes(), level=1))
            self._edges.append(self._edges[-1] + size)

    def read(self, rows: Ints) -> Iterator[bytes]:
        for row in rows.tolist():
            self._file.seek(self._edges[row])
            yield zlib.decompress(self._file.read(self._edges[row + 1] - self._edges[row]))


def write_shard(file: Path, spools: Mapping[str, Spool], order: Ints, columns: Columns) -> None:
    """As `np.savez_compressed` would: the spools' rows in that order, and then the columns."""
    with replacing(file) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, spool in spools.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                _write_rows(member, spool, order)
        for name, column in columns.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                npy.write_array(member, column, allow_pickle=False)


def _write_rows(member: IO[bytes], spool: Spool, order: Ints) -> None:
    header = {
        "descr": npy.dtype_to_descr(spool.dtype),
        "fortran_order": False,
        "shape": (len(order), spool.width),
    }
    npy.write_array_header_1_0(member, header)
    for start in range(0, len(order), _ROWS_AT_ONCE):
        member.write(b"".join(spool.read(order[start : start + _ROWS_AT_ONCE])))
