"""Salvage: two crews strip a derelict, and each knows only the holds that it has scanned."""

from pydantic import Field

from hullbreach.envs import kit, register
from hullbreach.envs.kit import turn_based

from . import observer, picture, rules, script, words


class Settings(kit.Section):
    turns: int = Field(8, ge=1, le=20, description="Of each crew")
    strongest_lock: int = Field(5, ge=1, le=6, description="Each lock starts at 1 up to this")


def build(settings: Settings) -> kit.Records:
    return kit.new_record(
        rules.Scenario, turns=settings.turns, strongest_lock=settings.strongest_lock
    )


def seating(settings: Settings) -> kit.Seating:
    return turn_based.seating_of(rules.SIDES, 1, 1)


MISSION = kit.Mission(
    name="salvage",
    title="Salvage",
    summary="Two crews cut their way into the holds of a derelict",
    sides=rules.SIDES,
    actions=rules.ACTIONS,
    game=rules.Game,
    rules=kit.Rules(
        start=rules.start,
        choose=turn_based.choose,
        advance=rules.advance,
        seat=turn_based.seat,
        legal=rules.legal,
        score=rules.score,
        resample_hidden=rules.resample_hidden,
    ),
    observers={"entities": kit.Observer(observer.Observation, observer.observe, observer.TARGETS)},
    settings=Settings,
    build=build,
    seating=seating,
    narrate=words.narrate,
    describe=words.describe,
    reminder=words.reminder,
    draw=picture.draw,
)
register(MISSION, script=script.pick)
