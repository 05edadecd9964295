"""What a mission tells a person who plays or watches it. The pages show this, and hold no rules."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from .callouts import Callout
from .events import Event
from .recap import Recap
from .records import Records
from .scene import Box, Colour, Shape
from .theme import BLUE, ORANGE


class Decision(NamedTuple):
    """The game is a copy that holds only what the agent's side knows."""

    game: Any
    scenario: Any
    agent: int
    legal: Sequence[int]
    planned: Mapping[int, int]  # the actions of the agents that have chosen in this step
    try_out: Callable[[int, int], Records]  # an action on so many copies, each with its own dice
    hear_out: Callable[[int, int], list[list[Event]]]  # the same, but slower, for the events


class Choice(NamedTuple):
    group: str  # names a row of buttons
    button: str  # empty if it is only on the board
    detail: str = ""
    mark: Sequence[Shape] = ()  # to click on the board
    preview: Sequence[Shape] = ()  # shown while it is pointed at
    colour: Colour | None = None
    label: Callout | None = None  # also to click. The page finds room for it
    preview_notes: Sequence[Callout] = ()


class Offer(NamedTuple):
    prompt: str
    advice: str  # what a newcomer needs to know to answer it
    choices: Mapping[int, Choice]  # for every legal action, in the order to list them
    backdrop: Sequence[Shape] = ()


class Measure(NamedTuple):
    name: str
    value: float
    colour: Colour


def _no_pieces(game: Any, scenario: Any) -> list[Box]:
    return []


def _no_recap(before: Any, scenario: Any, events: Sequence[Event]) -> Recap:
    return Recap(0)


class Guide(NamedTuple):
    colours: tuple[Colour, Colour]  # of the sides
    name_action: Callable[[Any, Any, int, int], str]  # game, scenario, agent and a legal action
    offer: Callable[[Decision], Offer]
    standing: Callable[[Any, Any], list[Measure]]  # game and scenario; nothing in it is secret
    pieces: Callable[[Any, Any], list[Box]] = _no_pieces  # what labels must not cover
    recap: Callable[[Any, Any, Sequence[Event]], Recap] = _no_recap  # from the game before them


def plain_guide(
    actions: Mapping[str, str], explain: Callable[[Any, Any, int, int], str] | None
) -> Guide:
    """For a mission that has none: a button for each legal action."""
    names = list(actions)

    def choice(decision: Decision, action: int) -> Choice:
        detail = actions[names[action]]
        if explain:
            detail = explain(decision.game, decision.scenario, decision.agent, action)
        return Choice("Actions", names[action], detail)

    def offer(decision: Decision) -> Offer:
        return Offer("Choose an action", "", {a: choice(decision, a) for a in decision.legal})

    return Guide(
        colours=(BLUE, ORANGE),
        name_action=lambda game, scenario, agent, action: names[action],
        offer=offer,
        standing=lambda game, scenario: [],
    )


def percent(chance: float) -> str:
    """Only what is certain shows as 0% or 100%."""
    return (
        "<1%" if 0 < chance < 0.005 else ">99%" if 0.995 <= chance < 1 - 1e-9 else f"{chance:.0%}"
    )
