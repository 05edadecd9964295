"""The options of a batch. docs/environments.md explains each."""

from dataclasses import dataclass

from ..kit.errors import one_of, whole_number
from .view import AgentChoice


@dataclass(frozen=True)
class BatchOptions:
    side: str | None = None
    opponent: AgentChoice | None = None  # `build_batch` makes the agent
    reward: str = "outcome"
    illegal: str = "replace"
    max_cycles: int | None = None
    stream: str = "training"
    threads: int = 1
    device: str = "cpu"  # of a trained opponent
    copy: bool = True
    final_observation: bool = False
    state: bool = False
    restart: bool = True
    recording: bool = False
    observation: str | None = None


def is_shaped(reward: str) -> bool:
    return one_of("reward", reward, ("outcome", "shaped")) == "shaped"


def check_max_cycles(max_cycles: int | None) -> int | None:
    return None if max_cycles is None else whole_number("max_cycles", max_cycles, 1, 2**62)
