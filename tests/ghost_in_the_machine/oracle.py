"""A second, obvious reading of the geometry and of what is legal, with shapely."""

import math
from itertools import combinations

import numpy as np
from shapely import LineString, Polygon, affinity, box

from hullbreach.envs.ghost_in_the_machine.rules.templates import NAMES
from hullbreach.envs.ghost_in_the_machine.state import Difficulty, Phase, Status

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


def legal_actions(game, scenario, index):
    ship, card, player = game.ships[index], scenario.cards[index], index < scenario.players
    its_turn = card.skill == scenario.skill_groups[game.skill_step].skill
    if ship.status != Status.IN_PLAY:
        return set()
    others = range(scenario.players, scenario.ships) if player else range(scenario.players)
    enemies = [game.ships[i] for i in others if game.ships[i].status == Status.IN_PLAY]
    enemies.sort(key=lambda enemy: (enemy.x - ship.x) ** 2 + (enemy.y - ship.y) ** 2)
    gaps = [base(ship).distance(base(enemy)) - 1e-6 for enemy in enemies]
    if game.phase == Phase.PLANNING if player else game.phase == Phase.MOVEMENT and its_turn:
        allowed = [Difficulty.GREEN, Difficulty.WHITE] + [Difficulty.RED] * int(
            ship.auxiliary_power == 0
        )
        return {name for name, colour in zip(NAMES, card.dial, strict=True) if colour in allowed}
    if game.phase == Phase.COMBAT and its_turn and player:
        shots = [shot_distance(ship, card.arc, enemy) <= 300 + 1e-6 for enemy in enemies]
        return {"pass"} | {f"attack_{slot}" for slot, shot in enumerate(shots) if shot}
    if game.phase != Phase.ACTION or not its_turn or ship.lost_action:
        return set()
    reach = 100 * scenario.boarding_range
    boards = not player and any(
        e.shields == 0 and g <= reach for e, g in zip(enemies, gaps, strict=True)
    )
    if boards or (ship.auxiliary_power and not card.engineer):
        return set()
    simple = {"pass", "evade", "scan", "battle_stations"} | (
        {"repel_stations"} if player else set()
    )
    return simple | {f"lock_{slot}" for slot, gap in enumerate(gaps) if gap <= 300}


def invariants(game, scenario):
    flying = [i for i in range(scenario.ships) if game.ships[i].status == Status.IN_PLAY]
    bases = [base(game.ships[index]) for index in flying]
    assert all(BOARD.buffer(1e-5).contains(one) for one in bases)
    assert all(a.intersection(b).area < 1e-3 for a, b in combinations(bases, 2))
    assert 1 <= game.round_number <= scenario.rounds
    for index in flying:
        ship, card = game.ships[index], scenario.cards[index]
        assert 0 < ship.hull <= card.hull
        assert 0 <= ship.shields <= card.shields
        assert min(ship.disabled, ship.boarders, ship.auxiliary_power) >= 0
        assert ship.lock == -1 or ship.lock in flying
