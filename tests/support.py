"""What many tests share."""

import os
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from hullbreach.envs.kit import dice

GHOST, BOARDING, DOWNLOAD = "ghost_in_the_machine", "boarding_action", "digital_download"
GHOST_V0 = f"{GHOST}-v0"
TINY = {
    "num_games": 16,
    "n_steps": 16,
    "batch_size": 128,
    "hidden": [16],
    "validate_every": 600,
    "validation_games": 20,
}


@contextmanager
def scripted_dice(*rolls):
    """Each roll is (sides, face). A roll too many, too few or of another die fails the test."""
    left = list(rolls)

    def throw(stream, sides):
        assert left, f"the rules rolled a d{sides} too many"
        expected, face = left.pop(0)
        assert sides == expected, f"the rules rolled a d{sides}, not a d{expected}"
        return face

    with patch.object(dice, "_throw", throw):
        yield
    assert not left, f"the rules did not roll {left}"


def d6(face):
    return 6, face


def first_legal(view):
    return view.action_mask.argmax(axis=-1)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def import_path():
    """A PYTHONPATH under which another process finds these tests, and all that this one finds."""
    return os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
