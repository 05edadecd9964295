"""A training run from start to finish: updates, validation, checkpoints and logs."""

import copy
import os
import signal
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.progress import Progress

from ..agents.loading import identity
from ..agents.neural import NeuralAgent, load_weights
from ..envs.engine.options import BatchOptions
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, as_path
from ..envs.kit.mission import Mission
from ..envs.kit.settings import check
from ..envs.registry import find_mission
from ..envs.scenarios.files import ScenarioChoice, restore_config
from ..envs.scenarios.overrides import as_table, combined
from ..evaluation.match import Match, scores_of
from ..evaluation.progress import progress_bar
from ..storage.files import claim
from ..storage.headings import command_line
from ..storage.runs import Checkpoint, Manifest, Run, Score, open_run, weights_file
from . import checkpoints
from .curve import draw_curve
from .folder import check_idle, check_resumable, check_unused, write_manifest
from .hyperparameters import Hyperparameters
from .learner import FROM_NOTHING, Learner, torch_threads
from .log import Log
from .plan import Request, plan_new, plan_resumed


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
    done. `settings` and any further keywords override the scenario. Ctrl-C saves a checkpoint
    before it raises `KeyboardInterrupt`.
    """
    found, folder = find_mission(mission), as_path("out", out)
    changes, command = combined(settings, more_settings), command_line()
    request = Request(
        steps, minutes, scenario, changes, side, opponent, preset, as_table("hp", hp), seed, command
    )
    check_idle(folder)
    (check_resumable if resume else check_unused)(folder)
    run = open_run(folder, found) if resume else None
    manifest = plan_resumed(found, request, run) if run else plan_new(found, request)
    rival = manifest.opponent if opponent is None else opponent
    options = BatchOptions(manifest.side, rival, threads=threads, device=device)
    training = _Training(found, folder, manifest, options)
    with claim(folder), torch_threads(threads), progress_bar(progress) as bar:
        _check_unchanged(found, folder, run)
        training.run(bar)
    return folder


def _check_unchanged(mission: Mission, folder: Path, run: Run | None) -> None:
    """Another training may have come and gone between the plan and the lock."""
    if run is None:
        check_unused(folder)
    elif open_run(folder, mission) != run:
        raise UsageError(f"another run has just written to {folder}. Try again")


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event. A second one stops at once."""
    asked = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield asked
        return

    def note(number: int, frame: object) -> None:
        asked.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    before = signal.signal(signal.SIGINT, note)
    try:
        yield asked
    finally:
        signal.signal(signal.SIGINT, before)


class _Training:
    """Building one checks all that can be checked, and writes nothing."""

    def __init__(self, mission: Mission, folder: Path, manifest: Manifest, options: BatchOptions):
        self.folder, self.manifest = folder, manifest
        self.config = restore_config(mission, manifest.scenario, manifest.settings)
        self.hp = hp = check(Hyperparameters, manifest.hyperparameters, "hyperparameter")
        self.start = manifest.checkpoints[-1] if manifest.checkpoints else FROM_NOTHING
        training_options = replace(options, reward=hp.reward)
        self.learner = Learner(self.config, hp, manifest.seed, training_options, self.start)
        if manifest.checkpoints:
            self._restore()
        # An opponent that was given as an object may have memory of the training games.
        rival = copy.deepcopy(options.opponent)
        if self.learner.pools:
            rival = mission.default_opponent(manifest.side)
        self.validation_options = replace(options, stream="validation", opponent=rival)
        self._note_opponent()
        self.seconds = self.start.seconds

    def _restore(self) -> None:
        learner = self.learner
        for checkpoint in self.manifest.checkpoints[-self.hp.pool_size :] if learner.pools else ():
            load_weights(learner.network, weights_file(self.folder, checkpoint.steps))
            learner.remember(checkpoint.steps, learner.network)
        checkpoints.load_checkpoint(self.folder, self.start, learner.network, learner.optimizer)

    def _note_opponent(self) -> None:
        manifest, opponent = self.manifest, self.learner.batches[0].opponent
        version = identity(opponent)["version"]
        if manifest.checkpoints and version != manifest.opponent_version:
            raise UsageError(
                f"the opponent {manifest.validation_opponent} has changed since {self.folder} last "
                f"trained, from {manifest.opponent_version} to {version}"
            )
        manifest.opponent_version = version

    @property
    def spent(self) -> float:
        """The share of the budget."""
        if self.manifest.steps is not None:
            return self.learner.steps / self.manifest.steps
        return self.seconds / (60 * (self.manifest.minutes or 0))

    def run(self, bar: Progress) -> None:
        checkpoints.clear_leftovers(self.folder, self.manifest)
        if self.spent >= 1:
            draw_curve(self.folder, self.manifest)  # it may have been stopped just before that
            bar.console.print(f"{self.folder} has used its budget. Give a larger one to go on.")
            return
        write_manifest(self.folder, self.manifest)
        if not self.manifest.scripted_validation:
            self.manifest.scripted_validation = self._validate("scripted")
        log = Log(self.folder / "tensorboard", self.start.steps + bool(self.manifest.checkpoints))
        with _deferred_interrupt() as interrupted:
            self._learn(bar, log, interrupted)
            draw_curve(self.folder, self.manifest)
        if interrupted.is_set():
            bar.console.print(
                f"Saved {self.folder} at step {self.learner.steps:,}. --resume goes on."
            )
            raise KeyboardInterrupt

    def _learn(self, bar: Progress, log: Log, interrupted: threading.Event) -> None:
        task = bar.add_task("Training", total=1, note="")
        origin = time.monotonic() - self.seconds
        if not self.manifest.checkpoints:
            self._validate_and_save(bar, log)
        while self.spent < 1:
            measures = self.learner.update(1 - self.spent)
            steps, self.seconds = self.learner.steps, time.monotonic() - origin
            if steps == self.start.steps:
                raise UsageError("the learner had no decision to make in a whole rollout")
            measures["time/steps_per_second"] = steps / self.seconds
            log.add(steps, measures)
            wins = measures.get("rollout/success_rate", 0.0)
            bar.update(task, completed=self.spent, note=f"{steps:,} steps, winning {wins:.0%}")
            if interrupted.is_set():
                self._save({})
                return
            every = self.hp.validate_every
            if self.spent >= 1 or steps // every > self.manifest.checkpoints[-1].steps // every:
                self._validate_and_save(bar, log)

    def _validate(self, agent: AgentChoice) -> dict[str, Score]:
        games, seed = self.hp.validation_games, self.manifest.seed
        return scores_of(Match(self.config, agent, games, seed, self.validation_options).play())

    def _validate_and_save(self, bar: Progress, log: Log) -> None:
        scores, steps = self._validate(NeuralAgent(self.learner.network)), self.learner.steps
        wins = sum(score.wins for score in scores.values())
        rates = {f"validation/win_rate_as_{side}": score.rate for side, score in scores.items()}
        log.add(steps, rates | {"validation/win_rate": wins / self.hp.validation_games})
        self._save(scores)
        line = f"step {steps:>10,} {self.seconds:5.0f} s  validation"
        for side, score in scores.items():
            scripted = self.manifest.scripted_validation[side].rate
            line += f"  {side} {score.rate:5.1%} (scripted {scripted:.1%})"
        bar.console.print(line, soft_wrap=True)

    def _save(self, scores: dict[str, Score]) -> None:
        learner = self.learner
        checkpoint = Checkpoint(
            steps=learner.steps, seconds=self.seconds, games=learner.games, validation=scores
        )
        checkpoints.save_checkpoint(
            self.folder, self.manifest, checkpoint, learner.network, learner.optimizer
        )
        learner.remember(learner.steps, learner.network)
