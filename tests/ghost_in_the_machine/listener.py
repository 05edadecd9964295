"""Someone who follows a game by its events alone, and never sees the table."""

from types import SimpleNamespace

from hullbreach.envs.ghost_in_the_machine.events import Kind
from hullbreach.envs.ghost_in_the_machine.rules.combat import is_about_reroll
from hullbreach.envs.ghost_in_the_machine.state import Action, Status

TOKENS = {
    Action.EVADE: "evade",
    Action.SCAN: "scan",
    Action.BATTLE_STATIONS: "battle_stations",
    Action.REPEL_STATIONS: "repel_stations",
}
STATUSES = {
    Kind.DEPLOYED: Status.IN_PLAY,
    Kind.ARRIVAL: Status.IN_PLAY,
    Kind.ESCAPED: Status.ESCAPED,
    Kind.FLED: Status.FLED,
    Kind.DESTROYED: Status.DESTROYED,
    Kind.DESERTED: Status.DESTROYED,
    Kind.LOST: Status.LOST,
}
# The fields of the actor that an event's values a, b, c and d give.
NEW_VALUES = {
    Kind.DEPLOYED: "x y",
    Kind.INFECTED: "disabled shields",
    Kind.ARRIVAL: "_ x y",
    Kind.MOVE: "_ _ x y",
    Kind.POWER: "auxiliary_power",
    Kind.DAMAGE: "_ _ shields hull",
    Kind.PURGE: "_ disabled",
    Kind.SHIELDS_RESTORED: "shields",
    Kind.SHIELD_REPAIRED: "shields",
    Kind.REPEL: "_ boarders",
    Kind.RETREAT: "may_retreat",
    Kind.XP: "xp",
}
ONE_DIE = (Kind.CHART_ROLL, Kind.HELM, Kind.ASTEROID, Kind.WEAPONS, Kind.DAMAGE_CARD)
FROM_ZERO = "status x y disabled boarders auxiliary_power lost_action may_retreat xp"


class Listener:
    def __init__(self, scenario):
        zeros = dict.fromkeys([*FROM_ZERO.split(), *TOKENS.values()], 0)
        self.ships = [
            SimpleNamespace(hull=card.hull, shields=card.shields, lock=-1, **zeros)
            for card in scenario.cards[: scenario.ships]
        ]
        self.strict_retreat = scenario.fleet_retreat and scenario.judged_on_leaving
        self.face_down = [0] * 6
        self.time_tokens = [[0] * 21 for _ in range(6)]
        self.dice = 0
        self.attacks_without_result = 0

    def hear(self, event):
        self._count_dice(event)
        ship = self.ships[event.actor]
        if event.kind == Kind.ESCAPED and self.strict_retreat:
            flying = [each for each in self.ships if each.status == Status.IN_PLAY]
            assert not any(each.disabled or each.boarders for each in flying)
        ship.status = STATUSES.get(event.kind, ship.status)
        if event.kind == Kind.DAMAGE:
            assert (ship.shields - event.a, ship.hull - event.b) == (event.c, event.d)
        for name, value in zip(NEW_VALUES.get(event.kind, "").split(), event[3:], strict=False):
            if name != "_":
                setattr(ship, name, value)
        match event.kind:
            case Kind.BUMP | Kind.ASTEROID:
                ship.lost_action = True
            case Kind.ACTION if event.a in TOKENS:
                vars(ship)[TOKENS[event.a]] += event.b
            case Kind.ACTION if event.a == Action.TARGET_LOCK:
                ship.lock = event.target
            case Kind.SPEND_IN_ATTACK | Kind.SPEND_IN_DEFENCE | Kind.SPEND_ON_REPAIR:
                vars(ship)[TOKENS[event.a]] -= 1
            case Kind.TOKEN_GIVEN:
                vars(ship)[TOKENS[event.a]] -= 1
                vars(self.ships[event.target])[TOKENS[event.a]] += 1
            case Kind.CARD_DISABLED | Kind.CARD_DISCARDED:
                self.face_down[event.actor] += 2**event.a
            case Kind.CARD_ENABLED:
                self.face_down[event.actor] -= 2**event.a
            case Kind.CARD_TIMED | Kind.TIME_PASSES:
                self.time_tokens[event.actor][event.a] = event.b
            case Kind.SPEND_LOCK | Kind.LOCK_LOST | Kind.LOCK_LAUNCHES:
                ship.lock = -1
            case Kind.BOARDING:
                self.ships[event.target].boarders = event.a
            case Kind.ATTACK:
                self.attacks_without_result += 1
            case Kind.HIT | Kind.MISS:
                self.attacks_without_result -= 1
            case Kind.CLEAN_UP:
                for each in self.ships:
                    vars(each).update(dict.fromkeys([*TOKENS.values(), "lost_action"], 0))

    def _count_dice(self, event):
        if event.kind in ONE_DIE:
            self.dice += 1
        elif event.kind in (Kind.ATTACK_ROLL, Kind.DEFENCE_ROLL):
            self.dice += sum(event[3:])
        elif event.kind == Kind.REROLL:
            self.dice += event.a

    def check(self, game):
        assert self.dice == game.dice.drawn
        assert self.attacks_without_result == is_about_reroll(game.question.upgrade)
        assert self.face_down == game.outfits["face_down"].tolist()
        assert self.time_tokens == game.outfits["time_tokens"].tolist()
        for heard, ship in zip(self.ships, game.ships, strict=False):
            names = vars(heard) if ship.status == Status.IN_PLAY else ("status", "hull", "xp")
            assert {n: vars(heard)[n] for n in names} == {n: int(ship[n]) for n in names}
