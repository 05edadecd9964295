"""Saying why a rule does not compile. Numba's own report runs to pages, and buries the line."""

import linecache
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .errors import UsageError

_COLOUR = re.compile(r"\x1b\[\d+m")
_PIPELINE = re.compile(r"Failed in \w+ mode pipeline \(step: .*\)\n")
_INSTRUCTIONS = ("inst", "constraint")
_LONG_TYPE = re.compile(r"Record\([^()]*(?:\((?:[^()]|\([^()]*\))*\)[^()]*)*\)")
_MOST_LETTERS = 300
_NO_ALLOCATION = "A rule cannot make a list, a string or an array. Use a field, or on_stack."
_HINTS = {
    "Untyped global name": "A rule can call only other functions that are marked @rule, and read "
    "only numbers, tuples, arrays and IntEnums from its module.",
    "yield in a closure": "Write a generator expression as a loop.",
    "NRT": _NO_ALLOCATION,
    "returning of array": _NO_ALLOCATION,
}


class CompileError(UsageError):
    """A mistake in a rule. It is none of Numba's errors, so Numba lets it through unchanged."""


def first_cause(error: Exception) -> str:
    """The first paragraph of one of Numba's reports, on one line."""
    report = _PIPELINE.sub("", _COLOUR.sub("", str(error))).strip()
    paragraph = re.split(r"\n\s*\n(?! >>>)|\nDuring: ", report)[0]
    return " ".join(_LONG_TYPE.sub("a record", paragraph).split())[:_MOST_LETTERS]


def _line_of(error: Exception, function: Any) -> int:
    """Some errors have no place, but the instruction that Numba was working on has."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    at_hand = (frame.f_locals.get(name) for frame in frames[::-1] for name in _INSTRUCTIONS)
    for thing in (error, *at_hand):
        place = getattr(thing, "loc", None)
        if getattr(place, "filename", None) == function.__code__.co_filename:
            return int(place.line)  # type: ignore[union-attr]
    return int(function.__code__.co_firstlineno)


@contextmanager
def explaining_failure(function: Any) -> Iterator[None]:
    try:
        yield
    except CompileError:  # of a rule that this one calls
        raise
    except Exception as error:
        file = function.__code__.co_filename
        line = _line_of(error, function)
        cause = first_cause(error)
        if isinstance(error, KeyError):  # Numba gives only the name
            cause = f"The record has no field {cause}."
        lines = [
            f"the rule {function.__name__} does not compile, at {file}, line {line}:",
            f"    {linecache.getline(file, line).strip()}",
            cause,
            *(hint for sign, hint in _HINTS.items() if sign in str(error)),
        ]
        raise CompileError("\n".join(lines)) from None
