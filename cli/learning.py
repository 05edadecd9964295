"""The command that trains."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import training
from ..envs.registry import find_mission
from ..envs.scenarios.overrides import parse_assignments
from ..storage.runs import read_manifest
from .options import (
    Device,
    Hp,
    Minutes,
    Mission,
    Observation,
    Preset,
    Resume,
    Scenarios,
    Settings,
    Side,
    Steps,
    Threads,
    TrainingSeed,
)

app = typer.Typer()


@app.command()
def train(
    mission: Mission,
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty folder for the run.")],
    steps: Steps = None,
    minutes: Minutes = None,
    scenarios: Scenarios = None,
    settings: Settings = None,
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=[...]", help="Train on each of these values of a setting. Repeatable."),
    ] = None,
    side: Side = None,
    opponents: Annotated[
        list[str] | None,
        Option("--opponent", metavar="AGENT", help="The other side, or self. Repeatable."),
    ] = None,
    partners: Annotated[
        list[str] | None,
        Option("--partner", metavar="AGENT", help="Plays all pieces but one. Repeatable."),
    ] = None,
    observation: Observation = None,
    init: Annotated[
        str | None, Option(metavar="RUN", help="Start from this run's weights, or pretrained's.")
    ] = None,
    algorithm: Annotated[
        str | None, Option(metavar="MODULE:CLASS", help="Your own subclass of MissionPPO.")
    ] = None,
    preset: Preset = None,
    hp: Hp = None,
    resume: Resume = False,
    seed: TrainingSeed = None,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Train a policy with masked PPO. Ctrl-C saves first."""
    folder = training.train(
        mission,
        out,
        steps=steps,
        minutes=minutes,
        scenario=scenarios or None,
        settings=parse_assignments(settings or []),
        vary=parse_assignments(vary or []),
        side=side,
        opponent=opponents or None,
        partner=partners or None,
        observation=observation,
        init=init,
        algorithm=algorithm,
        preset=preset,
        hp=parse_assignments(hp or []),
        seed=seed,
        threads=threads,
        device=device,
        resume=resume,
        progress=True,
    )
    run = str(folder) if len(folder.parts) > 1 else f"./{folder}"  # `search` would be the planner
    manifest = read_manifest(folder)
    if manifest.network and manifest.network.is_own:
        run += f",network={manifest.network.name}"
    baseline = "scripted" if manifest.scripted_validation else "random"
    compare = ["hullbreach", "evaluate", mission, "--agent", baseline, "--agent", run]
    if manifest.side != find_mission(manifest.mission_id).pick_side(None):
        compare += ["--side", manifest.side]
    compare += [word for partner in partners or [] for word in ("--partner", partner)]
    print(f"Learning curve: {folder / 'learning_curve.png'}", file=sys.stderr)
    print(f"Compare: {shlex.join(compare)}", file=sys.stderr)
