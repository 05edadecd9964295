"""Scripted play, and all else that is registered beside a mission."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol


class Script(NamedTuple):
    """A rule that plays. It is given the game as its side knows it, so it cannot cheat."""

    pick: Callable[..., int]  # game, scenario, agent and then `style`, to a legal action
    version: str = "1"  # results name it
    style: tuple[Any, ...] = ()  # numbers, or tuples of them
    # It reads no secret, rolls no die and writes nothing. So as an opponent it needs no copy.
    honest: bool = False


class ScriptSpec(Protocol):
    """What a function that builds a `Script` is given, before any options."""

    @property
    def side(self) -> str | None: ...

    @property
    def settings(self) -> dict[str, Any]: ...


class Baselines(NamedTuple):
    """`register` sets these, for each version of a mission."""

    script: Script | Callable[..., Any] | None = None
    presets: Mapping[str, Mapping[str, Any]] | Path | None = None
    # Those of an earlier release. A sweep that was started with them goes on with them.
    retired_presets: Path | None = None
    pretrained: Path | None = None
    search: Mapping[str, Any] | None = None
    expert: Mapping[str, Any] | None = None
    ladders: Path | None = None
    protocols: Path | None = None
