"""Positions from real games, and ways to change one field of them."""

from functools import cache

import numpy as np

from hullbreach.envs.engine.opponents import build_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.ghost_in_the_machine import MISSION
from hullbreach.envs.kit.records import copy_records, new_records, record_at
from hullbreach.envs.scenarios.files import load_config
from tests.checker import RANDOM
from tests.ghost_in_the_machine.board import EVERY_CARD


@cache
def positions(steps=150, games=48):
    """Of four ships with every card: the config, and each game with an agent that must decide."""
    config = load_config(MISSION, "squadron", EVERY_CARD | {"hijackers": "agents"})
    batch = build_batch(config, games, 0, BatchOptions())
    view = batch.reset()
    found = []
    for _ in range(steps):
        for row, seat in enumerate(view.active.argmax(axis=1)):
            found.append(
                (copy_records(batch.games.records, np.array([row])), view.agent[row, seat])
            )
        view = batch.step(RANDOM.act(view))
    return config, found


def observed(observer, game, scenario, agent):
    out = new_records(observer.record, 1)
    observer.fill(record_at(game), record_at(scenario), agent, record_at(out))
    return out.view(np.float32)


def leaves(dtype, path=()):
    """The path of names to each plain field of a record."""
    if not dtype.base.names:
        yield path
    for name in dtype.base.names or ():
        yield from leaves(dtype.base[name], (*path, name))


def field_at(records, path):
    for name in path:
        records = records[name]
    return records
