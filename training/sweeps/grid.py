"""Crossing a sweep's choices into cells. All that can be checked is checked here."""

import json
import math
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

from ...agents.names import IMPORT_PATH, is_self, parse_agent
from ...envs.engine.config import Config
from ...envs.kit.errors import UsageError, plain_name
from ...envs.kit.identity import digest
from ...envs.kit.mission import Mission
from ...envs.kit.settings import flatten
from ...envs.registry import find_mission
from ...envs.scenarios.files import is_path, load_config, scenario_files
from ..hyperparameters import Hyperparameters, load_hyperparameters
from ..plan import side_to_train
from .agents import CellAgents
from .cell import Cell, Test
from .file import SweepFile, Variant

MAX_CELLS = 10_000
MAX_TESTS = 32  # of one cell


def cells_of(sweep: SweepFile, home: Path) -> list[Cell]:
    """`home` is the folder that the sweep's paths start from."""
    axes: dict[str, list[Any]] = {
        "mission": sweep.missions,
        "scenario": sweep.scenarios,
        "variant": list(sweep.variants) or [None],
        "side": sweep.sides or [None],
        "opponent": sweep.opponents or [None],
        "trainer": sweep.trainers or [None],
        "preset": sweep.presets,
        **{f"settings.{key}": _listed(value) for key, value in sweep.settings.items()},
        **{f"hp.{key}": _listed(value) for key, value in sweep.hp.items()},
    }
    for name, values in (axes | {"seeds": sweep.seeds}).items():
        if not values:
            raise UsageError(f"{name}: has no choices. For an empty list, write [[]]")
    if math.prod(map(len, axes.values())) * len(sweep.seeds) > MAX_CELLS:
        raise UsageError(f"its choices multiply to more than the limit of {MAX_CELLS:,} cells")
    if len(sweep.evaluate.scenarios) + len(sweep.evaluate.baselines) > MAX_TESTS:
        raise UsageError(f"evaluate: has more than {MAX_TESTS} scenarios and baselines")
    cells: dict[str, Cell] = {}
    for picks in product(*axes.values()):
        chosen = dict(zip(axes, picks, strict=True))
        choices = {
            key.partition(".")[2] or key: value if isinstance(value, str) else json.dumps(value)
            for key, value in chosen.items()
            if key == "scenario" or (key != "mission" and len(axes[key]) > 1)
        }
        for cell in _seeded(sweep, home, chosen, choices):
            if cell.key in cells:
                twin = cells[cell.key]
                raise UsageError(
                    f"two cells would be the same training: {twin.label!r} and {cell.label!r}, "
                    f"both with seed {cell.seed}"
                )
            cells[cell.key] = cell
    return list(cells.values())


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _part(chosen: Mapping[str, Any], table: str, fixed: Mapping[str, Any]) -> dict[str, Any]:
    """The crossed values of `settings` or `hp`, with a variant's laid over them."""
    prefix = f"{table}."
    return {k.removeprefix(prefix): v for k, v in chosen.items() if k.startswith(prefix)} | dict(
        fixed
    )


def _check_lists(table: str, given: Mapping[str, Any], usual: Mapping[str, Any]) -> None:
    for key, values in given.items():
        flat = isinstance(values, list) and not any(isinstance(item, list) for item in values)
        if flat and len(values) > 1 and isinstance(usual.get(key), list):
            raise UsageError(
                f"{table}.{key} takes a list, so {json.dumps(values)} is ambiguous. Write "
                f"{json.dumps([values])} for one choice, or {json.dumps([[v] for v in values])}"
            )


def _config(mission: Mission, scenario: str, home: Path, settings: Mapping[str, Any]) -> Config:
    is_name = plain_name(scenario) in scenario_files(mission) or not is_path(scenario, home)
    config = load_config(mission, scenario if is_name else home / scenario, settings)
    return config if is_name else Config(mission, scenario, config.settings)


def _seeded(
    sweep: SweepFile, home: Path, chosen: Mapping[str, Any], choices: dict[str, str]
) -> list[Cell]:
    mission, trainer = find_mission(chosen["mission"]), chosen["trainer"]
    variant = sweep.variants.get(chosen["variant"], Variant(settings={}, hp={}))
    settings, hp = _part(chosen, "settings", variant.settings), _part(chosen, "hp", variant.hp)
    _check_lists(
        "settings", sweep.settings, flatten(_config(mission, chosen["scenario"], home, {}).values)
    )
    config = _config(mission, chosen["scenario"], home, settings)
    side = side_to_train(mission, chosen["side"], chosen["opponent"])
    usual, agents = mission.default_opponent(side), CellAgents(config, side, home)
    opponent = agents.opponent(chosen["opponent"] or usual)
    if trainer is not None and plain_name(trainer) == "ppo":
        trainer = None
    if trainer is None:
        _check_lists("hp", sweep.hp, Hyperparameters.model_validate({}).model_dump())
        hp = load_hyperparameters(mission, chosen["preset"], hp).model_dump()
    elif IMPORT_PATH.fullmatch(trainer):
        hp = sweep.as_typed(hp)
    else:
        raise UsageError(f'trainer: should be "ppo" or "module:function", not {trainer!r}')
    plan = sweep.evaluate
    rival = agents.opponent(plan.opponent) if plan.opponent else opponent
    rival = usual if is_self(rival) and not plan.opponent else rival
    baselines = [agents.player(name) for name in plan.baselines]
    tests: dict[str, Test] = {}
    for other in [config, *(_config(mission, name, home, settings) for name in plan.scenarios)]:
        key = digest(other.hash, plan.games, plan.seed, rival, baselines)
        tests.setdefault(
            key,
            Test(
                key=key,
                scenario=other.scenario,
                settings=other.values,
                games=plan.games,
                seed=plan.seed,
                opponent=rival,
                baselines=baselines,
            ),
        )
    same = digest(config.hash, side, opponent, trainer, hp, sweep.steps, sweep.minutes)
    spelt = {k: v for k, v in (flatten(config.values) | hp).items() if isinstance(v, str)}
    spelt |= {"scenario": config.scenario, "side": side, "preset": plain_name(chosen["preset"])}
    spelt["opponent"] = parse_agent(opponent).label
    first = Cell(
        key=same,
        choices={key: spelt.get(key, value) for key, value in choices.items()},
        mission=mission.id,
        scenario=config.scenario,
        settings=config.values,
        side=side,
        opponent=opponent,
        seed=0,
        trainer=trainer,
        preset=plain_name(chosen["preset"]),
        hp=hp,
        steps=sweep.steps,
        minutes=sweep.minutes,
        tests=list(tests.values()),
        runs=agents.runs,
    )
    return [first.model_copy(update={"key": f"{same}-{n}", "seed": n}) for n in sweep.seeds]
