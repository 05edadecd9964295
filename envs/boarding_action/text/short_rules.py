"""The rules in short, with the numbers and army lists of one scenario."""

from ...kit.guide import percent
from ..rules.deck import SECTIONS
from ..state import SITES, DamageTable, Scenario
from ..words import counted, game_length
from .profiles import list_models, list_weapons
from .symbols import symbols

_A_TURN = (
    "The attacker plays first. All of a side's units move, then shoot, then charge. Then every "
    "melee is fought, and both sides strike in it. A unit with no choice is passed over. A D6 is "
    "one die, 2D6 is the sum of two, and 4+ means a roll of 4 or more."
)
_MOVING = (
    'A square is 1". A unit moves 6", or the higher of two dice through crates, and cannot end '
    "next to an enemy. Bulkheads block movement and sight. A model in crates has cover: a 5+ save "
    "against fire. A unit in melee neither moves nor shoots."
)
_SHOOTING = (
    "A unit fires at one target that is in range, in sight and not in melee. A shot hits on 7 less "
    "the firer's Ballistic Skill (BS), and at best on 2+. Rapid fire has two shots to 12\" or one "
    'to full range, but after moving only one to 12". Heavy guns cannot move and fire. A unit that '
    "fires either kind cannot then charge. Assault guns and pistols have no such limits."
)
_WOUNDS = (
    "A hit wounds on 4+ if Strength equals Toughness, and each point of difference changes that by "
    "one, from 2+ to 6. It cannot wound if Toughness is higher by 4 or more. The model then rolls "
    "its best save, but has no armour save if the weapon's armour piercing (AP) is that number or "
    "lower. A failed save costs one of its Wounds, or all of them against a Strength of twice its "
    "Toughness. The cheapest models fall first."
)
_CHARGING = (
    'A charge goes 6", or the higher of two dice through crates, and needs no sight. It starts a '
    "melee, and gives each model in contact one more attack in that round."
)
_MELEE = (
    'A model in contact makes all its Attacks with its melee weapon. Others within 3" make one '
    "attack with no weapon. Higher Initiative strikes first, so a model may die before it strikes. "
    "Equals strike together, and fists last. A blow hits on 4+, on 3+ with the higher Weapon Skill "
    "(WS), and on 5+ against more than double. Hits wound as shots do, but cover gives no save."
)
_LOSING_A_MELEE = (
    "The side that dealt fewer wounds tests morale. It has -1 if it is outnumbered, and -2, -3 or "
    "-4 at two, three or four to one. If it fails, both sides roll 2D6. The whole unit is "
    "destroyed if the winner rolls higher, and otherwise falls back. If it passes, the models "
    'close in by up to 6", and fight again in the next turn of either side.'
)
_MORALE = (
    "A unit tests when it loses a melee, or when fire kills a quarter of it in one phase. It "
    "passes on 2D6 up to its best Leadership, less 1 below half strength. If it fails, it falls "
    'back 2D6" at once and in each of its turns, toward the nearest edge, and is lost there. '
    "Meanwhile it neither shoots nor charges. With at least half its strength and no enemy within "
    '6", it tests to regroup. A steadfast unit needs only the 6", and fights on if it is caught '
    "after a melee."
)


def reminder(scenario: Scenario) -> dict[str, str]:
    topics = {
        "Goal": _goal(scenario),
        "Set-up": "" if scenario.random_setup else _set_up(scenario),
        "The breach": _breach(scenario) if scenario.hull_breach else "",
        "Deep Strike": _deep_strike(scenario) if scenario.deep_strike else "",
        "A turn": _A_TURN,
        "Moving": _MOVING,
        "Shooting": _SHOOTING,
        "Wounds": _WOUNDS,
        "Charging": _charging(scenario),
        "Melee": _melee(scenario),
        "Losing a melee": _losing_a_melee(scenario),
        "Morale": _MORALE,
        "Objectives": _objectives(scenario),
        "Models": list_models(scenario),
        "Weapons": list_weapons(scenario),
        **symbols(scenario),
    }
    return {topic: words for topic, words in topics.items() if words}


def _goal(scenario: Scenario) -> str:
    objectives = "1 to 3 objectives, by a roll"
    if scenario.objectives:
        objectives = counted(scenario.objectives, "objective")
    sentences = [
        f"Have the most points after {game_length(scenario)} turns. Equal points draw.",
        f"The game has {objectives}.",
        f"Each gives {scenario.objective_points} to the attacker (B, round) if it is "
        "destroyed, and otherwise to the defender (D, square).",
    ]
    if scenario.unit_points:
        sentences.append(
            "An enemy unit gives its cost if it is destroyed or falling back, and half of that "
            "below half strength."
        )
    if scenario.last_turn > scenario.turns:
        rolls = (f"{scenario.go_on[turn]}+" for turn in range(scenario.turns, scenario.last_turn))
        sentences.append(f"Each turn after turn {scenario.turns} needs a D6: {', '.join(rolls)}.")
    return " ".join(sentences)


def _set_up(scenario: Scenario) -> str:
    margin = scenario.objective_margin
    where = f'{margin}" or more from the edges' if margin else "at any open site"
    hidden = ", hidden until the boarders are in" if scenario.hidden_setup else ""
    ways = {"by the breach": scenario.hull_breach, "by Deep Strike": scenario.deep_strike}
    entry = " or ".join(way for way, is_open in ways.items() if is_open)
    return (
        f"The sides take turns to place the objectives, the defender first, {where} and "
        f'{scenario.objective_spacing}" or more apart. The defender sets up '
        f'{scenario.defender_margin}" or more from the edges{hidden}. Then each attacking unit '
        f"comes aboard {entry}."
    )


def _breach(scenario: Scenario) -> str:
    place = "A D6 puts it in the north or south hull."
    if scenario.breach_section:
        hull = "north" if scenario.breach_section <= SECTIONS // 2 else "south"
        place = f"It is in section {scenario.breach_section}, in the {hull} hull."
    room = counted(scenario.breach_width * scenario.breach_depth, "model")
    return (
        f"{place} It holds {room}, who may move, shoot and charge at once. The rest walk on in "
        "later turns, or are lost if the game ends first."
    )


def _deep_strike(scenario: Scenario) -> str:
    return (
        f'{_scatter(scenario)} Each model needs a free square within 2.5" of where the unit comes '
        "down, and not next to an enemy or its marker. A model that finds none is lost, so "
        "bulkheads and enemies are a risk. In that turn the unit may only shoot, as if it had "
        "moved."
    )


def _scatter(scenario: Scenario) -> str:
    on_target = (7 - scenario.on_target_from) / 6
    if on_target == 1:
        return "A unit lands on the site that it aims at."
    words = (
        f"A unit lands on the site that it aims at {percent(on_target)} of the time, and otherwise "
        'scatters 2D6" in a random direction. Off the deck it is lost, with all its models.'
    )
    risks = [1 - scenario.stays_on_deck[site] for site in range(SITES)]
    return (
        f"{words} That risk is {percent(min(risks))} at the safest site, and "
        f"{percent(max(risks))} at the worst, in a corner."
    )


def _charging(scenario: Scenario) -> str:
    if scenario.short_charges_move:
        return f"{_CHARGING} A charge that falls short still moves as far as it rolled."
    return f"{_CHARGING} A charge that falls short does not move."


def _melee(scenario: Scenario) -> str:
    if not scenario.cover_strikes_first:
        return _MELEE
    return (
        f"{_MELEE} In the round of a charge, models in cover strike before the chargers, or "
        "together with those that have frag grenades. Fists still strike last."
    )


def _losing_a_melee(scenario: Scenario) -> str:
    if scenario.roll_off_draws:
        return f"{_LOSING_A_MELEE} After a draw the sides roll off, and the loser tests."
    return f"{_LOSING_A_MELEE} After a draw nobody tests, and the fight goes on."


def _objectives(scenario: Scenario) -> str:
    def results(table: DamageTable) -> str:
        return f"damages on {table.damaged_from}+ and destroys on {table.destroyed_from}+"

    return (
        f"Only the attacker harms them, by fire or by a charge, in which all blows hit. A hit "
        f"rolls Strength + D6 against Armour {scenario.armour}. If that is equal, a D6 "
        f"{results(scenario.glancing)}. If it is more, it {results(scenario.penetrating)}. Each "
        "damage adds 1 to those rolls. A charge at an objective cannot end next to an enemy, so "
        "its guards must be cleared first."
    )
