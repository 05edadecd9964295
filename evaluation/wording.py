"""An evaluation as text."""

from typing import Any

from ..envs.kit.mission import BOTH
from ..storage.evaluations import Difference, StoredEvaluation, team_label
from ..storage.headings import describe_settings
from .crossplay import cross_play_table, pairs_by_scenario
from .tables import described, percent_range, points_range, text_table

Results = dict[str, dict[str, Any]]  # each of the JSON's `results`, by its name in the tables


def as_text(stored: StoredEvaluation, results: list[dict[str, Any]]) -> str:
    several = bool(stored.scenarios)
    heading = f"{stored.mission_id}, seed {stored.seed}" if several else stored.heading
    if not results:
        return f"{heading}\n\n{stored.unfinished_note}"
    named = {_name(result, several): result for result in results}
    parts = [f"{heading}\n{_matchup(results)}"]
    if several:
        parts.append(_scenarios(stored))
    for scenario, pairs in pairs_by_scenario(stored.results).items():
        corner = f"Cross-play in {scenario}" if several else "Cross-play"
        parts.append(str(cross_play_table(pairs, corner)))
    parts.append(_outcomes(named))
    if stored.differences:
        parts.append(_differences(stored.differences, several))
    if any(result["by_starter"] for result in results):
        parts.append(_starters(named))
    if "by_piece" in results[0]:
        parts.append(_pieces(named))
    parts += [_details(named, side) for side in results[0]["by_side"]]
    if stored.missing:
        parts.append(stored.unfinished_note)
    return "\n\n".join(parts)


def _name(result: dict[str, Any], several: bool) -> str:
    team = team_label(result["agent"], result.get("partner"))
    return f"{team} in {result['scenario']}" if several else team


def _matchup(results: list[dict[str, Any]]) -> str:
    first = results[0]
    versions = dict.fromkeys(described(r["opponent_version"], r["opponent_play"]) for r in results)
    version = " / ".join(filter(None, versions))
    opponent = with_version(first["opponent"], version)
    return f"{first['games']:,} games {role_of(first['side'])} against {opponent}"


def role_of(side: str) -> str:
    return "over both sides" if side == BOTH else f"as {side}"


def with_version(agent: str, version: str) -> str:
    return f"{agent} (version {version})" if version else agent


def _scenarios(stored: StoredEvaluation) -> str:
    priced = any(listed.points is not None for listed in stored.scenarios)
    rows = []
    for listed in stored.scenarios:
        row = [listed.scenario, listed.config_hash, describe_settings(listed.changed_settings)]
        cost = "" if listed.points is None else f"{listed.points:,}"
        rows.append([*row, cost] if priced else row)
    header = ["Scenario", "Hash", "Changed settings"]
    return text_table([*header, "Cost in points"] if priced else header, rows, left=3)


def _outcomes(results: Results) -> str:
    counts = {
        "Won": "wins",
        "Drawn": "draws",
        "Lost": "losses",
        "Illegal": "illegal_actions",
        "Opponent's illegal": "opponent_illegal_actions",
    }
    versions = {"Version": ""}  # and how the keys start
    if any("partner" in result for result in results.values()):
        counts["Partner's illegal"] = "partner_illegal_actions"
        versions["Partner's version"] = "partner_"
    rows = (
        [
            name,
            f"{result['win_rate']:.1%}",
            percent_range(result["ci95"]),
            *(f"{result[key]:,}" for key in counts.values()),
            *(described(result[f"{of}version"], result[f"{of}play"]) for of in versions.values()),
        ]
        for name, result in results.items()
    )
    return text_table(["Agent", "Win rate", "95% interval", *counts, *versions], rows)


def _differences(differences: list[Difference], several: bool) -> str:
    def name(pair: Difference) -> str:
        if pair.scenario != pair.baseline_scenario:
            team = team_label(pair.agent, pair.partner)
            return f"{pair.scenario} - {pair.baseline_scenario}, for {team}"
        partner = "" if pair.partner is None else f", with {pair.partner}"
        scenario = f", in {pair.scenario}" if several else ""
        return f"{pair.agent} - {pair.baseline}{partner}{scenario}"

    rows = ([name(d), f"{100 * d.difference:+.1f}", points_range(d.ci95)] for d in differences)
    return text_table(["Paired difference", "Percentage points", "95% interval"], rows)


def _starters(results: Results) -> str:
    def cell(tally: dict[str, Any] | None) -> str:
        return f"{tally['win_rate']:.1%} ({percent_range(tally['ci95'])})" if tally else ""

    rows = []
    for who in ("agent", "opponent"):
        cells = [cell(result["by_starter"].get(who)) for result in results.values()]
        if any(cells):
            rows.append([f"win rate when the {who} starts", *cells])
    shares = (cell(result["starter_share"]) for result in results.values())
    rows.append(["the starter's share of decided games", *shares])
    return text_table(["By starter", *results], rows)


def _pieces(results: Results) -> str:
    tallies = {name: result["by_piece"] for name, result in results.items()}
    pieces = dict.fromkeys(piece for own in tallies.values() for piece in own)
    rows = (
        [name, *(f"{own[piece]['win_rate']:.1%}" if piece in own else "" for piece in pieces)]
        for name, own in tallies.items()
    )
    return text_table(["Win rate by the agent's piece", *pieces], rows)


def _details(results: Results, side: str) -> str:
    tallies = [result["by_side"][side] for result in results.values()]
    rows = []
    if any(result["side"] == BOTH for result in results.values()):
        rows.append(["win rate", *(f"{tally['win_rate']:.1%}" for tally in tallies)])
        rows.append(["95% interval", *(percent_range(tally["ci95"]) for tally in tallies)])
    for key in dict.fromkeys(key for tally in tallies for key in tally["means"]):
        means = (f"{t['means'][key]:.2f}" if key in t["means"] else "" for t in tallies)
        rows.append([f"mean {key.replace('_', ' ')}", *means])
    for reason in sorted({reason for tally in tallies for reason in tally["loss_reasons"]}):
        shares = (tally["loss_reasons"].get(reason, 0) / tally["games"] for tally in tallies)
        rows.append([f"lost: {reason.replace('_', ' ')}", *(f"{share:.1%}" for share in shares)])
    return text_table([f"Of all games as {side}", *results], rows)
