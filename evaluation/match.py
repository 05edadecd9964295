"""One agent playing a fixed list of games to their ends."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..agents.names import is_self
from ..agents.teams import Team, check_room_for_partner, own_pieces, own_seats
from ..envs.engine.autoplay import ScriptedAgent
from ..envs.engine.batch import Batch
from ..envs.engine.config import Config
from ..envs.engine.games import Games
from ..envs.engine.opponents import rules_play
from ..envs.engine.options import BatchOptions
from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent, AgentChoice, observation_of
from ..envs.kit.errors import whole_number
from ..envs.kit.records import record_at
from ..storage.runs import Score
from .cast import Cast
from .columns import Columns, by_side, joined, selected
from .guard import Guard, unguarded
from .replays.recording import MatchRecorder

MAX_GAMES = 10_000_000
_GAMES_AT_ONCE = 2048
_FEATURES_AT_ONCE = 2**24  # 64 MiB a view. A board has tens of thousands of features


@dataclass(frozen=True)
class Leg:
    """The games of a match that the agent plays on one side."""

    config: Config
    side: str
    games: range
    agent: Agent
    opponent: Agent | None  # None if the rules play that side
    partner: Agent | None = None  # None if the agent plays all of its side's pieces

    def guarded(self, agent_name: str, opponent_name: str, partner_name: str = "") -> "Leg":
        """A script is left as it is, since the batch runs it much faster than a guard would."""
        agent = Guard(self.agent, agent_name, self.side, self.config)
        opponent = self.opponent
        if opponent is not None and not isinstance(opponent, ScriptedAgent):
            other_side = self.config.mission.other_side(self.side)
            opponent = Guard(opponent, opponent_name, other_side, self.config)
        partner = self.partner
        if partner is not None:
            partner = Guard(partner, partner_name, self.side, self.config)
        return replace(self, agent=agent, opponent=opponent, partner=partner)

    def batch(self, seed: int, options: BatchOptions, most_games: int = MAX_GAMES) -> Batch:
        """It plays the games in equal rounds, since an agent with memory counts on steady rows."""
        mission = self.config.mission
        players = (p for p in (self.agent, self.opponent, self.partner) if p is not None)
        observations = [options.observation, *map(observation_of, players)]
        features = max(mission.observer(name).size for name in observations)
        features_in_a_game = max(features * max(self.config.seating.seats.values()), 1)
        fitting = min(max(_FEATURES_AT_ONCE // features_in_a_game, 1), _GAMES_AT_ONCE)
        games = min(len(self.games), most_games)
        rows = math.ceil(games / math.ceil(games / fitting))
        options = replace(options, side=self.side, opponent=None, restart=False)
        return Batch(Games.blank(self.config, rows, options.threads), seed, options, self.opponent)


def plan_legs(
    config: Config,
    agent: AgentChoice,
    opponent: AgentChoice,
    side: str,
    games: int,
    cast: Cast,
    partner: AgentChoice | None = None,
) -> list[Leg]:
    """With both sides, the first half of the games are played on the mission's first side."""
    mission = config.mission
    opponent = agent if is_self(opponent) else opponent
    partner = agent if is_self(partner) else partner
    legs: list[Leg] = []
    for own_side, count in mission.games_by_side(side, games).items():
        other_side = mission.other_side(own_side)
        by_rules = rules_play(config, other_side, opponent)
        seated = config if by_rules else config.seated
        player = cast.take(agent, Spec(seated, own_side))
        rival = None if by_rules else cast.take(opponent, Spec(seated, other_side))
        helper = None
        if partner is not None:
            check_room_for_partner(seated, own_side)
            helper = cast.take(partner, Spec(seated, own_side))
        start = legs[-1].games.stop if legs else 0
        legs.append(Leg(seated, own_side, range(start, start + count), player, rival, helper))
    return legs


def play_rounds(
    legs: list[Leg],
    seed: int,
    options: BatchOptions,
    done: int = 0,
    recorder: MatchRecorder | None = None,
) -> Iterator[Columns]:
    """The games after the first `done`, in order. All are finished, so short ones are not favoured.

    Each has its side, id, outcome, illegal actions and the mission's report, and with a partner
    the agent's piece.
    """
    for leg in legs:
        if done >= leg.games.stop:
            continue
        player = leg.agent if leg.partner is None else Team(leg.agent, leg.partner)
        batch = leg.batch(seed, replace(options, observation=observation_of(player)))
        while done < leg.games.stop:
            wanted = min(batch.num_games, leg.games.stop - done)
            played = _play_round(batch, player, done, with_partner=leg.partner is not None)
            columns = selected(played, slice(wanted))
            if recorder:
                players = unguarded(leg.agent), unguarded(leg.opponent), unguarded(leg.partner)
                recorder.keep(batch, wanted, (seed, options.stream), players, leg is legs[-1])
            done += wanted
            yield columns


def _play_round(batch: Batch, agent: Agent, first_game: int, with_partner: bool) -> Columns:
    config = batch.spec.config
    side = str(batch.spec.side)
    outcome = np.zeros(batch.num_games, np.int64)
    illegal = np.zeros(batch.num_games, np.int64)
    partner_illegal = np.zeros(batch.num_games, np.int64)
    finished = np.zeros(batch.num_games, np.bool_)
    view = batch.reset(first_game=first_game)
    while not finished.all():
        own = own_seats(view) if with_partner else np.ones_like(view.active)
        view = batch.step(agent.act(view))
        outcome += view.outcome[:, config.mission.sides.index(side)]
        illegal += (view.illegal_actions & own).sum(axis=1)
        partner_illegal += (view.illegal_actions & ~own).sum(axis=1)
        finished |= view.terminated
    columns = {
        "side": np.full(batch.num_games, side),
        "game_id": view.game_id,
        "outcome": outcome,
        **config.mission.report(batch.games.records, record_at(config.record)),
        "illegal_actions": illegal,
        "opponent_illegal_actions": batch.opponent_illegal_actions.copy(),
    }
    if with_partner:
        columns["partner_illegal_actions"] = partner_illegal
        columns["piece"] = np.array(config.seating.names)[own_pieces(config, side, view.game_id)]
    return columns


class Match:
    """Games 0 to `games` - 1 of a seed, played in one go, as a training's validation does."""

    def __init__(
        self,
        config: Config,
        agent: AgentChoice,
        games: int,
        seed: int,
        options: BatchOptions,
        partner: AgentChoice | None = None,
    ) -> None:
        games = whole_number("games", games, 1, MAX_GAMES)
        side = str(options.side)
        usual = config.mission.default_opponent(side)
        opponent = usual if options.opponent is None else options.opponent
        cast = Cast(options.device)
        self._legs = plan_legs(config, agent, opponent, side, games, cast, partner)
        self._seed = seed
        self._options = options
        self.agent = self._legs[0].agent
        self.opponent = self._legs[0].opponent
        self.partner = self._legs[0].partner

    def play(self) -> Columns:
        return joined(list(play_rounds(self._legs, self._seed, self._options)))


def scores_of(columns: Columns) -> dict[str, Score]:
    outcomes = {side: part["outcome"] for side, part in by_side(columns).items()}
    return {side: Score(games=len(o), wins=int((o > 0).sum())) for side, o in outcomes.items()}
