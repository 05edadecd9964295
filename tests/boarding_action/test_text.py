"""The position, the actions and the rules in words."""

import pytest

from hullbreach.envs import make_batch
from hullbreach.envs.boarding_action import text
from hullbreach.envs.boarding_action.actions import NAMES
from hullbreach.envs.boarding_action.state import Phase
from tests.boarding_action.board import Fight, column, row
from tests.support import BOARDING


def skirmish():
    fight = Fight("2 marine, 1 marine + melta_gun", "4 brute, 1 brute_boss")
    fight.crates([(10, 18)]).walls(column(20, 8, 3)).objective(14, 10).damage = 1
    fight.put(0, *row(10, 10, 3)).put(1, *row(10, 18, 5))
    fight.units[1].models[4].wounds = 1
    return fight


def test_the_position_gives_each_piece_and_a_map():
    fight = skirmish()
    fight.options(0, Phase.MOVEMENT)
    lines = fight.call(text.describe, 0).splitlines()
    assert {
        '- objective_0, sign X: at 14, 10; damaged +1; 2" from you on foot, in sight',
        "- D0 (brute), enemy_0 in actions, sign a: 5 of 5 models (4 brute, 1 brute boss with 1 "
        'wound left); at 12, 18; 8" from you; its centre is in sight of yours; 1 in cover; '
        "gives up 0 of its 56 points so far",
        "10 " + "..........000.X.....#".ljust(48, "."),
        "18 " + "..........aaaaa".ljust(48, "."),
    } <= set(lines)


@pytest.mark.parametrize(
    ("phase", "action", "words"),
    [
        (Phase.MOVEMENT, "move_north", 'Move north: to about 11, 4; 6" on foot to objective 0'),
        (Phase.SHOOTING, "pass", "Hold fire: it may still charge"),
        (Phase.SHOOTING, "shoot_enemy_0", "slays about 1.8 of 5 models; it then cannot charge"),
        (Phase.SHOOTING, "shoot_objective_0", "to destroy it; it may still charge"),
    ],
)
def test_an_action_is_explained_by_its_forecast(phase, action, words):
    fight = skirmish()
    assert action in fight.options(0, phase)
    assert words in fight.call(text.explain_action, 0, NAMES.index(action))


def test_the_short_rules_follow_the_settings():
    usual = make_batch(BOARDING, 1).spec.rules_text
    changes = {"deep_strike": False, "objectives.armour": 10, "weapons.flamer.range": 9}
    changed = make_batch(BOARDING, 1, **changes).spec.rules_text
    for words in ("Off the deck it is lost", "against Armour 12", 'Flamer: assault, 8"'):
        assert words in usual
        assert words not in changed
    assert "Higher Initiative strikes first" in changed


@pytest.mark.parametrize(
    ("change", "topic", "usual", "changed"),
    [
        ({"deep_strike.on_target_from": 3}, "Deep Strike", "22% at the worst", "11% at the worst"),
        ({"deep_strike.on_target_from": 1}, "Deep Strike", "scatters", "finds none is lost"),
        ({"deep_strike": False}, "Set-up", "or by Deep Strike", "by the breach."),
        ({"hull_breach.section": 4}, "The breach", "A D6", "section 4, in the south"),
        ({"assault.roll_off_draws": True}, "Losing a melee", "nobody tests", "roll off"),
        ({"hull_breach": False}, "The deck in the picture", "breach", "bulkheads"),
        ({"hidden_setup": False}, "The deck in the picture", "question mark", "marker"),
    ],
    ids=str,
)
def test_the_short_rules_give_the_facts_of_the_scenario(change, topic, usual, changed):
    words = text.reminder(Fight(**change).scenario)[topic]
    assert usual in text.reminder(Fight().scenario)[topic]
    assert usual not in words
    assert changed in words


def test_the_short_rules_explain_only_the_letters_that_models_carry():
    fight = Fight("1 marine + flamer + melta_bomb", "1 armsman + missile, 1 armsman + melta_gun")
    words = text.reminder(fight.scenario)["Units in the picture"]
    assert words.endswith("F is flamer, M is melta gun or missile.")
    assert "letter" not in text.reminder(Fight().scenario)["Units in the picture"]
