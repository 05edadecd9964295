"""The commands for a mission's author, and for whoever installs one."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from typer import Argument, Option

from .. import evaluation
from ..agents.precompiling import compile_mission
from ..envs.registry import all_missions, find_mission
from ..envs.scenarios.overrides import parse_assignments
from ..storage.headings import is_our_command
from .options import Mission, Settings

app = typer.Typer()


@contextmanager
def _ctrl_c_ends_the_process() -> Iterator[None]:
    """Python's own handler would wait for a compiled rule, which may never return."""
    if not is_our_command():  # a notebook must live on
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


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
    with _ctrl_c_ends_the_process():
        result = evaluation.check_mission(
            mission, scenario=scenario, settings=changes, progress=True
        )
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
