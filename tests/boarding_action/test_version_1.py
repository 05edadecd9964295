"""The rules that version 1 corrects. Each is a setting, which version 0 has off."""

import numpy as np
import pytest

from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.boarding_action import MISSION, MISSION_V0, text
from hullbreach.envs.boarding_action.actions import NAMES
from hullbreach.envs.boarding_action.events import Kind
from hullbreach.envs.boarding_action.forecast import forecast_of
from hullbreach.envs.boarding_action.narration import narrate
from hullbreach.envs.boarding_action.rules import charges, melee, morale, strike_order
from hullbreach.envs.boarding_action.rules.rolls import highest_of
from hullbreach.envs.boarding_action.state import FIRST_ENEMY, Phase
from hullbreach.envs.scenarios.files import load_config
from tests.boarding_action import oracle
from tests.boarding_action.board import Board, Fight, block, column, row

MISS = 1
PASSES = (1, 1)
FAILS = (6, 6)
KILLS_ARMSMAN = (4, 4, 1)  # to hit, to wound and to save
KILLS_MARINE = (6, 6, 1)
BARE_MARINE = {"profiles.marine.weapons": ["rifle"]}


def v1_fight(*rosters, **settings):
    return Fight(*rosters, mission=MISSION, **settings)


def charge_into_cover(attacker="1 marine", defender="1 armsman", **settings):
    fight = v1_fight(attacker, defender, **settings).crates([(22, 20)])
    fight.put(0, (18, 20)).put(1, (22, 20)).order(0, "charge_enemy_0")
    return fight


def fight_out(fight, *dice):
    fight.call(melee.fight_melees, fight.log, dice=dice)


def told(fight, *kinds):
    return [narrate(fight.scenario, event).strip() for event in fight.events(*kinds)]


def test_a_model_in_cover_strikes_before_a_faster_charger():
    fight = charge_into_cover(**BARE_MARINE)
    fight_out(fight, *KILLS_MARINE)
    assert fight.left() == [0, 1]
    assert told(fight, Kind.COVER) == ["D0 (armsman) has 1 in cover, who strike first"]


def test_with_frag_grenades_both_strike_together():
    fight = charge_into_cover()
    fight_out(fight, *KILLS_ARMSMAN, *KILLS_MARINE)
    assert fight.left() == [0, 0]
    assert "1 with frag grenades, who strike at the same time" in told(fight, Kind.FRAG)[0]


def test_without_the_setting_cover_is_no_help():
    fight = charge_into_cover(**{"assault.cover_strikes_first": False})
    fight_out(fight, *KILLS_ARMSMAN)
    assert fight.left() == [1, 0]


def test_a_fist_strikes_last_despite_frag_grenades():
    fight = charge_into_cover("marine + power_fist")
    fight_out(fight, *KILLS_MARINE)
    assert fight.left() == [0, 1]


def test_a_fist_strikes_last_despite_cover():
    fight = charge_into_cover(defender="armsman + power_fist", **BARE_MARINE)
    fight_out(fight, *KILLS_ARMSMAN)
    assert fight.left() == [1, 0]


def test_cover_counts_only_in_the_round_of_the_charge():
    fight = charge_into_cover(**BARE_MARINE)
    fight.end_phase(Phase.ASSAULT, 0, MISS, MISS, MISS, 6, 1, *PASSES)
    fight.end_phase(Phase.ASSAULT, 1, *KILLS_ARMSMAN)
    assert fight.left() == [1, 0]


def test_a_charger_gains_nothing_from_its_own_cover():
    fight = v1_fight("1 brute", "1 armsman").crates([(21, 20)]).put(0, (21, 20)).put(1, (22, 20))
    fight.units[0].charged = True
    fight.units[0].charged_at = 1 << FIRST_ENEMY
    fight_out(fight, 6, 6, 1)
    assert fight.left() == [0, 1]


def drawn_melee(**settings):
    return v1_fight("1 marine", "2 armsman", **settings).put(0, (20, 20)).put(1, *row(20, 21, 2))


@pytest.mark.parametrize(
    ("roll_off", "loser", "leadership"), [((5, 2), 1, 7), ((3, 3, 1, 4), 0, 8 - 2)]
)
def test_the_loser_of_a_roll_off_tests_as_if_it_had_lost(roll_off, loser, leadership):
    fight = drawn_melee()
    fight_out(fight, MISS, MISS, MISS, *roll_off, *PASSES)
    assert [(event.actor, event.b) for event in fight.events(Kind.MORALE)] == [(loser, leadership)]


def test_a_roll_off_can_break_a_unit():
    fight = drawn_melee()
    fight_out(fight, MISS, MISS, MISS, 6, 1, *FAILS, 1, 1, 6, 6)
    assert fight.left() == [1, 0]
    assert told(fight, Kind.ROLL_OFF) == [
        "In the roll-off the attacker rolls [6], and the defender [1]: the attacker wins"
    ]


def test_nobody_rolls_off_without_the_setting_or_against_a_side_that_is_gone():
    fight = drawn_melee(**{"assault.roll_off_draws": False})
    fight_out(fight, MISS, MISS, MISS)
    assert not fight.events(Kind.ROLL_OFF, Kind.MORALE)
    fight = v1_fight("1 marine", "2 marine").put(0, (20, 20)).put(1, *row(20, 21, 2))
    fight_out(fight, *KILLS_MARINE, *KILLS_MARINE)
    assert fight.left() == [0, 1]


def across_crates(defender="1 armsman", **settings):
    fight = v1_fight("1 marine", defender, **settings).crates(column(22, 0, 48))
    return fight.put(0, (20, 20)).put(1, (25, 20))


@pytest.mark.parametrize(("moves", "square"), [(True, (23, 20)), (False, (20, 20))])
def test_a_charge_that_falls_short_moves_as_far_as_it_rolled(moves, square):
    fight = across_crates(**{"assault.short_charges_move": moves})
    fight.order(0, "charge_enemy_0", 3, 2)
    assert fight.squares(0) == [square]
    assert not fight.units[0].charged
    assert len(told(fight, Kind.POSITION)) == moves


def test_a_charge_that_falls_short_touches_no_other_enemy():
    fight = across_crates(["1 armsman", "1 armsman"]).put(2, (23, 21))
    fight.order(0, "charge_enemy_0", 3, 2)
    assert fight.squares(0) != [(20, 20)]
    assert not fight.units[0].contacts


def test_a_charge_at_an_objective_that_falls_short_moves_and_strikes_nothing():
    fight = v1_fight("1 breacher").crates(column(22, 0, 48)).put(0, (20, 20)).put(1, (40, 40))
    fight.objective(26, 20)
    fight.order(0, "charge_objective_0", 4, 1)
    fight.end_phase(Phase.ASSAULT, 0)
    assert fight.squares(0) == [(24, 20)]


@pytest.mark.parametrize(("shortest", "leader"), [(True, 12), (False, 17)])
def test_no_model_is_held_back_or_drawn_back_from_the_nearest_edge(shortest, leader):
    fight = v1_fight("2 marine", shortest_retreat=shortest).put(0, (16, 24), (23, 24))
    fight.call(morale.roll_and_fall_back, 0, fight.log, dice=(2, 2))
    assert [x for x, _ in fight.squares(0)] == [leader, 19]


def at_the_first_objective(**settings):
    board = Board(mission=MISSION, **{"objectives.count": 1} | settings)
    board.play()
    return board


def test_every_site_is_open_to_an_objective_but_none_stands_in_a_breach_area():
    board = at_the_first_objective()
    assert len(board.legal()) == 49
    assert (board.game.sites[0].tolist(), board.game.sites[45].tolist()) == ((6, 6), (24, 41))
    fixed = at_the_first_objective(**{"hull_breach.section": 1})
    assert fixed.game.sites[45].tolist() == (24, 42)
    assert len(at_the_first_objective(**{"objectives.margin": 12}).legal()) == 25


def test_a_deck_whose_only_room_is_in_the_breach_areas_is_refused():
    plan = "\n".join(["." * 18] * 3 + ["c" * 18] * 6 + ["." * 18] * 3)
    changes = {
        "deck.plan": plan,
        "hull_breach": {"depth": 3, "width": 6},
        "hidden_setup.margin": 1,
        "objectives.count": 1,
    }
    load_config(MISSION, "default", changes | {"objectives.avoid_breach": False})
    with pytest.raises(UsageError, match=r"room for only 0 of 1 .* outside the breach areas"):
        load_config(MISSION, "default", changes)


def forecast(fight, action):
    fight.options(0, Phase.ASSAULT)
    return fight.call(forecast_of, NAMES.index(action))


def test_a_charge_into_cover_is_forecast_to_gain_less_without_frag_grenades():
    def gain(**settings):
        fight = v1_fight("2 marine", "8 armsman", **settings).crates(block(22, 20, 4, 2))
        fight.put(0, *column(18, 20, 2)).put(1, *block(22, 20, 4, 2))
        return forecast(fight, "charge_enemy_0").charge

    assert gain(**BARE_MARINE) < gain() == gain(**{"assault.cover_strikes_first": False})


def test_the_forecast_and_the_words_give_the_exact_chance_of_a_charge():
    sure = forecast(across_crates(**{"assault.short_charges_move": False}), "charge_enemy_0")
    fight = across_crates()
    risky = forecast(fight, "charge_enemy_0")
    assert risky.charge == pytest.approx(sure.charge * (1 - (3 / 6) ** 2))
    assert risky.fire > sure.fire == 0
    assert fight.call(text.explain_action, 0, NAMES.index("charge_enemy_0")).endswith(
        "75% to get there through crates; if it falls short, it still moves; a draw is rolled off"
    )


def test_the_short_rules_have_each_correction_only_in_version_1():
    old, new = (make_batch(mission.id, 1).spec.rules_text for mission in (MISSION_V0, MISSION))
    for words in ("cover strike before", "roll off", "still moves", "at any open site"):
        assert words in new
        assert words not in old


def test_version_0_keeps_its_hash_and_both_rosters_have_a_cost():
    config = load_config(MISSION_V0, "default", {})
    assert config.hash == "cf32a45bb2bf"
    assert MISSION_V0.points(config.settings) == 402 + 414


def random_charge(rng):
    """A mixed unit is about to charge another, among crates and near a third."""
    mixed = "2 marine, 2 brute, 1 marine + power_fist, 1 stalker"
    fight = v1_fight(mixed, [mixed, "3 armsman"])
    fight.crates(square for square in block(14, 14, 14, 14) if rng.random() < 0.4)
    for index, area in enumerate((block(15, 18, 2, 5), block(21, 18, 3, 5), block(19, 24, 3, 2))):
        picks = rng.permutation(len(area))[: fight.scenario.squads[index].count]
        fight.put(index, *(area[pick] for pick in picks))
    return fight


def test_random_charges_agree_with_the_second_reading():
    rng = np.random.default_rng(0)
    seen = set()
    for trial in range(12):
        fight = random_charge(rng)
        game, scenario = fight.game, fight.scenario
        assert "charge_enemy_0" in fight.options(0, Phase.ASSAULT)
        game.dice.drawn = 100 * trial
        before = fight.records.copy().view(np.recarray)[0]
        charges.charge(game, scenario, 0, FIRST_ENEMY, fight.log)
        rolls = [highest_of(event.a) for event in fight.events(Kind.DIFFICULT_GROUND)]
        seen.add(oracle.check_charge(before, game, scenario, 0, 1, *rolls))
        steps = oracle.strike_steps(game, scenario)
        strike_order.engage(game, scenario, 0b111, fight.log)
        for (index, number), step in steps.items():
            assert strike_order.step_of(game.units[index], scenario.squads[index], number) == step
            seen.add((index, step))
    assert seen >= {"short", "arrived", (0, oracle.FIRST), (1, oracle.FIRST), (0, 2), (1, 0)}


@pytest.mark.parametrize("mission", [MISSION_V0, MISSION], ids=lambda mission: mission.id)
def test_the_side_that_tests_after_a_melee_is_that_of_the_second_reading(mission):
    losers = set()
    for trial in range(20):
        fight = Fight("6 armsman", "6 armsman", mission=mission)
        fight.put(0, *row(20, 20, 6)).put(1, *row(20, 21, 6))
        fight.game.dice.drawn = 100 * trial
        melee.fight_melees(fight.game, fight.scenario, fight.log)
        events = fight.events(Kind.MELEE, Kind.ROLL_OFF, Kind.MORALE)
        wounds, *dice = [(event.a, event.b) for event in events if event.kind != Kind.MORALE]
        tested = [event.actor for event in events if event.kind == Kind.MORALE]
        assert tested == oracle.sides_that_test(wounds, dice, fight.scenario)
        losers.add((wounds[0] == wounds[1], len(tested)))
    assert losers == {(False, 1), (True, int(mission is MISSION))}
