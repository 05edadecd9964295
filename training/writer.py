"""Lets a user's own algorithm leave a run that reports can read."""

import json
import os
import platform
import time
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from ..agents.copying import copy_agent
from ..agents.loading import identity, mission_for
from ..agents.names import is_self
from ..envs.engine.options import BatchOptions
from ..envs.engine.view import Agent, AgentChoice, observation_of
from ..envs.kit.errors import UsageError, as_path, whole_number
from ..envs.kit.mission import Mission
from ..envs.kit.observers import NO_FEATURES
from ..envs.scenarios.files import ScenarioChoice, load_config
from ..envs.scenarios.overrides import combined
from ..evaluation.match import Match, scores_of
from ..storage.files import claim
from ..storage.headings import command_line, games_of
from ..storage.runs import Checkpoint, Manifest, Score
from .folder import check_unused, write_manifest
from .plan import checked_budget, player_name

_ADVICE = "Give a new folder"


def check_observer(agent: Agent, mission: Mission, observation: str) -> None:
    """Or the agent's results would be filed under an observer that it does not read."""
    asked = observation_of(agent)
    if asked != NO_FEATURES and (read := mission.observer_name(asked)) != observation:
        raise UsageError(
            f"the training has observation={observation!r}, but its agent reads {read}. "
            f"Train on {observation}, and set the agent's attribute observation to {observation!r}"
        )


class RunWriter:
    """Starts a run in `out`, a new or empty folder. `hp` is whatever JSON can hold.

    Given a budget in `steps` or `minutes`, the run counts as finished once a record reaches it.
    """

    def __init__(
        self,
        mission: str,
        out: str | os.PathLike[str],
        algorithm: str,
        *,
        scenario: ScenarioChoice = "default",
        settings: Mapping[str, Any] | None = None,
        side: str | None = None,
        opponent: AgentChoice | None = None,
        observation: str | None = None,
        seed: int = 0,
        steps: int | None = None,
        minutes: float | None = None,
        hp: Mapping[str, Any] | None = None,
        validation_games: int = 500,
        **more_settings: Any,
    ) -> None:
        found = mission_for(mission, [opponent], scenario)
        self.folder = as_path("out", out)
        self._config = load_config(found, scenario, combined(settings, more_settings))
        side = found.pick_side(side)
        self._names_observer = observation is not None
        observation = found.observer_name(observation)
        self._games = whole_number("validation_games", validation_games, 2, 100_000)
        usual = found.default_opponent(side)
        rival = usual if opponent is None or is_self(opponent) else opponent
        self._rival = copy_agent(rival)  # as it is now, before the user's games have touched it
        try:
            values = json.loads(json.dumps(dict(hp or {}), allow_nan=False))
        except (TypeError, ValueError) as error:
            raise UsageError(f"hp must be what JSON can hold: {error}") from None
        self._manifest = Manifest(
            **games_of(self._config, whole_number("seed", seed, 0)),
            observation=observation,
            side=side,
            opponent=usual if opponent is None else player_name(opponent),
            validation_opponent=player_name(rival),
            algorithm=str(algorithm),
            preset=None,
            hyperparameters=values,
            network=None,
            **checked_budget(steps, minutes) or {"steps": None, "minutes": None},
            commands=[command_line()],
            versions={"python": platform.python_version(), "hullbreach": version("hullbreach")},
        ).in_oldest_format()
        check_unused(self.folder, _ADVICE)
        if found.baselines.script:
            self._manifest.scripted_validation = self._validate("scripted")
        with claim(self.folder):
            check_unused(self.folder, _ADVICE)
            write_manifest(self.folder, self._manifest)
        self._started = time.monotonic()

    def record(self, steps: int, agent: AgentChoice) -> float:
        """Add a point to the learning curve: the agent's win rate in the validation games."""
        points = self._manifest.checkpoints
        steps = whole_number("steps", steps, points[-1].steps + 1 if points else 0)
        scores = self._validate(agent)
        seconds = time.monotonic() - self._started
        points.append(Checkpoint(steps=steps, seconds=seconds, games=0, validation=scores))
        write_manifest(self.folder, self._manifest)
        return sum(score.wins for score in scores.values()) / self._games

    def _validate(self, agent: AgentChoice) -> dict[str, Score]:
        manifest = self._manifest
        options = BatchOptions(
            side=manifest.side,
            opponent=copy_agent(self._rival),
            stream="validation",
        )
        match = Match(self._config, agent, self._games, manifest.seed, options)
        if self._names_observer:
            check_observer(match.agent, self._config.mission, manifest.observation)
        manifest.opponent_version = identity(match.opponent)["version"]
        return scores_of(match.play())
