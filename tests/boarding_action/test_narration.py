"""The words tell every roll and every change that decides a game, and tell them truly."""

import re
from collections import Counter

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs.boarding_action import MISSION
from hullbreach.envs.boarding_action.events import DESTROYED, Kind
from hullbreach.envs.boarding_action.narration import narrate
from hullbreach.envs.boarding_action.rules import melee
from hullbreach.envs.boarding_action.rules.rolls import total_of
from hullbreach.envs.boarding_action.state import Phase
from hullbreach.envs.engine.opponents import build_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.kit.dice import fraction
from hullbreach.envs.kit.records import record_at
from hullbreach.envs.scenarios.files import load_config
from tests.boarding_action.board import Fight, row

# Many wounds, hot guns, flames and rending, and more boarders than the breach can hold.
MOTLEY = {
    "rosters.attacker": [
        "9 brute, 3 brute_boss + plasma_gun",
        "10 stalker, 2 marine + flamer",
        "6 marine, 2 breacher",
    ],
    "rosters.defender": ["8 armsman, 2 brute_boss", "5 marine + plasma_gun", "12 armsman"],
    "hull_breach": {"depth": 1, "width": 1},
}


class Listener:
    """The position as one who only hears the events would note it down."""

    def __init__(self, scenario):
        self.scenario = scenario
        squads = scenario.squads[: scenario.units]
        self.wounds = [squad.models["wounds"][: squad.count].tolist() for squad in squads]
        self.outside = [int(squad.count) for squad in squads]
        self.falling_back = [False] * len(squads)
        self.places = {}
        self.objectives = []
        self.objective_count = self.breach = self.turn = 0
        self.points = [0, 0]

    def lose_outside(self, index):
        """Those that wait are always the cheapest."""
        self.wounds[index][: self.outside[index]] = [0] * self.outside[index]
        self.outside[index] = 0

    def hear(self, event):
        kind, actor, _, a, b, c, d = event
        match kind:
            case Kind.OBJECTIVE_COUNT | Kind.NO_ROOM:
                self.objective_count = a
            case Kind.OBJECTIVE:
                self.objectives.append([b, c, 0])
            case Kind.DAMAGE:
                self.objectives[a][2] = d
            case Kind.BREACH:
                self.breach = a
            case Kind.TURN:
                self.turn = a
            case Kind.BOARDING:
                self.outside[actor] -= a
            case Kind.DEEP_STRIKE:
                self.outside[actor] = 0
            case Kind.MISHAP:
                self.wounds[actor][:a] = [0] * a
            case Kind.REVEAL | Kind.POSITION:
                self.places[actor] = a, b
                self.outside[actor] *= kind == Kind.POSITION
            case Kind.WOUNDED:
                self.wounds[actor][a] = b
            case Kind.CASUALTIES:
                self.places.pop(actor, None)  # its centre may be another model now
                self.wounds[actor] = [w * (~c >> n & 1) for n, w in enumerate(self.wounds[actor])]
            case Kind.FALL_BACK:
                self.falling_back[actor] = True
            case Kind.PURSUIT:
                self.falling_back[actor] |= total_of(a) >= total_of(b)
            case Kind.REGROUP:
                self.falling_back[actor] = False
            case Kind.UNIT_LOST:
                self.outside[actor] = len(self.wounds[actor])
                self.lose_outside(actor)
            case Kind.STRANDED:
                self.lose_outside(actor)
            case Kind.UNIT_POINTS:
                self.points[1 - self.scenario.squads[actor].side] += a
            case Kind.OBJECTIVE_POINTS:
                self.points[0] += 2 * a * self.scenario.objective_points
                self.points[1] += 2 * b * self.scenario.objective_points
            case Kind.END:
                assert self.points == [a, b]

    def check(self, game):
        assert self.objective_count == game["objective_count"]
        assert (self.breach, self.turn) == (game["breach"], game["turn"])
        assert self.objectives == [
            [x, y, DESTROYED if destroyed else damage]
            for x, y, damage, destroyed in game["objectives"][: game["objectives_named"]].tolist()
        ]
        for index, wounds in enumerate(self.wounds):
            unit = game["units"][index]
            alive = int(unit["on_deck"] | unit["outside"])
            true = unit["models"]["wounds"][: len(wounds)].tolist()
            assert wounds == [w * (alive >> n & 1) for n, w in enumerate(true)]
            assert self.outside[index] == int(unit["outside"]).bit_count()
            assert (self.falling_back[index] and any(wounds)) == unit["falling_back"]
            if unit["on_deck"] and index in self.places:
                assert self.places[index] == unit["models"][unit["centre"]].tolist()[:2]


def check_dice(stream, drawn_before, story):
    """Each D6 of a step is in its words, and no other. A scatter also rolls a bearing."""
    draws = np.arange(drawn_before, stream["drawn"]) + 1
    rolled = Counter((1 + 6 * fraction(stream["key"], draws)).astype(int).tolist())
    told = Counter(int(face) for dice in re.findall(r"\[(.*?)\]", story) for face in dice.split())
    told.update(1 + (int(b) - 1) // 60 for b in re.findall(r"bearing of (\d+)", story))
    assert told == rolled


def test_a_listener_can_follow_every_die_and_change_of_whole_games():
    heard = set()
    for changes, name, games in (
        ({}, "scripted", 3),
        (MOTLEY, "scripted", 8),
        (
            MOTLEY | {"deep_strike": False, "random_game_length": {"turns": 1, "rolls": 6}},
            "scripted",
            3,
        ),
        (MOTLEY, "random", 3),
    ):
        config = load_config(MISSION, "default", changes)
        scenario = record_at(config.record)
        for seed in range(games):
            batch = build_batch(config, 1, seed, BatchOptions(restart=False, recording=True))
            agent = make_agent(name, batch.spec)
            listener = Listener(scenario)
            view = batch.reset()
            drawn = 0
            while True:
                game = batch.games.records[0]
                events = batch.games.events
                heard |= {event.kind for event in events}
                for event in events:
                    listener.hear(event)
                listener.check(game)
                check_dice(game["dice"], drawn, "\n".join(narrate(scenario, e) for e in events))
                drawn = game["dice"]["drawn"]
                if view.terminated[0]:
                    break
                view = batch.step(agent.act(view))
    assert set(Kind) - heard <= {Kind.NO_ROOM, Kind.ALREADY_BROKEN, Kind.SETTLED}


def told(fight):
    return [narrate(fight.scenario, event).strip() for event in fight.events(*Kind)]


@pytest.mark.parametrize(
    ("dice", "words"),
    [
        ((3,), ["penetration 8 + [3] = 11 against Armour 12: no effect"]),
        ((4, 2), ["a glancing hit", "damage roll [2] + 1 = 3: no effect"]),
        ((4, 3), ["a glancing hit", "[3] + 1 = 4: damaged, so later rolls get +2"]),
        ((5, 3), ["a penetrating hit", "[3] + 1 = 4: destroyed", "Objective 0 is destroyed"]),
    ],
)
def test_a_hit_on_an_objective_is_told_with_its_result(dice, words):
    fight = Fight("marine + missile").put(0, (10, 20)).put(1, (45, 45))
    fight.objective(20, 20).damage = 1
    fight.order(0, "shoot_objective_0", 6, *dice)
    for line, ending in zip(told(fight)[2:], words, strict=True):
        assert line.endswith(ending)


def test_a_flame_rolls_for_its_hits_and_the_fallen_are_named():
    fight = Fight("marine + flamer", "1 armsman, 1 armsman + missile")
    fight.put(0, (10, 20)).put(1, *row(14, 20, 2)).order(0, "shoot_enemy_0", 5, 3, 6)
    assert told(fight) == [
        "B0 (marine) rolls [5] for a flame, which hits 2 within reach",
        "B0 (marine) attacks D0 (armsman) with flamer: "
        "2 hits (2 automatic), 2 wounds [3 6], no save allowed",
        "D0 (armsman) loses 1 armsman and 1 armsman + missile, and has 0 left",
    ]


def test_a_gun_that_gets_hot_tells_the_save_and_the_wound():
    fight = Fight("brute_boss + plasma_gun").put(0, (0, 20)).put(1, (20, 20))
    fight.order(0, "shoot_enemy_0", 1, 5)
    assert told(fight)[1:] == [
        "a gun of B0 (brute boss) gets hot: 0 saves [5]",
        "B0 (brute boss) has a wounded brute boss + plasma gun, with 1 wound left",
    ]


def test_a_steadfast_unit_that_is_caught_is_said_to_fight_on():
    fight = Fight("1 marine", "2 marine").put(0, (20, 20)).put(1, *row(20, 21, 2))
    fight.options(0, Phase.ASSAULT)
    fight.units[1].falling_back = True
    fight.call(melee.fight_melees, fight.log, dice=(4, 4, 1, 1, 1, 1, 1, 6, 6))
    assert told(fight)[-3:] == [
        "In that melee the attacker dealt 1 wound, and the defender 0: the attacker wins",
        "D0 (marine) was already falling back, so it fails its test",
        'D0 (marine) rolls 2" [1 1] to fall back, and its pursuers 12" [6 6]: '
        "it is caught, and being steadfast it fights on",
    ]
