"""One game between a person and an agent."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...agents.loading import identity, label_of, make_agent
from ...envs.engine.config import Config
from ...envs.engine.games import Games
from ...envs.engine.legality import ActionValidator
from ...envs.engine.opponents import seat_sides
from ...envs.engine.options import BatchOptions
from ...envs.engine.spec import Spec
from ...envs.engine.view import Agent, AgentChoice, View, observation_of
from ...envs.kit.errors import UsageError
from ...envs.kit.guide import Decision
from ...evaluation.replays.offering import decision_of
from ...evaluation.replays.playback import Playback
from ...evaluation.replays.recording import Seat, write_up
from ...storage.replays import Player, ending_of
from .display import Recent, describe_board, describe_offer, known_to, picture_of

_STREAM = "evaluation"


class AgentError(Exception):
    """An agent crashed. Its own message is the cause, since it might tell a secret."""


class _UndoPoint(NamedTuple):
    """Just before one of the person's choices."""

    game: Games
    steps: int
    lines: int
    planned: Mapping[int, int]
    recent: Recent


def _ask(agent: Agent, config: Config, view: View) -> list[int]:
    masks = view.action_mask.copy()
    agents = view.agent.copy()
    active = view.active.copy()
    try:
        actions, _ = ActionValidator(config, "replace").check_all(agent.act(view), masks, agents)
    except (Exception, SystemExit) as error:
        raise AgentError from error
    chosen: list[int] = actions[active].tolist()
    return chosen


class HumanGame:
    """A change that fails leaves the game as it was."""

    def __init__(
        self, config: Config, side: str, opponent: AgentChoice, seed: int, game_id: int, device: str
    ) -> None:
        self.side = side
        self.label = label_of(opponent)
        self._game = seed, _STREAM, game_id
        self._seat = partial(seat_sides, config, side, BatchOptions(side, opponent, device=device))
        self.config, self._opponent = self._seat()
        self._own = config.mission.sides.index(side)
        self._opponent_is_new = True
        self.playback = Playback(self.config, *self._game)
        self.log: list[str] = []
        self.planned: Mapping[int, int] = {}
        self.history: list[_UndoPoint] = []
        self._actions: list[list[int]] = []
        self.recent = Recent(known_to(self.playback, self._own))
        self._play_on()

    def waiting(self) -> dict[int, list[int]]:
        """The legal actions of each of the person's agents that has yet to choose."""
        masks = self.playback.masks().items()
        return {a: np.flatnonzero(mask).tolist() for a, mask in masks if a not in self.planned}

    def choose(self, action: int) -> list[dict[str, Any]]:
        """Gives a frame for each step in which something was seen to happen."""
        waiting = self.waiting()
        if not waiting:
            raise UsageError("The game is over.")
        agent = next(iter(waiting))
        if action not in waiting[agent]:
            raise UsageError(f"Action {action} is not legal now.")
        with self._undoable():
            self.planned = {**self.planned, agent: action}
            if len(waiting) > 1:
                return []
            self.recent = Recent(known_to(self.playback, self._own))
            self._step(list(self.planned.values()))
            self.planned = {}
            return self._play_on()

    @contextmanager
    def _undoable(self) -> Iterator[None]:
        snapshot = self.playback.snapshot()
        point = _UndoPoint(snapshot, len(self._actions), len(self.log), self.planned, self.recent)
        self.history.append(point)
        try:
            yield
        except BaseException:
            self.undo()
            raise

    def undo(self) -> None:
        if not self.history:
            raise UsageError("There is nothing to undo.")
        if not getattr(self._opponent, "stateless", False):  # it must forget what did not happen
            _, self._opponent = self._seat()
            self._opponent_is_new = True
        game, steps, lines, self.planned, self.recent = self.history.pop()
        self.playback.restore(game)
        del self._actions[steps:]
        del self.log[lines:]

    def _step(self, actions: list[int]) -> None:
        self.playback.step(actions)
        self._actions.append(actions)

    def _play_on(self) -> list[dict[str, Any]]:
        """A step with no events gets no frame, or their number could tell of hidden choices."""
        playback = self.playback
        frames = []
        while True:
            self.recent = Recent(self.recent.before, (*self.recent.events, *playback.games.events))
            if news := playback.news():
                self.log += news
                picture = picture_of(playback, self._own, self.recent, {})
                frames.append({**describe_board(picture), "lines": len(self.log)})
            if playback.over or playback.mover == self._own:
                return frames
            assert self._opponent  # or the rules would have played its side
            view = playback.view(self._opponent_is_new, observation_of(self._opponent))
            self._opponent_is_new = False
            self._step(_ask(self._opponent, self.config, view))

    def hint(self, adviser: AgentChoice, device: str) -> int:
        if not self.waiting():
            raise UsageError("The game is over.")
        agent = make_agent(adviser, Spec(self.config, self.side), device)
        view = self.playback.view(first=True, observation=observation_of(agent))
        return _ask(agent, self.config, view)[len(self.planned)]

    def replay(self) -> bytes:
        if not self.playback.over:
            raise UsageError("Finish the game first: a replay holds its secrets and its dice.")
        mission = self.config.mission
        rival = Player(agent=self.label, **identity(self._opponent, mission))
        seats = {
            self.side: Seat(Player(agent="person"), None),
            mission.other_side(self.side): Seat(rival, self._opponent),
        }
        ending = ending_of(self.config, self.playback.games.records)
        return write_up(self.config, self._game, seats, self._actions, ending).to_bytes()

    def decision(self) -> Decision | None:
        """Of the first of the agents that are waiting."""
        for agent, legal in self.waiting().items():
            return decision_of(self.playback, agent, legal, self.planned)
        return None

    def describe(self) -> dict[str, Any]:
        playback = self.playback
        decision = self.decision()
        offer = self.config.mission.guide_or_plain.offer(decision) if decision else None
        picture = picture_of(playback, self._own, self.recent, offer.choices if offer else {})
        outcome = playback.games.outcome(np.array([playback.over]))[0, self._own]
        return {
            **describe_board(picture),
            "size": [picture.scene.width, picture.scene.height],
            "log": self.log,
            "offer": decision
            and offer
            and describe_offer(playback, decision, offer, picture.layout),
            "result": ("A draw", "You win", "You lose")[outcome] if playback.over else None,
            "may_undo": bool(self.history),
        }
