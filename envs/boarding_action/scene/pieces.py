"""What stands on the deck: objectives, sites, markers and models, with their last orders."""

import math

from ...kit import theme
from ...kit.bits import has, lowest_bit
from ...kit.callouts import Callout, draw_label, place_all
from ...kit.grid import Grid
from ...kit.placing import Placer, text_boxes
from ...kit.scene import Box, Circle, Label, Line, Point, Polygon, Scene, dashes, rectangle
from ...kit.snapshots import reused
from ..rules.units import centre_of, enemy_at, units_of
from ..state import FIRST_ENEMY, NO_SITE, SITES, Game, Phase, Place, Scenario, Side, Unit
from ..words import tag_of
from . import style

_TAG_WIDTH = 26
_TAG_HEIGHT = 17
_MARKER_RADIUS = 14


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
    for number in range(game.objectives_named):
        _draw_objective(scene, game, grid, number)
    for index in shown:
        _draw_models(scene, game, scenario, grid, index)
    placer = Placer(theme.BOARD_AREA, [*piece_boxes(game, scenario), *text_boxes(scene.shapes)])
    for index in shown:
        _draw_tag(scene, game, scenario, grid, index, placer)
    for note in place_all(_lost_targets(game, scenario, grid, shown), placer):
        scene.shapes += draw_label(note)


def piece_boxes(game: Game, scenario: Scenario) -> list[Box]:
    """Of the objectives, the hidden set-up's markers and the models."""
    grid = Grid(game.deck.width, game.deck.height)
    size = _objective_size(grid)
    objectives = [game.objectives[number] for number in range(game.objectives_named)]
    boxes = [Box.around(grid.centre(target.x, target.y), size, size) for target in objectives]
    for number in range(0 if game.revealed else game.marker_count):
        place = grid.centre(game.markers[number].x, game.markers[number].y)
        boxes.append(Box.around(place, 2 * _MARKER_RADIUS, 2 * _MARKER_RADIUS))
    for index in range(scenario.units):
        for square in squares_of(game.units[index], scenario.squads[index].count):
            boxes.append(Box.around(grid.centre(*square), grid.pitch, grid.pitch))
    return boxes


def squares_of(unit: Unit, count: int) -> list[Point]:
    return [(unit.models[n].x, unit.models[n].y) for n in range(count) if has(unit.on_deck, n)]


def _objective_size(grid: Grid) -> float:
    return max(1.7 * grid.pitch, 22)


def _draw_objective(scene: Scene, game: Game, grid: Grid, number: int) -> None:
    target = game.objectives[number]
    size = _objective_size(grid)
    place = grid.centre(target.x, target.y)
    scene.shapes += style.objective(place, size, str(number), target.destroyed)
    scene.glyphs.append(
        grid.glyph(target.x, target.y, f"{'x' if target.destroyed else '*'}{number}")
    )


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
        scene.shapes.append(Circle(place, _MARKER_RADIUS, colour, theme.SPACE))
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


def _lost_targets(game: Game, scenario: Scenario, grid: Grid, shown: list[int]) -> list[Callout]:
    """A note for each target that has left the deck, so that no line ends nowhere."""
    notes = {}
    for index in shown:
        for targets in filter(None, (game.units[index].shot_at, game.units[index].charged_at)):
            if lowest_bit(targets) < FIRST_ENEMY:
                continue
            other = enemy_at(scenario, index, lowest_bit(targets))
            if not game.units[other].on_deck:
                centre = centre_of(game.units[other])
                text = f"{tag_of(scenario.squads[other])} gone"
                notes[other] = Callout(grid.centre(centre.x, centre.y), text, theme.DIM, "note")
    return list(notes.values())


def _draw_models(scene: Scene, game: Game, scenario: Scenario, grid: Grid, index: int) -> None:
    unit = game.units[index]
    squad = scenario.squads[index]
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


def _draw_tag(
    scene: Scene, game: Game, scenario: Scenario, grid: Grid, index: int, placer: Placer
) -> None:
    """As near to the unit's centre as it can be without hiding anything."""
    squad = scenario.squads[index]
    centre = centre_of(game.units[index])
    x, y = grid.centre(centre.x, centre.y)
    box = placer.place(Box.around((x, y), _TAG_WIDTH, _TAG_HEIGHT))
    place = box.centre
    colour = style.SIDES[squad.side]
    rim = theme.TEXT if index == game.acting and not game.over else None
    scene.shapes += [
        Line([(x, y), place], colour.faded(130)),
        Polygon(rectangle(*box), theme.SPACE.faded(225), rim),
        Label(place, tag_of(squad), colour, 12, "middle"),
    ]
