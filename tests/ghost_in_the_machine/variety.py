"""Random dials, fleets, lists and formations, for the soak."""

from hullbreach.envs.ghost_in_the_machine.upgrades import BY_KEY
from tests.ghost_in_the_machine.board import ANY_LIST

TOP_SPEEDS = {"straight": 6, "bank": 4, "turn": 3, "come_about": 6, "reverse": 6}


def changes(values, rng):
    ships = list(values["ships"])
    for ship in rng.sample(ships, rng.randint(0, len(ships))):
        for row, top in TOP_SPEEDS.items():
            speeds = rng.sample(range(1, top + 1), rng.randint(0, top))
            yield {f"ships.{ship}.{row}": " ".join(f"{n}{rng.choice('gwr')}" for n in speeds)}
    yield {"player_ships": rng.choices(ships, k=rng.randint(1, 6))}
    if rng.random() < 0.8:
        lists = [rng.sample(list(BY_KEY), rng.randint(0, 20)) for _ in range(rng.randint(1, 6))]
        yield {"upgrades": lists, **ANY_LIST}
    for number in range(rng.randint(0, 8)):
        wave = {"ship": rng.choice(ships), "round": rng.randint(1, 6), "elite": rng.random() < 0.5}
        wave |= {"bearing": rng.choice([1, 2, 3, 4, 5, 6, "roll"])}
        yield {f"formations.extra_{number}": wave | {"ships_at": [2] * rng.randint(1, 6)}}
