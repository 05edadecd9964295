"""Settings as people write them: merged, then checked with pydantic."""

import copy
import re
import reprlib
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, TypeVar, get_args, get_origin

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from .errors import UsageError, plain_name, unknown
from .identity import implied_by

MAX_DEPTH = 8
_WHOLE = re.compile(r"[+-]?[0-9]{1,20}(_[0-9]{3}){0,6}")
_DECIMAL = re.compile(r"[+-]?([0-9]{1,20}(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?")
_WRONG_TYPES = ("int_type", "float_type", "bool_type", "literal_error")


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _imply_later_fields(cls, values: Any) -> Any:
        """A later field with no default of its own has the value that older files imply."""
        if not isinstance(values, dict):
            return values
        implied = {
            name: note.value
            for name, field in cls.model_fields.items()
            if field.is_required() and (note := implied_by(field))
        }
        return implied | values


S = TypeVar("S", bound=Section)
AnyCase = BeforeValidator(lambda value: plain_name(value) if isinstance(value, str) else value)
OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Name = Annotated[str, AnyCase]


def _leaves(
    table: Mapping[Any, Any], path: tuple[str, ...], spell: Callable[[str], str]
) -> Iterator[tuple[Any, Any]]:
    for key, value in table.items():
        place = (*path, *(spell(part) for part in str(key).split(".")))
        if len(place) > MAX_DEPTH:
            raise UsageError(f"{'.'.join(place[:MAX_DEPTH])} nests more than {MAX_DEPTH} deep")
        if isinstance(value, Mapping):
            yield from _leaves(value, place, spell)
        elif isinstance(value, list | tuple):
            yield place, [item.item() if isinstance(item, np.generic) else item for item in value]
        else:
            yield place, value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def flatten(table: Mapping[str, Any], spell: Callable[[str], str] = plain_name) -> dict[str, Any]:
    """The same values under dotted keys."""
    flat: dict[str, Any] = {}
    for place, value in _leaves(table, (), spell):
        key = ".".join(place)
        if key in flat:
            raise UsageError(f"{key!r} is given twice")
        flat[key] = value
    return flat


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Lay changes over a table. `rule = false` is short for `rule.enabled = false`."""
    flat = flatten(base)
    changed = flatten(changes)
    for key, value in changed.items():
        switch = f"{key}.enabled"
        is_short = switch in flat and isinstance(unquoted(value), bool)
        if is_short and switch in changed:
            raise UsageError(f"{switch!r} is given twice, once as {key!r}")
        flat[switch if is_short else key] = value
    merged: dict[str, Any] = {}
    for key, value in flat.items():
        *parents, last = key.split(".")
        table = merged
        for parent in parents:
            table = table.setdefault(parent, {})
            if not isinstance(table, dict):
                raise UsageError(f"{key}: {parent!r} is a single value, not a table")
        if last in table:
            parts = ", ".join(f"{key}.{part}" for part in table[last])
            raise UsageError(f"{key} is a table, not a single value. Set one of: {parts}")
        table[last] = value
    return merged


def describe(model: type[Section], prefix: str = "") -> dict[str, str]:
    """Each dotted key with its meaning. NAME stands for a key that the user chooses."""
    meanings: dict[str, str] = {}
    for name, field in model.model_fields.items():
        kind = field.annotation
        if get_origin(kind) is dict:
            meanings |= describe(get_args(kind)[1], f"{prefix}{name}.NAME.")
        elif get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, Section):
            meanings |= describe(kind, f"{prefix}{name}.")
        else:
            meanings[prefix + name] = field.description or ""
    return meanings


def unknown_key(model: type[Section], key: str, kind: str = "setting") -> UsageError:
    chosen_name = key.split(".")[1] if key.count(".") > 1 else "NAME"
    return unknown(kind, key, (known.replace("NAME", chosen_name) for known in describe(model)))


def unquoted(value: Any) -> Any:
    """The number or switch that a value plainly means, as "3" and 3.0 mean 3."""
    text = value.strip().lower() if isinstance(value, str) else ""
    if text in ("true", "false"):
        return text == "true"
    if _WHOLE.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text):
        value = float(text)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _unquote_at(values: Any, place: tuple[int | str, ...]) -> None:
    """pydantic's place may go on past the value, with the member of a union or of `OneOrMore`."""
    for part in place:
        if not (part in values if isinstance(values, dict) else part in range(len(values))):
            return
        if not isinstance(values[part], dict | list):
            values[part] = unquoted(values[part])
            return
        values = values[part]


def _validate(model: type[S], values: Mapping[str, Any]) -> S:
    """Only values that the model refuses are unquoted, so a name made of digits stays text."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        mended = copy.deepcopy(dict(values))
        for fault in error.errors():
            if fault["type"] in _WRONG_TYPES:
                _unquote_at(mended, fault["loc"])
    return model.model_validate(mended)


def check(model: type[S], values: Mapping[str, Any], kind: str = "setting") -> S:
    try:
        return _validate(model, values)
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and the misspelling is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    key = ".".join(str(part) for part in fault["loc"])
    if fault["type"] == "extra_forbidden":
        raise unknown_key(model, next(iter(flatten({key: fault["input"]})), key), kind)
    if fault["type"] == "missing":
        raise UsageError(f"{key} is missing")
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
    elif fault["type"] in ("too_short", "too_long"):  # the message has the length
        cause = fault["msg"].replace(" after validation", "").partition(" ")[2]
    elif fault["type"] == "model_type":
        cause = f"should be a table, not {reprlib.repr(fault['input'])}"
    else:
        cause = f"{fault['msg'].removeprefix('Input ')}, not {reprlib.repr(fault['input'])}"
    raise UsageError(f"{key}: {cause}" if key else cause)
