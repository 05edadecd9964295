"""The file of one game. docs/replays.md describes it."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, SerializerFunctionWrapHandler, model_serializer

from ..envs.engine.config import Config
from ..envs.engine.games import MAX_GAME_ID
from ..envs.kit.errors import UsageError
from ..envs.kit.game import NO_WINNER
from ..envs.kit.records import Records
from ..envs.registry import find_mission
from ..envs.scenarios.files import restore_config
from .headings import OfGames, read_stored

MAX_FILE_BYTES = 8 * 2**20


class NamedAgent(BaseModel):
    agent: str
    version: str | None = None
    play: str | None = None


class Player(NamedAgent):
    piece: str | None = None  # the one that the agent took, if a partner took the rest
    partner: NamedAgent | None = None

    @model_serializer(mode="wrap")
    def _without_a_missing_partner(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """The checksums of format 1 cover no such fields."""
        content: dict[str, Any] = dump(self)
        if self.partner is None and self.piece is None:
            del content["piece"], content["partner"]
        return content


class Ending(BaseModel):
    """With legal actions throughout, equal endings leave no room for a different game."""

    winner: str | None
    steps: int
    random_draws: int


class Thought(BaseModel):
    """What a neural agent made of one decision."""

    step: int
    agent: int
    value: float
    likeliest: list[tuple[int, float]]  # action and chance


class ReplayFile(OfGames):
    """It is written as format 1, which every release reads, unless a player had a partner."""

    kind: str = "replay"
    format: int = 2
    stream: str
    game_id: int = Field(ge=0, le=MAX_GAME_ID)
    players: dict[str, Player]  # by side
    ending: Ending
    checksum: str = ""
    actions: list[list[int]]  # for each step, of the agents that decide in it
    thoughts: list[Thought]
    settings: dict[str, Any]

    def digest(self) -> str:
        content = self.model_dump(mode="json", exclude={"checksum"})
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

    def to_bytes(self) -> bytes:
        content = self.model_dump(mode="json") | {"checksum": self.digest()}
        return json.dumps(content, separators=(",", ":")).encode() + b"\n"

    def config(self) -> Config:
        return _config(self.mission_id, self.scenario, json.dumps(self.settings))


@lru_cache(maxsize=4)
def _config(mission: str, scenario: str, settings: str) -> Config:
    """The games in a folder share one, which takes longer to build than a game to replay."""
    return restore_config(find_mission(mission), scenario, json.loads(settings))


def ending_of(config: Config, records: Records, row: int = 0) -> Ending:
    game = records[row]
    return Ending(
        winner=None if game["winner"] == NO_WINNER else config.mission.sides[game["winner"]],
        steps=int(game["steps"]),
        random_draws=int(game["dice"]["drawn"] + game["setup"]["drawn"]),
    )


def read_replay(file: Path) -> ReplayFile:
    if file.is_dir():
        raise UsageError(f"{file} is a folder. Name one of the replays in it")
    stored = read_stored(file, ReplayFile, most_bytes=MAX_FILE_BYTES)
    if stored.checksum != stored.digest():
        raise UsageError(f"{file} was edited or damaged: its checksum does not match")
    return stored
