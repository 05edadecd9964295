"""The description of a game that an agent is built for."""

from functools import cached_property
from typing import Any

from ..kit.errors import UsageError
from ..kit.observers import Group, Observer, Target
from ..kit.records import record_at
from .config import Config


class Spec:
    def __init__(self, config: Config, side: str | None, observation: str | None = None) -> None:
        self.config = config
        self.mission = config.mission.name
        self.version = config.mission.version
        self.scenario = config.scenario
        self.side = side  # None if the agent plays every seat
        self.observation = config.mission.observer_name(observation)
        self.agent_names = config.seating.names
        self.action_names = config.mission.action_names

    def __repr__(self) -> str:
        shown = ("mission", "version", "scenario", "side", "observation", "agent_names")
        return f"Spec({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spec) and (repr(self), self.settings) == (
            repr(other),
            other.settings,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Spec, (self.config, self.side, self.observation)

    @cached_property
    def observer(self) -> Observer:
        return self.config.mission.observer(self.observation)

    @cached_property
    def settings(self) -> dict[str, Any]:
        return self.config.values

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(self.observer.features)

    @property
    def groups(self) -> dict[str, Group]:
        return dict(self.observer.groups)

    @cached_property
    def action_targets(self) -> tuple[Target | None, ...]:
        """For each action, the group and slot that it points at, or None."""
        targets = self.observer.targets
        return tuple(Target(*targets[a]) if a in targets else None for a in self.action_names)

    @cached_property
    def rules_text(self) -> str:
        """The rules in short, with this scenario's numbers."""
        mission = self.config.mission
        heading = f"{mission.title}. {mission.summary}".strip().removesuffix(".")
        if mission.reminder is None:
            topics = dict(mission.actions)
        else:
            topics = mission.reminder(record_at(self.config.record))
        return "\n\n".join([f"{heading}.", *(f"{name}: {text}" for name, text in topics.items())])

    def unpack(self, observation: Any) -> dict[str, Any]:
        """Each group's part of an array or tensor of observations. Nothing is copied."""
        shape = tuple(getattr(observation, "shape", ()))
        if shape[-1:] != (self.observer.size,):
            raise UsageError(
                f"unpack takes an array whose last axis holds the {self.observer.size:,} features "
                f"of {self.observation!r}, not {type(observation).__name__} of shape {shape}"
            )
        return {name: group.part_of(observation) for name, group in self.observer.groups.items()}

    def with_observation(self, observation: str | None) -> "Spec":
        """The same game under another observer. None changes nothing."""
        return self if observation is None else Spec(self.config, self.side, observation)
