"""Deciding a run's manifest from what the user asked for, before anything is written."""

import platform
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from ..agents.loading import label_of
from ..agents.names import is_self, names_code
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, plain_name, positive_number, whole_number
from ..envs.kit.mission import BOTH, Mission
from ..envs.kit.settings import check, flatten, merge
from ..envs.scenarios.files import ScenarioChoice, load_config
from ..storage.headings import games_of
from ..storage.runs import Manifest, Run
from .hyperparameters import Hyperparameters, load_hyperparameters

DEFAULT_MINUTES = 3.0
_PACKAGES = ("hullbreach", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib")


@dataclass(frozen=True)
class Request:
    """None means the default, or on resuming what the run has."""

    steps: int | None
    minutes: float | None
    scenario: ScenarioChoice | None
    settings: Mapping[str, Any]
    side: str | None
    opponent: AgentChoice | None
    preset: str | None
    hp: Mapping[str, Any]
    seed: int | None
    command: str

    def budget(self) -> dict[str, Any]:
        if self.steps is not None and self.minutes is not None:
            raise UsageError("give --steps or --minutes, not both")
        if self.steps is not None:
            return {"steps": whole_number("steps", self.steps, 1), "minutes": None}
        if self.minutes is None:
            return {}
        return {"steps": None, "minutes": positive_number("minutes", self.minutes)}


def side_to_train(mission: Mission, side: str | None, opponent: AgentChoice | None) -> str:
    side = mission.pick_side(side or (BOTH if is_self(opponent) else None))
    if is_self(opponent) and side != BOTH:
        raise UsageError(
            f"self-play must train both sides, since a policy for the {side} alone has no past "
            f"version that can play the {mission.other_side(side)}. Leave out --side"
        )
    return side


def plan_new(mission: Mission, request: Request) -> Manifest:
    config = load_config(mission, request.scenario or "default", request.settings)
    side = side_to_train(mission, request.side, request.opponent)
    fixed = mission.default_opponent(side)
    preset = request.preset or "default"
    hp = load_hyperparameters(mission, preset, request.hp)
    opponent = fixed if request.opponent is None else opponent_name(request.opponent)
    return Manifest(
        **games_of(config, whole_number("seed", request.seed or 0, 0)),
        side=side,
        opponent=opponent,
        validation_opponent=fixed if is_self(opponent) else opponent,
        preset=plain_name(preset),
        hyperparameters=hp.model_dump(),
        network=hp.architecture,
        **(request.budget() or {"steps": None, "minutes": DEFAULT_MINUTES}),
        commands=[request.command],
        versions={"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
    )


def plan_resumed(mission: Mission, request: Request, run: Run) -> Manifest:
    """Only the budget may change. Anything else may be repeated, as when a command is rerun."""
    old = run.manifest.model_copy(update={"network": run.network})
    config = load_config(mission, request.scenario or run.config(mission), request.settings)
    if request.preset is None:
        hp = check(Hyperparameters, merge(old.hyperparameters, request.hp), "hyperparameter")
    else:
        hp = load_hyperparameters(mission, request.preset, request.hp)
    asked = flatten(config.values) | hp.model_dump()
    kept = flatten(old.settings) | old.hyperparameters
    for key, value in (
        ("side", request.side and mission.pick_side(request.side)),
        ("opponent", None if request.opponent is None else opponent_name(request.opponent)),
        ("seed", request.seed),
    ):
        if value is not None:
            asked[key], kept[key] = value, getattr(old, key)
    for key in sorted(asked.keys() | kept.keys()):
        if asked.get(key) != kept.get(key):
            raise UsageError(
                f"{run.folder} was trained with {key} = {kept.get(key)!r}, "
                f"and cannot resume with {asked.get(key)!r}"
            )
    if request.opponent is None and (names_code(old.opponent) or old.opponent.startswith("<")):
        # Reading a run never runs code that it names.
        raise UsageError(
            f"{run.folder} was trained against {old.opponent}: give that opponent again"
        )
    return old.model_copy(update=request.budget() | {"commands": [*old.commands, request.command]})


def opponent_name(opponent: AgentChoice) -> str:
    if isinstance(opponent, str):
        return "self" if is_self(opponent) else opponent
    return label_of(opponent) if hasattr(opponent, "__fspath__") else f"<{label_of(opponent)}>"
