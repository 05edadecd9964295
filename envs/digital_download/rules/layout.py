"""The server at the start: its two halves are equal under a half turn."""

from ...kit.dice import roll
from ...kit.jit import rule
from ..state import HALF, LARGE, SCHEMAS, SIZE, Game, Scenario, Schema, Server

MIDDLE = SIZE // 2
_LAST = SIZE - 1


@rule
def clearance(first: Schema, second: Schema) -> tuple[int, int]:
    """The columns and rows between two schemas. Below 0, they have some in common."""
    across = abs(first.x - second.x) - first.across - second.across - 1
    down = abs(first.y - second.y) - first.down - second.down - 1
    return across, down


@rule
def is_on_grid(schema: Schema) -> bool:
    return (
        abs(schema.x - MIDDLE) + schema.across <= MIDDLE
        and abs(schema.y - MIDDLE) + schema.down <= MIDDLE
    )


@rule
def _fits(server: Server, number: int) -> bool:
    """It shares an edge with a schema that is placed already, and overlaps none."""
    schema = server.schemas[number]
    touches = False
    for other in range(SCHEMAS):
        if other < number or HALF < other < HALF + number:
            across, down = clearance(schema, server.schemas[other])
            if max(across, down) < 0:
                return False
            touches |= max(across, down) == 0 and across != down
    return touches and is_on_grid(schema)


@rule
def _place_pair(game: Game, number: int) -> None:
    server = game.server
    schema = server.schemas[number]
    twin = server.schemas[HALF + number]
    while True:
        if roll(game.setup, 2) == 1:
            schema.across, schema.down = schema.down, schema.across
        schema.x = roll(game.setup, MIDDLE - 1)
        schema.y = roll(game.setup, SIZE - 2)
        if _fits(server, number):
            twin.x, twin.y = _LAST - schema.x, _LAST - schema.y
            twin.across, twin.down = schema.across, schema.down
            return


@rule
def _add_resistors(game: Game) -> None:
    """A pair, unless the dice name a pylon or a resistor."""
    server = game.server
    schema = server.schemas[roll(game.setup, 1 + HALF) - 1]
    x = schema.x - schema.across + roll(game.setup, 2 * schema.across + 1) - 1
    y = schema.y - schema.down + roll(game.setup, 2 * schema.down + 1) - 1
    taken = x == schema.x and y == schema.y
    for number in range(server.resistor_count):
        taken |= x == server.resistors[number].x and y == server.resistors[number].y
    if not taken:
        resistor = server.resistors[server.resistor_count]
        twin = server.resistors[server.resistor_count + 1]
        resistor.x, resistor.y = x, y
        twin.x, twin.y = _LAST - x, _LAST - y
        server.resistor_count += 2


@rule
def lay_out(game: Game, scenario: Scenario) -> None:
    server = game.server
    given = scenario.server
    for number in range(SCHEMAS):
        server.schemas[number] = given.schemas[number]
    for number in range(given.resistor_count):
        server.resistors[number] = given.resistors[number]
    server.resistor_count = given.resistor_count
    if not scenario.given_layout:
        for number in range(1, 1 + HALF):
            _place_pair(game, number)
        while server.resistor_count < 2 * scenario.resistor_pairs:
            _add_resistors(game)


@rule
def home_of(server: Server, side: int) -> int:
    """Of a side's three schemas, the first of those farthest from the Node in a straight line."""
    node = server.schemas[LARGE]
    home = LARGE
    farthest = 0
    for number in range(1 + side * HALF, 1 + (side + 1) * HALF):
        dx, dy = server.schemas[number].x - node.x, server.schemas[number].y - node.y
        if dx * dx + dy * dy > farthest:
            home = number
            farthest = dx * dx + dy * dy
    return home
