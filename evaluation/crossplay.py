"""The win rate of each agent with each partner."""

from collections.abc import Sequence

from ..storage.evaluations import Summary
from .tables import Table, percent_range

Pairs = dict[tuple[str, str], Summary]  # by the labels of the agent and the partner


def pairs_by_scenario(results: Sequence[Summary]) -> dict[str, Pairs]:
    """Empty if the agents had no partners."""
    scenarios: dict[str, Pairs] = {}
    for result in results:
        if result.partner is not None:
            scenarios.setdefault(result.scenario, {})[result.agent, result.partner] = result
    return scenarios


def cross_play_table(pairs: Pairs, corner: str) -> Table:
    """A row for each agent, and a column for each partner. An unfinished pair is left blank."""
    agents = dict.fromkeys(agent for agent, _ in pairs)
    partners = dict.fromkeys(partner for _, partner in pairs)
    rows = [
        [agent, *(_cell(pairs.get((agent, partner))) for partner in partners)] for agent in agents
    ]
    return Table([corner, *(f"with {partner}" for partner in partners)], rows)


def _cell(result: Summary | None) -> str:
    return f"{result.win_rate:.1%} ({percent_range(result.ci95)})" if result else ""
