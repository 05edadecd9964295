"""The events, the position and the rules in words. None of this is compiled."""

from hullbreach.envs import kit
from hullbreach.envs.kit import turn_based

from .rules import HOLDS, SIDES, Game, Hold, Kind, Scenario


def narrate(scenario: Scenario, event: kit.Event) -> str:
    if event.kind == Kind.END:
        return turn_based.verdict(SIDES, event.a, event.b)
    if event.kind == Kind.SCAN:
        return f"{SIDES[event.actor]} scans hold {event.target}"
    cut = f"{SIDES[event.actor]} cuts hold {event.target}, needs {event.b} and rolls {event.a}"
    if event.kind == Kind.OPEN:
        return f"{cut}: it opens, and its cargo is worth {event.c}"
    return f"{cut}: the lock weakens to {event.b - 1}"


def hold_in_words(hold: Hold, side: int) -> str:
    if hold.lock == 0:
        return "open"
    known = side == kit.ANY_SIDE or hold.scanned[side]
    return f"lock {hold.lock}, cargo {hold.cargo if known else 'unknown'}"


def standing(game: Game) -> str:
    points = f"{SIDES[0]} {game.points[0]}, {SIDES[1]} {game.points[1]}"
    return f"Points: {points}. Turns left, of both crews: {game.turns_left}"


def describe(game: Game, scenario: Scenario, agent: int) -> str:
    lines = [standing(game)]
    for number in range(HOLDS):
        hold = game.holds[number]
        note = " (the other crew has scanned it)" if hold.scanned[1 - agent] else ""
        lines.append(f"Hold {number}: {hold_in_words(hold, agent)}{note}")
    return "\n".join(lines)


def reminder(scenario: Scenario) -> dict[str, str]:
    return {
        "Goal": f"Have the most points after {scenario.turns} turns each, or once all is open.",
        "Scanning": "A hold's cargo is worth from -3 to 6 points. A scan shows it to you alone.",
        "Cutting": "Roll a d6. If it reaches the lock, you take the cargo, good or bad. "
        "If not, the lock weakens by 1 for both crews.",
    }
