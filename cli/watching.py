"""The commands for seeing a game, and for playing one."""

import sys
import webbrowser
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .. import evaluation
from ..agents.loading import mission_for
from ..envs.kit.errors import UsageError
from ..envs.scenarios.overrides import parse_assignments
from ..evaluation.lineup import config_for
from .options import AGENTS, Device, Mission, Scenario, Settings

app = typer.Typer()


@app.command()
def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="A game from --record, or from play.")],
    out: Annotated[
        Path | None, Option(metavar="FILE.html|FILE.gif", help="Draw it instead.")
    ] = None,
    viewpoint: Annotated[
        str, Option(help="Whose view to draw: a side, or spectator.")
    ] = "spectator",
    width: Annotated[int, Option(help="Of a GIF, in pixels.")] = 900,
) -> None:
    """Tell a recorded game, or draw it as a page or an animation."""
    if out is None and (viewpoint, width) != ("spectator", 900):
        raise UsageError("--viewpoint and --width need --out. The story holds no secrets")
    game = evaluation.load_replay(file)
    print(game.write(out, viewpoint, width) if out else game.story())


@app.command()
def play(
    mission: Mission,
    opponent: Annotated[
        str | None, Option(metavar="AGENT", help=f"{AGENTS}.  [default: hijack or scripted]")
    ] = None,
    side: Annotated[str | None, Option(help="Your side in the first game.")] = None,
    hints: Annotated[
        list[str] | None,
        Option("--hint", metavar="AGENT", help="One more agent to ask for hints. Repeatable."),
    ] = None,
    scenario: Scenario = None,
    settings: Settings = None,
    seed: Annotated[int | None, Option(help="Picks the games.  [default: at random]")] = None,
    port: Annotated[int, Option(help="0 takes any that is free.")] = 8642,
    browser: Annotated[bool, Option(help="Open the page, if this runs in a terminal.")] = True,
    device: Device = "cpu",
) -> None:
    """Play against an agent in your browser."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise UsageError("play needs an extra: pip install 'hullbreach[play]'")
    from .play.server import HOST, listen, serve
    from .play.session import Session

    agents = [opponent] if opponent else []
    found = mission_for(mission, [*agents, *(hints or [])], scenario)
    config = config_for(found, scenario, agents, parse_assignments(settings or []), {})
    with listen(port) as listener:
        session = Session(config, side, opponent, hints or [], seed, device)
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        print(f"Play at {address} and stop with Ctrl-C.", flush=True)
        if browser and sys.stdout.isatty():
            webbrowser.open(address)
        serve(session, listener)
