"""What sides, models, schemas and directions are called in words and pictures."""

from ..kit.bits import has
from ..kit.names import text_of
from .rules.models import program_of, side_of
from .state import HALF, LARGE, MAX_MODELS, Scenario

SIDE_NAMES = ("Red", "Blue")
SCHEMA_TAGS = ("Node", *(f"{half}{n + 1}" for half in "WE" for n in range(HALF)))
COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
POINT_LINES = (
    "carrying the cache",
    "a Function in play",
    "deleting every enemy Function",
    "the Node",
    "its pylons",
)


def models_in(models: int) -> list[int]:
    return [model for model in range(2 * MAX_MODELS) if has(models, model)]


def tag_of(model: int) -> str:
    """The number is the one in the names of actions and features."""
    return f"{'RB'[side_of(model)]}{model % MAX_MODELS}"


def tags_of(models: int) -> str:
    """Of a program's models, which have numbers in a row."""
    first, *others = models_in(models)
    return f"{tag_of(first)}-{others[-1] % MAX_MODELS}" if others else tag_of(first)


def model_name(scenario: Scenario, model: int) -> str:
    return f"{tag_of(model)} ({text_of(program_of(scenario, model).name)})"


def program_name(scenario: Scenario, number: int) -> str:
    program = scenario.programs[number]
    return f"{tags_of(program.models)} ({text_of(program.name)})"


def pylon_name(number: int) -> str:
    return "the Node" if number == LARGE else f"pylon {SCHEMA_TAGS[number]}"


def schema_name(number: int) -> str:
    return "the large schema" if number == LARGE else f"schema {SCHEMA_TAGS[number]}"
