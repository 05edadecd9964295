"""The options of a batch."""

from dataclasses import dataclass

from .view import AgentChoice


@dataclass(frozen=True)
class BatchOptions:
    """See docs/environments.md."""

    side: str | None = None
    opponent: AgentChoice | None = None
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
