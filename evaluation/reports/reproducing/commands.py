"""The commands for each source, after those for the runs that it needs.

They are built from what is stored, and not from the command that wrote it: that may have been a
script or a notebook, and its files and paths may be gone.
"""

import os
import re
import shlex
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ....agents.loading import built_in_agents
from ....agents.names import (
    imports_of,
    is_self,
    names_expert,
    names_sb3_file,
    parse_agent,
    policy_in,
)
from ....envs.kit.errors import UsageError, plain_name
from ....envs.kit.mission import BOTH, Mission
from ....envs.registry import find_mission
from ....envs.scenarios.files import restore_config
from ....storage.evaluations import StoredEvaluation
from ....storage.headings import games_of
from ....storage.runs import (
    HASHED,
    LEAGUE_POLICY,
    MANIFEST,
    RIVAL,
    USUAL_ALGORITHM,
    Manifest,
    read_manifest,
)
from ....storage.sweeps import CellFolder, SweepIndex
from ....storage.tournaments import Standings
from ...naming import (
    Named,
    agent_of,
    met_in_training,
    opponent_of,
    partner_of,
    validation_opponent_of,
)
from ..budgets import Budget, budgets_of, was_interrupted
from ..sources import Sources
from .finding import RunFinder, folder_in
from .scenarios import scenario_flags
from .script import NotReproducibleError, Script, assignments
from .sweep_files import finished_results, original_file, write_sweep_file

_USUAL_TITLE = "hullbreach report"


def reproduce(sources: Sources, title: str, targets: Mapping[str, Path]) -> Script:
    """`targets` are the report's own files, by the names of their keywords."""
    planner = _Planner(sources)
    script = planner.script
    made = []
    kinds: list[tuple[Mapping[Path, Any], Callable[[Path, Any], str]]] = [
        (sources.sweeps, planner.sweep),
        (sources.runs, planner.train),
        (sources.tournaments, planner.tournament),
        (sources.evaluations, planner.evaluate),
    ]
    for of_one_kind, make in kinds:
        for path, stored in of_one_kind.items():
            try:
                made.append(make(path, stored))
            except (NotReproducibleError, UsageError) as error:
                script.warn(f"No command makes {path} again, since {error}.")
    if not made:
        script.lines.clear()
        return script
    flags = [] if title == _USUAL_TITLE else [f"--title={title}"]
    for keyword, path in targets.items():
        flags += [f"--{keyword.replace('_', '-')}", script.place(path)]
    script.run("report", *made, *flags)
    return script


class _Planner:
    """Each method that makes a source gives that source's path in the empty folder."""

    def __init__(self, sources: Sources) -> None:
        self.script = Script()
        self._sources = sources
        self._finder = RunFinder(sources)
        self._made: dict[Path, str | None] = {}  # None while its opponents are being made

    def _once(self, path: Path, make: Callable[[], str]) -> str:
        original = path.resolve()
        if original not in self._made:
            self._made[original] = None
            try:
                self._made[original] = make()
            except BaseException:
                del self._made[original]
                raise
        if (local := self._made[original]) is None:
            raise NotReproducibleError(f"{path} was trained against itself")
        return local

    def sweep(self, folder: Path, index: SweepIndex) -> str:
        return self._once(folder, lambda: self._sweep(folder, index))

    def train(self, folder: Path, manifest: Manifest, wanted: Path | None = None) -> str:
        for sweep, index in self._sources.sweeps.items():
            if any(CellFolder.of(sweep, c).run.resolve() == folder.resolve() for c in index.cells):
                self.sweep(sweep, index)
                return self.script.place(folder)
        # A run that is a source keeps the path that it has there, which the page shows.
        wanted = next((p for p in self._sources.runs if p.resolve() == folder.resolve()), wanted)
        return self._once(folder, lambda: self._train(wanted or folder, folder, manifest))

    def _sweep(self, folder: Path, index: SweepIndex) -> str:
        results = finished_results(folder, index)
        runs = [CellFolder.of(folder, cell).run for cell in index.cells]
        manifests = [read_manifest(run) for run in runs if (run / MANIFEST).is_file()]
        met = [validation_opponent_of(manifest) for manifest in manifests]
        for _, result in results:
            met += [*map(agent_of, result.results), opponent_of(result.results[-1])]
        versions = {agent.label: agent.version for agent in met}
        mission = find_mission(index.cells[0].mission)

        def rename(given: str) -> str:
            label = parse_agent(given).label
            # A sweep's labels of runs have spaces for commas.
            agent = Named(label, versions.get(label.replace(",", " ")), None)
            return self._agent(mission, given, agent, near=original_file(index))

        file = write_sweep_file(self.script, index, results, rename)
        local = self.script.place(folder)
        self.script.run("sweep", file, "--out", local)
        if any(CellFolder.of(folder, cell).missing(cell) for cell in index.cells):
            self._warn_of_unfinished(folder)
        for manifest in manifests:
            self._warn_of_drift(folder, manifest)
        for _, result in results:
            self._warn_of_release(result.hullbreach)
        return local

    def _train(self, name: Path, folder: Path, manifest: Manifest) -> str:
        if manifest.network is None:
            raise NotReproducibleError(
                f"{name} was trained by your own algorithm, {manifest.algorithm}"
            )
        mission = find_mission(manifest.mission_id)
        again = self._named_again(mission, folder, manifest)
        flags = _games_of_training(self.script, mission, manifest)
        flags += ["--side", manifest.side, *again, "--seed", str(manifest.seed)]
        if manifest.init:
            start = met_in_training(manifest.init)
            flags += ["--init", self._weights(manifest.init.name, start, folder)]
        if manifest.observation != mission.observer_name(None):
            flags += ["--observation", manifest.observation]
        flags += ["--preset", manifest.preset or "default"]
        hp = {key: value for key, value in manifest.hyperparameters.items() if key != "network"}
        flags += assignments("--hp", hp)
        local = self.script.place(folder, name)
        train = ["train", mission.id, "--out", local]
        first, *later = budgets_of(manifest) or [Budget.of(manifest.steps, manifest.minutes)]
        self.script.run(*train, f"--{first.flag}", first.amount, *flags, *_hardware(manifest))
        for budget in later:
            resume = [f"--{budget.flag}", budget.amount, "--resume", *again]
            self.script.run(*train, *resume, *_hardware(manifest))
        if name in self._sources.runs and not manifest.finished:
            self._warn_of_unfinished(name)
        self._warn_of_drift(name, manifest)
        return local

    def _named_again(self, mission: Mission, folder: Path, manifest: Manifest) -> list[str]:
        """The flags that a resumed run may need too, since they can name code."""
        assert manifest.network
        flags = []
        for flag, players in (("--opponent", manifest.opponents), ("--partner", manifest.partners)):
            for player in players:
                given = None if player.name.startswith("<") else player.name
                flags += [flag, self._agent(mission, given, met_in_training(player), near=folder)]
        flags += ["--hp", f"network={manifest.network.name}"]
        if manifest.network.is_own:
            self._need_code(manifest.network.name)
        if manifest.algorithm != USUAL_ALGORITHM:
            self._need_code(manifest.algorithm)
            flags += ["--algorithm", manifest.algorithm]
        return flags

    def _need_code(self, name: str) -> None:
        if name.startswith("__main__:"):
            raise NotReproducibleError(f"{name} was a class in your own program")
        self.script.warn(f"{name} is your own code, which must be there to import.")

    def _weights(self, given: str, agent: Named, near: Path) -> str:
        if plain_name(given) == "pretrained":
            return given
        return self._run(given, agent.version, near)

    def evaluate(self, file: Path, stored: StoredEvaluation) -> str:
        if stored.missing:
            raise NotReproducibleError("it is unfinished")
        mission = find_mission(stored.mission_id)
        first = stored.results[0]
        flags = []
        in_one_scenario = [r for r in stored.results if r.scenario == first.scenario]
        for result in in_one_scenario:
            if result.partner == first.partner:
                given = _given(result, "given", agent_of(result), stored.command)
                flags += ["--agent", self._agent(mission, given, agent_of(result), near=file)]
        for result in in_one_scenario:
            if result.agent == first.agent and (partner := partner_of(result)):
                flags += ["--partner", self._agent(mission, result.partner_given, partner, file)]
        given = _given(first, "opponent_given", opponent_of(first), stored.command)
        flags += ["--opponent", self._agent(mission, given, opponent_of(first), near=file)]
        flags += ["--side", first.side, "--games", str(first.games)]
        flags += scenario_flags(self.script, list(stored.headings().values()))
        return self._play("evaluate", file, stored, flags)

    def tournament(self, file: Path, stored: Standings) -> str:
        if stored.missing:
            raise NotReproducibleError("it is unfinished")
        mission = find_mission(stored.mission_id)
        entrants = _entrants(stored)
        own_side = entrants[0][1]
        flags = []
        for label, side in entrants:
            rating = next(r for r in stored.ratings if (r.agent, r.side) == (label, side))
            named = Named(label, rating.version, rating.play)
            agent = self._agent(
                mission, _given(rating, "given", named, stored.command), named, file
            )
            flags += ["--agent" if side == own_side else "--opponent", agent]
        flags += ["--side", own_side, "--games", str(stored.games or stored.matrix[0].games)]
        flags += scenario_flags(self.script, [stored])
        return self._play("tournament", file, stored, flags)

    def _play(
        self, command: str, file: Path, stored: StoredEvaluation | Standings, flags: list[str]
    ) -> str:
        local = self.script.place(file)
        self.script.run(command, stored.mission_id, *flags, "--seed", stored.seed, "--out", local)
        self._warn_of_release(stored.hullbreach)
        return local

    def _agent(self, mission: Mission, given: str | None, agent: Named, near: Path) -> str:
        """Make the runs that an agent needs, and give its name in the empty folder."""
        if given is None:
            raise NotReproducibleError(f"{agent.label} was an object in your own program")
        if is_self(given):
            return "self"
        typed, options, _ = parse_agent(given)
        name = typed
        new_options = dict(options)
        for code in imports_of(given):
            self._need_code(code)
        if names_sb3_file(given):
            self.script.warn(f"No command makes the SB3 model of {given}, so copy it there first.")
        elif names_expert(given):
            new_options = self._expert_options(given, agent, near)
        elif name not in imports_of(given) and plain_name(name) not in built_in_agents(mission):
            if agent.version and not agent.version.startswith(HASHED):
                raise NotReproducibleError(f"it keeps only the label of {agent.label}")
            name = self._run(typed, agent.version, near)
        if agent.play == "sampled" and (agent.version or "").startswith(HASHED):
            new_options["greedy"] = False
        if (name, new_options) == (typed, options) and parse_agent(given).label == agent.label:
            return given
        label = agent.label.replace(",", " ") if "=" in agent.label else agent.label
        return ",".join([name, *assignments("", new_options)[1::2], f"label={label}"])

    def _expert_options(self, given: str, agent: Named, near: Path) -> dict[str, Any]:
        options = parse_agent(given).options
        if (policy := policy_in(given)) is None:
            return options
        weights = re.search(rf"{HASHED}\w+", agent.version or "")
        others = {key: value for key, value in options.items() if plain_name(key) != "policy"}
        return {"policy": self._run(policy, weights and weights[0], near)} | others

    def _run(self, name: str, weights: str | None, near: Path) -> str:
        run = self._finder.find(name, weights, near)
        if run is None or run.checkpoint is None:
            known_by = f" with the weights {weights}" if weights else ""
            raise NotReproducibleError(
                f"the run {name}{known_by} was not found. Give it to the report as a source"
            )
        if run.manifest.opponent == LEAGUE_POLICY:
            league = run.folder.resolve().parent
            return f"./{self.train(league, read_manifest(league), folder_in(name).parent)}/{RIVAL}"
        local = self.train(run.folder, run.manifest, folder_in(name))
        typed_folder = os.path.normpath(folder_in(name)) == local
        # A folder that is named like a built-in agent needs its "./".
        folder = re.sub(r"@\d+$", "", name) if typed_folder else f"./{local}"
        if run.manifest.finished and run.checkpoint == run.manifest.checkpoints[-1]:
            return name if typed_folder and _repeats_exactly(run.manifest) else folder
        if run.checkpoint.validation and _repeats_exactly(run.manifest):
            return f"{folder}@{run.checkpoint.steps}"
        self.script.warn(
            f"{name} played as it stood at step {run.checkpoint.steps:,}, which training again "
            "does not save. Its last checkpoint plays instead, so the figures will differ."
        )
        return folder

    def _warn_of_unfinished(self, source: Path) -> None:
        self.script.warn(f"{source} is unfinished, and its command goes on to the end.")

    def _warn_of_drift(self, source: Path, manifest: Manifest) -> None:
        if manifest.minutes is not None or _has_had_minutes(manifest):
            self.script.warn(
                f"{source} trained for a number of minutes, which never gives quite the same "
                "figures again. Only a budget of steps does."
            )
        elif was_interrupted(manifest):
            self.script.warn(
                f"{source} was stopped and resumed. Its command trains without a stop, which "
                "plays other games from there on, so the figures will differ as another seed's do."
            )
        self._warn_of_release(manifest.versions.get("hullbreach", "?"))

    def _warn_of_release(self, release: str) -> None:
        if release != version("hullbreach"):
            self.script.warn(
                f"Some sources are from hullbreach {release}. These commands are for "
                f"{version('hullbreach')}, which may train other policies from the same seeds."
            )


def _games_of_training(script: Script, mission: Mission, manifest: Manifest) -> list[str]:
    """The flags for its scenarios, with their changed and varied settings."""

    def heading(scenario: str, settings: Mapping[str, Any]) -> Manifest:
        config = restore_config(mission, scenario, settings)
        return manifest.model_copy(update=games_of(config, manifest.seed))

    also = [heading(*scenario) for scenario in manifest.also_settings.items()]
    if manifest.mixture is None:
        return scenario_flags(script, [manifest], also)
    own = [heading(scenario.name, scenario.settings) for scenario in manifest.mixture.scenarios]
    return scenario_flags(script, own, also) + assignments("--vary", manifest.mixture.vary)


def _has_had_minutes(manifest: Manifest) -> bool:
    return any(budget.flag == "minutes" for budget in budgets_of(manifest) or [])


def _repeats_exactly(manifest: Manifest) -> bool:
    return not (_has_had_minutes(manifest) or was_interrupted(manifest))


def _hardware(manifest: Manifest) -> list[str]:
    """Both change the order of the sums, and so the weights."""
    flags = []
    for launch in manifest.launches[:1]:
        if launch.threads is not None:
            flags += ["--threads", str(launch.threads)]
        if launch.device not in (None, "cpu"):
            flags += ["--device", str(launch.device)]
    return flags


def _given(entry: BaseModel, field: str, agent: Named, command: str) -> str | None:
    """How an agent was named. The first release kept only its label, and the command."""
    if field in entry.model_fields_set:
        given: str | None = getattr(entry, field)
        return given
    for word in shlex.split(command) if command.startswith("hullbreach ") else []:
        typed = word.removeprefix("--agent=").removeprefix("--opponent=")
        if "label" in typed and parse_agent(typed).label == agent.label:
            return typed
    was_typed = command.startswith("hullbreach ") or agent.version or is_self(agent.label)
    return agent.label if was_typed else None


def _entrants(stored: Standings) -> list[tuple[str, str]]:
    """Each one's label and side, or BOTH, in the order of entry."""
    if stored.entrants:
        return [(e.agent, BOTH if stored.swapped else e.sides[0]) for e in stored.entrants]
    if stored.swapped:
        return list(dict.fromkeys((pair.agent, BOTH) for pair in stored.by_side))
    entrants = [(pair.agent, stored.sides[0]) for pair in stored.by_side]
    entrants += [(pair.opponent, stored.sides[1]) for pair in stored.by_side]
    return list(dict.fromkeys(entrants))
