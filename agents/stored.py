"""Reading the JSON files that the package writes. Each has a format version."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from ..envs.core.errors import UsageError

MAX_BYTES = 256 * 2**20
M = TypeVar("M", bound=BaseModel)


def read_stored(file: Path, model: type[M], most_bytes: int = MAX_BYTES) -> M:
    version = model.model_fields["format"].default
    try:
        if file.stat().st_size > most_bytes:
            raise UsageError(f"larger than the limit of {most_bytes // 2**20} MiB")
        content = json.loads(file.read_bytes())
        if isinstance(content, dict) and content.get("format", version) != version:
            raise UsageError(f"format {content['format']!r}, and this release reads {version}")
        return model.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(str(part) for part in fault["loc"])
        if fault["type"] == "missing":
            raise UsageError(
                f"cannot read {file}: it has no {place}, so it is damaged or another kind of file"
            ) from None
        raise UsageError(f"cannot read {file}: {place}: {fault['msg']}") from None
    except json.JSONDecodeError as error:
        raise UsageError(f"cannot read {file}: it is cut off, or not JSON ({error})") from None
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"cannot read {file}: {error}") from None
