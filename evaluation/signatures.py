"""Naming an agent in results, and telling on --resume whether anything has changed."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from ..agents.fingerprints import fingerprint_of
from ..agents.loading import identity
from ..envs.engine.config import Config
from ..envs.engine.view import Agent, AgentChoice
from ..envs.kit.errors import UsageError
from ..envs.kit.identity import identity as settings_identity
from ..envs.kit.mission import Mission
from ..envs.kit.settings import flatten
from ..envs.registry import find_mission
from ..envs.scenarios.files import restore_config
from ..storage.headings import OfGames
from ..storage.journals import Signature
from .guard import unguarded

MISSION = "the mission"  # its key in a request
_ADVICE = "Ask for the same as before, or start again with another --out"


def sign(choice: AgentChoice, built: Sequence[Agent | None], mission: Mission) -> Signature:
    """`built` has the agent for each side, or None where the rules play it.

    Where their versions differ, as those of `search` may, all are named.
    """
    agents = [unguarded(agent) for agent in built]
    identities = [identity(agent, mission) for agent in agents]
    unversioned = [a for a, own in zip(agents, identities, strict=True) if own["version"] is None]
    return Signature(
        given=os.fspath(choice) if isinstance(choice, str | os.PathLike) else None,
        version=_all_of([own["version"] for own in identities]),
        play=_all_of([own["play"] for own in identities]),
        fingerprint=fingerprint_of(unversioned[0]) if unversioned else None,
    )


def _all_of(values: list[str | None]) -> str | None:
    return " / ".join(dict.fromkeys(filter(None, values))) or None


def signature_change(before: Signature, now: Signature) -> str:
    """In words, or empty if there is none. What an older file did not store is not compared."""
    for name, words in (("given", "it"), ("version", "its version"), ("play", "its play")):
        old, new = getattr(before, name), getattr(now, name)
        if old != new and name in before.model_fields_set:
            return f"{words} was {old or 'not named'}, and is now {new or 'not named'}"
    if "fingerprint" in before.model_fields_set and before.fingerprint != now.fingerprint:
        return "its code or its weights have changed"
    return ""


def scenarios_request(configs: Sequence[Config]) -> dict[str, Any]:
    """The part of a request that says which game is played."""
    request: dict[str, Any] = {
        MISSION: configs[0].mission.id,
        "the scenario": [config.scenario for config in configs],
    }
    for config in configs:
        place = f" in {config.scenario}" if len(configs) > 1 else ""
        settings = flatten(settings_identity(config.settings))
        request |= {f"the setting {key}{place}": value for key, value in settings.items()}
    return request


def versioned(name: str, stored_id: str) -> str:
    """A bare name stands for the version that is stored."""
    return find_mission(name, [stored_id]).id


def stored_config(stored: OfGames) -> Config:
    return restore_config(find_mission(stored.mission_id), stored.scenario, stored.settings)


def check_same_request(place: object, before: Mapping[str, Any], now: Mapping[str, Any]) -> None:
    for key in {**before, **now}:
        if before.get(key) != now.get(key):
            old, new = _shown(before.get(key)), _shown(now.get(key))
            raise UsageError(f"cannot resume {place}: {key} was {old}, and is now {new}. {_ADVICE}")


def check_same_agent(place: object, who: str, before: Signature, now: Signature) -> None:
    if change := signature_change(before, now):
        raise UsageError(f"cannot resume {place} with a change to {who}: {change}. {_ADVICE}")


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "not given" if value is None else str(value)
