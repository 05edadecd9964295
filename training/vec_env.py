"""A Stable-Baselines3 `VecEnv` on a batch for each side. A slot is one seat of one game."""

import secrets
import time
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from ..agents.copying import copy_agent
from ..agents.loading import make_agent
from ..agents.teams import Member, check_room_for_partner, only_seats, own_seats, with_team_spirit
from ..envs.adapters import spaces
from ..envs.adapters.rendering import RENDER_FPS, Renderer
from ..envs.engine.batch import Batch
from ..envs.engine.games import MAX_BATCH_SIZE, MAX_GAME_ID
from ..envs.engine.pickling import WritableWhenUnpickled
from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent, AgentChoice, View
from ..envs.kit.errors import UsageError, one_of, whole_number
from ..envs.kit.records import Bools, Floats, Ints
from ..envs.making import batch_mission, make_batch
from .selfplay import Pool


class SlotStep(NamedTuple):
    """What a step did, with a value for each slot."""

    rewards: Floats
    terminated: Bools
    truncated: Bools
    won: Bools
    # Totals of the slot's game so far, with this step:
    returns: NDArray[np.float64]
    decisions: Ints
    illegal_actions: Ints


def _deal_slots(batches: Sequence[Batch]) -> list[Ints]:
    """For each batch, the slot of each game and seat.

    The batches' games take turns. SB3 evaluates on the last few slots, and must meet both sides.
    """
    slots = [np.empty((batch.num_games, batch.num_seats), np.int64) for batch in batches]
    dealt = 0
    for game in range(max(map(len, slots))):
        for seats in (own[game] for own in slots if game < len(own)):
            seats[:] = dealt + np.arange(len(seats))
            dealt += len(seats)
    return slots


class MissionVecEnv(WritableWhenUnpickled, VecEnv):
    """Observations are plain features. MaskablePPO asks for the masks; other algorithms do not.

    With `partners`, one for each batch, a slot can only pass while a partner's piece is in it.
    """

    def __init__(
        self,
        batches: Sequence[Batch],
        render_mode: str | None = None,
        first_game: int = 0,
        partners: Sequence[Agent] = (),
    ) -> None:
        self.batches = batches
        self.partners = [Member(partner) for partner in partners]
        self.views: list[View] = []  # as the learner has them
        self._side_views: list[View] = []
        self.game_spec = batches[0].spec
        self.render_mode = render_mode and one_of("render_mode", render_mode, ["rgb_array"])
        self._slots = _deal_slots(batches)
        self._seed: int | None = None
        # For each batch's next reset: its first game, or the game of each row.
        self._first_games: list[int | Ints | None] = [first_game] * len(batches)
        self._started = time.monotonic()
        count = sum(slots.size for slots in self._slots)
        observation_space = spaces.feature_space(self.game_spec.observer.record)
        super().__init__(
            count, observation_space, spaces.action_space(self.game_spec.config.mission)
        )
        cast(dict[str, Any], self.metadata)["render_fps"] = RENDER_FPS
        self._returns = np.zeros(count)
        self._decisions = np.zeros(count, np.int64)
        self._illegal_actions = np.zeros(count, np.int64)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        # SB3 would give slot i the seed + i, and then nearby seeds would share nearly all games.
        self._seed = secrets.randbits(32) if seed is None else whole_number("seed", seed, 0)
        return [self._seed] * self.num_envs

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """One dict names the first of consecutive games. A list names each slot's game."""
        if options is None or isinstance(options, dict):
            self._first_games = [(options or {}).get("game_id")] * len(self.batches)
        elif len(options) != self.num_envs:
            raise UsageError(f"give options for all {self.num_envs} slots, not {len(options)}")
        elif all("game_id" not in own for own in options):
            self._first_games = [None] * len(self.batches)
        else:
            asked = [own.get("game_id") for own in options]
            ids = np.array([whole_number("each game_id", i, 0, MAX_GAME_ID) for i in asked])
            if any((ids[slots] != ids[slots[:, :1]]).any() for slots in self._slots):
                raise UsageError("the slots that are seats of one game need the same game_id")
            self._first_games = [ids[slots[:, 0]] for slots in self._slots]

    def reset(self) -> Floats:
        starts = zip(self.batches, self._first_games, strict=True)
        self._side_views = [self._start(batch, first) for batch, first in starts]
        self.views = [self._for_learner(view) for view in self._side_views]
        self._seed = None
        self.set_options(None)
        self._forget_episodes(np.ones(self.num_envs, np.bool_))
        return self._observations()

    def _start(self, batch: Batch, games: int | Ints | None) -> View:
        if not isinstance(games, np.ndarray):
            return batch.reset(self._seed, games)
        if self._seed is not None:
            batch.reset(self._seed)
        return batch.start_games(games)

    def _for_learner(self, view: View) -> View:
        return only_seats(view, own_seats(view)) if self.partners else view

    def _step_batch(self, number: int, actions: NDArray[Any]) -> View:
        if self.partners:
            view = self._side_views[number]
            own = own_seats(view)
            actions = np.where(own, actions, self.partners[number].act(view, ~own))
        self._side_views[number] = self.batches[number].step(actions)
        return self._for_learner(self._side_views[number])

    def deciding_slots(self) -> Ints:
        """Those with a real choice, in the order of the views' active seats."""
        pairs = zip(self._slots, self.views, strict=True)
        return np.concatenate([slots[view.active] for slots, view in pairs])

    def play(self, actions: NDArray[Any], team_spirit: float = 0.0) -> SlotStep:
        """A step that builds neither observations nor infos. What follows it is in `views`."""
        rewards = np.empty(self.num_envs, np.float32)
        terminated, truncated, won = np.empty((3, self.num_envs), np.bool_)
        for number, (batch, slots) in enumerate(zip(self.batches, self._slots, strict=True)):
            before = self.views[number]
            view = self.views[number] = self._step_batch(number, actions[slots])
            outcomes = np.take_along_axis(view.outcome, before.side, axis=1)
            rewards[slots] = with_team_spirit(view.reward, before, team_spirit)
            terminated[slots] = view.terminated[:, None]
            truncated[slots] = view.truncated[:, None]
            won[slots] = outcomes > 0
            self._decisions[slots] += before.active
            self._illegal_actions[slots] += view.illegal_actions & before.active
            if isinstance(batch.opponent, Pool):
                ended = view.terminated
                batch.opponent.note_results(before.game_id[ended], outcomes[ended, 0].astype(int))
        self._returns += rewards
        totals = self._returns.copy(), self._decisions.copy(), self._illegal_actions.copy()
        self._forget_episodes(terminated | truncated)
        return SlotStep(rewards, terminated, truncated, won, *totals)

    def _forget_episodes(self, slots: Bools) -> None:
        for totals in (self._returns, self._decisions, self._illegal_actions):
            totals[slots] = 0

    def endings(self, step: SlotStep) -> dict[int, dict[str, Any]]:
        """For each slot whose game ended in the step, what SB3 looks for in its info."""
        seconds = time.monotonic() - self._started
        slots = np.flatnonzero(step.terminated | step.truncated)
        columns = step.returns, step.decisions, step.won, step.truncated
        rows = zip(slots.tolist(), *(column[slots].tolist() for column in columns), strict=True)
        return {
            slot: {
                "episode": {"r": total, "l": length, "t": seconds},
                "is_success": won,
                "TimeLimit.truncated": truncated,
            }
            for slot, total, length, won, truncated in rows
        }

    def step_async(self, actions: np.ndarray) -> None:
        self._check_started()
        if np.size(actions) != self.num_envs:
            raise UsageError(f"give {self.num_envs} actions, one a slot, not {np.size(actions)}")
        self._actions = np.ravel(actions)

    def step_wait(self) -> VecEnvStepReturn:
        step = self.play(self._actions)
        infos: list[dict[str, Any]] = [
            {"illegal_actions": count} for count in step.illegal_actions.tolist()
        ]
        for slot, ending in self.endings(step).items():
            infos[slot] |= ending
        for slots, view in zip(self._slots, self.views, strict=True):
            if view.final_observation is not None:
                ended = view.terminated | view.truncated
                finals = view.final_observation[ended].reshape(-1, view.observation.shape[-1])
                for slot, final in zip(slots[ended].ravel().tolist(), finals, strict=True):
                    infos[slot]["terminal_observation"] = final
        return self._observations(), step.rewards, step.terminated | step.truncated, infos

    def _check_started(self) -> None:
        if not self.views:
            raise UsageError("call reset() first")

    def _by_slot(self, arrays: list[NDArray[Any]]) -> NDArray[Any]:
        """A new array of slots, from each batch's array of games and seats."""
        joined = np.empty((self.num_envs, arrays[0].shape[-1]), arrays[0].dtype)
        for slots, array in zip(self._slots, arrays, strict=True):
            joined[slots] = array
        return joined

    def _observations(self) -> Floats:
        return self._by_slot([view.observation for view in self.views])

    def action_masks(self) -> Bools:
        self._check_started()
        return self._by_slot([view.action_mask for view in self.views]).view(np.bool_)

    def get_images(self) -> Sequence[Any]:
        """One for each game, since its slots would all show the same."""
        mission = self.game_spec.config.mission
        renderer = Renderer("rgb_array", mission)
        images = {
            slot: renderer.render(batch.games, row, mission.sides.index(str(batch.spec.side)))
            for batch, slots in zip(self.batches, self._slots, strict=True)
            for row, slot in enumerate(slots[:, 0].tolist())
        }
        return [images[slot] for slot in sorted(images)]

    def close(self) -> None:
        pass

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise UsageError(
            "the slots share their batches, and have no attributes of their own to set"
        )

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"the slots have no method {method_name!r}")
        masks = self.action_masks()
        return list(masks if indices is None else masks[list(self._get_indices(indices))])

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """It does a `Monitor`'s work. Told so, SB3 reports true returns under any wrapper."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]


def partner_in(batch: Batch, partner: AgentChoice, device: str) -> Agent:
    """An object is copied, since it may have memory and may also be the opponent."""
    spec = Spec(batch.spec.config, batch.spec.side)
    check_room_for_partner(spec.config, str(spec.side))
    return make_agent(copy_agent(partner), spec, device)


def _one_for_each(opponent: AgentChoice | None, count: int) -> list[AgentChoice | None]:
    """An opponent for each of several batches: itself and then copies, as it may have memory."""
    return [
        opponent,
        *(None if opponent is None else copy_agent(opponent) for _ in range(1, count)),
    ]


def make_vec_env(
    mission: str,
    num_games: int = 64,
    seed: int | None = None,
    *,
    side: str | None = None,
    opponent: AgentChoice | None = None,
    partner: AgentChoice | None = None,
    observation: str | None = None,
    render_mode: str | None = None,
    **keywords: Any,
) -> MissionVecEnv:
    """For any SB3 algorithm. Further keywords are those of `make_batch`."""
    if not keywords.pop("copy", True):
        raise UsageError("SB3 keeps observations across steps, so copy must stay true")
    keywords.setdefault("final_observation", True)
    found = batch_mission(
        mission, keywords.pop("version", None), opponent, keywords.get("scenario")
    )
    keywords["observation"] = observation
    num_games = whole_number("num_games", num_games, 1, MAX_BATCH_SIZE)
    shares = found.games_by_side(found.pick_side(side), num_games)
    batches = [
        make_batch(found.id, shares[own_side], seed, side=own_side, opponent=rival, **keywords)
        for own_side, rival in zip(shares, _one_for_each(opponent, len(shares)), strict=True)
    ]
    device = keywords.get("device", "cpu")
    partners = [] if partner is None else [partner_in(batch, partner, device) for batch in batches]
    return MissionVecEnv(batches, render_mode, partners=partners)
