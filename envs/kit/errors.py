"""Errors for a user's mistakes, which the commands print as one message."""

import math
import os
import reprlib
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from pathlib import Path


class UsageError(ValueError):
    """Bad input. The message names the cause."""


class UnknownKeywordError(UsageError, TypeError):
    """Libraries try keywords of their own on an environment, and drop them on Python's error."""

    @classmethod
    def of(cls, keyword: str, known: Iterable[str]) -> "UnknownKeywordError":
        return cls(f"unexpected keyword argument {keyword!r}: {unknown('setting', keyword, known)}")


def plain_name(name: str) -> str:
    """Names are the same in any letter case, and with hyphens for underscores."""
    return name.strip().lower().replace("-", "_")


def unknown(kind: str, name: object, known: Iterable[str]) -> UsageError:
    choices = list(known)
    nearest = get_close_matches(plain_name(str(name)), choices, n=1)
    if not nearest and plain_name(str(name)):
        nearest = [choice for choice in choices if plain_name(str(name)) in choice]
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(choices)}."
    return UsageError(f"unknown {kind} {name!r}. {hint}")


def one_of(kind: str, name: object, known: Iterable[str]) -> str:
    choices = list(known)
    if isinstance(name, str) and plain_name(name) in choices:
        return plain_name(name)
    raise unknown(kind, name, choices)


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    bounds = f"of {least} or more" if most is None else f"from {least} to {most:,}"
    raise UsageError(f"{name} must be a whole number {bounds}, not {value!r}")


def as_path(name: str, value: object) -> Path:
    """A shell leaves the ~ in `--out=~/x` as it is, and Python always does."""
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"{name} must be a path, not {reprlib.repr(value)}")
    return Path(os.path.expanduser(value))  # noqa: PTH111


def check_format(found: object, known: int) -> None:
    """The caller names the file."""
    if whole_number("format", found, 1) > known:
        raise UsageError(
            f"has format {found}, and this release reads {known}. It needs a newer hullbreach"
        )


def positive_number(name: str, value: object) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) < math.inf:
        return float(value)
    raise UsageError(f"{name} must be a number above 0, not {value!r}")
