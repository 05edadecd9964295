"""What each thing is worth to the scripts. `benchmarks/tune_ghost.py` searches for numbers."""

from typing import NamedTuple


class CaptainWeights(NamedTuple):
    """Lengths are in mm."""

    # Where a maneuver ends.
    escape: float
    desertion: float  # leaving with tokens
    early_exit: float  # leaving while a friend has tokens
    exit_in_reach: float
    exit_while_waiting: float  # the same, while a friend needs more actions
    asteroid: float
    bump: float
    cornered: float  # times the least chance of leaving in the next round
    cornered_while_waiting: float  # the same, if only a friend needs more actions
    cornered_if_boarded: float  # the same, if only fresh boarders would make it matter

    # Auxiliary Power.
    power: float  # for each token gained
    power_when_clear: float
    power_with_engineer: float
    stalled: float  # no action in this round
    stalled_when_clear: float
    stalled_with_officer: float  # an action, but only by disabling the Engineering Officer

    # The hijackers.
    pursuit: float  # times a hijacker's nearness
    pursuit_unshielded: float
    caution: float  # the distance at which nearness falls to nothing
    firepower: float = 0.0  # for each die by which an attack outnumbers the defence

    # Looking further ahead. A `foresight` of 0 skips all of these.
    foresight: float = 0.0
    boarded_on_leaving: float = 0.0  # times the chance of being boarded before an escape
    room: float = 0.0  # for straights, while there are tokens to purge
    asteroid_ahead: float = 0.0
    near_edge: float = 0.0  # once the fleet is nearly clear
    exposed: float = 0.0  # in the arc of a hijacker that may fire
    exposed_when_clear: float = 0.0
    in_reach: float = 0.0  # of a hijacker's next move
    in_reach_unshielded: float = 0.0
    boarded_by_elite: float = 0.0
    lead: float = 0.0  # how far a hijacker is taken to fly in the next round
    shot: float = 0.0  # at the best target in arc
    shot_when_clear: float = 0.0
    shot_when_hunted: float = 0.0  # more, for each range of boarding beyond the first
    beside_friend: float = 0.0  # if either has a card that needs Range 1
    inspired: float = 0.0  # more, for Auxiliary Power that Inspiring would then remove
    escort: float = 0.0  # more, once the ship can steer and its friend cannot
    escort_gap: float = 0.0  # times the distance between them
    friend_in_the_way: float = 0.0

    # Cards, and the starting place.
    helmsman: float = 0.0  # for disabling it
    start_clear: float = 0.0  # times the room ahead
    start_east: float = 0.0
    start_central: float = 0.0
    start_apart: float = 0.0
    start_beside: float = 0.0  # if either has a card that needs Range 1


class HunterWeights(NamedTuple):
    boarding: float
    boarding_purged: float  # more, if the ship has no infection left
    shot: float  # at a ship with shields
    close_shot: float
    block: float  # times the chance that a player ends on this ship
    chase: float  # times nearness to where a player will be in the next round
    chase_unshielded: float
    facing: float
    exposed: float  # in a player's arc
    lost_action: float
    power: float
    crowding: float  # near a hijacker that picks at the same time
    speed: float  # how far a player is taken to fly in a round, in mm
    lead: float  # how far this ship is


# Version 0's captain, which knows nothing of cards or of waiting for the fleet.
FIRST_CAPTAIN = CaptainWeights(
    escape=45.0,
    desertion=-90.0,
    early_exit=-90.0,
    exit_in_reach=1.5,
    exit_while_waiting=1.5,
    asteroid=-16.0,
    bump=-7.0,
    cornered=-85.0,
    cornered_while_waiting=-14.0,
    cornered_if_boarded=-14.0,
    power=-35.0,
    power_when_clear=-35.0,
    power_with_engineer=-0.1,
    stalled=-9.0,
    stalled_when_clear=-9.0,
    stalled_with_officer=-9.0,
    pursuit=-5.0,
    pursuit_unshielded=-8.0,
    caution=630.0,
)

CAPTAIN = CaptainWeights(
    escape=45.0,
    desertion=-137.5,
    early_exit=-31.6,
    exit_in_reach=1.4,
    exit_while_waiting=-1.1,
    asteroid=-17.6,
    bump=-9.1,
    cornered=-119.2,
    cornered_while_waiting=-34.3,
    cornered_if_boarded=-14.8,
    power=-17.9,
    power_when_clear=-5.5,
    power_with_engineer=-0.9,
    stalled=-9.4,
    stalled_when_clear=-0.6,
    stalled_with_officer=-4.7,
    pursuit=-1.4,
    pursuit_unshielded=-1.2,
    caution=1249.1,
    firepower=1.5,
    foresight=1.0,
    boarded_on_leaving=-134.5,
    room=4.0,
    asteroid_ahead=-5.5,
    near_edge=1.9,
    exposed=-2.8,
    exposed_when_clear=-2.6,
    in_reach=-1.0,
    in_reach_unshielded=-6.6,
    boarded_by_elite=-6.2,
    lead=161.0,
    shot=2.5,
    shot_when_clear=1.5,
    shot_when_hunted=5.0,
    beside_friend=0.9,
    inspired=1.4,
    escort=6.3,
    escort_gap=-11.1,
    friend_in_the_way=-2.9,
    helmsman=-8.7,
    start_clear=5.2,
    start_east=-1.3,
    start_central=-1.2,
    start_apart=1.4,
    start_beside=3.1,
)

HUNTER = HunterWeights(
    boarding=10.0,
    boarding_purged=3.0,
    shot=4.0,
    close_shot=3.0,
    block=10.0,
    chase=6.0,
    chase_unshielded=9.0,
    facing=1.5,
    exposed=-0.5,
    lost_action=-3.0,
    power=-1.0,
    crowding=-1.0,
    speed=150.0,
    lead=110.0,
)
