"""A sweep file as people write it."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, PrivateAttr

from ...envs.kit.errors import UsageError, check_format, plain_name
from ...envs.kit.settings import OneOrMore, Section, check, flatten, unquoted
from ...envs.scenarios.toml import parse_toml
from ...evaluation.match import MAX_GAMES

SWEEP_FORMAT = 1
_SINGULARS = {
    "mission": "missions",
    "scenario": "scenarios",
    "side": "sides",
    "opponent": "opponents",
    "preset": "presets",
    "trainer": "trainers",
    "seed": "seeds",
    "observation": "observations",
    "agent": "agents",
}
_OF_TRAINING = ("steps", "minutes", "seeds", "trainers", "presets", "observations", "hp")

Words = Annotated[list[str], OneOrMore, Field(min_length=1)]
Seed = Annotated[int, Field(ge=0)]


class Variant(Section):
    settings: Any = Field({})
    hp: Any = Field({})


class Evaluate(Section):
    games: int = Field(1000, ge=2, le=MAX_GAMES)
    seed: Seed = 0
    scenarios: Annotated[list[str], OneOrMore] = Field([])
    opponent: str | None = None
    baselines: Annotated[list[str], OneOrMore] | None = None


class SweepFile(Section):
    """docs/sweeps.md describes each key."""

    description: str = ""
    protocol: str | None = None
    missions: Words
    scenarios: Words = Field(["default"])
    sides: Words | None = None
    opponents: Words | None = None
    presets: Words = Field(["default"])
    trainers: Words | None = None
    observations: Words | None = None
    agents: Words | None = None
    seeds: Annotated[list[Seed], OneOrMore, Field(min_length=1)] = Field([0])
    steps: int | None = Field(None, ge=1)
    minutes: float | None = Field(None, gt=0)
    settings: Any = Field({})
    hp: Any = Field({})
    variants: Any = Field({})  # to `Variant`, by labels that keep their spelling
    evaluate: Evaluate
    _typed: dict[str, str] = PrivateAttr({})

    def as_typed(self, hp: Mapping[str, Any]) -> dict[str, Any]:
        """A user's own trainer may tell `LR` from `lr`."""
        return {self._typed[key]: value for key, value in hp.items()}


def parse_sweep(text: str) -> SweepFile:
    values = _plain_keys(parse_toml(text), _SINGULARS)
    check_format(unquoted(values.pop("format", SWEEP_FORMAT)), SWEEP_FORMAT)
    tests = _plain_keys(
        _table("evaluate", values), {"scenario": "scenarios", "baseline": "baselines"}
    )
    variants = {}
    named = _table("variants", values)
    typed = _spellings(values)
    for label in named:
        try:
            changes = _plain_keys(_table(label, named), {})
            typed = _spellings(changes) | typed
            variants[label] = check(Variant, changes | _flat_tables(changes), "key")
        except UsageError as error:
            raise UsageError(f"variant {label!r}: {error}") from None
    tidied = values | _flat_tables(values) | {"evaluate": tests, "variants": variants}
    sweep = check(SweepFile, tidied, "key")
    sweep._typed = typed
    if sweep.agents:
        _check_trains_nothing(sweep, given=values)
    elif (sweep.steps is None) == (sweep.minutes is None):
        raise UsageError(
            "give steps or minutes, as the budget of each cell, and not both. "
            "To train nothing, give agents"
        )
    return sweep


def _check_trains_nothing(sweep: SweepFile, given: Mapping[str, Any]) -> None:
    has_hp = any(variant.hp for variant in sweep.variants.values())
    for key in _OF_TRAINING:
        if key in given or (key == "hp" and has_hp):
            advice = " evaluate.seed picks the games." if key == "seeds" else ""
            raise UsageError(f"a sweep of agents trains nothing, so it takes no {key}.{advice}")
    for key, instead in (
        ("baselines", "agents"),
        ("scenarios", "scenarios"),
        ("opponent", "opponents"),
    ):
        if getattr(sweep.evaluate, key):
            raise UsageError(f"in a sweep of agents, give {instead} and not evaluate.{key}")


def _plain_keys(table: Mapping[str, Any], synonyms: Mapping[str, str]) -> dict[str, Any]:
    values = {}
    for key, value in table.items():
        if (name := synonyms.get(plain_name(key), plain_name(key))) in values:
            raise UsageError(f"{name!r} is given twice")
        values[name] = value
    return values


def _table(key: str, values: Mapping[str, Any]) -> dict[str, Any]:
    table = values.get(key, {})
    if not isinstance(table, dict):
        raise UsageError(f"{key}: should be a table, not {table!r}")
    return table


def _spellings(values: Mapping[str, Any]) -> dict[str, str]:
    return {plain_name(key): key for key in flatten(_table("hp", values), str.strip)}


def _flat_tables(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: flatten(_table(key, values)) for key in ("settings", "hp")}
