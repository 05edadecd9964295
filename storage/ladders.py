"""The format of a ladder: a folder with `ladder.json`, and a run for each side's policy."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, model_validator

from ..envs.kit.errors import UsageError
from ..envs.kit.mission import Mission
from .editions import find_edition
from .headings import OfGames, read_stored

INDEX = "ladder.json"
SCRIPT_ELO = 1000.0  # of `scripted` on each side, which fixes the scale


class Rung(BaseModel):
    """A frozen player, which takes a random legal action in the share `noise` of its decisions."""

    player: Literal["random", "automaton", "scripted", "policy"]
    noise: Annotated[float, Field(ge=0, lt=1)] = 0.0
    elo: Annotated[float, Field(allow_inf_nan=False)] = SCRIPT_ELO

    def player_name(self, mission: Mission) -> str:
        automatic = self.player == "automaton" and mission.automaton
        return automatic.agent if automatic else self.player

    def describe(self, mission: Mission) -> str:
        name = self.player_name(mission)
        return f"{name}, {self.noise:.0%} random" if self.noise else name


class StoredLadder(OfGames):
    """The heading and `games` are those of the matches that rated the rungs."""

    kind: str = "ladder"
    games: int
    offset_elo: float  # is added to whoever plays the mission's first side
    rungs: dict[str, list[Rung]]  # for each side, from the weakest

    @model_validator(mode="after")
    def _as_many_on_each_side(self) -> Self:
        lengths = [len(rungs) for rungs in self.rungs.values()]
        if len(lengths) != 2 or lengths[0] != lengths[1] or not lengths[0]:
            raise ValueError("it needs the same number of rungs for each of the two sides")
        return self


class Ladder(NamedTuple):
    folder: Path
    stored: StoredLadder

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def height(self) -> int:
        return min(map(len, self.stored.rungs.values()))


def open_ladder(mission: Mission, name: str | None = None) -> Ladder:
    """Without a name, it is the one with the highest version."""
    folder = find_edition("ladder", mission.baselines.ladders, INDEX, name)
    if folder is None:
        raise UsageError(f"{mission.id} has no ladder. A tournament rates agents without one")
    return Ladder(folder, read_stored(folder / INDEX, StoredLadder))
