"""The play page's labels: each can be read and clicked, and the recap tells what happened."""

import random
from itertools import combinations

import pytest
import shapely

from hullbreach.cli.play.display import known_to, picture_of
from hullbreach.cli.play.session import Session
from hullbreach.envs.kit.callouts import Callout, draw_label, draw_leader, place_all
from hullbreach.envs.kit.placing import Placer, text_box
from hullbreach.envs.kit.recap import HARM
from hullbreach.envs.kit.scene import Box, Circle, Label, Line
from hullbreach.envs.kit.theme import BOARD_AREA, HEIGHT
from hullbreach.envs.registry import find_mission
from hullbreach.envs.scenarios.files import load_config
from tests.support import BOARDING, DOWNLOAD, GHOST

BOARD = shapely.box(0, 0, HEIGHT, HEIGHT)


def area_of(box):
    return shapely.box(box.left, box.top, box.left + box.width, box.top + box.height)


def ground_of(placed):
    """From the shape that is drawn, and not from the box that was reserved for it."""
    ground = draw_label(placed)[0]
    if isinstance(ground, Circle):
        return shapely.Point(ground.centre).buffer(ground.radius)
    return shapely.Polygon(ground.points)


def assert_clear(labels, obstacles):
    grounds = [(placed.callout.text, ground_of(placed)) for placed in labels]
    for text, ground in grounds:
        assert BOARD.contains(ground), text
        assert not shapely.intersects(ground, obstacles).any(), text
    for (text, ground), (other_text, other) in combinations(grounds, 2):
        assert not ground.intersects(other), (text, other_text)


def positions(mission, scenario, side, seed, count):
    """Half of the moves are the script's, which closes in, and half are random."""
    session = Session(load_config(find_mission(mission), scenario, {}), side, seed=seed)
    luck = random.Random(seed)
    for _ in range(count):
        if session.game.playback.over:
            session.new_game(session.sides.index(side))
        game = session.game
        decision = game.decision()
        yield game, decision
        game.choose(luck.choice([game.hint("scripted", "cpu"), luck.choice(decision.legal)]))


def check_position(game, decision):
    playback = game.playback
    guide = game.config.mission.guide
    choices = guide.offer(decision).choices
    layout = picture_of(playback, playback.mover, game.recent, choices).layout
    for action, choice in choices.items():
        assert choice.button
        assert action in layout.labels or not choice.mark
    text = [area_of(text_box(s)) for s in layout.shapes if isinstance(s, Label) and s.text]
    pieces = guide.pieces(known_to(playback, playback.mover), playback.scenario)
    assert_clear([*layout.labels.values(), *layout.recap_notes], [*text, *map(area_of, pieces)])
    for action, notes in layout.preview_notes.items():
        own = [layout.labels[action]] if action in layout.labels else []
        assert_clear([*own, *notes] if notes else [], text)
    return layout


@pytest.mark.parametrize(
    ("mission", "scenario", "side", "count"),
    [
        (GHOST, "default", "players", 25),
        (GHOST, "fleet", "hijackers", 25),
        (BOARDING, "default", "attacker", 30),
        (BOARDING, "swarm", "defender", 20),
        (DOWNLOAD, "default", "red", 70),
    ],
)
def test_no_label_covers_another_or_a_piece_or_its_name(
    mission, scenario, side, count, monkeypatch
):
    monkeypatch.setattr("hullbreach.envs.boarding_action.scene.choices._TRIALS", 4)  # for speed
    layouts = [check_position(*at) for at in positions(mission, scenario, side, 5, count)]
    assert any(draw_leader(label) for layout in layouts for label in layout.labels.values())
    assert any(layout.recap_notes for layout in layouts)


@pytest.mark.parametrize("place", [(400, 400), (0, 0), (2000, 300)])
def test_a_heap_of_labels_spreads_out_and_each_points_back(place):
    styles = ("pin", "badge", "note") * 15
    callouts = [Callout(place, str(n), style=style) for n, style in enumerate(styles)]
    piece = Box.around(place, 40, 40)
    labels = place_all(callouts, Placer(BOARD_AREA, [piece]))
    assert_clear(labels, [area_of(piece)])
    assert len({draw_leader(label)[0].points[0] for label in labels[3:]}) == 1


def test_a_pin_with_room_stays_though_an_earlier_one_must_move():
    callouts = [Callout((400, y), "1", style="pin") for y in (400, 400, 425)]
    first, moved, last = place_all(callouts, Placer(BOARD_AREA))
    assert (first.box.centre, last.box.centre) == ((400, 400), (400, 425))
    assert moved.box.centre != (400, 400)


def ghost_health(game, scenario):
    ships = game.ships[: scenario.players]
    return {f"S{n}": ship.shields + ship.hull for n, ship in enumerate(ships)}


def boarding_health(game, scenario):
    return {f"B{n}": game.units[n].models_left for n in range(3)}


def download_health(game, scenario):
    return {f"R{n}": game.models[n].stability for n in range(6)}


@pytest.mark.parametrize(
    ("mission", "side", "health"),
    [
        (GHOST, "players", ghost_health),
        (BOARDING, "attacker", boarding_health),
        (DOWNLOAD, "red", download_health),
    ],
)
def test_the_recap_shows_the_opponents_moves_and_attacks_and_what_they_cost(mission, side, health):
    game = Session(load_config(find_mission(mission), "default", {}), side, seed=5).game
    playback = game.playback
    guide = game.config.mission.guide
    own = playback.mover
    expected = {HARM, guide.colours[1 - own]}
    seen = set()
    while not expected <= seen:
        before = health(playback.game, playback.scenario)
        game.choose(game.hint("scripted", "cpu"))
        after = health(playback.game, playback.scenario)
        picture = picture_of(playback, own, game.recent, {})
        notes = [note.callout.text.replace(",", "").split() for note in picture.layout.recap_notes]
        told = {name: sum(int(w) for w in words if w.isdigit()) for name, *words in notes}
        losses = {name: before[name] - after[name] for name in before if before[name] > after[name]}
        assert {name: told.get(name) for name in losses} == losses
        colours = {shape.colour for shape in picture.arrows if isinstance(shape, Line)}
        seen |= colours if losses else colours - {HARM}
