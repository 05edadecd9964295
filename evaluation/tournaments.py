"""All against all, on one fixed list of games."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ..agents.copying import copy_agent
from ..agents.loading import identity, make_agent, sides_of
from ..envs.engine.config import Config
from ..envs.engine.opponents import rules_play
from ..envs.engine.options import BatchOptions
from ..envs.engine.spec import Spec
from ..envs.kit.errors import UsageError, one_of, whole_number
from ..envs.kit.mission import BOTH, Mission
from ..envs.registry import find_mission
from ..envs.scenarios.files import ScenarioChoice
from .entrant import Entrant, ForfeitError, Seated
from .lineup import Agents, config_for, labelled
from .match import MAX_GAMES, Match
from .progress import progress_bar
from .replays.recording import MatchRecorder, recording
from .standings import Tournament
from .tabulating import Meeting, tabulate

MAX_ENTRANTS = 64


def tournament(
    mission: str,
    agents: Agents,
    *,
    opponents: Agents | None = None,
    side: str | None = None,
    games: int = 1000,
    seed: int = 0,
    scenario: ScenarioChoice | None = None,
    settings: Mapping[str, Any] | None = None,
    threads: int = 1,
    device: str = "cpu",
    record: str | os.PathLike[str] | None = None,
    record_losses: bool = False,
    record_first: int | None = None,
    progress: bool = False,
    **more_settings: Any,
) -> Tournament:
    """Each pair plays `games`: half as many layouts, once from each side.

    With `side` or `opponents`, or if the sides cannot swap, one side's agents meet the other's.
    """
    found = find_mission(mission)
    entrants, swapped = _enter(found, agents, opponents, side)
    config = config_for(found, scenario, [e.choice for e in entrants], settings, more_settings)
    games, seed = whole_number("games", games, 2, MAX_GAMES), whole_number("seed", seed, 0)
    whole_number("threads", threads, 1)
    for entrant in entrants:
        _check(entrant, config, device)
    first, second = ([e for e in entrants if own in e.sides] for own in found.sides)
    pairs = [(a, b) for a, b in product(first, second) if a is not b]
    options = BatchOptions(found.sides[0], stream="evaluation", threads=threads, device=device)
    meetings = []
    with recording(record, record_losses, record_first) as recorder, progress_bar(progress) as bar:
        task = bar.add_task("Tournament", total=len(pairs), note="")
        for pair in pairs:
            bar.update(task, note=f"{pair[0].label} against {pair[1].label}")
            reel = None
            if recorder and (entrants[0] in pair or not record_losses):
                loser = found.sides[int(entrants[0] is pair[1])]
                reel = recorder.reel(pair[0].label, pair[1].label, loser)
            meetings.append(_meet(config, pair, -(-games // (1 + swapped)), seed, options, reel))
            bar.advance(task)
    return Tournament(tabulate(config, seed, entrants, meetings))


def _enter(
    mission: Mission, agents: Agents, opponents: Agents | None, side: str | None
) -> tuple[list[Entrant], bool]:
    """An agent that swaps sides is one entrant. Otherwise it is one on each side that it plays."""
    named = labelled(agents)
    whole_number("the number of agents", len(named), 1, MAX_ENTRANTS)
    side = None if side is None else one_of("side", side, (*mission.sides, BOTH))
    if opponents is None and side in (None, BOTH):
        able = {label: sides_of(agent, mission) for label, agent in named.items()}
        if (side == BOTH or not mission.automaton) and all(len(s) == 2 for s in able.values()):
            if len(named) < 2:
                raise UsageError("a tournament needs at least two agents")
            return [Entrant(label, agent, mission.sides) for label, agent in named.items()], True
        seated = {s: {k: a for k, a in named.items() if s in able[k]} for s in mission.sides}
    elif side == BOTH:
        raise UsageError("with opponents, --side must name the side of the agents")
    else:
        own = side or mission.sides[0]
        seated = {own: named, mission.other_side(own): labelled(opponents) if opponents else {}}
    entrants = []
    for own in seated:  # so that the first agent named comes first
        default = mission.default_opponent(mission.other_side(own))
        whole_number("the number of agents", len(seated[own]), 0, MAX_ENTRANTS)
        entrants += [Entrant(k, a, (own,)) for k, a in (seated[own] or {default: default}).items()]
    return entrants, False


def _check(entrant: Entrant, config: Config, device: str) -> None:
    """A mistake in an agent's name or options is refused at once. A crash is left to forfeit."""
    for side in entrant.sides:
        try:
            make_agent(entrant.choice, Spec(config.seated, side), device)
        except UsageError:
            raise
        except (Exception, SystemExit):
            continue


def _meet(
    config: Config,
    pair: tuple[Entrant, Entrant],
    games: int,
    seed: int,
    options: BatchOptions,
    reel: MatchRecorder | None,
) -> Meeting:
    first, second = pair
    # One object on both sides may have memory.
    rival = copy_agent(second.choice) if second.choice is first.choice else second.choice
    if rules_play(config, config.mission.sides[1], rival):  # with the same dice as in `evaluate`
        second.identity = identity(None, config.mission)
    else:
        rival = partial(Seated, second, rival, options.device)
    options = replace(options, opponent=rival)
    try:
        agent = partial(Seated, first, first.choice, options.device)
        return Meeting(first, second, Match(config, agent, games, seed, options).play(reel=reel))
    except ForfeitError as forfeit:
        outcome = np.full(games, -1 if forfeit.side == options.side else 1)
        return Meeting(first, second, {"outcome": outcome}, forfeit)
