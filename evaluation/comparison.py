"""Letting each agent play the same games in each scenario."""

import json
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from ..agents.loading import label_of, mission_for
from ..agents.names import is_self
from ..envs.engine.config import Config
from ..envs.engine.options import BatchOptions
from ..envs.engine.threads import thread_count
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, whole_number
from ..envs.scenarios.files import ScenarioChoice
from ..storage.evaluations import StoredEvaluation, team_label
from ..storage.journals import Signature
from .cast import Cast
from .entries import Entry, Partner
from .gamelog import GameLog
from .guard import AgentError
from .keeping import Fixture, Keeper
from .lineup import Agents, configs_for, labelled, listed_scenarios
from .match import MAX_GAMES, Leg, plan_legs, play_rounds
from .outputs import Outputs, PathLike
from .progress import progress_bar
from .replays.recording import recorder_for
from .results import Evaluation, check_csv_target
from .signatures import check_same_agent, check_same_request, scenarios_request, sign, stored_config


class _Players(NamedTuple):
    agents: Mapping[str, AgentChoice]  # by label
    partners: Mapping[str, AgentChoice]  # empty if each agent plays its whole side
    opponent: AgentChoice


class _Names(NamedTuple):
    """What errors call the players of a match."""

    agent: str
    opponent: str
    partner: str


def evaluate(
    mission: str,
    agents: Agents,
    *,
    games: int = 1000,
    seed: int = 0,
    side: str | None = None,
    opponent: AgentChoice | None = None,
    partner: Agents | None = None,
    scenario: ScenarioChoice | Sequence[ScenarioChoice] | None = None,
    settings: Mapping[str, Any] | None = None,
    threads: int | None = None,
    device: str = "cpu",
    out: PathLike | None = None,
    csv: PathLike | None = None,
    record: PathLike | None = None,
    record_losses: bool = False,
    record_first: int | None = None,
    resume: bool = False,
    progress: bool = False,
    **more_settings: Any,
) -> Evaluation:
    """Let each agent play the same games. A mapping gives the agents their labels.

    With a `partner`, or each of several, an agent takes one of its side's pieces, in turn, and the
    partner takes the rest.

    Without a `scenario`, trained runs bring the one that they trained on. `settings` and any
    further keywords override the settings of every scenario. With `out`, finished games are kept
    beside that file, and `resume` goes on from them.
    """
    outputs = Outputs.of(out, csv, recorder_for(record, record_losses, record_first), resume)
    if outputs.out:
        Evaluation.check_target(outputs.out)
    if outputs.csv:
        check_csv_target(outputs.csv)
    named = labelled(agents)
    partners = {} if partner is None else labelled(partner, "partner")
    own_side = [*named.values(), *partners.values()]
    scenarios = listed_scenarios(scenario)
    earlier = outputs.earlier_result(StoredEvaluation)
    mission = outputs.mission_to_resume(mission, earlier)
    found = mission_for(mission, [*own_side, opponent], *scenarios)
    side = found.pick_side(side)
    opponent = found.default_opponent(side) if opponent is None else opponent
    configs = configs_for(found, scenarios, [*own_side, opponent], settings, more_settings)
    games = whole_number("games", games, 1, MAX_GAMES)
    seed = whole_number("seed", seed, 0)
    threads = thread_count(threads)

    # All agents are built before any plays, so that a mistake in the last is reported at once.
    legs = _enter(configs, _Players(named, partners, opponent), side, games, Cast(device))
    entries = list(legs)
    request = _request(configs, seed, side, games, list(named), list(partners), label_of(opponent))
    if earlier and outputs.resume and not outputs.has_journal:
        return _already_finished(outputs, earlier, request, entries)

    def write(result: Evaluation) -> None:
        if outputs.csv:
            result.write_csv(outputs.csv)
        if outputs.out:
            result.write_json(outputs.out)

    fixtures = [Fixture(_players_of(entry), entry.games) for entry in entries]
    keeper = Keeper(outputs, request, fixtures, lambda: Evaluation.of(entries, seed), bool(earlier))
    options = BatchOptions(stream="evaluation", threads=threads, device=device)
    return keeper.carry_out(lambda: _play(legs, seed, options, keeper, progress), write)


def _enter(
    configs: Sequence[Config], players: _Players, side: str, games: int, cast: Cast
) -> dict[Entry, list[Leg]]:
    entries = {}
    opponent = players.opponent
    partners: list[tuple[str, AgentChoice | None]] = [*players.partners.items()] or [("", None)]
    for config, (label, agent), (partner_label, partner) in product(
        configs, players.agents.items(), partners
    ):
        legs = plan_legs(config, agent, opponent, side, games, cast, partner)
        entry = Entry(
            config=config,
            side=side,
            agent=label,
            signature=sign(agent, [leg.agent for leg in legs], config.mission),
            opponent=label_of(opponent),
            opponent_signature=sign(opponent, [leg.opponent for leg in legs], config.mission),
            games=GameLog(games),
        )
        if partner is not None:
            signature = sign(partner, [leg.partner for leg in legs], config.mission)
            entry.partner = Partner(partner_label, signature)
        entries[entry] = [leg.guarded(*_names_of(entry)) for leg in legs]
    return entries


def _names_of(entry: Entry) -> _Names:
    """A copy of the agent goes by the agent's name."""
    agent = f"the agent {entry.agent}"
    plays_itself = is_self(entry.opponent_signature.given)
    opponent = agent if plays_itself else f"the opponent {entry.opponent}"
    if entry.partner is None or is_self(entry.partner.signature.given):
        return _Names(agent, opponent, agent)
    return _Names(agent, opponent, f"the partner {entry.partner.label}")


def _players_of(entry: Entry) -> dict[str, Signature]:
    names = _names_of(entry)
    players = {names.opponent: entry.opponent_signature}
    if entry.partner:
        players[names.partner] = entry.partner.signature
    return players | {names.agent: entry.signature}


def _request(
    configs: Sequence[Config],
    seed: int,
    side: str,
    games: int,
    agents: list[str],
    partners: list[str],
    opponent: str,
) -> dict[str, Any]:
    request = scenarios_request(configs) | {
        "--seed": seed,
        "--side": side,
        "--games": games,
        "the list of agents": agents,
        "--opponent": opponent,
    }
    return request | {"the list of partners": partners} if partners else request


def _play(
    legs: Mapping[Entry, list[Leg]],
    seed: int,
    options: BatchOptions,
    keeper: Keeper[Evaluation],
    progress: bool,
) -> None:
    """An agent that fails stops only its own match. The error is raised after all the others."""
    several = len({entry.config.scenario for entry in legs}) > 1
    failures: list[AgentError] = []
    with progress_bar(progress) as bar:
        for entry, own_legs in legs.items():
            games = entry.games
            scenario = entry.config.scenario if several else ""
            partner = entry.partner_label
            task = bar.add_task(
                team_label(entry.agent, partner),
                total=games.wanted,
                completed=games.done,
                note=scenario,
            )
            recorder = None
            if keeper.recorder:
                recorder = keeper.recorder.for_match(
                    entry.agent, entry.opponent, games.done, scenario=scenario, partner=partner
                )
            try:
                for columns in play_rounds(own_legs, seed, options, games.done, recorder):
                    keeper.add(games, columns)
                    bar.update(task, completed=games.done)
            except AgentError as error:
                entry.error = str(error)
                failures.append(error)
                keeper.note_failure(error.who)
    if failures:
        first_of_each = {error.who: str(error) for error in reversed(failures)}
        raise UsageError("; ".join(reversed(first_of_each.values()))) from failures[0].__cause__


def _already_finished(
    outputs: Outputs, stored: StoredEvaluation, request: Mapping[str, Any], entries: list[Entry]
) -> Evaluation:
    assert outputs.out
    first = stored.results[0]
    configs = [stored_config(heading) for heading in stored.headings().values()]
    agents = list(dict.fromkeys(result.agent for result in stored.results))
    partners = list(dict.fromkeys(r.partner for r in stored.results if r.partner is not None))
    before = _request(
        configs, stored.seed, first.side, first.games, agents, partners, first.opponent
    )
    check_same_request(outputs.out, before, request)
    for result, entry in zip(stored.results, entries, strict=False):
        agent, opponent, partner = _names_of(entry)
        check_same_agent(outputs.out, agent, Signature.of(result), entry.signature)
        rival = Signature.of(result, "opponent_")
        check_same_agent(outputs.out, opponent, rival, entry.opponent_signature)
        if entry.partner:
            stored_partner = Signature.of(result, "partner_")
            check_same_agent(outputs.out, partner, stored_partner, entry.partner.signature)
    evaluation = Evaluation(json.loads(outputs.out.read_bytes()))
    if outputs.csv and not outputs.csv.exists():
        evaluation.write_csv(outputs.csv)  # it says why it cannot
    return evaluation
