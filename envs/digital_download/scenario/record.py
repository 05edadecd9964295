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
    ram, cache, moves, exes = (
        settings.ram,
        settings.data_cache,
        settings.schema_moves,
        settings.exes,
    )
    scenario.base_ram, scenario.avatar_ram, scenario.node_ram = ram.base, ram.avatar, ram.node
    scenario.noise_cost, scenario.noise_damage = settings.noise.cost, settings.noise.damage
    scenario.data_cache, scenario.carrier_waits = cache.enabled, cache.carrier_waits
    scenario.pick_up_cost, scenario.escape_cost = cache.pick_up_cost, cache.escape_cost
    scenario.interrupts, scenario.interrupt_ram = settings.interrupt.enabled, settings.interrupt.ram
    scenario.schema_moves = moves.enabled
    scenario.slide_ram, scenario.rotate_ram = moves.slide_ram, moves.rotate_ram
    for exe in Exe:
        scenario.exe_costs[exe] = getattr(exes, EXES[exe]).cost
    scenario.shove_range, scenario.shove_from = exes.shove.range, exes.shove.succeeds_from
    scenario.blink_distance, scenario.repair_stability = exes.blink.distance, exes.repair.stability


def _build_programs(scenario: Scenario, settings: Settings) -> None:
    owners, number = np.asarray(scenario.program_of), 0
    owners[:] = NOBODY
    for side, (_, names) in enumerate(settings.collectives):
        scenario.first_agent[side], scenario.agent_count[side] = number, len(names)
        model = side * MAX_MODELS
        for slot, name in enumerate(names):
            program, row = scenario.programs[number], settings.programs[name]
            program.side, program.slot = side, slot
            program.models = ((1 << row.models) - 1) << model
            program.may_carry = (
                row.type != "subroutine" or not settings.subroutines_inferior.enabled
            )
            write_text(program.name, name)
            _print_card(program, row)
            scenario.avatars |= program.models * (row.type == "avatar")
            scenario.functions |= program.models * (row.type == "function")
            owners[model : model + row.models] = number
            number, model = number + 1, model + row.models


def _print_card(program: Program, row: ProgramRow) -> None:
    program.kind, program.cs, program.oc = ProgramType[row.type.upper()], row.cs, row.oc
    program.stability, program.armour = row.stability, row.armour
    program.reach, program.dice = row.range, row.dice
    program.exes = sum(1 << EXES.index(name) for name in row.exes)


def _fill_odds(odds: Records) -> None:
    hit, stability = (DIE + 1 - HIT_FROM) / DIE, np.arange(1, MAX_STABILITY + 1)
    for dice, armour in np.ndindex(odds.shape):
        hits = np.arange(dice + 1)
        chances = np.array([comb(dice, n) for n in hits]) * hit**hits * (1 - hit) ** (dice - hits)
        share = np.clip((hits - armour)[:, None] / stability, 0, 1)
        odds["harm"][dice, armour, 1:] = (chances[:, None] * share).sum(axis=0)
        odds["deletes"][dice, armour, 1:] = (chances[:, None] * (share == 1)).sum(axis=0)
