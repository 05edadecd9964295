"""The random checker on every scenario of every mission."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from hullbreach.envs.registry import MISSIONS
from hullbreach.envs.scenarios.files import load_config, scenario_files
from hullbreach.evaluation.checking.extras import check_official_tests
from hullbreach.evaluation.checking.running import CHECKS
from tests import checker


def cases():
    for mission in MISSIONS:
        oracle = import_module(f"tests.{mission.name}.oracle")
        variants = {name: (name, {}) for name in scenario_files(mission)} | oracle.VARIANTS
        for label, (scenario, changes) in variants.items():
            yield pytest.param(load_config(mission, scenario, changes), id=f"{mission.id}-{label}")


# test_official.py runs the other libraries' tests, with their warnings as errors.
OWN_CHECKS = [check for check in CHECKS.values() if check is not check_official_tests]
every_scenario = pytest.mark.parametrize("config", list(cases()))


@every_scenario
@pytest.mark.parametrize("check", OWN_CHECKS, ids=lambda check: check.__name__)
def test_contract(check, config):
    check(config)


@every_scenario
def test_masks_agree_with_the_rules(config):
    oracle = import_module(f"tests.{config.mission.name}.oracle")
    checker.check_masks(config, oracle.legal_actions, oracle.invariants)


@pytest.mark.parametrize("mission", MISSIONS, ids=lambda mission: mission.id)
def test_a_short_soak_with_bounds_checks(mission):
    command = [sys.executable, "-m", "tests.soak", "--mission", mission.id]
    command += ["--steps", "12000", "--games", "8"]
    root = Path(__file__).parents[1]
    subprocess.run(command, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, cwd=root, check=True)
