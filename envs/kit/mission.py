"""The contract between a mission and everything that plays it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from .errors import one_of
from .events import Event, Log
from .game import ANY_SIDE
from .guide import Guide
from .records import Floats, Mask, Records, features_of
from .scene import Scene
from .settings import Section

BOTH = "both"  # where a side is asked for: each in half of the games
SPECTATOR = "spectator"
_NEVER_COMPILED = {"narration", "scenario", "scene"}  # files or folders of a mission


class Rules(NamedTuple):
    """A mission's `@rule` functions. Each takes the game record and the scenario record first.

    Agents and sides are numbers. The agents that must decide at one time are all on the side
    `game.mover`. Nothing given to an agent may depend on what its side does not know.
    """

    start: Callable[[Any, Any, Log], None]
    """Set up a zeroed, seeded game and play on until an agent has two or more legal actions."""

    choose: Callable[[Any, Any, int, int], None]
    """Note (agent, action). The agent has a real choice, and the action is legal."""

    advance: Callable[[Any, Any, Log], None]
    """Carry out the noted actions and play on, as `start` does, or to the end of the game."""

    seat: Callable[[Any, Any, int, int], int]
    """The agent in (side or ANY_SIDE, seat). The mover's seats hold all who must decide."""

    legal: Callable[[Any, Any, int, Mask], bool]
    """Mark the agent's legal actions in a zeroed mask, if it has a real choice. Say if it has."""

    observe: Callable[[Any, Any, int, Any], None]
    """Fill a zeroed observation record for the agent."""

    fill_state: Callable[[Any, Any, Any], None]
    """Fill a zeroed state record with everything, hidden or not, but the dice to come."""

    score: Callable[[Any, Any, bool, Floats], None]
    """Write each agent's total reward since the start, with shaping if (shaped).

    Without shaping it is 0 until the game is over.
    """

    resample_hidden: Callable[[Any, Any, int], None]
    """Draw anew, from the game's own fresh streams, all that (side) does not know."""


class Seating(NamedTuple):
    """The agents of one scenario."""

    names: tuple[str, ...]
    sides: tuple[int, ...]  # of each agent
    seats: Mapping[int, int]  # how many each side has, and ANY_SIDE


class Automaton(NamedTuple):
    """A side that the rules play themselves, unless settings hand it to agents."""

    side: str
    agent: str  # the name under which its play is offered as an agent
    pick: Callable[[Any, Any, int], int]  # that play: game, scenario and agent, to an action
    hand_over: Mapping[str, Any]


@dataclass(frozen=True)
class Mission:
    name: str
    version: int  # of the spaces and rules; part of the environment's id
    title: str
    summary: str
    folder: Path  # holds the source and `scenarios/default.toml`
    sides: tuple[str, str]
    automaton: Automaton | None
    actions: Mapping[str, str]  # each name and meaning, in order; action 0 is "pass"
    rules: Rules
    game: type  # record classes: the game extends BaseGame, the other two hold only features
    observation: type
    state_features: type
    settings: type[Section]
    build: Callable[[Any], Records]  # settings to an array of one scenario record
    seating: Callable[[Any], Seating]
    # Finished games and the scenario, to columns: "ending" in words, and any numbers.
    # If either side may start, "starter" names the one that did.
    report: Callable[[Records, Any], dict[str, NDArray[Any]]]
    draw: Callable[[Any, Any, int], Scene]  # game, scenario, and the side that looks or ANY_SIDE
    narrate: Callable[[Any, Event], str]  # scenario, event
    guide: Guide

    @property
    def id(self) -> str:
        return f"{self.name}-v{self.version}"

    @property
    def rules_label(self) -> str:
        """The version of the automaton, as an agent."""
        return f"rules-v{self.version}"

    @cached_property
    def action_names(self) -> tuple[str, ...]:
        return tuple(self.actions)

    @cached_property
    def features(self) -> dict[str, str]:
        """Each feature's name and meaning, in order."""
        return dict(features_of(self.observation))

    @property
    def compiled_sources(self) -> list[Path]:
        return [
            file
            for file in self.folder.rglob("*.py")
            if file.relative_to(self.folder).with_suffix("").parts[0] not in _NEVER_COMPILED
        ]

    def other_side(self, side: str) -> str:
        return self.sides[1 - self.sides.index(side)]

    def pick_side(self, side: str | None) -> str:
        """A side or BOTH. By default, all that the rules do not play themselves."""
        if side is not None:
            return one_of("side", side, (*self.sides, BOTH))
        return self.other_side(self.automaton.side) if self.automaton else BOTH

    def viewpoint_side(self, viewpoint: str | None) -> int:
        """The side whose view is drawn, or ANY_SIDE for the spectator's."""
        name = one_of("viewpoint", viewpoint or SPECTATOR, (*self.sides, SPECTATOR))
        return ANY_SIDE if name == SPECTATOR else self.sides.index(name)

    def games_by_side(self, side: str, games: int) -> dict[str, int]:
        """The number of games on each side that gets any."""
        if side != BOTH:
            return {side: games}
        halves = zip(self.sides, (games - games // 2, games // 2), strict=True)
        return {name: half for name, half in halves if half}

    def default_opponent(self, side: str) -> str:
        """Who plays against a side, or BOTH, when the user names nobody."""
        automaton = self.automaton
        if automaton and side == self.other_side(automaton.side):
            return automaton.agent
        return "scripted"
