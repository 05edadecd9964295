"""The rules in short, with the numbers and army lists of one scenario."""

from ...kit.guide import percent
from ...kit.names import text_of
from ..rules.wounds import NO_ARMOUR
from ..state import NEVER, DamageTable, Profile, Scenario, Weapon, WeaponType
from ..words import carried, counted, game_length, weapon_name

_A_TURN = (
    "The attacker plays first. All of a side's units move, then shoot, then charge, and then every "
    "melee is fought. A unit with no choice is passed over."
)
_MOVING = (
    'A square is 1". A unit moves 6", or the higher of two dice through crates, and cannot end '
    "next to an enemy. Bulkheads block movement and sight. A model in crates has cover: a 5+ save "
    "against fire. A unit in melee neither moves nor shoots."
)
_SHOOTING = (
    "A unit fires at one target that is in range, in sight and not in melee. A shot hits on "
    '7 - BS. Rapid fire has two shots to 12" or one to full range, but after moving only one to '
    '12". Heavy guns cannot move and fire. A unit that fires either kind cannot then charge.'
)
_WOUNDS = (
    "A hit wounds on 4+ if Strength equals Toughness, and each point of difference changes that by "
    "one, from 2+ to 6. A model rolls its best save, but no armour save against an AP of that "
    "number or lower. Twice its Toughness kills it outright. The cheapest models fall first."
)
_MELEE = (
    'A charge goes 6", or the higher of two dice through crates, and adds an attack. Models in '
    'contact fight in full, and others within 3" make one plain attack. Higher Initiative strikes '
    "first, and fists last. A blow hits on 4+, on 3+ with the higher WS, and on 5+ against more "
    "than double. The side that dealt fewer wounds tests morale, at up to -4 if outnumbered. If it "
    "fails, and the winner beats its 2D6, it is destroyed."
)
_MORALE = (
    "A unit passes on 2D6 up to its Leadership, less 1 below half strength. It also tests if fire "
    'kills a quarter of it in one phase. If it fails, it falls back 2D6" each turn toward the '
    "nearest edge, does nothing else, and is lost there. With half its strength and no enemy "
    'within 6", it tests to regroup. A steadfast unit needs only the 6", and is never destroyed by '
    "pursuit."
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
        "Melee": _melee(scenario),
        "Morale": _MORALE,
        "Objectives": _objectives(scenario),
        "Models": _models(scenario),
        "Weapons": _weapons(scenario),
    }
    return {topic: words for topic, words in topics.items() if words}


def _goal(scenario: Scenario) -> str:
    objectives = (
        counted(scenario.objectives, "objective") if scenario.objectives else "D3 objectives"
    )
    sentences = [
        f"Have the most points after {game_length(scenario)} turns.",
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
    return (
        f"The sides take turns to place the objectives, the defender first, {where} and "
        f'{scenario.objective_spacing}" or more apart. The defender sets up '
        f'{scenario.defender_margin}" or more from the edges{hidden}. Then each attacking unit '
        "chooses how it comes aboard."
    )


def _breach(scenario: Scenario) -> str:
    rolled = "" if scenario.breach_section else "A D6 puts it in the north or south hull. "
    return (
        f"{rolled}It holds {scenario.breach_width * scenario.breach_depth} models, who may move, "
        "shoot and charge at once. The rest walk on in later turns, or are lost if the game ends "
        "first."
    )


def _deep_strike(scenario: Scenario) -> str:
    return (
        f"A unit lands on its site {percent((7 - scenario.on_target_from) / 6)} of the time, and "
        'otherwise scatters 2D6". Off the deck it is lost. So is each model that finds no free '
        'square within 2.5" of that point and clear of enemies and their markers. In that turn it '
        "may only shoot, as if it had moved."
    )


def _melee(scenario: Scenario) -> str:
    sentences = [
        _MELEE,
        "A charge that falls short still moves as far as it rolled."
        if scenario.short_charges_move
        else "A charge that falls short does not move.",
    ]
    if scenario.cover_strikes_first:
        sentences.append(
            "In the round of a charge, models in cover strike before the chargers, or together "
            "with those that have frag grenades. Fists still strike last."
        )
    if scenario.roll_off_draws:
        sentences.append("After a draw the sides roll off, and the loser tests.")
    return " ".join(sentences)


def _objectives(scenario: Scenario) -> str:
    def results(table: DamageTable) -> str:
        return f"damages on {table.damaged_from}+ and destroys on {table.destroyed_from}+"

    return (
        f"Only the attacker harms them, by fire or by a charge, in which all blows hit. A hit "
        f"rolls Strength + D6 against Armour {scenario.armour}. If that is equal, a D6 "
        f"{results(scenario.glancing)}. If it is more, it {results(scenario.penetrating)}. Each "
        "damage adds 1 to those rolls."
    )


def _profiles(scenario: Scenario) -> list[Profile]:
    squads = (scenario.squads[index] for index in range(scenario.units))
    return [squad.models[number] for squad in squads for number in range(squad.count)]


def _models(scenario: Scenario) -> str:
    # The model that kept the most of its profile's weapons stands for the profile.
    profiles = sorted(_profiles(scenario), key=lambda p: -sum(w.added for w in carried(p)))
    lines = {text_of(profile.name): _profile(scenario, profile) for profile in profiles}
    listed = " ".join(f"{name.capitalize()}: {lines[name]}." for name in sorted(lines))
    return f"{listed} A weapon after a + replaces the one of its kind."


def _profile(scenario: Scenario, profile: Profile) -> str:
    numbers = (
        f"WS {profile.ws}, BS {profile.bs}, Strength {profile.plain.strength}, Toughness "
        f"{profile.toughness}, Wounds {profile.wounds}, Initiative {profile.initiative}, Attacks "
        f"{profile.attacks}, Leadership {profile.leadership}"
    )
    traits = {
        f"armour {profile.save}+": profile.save != NEVER,
        f"invulnerable {profile.invulnerable}+": profile.invulnerable != NEVER,
        "steadfast": profile.steadfast,
        "moves and charges with heavy guns": profile.siege_armour,
        "a 6 to hit in melee wounds through armour": profile.melee.rending,
    }
    usual = [weapon_name(scenario, w.number) for w in carried(profile) if not w.added]
    return ", ".join([numbers, *(trait for trait, holds in traits.items() if holds), *usual])


def _weapons(scenario: Scenario) -> str:
    weapons = {
        weapon_name(scenario, weapon.number): weapon
        for profile in _profiles(scenario)
        for weapon in carried(profile)
    }
    return " ".join(f"{name.capitalize()}: {_weapon(weapons[name])}." for name in sorted(weapons))


def _weapon(weapon: Weapon) -> str:
    kind = WeaponType(weapon.kind)
    is_melee = kind == WeaponType.MELEE
    parts = {
        kind.name.lower().replace("_", " "): True,
        f'{weapon.reach}"': weapon.reach,
        f"Strength {weapon.strength}": weapon.strength and not is_melee,
        f"AP {weapon.ap}": weapon.reach and weapon.ap != NEVER,
        f"{weapon.shots} shots": weapon.shots > 1,
        "double Strength, strikes last": weapon.strikes_last,
        "no armour save": is_melee and weapon.ap == NO_ARMOUR,
        "for charging into cover": kind == WeaponType.FRAG,
        "only for objectives": kind == WeaponType.GRENADE,
        f"{weapon.dice} dice against objectives": weapon.dice > 1,
        "2 dice against objectives within half range": weapon.melta,
        "a 1 to hit wounds the firer": weapon.gets_hot,
        "D6 automatic hits that ignore cover": weapon.flame,
        "a 6 to hit wounds through armour": weapon.rending,
    }
    return ", ".join(part for part, holds in parts.items() if holds)
