"""The observers `entities` and `board`."""

import re

import numpy as np
import pytest

from hullbreach.envs import make_batch
from hullbreach.envs.digital_download import MISSION
from hullbreach.envs.digital_download.state import MAX_MODELS, Cache, Game, Phase
from hullbreach.envs.engine.games import Games
from hullbreach.envs.engine.spec import Spec
from hullbreach.envs.kit.records import dtype_of
from hullbreach.envs.kit.settings import flatten
from tests.digital_download.board import (
    AVATAR,
    BLUE_AVATAR,
    BLUE_RUNNER,
    BLUE_WARDEN,
    EAST,
    HIT,
    NORTH,
    RUNNER,
    SOUTH,
    WARDEN,
    Board,
    Fight,
)
from tests.support import DOWNLOAD

RESISTORS = {"layout.resistors": [[7, 7], [9, 6]]}
ACTIVATING = (Phase.ACTIVATE, Phase.INTERRUPT, Phase.PUSH)
# The fields of a game that have no feature of their own, and why.
UNSEEN = {
    "game_id|steps": "bookkeeping, which no rule reads",
    "setup.*|dice.*|agent_key": "the dice to come",
    "action": "a choice that the rules have not yet carried out, so PASS at every decision",
    "interrupts|drops|schema_moves|luck": "counts for results and shaping, which no rule reads",
    "winner": "it follows from the points",
    "deleted": "those that neither wait, nor are in play, nor have escaped",
    "choices|options": "the action mask",
    "ground|pieces": "tables that follow from the models and the server",
}
# The fields that a rule reads only at times. The others always matter.
MATTERS = {
    "now.model": lambda game, *_: game.phase in (*ACTIVATING, Phase.PLACE),
    "now.shover|now.shoved": lambda game, *_: game.phase == Phase.PUSH,
    "now.*": lambda game, *_: game.phase in ACTIVATING,
    "dropped_at.*": lambda game, *_: game.cache == Cache.DROPPED,
    "carrier": lambda game, *_: game.cache in (Cache.CARRIED, Cache.ESCAPED),
    "decks.barred": lambda game, side: game.decks[side].played == 0,
    "models.stability": lambda game, model: (game.in_play | game.waiting) >> model & 1,
    "models.*": lambda game, model: game.in_play >> model & 1,
    "server.resistors.*": lambda game, number: number < game.server.resistor_count,
}


def positions():
    def fight():
        board = Fight(**RESISTORS).put(RUNNER, 7, 8, EAST).put(WARDEN, 3, 3)
        return board.put(BLUE_WARDEN, 7, 10).put(BLUE_AVATAR, 15, 15, SOUTH)

    yield Board(**RESISTORS).play("card_2")
    yield Board(**RESISTORS).play(*(f"card_{n}" for n in (0, 1, 2, 0, 1, 2)))
    yield fight().drop(10, 10).activate(RUNNER).play("step_left")
    yield fight().carry(BLUE_WARDEN).delete(AVATAR).activate(RUNNER)
    yield fight().activate(RUNNER).play("download")
    yield fight().activate(RUNNER).play("download", "interrupt_with_2", dice=[HIT])


def observe(config, records, agent, observation="entities"):
    agents = np.full((len(records), 1), agent)
    return Games(config, records).observe(agents, MISSION.observer(observation)).observation[:, 0]


def parts_of(board, observation="entities", agent=None):
    agent = board.game.acting if agent is None else agent
    (features,) = observe(board.config, board.records, agent, observation)
    spec = Spec(board.config, None, observation)
    return spec, spec.unpack(features)


def field_paths(dtype, path=()):
    if dtype.base.names is None:
        yield path
        return
    for name in dtype.base.names:
        yield from field_paths(dtype.base[name], (*path, name))


def look_up(table, name):
    return next((value for key, value in table.items() if re.fullmatch(key, name)), None)


def column(records, path):
    for name in path:
        records = records[name]
    return records


def other_values(name, value, agent):
    """Of a field, as far as they keep every index in bounds."""
    if isinstance(value, np.bool_):
        return [not value]
    if name in ("waiting", "in_play"):
        return [value & ~(1 << model) for model in range(2 * MAX_MODELS) if value >> model & 1]
    if name == "acting":  # of the others, it matters only whose card is up
        return [value ^ 1 if value == agent else agent]
    if name in ("now.model", "now.shover", "now.shoved", "carrier"):
        return [WARDEN]
    if name == "phase":
        return [Phase.ENTER]
    if name == "models.facing":
        return [(value + 2) % 8]
    if name == "cache":
        return [Cache.ABSENT]
    return [value - 1 if value > 0 else value + 1]


def changed_games(board, path, agent):
    """Copies that differ from the board's game in one number of a field."""
    name = ".".join(path)
    matters = look_up(MATTERS, name) or (lambda *_: True)
    values = column(board.records, path)
    for index in np.ndindex(values.shape):
        if matters(board.game, *index[1:]):
            for value in other_values(name, values[index], agent):
                records = board.records.copy()
                column(records, path)[index] = value
                yield (name, *index[1:]), records


def reordered_decks(board, side):
    deck = board.game.decks[side]
    for place in range(deck.played, min(deck.ordered, 3)):
        records = board.records.copy()
        cards = records["decks"]["cards"][0, side]
        cards[[place, 3]] = cards[[3, place]]
        yield ("decks.cards", side, place), records


def test_each_field_of_the_game_that_matters_changes_the_observation():
    paths = [path for path in field_paths(dtype_of(Game)) if not look_up(UNSEEN, ".".join(path))]
    tried = set()
    for board in positions():
        # Red's runner and blue's warden, and their sides.
        for agent, side in ((1, 0), (6, 1)):
            changes = list(reordered_decks(board, side))
            for path in set(paths) - {("decks", "cards")}:
                changes += changed_games(board, path, agent)
            names, games = zip(*changes, strict=True)
            before, *after = observe(board.config, np.concatenate([board.records, *games]), agent)
            unseen = [n for n, seen in zip(names, after, strict=True) if (seen == before).all()]
            assert not unseen, (Phase(board.game.phase), agent)
            tried |= {name[0] for name in names}
    assert tried == {".".join(path) for path in paths}


def test_which_of_the_enemys_cards_are_played_is_seen():
    first, second = (Fight().put(RUNNER, 7, 8).put(WARDEN, 3, 3) for _ in "ab")
    cards = [parts_of(first.activate(RUNNER), agent=4), parts_of(second.activate(WARDEN), agent=4)]
    unplayed = cards[0][0].groups["enemy_card"].fields.index("unplayed")
    assert [parts["enemy_card"][:, unplayed].tolist() for _, parts in cards] == [
        [1, 0, 1, 1, 0],
        [1, 1, 0, 1, 0],
    ]


def test_each_rule_and_printed_value_changes_the_observation():
    board = Board()
    (before,) = observe(board.config, board.records, 0)
    changes = {"programs.runner.type": "subroutine", "programs.drones.models": 2}
    for key, value in flatten(board.config.values).items():
        if isinstance(value, bool):
            changes[key] = not value
        elif isinstance(value, int) and not key.endswith(".models"):
            changes[key] = value + 1
    for exe in ("shove", "repair"):
        changes[f"programs.{'runner' if exe == 'shove' else 'warden'}.exes"] = ["blink", exe]
    # These are read only as a game is set up, or belong to a program that is not in this one.
    at_setup = ("server.", "data_cache.enabled", "programs.patcher.")
    for key, value in changes.items():
        (after,) = observe(board.config.changed({key: value}), board.records, 0)
        assert (after != before).any() != key.startswith(at_setup), key


@pytest.mark.parametrize(
    ("board", "action", "square"),
    [
        (lambda: Fight().put(RUNNER, 6, 10, EAST).activate(RUNNER), "step_forward_left", (7, 9)),
        (lambda: Fight().put(RUNNER, 6, 10, EAST).activate(RUNNER), "blink_right", (6, 13)),
        (lambda: list(positions())[-1], "push_forward_left", (6, 7)),
    ],
)
def test_a_move_points_at_the_square_where_it_ends(board, action, square):
    board = board()
    spec, parts = parts_of(board)
    group, slot = spec.action_targets[spec.action_names.index(action)]
    target = dict(zip(spec.groups[group].fields, parts[group][slot], strict=True))
    observer = board.now.shover if board.game.phase == Phase.PUSH else RUNNER
    x, y = board.square(observer)
    ahead_x, ahead_y = {NORTH: (0, -1), EAST: (1, 0)}[board.models[observer].facing]
    forward, right = 8 * target["forward"], 8 * target["right"]
    assert (
        x + forward * ahead_x - right * ahead_y,
        y + forward * ahead_y + right * ahead_x,
    ) == square
    assert board.play(action).square(RUNNER) == square


@pytest.mark.parametrize("observation", MISSION.observers)
def test_actions_point_at_their_models_and_schemas(observation):
    spec = Spec(Board().config, None, observation)
    targets = dict(zip(spec.action_names, spec.action_targets, strict=True))
    assert targets["pass"] is None
    assert targets["attack_enemy_3"] == targets["shove_enemy_3"] == ("enemy", 3)
    assert targets["repair_friend_9"] == targets["interrupt_with_9"] == ("friend", 9)
    assert targets["enter_far_1"] == targets["rotate_far_1_left"] == ("schema", 4)


def test_the_planes_show_the_server_from_each_sides_own_half():
    board = Fight(**RESISTORS).put(AVATAR, 6, 10, EAST).put(BLUE_RUNNER, 9, 7).drop(2, 12)
    board.activate(AVATAR)
    spec, red = parts_of(board, "board")
    planes = dict(zip(spec.groups["board"].fields, red["board"], strict=True))

    def squares(name):
        return {(x, y) for y, x in np.argwhere(planes[name]).tolist()}

    assert squares("resistor") == {(7, 7), (9, 6)}
    assert squares("pylon") == {(4, 8), (4, 4), (1, 8), (12, 8), (12, 12), (15, 8)}
    assert [squares(name) for name in ("node", "own", "friend", "enemy", "cache", "faces_x")] == [
        {(8, 8)}, {(6, 10)}, {(6, 10)}, {(9, 7)}, {(2, 12)}, {(6, 10)}
    ]  # fmt: skip
    assert len(squares("noise")) == 17 * 17 - 25 - 2 * 15 - 4 * 9
    assert (planes["holder"][7, 0], planes["holder"][9, 16]) == (1, -1)
    _, blue = parts_of(board, "board", agent=5)
    planes = dict(zip(spec.groups["board"].fields, blue["board"], strict=True))
    assert (squares("friend"), squares("resistor")) == ({(7, 9)}, {(9, 9), (7, 10)})
    assert planes["faces_y"][9, 7] == 1


def test_red_and_blue_see_a_mirrored_game_alike():
    layout = {"west_1": [4, 8], "west_2": [5, 4], "west_3": [1, 9]}
    red, blue = (
        make_batch(DOWNLOAD, 8, layout=layout, starter=side, observation="board")
        for side in ("red", "blue")
    )
    view, mirrored = red.reset(), blue.reset()
    rng = np.random.default_rng(0)
    entities = len(MISSION.observer("entities").features)
    for _ in range(300):
        np.testing.assert_array_equal(view.observation, mirrored.observation)
        alone = view.with_observation("entities").observation
        np.testing.assert_array_equal(view.observation[..., :entities], alone)
        actions = (rng.random(view.action_mask.shape) * view.action_mask).argmax(axis=-1)
        view, mirrored = red.step(actions), blue.step(actions)
