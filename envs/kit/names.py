"""Names that users give to their own pieces, and that a scenario's record holds for pictures."""

import re
from typing import Annotated

import numpy as np
from pydantic import AfterValidator

from .records import Bytes

NAME_BYTES = 32
Text = Annotated[Bytes, NAME_BYTES]


def _check_names(table: dict[str, object]) -> dict[str, object]:
    for name in table:
        if not re.fullmatch(r"[^\W\d]\w*", name) or len(name.encode()) > NAME_BYTES:
            raise ValueError(
                f"{name!r} should be up to {NAME_BYTES} letters, digits and underscores, "
                "and not start with a digit"
            )
    return table


NamedRows = AfterValidator(_check_names)  # for a table of settings whose keys become `Text`


def write_text(field: Text, text: str) -> None:
    np.asarray(field)[: len(text.encode())] = list(text.encode())


def text_of(field: Text) -> str:
    return np.asarray(field).tobytes().rstrip(b"\0").decode().replace("_", " ")
