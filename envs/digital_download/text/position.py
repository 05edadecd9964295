"""The position in words, with a map."""

from ...kit.bits import has
from ...kit.events import NOBODY
from ...kit.names import text_of
from ..names import (
    COMPASS,
    POINT_LINES,
    SCHEMA_TAGS,
    SIDE_NAMES,
    model_name,
    models_in,
    pylon_name,
    tag_of,
    tags_of,
)
from ..rules.cycles import budget
from ..rules.ending import point_lines
from ..rules.models import models_left, models_of, offset_between, program_of, side_of
from ..rules.pylons import schema_beside
from ..rules.squares import in_noise, steps
from ..rules.turns import is_activating
from ..scene.panel import stage_in_words, where_the_cache_is
from ..state import (
    CACHE,
    FREE,
    LARGE,
    PYLON,
    SCHEMAS,
    SIZE,
    Cache,
    Exe,
    Game,
    Ground,
    Phase,
    Program,
    ProgramType,
    Scenario,
)

_GROUND_SIGNS = {Ground.NOISE: "-", Ground.SCHEMA: ".", Ground.RESISTOR: "~"}
_MAP_KEY = (
    "A square is x, y: x rises to the east (right), and y to the south (down). "
    "On the map - is Noise, . a schema, ~ a resistor, $ the dropped cache, NN the Node, and W1 to "
    "E3 are pylons. R0> is red's model 0, facing east."
)


def describe(game: Game, scenario: Scenario, agent: int) -> str:
    """Of the enemy's unplayed cards it gives only the set."""
    own_side = scenario.programs[agent].side
    lines = [f"{stage_in_words(game, scenario)}."]
    if game.phase == Phase.ACTIVATE:
        lines.append(_activation(game, scenario))
    lines += [f"{where_the_cache_is(game)}.", _MAP_KEY, *_map(game), "Schemas:"]
    lines += [f"  {_schema(game, number)}" for number in range(SCHEMAS)]
    for side in (own_side, 1 - own_side):
        lines += _side(game, scenario, side, side == own_side)
    return "\n".join(lines)


def _activation(game: Game, scenario: Scenario) -> str:
    now = game.now
    sentences = [f"RAM can buy {model_name(scenario, now.model)} {budget(game) - now.cs} more CS."]
    if program_of(scenario, now.model).exes:
        sentences.append("It has used its .EXE." if now.used_exe else "It has not used an .EXE.")
    return " ".join(sentences)


def _map(game: Game) -> list[str]:
    rows = [["", *map(str, range(SIZE))]]
    rows += [[str(y), *(_sign(game, x, y) for x in range(SIZE))] for y in range(SIZE)]
    return ["".join(cell.ljust(4) for cell in row).rstrip() for row in rows]


def _sign(game: Game, x: int, y: int) -> str:
    piece = int(game.pieces[x * SIZE + y])
    if piece == FREE:
        return _GROUND_SIGNS[Ground(game.ground[x * SIZE + y])]
    if piece == CACHE:
        return "$"
    if piece == PYLON:
        number = schema_beside(game, x + 1, y)
        return "NN" if number == LARGE else SCHEMA_TAGS[number]
    model = piece - 1
    return tag_of(model) + "^>v<"[game.models[model].facing // 2]


def _schema(game: Game, number: int) -> str:
    schema = game.server.schemas[number]
    holder = "nobody" if schema.holder == NOBODY else SIDE_NAMES[schema.holder]
    text = (
        f"{pylon_name(number)} at {schema.x}, {schema.y}, on a schema {2 * schema.across + 1} wide "
        f"and {2 * schema.down + 1} high, is held by {holder}"
    )
    for side in range(2):
        if number == game.homes[side] and game.waiting & models_of(side):
            text += ", and cannot be captured yet"
    return text


def _side(game: Game, scenario: Scenario, side: int, own: bool) -> list[str]:
    deck = game.decks[side]
    lines = [
        f"{SIDE_NAMES[side]} ({'you' if own else 'the enemy'}) has {game.ram[side]} RAM. "
        f"Cards that it will yet play: {deck.to_come}.",
        f"  {_points(game, scenario, side)}",
    ]
    if deck.to_come:
        lines.append(f"  {_deck(game, scenario, side, own)}")
    for card in range(scenario.agent_count[side]):
        program = scenario.programs[scenario.first_agent[side] + card]
        lines.append(f"  {_printed_values(program)}")
        lines += [f"    {_model(game, scenario, model)}" for model in models_in(program.models)]
    return lines


def _points(game: Game, scenario: Scenario, side: int) -> str:
    points = point_lines(game, scenario, side)
    lines = ("the cache", *POINT_LINES[1:])
    parts = [f"{n} for {line}" for n, line in zip(points, lines, strict=True) if n]
    return f"Points as things stand: {sum(points)}" + (f" ({', '.join(parts)})" if parts else "")


def _deck(game: Game, scenario: Scenario, side: int, own: bool) -> str:
    deck = game.decks[side]
    cards = [deck.cards[place] for place in range(scenario.agent_count[side])]
    parts = {"played": cards[: deck.played]}
    if own:
        parts["to come, in this order"] = cards[deck.played : deck.ordered]
        parts["still to be ordered"] = cards[deck.ordered :]
    else:
        parts["to come, in a secret order"] = sorted(cards[deck.played :])
    if deck.played == 0 and deck.barred != NOBODY:
        parts["may not come first"] = [deck.barred]

    def name(card: int) -> str:
        models = scenario.programs[scenario.first_agent[side] + card].models
        return tags_of(models) if models & models_left(game) else f"{tags_of(models)} (a pass)"

    listed = [f"{label}: {', '.join(map(name, part))}" for label, part in parts.items() if part]
    return f"Deck {deck.recalibrations + 1}: {'; '.join(listed)}"


def _printed_values(program: Program) -> str:
    exes = "".join(f", {exe.name.title()}" for exe in Exe if has(program.exes, exe))
    return (
        f"{text_of(program.name)} ({ProgramType(program.kind).name.title()}): CS {program.cs}, "
        f"OC {program.oc}, armour {program.armour}, dice {program.dice}, "
        f"range {program.reach}{exes}"
    )


def _model(game: Game, scenario: Scenario, model: int) -> str:
    figure = game.models[model]
    stability = f"stability {figure.stability} of {program_of(scenario, model).stability}"
    if has(game.waiting, model):
        return f"{tag_of(model)} waits to enter, {stability}"
    if not has(game.in_play, model):
        return f"{tag_of(model)} {'is deleted' if has(game.deleted, model) else 'has escaped'}"
    facts = [f"at {figure.x}, {figure.y}", f"facing {COMPASS[figure.facing]}", stability]
    if game.cache == Cache.CARRIED and game.carrier == model:
        facts.append("carrying the cache")
    if in_noise(game, figure.x, figure.y):
        facts.append("in the Noise")
    if (beside := schema_beside(game, figure.x, figure.y)) != NOBODY:
        facts.append(f"next to {pylon_name(beside)}")
    active = game.now.model
    if is_activating(game) and side_of(active) != side_of(model):
        facts.append(f"{steps(*offset_between(game, active, model))} from {tag_of(active)}")
    return f"{tag_of(model)} is {', '.join(facts)}"
