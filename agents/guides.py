"""Building `expert` around the policy that the user names."""

import os
from typing import Any

from ..envs.engine.spec import Spec
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, one_of, plain_name
from ..envs.kit.mission import BOTH
from ..storage.runs import Run
from .expert import Expert, Guide
from .loading import make_agent, run_of
from .lookahead import ActorCritic
from .names import parse_agent
from .neural import load_agent
from .pretrained import pretrained_run


def build_expert(
    device: str,
    spec: Spec,
    policy: AgentChoice = "pretrained",
    network: Any = None,
    expects: str | None = None,
    budget: int | None = None,
    horizon: int | None = None,
    actions: int | None = None,
    weight: float | None = None,
) -> Expert:
    """In Python, `policy` may also be any agent with `policy_and_value`."""
    if isinstance(policy, str | os.PathLike | int | float):
        run = _run_named(policy, spec)
        agent: Any = load_agent(run, device, spec, network=network).frozen()
        hp = run.manifest.hyperparameters
        trained_on = hp.get("reward", "shaped"), hp.get("team_spirit", 0.0)
        plays_both = run.manifest.side == BOTH
    else:
        agent = make_agent(policy, spec, device)
        trained_on = "shaped", 0.0
        plays_both = True
    if not isinstance(agent, ActorCritic):
        raise UsageError("expert needs a policy that gives values too, and this one does not")
    usual = (spec.config.mission.baselines.expert or {}).get("expects", "policy")
    expects = one_of("expects", usual if expects is None else expects, ("policy", "script"))
    rival = agent if plays_both and expects == "policy" else _usual_opponent(spec, device)
    return Expert(Guide(agent, rival, *trained_on), spec, budget, horizon, actions, weight)


def _run_named(policy: str | os.PathLike[str] | float, spec: Spec) -> Run:
    """Only a run, since a stored name must never lead to code."""
    mission = spec.config.mission
    name = policy if isinstance(policy, str | os.PathLike) else str(policy)
    if isinstance(name, str) and plain_name(name) == "pretrained":
        return pretrained_run(mission, spec.side)
    run = run_of(name, mission)
    if run is None:
        raise UsageError(
            f"expert's policy must be a run's folder or 'pretrained', and "
            f"{parse_agent(name).name} is neither"
        )
    return run


def _usual_opponent(spec: Spec, device: str) -> Any:
    mission = spec.config.mission
    side = mission.pick_side(spec.side)
    other = None if side == BOTH else mission.other_side(side)
    return make_agent(mission.default_opponent(side), Spec(spec.config.seated, other), device)
