"""The start of a game, and the defender's hidden set-up."""

from ...kit.bits import has, random_bit
from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import MAX_OBJECTIVES, NO_SITE, SITES, Game, Marker, Phase, Scenario, Side
from .deck import lay_deck
from .placing import NOWHERE, claim
from .sites import ANY_RANGE, CRATE_BONUS, SNAP, nearest, snap_sites
from .squares import fill, inside
from .units import bring_on, centre_of, units_of, update_unit


@rule
def set_up(game: Game, scenario: Scenario) -> None:
    lay_deck(game, scenario)
    game.objective_count = scenario.objectives or roll(game.setup, MAX_OBJECTIVES)
    for index in range(scenario.units):
        unit = game.units[index]
        squad = scenario.squads[index]
        unit.outside = (1 << squad.count) - 1
        unit.models_left = squad.count
        unit.site = NO_SITE
        for number in range(squad.count):
            unit.models[number].wounds = squad.models[number].wounds


@rule
def _mark_deployment_zone(game: Game, scenario: Scenario) -> None:
    for x in range(game.deck.width):
        game.work.free[x] = game.walkable[x] & inside(game.deck, x, scenario.defender_margin)


@rule
def open_deployment_sites(game: Game, scenario: Scenario) -> None:
    _mark_deployment_zone(game, scenario)
    snap_sites(game, scenario.agent_count[Side.DEFENDER])


@rule
def deploy(game: Game, index: int, site: int) -> None:
    game.units[index].site = site
    game.open_sites &= ~(1 << site)


@rule
def _sites_taken(game: Game, scenario: Scenario) -> int:
    start, stop = units_of(scenario, Side.DEFENDER.value)
    taken = 0
    for index in range(start, stop):
        if game.units[index].site != NO_SITE:
            taken |= 1 << game.units[index].site
    return taken


@rule
def place_markers(game: Game, scenario: Scenario, log: Log) -> None:
    """All at once, in order of site and of one size, so that nothing tells the units apart."""
    taken = _sites_taken(game, scenario)
    _mark_deployment_zone(game, scenario)
    for site in range(SITES):
        if has(taken, site):
            marker = game.markers[game.marker_count]
            marker.site = site
            _lay_footprint(game, scenario, marker)
            game.marker_count += 1
            emit(log, Kind.MARKER, NOBODY, NOBODY, marker.x, marker.y)


@rule
def _lay_footprint(game: Game, scenario: Scenario, marker: Marker) -> None:
    work = game.work
    deck = game.deck
    marker.x, marker.y = game.sites[marker.site].x, game.sites[marker.site].y
    for number in range(scenario.footprint):
        for x in range(deck.width):
            work.wanted[x] = work.free[x] & work.zone[x] if number else work.free[x]
        candidate = nearest(deck, work.wanted, marker.x, marker.y, SNAP, CRATE_BONUS)
        if candidate.score == NOWHERE:
            candidate = nearest(deck, work.wanted, marker.x, marker.y, ANY_RANGE, 0)
        if candidate.score == NOWHERE:
            candidate = nearest(deck, work.free, marker.x, marker.y, ANY_RANGE, 0)
        if number == 0:
            marker.x, marker.y = candidate.x, candidate.y
        marker.footprint[number].x, marker.footprint[number].y = candidate.x, candidate.y
        claim(game, candidate.x, candidate.y, number == 0)
        game.held[Side.DEFENDER][candidate.x] |= 1 << candidate.y


@rule
def reveal(game: Game, scenario: Scenario, log: Log) -> None:
    game.revealed = True
    fill(game.held[Side.DEFENDER], 0)
    start, stop = units_of(scenario, Side.DEFENDER.value)
    for index in range(start, stop):
        unit = game.units[index]
        marker = 0
        while game.markers[marker].site != unit.site:
            marker += 1
        for number in range(scenario.squads[index].count):
            place = game.markers[marker].footprint[number]
            bring_on(game, scenario, index, place.x, place.y)
        update_unit(game, scenario, index)
        unit.from_x, unit.from_y = centre_of(unit).x, centre_of(unit).y
        emit(log, Kind.REVEAL, index, NOBODY, unit.from_x, unit.from_y)


@rule
def shuffle_sites(game: Game, scenario: Scenario) -> None:
    """Deal the hidden units anew to the markers, or before there are any, to the open sites."""
    deploying = game.phase == Phase.DEPLOYMENT
    sites = _sites_taken(game, scenario) | (game.open_sites if deploying else 0)
    start, stop = units_of(scenario, Side.DEFENDER.value)
    for index in range(start, stop):
        if game.units[index].site != NO_SITE:
            game.units[index].site = random_bit(game.dice, sites)
            sites ^= 1 << game.units[index].site
    if deploying:
        game.open_sites = sites
