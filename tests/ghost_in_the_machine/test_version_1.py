"""Deployment, retreat, pursuit and the scripts."""

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import make_batch
from hullbreach.envs.engine.opponents import build_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.ghost_in_the_machine import MISSION
from hullbreach.envs.ghost_in_the_machine.events import Kind
from hullbreach.envs.ghost_in_the_machine.rules import hijack
from hullbreach.envs.ghost_in_the_machine.rules.templates import NAMES
from hullbreach.envs.ghost_in_the_machine.state import Ending, Phase, Side, Status
from hullbreach.envs.ghost_in_the_machine.upgrades import PRINTED, Upgrade
from hullbreach.envs.scenarios.files import load_config
from tests.ghost_in_the_machine.board import (
    ALPHA,
    ANY_LIST,
    CHARLIE,
    EVERY_CARD,
    FIRST,
    NORTH,
    SECOND,
    FittedBoard,
    position,
)
from tests.ghost_in_the_machine.positions import observed


def test_the_players_deploy_in_turn_before_any_hijacker_arrives():
    batch = make_batch(MISSION.id, 1)
    view = batch.reset()
    ships = batch.games.records["ships"][0]
    for seat, (slot, free) in enumerate([(8, 9), (0, 8)]):
        assert view.active[0].tolist() == [seat == 0, seat == 1]
        assert view.action_mask[0, seat].sum() == free
        assert ships["status"][ALPHA] == Status.WAITING
        view = batch.step(view.active * MISSION.action_names.index(f"deploy_{slot}"))
    assert ships["x"][:2].tolist() == pytest.approx([665.8, 248.6])
    assert ships["y"][:2].tolist() == [80, 80]
    assert ships["status"][ALPHA] == Status.IN_PLAY


@pytest.mark.parametrize(
    ("own", "friend", "status"),
    [(0, 0, Status.ESCAPED), (1, 0, Status.LOST), (0, 1, Status.DESTROYED)],
)
def test_a_ship_escapes_only_if_every_card_is_clear_as_it_leaves(own, friend, status):
    board = FittedBoard(viral_infection=False)
    board.set_dials()
    ship = board.put(FIRST, 400, 880, NORTH, boarders=own)
    board.ships[SECOND].boarders = friend
    board.fly(FIRST, "straight_1")
    assert ship.status == status
    assert (board.game.ending == Ending.LEFT_BOARDED) == bool(own)


def test_a_destroyed_friends_tokens_hold_nobody_back():
    board = FittedBoard()
    ship = board.put(FIRST, 400, 880, NORTH, disabled=0)
    board.ships[SECOND].status = Status.DESTROYED
    board.fly(FIRST, "straight_1")
    assert (ship.status, board.game.ending) == (Status.ESCAPED, Ending.SUCCESS)


def test_a_ship_sees_at_once_that_a_boarding_bars_its_retreat():
    board = FittedBoard(viral_infection=False)
    board.set_dials()
    feature = list(MISSION.observer().features).index("own.may_retreat")
    for boarders in (0, 1):
        board.ships[SECOND].boarders = boarders
        seen = observed(MISSION.observer(), board.records, board.config.record, FIRST)
        assert seen[feature] == 1 - boarders


@pytest.mark.parametrize(("pursuit", "straight_on"), [(False, True), (True, False)])
def test_a_hijacker_does_not_follow_the_chart_into_a_trap(pursuit, straight_on):
    board = FittedBoard(pursuit=pursuit)
    board.put(ALPHA, 450, 640, NORTH)
    board.put(FIRST, 450, 890, NORTH)
    maneuver = NAMES[board.call(hijack.pick_maneuver, ALPHA, 1)]
    assert (maneuver == "straight_4") == straight_on


def test_a_hijacker_swerves_if_its_maneuver_has_become_a_trap():
    board = FittedBoard()
    board.put(FIRST, 450, 890, NORTH)
    ship = board.put(CHARLIE, 450, 640, NORTH, maneuver=NAMES.index("straight_4"))
    board.run(Phase.MOVEMENT, skill_step=0)
    assert [event.actor for event in board.events(Kind.SWERVE)] == [CHARLIE]
    assert position(ship)[1] < 840


def finished(agent, games, scenario="default", changes=None, **options):
    config = load_config(MISSION, scenario, changes or {})
    options = BatchOptions(restart=False, observation="none", illegal="raise", **options)
    batch = build_batch(config, games, 3, options)
    view = batch.reset()
    player = make_agent(agent, batch.spec)
    while view.active.any():
        view = batch.step(player.act(view))
    return batch.games.records


@pytest.mark.parametrize("opponent", ["hijack", "scripted", "random"])
def test_hijackers_hardly_ever_fly_off_and_no_ship_escapes_with_a_token(opponent):
    ships = finished("scripted", 400, side="players", opponent=opponent)["ships"]
    assert (ships["status"] == Status.FLED).any(axis=1).mean() < 0.01
    escaped = ships[ships["status"] == Status.ESCAPED]
    assert len(escaped) > 20
    assert not (escaped["disabled"] + escaped["boarders"]).any()


@pytest.mark.parametrize(
    "changes", [{}, EVERY_CARD | {"players": 4}], ids=["default", "every card"]
)
def test_the_hijack_ai_plays_the_same_game_built_in_and_in_a_seat(changes):
    built_in = finished("scripted", 60, changes=changes)
    seated = finished("hijack", 60, changes=changes, side="hijackers", opponent="scripted")
    for field in ("ships", "outfits", "dice", "ending"):
        np.testing.assert_array_equal(built_in[field], seated[field])


def test_the_scripted_hijackers_stop_the_captain_far_more_often_than_the_hijack_ai():
    chart, hunter = (
        (finished("scripted", 200, side="players", opponent=name)["winner"] == Side.PLAYERS).mean()
        for name in ("hijack", "scripted")
    )
    assert 0.3 < chart < 0.75
    assert hunter < chart - 0.25


@pytest.mark.parametrize("hull", ["explorer", "battle_cruiser", "raider"])
def test_the_captain_flies_any_hull(hull):
    games = finished("scripted", 100, "easy", {"player_ships": hull})
    assert (games["winner"] == Side.PLAYERS).mean() > 0.3


def test_the_captain_plays_every_card_that_needs_a_decision():
    fixed = ["impulse_upgrade", "reinforced_shielding", "science_officer"]
    lists = [[*fixed, *(card.key for card in list(PRINTED)[half::2])] for half in range(2)]
    changes = ANY_LIST | {"upgrades": [sorted(set(each)) for each in lists], "players": 4}
    config = load_config(MISSION, "default", changes)
    batch = build_batch(config, 1, 0, BatchOptions(recording=True, observation="none"))
    view = batch.reset()
    captain = make_agent("scripted", batch.spec)
    unused = {card for card in PRINTED if card.key not in fixed}
    marks = {
        Kind.TOKEN_GIVEN: Upgrade.COORDINATED_ASSAULT,
        Kind.SPEND_ON_REPAIR: Upgrade.OPERATIONS_OFFICER,
    }
    for _ in range(6000):
        view = batch.step(captain.act(view))
        for event in batch.games.events:
            if Kind.CARD_USED <= event.kind <= Kind.CARD_TIMED:
                unused.discard(event.a)
            unused.discard(event.c if event.kind == Kind.ATTACK else marks.get(event.kind))
        if not unused:
            break
    assert unused == set()
