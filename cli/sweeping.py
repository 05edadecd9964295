"""The commands that run a sweep: that of a file, or that of a mission's protocol."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .. import training
from ..envs.scenarios.overrides import parse_assignments
from .options import Device, Hp, Mission

app = typer.Typer()
DryRun = Annotated[bool, Option("--dry-run", help="Only list the cells.")]
Workers = Annotated[int | None, Option(help="Cells at once.  [default: a core each]")]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run the cells on this Dask scheduler.")
]


@app.command()
def sweep(
    file: Annotated[Path, Argument(metavar="FILE", help="A TOML file of choices to cross.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The sweep's folder.  [default: runs/FILE]")
    ] = None,
    dry_run: DryRun = False,
    workers: Workers = None,
    cluster: Cluster = None,
    device: Device = "cpu",
) -> None:
    """Train and evaluate each cell of a grid. A rerun does what is missing."""
    result = training.sweep(
        file, out, workers=workers, cluster=cluster, device=device, dry_run=dry_run, progress=True
    )
    _conclude(result, dry_run)


@app.command()
def protocol(
    mission: Mission,
    trainer: Annotated[
        str, Option("--trainer", metavar="TRAINER", help="Your own module:function, or ppo.")
    ],
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The sweep's folder.  [default: runs/MISSION-TRAINER]"),
    ] = None,
    hp: Hp = None,
    observation: Annotated[
        str | None, Option(metavar="NAME", help="Only this one of the protocol's observers.")
    ] = None,
    small: Annotated[bool, Option("--small", help="A short trial, which cannot be cited.")] = False,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="The protocol.  [default: the newest]")
    ] = None,
    print_file: Annotated[bool, Option("--print", help="Only print its sweep file.")] = False,
    dry_run: DryRun = False,
    workers: Workers = None,
    cluster: Cluster = None,
    device: Device = "cpu",
) -> None:
    """Run the standard benchmark on a training method. Its report shows the baselines too."""
    changes = parse_assignments(hp or [])
    if print_file:
        text = training.protocol_file(
            mission, trainer, hp=changes, observation=observation, small=small, name=name
        )
        print(text, end="")
        return
    result = training.protocol(
        mission,
        trainer,
        out,
        hp=changes,
        observation=observation,
        small=small,
        name=name,
        workers=workers,
        cluster=cluster,
        device=device,
        dry_run=dry_run,
        progress=True,
    )
    _conclude(result, dry_run)


def _conclude(result: "training.Sweep", dry_run: bool) -> None:
    print(result)
    if dry_run:
        return
    print(f"Report: {shlex.join(['hullbreach', 'report', str(result.folder)])}", file=sys.stderr)
    if not result.complete:
        print(f"Each cell's output is in {result.folder / 'cells/CELL/log.txt'}", file=sys.stderr)
        raise typer.Exit(1)
