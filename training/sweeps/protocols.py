"""A mission's protocol, as the sweep of one method."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from ...envs.kit.errors import UsageError, as_path
from ...envs.kit.identity import digest
from ...envs.registry import find_mission
from ...envs.scenarios.overrides import as_table
from ...envs.scenarios.toml import read_text
from ...storage.protocols import open_protocol
from .listing import Sweep
from .running import Source, run_sweep

_SMALL_SHARE = 50  # a small run has this part of the steps
_SMALL_SEEDS = 2
_SMALL_GAMES = 100


def protocol_file(
    mission: str,
    trainer: str,
    *,
    hp: Mapping[str, Any] | None = None,
    observation: str | None = None,
    small: bool = False,
    name: str | None = None,
) -> str:
    """The text of the sweep file that `protocol` runs."""
    values = tomllib.loads(read_text(open_protocol(find_mission(mission), name).sweep_file))
    values["trainer"] = trainer
    if hp:
        values["hp"] = as_table("hp", hp)
    if observation is not None:
        values["observations"] = [observation]
    if small:
        values["steps"] //= _SMALL_SHARE
        values["seeds"] = values["seeds"][:_SMALL_SEEDS]
        values["evaluate"]["games"] = _SMALL_GAMES
    try:
        return tomli_w.dumps(values)
    except TypeError as error:
        raise UsageError(f"a sweep file names code as module:name. {error}") from None


def protocol(
    mission: str,
    trainer: str,
    out: str | os.PathLike[str] | None = None,
    *,
    hp: Mapping[str, Any] | None = None,
    observation: str | None = None,
    small: bool = False,
    name: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    device: str = "cpu",
    dry_run: bool = False,
    progress: bool = False,
) -> Sweep:
    """Run the mission's protocol with a `trainer`, which is "ppo" or "module:function".

    The folder is a sweep's, so a second call does only what is missing.
    """
    text = protocol_file(mission, trainer, hp=hp, observation=observation, small=small, name=name)
    if out is None:
        out = _usual_folder(mission, trainer, hp, observation, small)
    source = Source(Path("protocol.toml"), text, error_prefix="")
    return run_sweep(
        source,
        as_path("out", out),
        workers=workers,
        cluster=cluster,
        device=device,
        dry_run=dry_run,
        progress=progress,
    )


def _usual_folder(
    mission: str, trainer: str, hp: Mapping[str, Any] | None, observation: str | None, small: bool
) -> Path:
    """One for each set of choices, since a sweep's folder reports only its latest file."""
    words = [find_mission(mission).name, trainer]
    if hp:
        words.append(digest(hp)[:6])
    if observation:
        words.append(observation)
    if small:
        words.append("small")
    return Path("runs", "-".join(re.sub(r"\W", "_", word) for word in words))
