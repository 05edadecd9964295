"""The engine's measuring against shapely's."""

import math

import numpy as np
import pytest
from shapely import LineString, Point, shortest_line

from hullbreach.envs.ghost_in_the_machine.rules import (
    geometry,
    movement,
    ships,
    templates,
    weapons,
)
from hullbreach.envs.ghost_in_the_machine.rules.geometry import Pose
from tests.ghost_in_the_machine import oracle
from tests.ghost_in_the_machine.board import ALPHA, CHARLIE, DELTA, ELITE, FIRST, Board
from tests.ghost_in_the_machine.oracle import base


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def random_pose(rng, spread):
    """Half have the exact headings that most ships in a game have."""
    angle = rng.uniform(0, math.tau) if rng.random() < 0.5 else rng.integers(8) * math.pi / 4
    return Pose(*rng.uniform(457 - spread, 457 + spread, 2), math.cos(angle), math.sin(angle))


def put(board, index, pose):
    return board.put(
        index, pose.x, pose.y, math.degrees(math.atan2(pose.sin, pose.cos)), disabled=0
    )


def test_overlap_gap_and_range(rng):
    overlaps = 0
    for spread in [45, 200] * 1500:
        first, second = random_pose(rng, spread), random_pose(rng, spread)
        distance = base(first).distance(base(second))
        assert geometry.overlap(first, second) == (distance == 0)
        overlaps += distance == 0
        if distance > 0:
            assert geometry.gap(first, second) == pytest.approx(distance)
            for band in (1, 2, 3):
                assert geometry.within_range(first, second, band) == (distance <= 100 * band)
    assert overlaps > 500


def test_the_edge(rng):
    for _ in range(2000):
        pose = random_pose(rng, 460)
        inside = oracle.BOARD.contains(base(pose))
        assert geometry.off_board(pose) != inside
        if inside:
            assert geometry.edge_gap(pose) == pytest.approx(
                oracle.BOARD.exterior.distance(base(pose))
            )


def test_the_nearest_ship(board, rng):
    for _ in range(1000):
        poses = [random_pose(rng, 110) for _ in range(5)]
        gaps = [base(poses[0]).distance(base(pose)) for pose in poses[1:]]
        if min(gaps) > 0:
            for index, pose in zip((FIRST, ALPHA, ELITE, CHARLIE, DELTA), poses, strict=True):
                put(board, index, pose)
            assert board.call(ships.nearest_enemy, FIRST, False) == ALPHA + np.argmin(gaps)


@pytest.mark.parametrize("degrees", [90, 180, 360])
def test_range_inside_the_arc(rng, degrees):
    board, bands = Board(ships={"cruiser.arc": degrees}), set()
    for spread in [70, 220] * 500:
        attacker, target = random_pose(rng, spread), random_pose(rng, spread)
        if geometry.overlap(attacker, target):
            continue
        put(board, FIRST, attacker)
        put(board, ALPHA, target)
        band, ruler = board.call(weapons.measure_shot, FIRST, ALPHA, weapons.PRIMARY)
        distance = oracle.shot_distance(attacker, degrees, target)
        assert band == (math.ceil(distance / 100) if distance <= 300 else weapons.OUT_OF_RANGE)
        assert not band or math.sqrt(ruler.squared) == pytest.approx(distance, abs=1e-3)
        assert board.call(weapons.has_shot, FIRST, ALPHA) == (distance <= 300)
        bands.add(band)
    assert bands == {0, 1, 2, 3}


def test_obstruction(board, rng):
    answers = []
    while len(answers) < 400:
        attacker, target = random_pose(rng, 150), random_pose(rng, 150)
        seen = geometry.relative(attacker, target)
        put(board, FIRST, attacker)
        put(board, ALPHA, target)
        band, ruler = board.call(weapons.measure_shot, FIRST, ALPHA, weapons.PRIMARY)
        parallel = abs(seen.cos * seen.sin) < 1e-9  # then many lines can be the shortest
        if not band or parallel or geometry.overlap(attacker, target):
            continue
        rock = random_pose(rng, 80)
        board.scenario.asteroids = 0
        board.asteroid(rock.x, rock.y, 30)
        line = shortest_line(base(attacker), base(target).intersection(oracle.arc(attacker, 90)))
        answers.append(line.distance(Point(rock.x, rock.y)) < 30)
        assert board.call(weapons.is_obstructed, FIRST, ruler) == answers[-1]
    assert 40 < sum(answers) < 360


@pytest.mark.parametrize("name", templates.NAMES)
@pytest.mark.parametrize("share", [1.0, 0.4])
def test_templates_against_asteroids(rng, name, share):
    maneuver, shape = templates.NAMES.index(name), oracle.template(name, share)
    left, bottom, right, top = shape.buffer(45).bounds
    for x, y in rng.uniform((left, bottom), (right, top), (150, 2)):
        distance, length = shape.distance(Point(x, y)), share * templates.LENGTH[maneuver]
        assert templates.template_touches_circle(maneuver, length, x, y, distance + 0.01)
        if distance > 0.01:
            assert not templates.template_touches_circle(maneuver, length, x, y, distance - 0.01)


def test_whole_moves_against_asteroids(board, rng):
    touches = 0
    for maneuver in rng.integers(32, size=3000):
        start = random_pose(rng, 50)
        end = geometry.compose(start, templates.end_pose(maneuver))
        rock = Point(rng.normal([(start.x + end.x) / 2, (start.y + end.y) / 2], 60))
        board.scenario.asteroids = 0
        board.asteroid(rock.x, rock.y, 25)
        path = oracle.placed(oracle.template(templates.NAMES[maneuver]), start)
        expected = min(path.distance(rock), base(end).distance(rock)) < 25
        progress = templates.full_progress(maneuver)
        assert board.call(movement.hits_asteroid, start, end, maneuver, progress) == expected
        touches += expected
    assert 500 < touches < 2500


def test_a_bumped_ship_ends_on_its_template_and_just_clear(board, rng):
    bumps = 0
    for maneuver in rng.integers(32, size=400):
        start, jitter = random_pose(rng, 50), random_pose(rng, 25)
        end = geometry.compose(start, templates.end_pose(maneuver))
        blocker = jitter._replace(x=end.x + jitter.x - 457, y=end.y + jitter.y - 457)
        if geometry.overlap(start, blocker) or not geometry.overlap(end, blocker):
            continue
        ship = put(board, FIRST, start)
        put(board, ALPHA, blocker)
        board.fly(FIRST, templates.NAMES[maneuver])
        assert base(ship).intersection(base(blocker)).area < 1e-3
        assert base(ship).distance(base(blocker)) < 0.25
        lengths = np.linspace(-40, templates.full_progress(maneuver), 200)
        guide = oracle.placed(
            LineString([templates.centre_line(maneuver, s) for s in lengths]), start
        )
        for x in (-20, 20):
            assert guide.distance(oracle.placed(Point(x, 0), ship)) < 1.0
        bumps += 1
    assert bumps > 300
