"""The records and the rules. Each side has one agent, so an agent's number is its side's."""

from enum import IntEnum
from typing import Annotated

from hullbreach.envs import kit
from hullbreach.envs.kit import turn_based

SIDES = ("blue", "orange")
HOLDS = 6
ACTIONS = {
    "pass": "Do nothing",
    **{f"scan_{n}": f"Learn the cargo of hold {n} in secret" for n in range(HOLDS)},
    **{f"cut_{n}": f"Try to cut hold {n} open, and take its cargo" for n in range(HOLDS)},
}
FIRST_SCAN = 1
FIRST_CUT = FIRST_SCAN + HOLDS


class Kind(IntEnum):
    """The events. The actor is a side, and the target a hold. None tells a secret."""

    SCAN = 0
    OPEN = 1  # a is the die, b the lock and c the cargo
    FAIL = 2  # a is the die and b the lock
    END = 3  # a and b are the sides' points


class Hold:
    lock: int  # 0 once it is open
    cargo: int  # the secret
    scanned: Annotated[kit.Array[bool], 2]  # by each side


class Game(kit.TurnGame):
    turns_left: int  # of both sides together
    points: Annotated[kit.Array[int], 2]
    holds: Annotated[kit.Array[Hold], HOLDS]


class Scenario(kit.TurnScenario):
    turns: int
    strongest_lock: int


@kit.rule
def roll_cargo(game: Game) -> int:
    return kit.roll(game.setup, 10) - 4


@kit.rule
def start(game: Game, scenario: Scenario, log: kit.Log) -> None:
    for number in range(HOLDS):
        game.holds[number].lock = kit.roll(game.setup, scenario.strongest_lock)
        game.holds[number].cargo = roll_cargo(game)
    game.turns_left = 2 * scenario.turns
    game.mover = game.acting = kit.roll(game.setup, 2) - 1


@kit.rule
def legal(game: Game, scenario: Scenario, agent: int, mask: kit.Mask) -> bool:
    if agent != game.acting:
        return False
    mask[kit.PASS] = True
    for number in range(HOLDS):
        hold = game.holds[number]
        mask[FIRST_SCAN + number] = hold.lock > 0 and not hold.scanned[agent]
        mask[FIRST_CUT + number] = hold.lock > 0
    return True


@kit.rule
def cut(game: Game, number: int, log: kit.Log) -> None:
    hold = game.holds[number]
    die = kit.roll(game.dice, 6)
    if die >= hold.lock:
        kit.emit(log, Kind.OPEN, game.mover, number, die, hold.lock, hold.cargo)
        game.points[game.mover] += hold.cargo
        hold.lock = 0
    else:
        kit.emit(log, Kind.FAIL, game.mover, number, die, hold.lock)
        hold.lock -= 1


@kit.rule
def advance(game: Game, scenario: Scenario, log: kit.Log) -> None:
    if game.action >= FIRST_CUT:
        cut(game, game.action - FIRST_CUT, log)
    elif game.action >= FIRST_SCAN:
        game.holds[game.action - FIRST_SCAN].scanned[game.mover] = True
        kit.emit(log, Kind.SCAN, game.mover, game.action - FIRST_SCAN)
    game.turns_left -= 1
    game.mover = game.acting = 1 - game.mover
    locks = 0
    for number in range(HOLDS):
        locks += game.holds[number].lock
    if game.turns_left == 0 or locks == 0:
        turn_based.end_on_points(game, game.points[0], game.points[1])
        kit.emit(log, Kind.END, kit.NOBODY, kit.NOBODY, game.points[0], game.points[1])


@kit.rule
def score(game: Game, scenario: Scenario, shaped: bool, totals: kit.Floats) -> None:
    lead = game.points[0] - game.points[1]
    turn_based.pay(game, scenario, lead / 10 if shaped else 0.0, totals)


@kit.rule
def resample_hidden(game: Game, scenario: Scenario, side: int) -> None:
    for number in range(HOLDS):
        hold = game.holds[number]
        if hold.lock > 0 and not hold.scanned[side]:
            hold.cargo = roll_cargo(game)
