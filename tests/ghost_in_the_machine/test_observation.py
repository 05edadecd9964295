"""What features say, and what they must not say."""

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import make_batch
from hullbreach.envs.ghost_in_the_machine import MISSION_V0, play
from hullbreach.envs.ghost_in_the_machine.observation.features import Observation
from hullbreach.envs.ghost_in_the_machine.observation.surroundings import observe
from hullbreach.envs.ghost_in_the_machine.rules.templates import NAMES
from hullbreach.envs.ghost_in_the_machine.state import Status
from hullbreach.envs.kit.records import new_records, record_at
from tests.checker import RANDOM
from tests.ghost_in_the_machine.board import ALPHA, BLANK, ELITE, FIRST, NORTH, SECOND, WEST, Board
from tests.support import d6, first_legal


def features(board, index=FIRST):
    board.call(play.ask, board.log)
    out = new_records(Observation, 1)
    board.call(observe, index, record_at(out))
    return dict(zip(MISSION_V0.observer().features, out.view(np.float32).tolist(), strict=True))


def test_features_are_in_the_ships_own_frame_with_the_nearest_first(board):
    board.put(FIRST, 400, 300, NORTH, boarders=3, lock=ALPHA)
    board.put(ALPHA, 400, 700, WEST)
    board.put(ELITE, 200, 300, NORTH)
    board.asteroid(800, 300, 30)
    board.asteroid(400, 500, 15)
    expected = {
        "own.boarders": 1,
        "own.disabled": 1,
        "own.room_left": 1,
        "own.edge_gap": 0.7,
        "enemy_0.left": 0.5,
        "enemy_0.ahead": 0,
        "enemy_0.moves_later": 1,
        "enemy_1.ahead": 1,
        "enemy_1.heading_left": 1,
        "enemy_1.locked": 1,
        "enemy_1.moves_later": 0,
        "enemy_2.present": 0,
        "friend_0.present": 1,
        "asteroid_0.ahead": 0.5,
        "asteroid_0.radius": 0.5,
        "asteroid_1.left": -1,
        "game.hijackers_to_come": 0.5,
    }
    seen = features(board)
    assert {name: seen[name] for name in expected} == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_forecasts_match_flying_each_maneuver_with_each_die(seed):
    rng, board = np.random.default_rng(seed), Board()
    x, y = rng.uniform(100, 814, 2)
    ship = board.put(FIRST, x, y, rng.uniform(0, 360), disabled=6 * (seed % 2))
    for _ in range(3):
        board.asteroid(*rng.normal((x, y), 130), 25)
    seen, start = features(board), board.records.tobytes()
    for name in NAMES:
        results = []
        for dice in [[d6(face)] for face in range(1, 7)] if ship.disabled else [[]]:
            ship.auxiliary_power = 1
            try:
                board.fly(FIRST, name, *dice)
                hit = False
            except AssertionError:  # the asteroid's die
                restore(board, start, auxiliary_power=1)
                board.fly(FIRST, name, *dice, BLANK)
                hit = True
            results.append((ship.status != Status.IN_PLAY, hit, ship.auxiliary_power - 1))
            restore(board, start)
        leaves, hits, power = np.mean(results, axis=0)
        assert (seen[f"{name}.leaves"], seen[f"{name}.power"]) == pytest.approx(
            (leaves, power), abs=1e-6
        )
        assert leaves or seen[f"{name}.asteroid"] == pytest.approx(hits)


def restore(board, start, **fields):
    board.records.view(np.uint8)[:] = np.frombuffer(start, np.uint8)
    for name, value in fields.items():
        board.ships[FIRST][name] = value


def test_the_bump_forecast_counts_only_ships_that_have_yet_to_move(board):
    board.put(FIRST, 400, 400, disabled=0)
    board.put(SECOND, 560, 400)
    board.put(ALPHA, 480, 400)
    seen = features(board)
    assert [seen[f"straight_{speed}.bump"] for speed in (1, 2, 3, 4)] == [0, 0, 1, 0]


def test_hijackers_learn_nothing_of_the_players_dials():
    views = []
    for dial in (1, 8):
        batch = make_batch(MISSION_V0.id, 50, hijackers="agents", state=True)
        view = batch.reset()
        view = batch.step(np.where(view.active, dial, 0))
        assert (view.side[view.active] == 1).all()
        view.side[:] = 0
        views.append(
            (view.observation, view.action_mask, view.seed, view.known_games(), view.state)
        )
    *given, states = zip(*views, strict=True)
    for first, second in given:
        assert first.tobytes() == second.tobytes()
    assert not np.array_equal(*states)


def test_known_games_do_not_hold_the_dice_to_come():
    batch = make_batch(MISSION_V0.id, 50)
    view = batch.reset()
    known = view.known_games()
    for stream in ("dice", "setup"):
        batch.games.records[stream]["key"] += 1
    assert view.known_games().tobytes() == known.tobytes()
    assert (known["ships"] == batch.games.records["ships"]).all()


def test_rewards_are_xp_and_shaping_only_adds_to_them():
    plain, shaped = (make_batch(MISSION_V0.id, 100, reward=kind) for kind in ("outcome", "shaped"))
    view, _, captain = plain.reset(), shaped.reset(), make_agent("scripted", plain.spec)
    extra, escapes = np.zeros((100, 2)), 0
    for _ in range(40):
        actions = captain.act(view)
        view, twin = plain.step(actions), shaped.step(actions)
        np.testing.assert_array_equal(view.outcome, twin.outcome)
        won = view.outcome[:, 0] > 0
        assert set(view.reward[won].flat) <= {1, 2, 3}
        assert not view.reward[~won].any()
        extra += twin.reward - view.reward
        escapes += np.isclose(extra[won], 1.6, atol=1e-5).sum()  # six tokens and an escape
        extra[view.terminated] = 0
    assert escapes > 100


def test_hijackers_lose_what_the_players_gain():
    batch = make_batch(MISSION_V0.id, 50, hijackers="agents", viral_infection=False)
    view, gained = batch.reset(), 0
    for _ in range(60):
        view = batch.step(RANDOM.act(view))
        np.testing.assert_allclose(view.reward[:, 2:].T, [-view.reward[:, :2].mean(axis=1)] * 4)
        gained += view.reward[:, :2].sum()
    assert gained > 0


def test_a_game_with_no_choice_in_it_ends_on_the_first_step():
    barge = {"attack": 0, "agility": 0, "hull": 1, "shields": 0, "reverse": "6w"}
    batch = make_batch(
        MISSION_V0.id, 3, player_ships="barge", ships={"barge": barge}, helm_not_responding=False
    )
    view = batch.reset()
    assert not view.active.any()
    assert batch.step(first_legal(view)).terminated.all()
