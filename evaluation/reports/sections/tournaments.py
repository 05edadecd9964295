"""The section for a tournament."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from ....envs.kit.mission import BOTH
from ....storage.tournaments import Pairing, Standings
from ... import standings
from ...naming import Named
from .. import figures
from ..figures import Estimate
from ..fine_print import list_agents, short_scenario
from .blocks import Block, Section


def tournament_section(file: Path, played: Standings) -> Section:
    title = f"Tournament: {file}"
    if played.unfinished_note:
        return Section(title, played.heading, [played.unfinished_note])
    agents = [Named(rating.agent, rating.version, rating.play) for rating in played.ratings]
    lines = [f"{played.mission_id}, scenario {short_scenario(played)}"]
    lines += list_agents("Agents", agents)
    first, second = played.sides

    def ratings(side: str) -> Figure:
        marks = [Estimate(r.agent, r.elo, r.ci95) for r in played.ratings if r.side == side]
        role = "" if side == BOTH else f" as {side}"
        title = f"Elo rating{role} (the agents average 0), with the 95% interval over games"
        return figures.estimates(marks, title, lines, percent=False)

    def matrix(pairings: Sequence[Pairing], titles: tuple[str, str], quantity: str) -> Figure:
        rates = {(pairing.agent, pairing.opponent): pairing.win_rate for pairing in pairings}
        order = played.names(first), played.names(second)
        return figures.heat_map(rates, titles, lines, order, quantity)

    by_side = matrix(played.by_side, (f"As {first}", f"As {second}"), f"Win rate as {first}")
    if played.swapped:
        both = matrix(played.matrix, ("Agent", "Opponent"), "The agent's win rate, on both sides")
        pictures = {"Ratings": ratings(BOTH), "Win matrix": both, "Balance by side": by_side}
    else:
        pictures = {f"Ratings as {side}": ratings(side) for side in played.sides}
        pictures["Win matrix"] = by_side
    blocks = [
        Block(name, figure=figure, table=table)
        for (name, figure), table in zip(pictures.items(), standings.tables(played), strict=True)
    ]
    return Section(title, standings.subtitle(played), standings.notes(played), blocks)
