"""The `entities` observer shows all that a side may know."""

import numpy as np
import pytest

from hullbreach.envs import make_batch
from hullbreach.envs.ghost_in_the_machine import MISSION
from hullbreach.envs.ghost_in_the_machine.actions import enemy_in
from hullbreach.envs.ghost_in_the_machine.observation.scales import squeezed
from hullbreach.envs.ghost_in_the_machine.state import MAX_SHIPS, Game, Phase, Scenario, Status
from hullbreach.envs.ghost_in_the_machine.upgrades import PRINTED, Upgrade
from hullbreach.envs.kit.features import FEATURE_LIMIT
from hullbreach.envs.kit.records import copy_records, dtype_of, record_at
from tests.checker import RANDOM
from tests.ghost_in_the_machine.board import (
    ALPHA,
    CHARLIE,
    ELITE,
    EVERY_CARD,
    FIRST,
    NORTH,
    WEST,
    Board,
)
from tests.ghost_in_the_machine.oracle import VARIANTS
from tests.ghost_in_the_machine.positions import field_at, leaves, observed, positions

ENTITIES = MISSION.observers["entities"]
ONLY_ROW = np.array([0])
NOT_SHOWN = {
    "game_id": "not on the table",
    "steps": "not on the table",
    "setup": "secret: the dice to come",
    "dice": "secret: the dice to come",
    "agent_key": "secret",
    "over": "nothing is played after the end",
    "winner": "nothing is played after the end",
    "ending": "nothing is played after the end",
    "ships.xp": "nothing is played after the end",
    "mover": "follows from the phase and the skill",
    "choosing": "follows from the masks",
    "ships.options": "the mask",
    "ships.action": "carried out in the step that chooses it",
    "outfits.options": "the mask",
    "question.answer": "carried out in the step that chooses it",
    "question.friend": "carried out in the step that chooses it",
    "attack.attacker": "the ship that is asked",
    "attack.scanned": "already taken from the defence dice",
    "attack.blanks": "only those that may be rerolled count",
    "chart_dice": "advice for the Hijack AI, which binds no agent",
    "ships.fired_at": "only drawn",
    "ships.boarded": "only drawn",
    "ships.trail": "only drawn",
}
NOT_SHOWN_OF_SCENARIO = {
    "players": "the count of filled slots",
    "ships": "the count of filled slots",
    "asteroids": "the count of filled slots",
    "formation_count": "follows from the ships to come",
    "formations.first_ship": "follows from each ship's formation",
    "formations.ships": "follows from each ship's formation",
    "skill_count": "follows from the ships' skills",
    "skill_groups": "follows from the ships' skills",
    "players_deploy": "used only in setting up",
    "upgraded": "follows from the cards",
    "rolls_chart_die": "advice for the Hijack AI, which binds no agent",
    "min_radius": "used only in setting up",
    "max_radius": "used only in setting up",
    "disabled_tokens": "used only in setting up",
    "shield_fraction": "used only in setting up",
    "cards.hull": "used only in setting up",
    "cards.side": "enemy or friend",
    "cards.elite": "shown as its skill and shields",
    "cards.arc_sin": "follows from the arc",
    "cards.arc_cos": "follows from the arc",
    "cards.dial": "shown as dial_rows",
    "cards.maneuvers": "shown as dial_rows",
    "cards.red_maneuvers": "shown as dial_rows",
    "cards.scan_tokens": "follows from the cards and the house crew",
    "cards.engineer": "the same for every player, and tested below",
}


def shown_fields(record, hidden):
    paths = list(leaves(dtype_of(record)))
    prefixes = {".".join(path[:length]) for path in paths for length in (1, 2)}
    assert set(hidden) <= prefixes
    return [path for path in paths if not {path[0], ".".join(path[:2])} & set(hidden)]


def nudged(records, path, place):
    """A copy in which one value has changed by a little."""
    copy = copy_records(records, ONLY_ROW)
    field = field_at(copy, path)[0, ...]
    if path[-1] in ("upgrades", "face_down"):
        field[place] ^= 2**Upgrade.HELMSMAN
    elif path[-1] in ("chosen", "weapon"):
        field[place] = 0 if field[place] == Upgrade.QUANTUM_TORPEDOES else Upgrade.QUANTUM_TORPEDOES
    else:
        field[place] = not field[place] if field.dtype == bool else field[place] + 1
    return copy


def places_that_count(game, scenario, path):
    """Of a ship that is gone, only its fate counts."""
    status = game.ships["status"][: scenario.ships]
    flying = np.flatnonzero(status == Status.IN_PLAY)
    players = flying[flying < scenario.players]
    not_gone = np.flatnonzero(status <= Status.IN_PLAY)
    leaders = scenario.formations["first_ship"][: scenario.formation_count]
    match path:
        case ("outfits", "time_tokens"):
            return [(player, card) for player in players[:1] for card in PRINTED]
        case ("outfits", _) | ("ships", "maneuver" | "target" | "was_clear" | "may_retreat"):
            return players
        case ("ships", _):
            return flying
        case ("cards", "upgrades"):
            return players
        case ("cards", "dial_rows"):
            return [(index, row) for index in not_gone[[0, -1]] for row in range(5)]
        case ("cards", _):
            return not_gone
        case ("formations", _):
            return np.flatnonzero(status[leaders] == Status.WAITING)
        case ("asteroids", _):
            return range(scenario.asteroids)
    return [()]


def decision_that_shows(path):
    """A player's, while ships are still to come, at a time when the field has a meaning."""
    config, found = positions()
    asked = {"question": Upgrade.HELMSMAN, "attack": Upgrade.TACTICAL_OFFICER}.get(path[0], 0)
    game, agent = next(
        (game, agent)
        for game, agent in found
        if game["question"]["upgrade"] == asked
        and game["round_number"] == 1
        and (asked or (game["phase"] == Phase.ACTION and agent < config.settings.players))
    )
    scenario = copy_records(config.record, ONLY_ROW)
    scenario["judged_on_leaving"] = path[-1] not in ("was_clear", "may_retreat")  # or they idle
    return game, scenario, agent


@pytest.mark.parametrize("path", shown_fields(Game, NOT_SHOWN), ids=".".join)
def test_each_field_of_the_game_changes_the_observation(path):
    game, scenario, agent = decision_that_shows(path)
    before = observed(ENTITIES, game, scenario, agent)
    places = places_that_count(record_at(game), record_at(scenario), path)
    assert len(places)
    for place in places:
        after = observed(ENTITIES, nudged(game, path, place), scenario, agent)
        assert (after != before).any(), place


@pytest.mark.parametrize("path", shown_fields(Scenario, NOT_SHOWN_OF_SCENARIO), ids=".".join)
def test_each_printed_value_and_rule_changes_the_observation(path):
    game, scenario, agent = decision_that_shows(path)
    before = observed(ENTITIES, game, scenario, agent)
    places = places_that_count(record_at(game), record_at(scenario), path)
    assert len(places)
    for place in places:
        after = observed(ENTITIES, game, nudged(scenario, path, place), agent)
        assert (after != before).any(), place


def test_a_hijacker_sees_every_ship_and_card_too():
    game, scenario, _ = decision_that_shows(("ships", "hull"))
    hijacker = record_at(scenario).players
    before = observed(ENTITIES, game, scenario, hijacker)
    for path in (("ships", "hull"), ("outfits", "face_down")):
        for place in places_that_count(record_at(game), record_at(scenario), path):
            after = observed(ENTITIES, nudged(game, path, place), scenario, hijacker)
            assert (after != before).any(), (path, place)


def features(board, index=FIRST):
    values = observed(ENTITIES, board.records, board.config.record, index)
    return dict(zip(ENTITIES.features, values.tolist(), strict=True))


def test_the_house_crew_and_each_entry_of_a_dial_are_told_apart():
    changes = [{}, {"crew.engineer": False}, {"crew.science_officer": False}]
    changes += [{"ships.raider.reverse": row} for row in ("6r", "6w", "6g", "5r", "1r", "1r 6r")]
    changes += [{f"ships.raider.{row}": "1w"} for row in ("straight", "bank", "turn", "come_about")]
    seen = {tuple(features(Board(**change)).values()) for change in changes}
    assert len(seen) == len(changes)


def test_each_fate_of_a_ship_is_told_apart(board):
    seen = set()
    for status in (Status.WAITING, Status.IN_PLAY, Status.ESCAPED, Status.DESTROYED, Status.FLED):
        board.put(ALPHA, 300, 300, status=status)
        seen.add(tuple(features(board).values()))
    assert len(seen) == 5


def test_no_pile_of_tokens_is_clipped():
    most_boarders = 12 * 6 * 40
    values = np.array([squeezed(count) for count in range(most_boarders + 1)], np.float32)
    assert (np.diff(values) > 0).all()
    assert values.max() < FEATURE_LIMIT


def test_ships_in_play_come_nearest_first_in_both_frames_and_then_those_to_come(board):
    board.put(FIRST, 457.2, 257.2, NORTH, lock=ALPHA)
    board.put(ALPHA, 457.2, 657.2, WEST)
    board.put(ELITE, 257.2, 257.2, NORTH)
    board.game.round_number = 1
    expected = {
        "own.y": -0.5,
        "own.lock": (1 + ALPHA) / MAX_SHIPS,
        "enemy_0.number": (1 + ELITE) / MAX_SHIPS,
        "enemy_0.x": -0.5,
        "enemy_0.left": 0.5,
        "enemy_0.skill": 1,
        "enemy_0.full_shields": 1,
        "enemy_1.ahead": 1,
        "enemy_1.east": -1,
        "enemy_1.heading_left": 1,
        "enemy_1.locked": 1,
        "enemy_2.number": (1 + CHARLIE) / MAX_SHIPS,
        "enemy_2.in_play": 0,
        "enemy_2.arrives_in": 0.2,
        "enemy_4.number": 0,
    }
    seen = features(board)
    assert {name: seen[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_at_the_limits_every_ship_is_shown_and_features_stay_in_bounds():
    scenario, settings = VARIANTS["extremes"]
    settings = settings | EVERY_CARD
    batch = make_batch(MISSION.id, 32, scenario=scenario, observation="entities", **settings)
    view = batch.reset()
    for _ in range(200):
        assert np.abs(view.observation).max() <= FEATURE_LIMIT
        parts = batch.spec.unpack(view.observation)
        others = np.concatenate([parts["enemy"], parts["friend"]], axis=2)
        assert ((others[..., 0] > 0).sum(axis=2) == MAX_SHIPS - 1).all()
        view = batch.step(RANDOM.act(view))


@pytest.mark.parametrize("name", MISSION.observers)
def test_an_action_points_at_the_slot_of_its_target(board, name):
    observer = MISSION.observers[name]
    board.put(FIRST, 400, 400, NORTH)
    board.put(ALPHA, 400, 700, hull=1)
    board.put(ELITE, 400, 600, hull=2)
    values = observed(observer, board.records, board.config.record, FIRST)
    for action, slot in (("lock_0", 0), ("attack_1", 1)):
        assert observer.targets[action] == ("enemy", slot)
        group = observer.groups["enemy"]
        hull = group.part_of(values)[slot, group.fields.index("hull")]
        assert hull == pytest.approx(board.ships[board.call(enemy_in, FIRST, slot)].hull / 5)


def test_the_latest_arrival_is_within_the_space_even_during_deployment():
    settings = {"rounds": 40, "formations": {"charlie": {"round": 40}}}
    batch = make_batch(MISSION.id, observation="entities", **settings)
    assert batch.reset().observation.max() == FEATURE_LIMIT
