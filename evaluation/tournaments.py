"""All against all, on one fixed list of games."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from ..agents.loading import mission_for
from ..envs.engine.config import Config
from ..envs.engine.options import BatchOptions
from ..envs.engine.threads import thread_count
from ..envs.kit.errors import UsageError, whole_number
from ..envs.scenarios.files import ScenarioChoice
from ..storage.journals import Signature
from ..storage.tournaments import ListedEntrant, Standings
from .advantage import stand_in
from .cast import Cast
from .entrants import Entrant, enter
from .gamelog import GameLog
from .keeping import Fixture, Keeper
from .lineup import Agents, config_for, labelled
from .match import MAX_GAMES
from .meetings import Meeting
from .outputs import Outputs, PathLike
from .progress import progress_bar
from .replays.recording import MatchRecorder, Recorder, recorder_for
from .signatures import check_same_agent, check_same_request, scenarios_request, stored_config
from .standings import Tournament
from .tabulating import Schedule, listed, tabulate

MAX_GAMES_IN_ALL = 200_000_000  # the ratings need every outcome in memory


def tournament(
    mission: str,
    agents: Agents,
    *,
    opponents: Agents | None = None,
    side: str | None = None,
    games: int = 1000,
    seed: int = 0,
    scenario: ScenarioChoice | None = None,
    settings: Mapping[str, Any] | None = None,
    threads: int | None = None,
    device: str = "cpu",
    out: PathLike | None = None,
    record: PathLike | None = None,
    record_losses: bool = False,
    record_first: int | None = None,
    resume: bool = False,
    progress: bool = False,
    **more_settings: Any,
) -> Tournament:
    """Each pair plays `games`: half as many layouts, once from each side.

    With `side` or `opponents`, or if the sides cannot swap, one side's agents meet the other's.
    With `out`, finished games are kept beside that file, and `resume` goes on from them.
    """
    outputs = Outputs.of(out, None, recorder_for(record, record_losses, record_first), resume)
    if outputs.out:
        Tournament.check_target(outputs.out)
    named = labelled(agents)
    rivals = None if opponents is None else labelled(opponents) if opponents else {}
    choices = [*named.values(), *(rivals or {}).values()]
    earlier = outputs.earlier_result(Standings)
    found = mission_for(outputs.mission_to_resume(mission, earlier), choices, scenario)
    entrants = enter(found, named, rivals, side)
    config = config_for(found, scenario, choices, settings, more_settings)
    games = whole_number("games", games, 2, MAX_GAMES)
    seed = whole_number("seed", seed, 0)
    threads = thread_count(threads)

    schedule = _schedule(config, seed, games, entrants)
    cast = Cast(device)
    for entrant in entrants:
        entrant.prepare(config, cast, several_matches=len(schedule.meetings) > 1)
    request = _request(config, seed, games, [listed(entrant) for entrant in entrants])
    if outputs.out and earlier and outputs.resume and not outputs.has_journal:
        return _already_finished(outputs.out, earlier, request, entrants)

    def write(result: Tournament) -> None:
        if outputs.out:
            result.write_json(outputs.out)

    fixtures = [Fixture(_players_of(meeting), meeting.games) for meeting in schedule.meetings]
    keeper = Keeper(
        outputs, request, fixtures, lambda: Tournament(tabulate(schedule)), bool(earlier)
    )
    options = BatchOptions(stream="evaluation", threads=threads, device=device)
    return keeper.carry_out(lambda: _play(schedule, options, keeper, progress), write)


def _schedule(config: Config, seed: int, games: int, entrants: list[Entrant]) -> Schedule:
    schedule = Schedule(config, seed, games, entrants, meetings=[])
    layouts = math.ceil(games / 2) if schedule.swapped else games
    first, second = ([e for e in entrants if side in e.sides] for side in config.mission.sides)
    for one, other in product(first, second):
        if one is not other:
            schedule.meetings.append(Meeting(one, other, GameLog(layouts)))
    if (in_all := layouts * len(schedule.meetings)) > MAX_GAMES_IN_ALL:
        raise UsageError(
            f"a tournament has up to {MAX_GAMES_IN_ALL:,} games in all, not {in_all:,}. "
            "Give fewer --games or agents"
        )
    return schedule


def _players_of(meeting: Meeting) -> dict[str, Signature]:
    return {entrant.who: entrant.signature for entrant in (meeting.first, meeting.second)}


def _request(
    config: Config, seed: int, games: int | None, entrants: Sequence[ListedEntrant]
) -> dict[str, Any]:
    names = [f"{entrant.agent} as {' and '.join(entrant.sides)}" for entrant in entrants]
    return scenarios_request([config]) | {
        "--seed": seed,
        "--games": games,
        "the list of agents": names,
    }


def _play(
    schedule: Schedule, options: BatchOptions, keeper: Keeper[Tournament], progress: bool
) -> None:
    with progress_bar(progress) as bar:
        task = bar.add_task("Tournament", total=len(schedule.meetings), note="")
        for meeting in schedule.meetings:
            bar.update(task, note=f"{meeting.first.label} against {meeting.second.label}")
            recorder = _recorder_of(meeting, schedule, keeper.recorder)
            if meeting.games.missing:
                for columns in meeting.play(schedule.config, schedule.seed, options, recorder):
                    keeper.add(meeting.games, columns)
            if meeting.forfeiter:
                keeper.note_failure(meeting.forfeiter.who)
            bar.advance(task)
        if schedule.swapped and any(meeting.forfeiter for meeting in schedule.meetings):
            _play_mirror(schedule, options)


def _play_mirror(schedule: Schedule, options: BatchOptions) -> None:
    if entrant := stand_in(schedule.meetings, schedule.elo(schedule.ratings())):
        schedule.mirror = Meeting(entrant, entrant, GameLog(schedule.games))
        for columns in schedule.mirror.play(schedule.config, schedule.seed, options, None):
            schedule.mirror.games.add(columns)


def _recorder_of(
    meeting: Meeting, schedule: Schedule, recorder: Recorder | None
) -> MatchRecorder | None:
    """The losses that are kept are those of the first agent named."""
    favourite = schedule.entrants[0]
    pair = meeting.first, meeting.second
    if recorder is None or (recorder.losses and favourite not in pair):
        return None
    loser = schedule.config.mission.sides[int(favourite is meeting.second)]
    return recorder.for_match(pair[0].label, pair[1].label, meeting.games.done, loser=loser)


def _already_finished(
    out: Path, stored: Standings, request: Mapping[str, Any], entrants: Sequence[Entrant]
) -> Tournament:
    before = _request(stored_config(stored), stored.seed, stored.games, stored.entrants)
    check_same_request(out, before, request)
    for old, entrant in zip(stored.entrants, entrants, strict=True):
        check_same_agent(out, entrant.who, Signature.of(old), entrant.signature)
    return Tournament(stored)
