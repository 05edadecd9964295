"""A decision in words, for a reader who cannot see the board."""

from typing import Any

import numpy as np

from ..kit.events import Event
from ..kit.snapshots import snapshot
from .games import Games


def decision_text(games: Games, row: int, agent: int) -> str:
    """It is made from a copy of the game that holds only what the agent's side knows."""
    config = games.config
    mission = config.mission
    side = config.seating.sides[agent]
    rows = np.array([row])
    known = Games.starting_at(config, games.origins_for(side, rows, seeds=np.zeros_like(rows)))
    game = snapshot(known.records)
    scenario = snapshot(config.record)
    sections = [
        f"{mission.title}. You decide for {config.seating.names[agent]}, "
        f"on the side {mission.sides[side]}.",
        f"The position:\n{_position(known, agent)}",
    ]
    if mission.narrate and games.replayable:
        news = [mission.narrate(scenario, event) for event in _recent_events(games, row, agent)]
        sections.append("Since your last decision:\n" + "\n".join(news or ["Nothing happened."]))
    if game.over:
        sections.append("The game is over.")
    sections.append("Legal actions:\n" + "\n".join(_actions(known, game, scenario, agent)))
    return "\n\n".join(sections)


def _position(known: Games, agent: int) -> str:
    """A mission that has no words for it gets its features by name."""
    mission = known.config.mission
    if mission.describe:
        return mission.describe(snapshot(known.records), snapshot(known.config.record), agent)
    observer = mission.observer()
    values = known.observe(np.array([[agent]]), observer).observation[0, 0]
    features = zip(observer.features.items(), values.tolist(), strict=True)
    return "\n".join(f"{name} = {value:.3g} ({meaning})" for (name, meaning), value in features)


def _actions(known: Games, game: Any, scenario: Any, agent: int) -> list[str]:
    mission = known.config.mission
    _, masks, active = known.observe(np.array([[agent]]))
    if not active.any():
        return [f"- {mission.action_names[0]}: You have nothing to decide now"]
    explain = mission.explain_action or (mission.guide and mission.guide.name_action)
    lines = []
    for action in np.flatnonzero(masks).tolist():
        name = mission.action_names[action]
        meaning = explain(game, scenario, agent, action) if explain else mission.actions[name]
        lines.append(f"- {name}: {meaning}")
    return lines


def _recent_events(games: Games, row: int, agent: int) -> list[Event]:
    """A batch keeps actions and no events, so the game is played again with its log on."""
    seating = games.config.seating
    side = seating.sides[agent]
    # A side with one seat decides for each of its agents in turn.
    team = {other for other, own in enumerate(seating.sides) if own == side}
    own_agents = team if seating.seats[side] == 1 else {agent}
    again = _at_the_start(games, row)
    for choices in games.steps_of(row):
        if own_agents & choices.keys():
            again.events = []
        again.play_choices(choices)
    return again.events


def _at_the_start(games: Games, row: int) -> Games:
    if games.origins:
        return Games.starting_at(games.config, games.origins.take(np.array([row])), recording=True)
    return Games.started(games.config, games.history.keys[row], games.records["game_id"][row])
