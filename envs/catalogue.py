"""What there is to play, as plain data. `hullbreach list` and the manual's tables come from it."""

from typing import Any

from .kit.mission import Mission
from .kit.observers import features_of
from .kit.settings import describe, flatten
from .registry import MISSIONS, find_mission, newest_missions
from .scenarios.files import load_config, read_scenario, scenario_files


def list_missions(mission: str | None = None) -> list[dict[str, Any]]:
    """Each mission, or the one named, with its scenarios, settings, features and actions."""
    missions = newest_missions() if mission is None else [find_mission(mission)]
    return [_entry(found) for found in missions]


def _entry(mission: Mission) -> dict[str, Any]:
    return {
        "name": mission.name,
        "id": f"hullbreach/{mission.id}",
        "versions": sorted(other.version for other in MISSIONS if other.name == mission.name),
        "summary": mission.summary,
        "sides": list(mission.sides),
        "scenarios": {
            name: read_scenario(mission, file)[0] for name, file in scenario_files(mission).items()
        },
        "settings": describe(mission.settings),
        "defaults": flatten(load_config(mission, "default", {}).values),
        "observations": {name: observer.size for name, observer in mission.observers.items()},
        "features": dict(mission.observer().features),
        "state": dict(features_of(mission.state_features)) if mission.state_features else {},
        "actions": dict(mission.actions),
    }
