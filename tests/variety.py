"""Valid settings drawn at random, as far from the default as their bounds allow."""

from contextlib import suppress
from functools import cache
from importlib import import_module

from hullbreach.envs import UsageError
from hullbreach.envs.scenarios.files import load_config, scenario_files


def draw_value(schema, rng):
    """None for text, which only a mission's own `variety` can make up."""
    if "enum" in schema:
        return rng.choice(schema["enum"])
    if schema.get("type") == "boolean":
        return rng.random() < 0.7
    if "maximum" in schema:
        low, high = schema["minimum"], schema["maximum"]
        between = rng.randint(low, high) if schema["type"] == "integer" else rng.uniform(low, high)
        return rng.choice([low, high, between, between])
    if schema.get("type") == "array":
        length = rng.randint(0, schema.get("maxItems", 2))
        items = [draw_value(schema["items"], rng) for _ in range(length)]
        return None if None in items or not items else items
    return None


@cache
def schema_of(section):
    return section.model_json_schema()["properties"]


def leaves(section, prefix=""):
    for name, value in section:
        if isinstance(value, dict):
            for key, row in value.items():
                yield from leaves(row, f"{prefix}{name}.{key}.")
        elif hasattr(value, "model_dump"):
            yield from leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, schema_of(type(section))[name]


def random_config(mission, rng):
    """It keeps each change that the settings' own checks let through."""
    config = load_config(mission, rng.choice(list(scenario_files(mission))), {})
    share = rng.choice([0.1, 0.4, 1.0])
    changes = [
        {key: value}
        for key, schema in leaves(config.settings)
        if rng.random() < share and (value := draw_value(schema, rng)) is not None
    ]
    changes += import_module(f"tests.{mission.name}.variety").changes(config.values, rng)
    for change in rng.sample(changes, len(changes)):
        with suppress(UsageError):
            config = config.changed(change)
    return config
