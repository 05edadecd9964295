"""What stands on the deck: objectives, sites, markers and models, with their last orders."""

import math

from ...kit import theme
from ...kit.bits import has, lowest_bit
from ...kit.grid import Grid
from ...kit.guide import badge
from ...kit.scene import Box, Circle, Label, Line, Point, Polygon, Scene, dashes, rectangle
from ...kit.snapshots import reused
from ..rules.units import centre_of, enemy_at, units_of
from ..state import FIRST_ENEMY, NO_SITE, SITES, Game, Phase, Place, Scenario, Side
from ..words import tag_of
from . import style

_TAG_WIDTH = 26
_TAG_HEIGHT = 17
_FARTHEST_TAG = 80
_TAG_RANGE = 2 * _FARTHEST_TAG + _TAG_WIDTH
_AROUND = [(math.sin(n * math.tau / 12), -math.cos(n * math.tau / 12)) for n in range(12)]


@reused
def draw_pieces(scene: Scene, game: Game, scenario: Scenario, informed: bool) -> None:
    grid = Grid(game.deck.width, game.deck.height)
    if not game.revealed:
        _draw_markers(scene, game, scenario, grid, informed)
    # The sites that are left would tell the attacker where each defender has gone.
    if informed or game.phase != Phase.DEPLOYMENT:
        _draw_sites(scene, game, grid)
    shown = [index for index in range(scenario.units) if game.units[index].on_deck]
    for index in shown:
        _draw_orders(scene, game, scenario, grid, index)
    taken = [_draw_objective(scene, game, grid, n) for n in range(game.objectives_named)]
    for index in shown:
        taken += _draw_models(scene, game, scenario, grid, index)
    for index in shown:
        taken.append(_draw_tag(scene, game, scenario, grid, index, taken))


def _box_at(place: Point, width: float, height: float) -> Box:
    return Box(place[0] - width / 2, place[1] - height / 2, width, height)


def _draw_objective(scene: Scene, game: Game, grid: Grid, number: int) -> Box:
    target = game.objectives[number]
    size = max(1.7 * grid.pitch, 22)
    place = grid.centre(target.x, target.y)
    scene.shapes += style.objective(place, size, str(number), target.destroyed)
    scene.glyphs.append(
        grid.glyph(target.x, target.y, f"{'x' if target.destroyed else '*'}{number}")
    )
    return _box_at(place, size, size)


def _draw_sites(scene: Scene, game: Game, grid: Grid) -> None:
    """Sites that are snapped to one square are drawn once."""
    squares = {
        (game.sites[site].x, game.sites[site].y): site
        for site in reversed(range(SITES))
        if has(game.open_sites, site)
    }
    for square, site in squares.items():
        place = grid.centre(*square)
        scene.shapes.append(Circle(place, 9, theme.SPACE.faded(170), style.SIDES[game.mover]))
        scene.shapes.append(Label(place, str(site), theme.TEXT, 10, "middle"))


def _draw_markers(scene: Scene, game: Game, scenario: Scenario, grid: Grid, informed: bool) -> None:
    colour = style.SIDES[Side.DEFENDER]
    names = {
        game.units[index].site: tag_of(scenario.squads[index])
        for index in range(*units_of(scenario, Side.DEFENDER))
        if informed and game.units[index].site != NO_SITE
    }
    places: dict[int, Place] = {site: game.sites[site] for site in names}
    for marker in (game.markers[number] for number in range(game.marker_count)):
        places[marker.site] = marker
        for square in (marker.footprint[number] for number in range(scenario.footprint)):
            scene.shapes.append(Polygon(grid.area(square.x, square.y), colour.faded(70)))
            scene.glyphs.append(grid.glyph(square.x, square.y, ".."))
    for site, square in sorted(places.items()):
        place = grid.centre(square.x, square.y)
        scene.shapes.append(Circle(place, 14, colour, theme.SPACE))
        scene.shapes.append(Label(place, names.get(site, "?"), theme.SPACE, 13, "middle"))
        scene.glyphs.append(grid.glyph(square.x, square.y, names.get(site, "??")))


def _draw_orders(scene: Scene, game: Game, scenario: Scenario, grid: Grid, index: int) -> None:
    unit = game.units[index]
    colour = style.SIDES[scenario.squads[index].side]
    here = grid.centre(centre_of(unit).x, centre_of(unit).y)
    start = grid.centre(unit.from_x, unit.from_y)
    if math.dist(start, here) > 2 * grid.pitch:
        scene.shapes.append(Line([start, here], colour.faded(56), 0.7 * grid.pitch))
        scene.shapes.append(Circle(start, 0.35 * grid.pitch, None, colour.faded(150)))
    for targets, charge in ((unit.shot_at, False), (unit.charged_at, True)):
        if not targets:
            continue
        target = lowest_bit(targets)
        aim = (
            game.objectives[target]
            if target < FIRST_ENEMY
            else centre_of(game.units[enemy_at(scenario, index, target)])
        )
        ends = [here, grid.centre(aim.x, aim.y)]
        scene.shapes += [Line(ends, style.MELEE, 3)] if charge else dashes(Line(ends, colour, 1.5))
        if target >= FIRST_ENEMY and not game.units[enemy_at(scenario, index, target)].on_deck:
            name = tag_of(scenario.squads[enemy_at(scenario, index, target)])
            scene.shapes += badge(ends[1], f"{name} gone", theme.DIM)


def _draw_models(scene: Scene, game: Game, scenario: Scenario, grid: Grid, index: int) -> list[Box]:
    unit = game.units[index]
    squad = scenario.squads[index]
    boxes = []
    for number in range(squad.count):
        if has(unit.on_deck, number):
            model = unit.models[number]
            profile = squad.models[number]
            place = grid.centre(model.x, model.y)
            if unit.contacts:
                scene.shapes.append(Polygon(grid.area(model.x, model.y), style.MELEE.faded(150)))
            scene.shapes += style.model(
                place, 0.94 * grid.pitch, squad.side, profile, not unit.falling_back
            )
            scene.glyphs.append(grid.glyph(model.x, model.y, tag_of(squad)))
            boxes.append(_box_at(place, grid.pitch, grid.pitch))
    return boxes


def _draw_tag(
    scene: Scene, game: Game, scenario: Scenario, grid: Grid, index: int, taken: list[Box]
) -> Box:
    """As near to the unit's centre as it can be without hiding anything."""
    squad = scenario.squads[index]
    centre = centre_of(game.units[index])
    x, y = grid.centre(centre.x, centre.y)
    board = Box(0, 0, theme.HEIGHT, theme.HEIGHT)
    boxes = (
        _box_at((x + reach * dx, y + reach * dy), _TAG_WIDTH, _TAG_HEIGHT)
        for reach in range(20, _FARTHEST_TAG, 8)
        for dx, dy in _AROUND
    )
    nearby = list(filter(_box_at((x, y), _TAG_RANGE, _TAG_RANGE).shared_area, taken))
    box = board
    least = math.inf
    for candidate in boxes:
        outside = _TAG_WIDTH * _TAG_HEIGHT - candidate.shared_area(board)
        if (hidden := round(sum(map(candidate.shared_area, nearby)) + outside)) < least:
            box = candidate
            least = hidden
        if least == 0:
            break
    place = (box.left + box.width / 2, box.top + box.height / 2)
    colour = style.SIDES[squad.side]
    rim = theme.TEXT if index == game.acting and not game.over else None
    scene.shapes += [
        Line([(x, y), place], colour.faded(130)),
        Polygon(rectangle(*box), theme.SPACE.faded(225), rim),
        Label(place, tag_of(squad), colour, 12, "middle"),
    ]
    return box
