"""Every feature, with its meaning."""

from typing import Annotated

from ...kit.records import Array, Feature
from ..actions import ENEMY_SLOTS, FRIEND_SLOTS
from ..forecast import Forecast
from ..state import MAX_ASTEROIDS, MAX_SHIPS

ASTEROID_SLOTS = 6


class Clock:
    dial: Annotated[float, Feature("1 when maneuvers are chosen")]
    action: Annotated[float, Feature("1 when actions are chosen")]
    combat: Annotated[float, Feature("1 when targets are chosen")]
    round_number: Annotated[float, Feature("The round / 10")]
    rounds_left: Annotated[float, Feature("Rounds after this one / 10")]
    hijackers_to_come: Annotated[float, Feature("Hijackers that have not arrived / 4")]
    ships_escaped: Annotated[float, Feature("Share of the players that have escaped")]
    ships_destroyed: Annotated[float, Feature("Share of the players that are destroyed")]
    ships_unclear: Annotated[float, Feature("Share of the players in play with tokens to clear")]


class Condition:
    """What lies on a ship's card."""

    hull: Annotated[float, Feature("Hull left / 5")]
    shields: Annotated[float, Feature("Active shields / 3")]
    disabled: Annotated[float, Feature("Disabled Tokens / 6")]
    boarders: Annotated[float, Feature("Critical Hit Tokens / 3, at most 4")]
    auxiliary_power: Annotated[float, Feature("Auxiliary Power tokens / 3, at most 4")]


class Tokens(Condition):
    evade: Annotated[float, Feature("Evade tokens")]
    scan: Annotated[float, Feature("Scan tokens / 2")]
    battle_stations: Annotated[float, Feature("Battle Stations tokens of both kinds")]
    may_retreat: Annotated[float, Feature("1 if it may leave the board in this round")]


class Own(Tokens):
    in_play: Annotated[float, Feature("1 if in play; if not, only `game` is filled in")]
    hijacker: Annotated[float, Feature("1 for a hijacker")]
    infected: Annotated[float, Feature("1 with any Disabled Token")]
    boarded: Annotated[float, Feature("1 with any Critical Hit Token")]
    unshielded: Annotated[float, Feature("1 with no active shields")]
    attack: Annotated[float, Feature("Attack dice / 4")]
    agility: Annotated[float, Feature("Defence dice / 2")]
    arc: Annotated[float, Feature("Firing arc / 180 degrees")]
    science_officer: Annotated[float, Feature("1 if a Scan gives two tokens")]
    engineer: Annotated[float, Feature("1 if it may act with Auxiliary Power")]
    east: Annotated[float, Feature("Eastward part of its heading")]
    north: Annotated[float, Feature("Northward part of its heading")]
    centre_ahead: Annotated[float, Feature("How far ahead the board's centre is")]
    centre_left: Annotated[float, Feature("How far to the left the board's centre is")]
    edge_gap: Annotated[float, Feature("From its base to the nearest edge")]
    room_ahead: Annotated[float, Feature("To the edge straight ahead")]
    room_left: Annotated[float, Feature("To the edge on its left")]
    room_right: Annotated[float, Feature("To the edge on its right")]


class Contact(Condition):
    present: Annotated[float, Feature("1 if a ship fills this slot")]
    ahead: Annotated[float, Feature("How far ahead it is")]
    left: Annotated[float, Feature("How far to the left it is")]
    distance: Annotated[float, Feature("From centre to centre")]
    heading_ahead: Annotated[float, Feature("Cosine of its heading, against the observer's")]
    heading_left: Annotated[float, Feature("Sine of the same")]
    facing: Annotated[float, Feature("1 if it points at the observer, -1 if directly away")]
    moves_later: Annotated[float, Feature("1 if it moves after the observer")]
    guarded: Annotated[float, Feature("1 if it has a token to spend in defence")]
    locked: Annotated[float, Feature("1 if the observer has a Target Lock on it")]


class Rock:
    ahead: Annotated[float, Feature("How far ahead it is")]
    left: Annotated[float, Feature("How far to the left it is")]
    radius: Annotated[float, Feature("Radius / 30 mm; 0 for an empty slot")]


class Observation:
    game: Clock
    own: Own
    enemy: Annotated[Array[Contact], ENEMY_SLOTS]
    friend: Annotated[Array[Contact], FRIEND_SLOTS]
    asteroid: Annotated[Array[Rock], ASTEROID_SLOTS]
    dial: Forecast


class Piece(Tokens):
    in_play: Annotated[float, Feature("1 if in play")]
    escaped: Annotated[float, Feature("1 if it has escaped")]
    gone: Annotated[float, Feature("1 if destroyed, lost or fled")]
    hijacker: Annotated[float, Feature("1 for a hijacker")]
    skill: Annotated[float, Feature("Skill / 4")]
    x: Annotated[float, Feature("East of the board's centre")]
    y: Annotated[float, Feature("North of the board's centre")]
    east: Annotated[float, Feature("Eastward part of its heading")]
    north: Annotated[float, Feature("Northward part of its heading")]
    lost_action: Annotated[float, Feature("1 after a bump or an asteroid in this round")]
    repel_stations: Annotated[float, Feature("Battle Stations tokens kept for boarders")]
    lock: Annotated[float, Feature("(1 + the ship that it has locked) / 18, or 0")]
    dial_bearing: Annotated[float, Feature("(1 + the bearing on its unflown dial) / 7, or 0")]
    dial_speed: Annotated[float, Feature("The speed on its unflown dial / 6, or 0")]


class Obstacle:
    x: Annotated[float, Feature("East of the board's centre")]
    y: Annotated[float, Feature("North of the board's centre")]
    radius: Annotated[float, Feature("Radius / 30 mm; 0 for an empty slot")]


class State:
    game: Clock
    skill: Annotated[float, Feature("The skill whose turn it is / 4")]
    ship: Annotated[Array[Piece], MAX_SHIPS]
    asteroid: Annotated[Array[Obstacle], MAX_ASTEROIDS]
