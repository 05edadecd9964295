"""The budgets that a run has had. One that was extended is not one that was long from the start."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from ...storage.runs import Manifest, budget_spent

_BUDGET_FLAG = re.compile(r" --(steps|minutes)[= ](\d[\d_]*(?:\.\d*)?)(?= |$)")


class Budget(NamedTuple):
    flag: str  # "steps" or "minutes"
    amount: float

    @classmethod
    def of(cls, steps: int | None, minutes: float | None) -> "Budget":
        return cls("steps", steps) if steps else cls("minutes", minutes or 0)


def budgets_of(manifest: Manifest) -> list[Budget] | None:
    """In order. None if it lacks some of its `launches`, and its commands do not tell."""
    last = Budget.of(manifest.steps, manifest.minutes)
    if len(manifest.commands) <= 1:
        return [last]
    if len(manifest.launches) == len(manifest.commands):
        budgets = [Budget.of(launch.steps, launch.minutes) for launch in manifest.launches]
    elif all(line.startswith("hullbreach sweep ") for line in manifest.commands):
        budgets = [last]
    elif _typed_with_a_budget(manifest.commands):
        flags = [flag for line in manifest.commands for flag in _BUDGET_FLAG.findall(line)]
        budgets = [Budget(flag, _number(amount)) for flag, amount in flags]
    else:
        return None
    return [budget for budget, _ in groupby(budgets)]


def _typed_with_a_budget(commands: list[str]) -> bool:
    typed = all(line.startswith("hullbreach ") for line in commands)
    return typed and _BUDGET_FLAG.search(commands[0]) is not None


def _number(text: str) -> float:
    return float(text) if "." in text else int(text)


def was_interrupted(manifest: Manifest) -> bool:
    """Whether it was resumed in the middle of a budget, which starts new games."""
    if len(manifest.launches) != len(manifest.commands):
        return len(manifest.commands) > len(budgets_of(manifest) or [])
    return any(
        budget_spent(before, after.at_steps, after.at_seconds) < 1
        for before, after in pairwise(manifest.launches)
    )
