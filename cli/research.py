"""The commands for experiments. Each calls its Python twin and prints the result."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .. import evaluation, training
from ..envs.scenarios.overrides import parse_assignments
from .options import (
    AGENTS,
    Agents,
    Device,
    Hp,
    Json,
    JsonFile,
    Minutes,
    Mission,
    Observation,
    Opponent,
    Preset,
    Record,
    RecordFirst,
    RecordLosses,
    Resume,
    ResumeGames,
    Scenario,
    Seed,
    Settings,
    Side,
    Steps,
    Threads,
    TrainingSeed,
)
from .showing import show

app = typer.Typer()
Agent = Annotated[str, Option("--agent", metavar="AGENT", help=f"{AGENTS}.")]
Folder = Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")]


@app.command()
def rate(
    mission: Mission,
    agent: Agent,
    side: Side = None,
    games: Annotated[int, Option(help="Games against each rung.")] = 400,
    ladder: Annotated[str | None, Option(metavar="NAME", help="[default: the newest]")] = None,
    as_json: Json = False,
    seed: Seed = 0,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Give an agent's Elo rating on the mission's frozen ladder."""
    work = partial(
        evaluation.rate,
        mission,
        agent,
        side=side,
        games=games,
        seed=seed,
        ladder=ladder,
        threads=threads,
        device=device,
        progress=True,
    )
    show(work, as_json)


@app.command()
def tournament(
    mission: Mission,
    agents: Agents,
    opponents: Annotated[
        list[str] | None,
        Option("--opponent", metavar="AGENT", help="Plays only the other side. Repeatable."),
    ] = None,
    side: Annotated[str | None, Option(help="The agents play only this side.")] = None,
    games: Annotated[int, Option(help="Games for each pair.")] = 1000,
    scenario: Scenario = None,
    settings: Settings = None,
    as_json: Json = False,
    out: JsonFile = None,
    record: Record = None,
    record_losses: RecordLosses = False,
    record_first: RecordFirst = None,
    resume: ResumeGames = False,
    seed: Seed = 0,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Play all against all, and rate the agents."""
    work = partial(
        evaluation.tournament,
        mission,
        agents,
        opponents=opponents or None,
        side=side,
        games=games,
        seed=seed,
        scenario=scenario,
        settings=parse_assignments(settings or []),
        threads=threads,
        device=device,
        out=out,
        record=record,
        record_losses=record_losses,
        record_first=record_first,
        resume=resume,
        progress=True,
    )
    show(work, as_json, record)


@app.command()
def exploit(
    mission: Mission,
    agent: Agent,
    out: Folder,
    steps: Steps = None,
    minutes: Minutes = None,
    side: Annotated[str | None, Option(help="The side of the frozen agent, or both.")] = None,
    games: Annotated[int, Option(help="Fresh games to test the response on.")] = 2000,
    scenario: Scenario = None,
    settings: Settings = None,
    observation: Observation = None,
    preset: Preset = None,
    hp: Hp = None,
    resume: Resume = False,
    as_json: Json = False,
    seed: TrainingSeed = None,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Train a best response to a frozen agent, and see how far it gets."""
    result = training.exploit(
        mission,
        agent,
        out,
        side=side,
        games=games,
        seed=seed,
        scenario=scenario,
        settings=parse_assignments(settings or []),
        threads=threads,
        device=device,
        progress=True,
        steps=steps,
        minutes=minutes,
        observation=observation,
        preset=preset,
        hp=parse_assignments(hp or []),
        resume=resume,
    )
    print(result.to_json() if as_json else result)


@app.command()
def report(
    sources: Annotated[
        list[Path],
        Argument(metavar="PATH...", help="Runs, sweeps, and JSON of tournaments or evaluations."),
    ],
    out: Annotated[Path, Option(metavar="FILE", help="The page.")] = Path("report.html"),
    title: str = "hullbreach report",
    figures: Annotated[
        Path | None, Option(metavar="DIR", help="Also write the figures, as PNG, SVG and PDF.")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Also write every win rate.")] = None,
    marl_eval: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the curves as marl-eval's JSON.")
    ] = None,
) -> None:
    """Write one self-contained HTML page of results."""
    print(
        evaluation.report(sources, out, title=title, figures=figures, csv=csv, marl_eval=marl_eval)
    )


@app.command()
def dataset(
    mission: Mission,
    agent: Agent,
    out: Folder,
    games: Annotated[int, Option(help="Games in all.")] = 1000,
    shard_games: Annotated[int, Option(help="Games in each file.")] = 250,
    reward: Annotated[str, Option(help="outcome or shaped.")] = "outcome",
    observation: Annotated[
        str | None, Option(metavar="NAME", help="The one to store.  [default: the agent's own]")
    ] = None,
    scenario: Scenario = None,
    settings: Settings = None,
    side: Side = None,
    opponent: Opponent = None,
    resume: ResumeGames = False,
    seed: Seed = 0,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Write an agent's games as arrays, for imitation and offline learning."""
    work = partial(
        evaluation.write_dataset,
        mission,
        agent,
        out,
        games=games,
        shard_games=shard_games,
        seed=seed,
        side=side,
        opponent=opponent,
        reward=reward,
        observation=observation,
        resume=resume,
        scenario=scenario,
        settings=parse_assignments(settings or []),
        threads=threads,
        device=device,
        progress=True,
    )
    show(work)
