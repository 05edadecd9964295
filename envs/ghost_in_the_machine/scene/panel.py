"""The panel beside the board: the round, a card for each ship, and a key."""

from ...kit import theme
from ...kit.events import NOBODY
from ...kit.guide import Measure
from ...kit.scene import Colour, Label, Line, Polygon, Scene, Shape, rectangle
from ...kit.snapshots import reused
from ..narration import ENDINGS, tag_of
from ..rules.ending import fate_on_leaving
from ..rules.ships import in_play, is_player
from ..scenario import ship_names
from ..state import Ending, Game, Phase, Scenario, Status
from ..text.position import PHASES, cards_in_words, clock_in_words
from . import style
from .cards import Chip, draw_cards, height_of, lay_out_cards

_LEFT = theme.PANEL_LEFT
_WIDTH = theme.PANEL_WIDTH
_TOP = 104
_KEY_TOP = theme.HEIGHT - 122
_LEAST_PITCH = 28
_SHOWN = (Status.IN_PLAY, Status.LOST)


@reused
def draw_panel(scene: Scene, game: Game, scenario: Scenario) -> None:
    stage = ENDINGS[Ending(game.ending)] if game.over else PHASES[Phase(game.phase)]
    clock = clock_in_words(game, scenario)
    scene.shapes += theme.heading("Ghost in the Machine", clock, stage, game.over)
    scene.caption.append(f"{clock}. {stage}")
    cards, pitch = _lay_out(game, scenario, in_full=True)
    if pitch < _LEAST_PITCH:
        cards, pitch = _lay_out(game, scenario, in_full=False)
    top = float(_TOP)
    for index, name in enumerate(ship_names(scenario.players, scenario.ships)):
        row = pitch - 4
        lit = game.ships[index].status in _SHOWN
        colour = style.colour_of(scenario, index)
        scene.shapes += theme.card(top, row + height_of(cards[index]), colour, lit)
        _draw_row(scene, game, scenario, index, top + row / 2)
        scene.shapes += draw_cards(cards[index], top + row - 1)
        scene.caption.append(f"{name}: {_in_words(game, scenario, index)}")
        top += pitch + height_of(cards[index])
    _draw_key(scene)


@reused
def _draw_key(scene: Scene) -> None:
    scene.shapes += theme.key(_key_items, _KEY_TOP, 105)


def _lay_out(game: Game, scenario: Scenario, in_full: bool) -> tuple[list[list[Chip]], float]:
    """Each ship's cards, and the height that they leave for each row."""
    cards = [lay_out_cards(game, scenario, index, in_full) for index in range(scenario.ships)]
    room = _KEY_TOP - _TOP - 14 - sum(map(height_of, cards))
    return cards, min(room / scenario.ships, 62)


def _status(game: Game, scenario: Scenario, index: int) -> str:
    status = Status(game.ships[index].status)
    if status != Status.WAITING:
        return status.name.lower()
    return "not yet deployed" if is_player(scenario, index) else "not yet arrived"


def _in_words(game: Game, scenario: Scenario, index: int) -> str:
    ship = game.ships[index]
    if not in_play(ship):
        return _status(game, scenario, index)
    parts = [f"hull {ship.hull}", f"shields {ship.shields}"]
    parts += [f"{token.name} {count}" for token, count in style.tokens_of(ship).items()]
    if ship.lock != NOBODY:
        parts.append(f"lock on {ship_names(scenario.players, scenario.ships)[ship.lock]}")
    cards = cards_in_words(game, scenario, index)
    return ", ".join(parts) + (f"; {cards}" if cards else "")


def _draw_row(scene: Scene, game: Game, scenario: Scenario, index: int, middle: float) -> None:
    ship = game.ships[index]
    card = scenario.cards[index]
    colour = style.colour_of(scenario, index)
    scene.shapes.append(Label((_LEFT + 12, middle), tag_of(scenario, index), colour, 15))
    if card.elite:
        scene.shapes.append(Label((_LEFT + 44, middle), "elite", theme.DIM, 10))
    if ship.status not in _SHOWN:
        status = _status(game, scenario, index)
        scene.shapes.append(Label((_LEFT + 78, middle), status, theme.DIM, 13))
        return
    _draw_bar(scene, middle - 10, ship.shields, card.shields, style.SHIELD)
    _draw_bar(scene, middle + 2, ship.hull, card.hull, style.HULL)
    for place, (token, count) in enumerate(style.tokens_of(ship).items()):
        scene.shapes += style.token_at((_LEFT + 196 + 22 * place, middle), token, count)
    if note := _note(game, scenario, index):
        scene.shapes.append(Label((_LEFT + _WIDTH - 8, middle), note, theme.TEXT, 12, "end"))


def _note(game: Game, scenario: Scenario, index: int) -> str:
    ship = game.ships[index]
    if ship.status == Status.LOST:
        return "lost"
    if not is_player(scenario, index) or ship.boarders > 0:
        return ""
    return "clear" if fate_on_leaving(game, scenario, index) == Status.ESCAPED else ""


@reused
def _draw_bar(scene: Scene, top: float, left: int, printed: int, colour: Colour) -> None:
    pitch = min(18, 100 / max(printed, 1))
    for point in range(printed):
        box = rectangle(_LEFT + 78 + point * pitch, top, pitch - 3, 8)
        scene.shapes.append(Polygon(box, colour if point < left else colour.faded(40)))


def _key_items(x: float, y: float) -> dict[str, list[Shape]]:
    tokens = (*style.TOKENS[:4], style.EVADE, style.STATIONS)
    items = {token.name: style.token_at((x, y), token) for token in tokens}
    strokes = (
        ("Shields", style.SHIELD, 8, False),
        ("Hull", style.HULL, 8, False),
        ("Last move", style.PLAYER.faded(70), 14, False),
        ("Attack", style.HIJACKER, 2, False),
        ("Boarding", style.BOARDERS.colour, 2, True),
        ("Target Lock", theme.TEXT.faded(150), 2, True),
    )
    for text, colour, width, dashed in strokes:
        pieces = ((-9, -2), (2, 9)) if dashed else ((-9, 9),)
        items[text] = [Line([(x + start, y), (x + end, y)], colour, width) for start, end in pieces]
    return items


def standing(game: Game, scenario: Scenario) -> list[Measure]:
    """XP is paid only at the end, so these are what it hangs on."""
    ships = [game.ships[index] for index in range(scenario.players)]
    return [
        Measure("Disabled", sum(ship.disabled for ship in ships), style.DISABLED.colour),
        Measure("Boarders", sum(ship.boarders for ship in ships), style.BOARDERS.colour),
        Measure("Escaped", sum(ship.status == Status.ESCAPED for ship in ships), style.PLAYER),
    ]
