"""The results of a tournament, as text and JSON."""

from collections.abc import Sequence
from typing import Any

from ..envs.kit.mission import BOTH
from ..storage.tournaments import Pairing, Standing, Standings
from .provenance import Result
from .tables import Table, described, percent_range


class Tournament(Result):
    """`print` gives the tables. `ratings` and `matrix` are as in the JSON."""

    kind = "tournament"

    def __init__(self, standings: Standings) -> None:
        self.standings = standings
        content = self.to_dict()
        self.ratings: list[dict[str, Any]] = content["ratings"]
        self.matrix: list[dict[str, Any]] = content["matrix"]

    @property
    def unfinished_note(self) -> str:
        return self.standings.unfinished_note

    def to_dict(self) -> dict[str, Any]:
        return self.standings.model_dump(mode="json")

    def __str__(self) -> str:
        standings = self.standings
        return "\n\n".join([subtitle(standings), *map(str, tables(standings)), *notes(standings)])


def subtitle(standings: Standings) -> str:
    games = standings.matrix[0].games if standings.matrix else standings.games
    return f"{standings.heading}, {games:,} games for each pair"


def tables(standings: Standings) -> list[Table]:
    first, second = standings.sides
    by_side = _matrix(standings, f"Win rate as {first}, against {second}", standings.by_side)
    if standings.missing:
        return [by_side]
    if not standings.swapped:
        return [_ratings(standings, first), _ratings(standings, second), by_side]
    both = _matrix(standings, "Win rate of the row", standings.matrix)
    return [_ratings(standings, BOTH), both, by_side]


def notes(standings: Standings) -> list[str]:
    sentences = [
        standings.unfinished_note or _side_note(standings),
        _starter_note(standings),
        *(_perfect_record_note(standings, row) for row in standings.ratings),
        *(
            f"{f.agent} forfeited {f.games:,} games as {f.side} against {f.opponent}: {f.error}"
            for f in standings.forfeits
        ),
    ]
    return [sentence for sentence in sentences if sentence]


def _side_note(standings: Standings) -> str:
    if standings.first_side_elo is None or standings.first_side_ci95 is None:
        return "These games cannot tell a side's advantage from its agents' skill."
    match standings.first_side_agents:
        case [agent]:
            where = f"When {agent} plays itself"
        case [agent, rival]:
            where = f"Between {agent} and {rival}"
        case _:
            where = "Over all pairs"
    low, high = standings.first_side_ci95
    worth = f"{standings.first_side_elo:+z.0f} Elo ({low:+z.0f} to {high:+z.0f})"
    return f"{where}, playing as {standings.sides[0]} is worth {worth}."


def _starter_note(standings: Standings) -> str:
    share = standings.starter_share
    if share is None:
        return ""
    rate = f"{share.win_rate:.1%} ({percent_range(share.ci95)})"
    return f"The starter won {rate} of the decided games."


def _perfect_record_note(standings: Standings, row: Standing) -> str:
    has_rivals = len(standings.names(row.side)) > 1
    if row.games not in (row.wins, row.losses) or not has_rivals:
        return ""
    who = row.agent if row.side == BOTH else f"As {row.side}, {row.agent}"
    if row.wins:
        return f"{who} won all its games, so it may be stronger than its rating says."
    return f"{who} lost all its games, so it may be weaker than its rating says."


def _ratings(standings: Standings, side: str) -> Table:
    header = ["Version", "Elo", "95% interval", "Won", "Drawn", "Lost", "Illegal", "ms a decision"]
    rows = [
        [
            row.agent,
            described(row.version, row.play),
            f"{row.elo:+z.0f}",
            "{:+z.0f} to {:+z.0f}".format(*row.ci95),
            *(f"{n:,}" for n in (row.wins, row.draws, row.losses, row.illegal_actions)),
            "" if row.seconds_per_decision is None else f"{1e3 * row.seconds_per_decision:.3g}",
        ]
        for row in standings.ratings
        if row.side == side
    ]
    return Table(["Agent" if side == BOTH else f"As {side}", *header], rows, left=2)


def _matrix(standings: Standings, title: str, pairings: Sequence[Pairing]) -> Table:
    cells = {(p.agent, p.opponent): f"{p.win_rate:.1%} ({percent_range(p.ci95)})" for p in pairings}
    agents, opponents = map(standings.names, standings.sides)
    rows = [[agent, *(cells.get((agent, other), "") for other in opponents)] for agent in agents]
    return Table([title, *opponents], rows)
