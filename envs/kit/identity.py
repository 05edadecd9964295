"""What makes two sets of settings the same, in hashes, sweep keys and `--resume`.

A field that is added later must not strand what was stored before it. So it is declared with the
value that older files imply, and is left out of the identity while it has that value.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo


class Implied(NamedTuple):
    """`Annotated[bool, Implied(False)]`. Give the value as JSON would hold it."""

    value: Any


def implied_by(field: FieldInfo) -> Implied | None:
    return next((note for note in field.metadata if isinstance(note, Implied)), None)


def identity(model: BaseModel) -> dict[str, Any]:
    """The model as JSON values, without the later fields that have their implied value."""
    values = model.model_dump(mode="json")
    for name, field in type(model).model_fields.items():
        implied = implied_by(field)
        value = getattr(model, name)
        if implied and values[name] == implied.value:
            del values[name]
        elif isinstance(value, BaseModel):
            values[name] = identity(value)
        elif _row_model(field):
            values[name] = {key: identity(row) for key, row in value.items()}
    return values


def with_implied(model: type[BaseModel], stored: Mapping[str, Any]) -> dict[str, Any]:
    """Stored values, and the implied one of each field that came after they were stored."""
    values = dict(stored)
    for name, field in model.model_fields.items():
        if name not in values and (implied := implied_by(field)):
            values[name] = implied.value
        if not isinstance(values.get(name), Mapping):
            continue
        if part := _as_model(field.annotation):
            values[name] = with_implied(part, values[name])
        elif row_model := _row_model(field):
            values[name] = {
                key: with_implied(row_model, row) if isinstance(row, Mapping) else row
                for key, row in values[name].items()
            }
    return values


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


def _as_model(kind: Any) -> type[BaseModel] | None:
    is_model = get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel)
    return kind if is_model else None


def _row_model(field: FieldInfo) -> type[BaseModel] | None:
    """Of a table whose keys the user chooses."""
    if get_origin(field.annotation) is not dict:
        return None
    return _as_model(get_args(field.annotation)[1])
