"""The scripted player: it plans each activation over every square that the model can reach.

This is a baseline, and frozen: a better player gets a new name.
"""

from ...kit.errors import one_of
from ...kit.script import Script, ScriptSpec
from .decisions import pick
from .style import STYLES

VERSION = "1"


def build(spec: ScriptSpec, style: str = "balanced") -> Script:
    return Script(pick, VERSION, (STYLES[one_of("style", style, STYLES)],))
