"""A second, obvious reading of the geometry, of what is legal, and of what each card does."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
from shapely import LineString, Polygon, affinity, box

from hullbreach.envs.ghost_in_the_machine.rules.geometry import compose, edge_gap
from hullbreach.envs.ghost_in_the_machine.rules.movement import landing_of
from hullbreach.envs.ghost_in_the_machine.rules.templates import NAMES, end_pose
from hullbreach.envs.ghost_in_the_machine.state import Difficulty, Phase, Status
from hullbreach.envs.ghost_in_the_machine.upgrades import BY_KEY, Upgrade

VARIANTS = {
    "hijacker-agents": ("squadron", {"hijackers": "agents"}),
    "extremes": (
        "fleet",
        {
            "hijackers": "agents",
            "player_ships": ["explorer", "hulk"],
            "retreat": "fleet",
            "rounds": 40,
            "elite_shields": 2,
            "skill": {"players": 0, "hijackers": 12, "elite": 12},
            "asteroids": {"count": 10, "min_radius": 40, "max_radius": 40},
            "viral_infection.tokens": 24,
            "shields_are_collapsing.fraction": 0,
            "boarding_action": {"range": 3, "tokens": 6},
            "ships.hulk": {"attack": 12, "agility": 8, "hull": 20, "shields": 10, "arc": 360},
            "ships.hulk.reverse": "1w 6r",
            "ships.hulk.straight": "1g",
            "formations.echo": {"ship": "hulk", "round": 1, "bearing": 1, "ships_at": [2]},
        },
    ),
}
BOARD = box(0, 0, 914.4, 914.4)
ATTACK_DIE = ["hit"] * 3 + ["critical"] + ["stations"] * 2 + ["blank"] * 2
RANGES = {
    "primary": (1, 2, 3),
    "dorsal_phaser_array": (1, 2),
    "photon_torpedoes": (2, 3),
    "quantum_torpedoes": (2, 3),
}


def placed(shape, pose):
    return affinity.affine_transform(
        shape, (pose.cos, -pose.sin, pose.sin, pose.cos, pose.x, pose.y)
    )


def base(pose):
    return placed(box(-20, -20, 20, 20), pose)


def arc(pose, degrees):
    angles = np.radians(np.linspace(-degrees / 2, degrees / 2, 9))
    rim = [(3000 * math.cos(angle), 3000 * math.sin(angle)) for angle in angles]
    return placed(Polygon(rim if degrees == 360 else [(0, 0), *rim]), pose)


def shot_distance(attacker, degrees, target):
    inside = base(target).intersection(arc(attacker, degrees).buffer(1e-6))
    return math.inf if inside.is_empty else base(attacker).distance(inside)


def template(name, share=1.0):
    """In the ship's own frame, from the printed dimensions."""
    bearing, _, speed = name.rpartition("_")
    speed, kind = int(speed), bearing.partition("_")[0]
    if kind in ("bank", "turn"):
        radius = {"bank": (80, 130, 180, 230), "turn": (35, 62.5, 90)}[kind][speed - 1]
        angles = np.linspace(0, share * math.radians(45 if kind == "bank" else 90), 400)
        side = 1 if bearing.endswith("left") else -1
        inner, outer = (
            [(20 + r * math.sin(a), side * (radius - r * math.cos(a))) for a in angles]
            for r in (radius - 10, radius + 10)
        )
        return Polygon(inner + outer[::-1])
    ahead = -1 if kind == "reverse" else 1
    line = LineString([(20 * ahead, 0), ((20 + 40 * speed * share) * ahead, 0)])
    return line.buffer(10, cap_style="flat")


def gap(first, second):
    return base(first).distance(base(second)) - 1e-6


def nearest_first(game, index, others):
    ship = game.ships[index]
    flying = [i for i in others if i != index and game.ships[i].status == Status.IN_PLAY]
    return sorted(
        flying, key=lambda i: (game.ships[i].x - ship.x) ** 2 + (game.ships[i].y - ship.y) ** 2
    )


def cards_of(scenario, index):
    return {key for key, card in BY_KEY.items() if scenario.cards[index].upgrades & 2**card}


def disabled_cards(game, scenario, index):
    cards = cards_of(scenario, index) - {"subspace_field"}
    return {key for key in cards if game.outfits[index].face_down & 2 ** BY_KEY[key]}


def ready_cards(game, scenario, index):
    return {
        key
        for key in cards_of(scenario, index)
        if not game.outfits[index].face_down & 2 ** BY_KEY[key]
        and not game.outfits[index].time_tokens[BY_KEY[key]]
    }


def range_of(game, scenario, index, target, weapon):
    """None if the weapon does not reach."""
    degrees = 360 if weapon == "dorsal_phaser_array" else scenario.cards[index].arc
    distance = shot_distance(game.ships[index], degrees, game.ships[target])
    band = max(math.ceil((min(distance, 999) - 1e-6) / 100), 1)
    return band if band in RANGES[weapon] else None


def legal_actions(game, scenario, index):
    ship = game.ships[index]
    player = index < scenario.players
    if game.phase == Phase.DEPLOYMENT:
        return free_places(game, scenario, index)
    if ship.status != Status.IN_PLAY:
        return set()
    if game.question.upgrade:
        return answers(game, scenario, index) if index == game.question.ship else set()
    others = range(scenario.players, scenario.ships) if player else range(scenario.players)
    enemies = nearest_first(game, index, others)
    its_turn = scenario.cards[index].skill == scenario.skill_groups[game.skill_step].skill
    if game.phase == Phase.PLANNING and player:
        return dial(scenario.cards[index], ship.auxiliary_power)
    if game.phase == Phase.MOVEMENT and its_turn and not player:
        return hijacker_maneuvers(game, scenario, index)
    if game.phase == Phase.COMBAT and its_turn and player:
        return attacks(game, scenario, index, enemies)
    if game.phase == Phase.ACTION and its_turn and not ship.lost_action:
        return actions(game, scenario, index, enemies)
    return set()


def free_places(game, scenario, index):
    deployed = [ship.x for ship in game.ships[: scenario.players] if ship.status == Status.IN_PLAY]
    if index != len(deployed):
        return set()
    places = enumerate(np.linspace(914.4 / 4 + 20, 3 * 914.4 / 4 - 20, 9))
    return {
        f"deploy_{slot}" for slot, x in places if all(abs(x - taken) > 40 for taken in deployed)
    }


def dial(card, power):
    allowed = [Difficulty.GREEN, Difficulty.WHITE] + [Difficulty.RED] * int(power == 0)
    return {
        name for name, colour in zip(NAMES, card.dial.tolist(), strict=True) if colour in allowed
    }


def hijacker_maneuvers(game, scenario, index):
    """Under pursuit, those that keep it on the board for longest, with room to spare if any do."""
    ship = game.ships[index]
    card = scenario.cards[index]
    legal = dial(card, ship.auxiliary_power)
    if not scenario.pursuit:
        return legal

    def power_after(power, name):
        change = {Difficulty.GREEN: -1, Difficulty.WHITE: 0, Difficulty.RED: 1}
        return max(power + change[card.dial[NAMES.index(name)]], 0)

    def can_stay(pose, power, rounds, margin):
        ends = ((compose(pose, end_pose(NAMES.index(name))), name) for name in dial(card, power))
        return rounds == 0 or any(
            edge_gap(end) >= margin and can_stay(end, power_after(power, name), rounds - 1, margin)
            for end, name in ends
        )

    def safety(name):
        end = landing_of(game, scenario, index, NAMES.index(name)).pose
        if not BOARD.buffer(1e-6).contains(base(end)):
            return -1
        power = power_after(ship.auxiliary_power, name)
        tests = ((1, -1e-6), (2, -1e-6), (3, -1e-6), (3, 40))
        return sum(can_stay(end, power, rounds, margin) for rounds, margin in tests)

    safeties = {name: safety(name) for name in legal}
    return {name for name in legal if safeties[name] == max(safeties.values())}


def attacks(game, scenario, index, enemies):
    ready = ready_cards(game, scenario, index)
    legal = {"pass"}
    for slot, enemy in enumerate(enemies):
        weapons = {"primary": f"attack_{slot}", "dorsal_phaser_array": f"dorsal_{slot}"}
        if game.ships[index].lock == enemy:
            weapons |= {name: name for name in ("photon_torpedoes", "quantum_torpedoes")}
        for weapon, action in weapons.items():
            if weapon in {"primary", *ready} and range_of(game, scenario, index, enemy, weapon):
                legal.add(action)
    return legal


def actions(game, scenario, index, enemies):
    ship = game.ships[index]
    player = index < scenario.players
    ready = ready_cards(game, scenario, index)
    gaps = [gap(ship, game.ships[enemy]) for enemy in enemies]
    boards = not player and any(
        game.ships[enemy].shields == 0 and apart <= 100 * scenario.boarding_range > 0
        for enemy, apart in zip(enemies, gaps, strict=True)
    )
    engineer = scenario.cards[index].engineer or "engineering_officer" in ready
    if boards or (ship.auxiliary_power and not engineer):
        return set()
    legal = {"pass", "evade", "scan", "battle_stations"} | (ready & {"subspace_field"})
    legal |= {"repel_stations"} if player else set()
    legal |= {f"enable_{card}" for card in disabled_cards(game, scenario, index)}
    return legal | {f"lock_{slot}" for slot, apart in enumerate(gaps) if apart <= 300}


def answers(game, scenario, index):
    ship = game.ships[index]
    card = Upgrade(game.question.upgrade).key
    ready = ready_cards(game, scenario, index)
    assert card in ready
    if card == "helmsman":
        bearing, _, speed = NAMES[game.question.revealed].rpartition("_")
        return {f"{bearing}_{int(speed) + change}" for change in (-1, 0, 1)} & set(NAMES)
    if card in ("tactical_officer", "photon_torpedoes", "quantum_torpedoes"):
        legal = {"pass", "spend_lock"} if ship.lock == game.attack.target else {"pass"}
        return legal | ({"reroll"} if "tactical_officer" in ready else set())
    if card == "operations_officer":
        return {"pass", "repair_shield"} if ship.evade and not ship.shields else set()
    if card == "emh":
        crew = {"engineering_officer", "helmsman", "tactical_officer"} & cards_of(scenario, index)
        uses = {f"enable_{each}" for each in crew & disabled_cards(game, scenario, index)}
        return uses | {"pass"} if len(crew) > 1 else uses
    legal = set() if card == "inspiring" else {"pass"}
    tokens = {
        "evade": ship.evade,
        "scan": ship.scan,
        "battle_stations": ship.battle_stations + ship.repel_stations,
    }
    for slot, other in enumerate(nearest_first(game, index, range(scenario.players))):
        friend = game.ships[other]
        if gap(ship, friend) > 100:
            continue
        if card == "coordinated_assault":
            legal |= {f"give_{token}_{slot}" for token, count in tokens.items() if count}
        if card == "inspiring" and friend.auxiliary_power:
            legal.add(f"help_{slot}")
        damaged = friend.shields < scenario.cards[other].shields
        if card == "extend_shields" and ship.shields and damaged:
            legal.add(f"help_{slot}")
    return legal


def holdings(game, scenario):
    """What lies on each player's ship and cards, by player and name."""
    held = Counter()
    for index in range(scenario.players):
        ship = game.ships[index]
        for name in ("auxiliary_power", "shields", "evade", "scan"):
            held[index, name] = ship[name]
        held[index, "battle_stations"] = ship.battle_stations + ship.repel_stations
        for card in cards_of(scenario, index):
            held[index, "time", card] = int(game.outfits[index].time_tokens[BY_KEY[card]])
            held[index, "disabled", card] = int(card in disabled_cards(game, scenario, index))
    return held


def holdings_after_answer(game, scenario, index, action):
    """To a card that works outside moves and attacks."""
    card = Upgrade(game.question.upgrade).key
    held = holdings(game, scenario)
    if action == "pass":
        return held
    if card == "emh":
        held[index, "time", card] = 2
        held[index, "disabled", action.removeprefix("enable_")] = 0
        return held
    if card == "operations_officer":
        held[index, "evade"] -= 1
        held[index, "shields"] += 1
        return held
    verb, _, slot = action.rpartition("_")
    friend = nearest_first(game, index, range(scenario.players))[int(slot)]
    if card == "inspiring":
        held[friend, "auxiliary_power"] -= 1
    if card == "extend_shields":
        held[index, "time", card] = 3
        held[index, "auxiliary_power"] += 1
        held[friend, "shields"] += 1
    if card == "coordinated_assault":
        held[index, verb.removeprefix("give_")] -= 1
        held[friend, verb.removeprefix("give_")] += 1
    return held


def after_the_helmsman(game, scenario, index, action):
    """The maneuver that is flown, whether the card is still ready, and Auxiliary Power."""
    colour = scenario.cards[index].dial[NAMES.index(action)]
    efficient = "impulse_efficiency" in ready_cards(game, scenario, index)
    change = {Difficulty.GREEN: -1, Difficulty.WHITE: -efficient}.get(colour, 1)
    power = max(game.ships[index].auxiliary_power + change, 0)
    return action, action == NAMES[game.question.revealed], power


def damage_of_attack(game, scenario, index, target, weapon, roll):
    """Of a purged player that rerolls whenever it may, on a shielded ship with no tokens."""
    ship = game.ships[index]
    cards = ready_cards(game, scenario, index)
    band = range_of(game, scenario, index, target, weapon)
    primary = scenario.cards[index].attack
    count = {
        "primary": primary + (band == 1) + (band == 2 and "overcharged_phasers" in cards),
        "dorsal_phaser_array": 3,
        "photon_torpedoes": primary + 1,
        "quantum_torpedoes": 5,
    }[weapon]
    dice = [ATTACK_DIE[roll(8) - 1] for _ in range(count)]
    near = [i for i in range(scenario.players) if gap(game.ships[i], game.ships[target]) <= 100]
    if "battle_plan" in cards and index in near and len(near) > 1:
        dice.append("stations")
    if weapon == "photon_torpedoes":
        dice = ["stations" if face == "blank" else face for face in dice]

    useful = {"hit", "critical", "stations"} if ship.battle_stations else {"hit", "critical"}
    misses = sum(face not in useful for face in dice)
    has_lock = ship.lock == target and "torpedoes" not in weapon
    rerolls = misses if has_lock or "tactical_officer" in cards else 0
    if "enhanced_targeting" in cards:
        rerolls = max(rerolls, min(misses, 1))
    dice += [ATTACK_DIE[roll(8) - 1] for _ in range(rerolls)]

    defence = scenario.cards[target].agility + (band == 3 and weapon == "primary") - ship.scan
    evades = sum(roll(8) <= 3 for _ in range(defence))
    damage = max(sum(face in useful for face in dice) - evades, 0)
    return damage + (damage > 0 and weapon == "quantum_torpedoes")


def after_a_quiet_round(ship_class, cards, maneuver, power, action):
    """Auxiliary Power, Disabled Tokens, shields and boarders of a lone ship with one boarder."""
    bearing, _, speed = maneuver.rpartition("_")
    row = ship_class[bearing.removesuffix("_left").removesuffix("_right")]
    colour = dict(row.split()).get(speed, "r")
    if "impulse_upgrade" in cards and maneuver in ("straight_2", "bank_left_2", "bank_right_2"):
        colour = "g"
    relief = colour == "g" or (colour == "w" and "impulse_efficiency" in cards)
    power = max(power + (colour == "r") - relief, 0)

    tokens = []
    if power == 0 or "engineering_officer" in cards:
        tokens = [action] * (2 if action == "scan" and "science_officer" in cards else 1)
        if action in ("evade", "battle_stations") and "commander" in cards:
            tokens = ["evade", "battle_stations"]
        if action == "subspace_field":
            power = 0
    shields = (ship_class["shields"] + 2 * ("reinforced_shielding" in cards)) // 2
    shields += "operations_officer" in cards and "evade" in tokens
    return power, 6 - tokens.count("scan"), shields, 1 - tokens.count("battle_stations")


def invariants(game, scenario):
    flying = [i for i in range(scenario.ships) if game.ships[i].status == Status.IN_PLAY]
    bases = [base(game.ships[index]) for index in flying]
    assert all(BOARD.buffer(1e-5).contains(one) for one in bases)
    assert all(a.intersection(b).area < 1e-3 for a, b in combinations(bases, 2))
    assert (game.phase != Phase.DEPLOYMENT) <= game.round_number <= scenario.rounds
    for index in flying:
        ship, card = game.ships[index], scenario.cards[index]
        assert 0 < ship.hull <= card.hull
        assert 0 <= ship.shields <= card.shields
        assert min(ship.disabled, ship.boarders, ship.auxiliary_power) >= 0
        assert ship.lock == -1 or ship.lock in flying
        assert min(ship.evade, ship.scan, ship.battle_stations, ship.repel_stations) >= 0
    for index in range(scenario.players):
        ship = game.ships[index]
        outfit = game.outfits[index]
        assert outfit.face_down & ~scenario.cards[index].upgrades == 0
        timed = {Upgrade(card).key for card in np.flatnonzero(outfit.time_tokens)}
        assert timed <= cards_of(scenario, index) & {"emh", "impulse_efficiency", "extend_shields"}
        if ship.status == Status.ESCAPED and scenario.judged_on_leaving:
            assert ship.disabled == ship.boarders == 0
        if ship.status == Status.ESCAPED and scenario.fleet_retreat:
            # No ship is ever infected again, though it may be boarded again.
            assert not any(game.ships[other].disabled for other in flying)
