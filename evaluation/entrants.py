"""Who takes part in a tournament, and on which sides."""

from dataclasses import dataclass, field

from ..agents.loading import sides_of
from ..envs.engine.config import Config
from ..envs.engine.opponents import rules_play
from ..envs.engine.spec import Spec
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, one_of, whole_number
from ..envs.kit.mission import BOTH, Mission
from ..storage.journals import Signature
from .cast import Cast, Role
from .guard import Guard, blaming
from .signatures import sign

MAX_ENTRANTS = 64

Named = dict[str, AgentChoice]


@dataclass(eq=False)
class Entrant:
    """An agent that swaps sides is one entrant. Otherwise it is one on each side that it plays."""

    label: str
    choice: AgentChoice
    sides: tuple[str, ...]
    signature: Signature = field(init=False)
    _roles: dict[str, Role] = field(init=False, default_factory=dict)  # but where the rules play

    @property
    def who(self) -> str:
        return f"the agent {self.label}"

    def prepare(self, config: Config, cast: Cast, several_matches: bool) -> None:
        """A mistake in its name or options is refused at once. A crash is left to forfeit."""
        mission = config.mission
        for side in self.sides:
            # The rules play with the same dice as in `evaluate`, and only as the opponent.
            if side == mission.sides[0] or not rules_play(config, side, self.choice):
                spec = Spec(config.seated, side)
                self._roles[side] = Role(cast, self.choice, spec, several_matches)
        built = [role.first for role in self._roles.values() if role.first is not None]
        by_rules = [None] * (len(self.sides) - len(self._roles))
        self.signature = sign(self.choice, [*built, *by_rules], mission)

    def next_player(self, config: Config, side: str) -> Guard | None:
        """For one match. None if the rules play."""
        if side not in self._roles:
            return None
        with blaming(self.who, side):
            return Guard(self._roles[side].next_agent(), self.who, side, config.seated)


def enter(
    mission: Mission, agents: Named, opponents: Named | None, side: str | None
) -> list[Entrant]:
    whole_number("the number of agents", len(agents), 1, MAX_ENTRANTS)
    side = None if side is None else one_of("side", side, (*mission.sides, BOTH))
    if opponents is not None and side == BOTH:
        raise UsageError("with opponents, --side must name the side of the agents")
    if opponents is not None or side not in (None, BOTH):
        own = side or mission.sides[0]
        return _on_fixed_sides(mission, {own: agents, mission.other_side(own): opponents or {}})
    able = {label: sides_of(agent, mission) for label, agent in agents.items()}
    may_swap = side == BOTH or not mission.automaton
    if may_swap and all(len(sides) == 2 for sides in able.values()):
        if len(agents) < 2:
            raise UsageError("a tournament needs at least two agents")
        return [Entrant(label, agent, mission.sides) for label, agent in agents.items()]
    by_side = {
        own: {label: agent for label, agent in agents.items() if own in able[label]}
        for own in mission.sides
    }
    return _on_fixed_sides(mission, by_side)


def _on_fixed_sides(mission: Mission, by_side: dict[str, Named]) -> list[Entrant]:
    """A side that nobody plays gets the usual opponent."""
    entrants = []
    for side, agents in by_side.items():
        whole_number("the number of agents", len(agents), 0, MAX_ENTRANTS)
        usual = mission.default_opponent(mission.other_side(side))
        for label, agent in (agents or {usual: usual}).items():
            entrants.append(Entrant(label, agent, (side,)))
    return entrants
