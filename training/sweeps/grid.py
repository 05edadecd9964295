"""Crossing a sweep's choices into cells. All that can be checked is checked here."""

import json
import math
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from ...agents.loading import built_in_agents, mission_for
from ...agents.names import IMPORT_PATH, is_self, names_expert, parse_agent, policy_in
from ...envs.engine.config import Config
from ...envs.kit.errors import UsageError, plain_name
from ...envs.kit.identity import digest, identity
from ...envs.kit.mission import Mission
from ...envs.kit.settings import flatten
from ...envs.registry import find_mission, registering_module
from ...envs.scenarios.files import is_path, load_config, scenario_files
from ...storage.sweeps import ListedCell
from ..hyperparameters import Hyperparameters, load_hyperparameters
from ..plan import side_to_train
from .agents import CellAgents
from .cell import Cell, Test, Training
from .file import SweepFile, Variant

MAX_CELLS = 10_000
MAX_TESTS = 32  # of one cell


def cells_of(sweep: SweepFile, home: Path, stored: Sequence[ListedCell]) -> list[Cell]:
    """The sweep's paths start from `home`. `stored` are the cells that its folder has."""
    axes = _axes_of(sweep)
    _check_size(sweep, axes)
    varied = _named_axes(sweep, axes)
    ids = sorted({cell.mission for cell in stored})
    missions = {name: _mission(name, sweep, home, ids) for name in sweep.missions}
    trainings = {cell.key.rpartition("-")[0] for cell in stored}
    cells: dict[str, Cell] = {}
    for picks in product(*axes.values()):
        chosen = dict(zip(axes, picks, strict=True))
        mission = missions[chosen["mission"]]
        for cell in _GridPoint(sweep, home, mission, chosen, varied).cells(trainings):
            twin = cells.setdefault(cell.key, cell)
            if twin is not cell:
                same = f"training, both with seed {cell.seed}" if cell.training else "evaluation"
                raise UsageError(
                    f"two cells would be the same {same}: {twin.label!r} and {cell.label!r}"
                )
    return list(cells.values())


def _mission(name: str, sweep: SweepFile, home: Path, stored: Sequence[str]) -> Mission:
    """A bare name means the folder's version, or that of a run or scenario file, or the newest."""
    newest = find_mission(name)
    plan = sweep.evaluate
    agents = [
        *(sweep.agents or []),
        *(sweep.opponents or []),
        *(plan.baselines or []),
        plan.opponent,
    ]
    given = [agent for agent in agents if agent and not is_self(agent)]
    names = [parse_agent(agent, home).name for agent in given if not names_expert(agent)]
    runs = [home / name for name in names if plain_name(name) not in built_in_agents(newest)]
    runs += [home / run for agent in filter(names_expert, given) if (run := policy_in(agent))]
    scenarios = [*sweep.scenarios, *plan.scenarios]
    files = [home / scenario for scenario in scenarios if is_scenario_file(newest, scenario, home)]
    return find_mission(name, [*stored, mission_for(name, runs, *files).id])


def _axes_of(sweep: SweepFile) -> dict[str, list[Any]]:
    def listed(value: Any) -> list[Any]:
        return value if isinstance(value, list) else [value]

    return {
        "mission": sweep.missions,
        "scenario": sweep.scenarios,
        "variant": list(sweep.variants) or [None],
        "side": sweep.sides or [None],
        "opponent": sweep.opponents or [None],
        "trainer": sweep.trainers or [None],
        "observation": sweep.observations or [None],
        "preset": sweep.presets,
        **{f"settings.{key}": listed(value) for key, value in sweep.settings.items()},
        **{f"hp.{key}": listed(value) for key, value in sweep.hp.items()},
        "agent": sweep.agents or [None],
    }


def _named_axes(sweep: SweepFile, axes: Mapping[str, list[Any]]) -> list[str]:
    """Those that label a cell. Under a protocol, it is also compared with other sweeps' cells."""
    always = ["scenario"]
    if sweep.protocol:
        always += ["trainer", "observation", *(f"hp.{key}" for key in sweep.hp)]
        always += ["variant"] if sweep.variants else []
        always += ["preset"] if sweep.presets != ["protocol"] else []
    return [key for key in axes if key in always or (key != "mission" and len(axes[key]) > 1)]


def _check_size(sweep: SweepFile, axes: Mapping[str, list[Any]]) -> None:
    for name, values in axes.items():
        if not values:
            raise UsageError(f"{name}: has no choices. For an empty list, write [[]]")
    if math.prod(map(len, axes.values())) * len(sweep.seeds) > MAX_CELLS:
        raise UsageError(f"its choices multiply to more than the limit of {MAX_CELLS:,} cells")
    baselines = 1 if sweep.evaluate.baselines is None else len(sweep.evaluate.baselines)
    if len(sweep.evaluate.scenarios) + baselines > MAX_TESTS:
        raise UsageError(f"evaluate: has more than {MAX_TESTS} scenarios and baselines")


def _check_lists(table: str, given: Mapping[str, Any], usual: Mapping[str, Any]) -> None:
    for key, values in given.items():
        flat = isinstance(values, list) and not any(isinstance(item, list) for item in values)
        if flat and len(values) > 1 and isinstance(usual.get(key), list):
            raise UsageError(
                f"{table}.{key} takes a list, so {json.dumps(values)} is ambiguous. Write "
                f"{json.dumps([values])} for one choice, or {json.dumps([[v] for v in values])}"
            )


def is_scenario_file(mission: Mission, scenario: str, home: Path) -> bool:
    return plain_name(scenario) not in scenario_files(mission) and is_path(scenario, home)


def _module_to_import(mission: Mission) -> str | None:
    module = registering_module(mission)
    if module == "__main__":
        raise UsageError(
            f"each cell has a process of its own, which must import {mission.id}. "
            "Call register() in a module that can be imported, and not in the main script"
        )
    return None if module.startswith("hullbreach.") else module


class _GridPoint:
    """One choice from each axis. It gives a cell for each seed."""

    def __init__(
        self,
        sweep: SweepFile,
        home: Path,
        mission: Mission,
        chosen: Mapping[str, Any],
        varied: Sequence[str],
    ) -> None:
        self.sweep = sweep
        self.home = home
        self.mission = mission
        self.chosen = chosen
        self.varied = varied
        self.variant = sweep.variants.get(chosen["variant"], Variant(settings={}, hp={}))
        self.overrides = self._crossed("settings") | self.variant.settings
        unchanged = self._config(chosen["scenario"], {})
        _check_lists("settings", sweep.settings, flatten(unchanged.values))
        self.config = self._config(chosen["scenario"], self.overrides)
        if sweep.agents:
            self.side = mission.pick_side(chosen["side"])
        else:
            self.side = side_to_train(mission, chosen["side"], chosen["opponent"])
        self.agents = CellAgents(self.config, self.side, home)
        self.usual_opponent = mission.default_opponent(self.side)
        self.opponent = self.agents.opponent(chosen["opponent"] or self.usual_opponent)

    def cells(self, stored_trainings: Container[str]) -> list[Cell]:
        if self.sweep.agents:
            return [self._agent_cell()]
        training, key = self._as_stored(stored_trainings) or self._training(self.mission)
        tests = self._tests_after_training()
        return [
            self._cell(f"{key}-{seed}", seed, tests, training=training) for seed in self.sweep.seeds
        ]

    def _crossed(self, table: str) -> dict[str, Any]:
        """The chosen values of `settings` or `hp`."""
        prefix = f"{table}."
        return {k.removeprefix(prefix): v for k, v in self.chosen.items() if k.startswith(prefix)}

    def _config(self, scenario: str, overrides: Mapping[str, Any]) -> Config:
        if not is_scenario_file(self.mission, scenario, self.home):
            return load_config(self.mission, scenario, overrides)
        settings = load_config(self.mission, self.home / scenario, overrides).settings
        return Config(self.mission, scenario, settings)

    def _agent_cell(self) -> Cell:
        agent = self.agents.player(self.chosen["agent"])
        key = digest(self.config.hash, self.side, self.opponent, agent)
        test = self._test(self.config, self.opponent, [])
        return self._cell(key, test.seed, [test], agent=agent)

    def _as_stored(self, stored_trainings: Container[str]) -> tuple[Training, str] | None:
        """The training under presets that have since been tuned, if the folder has that one."""
        baselines = self.mission.baselines
        if baselines.retired_presets is None:
            return None
        earlier = replace(
            self.mission, baselines=baselines._replace(presets=baselines.retired_presets)
        )
        with suppress(UsageError):  # it asks for something that came later
            training, key = self._training(earlier)
            if key in stored_trainings:
                return training, key
        return None

    def _training(self, presets_of: Mission) -> tuple[Training, str]:
        """And its key, which must stay the same from release to release."""
        sweep = self.sweep
        trainer = self.chosen["trainer"]
        observation = self.mission.observer_name(self.chosen["observation"])
        hp = self._crossed("hp") | self.variant.hp
        if trainer is None or plain_name(trainer) == "ppo":
            trainer = None
            _check_lists("hp", sweep.hp, Hyperparameters.model_validate({}).model_dump())
            checked = load_hyperparameters(presets_of, self.chosen["preset"], hp, observation)
            hp = checked.model_dump()
            hp_identity = identity(checked)
        elif ".py:" in trainer:
            raise UsageError(f"trainer: name the module without .py, and not as {trainer!r}")
        elif IMPORT_PATH.fullmatch(trainer):
            hp = hp_identity = sweep.as_typed(hp)
        else:
            raise UsageError(f'trainer: should be "ppo" or "module:function", not {trainer!r}')
        training = Training(
            trainer=trainer,
            opponent=self.opponent,
            observation=observation if sweep.observations else None,
            preset=plain_name(self.chosen["preset"]),
            hp=hp,
            steps=sweep.steps,
            minutes=sweep.minutes,
        )
        parts = [self.config.hash, self.side, self.opponent, trainer, hp_identity]
        parts += [sweep.steps, sweep.minutes]
        if observation != self.mission.observer_name(None):
            parts.append(observation)
        return training, digest(*parts)

    def _tests_after_training(self) -> list[Test]:
        plan = self.sweep.evaluate
        if plan.opponent:
            opponent = self.agents.opponent(plan.opponent)
        else:
            opponent = self.usual_opponent if is_self(self.opponent) else self.opponent
        names = plan.baselines
        if names is None:
            names = ["scripted" if "scripted" in built_in_agents(self.mission) else "random"]
        baselines = [self.agents.player(name) for name in names]
        tests: dict[str, Test] = {}
        for config in [self.config, *(self._config(s, self.overrides) for s in plan.scenarios)]:
            test = self._test(config, opponent, baselines)
            tests.setdefault(test.key, test)
        return list(tests.values())

    def _test(self, config: Config, opponent: str, baselines: list[str]) -> Test:
        plan = self.sweep.evaluate
        return Test(
            key=digest(config.hash, plan.games, plan.seed, opponent, baselines),
            scenario=config.scenario,
            settings=config.values,
            games=plan.games,
            seed=plan.seed,
            opponent=opponent,
            baselines=baselines,
        )

    def _cell(
        self,
        key: str,
        seed: int,
        tests: list[Test],
        training: Training | None = None,
        agent: str | None = None,
    ) -> Cell:
        return Cell(
            key=key,
            choices=self._choices(training, agent),
            mission=self.mission.id,
            mission_module=_module_to_import(self.mission),
            scenario=self.config.scenario,
            settings=self.config.values,
            overrides=self.overrides,
            side=self.side,
            seed=seed,
            training=training,
            agent=agent,
            tests=tests,
            runs=self.agents.runs,
        )

    def _choices(self, training: Training | None, agent: str | None) -> dict[str, str]:
        """In words. Names take their usual spelling, whatever the file has."""
        tables = {"settings": flatten(self.config.values), "hp": training.hp if training else {}}
        tables[""] = {
            "scenario": self.config.scenario,
            "side": self.side,
            "preset": plain_name(self.chosen["preset"]),
            "opponent": parse_agent(self.opponent).label,
            "trainer": training and (training.trainer or "ppo"),
            "observation": training and training.observation,
            "agent": agent and parse_agent(agent).label,
        }
        choices = {}
        for axis in self.varied:
            table, name = axis.split(".", 1) if "." in axis else ("", axis)
            spelt = tables[table].get(name)
            value = spelt if isinstance(spelt, str) else self.chosen[axis]
            # A user's trainer may have a hyperparameter that is named like another choice.
            is_taken = table == "hp" and (name in self.chosen or name in choices)
            title = axis if is_taken else name
            choices[title] = value if isinstance(value, str) else json.dumps(value)
        return choices
