"""The sections for an evaluation, and for a sweep that trains nothing."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ....storage.evaluations import StoredEvaluation, Summary, team_label
from ....storage.headings import OfGames
from ....storage.sweeps import describe_choices
from ...crossplay import cross_play_table, pairs_by_scenario
from ...naming import agent_of, describe_opposition, opponent_of, partner_of, same_opposition
from ...statistics import paired_interval
from ...tables import percent_range
from .. import figures
from ..figures import Estimate
from ..fine_print import fine_print, list_agents, short_scenario, win_rate_against
from ..studies import AgentCell, Comparison
from .blocks import Block, Section, balance, costs, in_points, table_of

_PAIRED = (
    "In points of win rate, with a 95% interval. Both played the same list of games, so the "
    "games are compared in pairs. Results against different opponents are not compared."
)
_CROSS_PLAY = (
    "The win rate, with the 95% interval over games. In each game the agent took one of the "
    "side's pieces, in turn, and its partner took the rest."
)


def _opposition(result: Summary) -> str:
    return describe_opposition(result.side, opponent_of(result))


def _results(
    results: Sequence[Summary], games: Sequence[OfGames], setups: Sequence[str]
) -> list[Block]:
    """`games` are those of each result. `setups` tell apart the rows of one agent, or are empty."""
    teams = [team_label(result.agent, result.partner) for result in results]
    several_teams = len(set(teams)) > 1
    labels = [
        ", ".join(filter(None, (setup, team if several_teams or not setup else "")))
        for team, setup in zip(teams, setups, strict=True)
    ]
    scenarios = [heading.scenario_label for heading in games]
    only_scenarios = all(
        setup == Path(g.scenario).name for setup, g in zip(setups, games, strict=True)
    )
    words = {
        "Choices": [] if only_scenarios else list(setups),
        "Scenario": scenarios,
        "Agent": [str(agent_of(result)) for result in results],
        "Partner": [str(partner_of(result) or "") for result in results],
        "Playing": [_opposition(result) for result in results],
    }
    numbers = {
        "Cost in points": costs(results),
        "Games": [f"{result.games:,}" for result in results],
        "Win rate": [f"{result.win_rate:.1%}" for result in results],
        "95% over games": [percent_range(result.ci95) for result in results],
    }
    lines = fine_print(
        games[0].mission_id,
        [(s, f"scenario {short_scenario(g)}") for s, g in zip(setups, games, strict=True)],
        zip(labels, map(_opposition, results), strict=True),
    )
    lines += _list_players(results)
    rows = list(zip(labels, results, strict=True))
    marks = [Estimate(label, result.win_rate, result.ci95) for label, result in rows]
    quantity = win_rate_against(map(opponent_of, results))
    figure = figures.estimates(marks, f"{quantity}, with the 95% interval over games", lines)
    block = Block("Results", figure=figure, table=table_of(words, numbers))
    return [block, *balance([(label, [result]) for label, result in rows])]


def _list_players(results: Sequence[Summary]) -> list[str]:
    partners = [partner for result in results if (partner := partner_of(result))]
    agents = [agent_of(result) for result in results]
    return list_agents("Agents", agents) + list_agents("Partners", partners)


def _cross_play(evaluation: StoredEvaluation) -> list[Block]:
    headings = evaluation.headings()
    names = _scenario_names(list(headings))
    blocks = []
    for scenario, pairs in pairs_by_scenario(evaluation.results).items():
        results = list(pairs.values())
        lines = fine_print(
            evaluation.mission_id,
            [("", f"scenario {short_scenario(headings[scenario])}")],
            [(result.agent, _opposition(result)) for result in results],
        )
        rates = {pair: result.win_rate for pair, result in pairs.items()}
        lines += _list_players(results)
        quantity = f"{win_rate_against(map(opponent_of, results))}, as a team"
        figure = figures.heat_map(rates, ("Agent", "Partner"), lines, quantity=quantity)
        title = f"Cross-play in {names[scenario]}" if len(headings) > 1 else "Cross-play"
        blocks.append(Block(title, _CROSS_PLAY, figure, cross_play_table(pairs, "Agent")))
    return blocks


def evaluation_section(file: Path, evaluation: StoredEvaluation) -> Section:
    headings = evaluation.headings()
    subtitle = evaluation.heading
    if len(headings) > 1:
        subtitle = f"{evaluation.mission_id}, {len(headings)} scenarios, seed {evaluation.seed}"
    section = Section(f"Evaluation: {file}", subtitle)
    if evaluation.unfinished_note:
        section.notes.append(evaluation.unfinished_note)
    if results := evaluation.results:
        names = _scenario_names(list(headings))
        setups = [names[result.scenario] if len(headings) > 1 else "" for result in results]
        games = [headings[result.scenario] for result in results]
        table, *rest = _results(results, games, setups)
        section.blocks = [*_cross_play(evaluation), table, *_stored_differences(evaluation), *rest]
    return section


def _scenario_names(scenarios: Sequence[str]) -> dict[str, str]:
    """Without their folders, unless those tell them apart."""
    short = {scenario: Path(scenario).name for scenario in scenarios}
    return short if len(set(short.values())) == len(short) else {name: name for name in scenarios}


def _stored_differences(evaluation: StoredEvaluation) -> list[Block]:
    results = {(r.agent, r.partner, r.scenario): r for r in evaluation.results}
    several = len(evaluation.headings()) > 1
    between_agents = []
    between_scenarios = []
    for pair in evaluation.differences:
        later = results.get((pair.agent, pair.partner, pair.scenario))
        earlier = results.get((pair.baseline, pair.partner, pair.baseline_scenario))
        if not (later and earlier and same_opposition(later, earlier)):
            continue
        points = in_points(pair.difference, pair.ci95)
        team = team_label(pair.agent, pair.partner)
        if pair.scenario == pair.baseline_scenario:
            scenario = pair.scenario if several else ""
            baseline = team_label(pair.baseline, pair.partner)
            between_agents.append([scenario, team, baseline, "", points])
        else:
            names = [team, pair.scenario, pair.baseline_scenario]
            between_scenarios.append([*names, _extra_cost(later, earlier), points])
    return _difference_blocks("Scenario", between_scenarios, between_agents)


def _extra_cost(result: Summary, baseline: Summary) -> str:
    if result.points is None or baseline.points is None:
        return ""
    return f"{result.points - baseline.points:+,}"


def _difference_blocks(
    setup: str, between_setups: list[list[str]], between_agents: list[list[str]]
) -> list[Block]:
    """A row has what is shared, the two that are compared, the extra cost and the difference."""
    blocks = []
    for title, shared, compared, rows in (
        (f"Paired differences by {setup.lower()}", "Agent", setup, between_setups),
        ("Paired differences by agent", setup, "Agent", between_agents),
    ):
        if rows:
            same, later, earlier, cost, points = map(list, zip(*rows, strict=True))
            words = {shared: same, compared: later, "Compared with": earlier}
            numbers = {"Extra cost in points": cost, "Difference in win rate": points}
            blocks.append(Block(title, _PAIRED, table=table_of(words, numbers)))
    return blocks


def comparison_section(comparison: Comparison) -> Section:
    section = Section(comparison.title, comparison.mission, list(comparison.notes))
    cells = comparison.cells
    if not cells:
        return section
    section.subtitle += f", seed {cells[0].test.seed}"
    results = [cell.result for cell in cells]
    table, *rest = _results(results, [cell.test for cell in cells], list(map(_setup, cells)))
    between_setups = _against_the_first(cells, shared=_agent, compared=_setup)
    between_agents = _against_the_first(cells, shared=_setup, compared=_agent)
    for row in between_agents:
        row[3] = ""  # the lists are the same
    section.blocks = [table, *_difference_blocks("Choices", between_setups, between_agents), *rest]
    return section


def _setup(cell: AgentCell) -> str:
    return describe_choices(cell.choices)


def _agent(cell: AgentCell) -> str:
    return str(agent_of(cell.result))


def _against_the_first(
    cells: Sequence[AgentCell],
    shared: Callable[[AgentCell], str],
    compared: Callable[[AgentCell], str],
) -> list[list[str]]:
    """Each cell against the first that shares something with it, and has the same opposition."""
    rows = []
    firsts: dict[str, list[AgentCell]] = {}
    for cell in cells:
        candidates = firsts.setdefault(shared(cell), [])
        first = next((c for c in candidates if same_opposition(c.result, cell.result)), None)
        if first is None:
            candidates.append(cell)
            continue
        interval = paired_interval(cell.test.games_won(), first.test.games_won())
        points = in_points(cell.result.win_rate - first.result.win_rate, interval)
        cost = _extra_cost(cell.result, first.result)
        rows.append([shared(cell), compared(cell), compared(first), cost, points])
    return rows
