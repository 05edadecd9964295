"""Random collectives and layouts, for the soak."""

from hullbreach.envs.digital_download.scenario.layout import PLACES
from hullbreach.envs.digital_download.scenario.settings import EXES
from hullbreach.envs.digital_download.state import SIZE


def changes(values, rng):
    def square():
        return [rng.randrange(1, SIZE - 1), rng.randrange(1, SIZE - 1)]

    programs = list(values["programs"])
    for name in rng.sample(programs, rng.randint(0, len(programs))):
        yield {f"programs.{name}.exes": rng.sample(EXES, rng.randint(0, len(EXES)))}
    for _ in range(rng.choice([0, 6])):
        red = rng.choices(programs, k=rng.randint(2, 5))
        blue = rng.choices(programs, k=len(red) + rng.randint(-1, 1))
        yield {"collectives": {"red": red, "blue": blue}}
    for _ in range(rng.choice([0, 150])):  # most overlap, and are refused
        yield {"layout": {place: square() for place in PLACES[: rng.choice([4, 7])]}}
    for count in range(1, 4):
        yield {"layout.resistors": [square() for _ in range(count)]}
