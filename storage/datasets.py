"""The format of a dataset's index. docs/datasets.md describes every field."""

from pathlib import Path

from pydantic import BaseModel

from ..envs.kit.errors import UsageError
from .headings import Citable, read_stored

INDEX = "dataset.json"


class Shard(BaseModel):
    games: int
    decisions: int
    illegal_actions: int | None = None
    opponent_illegal_actions: int | None = None


class Index(Citable):
    """The fields that have a default were not stored by the first release."""

    kind: str = "dataset"
    side: str
    reward: str
    observation: str = "forecast"
    agent: str
    given: str | None = None  # the name or path with its options; None for an object or a class
    version: str | None
    play: str | None
    fingerprint: str | None = None
    opponent: str
    opponent_given: str | None = None
    opponent_version: str | None = None
    opponent_play: str | None = None
    opponent_fingerprint: str | None = None
    games: int  # that were asked for
    stopped_by: str | None = None  # the player whose error left it unfinished
    illegal_actions: int | None = None
    opponent_illegal_actions: int | None = None
    shards: list[Shard]
    sides: list[str]
    agent_names: list[str]
    feature_names: list[str]
    action_names: list[str]

    @property
    def missing_games(self) -> int:
        return self.games - sum(shard.games for shard in self.shards)

    @property
    def unfinished_note(self) -> str:
        """Empty for a whole dataset."""
        if not self.missing_games:
            return ""
        lacking = f"the last {self.missing_games:,} of its {self.games:,} games"
        return f"The dataset is unfinished: it lacks {lacking}."

    def count_illegal_actions(self) -> None:
        """From the shards. The totals are unknown if the first release wrote any of those."""
        for name in ("illegal_actions", "opponent_illegal_actions"):
            counts = [getattr(shard, name) for shard in self.shards]
            setattr(self, name, None if None in counts else sum(counts))


def shard_file(folder: Path, number: int) -> Path:
    return folder / f"shard_{number:05}.npz"


def read_index(folder: Path) -> Index:
    if not (folder / INDEX).is_file():
        raise UsageError(f"{folder} is not a dataset: it has no {INDEX}")
    return read_stored(folder / INDEX, Index)
