"""What things are worth to the scripted player."""

from typing import NamedTuple


class Style(NamedTuple):
    """In victory points, roughly. A pull toward something counts for each step."""

    # Where an activation ends.
    seek: float  # toward a cache that it could take
    seek_as_avatar: float
    swarm: float  # toward one that it could not
    escort: float
    intercept: float
    run: float  # of the carrier, toward its way out
    spread: float  # toward a pylon to capture
    spread_late: float  # once the cache is gone
    press: float  # toward the enemy
    ready: float  # beside the Node, to download next time
    ready_as_avatar: float
    ready_too: float  # if a friend is there already
    fear: float
    fear_as_avatar: float
    fear_as_carrier: float
    noise: float
    # What it does there.
    attack: float
    draw_back: float  # the share of the threat that each CS left after it takes away
    pylon: float
    node: float
    capture_late: float  # multiplies these two in the last deck
    download: float
    download_last: float  # in the last deck
    download_contested: float
    download_danger: float
    download_far: float
    pick_up: float
    escape: float
    escape_points: float
    shove_ready: float
    shove_carrier: float
    repair: float
    spare_cs: float  # left after such an act
    ram: float
    reserve: float  # the RAM for an interrupt
    # Moving schemas.
    shift_own: float
    shift_escape: float
    shift_friends: float
    shift_enemies: float
    # How early a card comes.
    early_ready: float
    early_ready_last: float
    early_carrier: float
    early_prize: float
    early_attack: float
    early_danger: float
    early_capture: float
    early_capture_last: float
    early_pass: float
    early_avatar: float
    early_subroutine: float
    early_entry: float  # for each CS


BALANCED = Style(
    seek=-0.006, seek_as_avatar=0.094, swarm=0.033, escort=0.026, intercept=0.02, run=-0.015,
    spread=0.055, spread_late=0.09, press=0.015, ready=0.053, ready_as_avatar=0.036,
    ready_too=0.094, fear=0.17, fear_as_avatar=0.091, fear_as_carrier=0.013, noise=0.75, attack=1.0,
    draw_back=0.046, pylon=0.26, node=0.16, capture_late=5.6, download=4.7, download_last=28.0,
    download_contested=13.0, download_danger=12.0, download_far=-0.14, pick_up=12.0, escape=5.9,
    escape_points=1.2, shove_ready=-0.046, shove_carrier=-0.038, repair=0.7, spare_cs=0.026,
    ram=0.15, reserve=0.094, shift_own=0.12, shift_escape=0.06, shift_friends=0.073,
    shift_enemies=0.067, early_ready=-0.92, early_ready_last=0.37, early_carrier=5.3,
    early_prize=-3.1, early_attack=1.0, early_danger=2.8, early_capture=-0.42,
    early_capture_last=-0.3, early_pass=-3.5, early_avatar=-1.0, early_subroutine=-2.0,
    early_entry=0.29,
)  # fmt: skip


def _scaled(**factors: float) -> Style:
    return BALANCED._replace(**{key: getattr(BALANCED, key) * by for key, by in factors.items()})


STYLES = {
    "balanced": BALANCED,
    "racing": _scaled(
        seek=3,
        seek_as_avatar=3,
        ready=3,
        ready_as_avatar=3,
        run=3,
        escape=3,
        download=3,
        attack=0.3,
        press=0,
    ),
    "fighting": _scaled(
        attack=3,
        fear=0.3,
        fear_as_avatar=0.3,
        seek=0.3,
        seek_as_avatar=0.3,
        ready=0,
        ready_as_avatar=0,
        ready_too=0,
        download=0.3,
    )._replace(press=0.5),
}
