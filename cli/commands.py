"""Each command parses its flags, calls its Python twin and prints the result."""

import json
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .. import evaluation, training
from ..envs import list_missions
from ..envs.scenarios.overrides import parse_assignments
from . import learning, listing, missions, research, sweeping, watching
from .options import (
    Agents,
    Device,
    Json,
    JsonFile,
    Mission,
    Observation,
    Opponent,
    Partners,
    Record,
    RecordFirst,
    RecordLosses,
    ResumeGames,
    Scenario,
    Scenarios,
    Seed,
    Settings,
    Side,
    Threads,
)
from .repeats import NoFlagDropped
from .showing import show

app = typer.Typer(
    cls=NoFlagDropped,
    help="Tabletop missions as multi-agent reinforcement-learning environments.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"hullbreach {version('hullbreach')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command("list")
def list_(
    mission: Annotated[str | None, Argument(metavar="[MISSION]")] = None, as_json: Json = False
) -> None:
    """List the missions, or one's scenarios, settings, features, actions and presets."""
    entries = list_missions(mission)
    if as_json:
        print(json.dumps([listing.with_training(entry) for entry in entries], indent=2))
    elif mission is None:
        print(listing.missions_table(entries))
    else:
        tables = listing.full_tables(mission)
        print("\n\n".join(f"{title.capitalize()}\n\n{table}" for title, table in tables.items()))


@app.command()
def evaluate(
    mission: Mission,
    agents: Agents,
    games: Annotated[int, Option(help="Games for each agent.")] = 1000,
    scenarios: Scenarios = None,
    settings: Settings = None,
    side: Side = None,
    opponent: Opponent = None,
    partners: Partners = None,
    as_json: Json = False,
    out: JsonFile = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write a row for each game.")] = None,
    record: Record = None,
    record_losses: RecordLosses = False,
    record_first: RecordFirst = None,
    resume: ResumeGames = False,
    seed: Seed = 0,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Compare agents, or scenarios, on one fixed list of games."""
    work = partial(
        evaluation.evaluate,
        mission,
        agents,
        games=games,
        seed=seed,
        side=side,
        opponent=opponent,
        partner=partners or None,
        scenario=scenarios or None,
        settings=parse_assignments(settings or []),
        threads=threads,
        device=device,
        out=out,
        csv=csv,
        record=record,
        record_losses=record_losses,
        record_first=record_first,
        resume=resume,
        progress=True,
    )
    show(work, as_json, record)


app.add_typer(learning.app)
app.add_typer(watching.app)
app.add_typer(research.app)
app.add_typer(sweeping.app)
app.add_typer(missions.app)


@app.command()
def bench(
    mission: Annotated[str | None, Argument(metavar="[MISSION]", help="[default: all]")] = None,
    scenario: Scenario = None,
    settings: Settings = None,
    observation: Observation = None,
    games: Annotated[int, Option(help="Games in the batch.")] = 4096,
    seconds: Annotated[float, Option(help="Time for each measurement.")] = 5.0,
    with_training: Annotated[bool, Option("--training/--no-training")] = True,
    as_json: Json = False,
    seed: int = 0,
    threads: Annotated[int, Option(help="Threads to measure with.")] = 1,
    device: Device = "cpu",
) -> None:
    """Measure the speed of each interface, and of training."""
    results = [
        training.bench(
            entry["id"].partition("/")[2],
            scenario=scenario or "default",
            settings=parse_assignments(settings or []),
            observation=observation,
            num_games=games,
            seconds=seconds,
            seed=seed,
            threads=threads,
            device=device,
            training=with_training,
            progress=True,
        )
        for entry in list_missions(mission)
    ]
    if as_json:
        print(json.dumps({"results": results}, indent=2))
    else:
        print("\n\n".join(listing.bench_table(result) for result in results))
