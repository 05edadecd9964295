"""Reading the JSON files that the package writes. Each has a format version."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from ..envs.core.errors import UsageError

M = TypeVar("M", bound=BaseModel)


def read_stored(file: Path, model: type[M]) -> M:
    version = model.model_fields["format"].default
    try:
        content = json.loads(file.read_bytes())
        if isinstance(content, dict) and content.get("format", version) != version:
            raise UsageError(f"format {content['format']!r}, and this release reads {version}")
        return model.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(str(part) for part in fault["loc"])
        raise UsageError(f"cannot read {file}: {place}: {fault['msg']}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"cannot read {file}: {error}") from None
