"""What each symbol in the picture means."""

from ..state import Scenario

_SERVER = (
    "The lighter rectangles are the schemas, and the dark squares are Noise. A hexagon is the Node "
    "or a pylon, from W1 to E3. It and its schema's rim have the colour of the side that holds it, "
    "or are grey. A purple zigzag is a resistor."
)
_MODELS = (
    "Red's models (R) are circles, and blue's (B) are squares. Avatars are the largest. A white "
    "triangle shows which way a model faces, and the bar under its name is the stability that it "
    "has left. The active model stands in a white frame."
)
_CACHE = (
    "The yellow diamond is the cache. Its carrier has a yellow rim, and a yellow line to the Node "
    "is a download."
)
_PANEL = (
    "Each side has its points as things stand, and a bar for each RAM. A program's card has a box "
    'for each point of stability, and its place in the deck: "up" is being played, and ? is secret '
    "or not yet chosen."
)


def symbols(scenario: Scenario) -> dict[str, str]:
    return {
        "The server in the picture": _SERVER,
        "Models in the picture": f"{_MODELS} {_CACHE}" if scenario.data_cache else _MODELS,
        "In the panel": _PANEL,
    }
