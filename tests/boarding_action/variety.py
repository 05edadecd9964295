"""Random rosters and drawn decks, for the soak."""

import numpy as np
from scipy.ndimage import label


def random_plan(rng):
    """Its floor is in one piece, and the rows along the hull are bare."""
    width, height = rng.choice([8, 72, rng.randint(8, 72)]), rng.choice([48, rng.randint(8, 48)])
    weights = [1, rng.uniform(0, 0.6), rng.uniform(0, 0.5)]
    squares = np.reshape(rng.choices(".#c", weights, k=width * height), (height, width))
    squares[:2] = squares[-2:] = squares[:, 0] = "."
    parts, _ = label(squares != "#")
    squares[parts != parts[0, 0]] = "#"
    return "\n".join(map("".join, squares))


def random_unit(values, rng):
    groups, left = [], rng.choice([1, 12, rng.randint(1, 12)])
    while left:
        count, extra = rng.randint(1, left), rng.sample(list(values["weapons"]), rng.randint(0, 1))
        groups.append(" + ".join([f"{count} {rng.choice(list(values['profiles']))}", *extra]))
        left -= count
    return ", ".join(groups)


def changes(values, rng):
    for side in rng.sample(["attacker", "defender"], rng.randint(0, 2)):
        yield {f"rosters.{side}": [random_unit(values, rng) for _ in range(rng.randint(1, 6))]}
    yield {"objectives.count": rng.choice([1, 2, 3, "roll"])}
    yield {"hull_breach.section": rng.choice([1, 2, 3, 4, 5, 6, "roll"])}
    if rng.random() < 0.5:
        yield {
            "deck.plan": random_plan(rng),
            "hull_breach": {"depth": rng.randint(1, 2), "width": rng.randint(1, 2)},
            "objectives": {"margin": rng.randint(0, 3), "spacing": rng.randint(2, 5)},
            "hidden_setup.margin": rng.randint(0, 3),
        }
