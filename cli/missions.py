"""The commands for a mission's author, and for whoever installs one."""

from typing import Annotated

import typer
from typer import Argument, Option

from .. import evaluation
from ..agents.precompiling import compile_mission
from ..envs.registry import all_missions, find_mission
from ..envs.scenarios.overrides import parse_assignments
from .options import Mission, Settings

app = typer.Typer()


@app.command()
def check(
    mission: Mission,
    scenario: Annotated[
        str | None, Option(metavar="NAME|FILE", help="[default: each built-in one]")
    ] = None,
    settings: Settings = None,
) -> None:
    """Play a mission at random, and see that it keeps the engine's contract."""
    changes = parse_assignments(settings or [])
    result = evaluation.check_mission(mission, scenario=scenario, settings=changes, progress=True)
    print(result)
    if not result.passed:
        raise typer.Exit(1)


@app.command("compile")
def compile_(
    mission: Annotated[
        str | None, Argument(metavar="[MISSION]", help="[default: every version of all]")
    ] = None,
) -> None:
    """Compile all of a mission's kernels now, as for an image or a cluster."""
    for found in list(all_missions()) if mission is None else [find_mission(mission)]:
        compile_mission(found)
        print(f"{found.id} is compiled.")
