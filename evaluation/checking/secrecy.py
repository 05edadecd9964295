"""The check that a side is shown nothing that it should not know."""

import numpy as np

from ...envs.engine.batch import Batch
from ...envs.engine.config import Config
from ...envs.engine.view import View
from ...envs.kit.observers import NO_FEATURES
from ...envs.kit.records import bytes_of
from ...envs.kit.scene import Scene
from ...envs.kit.snapshots import snapshot
from .playing import differing_feature, differing_fields, make, random_actions, require


def check_secrecy(config: Config, steps: int = 48, games: int = 6) -> None:
    """Whatever `resample_hidden` changes, and the dice to come, must change nothing shown."""
    config = config.seated
    for side in config.mission.sides:
        batch = make(config, games, side=side, opponent="random", observation=NO_FEATURES)
        view = batch.reset()
        for step in range(steps):
            if step < 8 or step % 8 == 0:  # set-up has secrets of its own
                _compare_with_other_secrets(batch, view, side, step)
            view = batch.step(random_actions(view))


def _compare_with_other_secrets(batch: Batch, view: View, side: str, step: int) -> None:
    games = batch.games
    mission = view.spec.config.mission
    row = step % games.count
    seat = int(view.active[row].argmax())
    observed = [view.with_observation(name) for name in mission.observers]
    text = view.text(row, seat)
    picture = _picture(batch, row, side)
    simulated = view.simulate(copies=2, seed=step).games.records
    agent_keys = games.records["agent_key"].copy()
    real = bytes_of(games.records).copy()

    sides = np.full(games.count, mission.sides.index(side))
    games.resample(games.records, sides, games.rows + 99 * step)
    games.records["agent_key"] = agent_keys

    cause = f"changed when `resample_hidden` drew anew what the {side} must not know"
    agents = games.seat(sides[0])
    require(agents == view.agent, f"the agents in the seats {cause}")
    require(games.observe(agents).action_mask == view.action_mask, f"the legal actions {cause}")
    for before in observed:
        name = before.spec.observation
        feature = differing_feature(before, view.with_observation(name))
        require(feature is None, f"the feature {feature} of {name!r} {cause}")
    fields = differing_fields(simulated, view.simulate(copies=2, seed=step).games.records)
    require(
        not fields,
        f"`resample_hidden` must give one result whatever the secrets were, but for the {side} "
        f"these fields still depend on them: {', '.join(fields)}",
    )
    require(view.text(row, seat) == text, f"the text {cause}")
    require(_picture(batch, row, side) == picture, f"the picture {cause}")
    bytes_of(games.records)[:] = real


def _picture(batch: Batch, row: int, side: str) -> Scene | None:
    config = batch.spec.config
    if config.mission.draw is None:
        return None
    game = snapshot(batch.games.records, row)
    return config.mission.draw(game, snapshot(config.record), config.mission.sides.index(side))
