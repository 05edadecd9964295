"""What each legal action would do, with the facts that a player would read off the board."""

from ...kit.events import NOBODY
from .. import actions
from ..forecast import destination, riders_of
from ..names import models_in, pylon_name, tag_of
from ..rules.attacks import from_the_rear
from ..rules.models import enemies_in_play, offset_between, program_of, side_of
from ..rules.positions import cache_square
from ..rules.pylons import schema_beside
from ..rules.schemas import ram_to_move
from ..rules.squares import in_front, in_sight, offset, steps
from ..scene.choices import name_and_choice
from ..state import LARGE, SCHEMAS, Cache, Game, Phase, Scenario


def explain_action(game: Game, scenario: Scenario, agent: int, action: int) -> str:
    name, choice = name_and_choice(game, scenario, action)
    if action >= actions.FIRST_SCHEMA_MOVE:
        return f"{name}{_schema_move(game, scenario, action)}"
    sentences = [f"{name}.", choice.detail]
    if actions.FIRST_STEP <= action < actions.FIRST_ENTRY:
        x, y, _ = destination(game, scenario, action)
        sentences += [_square(game, game.now.model, x, y), _in_range(game, scenario, x, y)]
    elif actions.FIRST_ENTRY <= action < actions.FIRST_FACING:
        x, y, _ = destination(game, scenario, action)
        node = game.server.schemas[LARGE]
        sentences.append(f"It is at {x}, {y}, {steps(node.x - x, node.y - y)} from the Node.")
    elif actions.FIRST_FACING <= action < actions.FIRST_ATTACK:
        sentences.append(_behind(game, actions.turn_of(action)))
    elif actions.FIRST_PUSH <= action < actions.FIRST_REPAIR:
        shoved = game.models[game.now.shoved]
        dx, dy = offset(game.models[game.now.shover].facing + action - actions.FIRST_PUSH)
        sentences.append(_square(game, game.now.shoved, shoved.x + dx, shoved.y + dy))
    return " ".join(filter(None, sentences))


def _square(game: Game, model: int, x: int, y: int) -> str:
    """How far it is from the places that matter to a model."""
    schemas = game.server.schemas
    beside = schema_beside(game, x, y)
    places = {pylon_name(n): (schemas[n].x, schemas[n].y) for n in (LARGE, beside) if n != NOBODY}
    if game.carrier == model:
        held = [n for n in range(LARGE + 1, SCHEMAS) if schemas[n].holder == side_of(model)]
        places |= {f"its side's {pylon_name(n)}": (schemas[n].x, schemas[n].y) for n in held}
        if beside in held:
            del places[pylon_name(beside)]
    elif game.cache in (Cache.CARRIED, Cache.DROPPED):
        places["the cache"] = cache_square(game)
    facts = []
    for name, (place_x, place_y) in places.items():
        distance = steps(place_x - x, place_y - y)
        facts.append(f"next to {name}" if distance == 1 else f"{distance} from {name}")
    return f"Square {x}, {y} is {', '.join(facts)}."


def _in_range(game: Game, scenario: Scenario, x: int, y: int) -> str:
    """The enemies that the active model could attack from a square, if it faced them."""
    model = game.now.model
    if game.phase == Phase.ACTIVATE and game.now.attacked:
        return ""
    targets = []
    for enemy in models_in(enemies_in_play(game, model)):
        dx, dy = game.models[enemy].x - x, game.models[enemy].y - y
        near = steps(dx, dy) <= program_of(scenario, model).reach
        if near and in_sight(game, model, x, y, dx, dy):
            rear = from_the_rear(game, enemy, x, y)
            targets.append(f"{tag_of(enemy)} (from the rear)" if rear else tag_of(enemy))
    return f"In range and sight: {', '.join(targets)}." if targets else ""


def _behind(game: Game, turn: int) -> str:
    model = game.now.model
    facing = game.models[model].facing + turn
    enemies = models_in(enemies_in_play(game, model))
    behind = [tag_of(e) for e in enemies if not in_front(facing, *offset_between(game, model, e))]
    return f"Enemies behind it then: {', '.join(behind) or 'none'}."


def _schema_move(game: Game, scenario: Scenario, action: int) -> str:
    """There are many of these, so it is short."""
    slot, kind = divmod(action - actions.FIRST_SCHEMA_MOVE, actions.MOVES)
    number, move = actions.schema_move(game, slot, kind)
    riders = ", ".join(map(tag_of, models_in(riders_of(game, number))))
    return f"{f', with {riders}' if riders else ''}. {ram_to_move(scenario, move)} RAM."
