"""Random lists in random positions, against the oracle."""

import random
from unittest.mock import patch

import numpy as np
import pytest

from hullbreach.envs.ghost_in_the_machine import MISSION, actions, play
from hullbreach.envs.ghost_in_the_machine.rules import rounds
from hullbreach.envs.ghost_in_the_machine.rules.templates import NAMES
from hullbreach.envs.ghost_in_the_machine.state import Phase
from hullbreach.envs.ghost_in_the_machine.upgrades import BY_KEY, Upgrade
from hullbreach.envs.kit import dice
from hullbreach.envs.kit.events import Log
from hullbreach.envs.kit.guide import Decision
from hullbreach.envs.kit.records import copy_records, new_records, record_at
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation.checking.extras import check_official_tests
from hullbreach.evaluation.checking.running import CHECKS
from tests.ghost_in_the_machine import oracle
from tests.ghost_in_the_machine.board import ALPHA, EVERY_CARD, FIRST, SECOND, FittedBoard
from tests.ghost_in_the_machine.positions import positions
from tests.support import d6

WEAPONS = {"attack_0": "primary", "dorsal_0": "dorsal_phaser_array"}
SUPPORT = ["emh", "inspiring", "coordinated_assault", "operations_officer", "extend_shields"]
QUESTIONS = [*SUPPORT, "helmsman", "tactical_officer"]


def random_list(rng, without):
    return [card for card in BY_KEY if card != without and rng.random() < 0.5]


@pytest.mark.parametrize("seed", range(60))
def test_an_attack_deals_what_the_cards_say(seed):
    rng = random.Random(seed)
    board = FittedBoard(random_list(rng, "coordinated_assault"), ships={"raider.shields": 10})
    tokens = {"battle_stations": rng.randint(0, 1), "scan": rng.randint(0, 2)}
    board.put(FIRST, 300, 400, disabled=0, lock=rng.choice([ALPHA, ALPHA, -1]), **tokens)
    enemy = board.put(ALPHA, rng.choice([400, 500, 600]), 400)
    board.put(SECOND, enemy.x, rng.choice([300, 100]))
    board.ask(Phase.COMBAT)
    action = rng.choice(sorted(board.legal(FIRST) - {"pass"}))
    expected_dice = random.Random(seed)
    expected = board.call(
        oracle.damage_of_attack,
        FIRST,
        ALPHA,
        WEAPONS.get(action, action),
        lambda sides: expected_dice.randint(1, sides),
    )
    real_dice = random.Random(seed)
    board.choose(FIRST, action)
    with patch.object(dice, "_throw", lambda stream, sides: real_dice.randint(1, sides)):
        rounds.resolve_phase(board.game, board.scenario, board.log)
        if board.game.question.upgrade:
            play.ask(board.game, board.scenario, board.log)
            assert board.legal(FIRST) == oracle.legal_actions(board.game, board.scenario, FIRST)
            board.choose(FIRST, rng.choice(sorted(board.legal(FIRST) - {"pass"})))
            rounds.resolve_phase(board.game, board.scenario, board.log)
    assert 10 - enemy.shields == expected
    assert real_dice.getstate() == expected_dice.getstate()


@pytest.mark.parametrize("seed", range(60))
def test_a_move_an_action_and_the_end_phase_do_what_the_cards_say(seed):
    rng = random.Random(seed)
    cards = random_list(rng, "helmsman")
    hull = rng.choice(["cruiser", "explorer", "battle_cruiser"])
    board = FittedBoard(cards, player_ships=hull)
    power = rng.randint(0, 2)
    ship = board.put(FIRST, 400, 400, auxiliary_power=power, boarders=1)
    maneuver = rng.choice(NAMES[:14])
    action = rng.choice(["scan", "evade", "battle_stations", *{"subspace_field"} & set(cards)])
    board.fly(FIRST, maneuver, d6(int(maneuver[-1])))
    board.ask(Phase.ACTION)
    if board.legal(FIRST):
        board.decide(FIRST, action)
    board.run(Phase.REPAIRS)
    printed = board.config.values["ships"][hull]
    expected = oracle.after_a_quiet_round(printed, cards, maneuver, power, action)
    assert (ship.auxiliary_power, ship.disabled, ship.shields, ship.boarders) == expected


def decisions_about(card):
    """A few for one card, or for none: then a few of each phase."""
    config, found = positions()
    kinds = {}
    for game, agent in found:
        if game["question"]["upgrade"] == BY_KEY.get(card, Upgrade.NONE):
            kinds.setdefault(game["phase"].item(), []).append((game, agent))
    assert kinds
    return config, [each for kind in kinds.values() for each in kind[:: 1 + len(kind) // 8]]


@pytest.mark.parametrize("card", [None, *QUESTIONS])
def test_each_kind_of_decision_has_the_oracles_actions_and_words_for_each(card):
    config, decisions = decisions_about(card)
    scenario = record_at(config.record)
    for records, agent in decisions:
        game = record_at(records)
        mask = np.zeros(len(MISSION.actions), np.int8)
        play.legal(game, scenario, agent, mask)
        legal = np.flatnonzero(mask).tolist()
        oracle.invariants(game, scenario)
        assert {MISSION.action_names[action] for action in legal} == oracle.legal_actions(
            game, scenario, agent
        )
        names = {MISSION.guide.name_action(game, scenario, agent, action) for action in legal}
        assert len(names) == len(legal)
        assert all(MISSION.explain_action(game, scenario, agent, action) for action in legal)
        assert "Cards: Science Officer" in MISSION.describe(game, scenario, agent)

        def unchanged(action, count, records=records):
            return copy_records(records, np.zeros(1, np.int64))

        offer = MISSION.guide.offer(Decision(game, scenario, agent, legal, {}, unchanged, None))
        assert sorted(offer.choices) == legal


def outcomes_of_answers(card, reading):
    """For each legal answer: the game just after it, who gave it, and what the oracle expects."""
    config, decisions = decisions_about(card)
    scenario = record_at(config.record)
    log = record_at(new_records(Log, 1))
    for records, agent in decisions:
        for action in sorted(oracle.legal_actions(record_at(records), scenario, agent)):
            game = record_at(records.copy())
            expected = reading(game, scenario, agent, action)
            actions.choose(game, scenario, agent, MISSION.action_names.index(action))
            rounds.carry_out_answer(game, scenario, log)
            yield game, scenario, agent, expected


@pytest.mark.parametrize("card", SUPPORT)
def test_an_answer_moves_the_tokens_that_its_card_says(card):
    for game, scenario, _, expected in outcomes_of_answers(card, oracle.holdings_after_answer):
        assert oracle.holdings(game, scenario) == expected


def test_the_helmsman_flies_the_answer_and_is_disabled_only_by_a_change():
    outcomes = outcomes_of_answers("helmsman", oracle.after_the_helmsman)
    for game, scenario, agent, expected in outcomes:
        ship = game.ships[agent]
        ready = "helmsman" in oracle.ready_cards(game, scenario, agent)
        assert (NAMES[ship.trail.maneuver], ready, ship.auxiliary_power) == expected


@pytest.mark.parametrize(
    "check",
    [check for check in CHECKS.values() if check is not check_official_tests],
    ids=lambda check: check.__name__,
)
def test_the_contract_holds_with_every_card(check):
    check(load_config(MISSION, "default", EVERY_CARD | {"players": 3}))
