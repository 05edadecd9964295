"""A report's CSV: a row for each measured win rate, so each interval is over games."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...storage.evaluations import Summary, Tally
from ...storage.headings import OfGames, describe_settings
from ...storage.tournaments import Standings
from ..naming import (
    Named,
    agent_of,
    opponent_of,
    partner_of,
    policy_of,
    validation_opponent_of,
    validation_partner_of,
)
from ..statistics import wilson
from .sources import Sources
from .studies import Comparison, Group, Trial
from .summaries import validations_of

# Every release's file starts with these.
FIRST_COLUMNS = (
    *("kind", "source", "mission", "scenario", "training", "training_seed", "steps"),
    *("agent", "opponent", "side", "games", "wins", "win_rate", "ci95_low", "ci95_high"),
)
COLUMNS = (
    *FIRST_COLUMNS,
    *("changed_settings", "config_hash", "points", "finished"),
    *("version", "play", "opponent_version", "opponent_play"),
    *("partner", "partner_version", "partner_play"),
)

Cells = dict[str, Any]


def csv_rows(sources: Sources) -> Iterator[list[Any]]:
    for cells in _rows(sources):
        yield ["" if cells.get(column) is None else cells[column] for column in COLUMNS]


def _rows(sources: Sources) -> Iterator[Cells]:
    for study in sources.studies:
        if isinstance(study, Comparison):
            for cell in study.cells:
                yield _source("evaluation", cell.source, cell.test, True) | _result(cell.result)
        else:
            for group in study.groups:
                for trial in group.trials:
                    yield from _trial_rows(group, trial)
    for file, evaluation in sources.evaluations.items():
        headings = evaluation.headings()
        for result in evaluation.results:
            source = _source("evaluation", file, headings[result.scenario], not evaluation.missing)
            yield source | _result(result)
    for file, played in sources.tournaments.items():
        yield from _tournament_rows(file, played)


def _trial_rows(group: Group, trial: Trial) -> Iterator[Cells]:
    training = {"training": group.label, "training_seed": trial.seed}
    validations = validations_of(trial.manifest)
    if run := trial.manifest:
        source = _source("validation", trial.source, run, group.finished)
        for steps, score in validations.items():
            interval = wilson(score.wins, score.games)
            tally = Tally(games=score.games, wins=score.wins, win_rate=score.rate, ci95=interval)
            agents = _agents(policy_of(trial.run, run, steps), validation_opponent_of(run))
            agents |= _partner(validation_partner_of(run))
            yield source | training | agents | _counts(tally) | {"steps": steps, "side": run.side}
    for test in trial.tests:
        source = _source("evaluation", trial.source, test, True)
        for result in test.results:
            yield source | training | _result(result) | {"steps": max(validations, default=None)}


def _tournament_rows(file: Path, played: Standings) -> Iterator[Cells]:
    def named(label: str, side: str) -> Named:
        for rating in played.ratings:
            if rating.agent == label and (played.swapped or rating.side == side):
                return Named(label, rating.version, rating.play)
        return Named(label, None, None)

    source = _source("tournament", file, played, not played.missing)
    first, second = played.sides
    for pair in [*(played.matrix if played.swapped else []), *played.by_side]:
        agents = _agents(named(pair.agent, first), named(pair.opponent, second))
        yield source | agents | _counts(pair) | {"side": pair.side}


def _source(kind: str, source: Path, games: OfGames, finished: bool) -> Cells:
    return {
        "kind": kind,
        "source": str(source),
        "mission": games.mission_id,
        "scenario": games.scenario,
        "changed_settings": describe_settings(games.changed_settings),
        "config_hash": games.config_hash,
        "finished": finished,
    }


def _agents(agent: Named, opponent: Named) -> Cells:
    return {
        "agent": agent.label,
        "version": agent.version,
        "play": agent.play,
        "opponent": opponent.label,
        "opponent_version": opponent.version,
        "opponent_play": opponent.play,
    }


def _partner(partner: Named | None) -> Cells:
    if partner is None:
        return {}
    label, version, play = partner
    return {"partner": label, "partner_version": version, "partner_play": play}


def _counts(tally: Tally) -> Cells:
    low, high = tally.ci95
    counts = {"games": tally.games, "wins": tally.wins, "win_rate": tally.win_rate}
    return counts | {"ci95_low": low, "ci95_high": high}


def _result(result: Summary) -> Cells:
    agents = _agents(agent_of(result), opponent_of(result)) | _partner(partner_of(result))
    return agents | _counts(result) | {"side": result.side, "points": result.points}
