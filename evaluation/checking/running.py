"""Running every check on a mission's scenarios."""

import threading
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...envs.engine.config import Config
from ...envs.kit.errors import UsageError
from ...envs.registry import find_mission
from ...envs.scenarios.files import ScenarioChoice, load_config, mission_named_in, scenario_files
from ..progress import progress_bar
from . import contract, extras, secrecy
from .playing import ContractError

_PATIENCE = 90  # seconds, which is more than compiling takes
CHECKS: dict[str, Callable[[Config], None]] = {
    "plain and compiled rules": contract.check_plain_rules,
    "features, masks and rewards": contract.check_views,
    "results": contract.check_results,
    "secrecy": secrecy.check_secrecy,
    "copies": contract.check_copies,
    "batch sizes": contract.check_batch_sizes,
    "the batch and the PettingZoo forms": contract.check_forms_agree,
    "the script": extras.check_script,
    "words and pictures": extras.check_words_and_pictures,
    "the guide": extras.check_guide,
    "PettingZoo's and Gymnasium's tests": extras.check_official_tests,
}


@dataclass(frozen=True)
class Checkup:
    """`print` says what passed."""

    mission: str
    errors: dict[str, str | None]  # by scenario: its first failure, or None

    @property
    def passed(self) -> bool:
        return not any(self.errors.values())

    def __str__(self) -> str:
        passed = f"passed all {len(CHECKS)} checks"
        return "\n".join(
            f"{self.mission}, scenario {name}: {error or passed}"
            for name, error in self.errors.items()
        )


def check_mission(
    mission: str,
    *,
    scenario: ScenarioChoice | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: bool = False,
) -> Checkup:
    """Play one scenario, or each built-in one, at random, and see that it keeps the contract."""
    found = find_mission(mission, [mission_named_in(scenario)])
    scenarios = list(scenario_files(found)) if scenario is None else [scenario]
    configs = [load_config(found, choice, settings or {}) for choice in scenarios]
    errors = {}
    with progress_bar(progress) as bar:
        task = bar.add_task("Checking", total=len(configs), note="")
        for config in configs:
            bar.update(task, note=config.scenario)
            errors[config.scenario] = _first_failure(config, bar.console.print)
            bar.advance(task)
    return Checkup(found.id, errors)


def _first_failure(config: Config, say: Callable[[str], None]) -> str | None:
    """Later checks count on the earlier ones, without which compiled rules might crash or hang."""
    for name, check in CHECKS.items():
        # Compiled code cannot be interrupted, but it lets other threads run.
        slow = (
            f"The check of {name} has taken {_PATIENCE} seconds. A rule may be in an endless loop."
        )
        reminder = threading.Timer(_PATIENCE, say, [slow])
        reminder.start()
        try:
            check(config)
        except (ContractError, UsageError) as error:
            return f"failed the check of {name}: {error}"
        except Exception as error:
            return f"failed the check of {name}: {_with_place(error, config)}"
        finally:
            reminder.cancel()
    return None


def _with_place(error: Exception, config: Config) -> str:
    """The last line of the mission's own that ran, or else the last of all."""
    frames = traceback.extract_tb(error.__traceback__)
    folder = Path(config.mission.rules.advance.__code__.co_filename).parent
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(folder)]
    frame = (own or frames)[-1]
    place = f"at {frame.filename}, line {frame.lineno}:\n    {frame.line}"
    return f"{type(error).__name__}: {error}, {place}"
