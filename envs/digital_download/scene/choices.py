"""A side's choices, on the server and in words."""

from ...kit import theme
from ...kit.bits import has, lowest_bit
from ...kit.callouts import Callout
from ...kit.game import PASS
from ...kit.grid import Grid
from ...kit.guide import Choice, Decision, Offer, percent
from ...kit.names import text_of
from ...kit.scene import Circle, Colour, Polygon, Shape
from .. import actions
from ..names import COMPASS, SCHEMA_TAGS, model_name, pylon_name, schema_name, tag_of, tags_of
from ..rules import attacks, exes, movement, pylons, schemas
from ..rules.cycles import budget, overclocks_for
from ..rules.models import models_left, program_of
from ..rules.squares import offset
from ..state import LARGE, MAX_MODELS, SIZE, Exe, Game, Ground, Phase, Scenario
from . import style

_GRID = Grid(SIZE, SIZE)
_ARROWS = "↑↗→↘↓↙←↖"
_LIT = theme.TEXT
_HARM = Colour(255, 140, 170)
_MEND = Colour(90, 215, 160)
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_ADVICE = {
    Phase.ORDER: "You and the enemy will take turns to play your cards, in this order.",
    Phase.ENTER: "Click a pylon that you hold.",
    Phase.PLACE: "Click a lit square. It then activates at once.",
    Phase.INTERRUPT: "A Shove that moves it stops the download.",
    Phase.PUSH: "Click a lit square.",
}

Named = tuple[str, Choice]


def name_action(game: Game, scenario: Scenario, agent: int, action: int) -> str:
    words = name_and_choice(game, scenario, action)[0]
    return f"{tag_of(game.now.model)}: {words}" if game.phase == Phase.ACTIVATE else words


def _prompt(game: Game, scenario: Scenario) -> str:
    match game.phase:
        case Phase.ORDER:
            place = _ORDINALS[game.decks[game.mover].ordered]
            return f"Order your deck in secret: who activates {place}?"
        case Phase.ENTER:
            return f"Pick a pylon for {tags_of(scenario.programs[game.acting].models)} to enter at"
        case Phase.PUSH:
            return f"Pick where to push {tag_of(game.now.shoved)}"
        case Phase.PLACE:
            return f"{model_name(scenario, game.now.model)}: pick a square"
        case Phase.INTERRUPT:
            return f"{model_name(scenario, game.now.model)} is downloading the cache. Interrupt?"
    return f"{model_name(scenario, game.now.model)} has {game.now.cs} CS left to spend"


def offer(decision: Decision) -> Offer:
    game, scenario = decision.game, decision.scenario
    choices = {action: name_and_choice(game, scenario, action)[1] for action in decision.legal}
    groups = [choice.group for choice in choices.values()]

    def rank(action: int) -> tuple[int, int]:
        return groups.index(choices[action].group), _ARROWS.find(choices[action].button)

    ordered = {action: choices[action] for action in sorted(choices, key=rank)}
    return Offer(_prompt(game, scenario), _advice(game, scenario), ordered)


def _advice(game: Game, scenario: Scenario) -> str:
    if game.phase != Phase.ACTIVATE:
        return _ADVICE[Phase(game.phase)]
    program = program_of(scenario, game.now.model)
    spare = budget(game) - game.now.cs
    attack = "It has attacked." if game.now.attacked else f"It may attack at range {program.reach}."
    overclock = f" RAM can buy {spare} more CS." * bool(spare)
    return f"Click a lit square to step there. {attack}{overclock}"


def name_and_choice(game: Game, scenario: Scenario, action: int) -> Named:
    kinds = (
        (actions.FIRST_SCHEMA_MOVE, _schema_move),
        (actions.FIRST_CARD, _card),
        (actions.FIRST_INTERRUPT, _interrupt),
        (actions.FIRST_REPAIR, _repair),
        (actions.FIRST_PUSH, _push),
        (actions.FIRST_SHOVE, _shove),
        (actions.FIRST_ATTACK, _attack),
        (actions.FIRST_FACING, _face),
        (actions.FIRST_ENTRY, _entry),
        (actions.FIRST_BLINK, _blink),
        (actions.FIRST_STEP, _step),
        (PASS, _simple),
    )
    first, describe = next(kind for kind in kinds if action >= kind[0])
    return describe(game, scenario, action - first)


def _cost(game: Game, cost: int) -> str:
    extra = overclocks_for(game, cost)
    return f"{cost} CS{f', overclocking for {extra} RAM' * bool(extra)}."


def _on_square(choice: Choice, x: int, y: int, text: str, colour: Colour = _LIT) -> Choice:
    tile = Callout(_GRID.centre(x, y), text, colour, "tile", 0.84 * _GRID.pitch)
    return choice._replace(label=tile)


def _on_piece(choice: Choice, square: tuple[int, int], text: str, colour: Colour = _LIT) -> Choice:
    place = _GRID.centre(*square)
    ring = Circle(place, 0.46 * _GRID.pitch, colour.faded(36), colour, 2.5)
    return choice._replace(mark=[ring], label=Callout(place, text, colour, size=2 * ring.radius))


def _at(game: Game, model: int) -> tuple[int, int]:
    return game.models[model].x, game.models[model].y


def _direction(game: Game, model: int, turn: int) -> int:
    return (game.models[model].facing + turn) % len(COMPASS)


def _noise(game: Game, scenario: Scenario, x: int, y: int) -> str:
    hurts = game.ground[x * SIZE + y] == Ground.NOISE and scenario.noise_damage
    return f" Ending in the Noise does {scenario.noise_damage} damage." * bool(hurts)


def _simple(game: Game, scenario: Scenario, action: int) -> Named:
    here = _at(game, game.now.model)
    if action == PASS and game.phase == Phase.INTERRUPT:
        return "Let it download", Choice("Act", "Let it download", "It will carry the cache.")
    if action == PASS:
        detail = f"Any CS left is lost.{_noise(game, scenario, *here)}"
        return "End the activation", Choice("Act", "End the activation", detail)
    beside = pylons.schema_beside(game, *here)
    place = game.server.schemas[beside].x, game.server.schemas[beside].y
    if action == actions.CAPTURE:
        name = f"Capture {pylon_name(beside)}"
        detail = _cost(game, pylons.cost_to_capture(game, beside))
        text = "capture"
    elif action == actions.DOWNLOAD:
        name = "Download the cache"
        detail = "It takes the whole activation, and fails if Shoved."
        text = "download"
    elif action == actions.PICK_UP:
        name = "Pick up the cache"
        detail = _cost(game, scenario.pick_up_cost)
        text = "pick up"
        place = game.dropped_at.x, game.dropped_at.y
    else:
        name = "Escape with the cache"
        detail = f"{_cost(game, scenario.escape_cost)} It scores {scenario.points.escape} points."
        text = "escape"
    colour = _LIT if action == actions.CAPTURE else style.CACHE
    return name, _on_piece(Choice("Act", name, detail, colour=style.CACHE), place, text, colour)


def _step(game: Game, scenario: Scenario, turn: int) -> Named:
    x, y = actions.step_square(game, turn)
    if game.phase == Phase.PLACE:
        name = f"{tag_of(game.now.model)}: Enter at {x}, {y}"
        return name, _on_square(Choice("Square", f"{x}, {y}"), x, y, "+")
    way = _direction(game, game.now.model, turn)
    cost = movement.cost_to_leave(game, *_at(game, game.now.model))
    cost += movement.cost_to_enter(game, scenario, x, y)
    detail = _cost(game, cost) + _noise(game, scenario, x, y)
    choice = Choice("Step", _ARROWS[way], detail)
    return f"Step {COMPASS[way]}", _on_square(choice, x, y, f"{cost} CS")


def _blink(game: Game, scenario: Scenario, turn: int) -> Named:
    x, y = exes.blink_square(game, scenario, turn)
    way = _direction(game, game.now.model, turn)
    detail = _cost(game, scenario.exe_costs[Exe.BLINK]) + _noise(game, scenario, x, y)
    choice = Choice("Blink", _ARROWS[way], detail)
    return f"Blink {COMPASS[way]}", _on_square(choice, x, y, "Blink", style.RESISTOR)


def _entry(game: Game, scenario: Scenario, slot: int) -> Named:
    number = actions.schema_for(game.mover, slot + 1)
    square = game.server.schemas[number].x, game.server.schemas[number].y
    choice = Choice("Pylon", SCHEMA_TAGS[number])
    return f"Enter at {pylon_name(number)}", _on_piece(choice, square, "enter")


def _face(game: Game, scenario: Scenario, number: int) -> Named:
    model = game.now.model
    cost = movement.cost_to_face(game)
    way = _direction(game, model, actions.turn_of(actions.FIRST_FACING + number))
    nose = style.nose(_GRID.centre(*_at(game, model)), 1.2 * _GRID.pitch, offset(way))
    detail = f"{_cost(game, cost) if cost else 'Free.'} A model attacks only into its front half."
    return f"Face {COMPASS[way]}", Choice("Face", _ARROWS[way], detail, preview=[nose])


def _enemy(game: Game, slot: int) -> int:
    return (1 - game.playing) * MAX_MODELS + slot


def _attack(game: Game, scenario: Scenario, slot: int) -> Named:
    model = game.now.model
    target = _enemy(game, slot)
    rear = attacks.from_the_rear(game, target, *_at(game, model))
    dice = program_of(scenario, model).dice + int(rear)
    left = game.models[target].stability
    odds = scenario.odds[dice][program_of(scenario, target).armour]
    damage = left * odds.harm[left]
    deletes = percent(odds.deletes[left])
    detail = (
        f"Free. {dice} dice{', with one for the rear' * int(rear)}: {damage:.1f} of its {left} "
        f"stability on average, and {deletes} to delete it."
    )
    tag = tag_of(target)
    choice = Choice("Attack", tag, detail, colour=_HARM)
    return f"Attack {tag}", _on_piece(choice, _at(game, target), f"{tag}: -{damage:.1f}", _HARM)


def _shove_chance(scenario: Scenario) -> str:
    return percent((attacks.DIE + 1 - scenario.shove_from) / attacks.DIE)


def _shove(game: Game, scenario: Scenario, slot: int) -> Named:
    target = _enemy(game, slot)
    chance = _shove_chance(scenario)
    detail = f"{_cost(game, scenario.exe_costs[Exe.SHOVE])} {chance} to push it one square away."
    tag = tag_of(target)
    # A click on the model itself attacks it, so a Shove has only a label.
    place = _GRID.centre(*_at(game, target))
    label = Callout(place, f"shove {tag}", style.RESISTOR, size=0.9 * _GRID.pitch)
    return f"Shove {tag}", Choice("Shove", tag, detail, label=label)


def _push(game: Game, scenario: Scenario, turn: int) -> Named:
    way = _direction(game, game.now.shover, turn)
    x, y = _at(game, game.now.shoved)
    across, down = offset(way)
    choice = _on_square(Choice("Push", _ARROWS[way]), x + across, y + down, _ARROWS[way])
    return f"Push {tag_of(game.now.shoved)} {COMPASS[way]}", choice


def _repair(game: Game, scenario: Scenario, slot: int) -> Named:
    friend = game.playing * MAX_MODELS + slot
    gain = exes.repairable(game, scenario, friend)
    tag = tag_of(friend)
    detail = f"{_cost(game, scenario.exe_costs[Exe.REPAIR])} It restores {gain} stability."
    choice = Choice("Repair", tag, detail, colour=_MEND)
    return f"Repair {tag}", _on_piece(choice, _at(game, friend), f"{tag}: +{gain}", _MEND)


def _interrupt(game: Game, scenario: Scenario, slot: int) -> Named:
    shover = game.mover * MAX_MODELS + slot
    chance = _shove_chance(scenario)
    detail = f"{scenario.interrupt_ram} RAM. {chance} that its Shove stops the download."
    tag = tag_of(shover)
    choice = Choice("Shove with", tag, detail)
    return f"Interrupt with {tag}", _on_piece(choice, _at(game, shover), f"{tag}: {chance}")


def _card(game: Game, scenario: Scenario, slot: int) -> Named:
    program = scenario.programs[scenario.first_agent[game.mover] + slot]
    name = f"{tags_of(program.models)} {text_of(program.name)}"
    present = program.models & game.in_play
    tools = "".join(f", {exe.name.title()}" for exe in Exe if has(program.exes, exe))
    detail = f"{program.cs} CS, {program.dice} dice at range {program.reach}{tools}."
    if not program.models & models_left(game):
        detail = "It has left the server, so its card is a pass."
    place = _ORDINALS[game.decks[game.mover].ordered]
    choice = Choice("Card", name, detail)
    if present:
        choice = _on_piece(choice, _at(game, lowest_bit(present)), f"{place}?")
    return f"{name} goes {place}", choice


def _schema_move(game: Game, scenario: Scenario, place: int) -> Named:
    number, move = actions.schema_move(game, *divmod(place, actions.MOVES))
    schema = game.server.schemas[number]
    x, y = schemas.carried(schema, move, schema.x, schema.y)
    if move < schemas.CLOCKWISE:
        across, down = schema.across, schema.down
        name = f"Slide {schema_name(number)} {COMPASS[move]}"
        button = _ARROWS[move]
    else:
        across, down = schema.down, schema.across
        clockwise = move == schemas.CLOCKWISE
        name = f"Rotate {schema_name(number)} {'clockwise' if clockwise else 'anticlockwise'}"
        button = "↻" if clockwise else "↺"
    area = _GRID.area(x - across, y - down, 2 * across + 1, 2 * down + 1)
    preview: list[Shape] = [Polygon(area, _LIT.faded(30), _LIT, 2.5)]
    riders = []
    for model in range(2 * MAX_MODELS):
        if has(game.in_play, model) and schemas.covers(schema, *_at(game, model)):
            end = schemas.carried(schema, move, *_at(game, model))
            colour = style.SIDES[model // MAX_MODELS]
            riders.append(Callout(_GRID.centre(*end), tag_of(model), colour, "note"))
    detail = f"{schemas.ram_to_move(scenario, move)} RAM. All that stands on it goes with it."
    group = "Large schema" if number == LARGE else f"Schema {SCHEMA_TAGS[number]}"
    return name, Choice(group, button, detail, preview=preview, preview_notes=riders)
