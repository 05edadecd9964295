"""A mission with all of its settings decided."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..kit.errors import UsageError
from ..kit.identity import digest, identity
from ..kit.mission import Mission, Seating
from ..kit.records import Records
from ..kit.settings import Section, check, merge
from ..kit.turn_based import TurnGame, number_agents


@dataclass(frozen=True)
class Config:
    mission: Mission
    scenario: str  # the name or file that it came from
    settings: Section

    @cached_property
    def record(self) -> Records:
        record = self.mission.build(self.settings)
        if not (isinstance(record, np.ndarray) and record.dtype.names and record.shape == (1,)):
            raise UsageError(f"`build` of {self.mission.id} must return new_record(...)")
        if issubclass(self.mission.game, TurnGame):
            number_agents(record, self.seating)
        return record

    @cached_property
    def seating(self) -> Seating:
        return self.mission.seating(self.settings)

    @property
    def values(self) -> dict[str, Any]:
        return self.settings.model_dump(mode="json")

    @property
    def hash(self) -> str:
        """Equal for equal games, whatever the scenario is called."""
        return digest(self.mission.id, identity(self.settings))

    @cached_property
    def seated(self) -> "Config":
        """With agents on both sides."""
        return self.changed(self.mission.automaton.hand_over if self.mission.automaton else {})

    def changed(self, changes: Mapping[str, Any]) -> "Config":
        if not changes:
            return self
        settings = check(self.mission.settings, merge(self.values, changes))
        return Config(self.mission, self.scenario, settings)

    def __deepcopy__(self, memo: object) -> "Config":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Config, (self.mission, self.scenario, self.settings)
