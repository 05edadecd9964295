"""A ship's choices, as the play page offers them."""

from ...kit import theme
from ...kit.callouts import Callout
from ...kit.events import NOBODY
from ...kit.game import PASS
from ...kit.guide import Choice, Decision, Offer, percent
from ...kit.scene import Colour, Line, Point, Polygon, Shape
from .. import actions
from ..narration import tag_of
from ..rules.combat import is_about_reroll
from ..rules.geometry import pose_of
from ..rules.infection import rolls_for_speed
from ..rules.outfits import is_asking
from ..rules.setup import slot_pose
from ..rules.ships import in_play
from ..rules.weapons import PRIMARY
from ..state import BASE, Game, Phase, Scenario, Status
from ..text.choices import effect_of, short_name
from ..text.position import question_in_words
from ..upgrades import Upgrade
from . import style
from .maneuvers import maneuver_choice, planned_flights
from .places import CORNERS, SCALE, outline, pixel

_TRIALS = 4000


def offer(decision: Decision) -> Offer:
    game, scenario, index = decision[:3]
    backdrop: list[Shape] = []
    if in_play(game.ships[index]):
        halo = outline(pose_of(game.ships[index]), [(1.2 * x, 1.2 * y) for x, y in CORNERS])
        backdrop.append(Polygon(halo, None, theme.TEXT, 2))
    if actions.sets_dial(game):
        choices = {action: maneuver_choice(decision, action) for action in decision.legal}
        backdrop += planned_flights(decision)
    else:
        order = sorted(decision.legal, key=lambda action: (action == PASS, action != actions.SCAN))
        choices = {action: _choice(decision, action) for action in order}
    prompt = f"{tag_of(scenario, index)}, {_task(game)}"
    return Offer(prompt, _advice(game, scenario, index), choices, backdrop)


def _task(game: Game) -> str:
    if is_about_reroll(game.question.upgrade):
        return "reroll the misses?"
    if is_asking(game):
        return f"use {Upgrade(game.question.upgrade).label}?"
    if actions.sets_dial(game):
        return "set the dial"
    if game.phase == Phase.DEPLOYMENT:
        return "pick a starting place"
    return "pick a target" if game.phase == Phase.COMBAT else "take an action"


def _advice(game: Game, scenario: Scenario, index: int) -> str:
    ship = game.ships[index]
    if is_asking(game):
        return question_in_words(game, scenario)
    if game.phase == Phase.DEPLOYMENT:
        return "Ships start facing north. An infected ship needs a clear run ahead."
    if game.phase == Phase.COMBAT:
        return "Click an enemy, or its label, to attack it."
    if not actions.sets_dial(game):
        tokens = f"Disabled Tokens: {ship.disabled}. Boarders: {ship.boarders}. "
        return f"{tokens * int(index < scenario.players)}Point at an action to see what it does."
    if rolls_for_speed(game, scenario, index):
        return "The helm is out, so a die picks the speed. Point at a pin to see where it may end."
    unless = ", unless a ship is boarded first" if scenario.judged_on_leaving else ""
    clear = f" It may escape over any edge{unless}." * int(ship.may_retreat)
    return f"Each pin is where a maneuver ends: g is green, r red, and U a come-about.{clear}"


def _place(game: Game, index: int) -> Point:
    return pixel(game.ships[index].x, game.ships[index].y)


def _choice(decision: Decision, action: int) -> Choice:
    game, scenario, index = decision[:3]
    detail = effect_of(game, scenario, index, action)
    if action >= actions.FIRST_DEPLOY:
        pose = slot_pose(action - actions.FIRST_DEPLOY)
        number = str(action - actions.FIRST_DEPLOY)
        pin = Callout(pixel(pose.x, pose.y), number, style.PLAYER, "pin")
        base = Polygon(outline(pose, CORNERS), style.PLAYER.faded(60), style.PLAYER, 1.5)
        return Choice("Place", number, detail, preview=[base], label=pin)
    if actions.is_attack(action):
        return _attack(decision, action)
    name = short_name(game, scenario, index, action)
    target = actions.target_of(game, scenario, index, action)
    if target == NOBODY:
        group = "Or" if action == PASS else "Action" if action < actions.FIRST_LOCK else "Card"
        return Choice(group, name, detail)
    line = [Line([_place(game, index), _place(game, target)], theme.TEXT, 2)]
    if is_asking(game):
        return Choice("Card", name, detail, preview=line)
    tag = tag_of(scenario, target)
    label = Callout(_place(game, target), f"lock {tag}", size=BASE * SCALE)
    return Choice("Target Lock", tag, detail, _mark(game, target, theme.TEXT), line, label=label)


def _mark(game: Game, target: int, colour: Colour) -> list[Shape]:
    """It keeps to the ship's base, so it covers no other ship."""
    base = outline(pose_of(game.ships[target]), CORNERS)
    return [Polygon(base, colour.faded(36), colour, 3)]


def _attack(decision: Decision, action: int) -> Choice:
    game, scenario, index = decision[:3]
    target = actions.target_of(game, scenario, index, action)
    before = game.ships[target]
    after = decision.try_out(action, _TRIALS)["ships"][:, target]
    damage = before.hull + before.shields - after["hull"] - after["shields"]
    harms = percent((damage > 0).mean())
    destroys = percent((after["status"] == Status.DESTROYED).mean())
    detail = (
        f"{effect_of(game, scenario, index, action)} About {harms} to do damage, "
        f"{damage.mean():.1f} on average, and {destroys} to destroy it."
    )
    # Several weapons may reach one ship, and a click on the ship stands for the first of them.
    first = next(
        other
        for other in sorted(decision.legal)
        if actions.target_of(game, scenario, index, other) == target
    )
    colour = style.BOARDERS.colour
    mark = _mark(game, target, colour) if action == first else []
    weapon = actions.weapon_of(action)
    group = "Attack" if weapon == PRIMARY else Upgrade(weapon).label
    tag = tag_of(scenario, target)
    aim = tag if weapon == PRIMARY else f"{group} at {tag}"
    label = Callout(_place(game, target), f"{aim}: {harms} to damage", colour, size=BASE * SCALE)
    line = [Line([_place(game, index), _place(game, target)], theme.TEXT, 2)]
    return Choice(group, tag, detail, mark, line, label=label)
