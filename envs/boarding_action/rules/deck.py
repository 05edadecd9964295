"""Laying out the deck: rooms, doorways, crates and the six breach areas."""

from ...kit.bits import span
from ...kit.dice import Stream, roll
from ...kit.jit import rule
from ..state import COLUMNS, Deck, Game, Scenario
from .squares import inside

SECTIONS = 6
ROOM = 12  # inches, roughly
NARROWEST_DOOR = 3
# On a D6 for each wall. The results in between give a wall with a doorway.
_OPEN_UP_TO = 2
_SOLID_FROM = 6


@rule
def breach_area(deck: Deck, width: int, section: int) -> tuple[int, int, int]:
    """Its first column, its row at the hull, and the direction inward."""
    middle = deck.width * (2 * ((section - 1) % 3) + 1) // 6
    west = middle - width // 2
    return (west, 0, 1) if section <= 3 else (west, deck.height - 1, -1)


@rule
def objective_squares(deck: Deck, x: int, margin: int) -> int:
    """Of a column: bare floor with floor all round, in no gap of up to 4", even at the hull."""
    floor = deck.floor
    clear = floor[x - 1] & floor[x] & floor[x + 1]
    squares = clear & (clear << 1) & (clear >> 1) & ~deck.crates[x] & inside(deck, x, margin)
    walls = ~floor[x]
    squares &= ~((walls << 2 | 0b11) & ((walls >> 2) | (walls >> 3)))
    squares &= ~((walls << 3 | 0b111) & (walls >> 2))
    for west, east in ((2, 2), (2, 3), (3, 2)):
        beyond = floor[x + east] if x + east < deck.width else 0
        squares &= (floor[x - west] if x >= west else 0) | beyond
    return squares


@rule
def lay_deck(game: Game, scenario: Scenario) -> None:
    deck = game.deck
    deck.width, deck.height = scenario.deck.width, scenario.deck.height
    for x in range(COLUMNS):
        deck.floor[x] = scenario.deck.floor[x]
        deck.crates[x] = scenario.deck.crates[x]
    if not scenario.drawn_deck:
        _build_rooms(deck, scenario, game.setup)
        _clear_breach_areas(deck, scenario)
    for x in range(COLUMNS):
        game.walkable[x] = deck.floor[x]


@rule
def _build_rooms(deck: Deck, scenario: Scenario, stream: Stream) -> None:
    """Each room opens to the north or to the west, or both, so all are connected."""
    across, down = (deck.width + ROOM // 2) // ROOM, (deck.height + ROOM // 2) // ROOM
    rows = 0  # a byte for the south wall of each row of rooms
    for row in range(down):
        rows |= _wall_line(stream, deck.height, row + 1, down) << (8 * row)
    east = -1
    for column in range(across):
        west = east
        east = _wall_line(stream, deck.width, column + 1, across)
        south = -1
        for row in range(down):
            north, south = south, (rows >> (8 * row)) & 255
            opens_west = row == 0 or (column > 0 and roll(stream, 2) == 1)
            if column > 0:
                squares = _wall(stream, north, south, opens_west)
                deck.floor[west] &= ~squares
            if row > 0:
                squares = _wall(stream, 0, east - max(west, 0), not opens_west)
                for x in range(max(west, 0), min(east + 1, deck.width)):
                    deck.floor[x] &= ~(((squares >> (x - max(west, 0))) & 1) << north)
            for _ in range(min(roll(stream, scenario.crate_stacks + 1), scenario.crate_stacks)):
                _stack_crates(deck, stream, west, north, east, south)


@rule
def _wall_line(stream: Stream, length: int, number: int, rooms: int) -> int:
    return length if number == rooms else length * number // rooms + roll(stream, 5) - 3


@rule
def _wall(stream: Stream, start: int, end: int, must_open: bool) -> int:
    """The bulkhead squares along one side of a room, corners included."""
    kind = roll(stream, 6)
    start = max(start, 0)
    if kind <= _OPEN_UP_TO:
        return 0
    if kind >= _SOLID_FROM and not must_open:
        return span(start, end)
    width = NARROWEST_DOOR + roll(stream, 2) - 1
    door = start + roll(stream, end - start - width)
    return span(start, end) & ~span(door, door + width - 1)


@rule
def _stack_crates(deck: Deck, stream: Stream, west: int, north: int, east: int, south: int) -> None:
    width = 1 + roll(stream, 3)
    height = 6 - width
    x = west + roll(stream, east - west - width)
    y = north + roll(stream, south - north - height)
    for column in range(x, x + width):
        deck.crates[column] |= span(y, y + height - 1)


@rule
def _clear_breach_areas(deck: Deck, scenario: Scenario) -> None:
    depth = max(scenario.breach_depth, NARROWEST_DOOR)
    squares = span(0, depth - 1) | span(deck.height - depth, deck.height - 1)
    for section in range(1, SECTIONS // 2 + 1):
        west = breach_area(deck, scenario.breach_width, section)[0]
        for x in range(west, west + scenario.breach_width):
            deck.floor[x] |= squares
            deck.crates[x] &= ~squares
