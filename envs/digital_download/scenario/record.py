"""From settings to the scenario's record."""

from math import comb

import numpy as np

from ...kit.events import NOBODY
from ...kit.mission import Seating
from ...kit.names import write_text
from ...kit.records import Records, new_records, record_at
from ...kit.turn_based import seating_of
from ..rules.attacks import DIE, HIT_FROM
from ..state import MAX_MODELS, MAX_STABILITY, Exe, Program, ProgramType, Scenario
from .settings import EXES, ProgramRow, Settings

SIDES = ("red", "blue")


def seating(settings: Settings) -> Seating:
    return seating_of(SIDES, len(settings.collectives.red), len(settings.collectives.blue))


def build(settings: Settings) -> Records:
    records = new_records(Scenario, 1)
    scenario: Scenario = record_at(records)
    scenario.starter = NOBODY if settings.starter == "roll" else SIDES.index(settings.starter)
    scenario.recalibrations = settings.recalibrations
    settings.layout.fill(scenario.server)
    scenario.given_layout = settings.layout.given
    scenario.resistor_pairs = settings.server.resistor_pairs
    for line, points in settings.victory_points:
        setattr(scenario.points, line, points)
    _build_rules(scenario, settings)
    _build_programs(scenario, settings)
    _fill_odds(records["odds"][0])
    return records


def _build_rules(scenario: Scenario, settings: Settings) -> None:
    scenario.base_ram = settings.ram.base
    scenario.avatar_ram = settings.ram.avatar
    scenario.node_ram = settings.ram.node
    scenario.noise_cost = settings.noise.cost
    scenario.noise_damage = settings.noise.damage
    scenario.data_cache = settings.data_cache.enabled
    scenario.carrier_waits = settings.data_cache.carrier_waits
    scenario.pick_up_cost = settings.data_cache.pick_up_cost
    scenario.escape_cost = settings.data_cache.escape_cost
    scenario.interrupts = settings.interrupt.enabled
    scenario.interrupt_ram = settings.interrupt.ram
    scenario.schema_moves = settings.schema_moves.enabled
    scenario.slide_ram = settings.schema_moves.slide_ram
    scenario.rotate_ram = settings.schema_moves.rotate_ram
    for exe in Exe:
        scenario.exe_costs[exe] = getattr(settings.exes, EXES[exe]).cost
    scenario.shove_range = settings.exes.shove.range
    scenario.shove_from = settings.exes.shove.succeeds_from
    scenario.blink_distance = settings.exes.blink.distance
    scenario.repair_stability = settings.exes.repair.stability


def _build_programs(scenario: Scenario, settings: Settings) -> None:
    owners = np.asarray(scenario.program_of)
    owners[:] = NOBODY
    subroutines_carry = not settings.subroutines_inferior.enabled
    number = 0
    for side, (_, names) in enumerate(settings.collectives):
        scenario.first_agent[side] = number
        scenario.agent_count[side] = len(names)
        model = side * MAX_MODELS
        for slot, name in enumerate(names):
            row = settings.programs[name]
            program = scenario.programs[number]
            program.side = side
            program.slot = slot
            program.models = ((1 << row.models) - 1) << model
            program.may_carry = row.type != "subroutine" or subroutines_carry
            write_text(program.name, name)
            _print_card(program, row)
            if row.type == "avatar":
                scenario.avatars |= program.models
            if row.type == "function":
                scenario.functions |= program.models
            owners[model : model + row.models] = number
            number += 1
            model += row.models


def _print_card(program: Program, row: ProgramRow) -> None:
    program.kind = ProgramType[row.type.upper()]
    program.cs = row.cs
    program.oc = row.oc
    program.stability = row.stability
    program.armour = row.armour
    program.reach = row.range
    program.dice = row.dice
    program.exes = sum(1 << EXES.index(name) for name in row.exes)


def _fill_odds(odds: Records) -> None:
    hit = (DIE + 1 - HIT_FROM) / DIE
    stability = np.arange(1, MAX_STABILITY + 1)
    for dice, armour in np.ndindex(odds.shape):
        hits = np.arange(dice + 1)
        chances = np.array([comb(dice, n) for n in hits]) * hit**hits * (1 - hit) ** (dice - hits)
        share = np.clip((hits - armour)[:, None] / stability, 0, 1)
        odds["harm"][dice, armour, 1:] = (chances[:, None] * share).sum(axis=0)
        odds["deletes"][dice, armour, 1:] = (chances[:, None] * (share == 1)).sum(axis=0)
