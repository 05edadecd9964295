"""PettingZoo's, Gymnasium's and Stable-Baselines3's own tests."""

from functools import partial

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as official
from stable_baselines3.common.env_checker import check_env as sb3_check_env

from hullbreach.envs.registry import MISSIONS
from hullbreach.envs.scenarios.files import scenario_files

CASES = [(m.id, {"scenario": name}) for m in MISSIONS for name in scenario_files(m)]
CASES += [(m.id, {"mask": "info", "reward": "shaped"}) for m in MISSIONS]
CASES += [(m.id, dict(m.automaton.hand_over)) for m in MISSIONS if m.automaton]

pytestmark = [
    pytest.mark.filterwarnings("error::UserWarning"),
    # PettingZoo says these of every masked environment that is not on a list of its own.
    pytest.mark.filterwarnings("ignore:Observation is not a NumPy array"),
    pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be"),
]


@pytest.mark.parametrize(("mission", "keywords"), CASES, ids=str)
def test_pettingzoo(mission, keywords):
    aec, parallel = (
        partial(pettingzoo.make, form, f"hullbreach/{mission}", **keywords)
        for form in ("aec", "parallel")
    )
    official.api_test(aec())
    official.parallel_api_test(parallel())
    official.seed_test(aec)
    official.parallel_seed_test(parallel)
    official.state_test(aec(), parallel())


@pytest.mark.parametrize("mission", [mission.id for mission in MISSIONS])
def test_rendering(mission):
    official.render_test(partial(pettingzoo.make, "aec", f"hullbreach/{mission}"))


@pytest.mark.parametrize(
    ("mission", "keywords"), CASES + [(m.id, {"side": m.sides[1]}) for m in MISSIONS], ids=str
)
def test_gymnasium_and_sb3(mission, keywords):
    env = gymnasium.make(f"hullbreach/{mission}", **keywords).unwrapped
    check_env(env)
    sb3_check_env(env)
