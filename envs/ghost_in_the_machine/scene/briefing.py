"""The rules in short, and how a game stands."""

from ...kit.guide import Measure
from ..state import Game, Scenario, Status
from . import style


def standing(game: Game, scenario: Scenario) -> list[Measure]:
    """XP is paid only at the end, so these are what it hangs on."""
    ships = [game.ships[index] for index in range(scenario.players)]
    return [
        Measure("Disabled", sum(ship.disabled for ship in ships), style.DISABLED.colour),
        Measure("Boarders", sum(ship.boarders for ship in ships), style.BOARDERS.colour),
        Measure("Escaped", sum(ship.status == Status.ESCAPED for ship in ships), style.PLAYER),
    ]


def reminder(scenario: Scenario) -> dict[str, str]:
    escape = "Once all are clear, they" if scenario.fleet_retreat else "A clear ship"
    leaving = "with a token" if scenario.judged_on_leaving else "in a round that it began with one"
    topics = {
        "Goal": f"The players (S) have {scenario.rounds} rounds to clear every ship of Disabled "
        f"Tokens and boarders. {escape} may escape over any edge. The hijackers (H) win if a "
        f"ship has a token after the last round, if it leaves {leaving}, or if none survives.",
        "A round": "The players set their dials. From the lowest skill up, ships move and take an "
        "action. From the highest down, they attack what is in their arc.",
        "Moving": "A red maneuver gives Auxiliary Power, and a green one takes it away. With any, "
        "a ship cannot dial red, and cannot act without an engineer. A bump or an asteroid "
        "costs the action.",
    }
    virus = {
        "a die picks its speed": scenario.helm_fails,
        "its attacks may be halved or fail": scenario.weapons_fail,
        "each Scan token removes one at the end of the round": scenario.purging,
    }
    if scenario.disabled_tokens and any(virus.values()):
        effects = "; ".join(effect for effect, holds in virus.items() if holds)
        topics["The virus"] = f"While a ship has Disabled Tokens: {effects}."
    topics["Hijackers"] = "A hijacker fires only at the nearest player" + (
        ", and only while it has shields." if scenario.spare_unshielded else "."
    )
    if scenario.boarding_range:
        topics["Boarding"] = (
            f"Within Range {scenario.boarding_range} of a ship with no shields, a hijacker boards."
            + " Each Battle Stations token that is left repels a boarder." * int(scenario.repelling)
        )
    return topics
