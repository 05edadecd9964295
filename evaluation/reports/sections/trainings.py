"""The section for a sweep that trains, or for single runs."""

from collections.abc import Sequence
from statistics import fmean

from matplotlib.figure import Figure

from ....agents.names import parse_agent
from ....storage.runs import Player
from ...naming import (
    Named,
    agent_of,
    describe_opposition,
    describe_validation,
    opponent_of,
    policy_of,
    same_opposition,
    validation_opponent_of,
)
from ...statistics import seeds_interval
from ...tables import Table, percent_range
from .. import figures
from ..figures import Estimate
from ..fine_print import fine_print, list_agents, short_scenario, win_rate_against
from ..studies import Group, Study, Trial
from ..summaries import ENOUGH_SEEDS, Row, curve_of, final_of, rows_of, validations_of
from .blocks import Block, Section, balance, costs, difference_over_seeds, over_seeds, table_of
from .mixtures import parts_of_mixtures
from .protocols import PROTOCOL_CAPTION, above_baselines, standings

_TWO_INTERVALS = (
    "The interval over seeds says what training again would give in these games (Student's t). "
    "The one over games says what these policies would give in other games (Wilson)."
)
_DIFFERENCES = (
    "Differences are over seeds (Welch), and only between rows that played the same side against "
    "the same opponent."
)
_MOST_POLICIES_IN_A_FIGURE = 12


def study_section(study: Study) -> Section:
    section = Section(study.title, study.mission, [*study.notes, *_warnings(study)])
    by_group = [rows for group in study.groups if (rows := rows_of(group))]
    if by_group:
        own_scenario = [rows[0] for rows in by_group]
        section.blocks.append(_results(study, own_scenario))
        section.blocks += _grid(study, own_scenario)
        elsewhere = _held_out if study.protocol else _transfer
        section.blocks += elsewhere(study, by_group)
        section.blocks += balance([(row.group.label, row.trained) for row in own_scenario])
    else:
        section.blocks += _last_validations(study)
    section.blocks += parts_of_mixtures(study)
    section.blocks += _learning_curves(study)
    section.blocks += _policies(study)
    return section


def _warnings(study: Study) -> list[str]:
    warnings = []
    for group in study.groups:
        releases = {t.manifest.versions.get("hullbreach", "") for t in group.trials if t.manifest}
        if len(releases) > 1:
            named = " and ".join(sorted(releases))
            warnings.append(f"The seeds of {group.label} were trained by hullbreach {named}.")
    fewest = min((len(group.trials) for group in study.groups), default=ENOUGH_SEEDS)
    if fewest < ENOUGH_SEEDS:
        warnings.append(
            f"Too few seeds: some results rest on {fewest}. One seed gives no interval over "
            f"training, and fewer than {ENOUGH_SEEDS} give only a rough one."
        )
    return warnings


def _opposition(row: Row) -> str:
    return describe_opposition(row.trained[0].side, opponent_of(row.trained[0]))


def _baselines(row: Row) -> dict[str, float]:
    return {str(agent_of(result)): result.win_rate for result in row.baselines}


def _table(rows: Sequence[Row], more_numbers: dict[str, list[str]]) -> Table:
    baselines = dict.fromkeys(name for row in rows for name in _baselines(row))
    words = {
        "Training": [row.group.label for row in rows],
        "Tested on": [row.tests[0].scenario_label for row in rows],
        "Playing": [_opposition(row) for row in rows],
    }
    numbers = {
        "Cost in points": costs([row.trained[0] for row in rows]),
        "Seeds": [str(len(row.rates)) for row in rows],
        "Win rate": [f"{row.mean:.1%}" for row in rows],
        "95% over seeds": [over_seeds(row.over_seeds) for row in rows],
        "95% over games": [percent_range(row.over_games) for row in rows],
    }
    for name in baselines:
        rates = [_baselines(row).get(name) for row in rows]
        numbers[name] = ["" if rate is None else f"{rate:.1%}" for rate in rates]
    return table_of(words, numbers | more_numbers)


def _differences(rows: Sequence[Row]) -> dict[str, list[str]]:
    """Each row is compared with the first that played the same side against the same opponent."""
    differences = []
    compared_with = []
    for number, row in enumerate(rows):
        alike = (r for r in rows[:number] if same_opposition(r.trained[0], row.trained[0]))
        if (first := next(alike, None)) is None:
            differences.append("")
            compared_with.append("")
            continue
        differences.append(difference_over_seeds(row.rates, first.rates))
        compared_with.append(first.group.label)
    if all(label == rows[0].group.label for label in compared_with[1:]):
        return {"Points above the first row": differences}
    return {"Points above": differences, "The row": compared_with}


def _fine_print(study: Study, rows: Sequence[Row]) -> list[str]:
    lines = fine_print(
        study.heading,
        [(row.group.label, f"scenario {short_scenario(row.tests[0])}") for row in rows],
        [(row.group.label, _opposition(row)) for row in rows],
        standings(row.group for row in rows),
    )
    policies = [(row.group.label, agent_of(result)) for row in rows for result in row.trained]
    return lines + _name_policies(policies)


def _name_policies(policies: Sequence[tuple[str, Named]]) -> list[str]:
    named = list(dict.fromkeys(policy._replace(label=label) for label, policy in policies))
    if len(named) > _MOST_POLICIES_IN_A_FIGURE:  # the page has all their versions
        named = [policy._replace(version=None) for policy in named]
    return list_agents("Policies", [policy for policy in named if policy.version or policy.play])


def _quantity(rows: Sequence[Row]) -> str:
    return win_rate_against(opponent_of(row.trained[0]) for row in rows)


def _mean_over_seeds(rows: Sequence[Row]) -> str:
    several_seeds = any(len(row.rates) > 1 for row in rows)
    return f"{_quantity(rows)}, mean over seeds" if several_seeds else _quantity(rows)


def _estimates(study: Study, rows: Sequence[Row]) -> Figure:
    marks = [Estimate(r.group.label, r.mean, r.over_seeds, r.rates, _baselines(r)) for r in rows]
    title = _quantity(rows)
    if any(row.over_seeds for row in rows):
        title += ", with the 95% interval over seeds"
    return figures.estimates(marks, title, _fine_print(study, rows))


def _results(study: Study, rows: Sequence[Row]) -> Block:
    games = " or ".join(dict.fromkeys(f"{row.trained[0].games:,}" for row in rows))
    caption = (
        f"Each policy played {games} games with the settings that it trained on. "
        f"{_TWO_INTERVALS} {PROTOCOL_CAPTION if study.protocol else _DIFFERENCES}"
    )
    differences = above_baselines(rows) if study.protocol else _differences(rows)
    return Block("Results", caption, _estimates(study, rows), _table(rows, differences))


def _held_out(study: Study, by_group: Sequence[Sequence[Row]]) -> list[Block]:
    """Under a protocol, every group has the same tests in the same order."""
    blocks = []
    for rows in list(zip(*by_group, strict=True))[1:]:
        title = f"Held out: {rows[0].tests[0].scenario}"
        table = _table(rows, above_baselines(rows))
        blocks.append(Block(title, "No policy trained on it.", _estimates(study, rows), table))
    return blocks


def _grid(study: Study, rows: Sequence[Row]) -> list[Block]:
    """If the sweep varies two things or more: the last across, and the others down."""
    *down, across = rows[0].group.choices or [""]
    if not down:
        return []
    rates = {
        (", ".join(row.group.choices[key] for key in down), row.group.choices[across]): row.mean
        for row in rows
    }
    if len(rates) < len(rows):  # some seeds stand apart, and a square can show only one row
        return []
    titles = ", ".join(down), across
    lines = _fine_print(study, rows)
    figure = figures.heat_map(rates, titles, lines, quantity=_mean_over_seeds(rows))
    return [Block("The grid", "The mean over seeds.", figure)]


def _transfer(study: Study, by_group: Sequence[Sequence[Row]]) -> list[Block]:
    others = [row for rows in by_group for row in rows[1:]]
    if not others:
        return []
    everywhere = [row for rows in by_group for row in rows]
    rates = {(row.group.label, row.tests[0].scenario): row.mean for row in everywhere}
    lines = _fine_print(study, everywhere)
    quantity = _mean_over_seeds(everywhere)
    figure = figures.heat_map(rates, ("Training", "Tested on"), lines, quantity=quantity)
    return [Block("On other scenarios", "The mean over seeds.", figure, _table(others, {}))]


def _validation_facts(group: Group) -> tuple[str, str, str]:
    """The scenario in full and in short, and the opposition."""
    manifest = next(trial.manifest for trial in group.trials if trial.manifest)
    return manifest.scenario_label, short_scenario(manifest), describe_validation(manifest)


def _last_validations(study: Study) -> list[Block]:
    groups = [group for group in study.groups if final_of(group)]
    finals = [final for group in groups if (final := final_of(group))]
    if not finals:
        return []
    facts = [_validation_facts(group) for group in groups]
    words = {
        "Run": [group.label for group in groups],
        "Scenario": [scenario for scenario, _, _ in facts],
        "Playing": [opposition for _, _, opposition in facts],
    }
    numbers = {
        "Seeds": [str(len(final.rates)) for final in finals],
        "Steps": [f"{final.steps:,.0f}" for final in finals],
        "Win rate": [f"{fmean(final.rates):.1%}" for final in finals],
        "95% over seeds": [over_seeds(seeds_interval(final.rates)) for final in finals],
        "95% over games": [percent_range(final.over_games) for final in finals],
        "scripted": ["" if f.scripted is None else f"{f.scripted:.1%}" for f in finals],
    }
    caption = f"In the last validation. To cite a figure, use evaluate. {_TWO_INTERVALS}"
    return [Block("Results", caption, table=table_of(words, numbers))]


def _last_validated(trial: Trial) -> Named | None:
    validations = validations_of(trial.manifest)
    if trial.manifest is None or not validations:
        return None
    return policy_of(trial.run, trial.manifest, max(validations))


def _learning_curves(study: Study) -> list[Block]:
    groups = [group for group in study.groups if curve_of(group)]
    curves = [curve for group in groups if (curve := curve_of(group))]
    if not curves:
        return []
    facts = {group.label: _validation_facts(group) for group in groups}
    lines = fine_print(
        study.heading,
        [(label, f"scenario {scenario}") for label, (_, scenario, _) in facts.items()],
        [(label, opposition) for label, (_, _, opposition) in facts.items()],
        standings(groups),
    )
    policies = [
        (g.label, policy) for g in groups for t in g.trials if (policy := _last_validated(t))
    ]
    manifests = [trial.manifest for group in groups for trial in group.trials if trial.manifest]
    quantity = f"{win_rate_against(map(validation_opponent_of, manifests))}, in validation"
    figure = figures.learning_curves(curves, quantity, lines + _name_policies(policies))
    caption = "The mean over seeds, with its 95% interval as a band. One seed has no band."
    return [Block("Learning curves", caption, figure)]


def _labels(players: Sequence[Player]) -> str:
    return "; ".join(parse_agent(player.name).label for player in players)


def _policies(study: Study) -> list[Block]:
    rows = []
    for group in study.groups:
        for trial in group.trials:
            tested = agent_of(trial.tests[0].results[-1]) if trial.tests else None
            policy = tested or _last_validated(trial) or Named("", None, None)
            manifest = trial.manifest
            network = manifest.network if manifest else None
            start = manifest.init if manifest else None
            rows.append(
                {
                    "Training": group.label,
                    "Seed": str(trial.seed),
                    "Algorithm": manifest.algorithm if manifest else "",
                    "Observation": manifest.observation if manifest else "",
                    "Network": network.name if network else "",
                    "Critic": network.critic if network else "",
                    "Started from": f"{start.name} ({start.version})" if start else "",
                    "Trained against": _labels(manifest.opponents) if manifest else "",
                    "Beside": _labels(manifest.partners) if manifest else "",
                    "Version": policy.version or "",
                    "Play": policy.play or "",
                }
            )
    if not rows:
        return []
    unused = [title for title in ("Started from", "Beside") if not any(row[title] for row in rows)]
    columns = {title: [row[title] for row in rows] for title in rows[0] if title not in unused}
    return [Block("The policies", table=table_of(columns, {}))]
