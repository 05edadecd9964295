"""A position, as one ship sees it."""

import math

from ...kit.bits import has
from ...kit.events import NOBODY
from ..narration import ENDINGS, maneuver_name, tag_of
from ..rules.combat import is_about_reroll, misses_of
from ..rules.ending import fate_on_leaving
from ..rules.geometry import Pose, gap, pose_of, range_band, room_toward, to_local
from ..rules.outfits import is_asking
from ..rules.ships import in_play, is_player
from ..rules.templates import TOP_SPEED, maneuver_at
from ..rules.weapons import has_shot, is_torpedo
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
from ..upgrades import RENEWABLE, Upgrade, upgrades_in

PHASES = {
    Phase.PLANNING: "Planning",
    Phase.MOVEMENT: "Activation: maneuvers",
    Phase.ACTION: "Activation: actions",
    Phase.COMBAT: "Combat",
    Phase.DEPLOYMENT: "Deployment",
    Phase.PREPARATION: "Planning: cards",
    Phase.REPAIRS: "End Phase",
}
_FATES = {
    Status.ESCAPED: "escape",
    Status.DESTROYED: "count as destroyed",
    Status.LOST: "fail the mission",
}
_COMPASS = (
    *("east", "north-east", "north", "north-west"),
    *("west", "south-west", "south", "south-east"),
)


def describe(game: Game, scenario: Scenario, index: int) -> str:
    lines = [_stage(game, scenario)]
    if is_asking(game):
        lines.append(question_in_words(game, scenario))
    for other in [index, *(other for other in range(scenario.ships) if other != index)]:
        lines += _ship_lines(game, scenario, index, other)
        if cards := cards_in_words(game, scenario, other):
            lines.append(f"  Cards: {cards}.")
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


def clock_in_words(game: Game, scenario: Scenario) -> str:
    now = f"Round {game.round_number}" if game.round_number else "Before round 1"
    return f"{now} of {scenario.rounds}"


def _stage(game: Game, scenario: Scenario) -> str:
    clock = clock_in_words(game, scenario)
    if game.over:
        return f"{clock}. {ENDINGS[Ending(game.ending)]}."
    stage = f"{clock}. {PHASES[Phase(game.phase)]}"
    if not Phase.MOVEMENT <= game.phase <= Phase.COMBAT:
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
    if game.phase == Phase.COMBAT and ship.target != NOBODY:
        weapon = game.outfits[other].chosen
        means = f" with its {Upgrade(weapon).label}" if weapon else ""
        lines.append(f"  It is about to attack {tag_of(scenario, ship.target)}{means}.")
    return lines


def _arrival(game: Game, scenario: Scenario, index: int) -> str:
    if is_player(scenario, index):
        return "has yet to deploy"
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
    if has_shot(game, scenario, index, other):
        words += " It is in your arc and range."
    if has_shot(game, scenario, other, index):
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
        words += f" If it left the board now, it would {fate_in_words(game, scenario, index)}."
    return words


def fate_in_words(game: Game, scenario: Scenario, index: int) -> str:
    """Of a ship that left the board now."""
    if not is_player(scenario, index):
        return "be out of the game"
    return _FATES[fate_on_leaving(game, scenario, index)]


def cards_in_words(game: Game, scenario: Scenario, index: int) -> str:
    cards = []
    for upgrade in upgrades_in(scenario.cards[index].upgrades):
        outfit = game.outfits[index]
        if tokens := outfit.time_tokens[upgrade]:
            cards.append(f"{upgrade.label} (time tokens {tokens})")
        elif has(outfit.face_down, upgrade):
            cards.append(f"{upgrade.label} ({'disabled' if upgrade in RENEWABLE else 'discarded'})")
        else:
            cards.append(upgrade.label)
    return ", ".join(cards)


def question_in_words(game: Game, scenario: Scenario) -> str:
    question = game.question
    upgrade = Upgrade(question.upgrade)
    ship = tag_of(scenario, question.ship)
    words = f"{ship} may use its {upgrade.label}."
    if is_torpedo(upgrade):
        words = f"{ship} may spend its Target Lock, or keep it for its {upgrade.label}."
    if upgrade == Upgrade.HELMSMAN:
        return f"{words} It is about to fly {maneuver_name(question.revealed)}."
    if not is_about_reroll(upgrade):
        return words
    current = game.attack
    return (
        f"{words} Its attack on {tag_of(scenario, current.target)} shows {current.hits} hit, "
        f"{current.criticals} critical, {current.stations} Battle Stations and {current.blanks} "
        f"blank. It may reroll {misses_of(current)}. The defender will roll {current.defence_dice}."
    )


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
