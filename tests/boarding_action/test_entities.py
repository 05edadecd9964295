"""The `entities` and `board` observers hold all that a side knows."""

from functools import cache

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import make_batch
from hullbreach.envs.boarding_action.state import Entry, Game, Phase
from hullbreach.envs.engine.games import Games
from hullbreach.envs.kit.records import copy_records, dtype_of, record_at
from tests.boarding_action import oracle
from tests.support import BOARDING

# The fields of the game record that the observer need not show, and why.
UNSEEN = {
    "game_id setup dice agent_key steps": "the engine's own, and the dice to come",
    "action work units.strikes_first": "scratch space",
    "units.models.shots units.models.engagement units.models.foe": "scratch space",
    "units.fled units.shot_at units.from_x units.from_y": "only for pictures",
    "winner": "follows from the score",
    "orders charge_chances": "the action mask and its forecasts, which follow from the position",
    "units.models_left units.models_in_cover units.centre units.contacts": "follow from the models",
    "held walkable routes": "follow from the deck, the objectives, the markers and the models",
    "markers.site markers.footprint": "the markers' places and order decide their footprints",
}


def leaves(dtype, path=()):
    if not dtype.base.names:
        yield ".".join(path)
    for name in dtype.base.names or ():
        yield from leaves(dtype.base[name], (*path, name))


def bits(number):
    return [bit for bit in range(63) if number >> bit & 1]


def changes_of_the_game(game, side, scenario):
    """Each is a field, its indices, and another value that it could have."""
    yield "over", (), True
    yield "mover", (), 1 - game.mover
    yield "acting", (), (game.acting + 1) % scenario.units
    yield "phase", (), game.phase % Phase.ASSAULT + 1
    yield "turn", (), game.turn + 1
    yield "objective_count", (), game.objective_count % 3 + 1
    yield "breach", (), game.breach % 6 + 1
    for number, objective in enumerate(game.objectives[: game.objectives_named]):
        yield "objectives_named", (), number
        for name in ("x", "y", "damage", "destroyed"):
            yield f"objectives.{name}", (number,), objective[name] ^ 1
    for number, marker in enumerate(game.markers[: 0 if game.revealed else game.marker_count]):
        yield "revealed", (), True
        yield "marker_count", (), number
        yield "markers.x", (number,), marker.x ^ 1
        yield "markers.y", (number,), marker.y ^ 1
    for site in bits(game.open_sites if side == game.mover else 0)[::5]:
        yield "open_sites", (), game.open_sites ^ 1 << site
        yield "sites.x", (site,), game.sites[site].x ^ 1
        yield "sites.y", (site,), game.sites[site].y ^ 1


def changes_of_the_deck(game):
    yield "deck.width", (), game.deck.width - 1
    yield "deck.height", (), game.deck.height - 1
    for x in range(game.deck.width):
        y = (5 * x + game.steps) % game.deck.height
        yield "deck.floor", (x,), game.deck.floor[x] ^ 1 << y
        yield "deck.crates", (x,), game.deck.crates[x] ^ 1 << y


def changes_of_a_unit(game, index, own):
    unit = game.units[index]
    for name in ("just_landed", "fired_heavily", "charged", "falling_back"):
        yield f"units.{name}", (index,), not unit[name]
    if unit.site >= 0 and own and not game.revealed:  # the one secret
        yield "units.site", (index,), (unit.site + 1) % 49
    if unit.outside:
        other = Entry.UNDECIDED if unit.entry == Entry.BREACH else Entry.BREACH
        yield "units.entry", (index,), other
        yield "units.outside", (index,), unit.outside >> 1
    if game.phase == Phase.SHOOTING:
        yield "units.models_before", (index,), unit.models_before + 1
    if unit.charged:  # which enemy it charged changes nothing, and which objective does
        yield "units.charged_at", (index,), 2 if unit.charged_at == 1 else 1
    for number in bits(unit.on_deck):
        yield "units.on_deck", (index,), unit.on_deck ^ 1 << number
        yield "units.moved", (index,), unit.moved ^ 1 << number
        for name in ("x", "y", "wounds"):
            yield f"units.models.{name}", (index, number), unit.models[number][name] ^ 1


def changes(game, side, scenario):
    yield from changes_of_the_game(game, side, scenario)
    yield from changes_of_the_deck(game)
    for index in range(scenario.units):
        if game.units[index].models_left:
            yield from changes_of_a_unit(game, index, scenario.squads[index].side == side)


@cache
def positions():
    """The configuration, and a game in each phase. In the last, a unit has charged."""
    batch = make_batch(BOARDING, 16, 0, scenario="horde", observation="entities")
    agent = make_agent("scripted", batch.spec)
    view = batch.reset()
    found = {}
    for _ in range(40):
        games = batch.games.records
        for row, game in enumerate(games):
            found[game["phase"], game["units"]["charged"].any()] = copy_records(games, [row])
        view = batch.step(agent.act(view))
    return batch.spec.config, list(found.values())


def observe(config, records, agent, name):
    agents = np.full((len(records), 1), agent)
    return Games(config, records).observe(agents, config.mission.observer(name)).observation[:, 0]


def test_changing_any_field_that_matters_changes_the_entities():
    config, games = positions()
    scenario = record_at(config.record)
    changed = set()
    for records in games:
        for agent in (0, scenario.units - 1):
            trials = list(changes(record_at(records), scenario.squads[agent].side, scenario))
            copies = copy_records(records, np.zeros(1 + len(trials), int))
            for row, (path, indices, value) in enumerate(trials, 1):
                field = copies
                for name in path.split("."):
                    field = field[name]
                field[(row, *indices)] = value
                changed.add(path)
            seen = observe(config, copies, agent, "entities")
            same = (seen[1:] == seen[0]).all(axis=1)
            assert [trial for trial, missed in zip(trials, same, strict=True) if missed] == []
    unseen = tuple(f"{path}." for path in " ".join(UNSEEN).split())
    assert changed == {path for path in leaves(dtype_of(Game)) if not f"{path}.".startswith(unseen)}


def squares_of(plane):
    return {(x, y) for y, x in np.argwhere(plane).tolist()}


@pytest.mark.parametrize("agent", [0, 4])
def test_the_planes_and_the_blocks_of_terrain_are_the_deck(agent):
    config, games = positions()
    groups = config.mission.observer("board").groups
    scenario = record_at(config.record)
    side = scenario.squads[agent].side
    for records in games:
        (seen,) = observe(config, records, agent, "board")
        (entities,) = observe(config, records, agent, "entities")
        np.testing.assert_array_equal(seen[: len(entities)], entities)
        planes = dict(zip(groups["board"].fields, groups["board"].part_of(seen), strict=True))
        game = record_at(records)
        deck = oracle.Deck(game, scenario)
        assert squares_of(1 - planes["walls"]) == deck.floor
        assert squares_of(planes["crates"]) == deck.crates
        assert squares_of(planes["objectives"]) == set(deck.objectives)
        assert squares_of(planes["enemies"]) == deck.held(1 - side)
        assert planes["breach"].sum() == (24 if game.breach else 0)
        if game.revealed:
            assert squares_of(planes["friends"]) == deck.held(side)
            assert squares_of(planes["own"]) == set(oracle.models_of(game.units[agent]).values())
        for name, blocks in zip(("walls", "crates"), groups["terrain"].part_of(seen), strict=True):
            patterns = (blocks.astype(float) * 16 % 1 * 65_536).astype(int)
            squares = {
                (4 * x + bit // 4, 4 * y + bit % 4)
                for x, y in squares_of(patterns)
                for bit in bits(patterns[y, x])
            }
            assert squares == squares_of(planes[name][:, :48])


def first_entities(**settings):
    batch = make_batch(BOARDING, 1, 0, scenario="skirmish", observation="entities", **settings)
    return batch.reset().observation.tobytes()


def test_every_weapon_and_profile_value_tells_a_model_apart():
    settings = make_batch(BOARDING, 1).spec.settings
    rosters = [
        f"1 armsman, 1 marine + {weapon}, 1 breacher + chainfist"
        for weapon in ("flamer", "plasma_gun", "missile", "rifle")
    ]
    rosters += [f"1 marine + {weapon}" for weapon in settings["weapons"]]
    seen = [first_entities(**{"rosters.attacker": roster}) for roster in rosters]
    for name, value in settings["profiles"]["armsman"].items():
        if isinstance(value, int):
            seen.append(first_entities(**{f"profiles.armsman.{name}": value + 1 if value else 6}))
    alike = len(seen) - len(set(seen))
    assert alike == 2  # a marine has a rifle and frag grenades, and a blade needs a pistol


@pytest.mark.parametrize("observation", ["forecast", "entities", "board"])
def test_each_target_is_present_when_its_action_is_legal(observation):
    batch = make_batch(BOARDING, 8, 0, observation=observation)
    spec = batch.spec
    agent = make_agent("random", spec)
    view = batch.reset()
    checked = set()
    for _ in range(40):
        for action in np.flatnonzero(view.action_mask.any(axis=(0, 1))):
            target = spec.action_targets[action]
            if target and "present" in spec.groups[target.group].fields:
                present = spec.groups[target.group].fields.index("present")
                pieces = spec.unpack(view.observation)[target.group][
                    view.action_mask[..., action] == 1
                ]
                assert pieces.reshape(len(pieces), -1, pieces.shape[-1])[
                    :, target.slot, present
                ].all()
                checked.add(target.group)
        view = batch.step(agent.act(view))
    assert checked >= {"enemy", "objective", "breach_area"}
