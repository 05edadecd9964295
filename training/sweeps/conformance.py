"""Holding a sweep to the protocol that it names. Its size may differ, but not its games."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...envs.kit.errors import UsageError
from ...envs.registry import find_mission
from ...envs.scenarios.toml import read_text
from ...storage.protocols import open_protocol
from ...storage.sweeps import FollowedProtocol
from .cell import Cell
from .file import SweepFile, parse_sweep
from .grid import cells_of


def protocol_followed(sweep: SweepFile, cells: Sequence[Cell]) -> FollowedProtocol | None:
    if sweep.protocol is None:
        return None
    protocol = open_protocol(find_mission(cells[0].mission), sweep.protocol)
    original = parse_sweep(read_text(protocol.sweep_file))
    models = cells_of(original, protocol.folder, [])
    if sweep.steps is None:
        raise UsageError(f"the protocol {protocol.name} trains with a budget in steps")
    fixed = _fixed(models[0])
    observers = list(dict.fromkeys(m.training.observation for m in models if m.training))
    for cell in cells:
        if fault := _fault_of(cell, fixed, observers):
            raise UsageError(
                f"the protocol {protocol.name} {fault}. "
                "For an experiment of your own, remove the key protocol from the sweep file"
            )
    departures = _departures(sweep, original)
    return FollowedProtocol(name=protocol.name, steps=sweep.steps, departures=departures)


def _fixed(cell: Cell) -> dict[str, Any]:
    """By the keys of a sweep file."""
    assert cell.training
    return {
        "mission": cell.mission,
        "scenario or settings": cell.settings,
        "side": cell.side,
        "opponent": cell.training.opponent,
        "evaluate.scenarios": [test.settings for test in cell.tests],
        "evaluate.seed": cell.tests[0].seed,
        "evaluate.opponent": cell.tests[0].opponent,
    }


def _fault_of(cell: Cell, fixed: Mapping[str, Any], observers: Sequence[str | None]) -> str | None:
    assert cell.training
    for key, value in _fixed(cell).items():
        if value != fixed[key]:
            return f"does not let a sweep change its {key}"
    if cell.training.observation not in observers:
        return f"allows only the observations {' and '.join(map(str, observers))}"
    if cell.training.trainer is None and cell.training.hp["also"]:
        return "trains on one scenario, and the hyperparameter also adds others"
    return None


def _departures(sweep: SweepFile, original: SweepFile) -> list[str]:
    departures = []
    if sweep.steps != original.steps:
        departures.append(f"{sweep.steps:,} steps in place of {original.steps:,}")
    if missing := [seed for seed in original.seeds if seed not in sweep.seeds]:
        departures.append(f"{len(missing)} of the {len(original.seeds)} seeds left out")
    games = sweep.evaluate.games
    if games != original.evaluate.games:
        departures.append(f"{games:,} games in place of {original.evaluate.games:,}")
    return departures
