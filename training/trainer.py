"""A training run from start to finish: updates, validation, checkpoints and logs."""

import os
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from rich.progress import Progress

from ..agents.copying import copy_agent
from ..agents.loading import identity, mission_for
from ..agents.names import is_self
from ..agents.network import find_device
from ..agents.neural import NeuralAgent, load_weights
from ..envs.engine.options import BatchOptions
from ..envs.engine.threads import MAX_THREADS
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, as_path, whole_number
from ..envs.kit.mission import Mission
from ..envs.registry import find_mission
from ..envs.scenarios.files import ScenarioChoice, restore_config
from ..envs.scenarios.overrides import as_table, combined
from ..evaluation.match import Match, scores_of
from ..evaluation.progress import progress_bar
from ..storage.files import claim
from ..storage.headings import command_line, scenario_label
from ..storage.runs import (
    Checkpoint,
    Manifest,
    Run,
    Score,
    budget_spent,
    open_run,
    read_manifest,
    weights_file,
)
from . import checkpoints
from .curve import draw_curve
from .folder import check_idle, check_resumable, check_unused, write_manifest
from .hyperparameters import stored_hyperparameters
from .interrupts import deferred_interrupt
from .learner import Learner
from .log import TensorBoardWriter
from .plan import FROM_NOTHING, Request, also_configs, checked_budget, plan_new
from .ppo import DivergenceError
from .resuming import plan_resumed
from .schedule import imitation_share
from .torch_settings import torch_settings


def train(
    mission: str,
    out: str | os.PathLike[str],
    *,
    steps: int | None = None,
    minutes: float | None = None,
    scenario: ScenarioChoice | None = None,
    settings: Mapping[str, Any] | None = None,
    side: str | None = None,
    opponent: AgentChoice | None = None,
    observation: str | None = None,
    preset: str | None = None,
    hp: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int = 1,
    device: str = "cpu",
    resume: bool = False,
    progress: bool = False,
    **more_settings: Any,
) -> Path:
    """Train one policy for all agents of a side or both. Its folder is returned, and names it.

    The budget, `steps` or `minutes`, is for the whole run, so with `resume` it includes what is
    done. `settings` and any further keywords override every scenario that it trains on. Ctrl-C
    saves a checkpoint before it raises `KeyboardInterrupt`.
    """
    folder = as_path("out", out)
    torch_device = find_device(device)
    request = Request(
        budget=checked_budget(steps, minutes),
        scenario=scenario,
        settings=combined(settings, more_settings),
        side=side,
        opponent=opponent,
        observation=observation,
        preset=preset,
        hp=as_table("hp", hp),
        seed=seed,
        threads=whole_number("threads", threads, 1, MAX_THREADS),
        device=str(torch_device),
        command=command_line(),
    )
    check_idle(folder)
    if resume:
        check_resumable(folder)
        found = find_mission(mission, [read_manifest(folder).mission_id])
        run = open_run(folder, found)
        manifest = plan_resumed(found, request, run)
    else:
        check_unused(folder)
        found = mission_for(mission, [opponent], scenario)
        run = None
        manifest = plan_new(found, request)

    rival = manifest.opponent if opponent is None else opponent
    options = BatchOptions(
        side=manifest.side,
        opponent=rival,
        observation=manifest.observation,
        threads=request.threads,
        device=request.device,
    )
    with torch_settings(request.threads, torch_device):
        trainer = _Trainer(found, folder, manifest, options)
        with claim(folder), progress_bar(progress) as bar:
            _check_unchanged(found, folder, run)
            trainer.run(bar)
    return folder


def _check_unchanged(mission: Mission, folder: Path, run: Run | None) -> None:
    """Another training may have come and gone between the plan and the lock."""
    if run is None:
        check_unused(folder)
    elif open_run(folder, mission) != run:
        raise UsageError(f"another run has just written to {folder}. Try again")


class _Trainer:
    """Building one checks all that can be checked, and writes nothing."""

    def __init__(self, mission: Mission, folder: Path, manifest: Manifest, options: BatchOptions):
        self.folder = folder
        self.manifest = manifest
        hp = stored_hyperparameters(manifest)
        share = imitation_share(hp.imitation, manifest.launches)
        self.hp = hp.model_copy(update={"imitation": share})
        self.config = restore_config(mission, manifest.scenario, manifest.settings)
        self.configs = [self.config, *also_configs(mission, hp, manifest)]
        self.start = manifest.checkpoints[-1] if manifest.checkpoints else FROM_NOTHING
        self.seconds = self.start.seconds

        self.validation_options = replace(options, stream="validation")
        rival = options.opponent
        if rival is None or is_self(rival):
            rival = mission.default_opponent(manifest.side)
        self.validation_opponent = copy_agent(rival)  # before it has any memory of training

        self.learner = Learner(self.configs, self.hp, manifest.seed, options, self.start)
        if manifest.checkpoints:
            self._restore()
        self._check_opponent()

    def _restore(self) -> None:
        learner = self.learner
        if learner.pools:
            for checkpoint in self.manifest.checkpoints[-self.hp.pool_size :]:
                load_weights(learner.network, weights_file(self.folder, checkpoint.steps))
                learner.join_pools(checkpoint.steps)
        checkpoints.load_checkpoint(self.folder, self.start, learner.network, learner.optimizer)

    def _check_opponent(self) -> None:
        manifest = self.manifest
        version = identity(self.learner.batches[0].opponent)["version"]
        resumed = len(manifest.launches) > 1
        if resumed and version != manifest.opponent_version:
            raise UsageError(
                f"the opponent has changed since {self.folder} last trained: it met "
                f"{manifest.opponent_version}, and {manifest.validation_opponent} is {version}"
            )
        manifest.opponent_version = version

    @property
    def spent(self) -> float:
        """The share of the budget."""
        return budget_spent(self.manifest, self.learner.steps, self.seconds)

    def run(self, bar: Progress) -> None:
        checkpoints.clear_leftovers(self.folder, self.manifest)
        if self.manifest.finished:
            draw_curve(self.folder, self.manifest)  # it may have been stopped just before that
            bar.console.print(f"{self.folder} has used its budget. Give a larger one to go on.")
            return
        write_manifest(self.folder, self.manifest)
        bar.console.print(self._introduction(), soft_wrap=True)
        if self.config.mission.baselines.script and not self.manifest.scripted_validation:
            self.manifest.scripted_validation = self._validate("scripted")
        first_new_step = self.start.steps + bool(self.manifest.checkpoints)
        log = TensorBoardWriter(self.folder / "tensorboard", first_new_step)
        with deferred_interrupt() as interrupted:
            try:
                self._learn(bar, log, interrupted)
            except DivergenceError as error:
                self._stop_diverged(error)
            draw_curve(self.folder, self.manifest)
        if interrupted.is_set():
            bar.console.print(
                f"Saved {self.folder} at step {self.learner.steps:,}. --resume goes on."
            )
            raise KeyboardInterrupt

    def _introduction(self) -> str:
        manifest = self.manifest
        scenarios = "; ".join(map(scenario_label, self.configs))
        return (
            f"Training {manifest.mission_id} as {manifest.side} against {manifest.opponent}, "
            f"observing {manifest.observation}, on {scenarios}"
        )

    def _learn(self, bar: Progress, log: TensorBoardWriter, interrupted: threading.Event) -> None:
        task = bar.add_task("Training", total=1, note="")
        origin = time.monotonic() - self.seconds
        # A run that was interrupted in its last update has only its validation left to do.
        if not self.manifest.checkpoints or self.spent >= 1:
            self._validate_and_save(bar, log)
        while self.spent < 1:
            measures = self.learner.update(self.spent)
            steps = self.learner.steps
            self.seconds = time.monotonic() - origin
            if steps == self.start.steps:
                raise UsageError("the learner had no decision to make in a whole rollout")
            log.add(steps, measures | {"time/steps_per_second": steps / self.seconds})
            wins = measures.get("rollout/success_rate", 0.0)
            bar.update(task, completed=self.spent, note=f"{steps:,} steps, winning {wins:.0%}")
            if interrupted.is_set():
                self._save({})
                return
            every = self.hp.validate_every
            if self.spent >= 1 or steps // every > self.manifest.checkpoints[-1].steps // every:
                self._validate_and_save(bar, log)

    def _stop_diverged(self, cause: DivergenceError) -> NoReturn:
        self.manifest.divergence = f"at step {self.learner.steps:,}, {cause}"
        write_manifest(self.folder, self.manifest)
        draw_curve(self.folder, self.manifest)
        raise DivergenceError(
            f"training diverged: {self.manifest.divergence}. {self.folder} keeps its last good "
            f"checkpoint, of step {self.manifest.checkpoints[-1].steps:,}. "
            "Start again with a lower learning_rate, or smaller weights for the losses"
        ) from None

    def _validate(self, agent: AgentChoice) -> dict[str, Score]:
        options = replace(self.validation_options, opponent=copy_agent(self.validation_opponent))
        match = Match(self.config, agent, self.hp.validation_games, self.manifest.seed, options)
        return scores_of(match.play())

    def _validate_and_save(self, bar: Progress, log: TensorBoardWriter) -> None:
        steps = self.learner.steps
        scores = self._validate(NeuralAgent(self.learner.network))
        wins = sum(score.wins for score in scores.values())
        rates = {f"validation/win_rate_as_{side}": score.rate for side, score in scores.items()}
        log.add(steps, rates | {"validation/win_rate": wins / self.hp.validation_games})
        self._save(scores)
        line = f"step {steps:>10,} {self.seconds:5.0f} s  validation"
        for side, score in scores.items():
            line += f"  {side} {score.rate:5.1%}"
            if scripted := self.manifest.scripted_validation.get(side):
                line += f" (scripted {scripted.rate:.1%})"
        if self.manifest.changed_settings or len(self.configs) > 1:
            line += f"  on {self.manifest.scenario_label}"
        bar.console.print(line, soft_wrap=True)

    def _save(self, scores: dict[str, Score]) -> None:
        learner = self.learner
        checkpoint = Checkpoint(
            steps=learner.steps, seconds=self.seconds, games=learner.games, validation=scores
        )
        checkpoints.save_checkpoint(
            self.folder, self.manifest, checkpoint, learner.network, learner.optimizer
        )
        learner.join_pools(learner.steps)
