"""A tiny turn-based mission with a secret, to test the parts of the contract that Ghost skips.

Each side has two agents. They take turns to add 1 or 2 to a count, and an agent that adds 2 goes
again. Whoever reaches the goal, which only red knows, wins; whoever passes it draws.
"""

from typing import Annotated

import numpy as np

from hullbreach.envs.engine.config import Config
from hullbreach.envs.kit.dice import roll
from hullbreach.envs.kit.game import ANY_SIDE, NO_WINNER, BaseGame
from hullbreach.envs.kit.jit import rule
from hullbreach.envs.kit.mission import Mission, Rules, Seating
from hullbreach.envs.kit.observers import Observer
from hullbreach.envs.kit.records import Feature, new_records
from hullbreach.envs.kit.settings import Section


class Game(BaseGame):
    count: int
    goal: int
    agent: int
    added: int


class Scenario:
    unused: int


class Seen:
    count: Annotated[float, Feature("The count")]
    goal: Annotated[float, Feature("The goal, if known")]
    agent: Annotated[float, Feature("Who looks")]


class Settings(Section):
    pass


@rule
def start(game, scenario, log):
    game.goal = 5 + roll(game.setup, 6)
    game.agent = roll(game.setup, 4) - 1
    game.mover = game.agent % 2


@rule
def choose(game, scenario, agent, action):
    game.added = action


@rule
def advance(game, scenario, log):
    game.count += game.added
    if game.count >= game.goal:
        game.over = True
        game.winner = game.mover if game.count == game.goal else NO_WINNER
    elif game.added == 1:
        game.agent = (game.agent + 1) % 4
        game.mover = game.agent % 2


@rule
def seat(game, scenario, side, place):
    return game.agent if side in (ANY_SIDE, game.mover) else side


@rule
def legal(game, scenario, agent, mask):
    mask[1] = mask[2] = agent == game.agent
    return agent == game.agent


@rule
def observe(game, scenario, agent, out):
    out.count, out.agent = game.count / 10, agent
    out.goal = game.goal / 10 if agent % 2 == 0 else 0.0


@rule
def fill_state(game, scenario, out):
    out.count, out.goal, out.agent = game.count / 10, game.goal / 10, game.agent


@rule
def score(game, scenario, shaped, totals):
    for agent in range(4):
        decided = game.over and game.winner != NO_WINNER
        totals[agent] = 0 if not decided else 1 if agent % 2 == game.winner else -1


@rule
def resample_hidden(game, scenario, side):
    if side == 1:
        game.goal = max(5 + roll(game.dice, 6), game.count + 1)


def build(settings):
    return new_records(Scenario, 1)


def seating(settings):
    return Seating(("red_0", "blue_0", "red_1", "blue_1"), (0, 1, 0, 1), {0: 1, 1: 1, ANY_SIDE: 1})


def report(games, scenario):
    return {"ending": np.full(len(games), "counted"), "count": games["count"].copy()}


MISSION = Mission(
    name="tug",
    version=0,
    title="Tug",
    summary="",
    sides=("red", "blue"),
    actions={"pass": "Wait", "one": "Add 1", "two": "Add 2, and go again"},
    rules=Rules(start, choose, advance, seat, legal, score, resample_hidden, fill_state),
    game=Game,
    observers={"facts": Observer(Seen, observe)},
    state_features=Seen,
    settings=Settings,
    build=build,
    seating=seating,
    report=report,
)
CONFIG = Config(MISSION, "default", Settings())
