"""The scripted player: it plans each activation over every square that the model can reach.

This is a baseline, and frozen: a better player gets a new name.
"""

from ....envs.engine.view import Spec
from ....envs.kit.errors import one_of
from ..script import Script
from .decisions import pick
from .style import STYLES

VERSION = "1"


def build(spec: Spec, style: str = "balanced") -> Script:
    return Script(spec, "scripted", pick, VERSION, STYLES[one_of("style", style, STYLES)])
