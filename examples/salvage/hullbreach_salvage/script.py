"""The agent `scripted`: it cuts a hold that it knows to be good, or else scans another."""

from hullbreach.envs import kit

from .rules import FIRST_CUT, FIRST_SCAN, HOLDS, Game, Scenario


@kit.rule
def pick(game: Game, scenario: Scenario, agent: int) -> int:
    action = kit.PASS
    for number in range(HOLDS):
        hold = game.holds[number]
        if hold.lock > 0 and not hold.scanned[agent]:
            action = FIRST_SCAN + number
        elif hold.lock > 0 and hold.cargo > 0:
            return FIRST_CUT + number
    return action
