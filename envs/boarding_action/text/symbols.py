"""What each symbol in the picture means."""

from collections import defaultdict

from ..state import Scenario
from ..words import carried, weapon_name
from .profiles import profiles_in

_DECK = (
    "Grey squares are bulkheads, and green ones are crates. The stronger lines of the grid are "
    '6" apart. A yellow diamond is an objective, and it is crossed out once it is destroyed.'
)
_MODELS = (
    "Orange circles are the attacker's models, and blue squares are the defender's. A tag such as "
    "B0 or D1 names their unit, and has a white frame while that unit decides. Hollow models are "
    "falling back, and those on red are in melee. A faint band is a unit's last move, a dashed "
    "line is its fire, and a red line is its charge."
)
_PANEL = (
    "The points are those that each side would have if the game ended now. Each unit's card has "
    "its cost and its models, with an empty outline for each that is lost."
)


def symbols(scenario: Scenario) -> dict[str, str]:
    return {
        "The deck in the picture": _deck(scenario),
        "Units in the picture": _units(scenario),
        "In the panel": _PANEL,
    }


def _deck(scenario: Scenario) -> str:
    sentences = [_DECK]
    if scenario.hull_breach:
        sentences.append(
            "The orange area is the breach, and the numbers along the hull are its other sections."
        )
    if not scenario.random_setup:
        sentences.append(
            "In the set-up, numbered circles are the sites that may be chosen, and a blue disc is "
            "the marker of a defending unit."
        )
    if scenario.hidden_setup and not scenario.random_setup:
        sentences.append(
            "The attacker sees only a question mark on it, and cannot land on the blue squares "
            "around it."
        )
    return " ".join(sentences)


def _units(scenario: Scenario) -> str:
    weapons = _weapons_by_letter(scenario)
    if not weapons:
        return _MODELS
    letters = [f"{letter} is {' or '.join(sorted(weapons[letter]))}" for letter in sorted(weapons)]
    return f"{_MODELS} A letter on a model stands for an added weapon: {', '.join(letters)}."


def _weapons_by_letter(scenario: Scenario) -> dict[str, set[str]]:
    weapons = defaultdict[str, set[str]](set)
    for profile in profiles_in(scenario):
        for weapon in carried(profile):
            name = weapon_name(scenario, weapon.number)
            letter = name.upper()[0]
            if weapon.added and ord(letter) == profile.badge:
                weapons[letter].add(name)
    return weapons
