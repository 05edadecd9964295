"""The contract between a mission and everything that plays it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import UsageError, one_of
from .events import Event, Log
from .game import ANY_SIDE
from .guide import Guide, plain_guide
from .observers import EMPTY_OBSERVER, NO_FEATURES, Observer
from .records import Floats, Mask, Records
from .scene import Scene
from .script import Baselines
from .settings import Section

BOTH = "both"  # where a side is asked for: each in half of the games
SPECTATOR = "spectator"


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

    score: Callable[[Any, Any, bool, Floats], None]
    """Write each agent's total reward since the start, with shaping if (shaped).

    Without shaping it is 0 until the game is over.
    """

    resample_hidden: Callable[[Any, Any, int], None]
    """Draw anew, from the game's own fresh streams, all that (side) does not know.

    The result must not depend on the secrets that it replaces.
    """

    fill_state: Callable[[Any, Any, Any], None] | None = None
    """Fill a zeroed `state_features` record with everything, hidden or not, but the dice."""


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


def _report_nothing(games: Records, scenario: Any) -> dict[str, NDArray[Any]]:
    return {"ending": np.full(len(games), "finished")}


_OPTIONAL_PARTS = {
    "draw": "picture",
    "narrate": "narration",
    "state_features": "state",
}


@dataclass(frozen=True, kw_only=True, eq=False)
class Mission:
    name: str
    version: int = 0  # of the spaces and rules; part of the environment's id
    title: str
    summary: str = ""
    sides: tuple[str, str]
    actions: Mapping[str, str]  # each name and meaning, in order; action 0 is "pass"
    rules: Rules
    game: type  # a record class that extends BaseGame
    observers: Mapping[str, Observer]  # the first is the default
    settings: type[Section]
    build: Callable[[Any], Records]  # settings to an array of one scenario record
    seating: Callable[[Any], Seating]  # from the settings

    # Folders of scenario files. Each `default.toml` is laid over those before it, and any other
    # file replaces an earlier one of its name. Without one, `default` is the settings' defaults.
    scenarios: tuple[Path, ...] = ()
    automaton: Automaton | None = None
    state_features: type | None = None  # the record that `rules.fill_state` fills
    # Finished games and the scenario, to columns: "ending" in words, and any numbers.
    # If either side may start, "starter" names the one that did.
    report: Callable[[Records, Any], dict[str, NDArray[Any]]] = _report_nothing
    points: Callable[[Any], int | None] | None = None  # settings, to what their lists cost

    # For people. `describe` and `explain_action` get a game that holds only what the side knows.
    draw: Callable[[Any, Any, int], Scene] | None = None  # game, scenario, side or ANY_SIDE
    narrate: Callable[[Any, Event], str] | None = None  # scenario, event
    describe: Callable[[Any, Any, int], str] | None = None  # game, scenario, agent: the position
    explain_action: Callable[[Any, Any, int, int], str] | None = None  # and a legal action
    reminder: Callable[[Any], dict[str, str]] | None = None  # scenario: the rules, by topic
    guide: Guide | None = None

    baselines: Baselines = field(default_factory=Baselines)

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

    @property
    def guide_or_plain(self) -> Guide:
        return self.guide or plain_guide(self.actions, self.explain_action)

    def observer_name(self, name: str | None) -> str:
        """None means the default."""
        if name is None:
            return next(iter(self.observers))
        return one_of(f"observation of {self.name}", name, (*self.observers, NO_FEATURES))

    def observer(self, name: str | None = None) -> Observer:
        return self.observers.get(self.observer_name(name), EMPTY_OBSERVER)

    def require(self, part: Literal["draw", "narrate", "state_features"]) -> Any:
        """One of the optional parts, for what cannot do without it."""
        if getattr(self, part) is None:
            raise UsageError(
                f"{self.id} has no {_OPTIONAL_PARTS[part]}: its Mission gives no `{part}`"
            )
        return getattr(self, part)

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
        return "scripted" if self.baselines.script else "random"
