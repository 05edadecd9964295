"""All that a mission's author imports. docs/adding_a_mission.md is the guide."""

from . import bits, scene, theme, turn_based
from .callouts import Callout
from .dice import roll, uniform
from .errors import UsageError
from .events import NOBODY, Event, Log, emit
from .features import FEATURE_LIMIT, clip
from .game import ANY_SIDE, NO_WINNER, PASS, BaseGame, no_secrets
from .guide import Choice, Decision, Guide, Measure, Offer
from .identity import Implied
from .jit import rule
from .mission import Automaton, Mission, Rules, Seating
from .observers import Observer
from .recap import Recap
from .records import Array, Bytes, Feature, Floats, Mask, Plane, Records, Shorts, new_record
from .scene import Circle, Colour, Glyph, Label, Line, Polygon, Scene
from .script import Script
from .settings import Section
from .stack import on_stack
from .turn_based import TurnGame, TurnScenario

__all__ = [
    "ANY_SIDE",
    "FEATURE_LIMIT",
    "NOBODY",
    "NO_WINNER",
    "PASS",
    "Array",
    "Automaton",
    "BaseGame",
    "Bytes",
    "Callout",
    "Choice",
    "Circle",
    "Colour",
    "Decision",
    "Event",
    "Feature",
    "Floats",
    "Glyph",
    "Guide",
    "Implied",
    "Label",
    "Line",
    "Log",
    "Mask",
    "Measure",
    "Mission",
    "Observer",
    "Offer",
    "Plane",
    "Polygon",
    "Recap",
    "Records",
    "Rules",
    "Scene",
    "Script",
    "Seating",
    "Section",
    "Shorts",
    "TurnGame",
    "TurnScenario",
    "UsageError",
    "bits",
    "clip",
    "emit",
    "new_record",
    "no_secrets",
    "on_stack",
    "roll",
    "rule",
    "scene",
    "theme",
    "turn_based",
    "uniform",
]
