"""The finished games of one match."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..storage.journals import Journal, pack, unpack
from .columns import Columns


class GameLog:
    """Rounds are held compressed, since ten million games would otherwise take gigabytes."""

    def __init__(self, wanted: int) -> None:
        self.wanted = wanted
        self.done = 0
        self._rounds: list[bytes] = []
        self._outcomes: list[NDArray[np.int8]] = []

    @property
    def missing(self) -> int:
        return self.wanted - self.done

    @property
    def outcomes(self) -> NDArray[np.int8]:
        return np.concatenate(self._outcomes)

    def rounds(self) -> Iterator[Columns]:
        return map(unpack, self._rounds)

    def add(self, columns: Columns) -> bytes:
        """Returns the round as a journal stores it."""
        content = pack(columns)
        self._hold(content, columns)
        return content

    def restore(self, journal: Journal, match: int) -> None:
        while self.missing > 0 and (content := journal.read_round(match, self.done)):
            self._hold(content, unpack(content))

    def _hold(self, content: bytes, columns: Columns) -> None:
        self._rounds.append(content)
        self._outcomes.append(columns["outcome"].astype(np.int8))
        self.done += len(columns["outcome"])
