"""A side's choices, on the server and in words."""

from ...kit import theme
from ...kit.bits import has, lowest_bit
from ...kit.game import PASS
from ...kit.grid import Grid
from ...kit.guide import Choice, Decision, Offer, badge, crosshair, percent
from ...kit.names import text_of
from ...kit.scene import Colour, Label, Polygon, Shape
from .. import actions
from ..narration import SCHEMA_TAGS, model_name, tag_of, tags_of
from ..rules import attacks, exes, movement, pylons, schemas
from ..rules.cycles import budget, overclocks_for
from ..rules.models import models_left, program_of
from ..rules.squares import offset
from ..state import LARGE, MAX_MODELS, SIZE, Exe, Game, Ground, Phase, Scenario
from . import style

_GRID = Grid(SIZE, SIZE)
_ARROWS = "↑↗→↘↓↙←↖"
_POINTS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_LIT, _HARM, _MEND = theme.TEXT, Colour(255, 140, 170), Colour(90, 215, 160)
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
    words = _describe(game, scenario, action)[0]
    return f"{tag_of(game.now.model)}: {words}" if game.phase == Phase.ACTIVATE else words


def offer(decision: Decision) -> Offer:
    game, scenario, now = decision.game, decision.scenario, decision.game.now
    choices = {action: _describe(game, scenario, action)[1] for action in decision.legal}
    if game.phase == Phase.ORDER:
        prompt = (
            f"Order your deck in secret: who activates {_ORDINALS[game.decks[game.mover].ordered]}?"
        )
    elif game.phase == Phase.ENTER:
        prompt = f"Pick a pylon for {tags_of(scenario.programs[game.acting].models)} to enter at"
    elif game.phase == Phase.PUSH:
        prompt = f"Pick where to push {tag_of(now.shoved)}"
    else:
        prompt = (
            model_name(scenario, now.model)
            + {
                Phase.PLACE: ": pick a square",
                Phase.ACTIVATE: f" has {now.cs} CS left to spend",
                Phase.INTERRUPT: " is downloading the cache. Interrupt?",
            }[Phase(game.phase)]
        )
    rows = [choice.group for choice in choices.values()]
    order = sorted(
        choices, key=lambda a: (rows.index(choices[a].group), _ARROWS.find(choices[a].button))
    )
    return Offer(prompt, _advice(game, scenario), {action: choices[action] for action in order})


def _advice(game: Game, scenario: Scenario) -> str:
    if game.phase != Phase.ACTIVATE:
        return _ADVICE[Phase(game.phase)]
    program, spare = program_of(scenario, game.now.model), budget(game) - game.now.cs
    attack = "It has attacked." if game.now.attacked else f"It may attack at range {program.reach}."
    overclock = f" RAM can buy {spare} more CS." * bool(spare)
    return f"Click a lit square to step there. {attack}{overclock}"


def _describe(game: Game, scenario: Scenario, action: int) -> Named:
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


def _square(x: int, y: int, text: str, colour: Colour = _LIT) -> list[Shape]:
    area = Polygon(_GRID.area(x + 0.08, y + 0.08, 0.84, 0.84), theme.FRAME.faded(215), colour, 1.5)
    return [area, Label(_GRID.centre(x, y), text, colour, 13, "middle")]


def _ring(place: tuple[int, int], text: str, colour: Colour) -> list[Shape]:
    return crosshair(_GRID.centre(*place), 0.46 * _GRID.pitch, text, colour)


def _at(game: Game, model: int) -> tuple[int, int]:
    return game.models[model].x, game.models[model].y


def _direction(game: Game, model: int, turn: int) -> int:
    return (game.models[model].facing + turn) % len(_POINTS)


def _pylon_name(number: int) -> str:
    return "the Node" if number == LARGE else f"pylon {SCHEMA_TAGS[number]}"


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
    place, mark = (game.server.schemas[beside].x, game.server.schemas[beside].y), list[Shape]()
    if action == actions.CAPTURE:
        name, detail = (
            f"Capture {_pylon_name(beside)}",
            _cost(game, pylons.cost_to_capture(game, beside)),
        )
        mark = _ring(place, "capture", _LIT)
    elif action == actions.DOWNLOAD:
        name, detail = "Download the cache", "It takes the whole activation, and fails if Shoved."
        mark = badge(_GRID.centre(place[0], place[1] + 0.42), "download", style.CACHE)
    elif action == actions.PICK_UP:
        name, detail = "Pick up the cache", _cost(game, scenario.pick_up_cost)
        mark = _ring((game.dropped_at.x, game.dropped_at.y), "pick up", style.CACHE)
    else:
        name, mark = "Escape with the cache", _ring(place, "escape", style.CACHE)
        detail = f"{_cost(game, scenario.escape_cost)} It scores {scenario.points.escape} points."
    return name, Choice("Act", name, detail, mark, colour=style.CACHE)


def _step(game: Game, scenario: Scenario, turn: int) -> Named:
    (x, y), way = actions.step_square(game, turn), _direction(game, game.now.model, turn)
    if game.phase == Phase.PLACE:
        return f"{tag_of(game.now.model)}: Enter at {x}, {y}", Choice(
            "", "", "", _square(x, y, "+")
        )
    cost = movement.cost_to_leave(game, *_at(game, game.now.model))
    cost += movement.cost_to_enter(game, scenario, x, y)
    detail = _cost(game, cost) + _noise(game, scenario, x, y)
    return f"Step {_POINTS[way]}", Choice("", "", detail, _square(x, y, f"{cost} CS"))


def _blink(game: Game, scenario: Scenario, turn: int) -> Named:
    x, y = exes.blink_square(game, scenario, turn)
    way = _direction(game, game.now.model, turn)
    detail = _cost(game, scenario.exe_costs[Exe.BLINK]) + _noise(game, scenario, x, y)
    return f"Blink {_POINTS[way]}", Choice("", "", detail, _square(x, y, "Blink", style.RESISTOR))


def _entry(game: Game, scenario: Scenario, slot: int) -> Named:
    number = actions.schema_for(game.mover, slot + 1)
    mark = _ring((game.server.schemas[number].x, game.server.schemas[number].y), "enter", _LIT)
    return f"Enter at {_pylon_name(number)}", Choice("Pylon", SCHEMA_TAGS[number], "", mark)


def _face(game: Game, scenario: Scenario, number: int) -> Named:
    model, cost = game.now.model, movement.cost_to_face(game)
    way = _direction(game, model, actions.turn_of(actions.FIRST_FACING + number))
    nose = style.nose(_GRID.centre(*_at(game, model)), 1.2 * _GRID.pitch, offset(way))
    detail = f"{_cost(game, cost) if cost else 'Free.'} A model attacks only into its front half."
    return f"Face {_POINTS[way]}", Choice("Face", _ARROWS[way], detail, preview=[nose])


def _enemy(game: Game, slot: int) -> int:
    return (1 - game.playing) * MAX_MODELS + slot


def _attack(game: Game, scenario: Scenario, slot: int) -> Named:
    model, target = game.now.model, _enemy(game, slot)
    rear = attacks.from_the_rear(game, target, *_at(game, model))
    dice, left = program_of(scenario, model).dice + int(rear), game.models[target].stability
    odds = scenario.odds[dice][program_of(scenario, target).armour]
    damage, deletes = left * odds.harm[left], percent(odds.deletes[left])
    detail = (
        f"Free. {dice} dice{', with one for the rear' * int(rear)}: {damage:.1f} of its {left} "
        f"stability on average, and {deletes} to delete it."
    )
    mark = _ring(_at(game, target), f"-{damage:.1f}", _HARM)
    return f"Attack {tag_of(target)}", Choice("Attack", tag_of(target), detail, mark, colour=_HARM)


def _shove_chance(scenario: Scenario) -> str:
    return percent((attacks.DIE + 1 - scenario.shove_from) / attacks.DIE)


def _shove(game: Game, scenario: Scenario, slot: int) -> Named:
    target, chance = _enemy(game, slot), _shove_chance(scenario)
    detail = f"{_cost(game, scenario.exe_costs[Exe.SHOVE])} {chance} to push it one square away."
    preview = _ring(_at(game, target), chance, style.RESISTOR)
    return f"Shove {tag_of(target)}", Choice("Shove", tag_of(target), detail, preview=preview)


def _push(game: Game, scenario: Scenario, turn: int) -> Named:
    way, (x, y) = _direction(game, game.now.shover, turn), _at(game, game.now.shoved)
    mark = _square(x + offset(way)[0], y + offset(way)[1], _ARROWS[way])
    return f"Push {tag_of(game.now.shoved)} {_POINTS[way]}", Choice("", "", "", mark)


def _repair(game: Game, scenario: Scenario, slot: int) -> Named:
    friend = game.playing * MAX_MODELS + slot
    gain, tag = exes.repairable(game, scenario, friend), tag_of(friend)
    detail = f"{_cost(game, scenario.exe_costs[Exe.REPAIR])} It restores {gain} stability."
    mark = _ring(_at(game, friend), f"+{gain}", _MEND)
    return f"Repair {tag}", Choice("Repair", tag, detail, mark, colour=_MEND)


def _interrupt(game: Game, scenario: Scenario, slot: int) -> Named:
    shover, chance = game.mover * MAX_MODELS + slot, _shove_chance(scenario)
    detail = f"{scenario.interrupt_ram} RAM. {chance} that its Shove stops the download."
    mark = _ring(_at(game, shover), chance, _LIT)
    return f"Interrupt with {tag_of(shover)}", Choice("Shove with", tag_of(shover), detail, mark)


def _card(game: Game, scenario: Scenario, slot: int) -> Named:
    program = scenario.programs[scenario.first_agent[game.mover] + slot]
    name, present = (
        f"{tags_of(program.models)} {text_of(program.name)}",
        program.models & game.in_play,
    )
    tools = "".join(f", {exe.name.title()}" for exe in Exe if has(program.exes, exe))
    detail = f"{program.cs} CS, {program.dice} dice at range {program.reach}{tools}."
    if not program.models & models_left(game):
        detail = "It has left the server, so its card is a pass."
    place = _ORDINALS[game.decks[game.mover].ordered]
    mark = _ring(_at(game, lowest_bit(present)), f"{place}?", _LIT) if present else []
    return f"{name} goes {place}", Choice("Card", name, detail, mark)


def _schema_move(game: Game, scenario: Scenario, place: int) -> Named:
    number, move = actions.schema_move(game, *divmod(place, actions.MOVES))
    schema, tag = game.server.schemas[number], "Large" if number == LARGE else SCHEMA_TAGS[number]
    name = "the large schema" if number == LARGE else f"schema {tag}"
    (x, y), across, down = (
        schemas.carried(schema, move, schema.x, schema.y),
        schema.across,
        schema.down,
    )
    if move < schemas.CLOCKWISE:
        name, button = f"Slide {name} {_POINTS[move]}", _ARROWS[move]
    else:
        clockwise, across, down = move == schemas.CLOCKWISE, down, across
        name, button = f"Rotate {name} {'anti' * (not clockwise)}clockwise", "↺↻"[int(clockwise)]
    area = _GRID.area(x - across, y - down, 2 * across + 1, 2 * down + 1)
    preview: list[Shape] = [Polygon(area, _LIT.faded(30), _LIT, 2.5)]
    for model in range(2 * MAX_MODELS):
        if has(game.in_play, model) and schemas.covers(schema, *_at(game, model)):
            end = schemas.carried(schema, move, *_at(game, model))
            preview += badge(_GRID.centre(*end), tag_of(model), style.SIDES[model // MAX_MODELS])
    detail = f"{schemas.ram_to_move(scenario, move)} RAM. All that stands on it goes with it."
    return name, Choice(
        f"Schema {tag}" if number else "Large schema", button, detail, preview=preview
    )
