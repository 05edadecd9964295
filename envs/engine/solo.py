"""One game at a time. Python costs more than the rules here, so every call is prepared once."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ..kit.game import ANY_SIDE, Task
from ..kit.observers import EMPTY_OBSERVER, Observer
from ..kit.records import Floats, Ints, Mask
from .engine import observer_dtype
from .games import Games
from .history import Choices
from .pickling import WritableWhenUnpickled
from .spec import Spec
from .stepping import PLAY, SCORE, START, StepOptions, new_state, new_step


class ObservationBuffers(NamedTuple):
    """`fill()` writes a row for each of `agents`. Memoryviews index faster than arrays."""

    fill: Callable[[], None]
    agents: memoryview
    rows: list[tuple[Floats, Mask]]  # features and mask
    masks: list[memoryview]
    active: memoryview


def _buffers(games: Games, observer: Observer, agents: Ints, seat: bool) -> ObservationBuffers:
    """With `seat`, the agents are those in the game's seats at the time."""
    engine = games.engine
    features, masks, active = games.empty_observations(agents.shape, observer)
    scenario = games.config.record
    who = scenario, games.records, games.rows, agents
    fill_seats = partial(engine.seat, scenario, ANY_SIDE, games.records, agents)
    fill_masks = partial(engine.fill_masks, *who, masks, active)
    records = features.view(observer_dtype(observer))
    observe = partial(engine.observe(observer), *who, features, records)

    def fill() -> None:
        if seat:
            fill_seats()
        observe()
        fill_masks()

    fill()
    return ObservationBuffers(
        fill=fill,
        agents=agents[0].data,
        rows=list(zip(features[0], masks[0], strict=True)),
        masks=[mask.data for mask in masks[0]],
        active=active[0].data,
    )


class SoloGame(WritableWhenUnpickled):
    """A batch of one, with a seat for every agent. The buffers need a game that has begun."""

    _PREPARED = ("everyone", "seats", "one", "_call", "_choices", "_results")

    def __init__(self, spec: Spec, shaped: bool, recording: bool) -> None:
        self.spec = spec
        self.games = Games.blank(spec.config, 1, recording=recording)
        self.options = StepOptions(0, ANY_SIDE, shaped, 0, False, 1)
        agents = len(spec.agent_names)
        self._state = new_state(1, agents, agents, 0)
        self._step = new_step(self._state, np.ones(1, np.bool_), np.zeros((1, agents), np.int64))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in self._PREPARED}

    @cached_property
    def everyone(self) -> ObservationBuffers:
        agents = np.arange(len(self.spec.agent_names))[None]
        return _buffers(self.games, self.spec.observer, agents, seat=False)

    @cached_property
    def seats(self) -> ObservationBuffers:
        return _buffers(self.games, self.spec.observer, self.games.seat(ANY_SIDE), seat=True)

    @cached_property
    def one(self) -> ObservationBuffers:
        return _buffers(self.games, self.spec.observer, np.zeros((1, 1), np.int64), seat=False)

    @cached_property
    def _call(self) -> tuple[Any, ...]:
        """The buffers observe, so the loop does not."""
        unused = self.games.empty_observations((1, 0), EMPTY_OBSERVER)
        return self.games.stepping_call(EMPTY_OBSERVER, self._state, self._step, unused)

    @cached_property
    def _choices(self) -> tuple[memoryview, memoryview]:
        return self._state.deciders[0].data, self._step.chosen[0].data

    @cached_property
    def _results(self) -> tuple[memoryview, memoryview, memoryview]:
        return self._step.reward[0].data, self._step.terminated.data, self._step.truncated.data

    @property
    def outcome(self) -> list[int]:
        """For each side: 1 won, -1 lost, else 0."""
        outcome: list[int] = self._step.outcome[0].tolist()
        return outcome

    def begin(self, key: int, game_id: int) -> None:
        step = self._step
        self.options = self.options._replace(key=key)
        self._state.next_id[0] = game_id
        step.first[0] = True
        self._run(START)
        step.tasks[0] = Task.STEP
        step.outcome[0] = 0

    def step(self, choices: Choices) -> tuple[list[float], bool, bool]:
        """Gives each agent's reward, and whether the game was terminated or truncated."""
        deciders, actions = self._choices
        for agent, action in choices.items():
            deciders[agent] = agent
            actions[agent] = action
        self._run(PLAY | SCORE)
        for agent in choices:
            deciders[agent] = -1
        rewards, terminated, truncated = self._results
        return rewards.tolist(), bool(terminated[0]), bool(truncated[0])  # type: ignore[return-value]

    def resume_at(self, games: Games) -> None:
        """Go on from another copy of the game."""
        for name in self._PREPARED:
            vars(self).pop(name, None)
        games.keep_events(self.games.recording)
        self.games = games
        self._state.paid[:] = games.total_reward(self.options.shaped)

    def _run(self, stages: int) -> None:
        games = self.games
        history = games.history
        if games.make_room(len(self.spec.agent_names)) is not history:
            vars(self).pop("_call", None)
        loop, block, rows = self._call
        games.events = []
        loop(games.config.record, games.log, self.options, stages, block, *rows)
        games.note_change()
