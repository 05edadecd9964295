"""The agents that a cell names. It gets copies of their runs, so it needs no shared disk."""

import hashlib
import json
from pathlib import Path
from typing import Any

from ...agents.loading import built_in_agents, make_agent, run_of
from ...agents.names import (
    EXPERT,
    IMPORT_PATH,
    is_self,
    names_expert,
    names_sb3_file,
    parse_agent,
    policy_in,
)
from ...agents.sb3_choices import checksum_of, model_file
from ...envs.engine.config import Config
from ...envs.engine.spec import Spec
from ...envs.kit.errors import as_path, plain_name
from ...envs.registry import find_mission
from ...storage.runs import MANIFEST, Run, weights_file
from ...storage.sweeps import CellFolder
from ..folder import copy_policy
from .cell import Cell


class CellAgents:
    """Checks agents, and gives the names under which the cell finds them."""

    def __init__(self, config: Config, side: str, home: Path) -> None:
        self._config = config.seated
        self._sides = list(config.mission.games_by_side(side, 2))
        self._home = home
        self.runs: dict[str, str] = {}

    def player(self, agent: str) -> str:
        return self._name(agent, self._sides)

    def opponent(self, agent: str) -> str:
        others = [self._config.mission.other_side(side) for side in self._sides]
        return "self" if is_self(agent) else self._name(agent, others)

    def _name(self, agent: str, sides: list[str]) -> str:
        mission = self._config.mission
        name, options, label = parse_agent(agent, self._home)
        if IMPORT_PATH.fullmatch(name):  # it may be installed only where the cell runs
            return agent
        if names_sb3_file(agent):
            return _pinned_model(options, label, self._home)
        if names_expert(agent) and (policy := policy_in(agent)):
            return self._guided_by(policy, options, label, sides)
        given = _typed(options)
        built_in = plain_name(name) in built_in_agents(mission)
        run = None if built_in else run_of(self._home / name, mission)
        for side in sides:
            make_agent(f"{self._home / name}{given}" if run else agent, Spec(self._config, side))
        if run is None:
            return _spelt_plainly(name, options, None if label == agent.strip() else label)
        return f"{self._copy_of(run)}{given},{_label(label)}"

    def _guided_by(self, policy: str, options: dict[str, Any], label: str, sides: list[str]) -> str:
        """`expert`, with a run."""
        given = _typed(
            {key: value for key, value in options.items() if plain_name(key) != "policy"}
        )
        for side in sides:
            make_agent(f"{EXPERT}{given}", Spec(self._config, side), policy=self._home / policy)
        run = run_of(self._home / policy, self._config.mission)
        assert run  # or it could not have guided an expert
        return f"{EXPERT},policy={self._copy_of(run)}{given},{_label(label)}"

    def _copy_of(self, run: Run) -> str:
        key = hashlib.sha256(_weights(run).read_bytes()).hexdigest()[:12]
        self.runs[key] = f"{run.folder.resolve()}@{_weights(run).stem}"
        return f"agents/{key}"


def _typed(options: dict[str, Any]) -> str:
    return "".join(f",{key}={json.dumps(value)}" for key, value in options.items())


def _label(label: str) -> str:
    return f"label={label.replace(',', ' ')}"  # a comma starts an option


def _pinned_model(given: dict[str, Any], label: str, home: Path) -> str:
    """Planning runs no code, so an SB3 model is known by its files. The cell must reach them."""
    options = {plain_name(key): value for key, value in given.items()}
    file = model_file(options["path"], home).resolve()
    options["path"] = str(file)
    if isinstance(options.get("normalize"), str):
        options["normalize"] = str((home / as_path("normalize", options["normalize"])).resolve())
    options.setdefault("checksum", checksum_of(file, options.get("normalize")))
    parts = [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in options.items()]
    return ",".join(["sb3", *parts, _label(label)])


def _spelt_plainly(name: str, options: dict[str, Any], label: str | None) -> str:
    """A built-in agent, so that its spelling does not make another cell."""
    parts = [f"{key}={value}" for key, value in options.items()]
    return ",".join([*map(plain_name, [name, *parts]), *([f"label={label}"] if label else [])])


def _weights(run: Run) -> Path:
    assert run.checkpoint  # or it could not have been made an agent
    return weights_file(run.folder, run.checkpoint.steps)


def copy_runs(cell: Cell, folder: CellFolder) -> None:
    for key, name in cell.runs.items():
        run = run_of(name, find_mission(cell.mission))
        copy = folder.agents / key
        if run and not (copy / MANIFEST).exists():
            copy_policy(run, copy)
