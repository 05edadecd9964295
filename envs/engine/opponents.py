"""From the name of an opponent to the agent that a batch is given."""

import pkgutil
from dataclasses import replace
from typing import Any

from ..kit.errors import UsageError, one_of, plain_name
from .batch import Batch
from .config import Config
from .games import Games
from .options import BatchOptions
from .spec import Spec
from .view import Agent, AgentChoice


def from_agents(name: str) -> Any:
    """The public interface lets an opponent be named here, although `agents` is built on `envs`."""
    return pkgutil.resolve_name(f"hullbreach.agents.{name}")


def build_agent(agent: AgentChoice, spec: Spec, device: str = "cpu") -> Agent:
    built: Agent = from_agents("loading:make_agent")(agent, spec, device)
    return built


def rules_play(config: Config, side: str, agent: AgentChoice) -> bool:
    """Whether the agent is the one that the rules play themselves on this side."""
    automaton = config.mission.automaton
    return (
        automaton is not None
        and isinstance(agent, str)
        and (side, plain_name(agent)) == (automaton.side, automaton.agent)
        and not config.seating.seats[config.mission.sides.index(side)]
    )


def seat_sides(config: Config, side: str, options: BatchOptions) -> tuple[Config, Agent | None]:
    """The settings for a match, and its opponent unless the rules play that side."""
    mission = config.mission
    other = mission.other_side(side)
    opponent = mission.default_opponent(side) if options.opponent is None else options.opponent
    if rules_play(config, other, opponent):
        return config, None
    return config.seated, build_agent(opponent, Spec(config.seated, other), options.device)


def build_batch(config: Config, num_games: int, seed: int | None, options: BatchOptions) -> Batch:
    sides = config.mission.sides
    side = None if options.side is None else one_of("side", options.side, sides)
    opponent = None
    if side is not None:
        config, opponent = seat_sides(config, side, options)
    elif options.opponent is not None:
        raise UsageError(f"an opponent needs side= as well: {' or '.join(sides)}")
    games = Games.blank(config, num_games, options.threads, options.recording)
    return Batch(games, seed, replace(options, side=side, opponent=None), opponent)
