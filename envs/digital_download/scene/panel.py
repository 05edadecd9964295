"""The panel beside the server: the stage, the cache, each side's score, RAM and cards."""

from ...kit import theme
from ...kit.bits import has
from ...kit.names import text_of
from ...kit.scene import Colour, Label, Point, Polygon, Scene, Shape, rectangle
from ...kit.snapshots import reused
from ...kit.turn_based import verdict
from ..names import SIDE_NAMES, models_in, tag_of, tags_of
from ..rules.ending import point_lines, victory_points
from ..rules.models import models_left
from ..scenario import SIDES
from ..state import Cache, Game, Phase, ProgramType, Scenario, Side
from . import style

_LEFT = theme.PANEL_LEFT
_WIDTH = theme.PANEL_WIDTH
_TOP = 136
_KEY_TOP = theme.HEIGHT - 98
_HEAD = 52  # of each side's part, above its cards
_LINES = ("cache", "Function", "deletion", "Node", "pylons")
_PLACES = ("next", "2nd", "3rd", "4th", "5th")


def draw_panel(scene: Scene, game: Game, scenario: Scenario, viewer: int) -> None:
    done = min(game.decks[side].recalibrations for side in Side)
    clock = f"Deck {min(done + 1, scenario.recalibrations)} of {scenario.recalibrations}"
    stage = stage_in_words(game, scenario)
    cache = where_the_cache_is(game)
    scene.shapes += theme.heading("Digital Download", clock, stage, game.over)
    scene.shapes += [
        style.cache((_LEFT + 8, 112), 16),
        Label((_LEFT + 22, 112), cache, theme.TEXT, 13),
    ]
    scene.caption.append(f"{clock}. {stage}. {cache}")
    programs = sum(scenario.agent_count[side] for side in Side)
    pitch = min((_KEY_TOP - _TOP - 2 * _HEAD - 16) / programs, 58)
    top = float(_TOP)
    for side in Side:
        _draw_side(scene, game, scenario, side, top)
        top += _HEAD
        for card in range(scenario.agent_count[side]):
            place = _place_of(game, scenario, side, card, viewer != 1 - side)
            program = scenario.first_agent[side] + card
            _draw_card(scene, game, scenario, program, place, top, pitch - 4)
            top += pitch
        top += 8
    _draw_key(scene)


def stage_in_words(game: Game, scenario: Scenario) -> str:
    if game.over:
        return verdict(SIDE_NAMES, *(victory_points(game, scenario, side) for side in Side))
    now = game.now
    mover = SIDE_NAMES[game.mover]
    attack = "has attacked" if now.attacked else "may attack"
    return {
        Phase.ORDER: f"{mover} orders its deck",
        Phase.ENTER: f"{mover} picks a pylon to enter at",
        Phase.PLACE: f"{mover} picks a square for {tag_of(now.model)}",
        Phase.ACTIVATE: f"{tag_of(now.model)} is active: {now.cs} CS left, and {attack}",
        Phase.INTERRUPT: f"{tag_of(now.model)} downloads, and {mover.lower()} may interrupt",
        Phase.PUSH: f"{mover} picks where to push {tag_of(now.shoved)}",
    }[Phase(game.phase)]


def where_the_cache_is(game: Game) -> str:
    if game.cache == Cache.CARRIED:
        return f"{tag_of(game.carrier)} carries the cache"
    if game.cache == Cache.ESCAPED:
        return f"{tag_of(game.carrier)} has escaped with the cache"
    if game.cache == Cache.DROPPED:
        return f"The cache lies at {game.dropped_at.x}, {game.dropped_at.y}"
    return "The cache is in the Node" if game.cache == Cache.IN_NODE else "There is no cache"


@reused
def _draw_side(scene: Scene, game: Game, scenario: Scenario, side: int, top: float) -> None:
    lines = point_lines(game, scenario, side)
    ram = game.ram[side]
    colour = style.SIDES[side]
    parts = " + ".join(f"{name} {n}" for name, n in zip(_LINES, lines, strict=True) if n)
    title = f"{SIDE_NAMES[side]} {sum(lines)}"
    scene.shapes += [
        Label((_LEFT, top + 12), title, colour, 19),
        Label((_LEFT, top + 36), parts or "no points", theme.DIM, 11),
        Label((_LEFT + _WIDTH - 12 * ram - 4, top + 12), f"RAM {ram}", theme.DIM, 13, "end"),
        *(
            Polygon(rectangle(_LEFT + _WIDTH - 12 * n - 9, top + 4, 9, 15), colour)
            for n in range(ram)
        ),
    ]
    recalibrations = game.decks[side].recalibrations
    scene.caption.append(f"{title} ({parts}), RAM {ram}, re-calibrations {recalibrations}")


def _place_of(game: Game, scenario: Scenario, side: int, card: int, informed: bool) -> str:
    deck = game.decks[side]
    place = [deck.cards[n] for n in range(scenario.agent_count[side])].index(card)
    if game.over:
        return ""
    if place < deck.played:
        return "up" if side == game.playing and place == deck.played - 1 else "played"
    if not informed or not deck.to_come:
        return "?" if deck.to_come else ""
    return _PLACES[place - deck.played] if place < deck.ordered else "?"


def _condition(game: Game, model: int) -> str:
    if has(game.in_play, model):
        return str(game.models[model].stability)
    if has(game.waiting, model):
        return "waiting"
    return "deleted" if has(game.deleted, model) else "escaped"


@reused
def _draw_card(
    scene: Scene, game: Game, scenario: Scenario, number: int, place: str, top: float, height: float
) -> None:
    program = scenario.programs[number]
    upper = top + 0.29 * height
    lower = top + 0.72 * height
    models = models_in(program.models)
    left = program.models & models_left(game)
    colour = style.SIDES[program.side]
    name = text_of(program.name)
    kind = ProgramType(program.kind).name.title()
    title = kind if name == kind.lower() else f"{name[:14]}, {kind}"
    conditions = [_condition(game, model) for model in models]
    scene.shapes += [
        *theme.card(top, height, colour, left != 0, place == "up"),
        Label((_LEFT + 10, top + height / 2), tags_of(program.models), colour, 14),
        Label((_LEFT + 56, upper), title, theme.TEXT if left else theme.DIM, 12),
        Label(
            (_LEFT + _WIDTH - 8, top + height / 2),
            place,
            theme.DIM if place == "played" else theme.TEXT,
            13,
            "end",
        ),
    ]
    if program.models & game.in_play:
        levels = (game.models[m].stability if has(game.in_play, m) else 0 for m in models)
        _draw_stability(scene, tuple(levels), program.stability, colour, (_LEFT + 56, lower))
    else:
        words = " and ".join(sorted(set(conditions)))
        scene.shapes.append(Label((_LEFT + 56, lower), words, theme.DIM, 12))
    listed = ", ".join(
        f"{tag_of(model)} {word}" for model, word in zip(models, conditions, strict=True)
    )
    agent = f"{SIDES[program.side]}_{program.slot} ({name})"
    scene.caption.append(f"  {agent}: {listed}{f'; card {place}' * bool(place)}")


@reused
def _draw_stability(
    scene: Scene, levels: tuple[int, ...], whole: int, colour: Colour, start: Point
) -> None:
    """A box for each point, with a gap between models."""
    pitch = min(210 / (len(levels) * (whole + 1)), 13)
    for order, left in enumerate(levels):
        for point in range(whole):
            x = start[0] + pitch * (order * (whole + 1) + point)
            box = rectangle(x, start[1] - 4, 0.75 * pitch, 9)
            scene.shapes.append(Polygon(box, colour if point < left else None, theme.FRAME))


def _key_items(x: float, y: float) -> dict[str, list[Shape]]:
    place = x, y
    square = rectangle(x - 7, y - 7, 14, 14)
    return {
        "Schema": [Polygon(square, style.SCHEMA, theme.DIM)],
        "Noise": [Polygon(square, style.NOISE, theme.FRAME)],
        "Resistor": [style.resistor(place, 17)],
        "Pylon, Node": style.pylon(place, 18, -1),
        "Cache": [style.cache(place, 16)],
        "Facing": [style.nose((x - 5, y), 0, (1, 0))],
    }


@reused
def _draw_key(scene: Scene) -> None:
    scene.shapes += theme.key(_key_items, _KEY_TOP, 116)
    note = "A card shows stability, and its place in the deck."
    scene.shapes.append(Label((_LEFT, _KEY_TOP + 65), note, theme.DIM, 12))
