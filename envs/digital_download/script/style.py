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
    seek=0.003, seek_as_avatar=0.079, swarm=0.027, escort=0.026, intercept=0.017, run=0.13,
    spread=0.049, spread_late=0.055, press=0.02, ready=0.048, ready_as_avatar=0.063,
    ready_too=0.058, fear=0.19, fear_as_avatar=0.13, fear_as_carrier=0.015, noise=0.69, attack=1.0,
    draw_back=0.038, pylon=0.24, node=0.15, capture_late=8.3, download=4.3, download_last=20.0,
    download_contested=6.5, download_danger=9.0, pick_up=14.0, escape=4.8,
    escape_points=1.1, shove_ready=0.02, shove_carrier=0.02, repair=0.82, spare_cs=0.019,
    ram=0.13, reserve=0.15, shift_own=0.073, shift_escape=0.021, shift_friends=0.069,
    shift_enemies=0.07, early_ready=-0.97, early_ready_last=0.2, early_carrier=5.3,
    early_prize=-3.5, early_attack=1.0, early_danger=3.5, early_capture=-0.36,
    early_capture_last=-0.36, early_pass=-3.5, early_avatar=-0.65, early_subroutine=-1.8,
    early_entry=0.13,
)  # fmt: skip


STYLES = {
    "balanced": BALANCED,
    "racing": BALANCED._replace(
        seek=0.3, seek_as_avatar=0.3, ready=0.5, ready_as_avatar=0.8, ready_too=-0.4, run=1.0,
        escort=0.1, download=20.0, early_ready=-8.0, early_carrier=20.0,
    ),
    "fighting": BALANCED._replace(
        seek=0.0, seek_as_avatar=0.0, ready=0.0, ready_as_avatar=0.0, ready_too=0.0, press=0.15,
        fear=0.05, fear_as_avatar=0.03, spread=0.0, download=0.0, pick_up=1.0,
    ),
}  # fmt: skip
