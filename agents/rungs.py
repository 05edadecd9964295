"""The agent `rung`: one of a ladder's frozen players."""

import numpy as np

from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent, View, observation_of
from ..envs.kit.dice import derive, fraction
from ..envs.kit.errors import UsageError, whole_number
from ..envs.kit.records import Ints
from ..storage.ladders import Ladder, Rung, open_ladder
from .loading import make_agent
from .pretrained import run_for_side
from .sampling import sample_actions

_NOISE_STREAM = 1_000_003  # apart from the agents' own draws, which their numbers index


class NoisyAgent:
    """In the share `noise` of its decisions, it takes a random legal action."""

    stateless = True

    def __init__(self, agent: Agent, noise: float, version: str) -> None:
        self._agent = agent
        self._noise = noise
        self.version = version
        self.observation = observation_of(agent)
        self.reads_features = getattr(agent, "reads_features", True)

    def act(self, view: View) -> Ints:
        seeds = derive(view.seed, np.full(len(view.seed), _NOISE_STREAM))
        slips = fraction(seeds[:, None], view.agent) < self._noise
        random_actions = sample_actions(view, view.action_mask[view.active])
        return np.where(slips, random_actions, self._agent.act(view))


def build_rung(
    device: str, spec: Spec, number: int | None = None, ladder: str | None = None
) -> Agent:
    found = open_ladder(spec.config.mission, ladder)
    if number is None:
        raise UsageError(
            f"a rung needs its number, from rung,number=1 to rung,number={found.height}"
        )
    return rung_agent(found, whole_number("number", number, 1, found.height), spec, device)


def rung_agent(ladder: Ladder, number: int, spec: Spec, device: str = "cpu") -> Agent:
    """Numbers start at 1, for the weakest."""
    if spec.side is None:
        raise UsageError("each side has its own rungs, so a rung plays only one side at a time")
    rung = ladder.stored.rungs[spec.side][number - 1]
    player = _player(ladder, rung, spec, device)
    return NoisyAgent(player, rung.noise, f"{ladder.name}, rung {number}")


def _player(ladder: Ladder, rung: Rung, spec: Spec, device: str) -> Agent:
    mission = spec.config.mission
    if rung.player != "policy":
        return make_agent(rung.player_name(mission), spec, device)
    from .neural import load_agent

    return load_agent(run_for_side(ladder.folder, mission, spec.side), device, spec).frozen()
