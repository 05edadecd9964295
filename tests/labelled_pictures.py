"""The picture that opens each mission's page: a position, with notes in a margin around it.

Each note finds its subject in the game's record or among the drawn shapes, and takes the nearest
place in the margin from which its leader crosses no piece, no text and no other leader.
"""

import math
from typing import NamedTuple

import pygame
from PIL import Image

from hullbreach.envs.boarding_action import scene as boarding_scene
from hullbreach.envs.boarding_action.rules.deck import breach_area
from hullbreach.envs.boarding_action.scene.pieces import squares_of
from hullbreach.envs.boarding_action.state import Side
from hullbreach.envs.boarding_action.words import tag_of
from hullbreach.envs.digital_download import scene as download_scene
from hullbreach.envs.digital_download.state import LARGE, MAX_MODELS, SIZE
from hullbreach.envs.drawing.raster import rasterise
from hullbreach.envs.ghost_in_the_machine import scene as ghost_scene
from hullbreach.envs.ghost_in_the_machine.rules.geometry import pose_of
from hullbreach.envs.ghost_in_the_machine.rules.ships import in_play
from hullbreach.envs.ghost_in_the_machine.scene import places
from hullbreach.envs.ghost_in_the_machine.state import BASE, BOARD, MAX_RANGE, RANGE_BAND
from hullbreach.envs.kit import theme
from hullbreach.envs.kit.bits import has
from hullbreach.envs.kit.game import ANY_SIDE
from hullbreach.envs.kit.grid import Grid
from hullbreach.envs.kit.placing import text_box, text_boxes, text_width
from hullbreach.envs.kit.scene import (
    Box,
    Circle,
    Colour,
    Label,
    Line,
    Polygon,
    Scene,
    rectangle,
    towards,
)
from tests.support import BOARDING, DOWNLOAD, GHOST

PAPER = Colour(246, 247, 250)
INK = Colour(24, 28, 40)
LEADER = Colour(235, 70, 170)
SIDE_MARGIN = 220
END_MARGIN = 72  # above and below, where a note has room for two lines
FONT = 20
LINE_HEIGHT = 24
GAP = 10
ARROW = 12
PANEL = Box(theme.PANEL_LEFT, 0, theme.WIDTH - theme.PANEL_LEFT, theme.HEIGHT)


class Note(NamedTuple):
    """The first line of the text names the subject, and the others explain it."""

    text: str
    subject: Box

    @property
    def is_in_panel(self):
        return self.subject.left >= theme.PANEL_LEFT


def spot(text, point):
    return Note(text, Box.around(point, 2, 2))


def bounds(points):
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def joined(boxes):
    return bounds([corner for box in boxes for corner in rectangle(*box)])


def grown(box, by):
    return Box.around(box.centre, box.width + 2 * by, box.height + 2 * by)


def box_of(circle):
    return Box.around(circle.centre, 2 * circle.radius, 2 * circle.radius)


def in_panel(scene, start):
    """The box of the first text in the panel that starts like this."""
    labels = (shape for shape in scene.shapes if isinstance(shape, Label))
    return next(
        text_box(label)
        for label in labels
        if label.place[0] >= theme.PANEL_LEFT and label.text.startswith(start)
    )


def panel_row(scene, start):
    """The width of the panel, at the height of a text."""
    return in_panel(scene, start)._replace(left=theme.PANEL_LEFT, width=theme.PANEL_WIDTH)


def panel_card(scene, tag):
    """The card in the panel that bears a piece's tag."""
    label = in_panel(scene, tag)
    boxes = (bounds(shape.points) for shape in scene.shapes if isinstance(shape, Polygon))
    return next(box for box in boxes if box.width == theme.PANEL_WIDTH and box.shared_area(label))


def ghost_notes(game, scenario, scene):
    ships = game.ships[: scenario.ships]
    size = BASE * places.SCALE
    bases = [Box.around(places.pixel(ship.x, ship.y), size, size) for ship in ships]
    boarded = next(n for n, ship in enumerate(ships) if ship.boarders)
    friend = next(n for n in range(scenario.players) if n != boarded)
    boarder = next(n for n, ship in enumerate(ships) if ship.boarded == boarded)
    elite = next(n for n in range(scenario.ships) if scenario.cards[n].elite)
    rock = max(game.asteroids[: scenario.asteroids], key=lambda asteroid: asteroid.y)
    rock_size = 2 * rock.radius * places.SCALE
    (arc_end,) = places.outline(pose_of(ships[friend]), [(BASE / 2 + MAX_RANGE * RANGE_BAND, 0)])
    trail = min((ship.trail for ship in ships if in_play(ship)), key=lambda trail: trail.x)
    circles = [shape for shape in scene.shapes if isinstance(shape, Circle)]

    def token_of(kind, ship):
        tokens = (box_of(circle) for circle in circles if circle.fill == kind.colour)
        return min(tokens, key=lambda token: math.dist(token.centre, bases[ship].centre))

    style = ghost_scene.style
    return [
        Note("A player's ship\nEach is an agent", bases[boarded]),
        Note("The virus\nGoal: purge these\nDisabled Tokens", token_of(style.DISABLED, boarded)),
        Note("Boarders\nGoal: repel them all", token_of(style.BOARDERS, boarded)),
        Note("A hijacker\nIt has just boarded", bases[boarder]),
        Note("An elite hijacker\nIt has an extra shield", bases[elite]),
        Note("An asteroid", Box.around(places.pixel(rock.x, rock.y), rock_size, rock_size)),
        spot("A ship's last move\nIt started here", places.pixel(trail.x, trail.y)),
        spot(f"The firing arc of S{friend}\nIts bands are Range 1, 2 and 3", arc_end),
        spot(
            "The edge\nShips may escape\nover any edge once\nboth goals are met",
            places.pixel(0, 0.9 * BOARD),
        ),
        Note("Round and phase", joined([panel_row(scene, "Round"), panel_row(scene, "Combat")])),
        Note("A player's card\nShields, hull, tokens\nand upgrade cards", panel_card(scene, "S0")),
        Note("A hijacker's card", panel_card(scene, "H1")),
        Note("Key", joined([panel_row(scene, "Disabled"), panel_row(scene, "Attack")])),
    ]


def boarding_notes(game, scenario, scene):
    deck = game.deck
    grid = Grid(deck.width, deck.height)

    def squares(cells):
        return bounds([corner for cell in cells for corner in grid.area(*cell)])

    def unit(index):
        return squares(squares_of(game.units[index], scenario.squads[index].count))

    def objective(destroyed):
        named = game.objectives[: game.objectives_named]
        target = min((o for o in named if o.destroyed == destroyed), key=lambda o: o.x)
        return grown(squares([(target.x, target.y)]), grid.pitch / 3)

    on_deck = [index for index in range(scenario.units) if game.units[index].on_deck]
    boarders = [index for index in on_deck if scenario.squads[index].side == Side.ATTACKER]
    defenders = [index for index in on_deck if scenario.squads[index].side == Side.DEFENDER]
    fleeing = next(index for index in on_deck if game.units[index].falling_back)
    west, hull, inward = breach_area(deck, scenario.breach_width, game.breach)
    far_corner = west + scenario.breach_width - 1, hull + inward * (scenario.breach_depth - 1)
    cells = [(x, y) for x in range(deck.width) for y in range(deck.height)]
    crates = next((x, y) for x, y in cells if has(deck.crates[x], y))
    wall = next((x, y) for x, y in cells if not has(deck.floor[x], y) and y > 0.9 * deck.height)
    return [
        Note("A unit of boarders\nEach unit is an agent", unit(boarders[-1])),
        Note("A unit of defenders\nEach square is\none model", unit(defenders[0])),
        Note("An objective\n100 points to the\ndefender if it stands", objective(False)),
        Note("A destroyed objective\n100 points to the attacker", objective(True)),
        Note("A unit that is falling back\nIt runs for the nearest edge", unit(fleeing)),
        Note("The breach\nBoarders may enter here", squares([(west, hull), far_corner])),
        spot("Crates\nThey give cover", grid.centre(*crates)),
        spot("A bulkhead\nIt blocks movement\nand sight", grid.centre(*wall)),
        Note("Turn and phase", joined([panel_row(scene, "Turn"), panel_row(scene, "The def")])),
        Note("Victory points\nThe higher score wins", panel_row(scene, "Attacker")),
        Note("A unit's card\nIts cost, and the\nmodels it has left", panel_card(scene, "B0")),
        Note(
            "The active unit\nIt must decide now",
            panel_card(scene, tag_of(scenario.squads[game.acting])),
        ),
        Note("Key", joined([panel_row(scene, "Boarder"), panel_row(scene, "A letter")])),
    ]


def download_notes(game, scenario, scene):
    grid = Grid(SIZE, SIZE)

    def square(thing):
        return grown(bounds(grid.area(thing.x, thing.y)), -3)

    schemas = game.server.schemas
    northern = sorted(schemas[LARGE + 1 :], key=lambda schema: (schema.y, schema.x))
    models = [n for n in range(len(game.models)) if has(game.in_play, n)]
    red = [game.models[n] for n in models if n < MAX_MODELS]
    blue = [game.models[n] for n in models if n >= MAX_MODELS]
    resistors = game.server.resistors[: game.server.resistor_count]
    resistor = min(resistors, key=lambda square: square.x)
    corner = northern[0].x - northern[0].across, northern[0].y - northern[0].down
    return [
        Note(
            "The Node and the yellow cache\nGoal: download the cache and escape",
            square(schemas[LARGE]),
        ),
        Note("A red model\nIts white tip\nshows its facing", square(min(red, key=lambda m: m.x))),
        Note(
            "A blue model\nBlue is square, and red is round",
            square(max(blue, key=lambda model: model.y)),
        ),
        Note("A pylon that blue holds\n1 point, and an exit", square(northern[1])),
        Note("A resistor\nIt slows a model", grown(square(resistor), -6)),
        spot("A schema\nIt can slide and rotate", grid.centre(*corner)),
        spot("The Noise\nStopping here\ndoes damage", grid.centre(1, 1)),
        Note(
            "The game's clock\nIt ends after deck 5",
            joined([panel_row(scene, "Deck"), panel_row(scene, "B4")]),
        ),
        Note("Red's score and RAM\nThe higher score wins", panel_row(scene, "Red ")),
        Note(
            "A program's card\nIts health, and its\nsecret place in\nthe deck",
            panel_card(scene, "R2"),
        ),
        Note("The card in play\nIts three models\nact one by one", panel_card(scene, "B3")),
        Note("Key", joined([panel_row(scene, "Schema"), panel_row(scene, "A card")])),
    ]


MISSIONS = {
    GHOST: (ghost_scene, ghost_notes),
    BOARDING: (boarding_scene, boarding_notes),
    DOWNLOAD: (download_scene, download_notes),
}


def places_in_margin(note):
    """Each box that the text could take, with the start of its leader and its alignment."""
    lines = note.text.splitlines()
    width = 0.85 * max(text_width(line, FONT) for line in lines)  # that errs on the wide side
    height = LINE_HEIGHT * len(lines)
    if width + GAP <= SIDE_MARGIN:
        for y in range(0, theme.HEIGHT - height, 4):
            middle = y + LINE_HEIGHT / 2
            yield Box(-GAP - width, y, width, height), (-GAP / 2, middle), "end"
            yield Box(theme.WIDTH + GAP, y, width, height), (theme.WIDTH + GAP / 2, middle), "start"
    if height + GAP <= END_MARGIN and not note.is_in_panel:
        for x in range(0, theme.WIDTH, 4):
            left = x - width / 2
            below = theme.HEIGHT + GAP
            yield Box(left, -GAP - height, width, height), (x, -GAP), "middle"
            yield Box(left, below, width, height), (x, below - 2), "middle"


def crosses(line, box):
    return bool(pygame.FRect(*box).clipline(*line))


def lines_cross(one, other):
    def turn(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])

    return turn(*one, other[0]) != turn(*one, other[1]) and (
        turn(*other, one[0]) != turn(*other, one[1])
    )


def leader_to(note, start):
    """It ends on the frame of a part of the panel, and aims at the middle of anything else."""
    if note.is_in_panel:
        return start, Box.around(start, 0, 0).moved_into(grown(note.subject, 4)).centre
    end, _ = pygame.FRect(*grown(note.subject, 1)).clipline(start, note.subject.centre)
    return start, end


def place(note, obstacles, boxes, leaders):
    """The box, alignment and leader of the nearest place that is free."""
    others = [
        box for box in obstacles if not note.subject.shared_area(Box.around(box.centre, 1, 1))
    ]
    if not note.is_in_panel:
        others.append(PANEL)
    options = sorted(places_in_margin(note), key=lambda o: math.dist(o[1], note.subject.centre))
    for box, start, anchor in options:
        leader = leader_to(note, start)
        if any(grown(box, 2 * GAP).shared_area(taken) for taken in boxes):
            continue
        if any(lines_cross(leader, other) for other in leaders):
            continue
        if not any(crosses(leader, grown(other, 3)) for other in others):
            return box, anchor, leader
    raise ValueError(f"no room for the note {note.text!r}")


def draw_leader(note, start, end):
    if note.is_in_panel:
        frame = Polygon(rectangle(*grown(note.subject, 4)), None, LEADER, 2)
        return [Line([start, end], LEADER, 2), frame]
    x, y = neck = towards(end, start, ARROW)
    across = 0.45 * (end[1] - y)
    down = 0.45 * (x - end[0])
    head = [end, (x + across, y + down), (x - across, y - down)]
    return [Line([start, neck], LEADER, 2), Polygon(head, LEADER)]


def draw_text(note, box, anchor):
    x = box.left + {"start": 0, "middle": 0.5, "end": 1}[anchor] * box.width
    y = box.top + LINE_HEIGHT / 2
    name, *explanation = note.text.splitlines()
    labels = [Label((x, y), name, INK, FONT, anchor)]
    for number, line in enumerate(explanation, 1):
        labels.append(Label((x, y + number * LINE_HEIGHT), line, theme.FRAME, FONT - 2, anchor))
    return labels


def draw_notes(notes, obstacles):
    """Earlier notes have the first choice of places."""
    shapes = []
    boxes = []
    leaders = []
    for note in notes:
        box, anchor, leader = place(note, obstacles, boxes, leaders)
        boxes.append(box)
        leaders.append(leader)
        shapes += [*draw_leader(note, *leader), *draw_text(note, box, anchor)]
    return shapes


def shifted(shape):
    """From the game's picture to the larger one that has the margin."""

    def moved(point):
        return point[0] + SIDE_MARGIN, point[1] + END_MARGIN

    if isinstance(shape, Label):
        return shape._replace(place=moved(shape.place))
    if isinstance(shape, Circle):
        return shape._replace(centre=moved(shape.centre))
    return shape._replace(points=[moved(point) for point in shape.points])


def labelled_picture(mission, game, scenario):
    drawing, notes_on = MISSIONS[mission]
    scene = drawing.draw(game, scenario, ANY_SIDE)
    discs = [s for s in scene.shapes if isinstance(s, Circle) and s.radius > 8]  # tokens, asteroids
    obstacles = [
        *drawing.piece_boxes(game, scenario),
        *text_boxes(scene.shapes),
        *map(box_of, discs),
    ]
    whole = Box(0, 0, scene.width, scene.height)
    width = scene.width + 2 * SIDE_MARGIN
    height = scene.height + 2 * END_MARGIN
    margin = [  # drawn over whatever spills out of the game's picture
        Box(-SIDE_MARGIN, -END_MARGIN, width, END_MARGIN),
        Box(-SIDE_MARGIN, scene.height, width, END_MARGIN),
        Box(-SIDE_MARGIN, 0, SIDE_MARGIN, scene.height),
        Box(scene.width, 0, SIDE_MARGIN, scene.height),
    ]
    shapes = [
        Polygon(rectangle(*whole), scene.background),
        *scene.shapes,
        *(Polygon(rectangle(*strip), PAPER) for strip in margin),
        *draw_notes(notes_on(game, scenario, scene), obstacles),
    ]
    return Image.fromarray(rasterise(Scene(width, height, PAPER, list(map(shifted, shapes)))))
