"""A training run from start to finish: updates, validation, checkpoints and logs."""

import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from rich.progress import Progress

from ..agents.loading import label_of
from ..agents.networks.naming import imported, own_module_of
from ..agents.networks.own import ModuleBuilder
from ..agents.neural import agent_of, load_weights
from ..envs.engine.options import BatchOptions
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError
from ..envs.kit.mission import BOTH, Mission
from ..storage.headings import name_some, scenario_label
from ..storage.runs import Checkpoint, Manifest, Player, Run, budget_spent, weights_file
from . import checkpoints
from .curve import draw_curve
from .folder import write_manifest
from .hyperparameters import stored_hyperparameters
from .interrupts import deferred_interrupt
from .league import Rival, rival_share
from .learner import Learner
from .log import TensorBoardWriter
from .mixtures import Part, parts_of
from .plan import FROM_NOTHING, Request
from .ppo import DivergenceError, MissionPPO
from .schedule import imitation_share
from .starting import find_source, version_of
from .validation import Scores, Validation, in_words, win_rate


def _algorithm(choice: object) -> type[MissionPPO]:
    algorithm = MissionPPO if choice is None else imported("algorithm", choice)
    if not (isinstance(algorithm, type) and issubclass(algorithm, MissionPPO)):
        raise UsageError(f"the algorithm must be a subclass of MissionPPO, not {choice!r}")
    return algorithm


class Trainer:
    """Building one checks all that can be checked, and writes nothing."""

    def __init__(self, mission: Mission, folder: Path, manifest: Manifest, request: Request):
        self.mission = mission
        self.folder = folder
        self.manifest = manifest
        hp = stored_hyperparameters(manifest)
        share = imitation_share(hp.imitation, manifest.launches)
        self.hp = hp.model_copy(update={"imitation": share})
        self.start = manifest.checkpoints[-1] if manifest.checkpoints else FROM_NOTHING
        self.seconds = self.start.seconds

        opponents = request.opponents or [player.name for player in manifest.opponents]
        partners = request.partners or [player.name for player in manifest.partners]
        self.parts = parts_of(mission, manifest, opponents, partners)
        options = BatchOptions(
            side=manifest.side,
            observation=manifest.observation,
            threads=request.threads,
            device=request.device,
        )
        self.validation = Validation(self.parts, hp.validation_games, manifest.seed, options)

        source = self._source()
        algorithm = _algorithm(request.algorithm)
        module = self._own_module(request.network, source)

        def build(parts: Sequence[Part], side: str, start: Checkpoint, seed: int) -> Learner:
            own = replace(options, side=side)
            return Learner(parts, self.hp, seed, own, start, algorithm, module)

        self.learner = build(self.parts, manifest.side, self.start, manifest.seed)
        if manifest.checkpoints:
            self._restore()
        elif source:
            checkpoints.load_first_weights(source, hp.critic, self.learner.policy)
        self.rival = None
        if share := rival_share(manifest, hp):
            self.rival = Rival(Run(folder, manifest, None), self.parts, self.learner, share, build)
            if source:
                self.rival.start_from(source)

        met = self._met("opponent", manifest.opponents, opponents, self.learner.opponent_versions)
        manifest.opponent_version = met[0].version
        manifest.more_opponents = met[1:]
        manifest.partners = self._met(
            "partner", manifest.partners, partners, self.learner.partner_versions
        )

    def _source(self) -> Run | None:
        """The run whose weights are still to be loaded."""
        init = self.manifest.init
        if init is None or self.manifest.checkpoints:
            return None
        source = find_source(self.mission, init.name, self.manifest.side)
        if version_of(source) != init.version:
            raise UsageError(f"{init.name} has changed since {self.folder} started from it")
        return source

    def _own_module(self, given: object, source: Run | None) -> ModuleBuilder | None:
        run = source or Run(self.folder, self.manifest, None)
        return own_module_of(run, given, advice="--hp network=MODULE:CLASS")

    @property
    def _meets_itself(self) -> bool:
        """Its past versions can be opponents only if they play both sides."""
        return bool(self.learner.pools) and self.manifest.side == BOTH

    def _restore(self) -> None:
        learner = self.learner
        if self._meets_itself:
            for checkpoint in self.manifest.checkpoints[-self.hp.pool_size :]:
                load_weights(learner.network, weights_file(self.folder, checkpoint.steps))
                learner.join_pools(checkpoint.steps, learner.network)
        checkpoints.load_checkpoint(self.folder, self.start, learner.policy)

    def _met(
        self,
        role: str,
        stored: Sequence[Player],
        agents: Sequence[AgentChoice],
        versions: Mapping[str, str | None],
    ) -> list[Player]:
        """The players with their versions, which must be the same as before."""
        resumed = len(self.manifest.launches) > 1
        players = []
        for player, agent in zip(stored, agents, strict=True):
            version = versions[label_of(agent)]
            if resumed and version != player.version:
                raise UsageError(
                    f"the {role} has changed since {self.folder} last trained: it met "
                    f"{player.version}, and {player.name} is {version}"
                )
            players.append(Player(name=player.name, version=version))
        return players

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
        if self.mission.baselines.script and not self.manifest.scripted_validation:
            scripted = self.validation.play("scripted")
            self.manifest.scripted_validation, self.manifest.scripted_parts = scripted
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
        opponents = ", ".join(player.name for player in manifest.opponents)
        words = f"Training {manifest.mission_id} as {manifest.side} against {opponents}"
        if manifest.partners:
            words += f", beside {', '.join(player.name for player in manifest.partners)}"
        if manifest.init:
            words += f", from the weights of {manifest.init.name}"
        scenarios = dict.fromkeys(scenario_label(part.config) for part in self.parts)
        return f"{words}, observing {manifest.observation}, on {name_some([*scenarios])}"

    def _learn(self, bar: Progress, log: TensorBoardWriter, interrupted: threading.Event) -> None:
        task = bar.add_task("Training", total=1, note="")
        origin = time.monotonic() - self.seconds
        # A run that was interrupted in its last update has only its validation left to do.
        if not self.manifest.checkpoints or self.spent >= 1:
            self._validate_and_save(bar, log)
        while self.spent < 1:
            spent = self.spent
            measures = self.learner.update(spent)
            if self.rival:
                measures |= self.rival.keep_up(spent)
            steps = self.learner.steps
            self.seconds = time.monotonic() - origin
            if steps == self.start.steps:
                raise UsageError("the learner had no decision to make in a whole rollout")
            log.add(steps, measures | {"time/steps_per_second": steps / self.seconds})
            wins = measures.get("rollout/success_rate", 0.0)
            bar.update(task, completed=self.spent, note=f"{steps:,} steps, winning {wins:.0%}")
            if interrupted.is_set():
                self._save({}, {})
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

    def _validate_and_save(self, bar: Progress, log: TensorBoardWriter) -> None:
        manifest = self.manifest
        steps = self.learner.steps
        scores, parts = self.validation.play(agent_of(self.learner.network))
        rates = {f"validation/win_rate_as_{side}": score.rate for side, score in scores.items()}
        rates |= {f"validation_by_part/{label}": win_rate(part) for label, part in parts.items()}
        log.add(steps, rates | {"validation/win_rate": win_rate(scores)})
        self._save(scores, parts)

        line = f"step {steps:>10,} {self.seconds:5.0f} s  validation"
        for label, part in parts.items():
            line += f"\n  {in_words(part, manifest.scripted_parts.get(label, {}))}  on {label}"
        if not parts:
            line += f"  {in_words(scores, manifest.scripted_validation)}"
            if manifest.changed_settings or manifest.partners:
                line += f"  on {next(iter(self.validation.parts))}"
        bar.console.print(line, soft_wrap=True)

    def _save(self, scores: Scores, parts: dict[str, Scores]) -> None:
        learner = self.learner
        checkpoint = Checkpoint(
            steps=learner.steps,
            seconds=self.seconds,
            games=learner.games,
            validation=scores,
            parts=parts,
        )
        if self.rival:
            self.rival.save(self.manifest, self.seconds)
        checkpoints.save_checkpoint(self.folder, self.manifest, checkpoint, learner.policy)
        if self._meets_itself:
            learner.join_pools(learner.steps, learner.network)
