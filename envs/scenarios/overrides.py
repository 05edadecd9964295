"""Changes to settings, as they are typed after `--set` or given as keywords."""

import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

from ..kit.errors import UsageError, plain_name
from ..kit.settings import flatten
from .toml import check_size


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Read KEY=VALUE texts. A value is TOML, or else a bare word."""
    values: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise UsageError(f"expected KEY=VALUE, not {assignment!r}")
        if plain_name(key) in map(plain_name, values):
            raise UsageError(f"{key!r} is given twice")
        try:
            check_size(text)
        except UsageError as error:
            raise UsageError(f"{key}: {error}") from None
        values[key] = _parse_value(text)
    return values


def _parse_value(text: str) -> Any:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        (value,) = tomllib.loads(f"value = {text}").values()
    except (ValueError, RecursionError):
        return text
    return value


def combined(table: Mapping[str, Any] | None, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The changes in `settings=` and those in further keywords, which go over them."""
    later = flatten(keywords)
    # `rule = false` is short for `rule.enabled = false`, so either spelling goes over the other.
    rules = {key.removesuffix(".enabled") for key in later}
    earlier = flatten(as_table("settings", table))
    return {k: v for k, v in earlier.items() if k.removesuffix(".enabled") not in rules} | later


def as_table(name: str, table: object) -> Mapping[str, Any]:
    if not isinstance(table, Mapping | None):
        raise UsageError(f"{name} must be a dict, not {table!r}")
    return table or {}
