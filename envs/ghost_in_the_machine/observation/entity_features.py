"""The features of the `entities` observer: what lies on the table, and what is printed there."""

from typing import Annotated

from ...kit.records import Array, Feature
from ..actions import ENEMY_SLOTS, FRIEND_SLOTS
from ..state import MAX_ASTEROIDS


class Turn:
    dial: Annotated[float, Feature("1 when maneuvers are chosen")]
    action: Annotated[float, Feature("1 when actions are chosen")]
    combat: Annotated[float, Feature("1 when targets are chosen")]
    skill: Annotated[float, Feature("The skill whose turn it is / 4, or -1 if it is nobody's")]
    round_number: Annotated[float, Feature("The round / 10")]
    rounds_left: Annotated[float, Feature("Rounds after this one / 10")]
    hijacker: Annotated[float, Feature("1 if the observer is a hijacker")]


class RulesInForce:
    hijacker_agents: Annotated[float, Feature("1 if agents fly the hijackers")]
    pursuit: Annotated[float, Feature("1 if hijackers must keep away from the edge")]
    players_fire: Annotated[float, Feature("1 if the players may attack")]
    fleet_retreat: Annotated[float, Feature("1 if every card must be clear before any ship leaves")]
    judged_on_leaving: Annotated[float, Feature("1 if cards are judged as a ship leaves")]
    science_officer: Annotated[float, Feature("1 if the house crew doubles a player's Scan")]
    engineer: Annotated[float, Feature("1 if the house crew lets players act with Auxiliary Power")]
    helm_fails: Annotated[float, Feature("1 if a die sets an infected ship's speed")]
    fails_up_to: Annotated[float, Feature("Faces that cancel an infected ship's attack / 6")]
    halved_up_to: Annotated[float, Feature("Faces that cancel or halve it / 6")]
    purging: Annotated[float, Feature("1 if Scan tokens purge")]
    restores_shields: Annotated[float, Feature("1 if the last purge restores the shields")]
    spare_unshielded: Annotated[float, Feature("1 if hijackers spare a ship with no shields")]
    boarding_range: Annotated[float, Feature("The range of a boarding / 3, or 0")]
    boarding_tokens: Annotated[float, Feature("Tokens that a boarding places / 3")]
    board_despite_power: Annotated[float, Feature("1 if Auxiliary Power does not prevent one")]
    repelling: Annotated[float, Feature("1 if Battle Stations tokens repel boarders")]
    success_xp: Annotated[float, Feature("XP for success / 25")]
    bonus_xp: Annotated[float, Feature("XP for destroying every hijacker / 25")]
    destroyed_xp: Annotated[float, Feature("XP that a destroyed player loses / 25")]


class ShipFacts:
    number: Annotated[float, Feature("(1 + its index) / 18, or 0 for an empty slot")]
    in_play: Annotated[float, Feature("1 if it is on the board")]
    escaped: Annotated[float, Feature("1 if it has escaped")]
    destroyed: Annotated[float, Feature("1 if it is destroyed")]

    arrives_in: Annotated[float, Feature("(1 + the rounds until it is due) / 10, if still to come")]
    arrives_at: Annotated[float, Feature("The bearing of a ship to come / 6, or 0 if it is rolled")]
    formation: Annotated[float, Feature("(1 + the formation of a ship to come) / 12")]

    x: Annotated[float, Feature("East of the board's centre")]
    y: Annotated[float, Feature("North of the board's centre")]
    east: Annotated[float, Feature("Eastward part of its heading")]
    north: Annotated[float, Feature("Northward part of its heading")]

    hull: Annotated[float, Feature("Hull left / 5")]
    shields: Annotated[float, Feature("Active shields / 3")]
    disabled: Annotated[float, Feature("Disabled Tokens / 6")]
    boarders: Annotated[float, Feature("Critical Hit Tokens, squeezed")]
    auxiliary_power: Annotated[float, Feature("Auxiliary Power tokens, squeezed")]
    evade: Annotated[float, Feature("Evade tokens, squeezed")]
    scan: Annotated[float, Feature("Scan tokens, squeezed")]
    battle_stations: Annotated[float, Feature("Battle Stations tokens for combat, squeezed")]
    repel_stations: Annotated[float, Feature("Battle Stations tokens kept for boarders, squeezed")]
    lock: Annotated[float, Feature("The `number` of the ship that it has locked, or 0")]
    lost_action: Annotated[float, Feature("1 after a bump or an asteroid in this round")]
    retreat: Annotated[float, Feature("1 if it may retreat, 0.5 if only its own card is clear")]

    skill: Annotated[float, Feature("Skill / 4")]
    attack: Annotated[float, Feature("Attack dice / 4")]
    agility: Annotated[float, Feature("Defence dice / 2")]
    full_shields: Annotated[float, Feature("Shields when they are full / 3")]
    arc: Annotated[float, Feature("Firing arc / 180 degrees")]
    straights: Annotated[float, Feature("That row of its dial, as a fraction in base 4")]
    banks: Annotated[float, Feature("The same for its banks")]
    turns: Annotated[float, Feature("The same for its turns")]
    come_abouts: Annotated[float, Feature("The same for its come-abouts")]
    reverses: Annotated[float, Feature("The same for its reverses")]


class OwnFacts(ShipFacts):
    centre_ahead: Annotated[float, Feature("How far ahead the board's centre is")]
    centre_left: Annotated[float, Feature("How far to the left the board's centre is")]
    edge_gap: Annotated[float, Feature("From its base to the nearest edge")]
    room_ahead: Annotated[float, Feature("To the edge straight ahead")]
    room_left: Annotated[float, Feature("To the edge on its left")]
    room_right: Annotated[float, Feature("To the edge on its right")]


class OtherFacts(ShipFacts):
    friendly: Annotated[float, Feature("1 if it is on the observer's side")]
    ahead: Annotated[float, Feature("How far ahead of the observer it is")]
    left: Annotated[float, Feature("How far to the left it is")]
    distance: Annotated[float, Feature("From centre to centre")]
    heading_ahead: Annotated[float, Feature("Cosine of its heading, against the observer's")]
    heading_left: Annotated[float, Feature("Sine of the same")]
    facing: Annotated[float, Feature("1 if it points at the observer, -1 if directly away")]
    moves_later: Annotated[float, Feature("1 if it moves after the observer")]
    locked: Annotated[float, Feature("1 if the observer has a Target Lock on it")]


class AsteroidFacts:
    radius: Annotated[float, Feature("Radius / 30 mm; 0 for an empty slot")]
    x: Annotated[float, Feature("East of the board's centre")]
    y: Annotated[float, Feature("North of the board's centre")]
    ahead: Annotated[float, Feature("How far ahead of the observer it is")]
    left: Annotated[float, Feature("How far to the left it is")]


class Entities:
    game: Turn
    rules: RulesInForce
    own: OwnFacts
    enemy: Annotated[Array[OtherFacts], ENEMY_SLOTS]
    friend: Annotated[Array[OtherFacts], FRIEND_SLOTS]
    asteroid: Annotated[Array[AsteroidFacts], MAX_ASTEROIDS]
