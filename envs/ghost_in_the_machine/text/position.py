"""A position, as one ship sees it."""

import math

from ...kit.events import NOBODY
from ..narration import ENDINGS, maneuver_name, tag_of
from ..rules.combat import OUT_OF_RANGE, measure_shot
from ..rules.geometry import Pose, gap, pose_of, range_band, room_toward, to_local
from ..rules.ships import in_play, is_clear, is_player
from ..rules.templates import TOP_SPEED, maneuver_at
from ..scenario import ship_names
from ..scenario.ships import DIAL_ROWS
from ..state import (
    NO_MANEUVER,
    ROLLED_BEARING,
    Card,
    Difficulty,
    Ending,
    Game,
    Phase,
    Scenario,
    Ship,
    Status,
)

PHASES = {
    Phase.PLANNING: "Planning",
    Phase.MOVEMENT: "Activation: maneuvers",
    Phase.ACTION: "Activation: actions",
    Phase.COMBAT: "Combat",
}
_COMPASS = (
    *("east", "north-east", "north", "north-west"),
    *("west", "south-west", "south", "south-east"),
)


def describe(game: Game, scenario: Scenario, index: int) -> str:
    lines = [_stage(game, scenario)]
    for other in [index, *(other for other in range(scenario.ships) if other != index)]:
        lines += _ship_lines(game, scenario, index, other)
    for number in range(scenario.asteroids):
        rock = game.asteroids[number]
        where = f"An asteroid of radius {int(rock.radius)} is at {int(rock.x)}, {int(rock.y)}"
        if in_play(game.ships[index]):
            where += f": {_offset(pose_of(game.ships[index]), rock.x, rock.y)}"
        lines.append(f"{where}.")
    return "\n".join(lines)


def place_in_words(pose: Pose) -> str:
    degrees = round(math.degrees(math.atan2(pose.sin, pose.cos))) % 360
    point = _COMPASS[round(degrees / 45) % len(_COMPASS)]
    heading = point if degrees % 45 == 0 else f"about {point} ({degrees} degrees)"
    return f"{int(pose.x)}, {int(pose.y)}, facing {heading}"


def _stage(game: Game, scenario: Scenario) -> str:
    clock = f"Round {game.round_number} of {scenario.rounds}"
    if game.over:
        return f"{clock}. {ENDINGS[Ending(game.ending)]}."
    stage = f"{clock}. {PHASES[Phase(game.phase)]}"
    if game.phase == Phase.PLANNING:
        return f"{stage}."
    return f"{stage}, for the ships of skill {scenario.skill_groups[game.skill_step].skill}."


def _ship_lines(game: Game, scenario: Scenario, index: int, other: int) -> list[str]:
    ship = game.ships[other]
    name = ship_names(scenario.players, scenario.ships)[other]
    friendly = is_player(scenario, other) == is_player(scenario, index)
    role = "you" if other == index else "friend" if friendly else "enemy"
    title = f"{tag_of(scenario, other)} ({name}, {role})"
    if ship.status == Status.WAITING:
        return [f"{title} {_arrival(game, scenario, other)}.", _printed(scenario.cards[other])]
    if not in_play(ship):
        return [f"{title} is out of play: {Status(ship.status).name.lower()}."]
    lines = [f"{title} is at {place_in_words(pose_of(ship))}."]
    if other == index:
        lines.append(_room(ship))
    elif in_play(game.ships[index]):
        lines.append(_relation(game, scenario, index, other))
    lines += [_condition(game, scenario, other), _printed(scenario.cards[other])]
    if friendly and ship.maneuver != NO_MANEUVER:
        lines.append(f"  Its dial is set to {maneuver_name(ship.maneuver)}.")
    return lines


def _arrival(game: Game, scenario: Scenario, index: int) -> str:
    formations = (scenario.formations[number] for number in range(scenario.formation_count))
    formation = next(each for each in formations if index < each.first_ship + each.ships)
    rolled = formation.bearing == ROLLED_BEARING
    bearing = "a bearing that is rolled" if rolled else f"bearing {formation.bearing}"
    due = max(formation.arrival_round, game.round_number + 1)
    leader = tag_of(scenario, formation.first_ship)
    company = "" if index == formation.first_ship else f", beside {leader}"
    return f"arrives in round {due}, at {bearing}{company}"


def _offset(frame: Pose, x: float, y: float) -> str:
    ahead, left = to_local(frame, x, y)
    along = f"{abs(ahead):.0f} {'ahead' if ahead >= 0 else 'behind'}"
    return f"{along} and {abs(left):.0f} to your {'left' if left >= 0 else 'right'}"


def _room(ship: Ship) -> str:
    ahead = room_toward(ship.x, ship.y, ship.cos, ship.sin)
    left = room_toward(ship.x, ship.y, -ship.sin, ship.cos)
    right = room_toward(ship.x, ship.y, ship.sin, -ship.cos)
    return (
        f"  The edge is {ahead:.0f} ahead, {left:.0f} to your left and {right:.0f} to your right."
    )


def _relation(game: Game, scenario: Scenario, index: int, other: int) -> str:
    own = pose_of(game.ships[index])
    theirs = pose_of(game.ships[other])
    words = f"  It is {_offset(own, theirs.x, theirs.y)}, at Range {range_band(gap(own, theirs))}."
    if is_player(scenario, index) == is_player(scenario, other):
        return words
    if measure_shot(game, scenario, index, other)[0] != OUT_OF_RANGE:
        words += " It is in your arc and range."
    if measure_shot(game, scenario, other, index)[0] != OUT_OF_RANGE:
        words += " You are in its arc and range."
    return words


def _condition(game: Game, scenario: Scenario, index: int) -> str:
    ship = game.ships[index]
    card = scenario.cards[index]
    tokens = {
        "Disabled Tokens": ship.disabled,
        "boarders": ship.boarders,
        "Auxiliary Power": ship.auxiliary_power,
        "Evade": ship.evade,
        "Scan": ship.scan,
        "Battle Stations": ship.battle_stations,
        "Battle Stations kept for boarders": ship.repel_stations,
    }
    parts = [f"Hull {ship.hull} of {card.hull}", f"shields {ship.shields} of {card.shields}"]
    parts += [f"{name} {count}" for name, count in tokens.items() if count]
    if ship.lock != NOBODY:
        parts.append(f"Target Lock on {tag_of(scenario, ship.lock)}")
    words = f"  {', '.join(parts)}."
    if ship.lost_action:
        words += " It has lost its action in this round."
    if is_player(scenario, index):
        words += f" If it left the board now, it would {fate_on_leaving(game, scenario, index)}."
    return words


def fate_on_leaving(game: Game, scenario: Scenario, index: int) -> str:
    if not is_player(scenario, index):
        return "be out of the game"
    clear = game.ships[index].was_clear
    may_retreat = game.ships[index].may_retreat
    if scenario.judged_on_leaving:
        fleet = [game.ships[other] for other in range(scenario.players)]
        all_clear = all(is_clear(ship) for ship in fleet if in_play(ship))
        clear = is_clear(game.ships[index])
        may_retreat = clear and (all_clear or not scenario.fleet_retreat)
    if may_retreat:
        return "escape"
    return "count as destroyed" if clear else "fail the mission"


def _printed(card: Card) -> str:
    values = f"Skill {card.skill}, attack {card.attack}, agility {card.agility}, hull {card.hull}"
    return f"  {values}, shields {card.shields}, arc {card.arc}. Dial: {_dial(card)}."


def _dial(card: Card) -> str:
    rows = []
    for row, (bearing, *_) in DIAL_ROWS.items():
        speeds = range(1, TOP_SPEED[bearing] + 1)
        colours = {speed: Difficulty(card.dial[maneuver_at(bearing, speed)]) for speed in speeds}
        entries = [
            f"{speed}{colour.name[0].lower()}" for speed, colour in colours.items() if colour
        ]
        if entries:
            rows.append(f"{row.replace('_', ' ')} {' '.join(entries)}")
    return "; ".join(rows)
