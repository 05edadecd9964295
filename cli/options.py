"""The arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

AGENTS = (
    "random, scripted, hijack, search, pretrained, expert, rung,number=N, RUN, RUN@STEP, "
    "sb3,path=FILE or module:name; options follow commas"
)
Mission = Annotated[str, Argument(metavar="MISSION", help="See `hullbreach list`.")]
Scenario = Annotated[str | None, Option(metavar="NAME|FILE", help="A scenario, or a TOML file.")]
Scenarios = Annotated[
    list[str] | None,
    Option("--scenario", metavar="NAME|FILE", help="A scenario, or a TOML file. Repeatable."),
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting. Repeatable.")
]
Side = Annotated[
    str | None, Option(help="A side, or both.  [default: both, unless the rules play one]")
]
Opponent = Annotated[
    str | None, Option(metavar="AGENT", help="Who plays the other side. It can be self.")
]
Partners = Annotated[
    list[str] | None,
    Option(
        "--partner",
        metavar="AGENT",
        help="Plays all of the side's pieces but one. It can be self. Repeatable.",
    ),
]
Observation = Annotated[
    str | None, Option(metavar="NAME", help="What agents see: forecast, entities or board.")
]
Threads = Annotated[
    int | None, Option(help="Threads to use; one for each allowed core by default.")
]
Device = Annotated[str, Option(help="A torch device, such as cpu, cuda or auto.")]
Json = Annotated[bool, Option("--json", help="Print JSON instead of tables.")]
JsonFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="Keep the JSON, for a report, and the games for --resume."),
]
Steps = Annotated[int | None, Option(help="Train for this many decisions in all.")]
Minutes = Annotated[float | None, Option(help="Or for this long in all.  [default: 3]")]
Preset = Annotated[str | None, Option(help="See `hullbreach list MISSION`.")]
Hp = Annotated[
    list[str] | None, Option(metavar="KEY=VALUE", help="Change a hyperparameter. Repeatable.")
]
Resume = Annotated[bool, Option("--resume", help="Go on from the last checkpoint.")]
ResumeGames = Annotated[bool, Option("--resume", help="Go on from the games that --out has kept.")]
Seed = Annotated[int, Option(help="Picks the list of games.")]
TrainingSeed = Annotated[int | None, Option(help="[default: 0]")]
Agents = Annotated[list[str], Option("--agent", metavar="AGENT", help=f"{AGENTS}. Repeatable.")]
Record = Annotated[
    Path | None, Option(metavar="DIR", help="Keep each game in this new folder, for replay.")
]
RecordLosses = Annotated[bool, Option("--record-losses", help="Keep only the lost games.")]
RecordFirst = Annotated[
    int | None, Option(metavar="N", help="Keep only so many of each match, from both sides.")
]
