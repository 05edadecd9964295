"""The missions as environments. Importing this registers their ids."""

# In this order, since `list_missions` keeps it.
from . import ghost_in_the_machine  # isort: skip
from . import boarding_action, digital_download
from .catalogue import list_missions
from .engine.batch import Batch
from .engine.simulation import Simulation
from .engine.spec import Spec
from .engine.view import View
from .kit.errors import UsageError
from .making import make_batch
from .registry import discover_missions, register

__all__ = [
    "Batch",
    "Simulation",
    "Spec",
    "UsageError",
    "View",
    "boarding_action",
    "digital_download",
    "ghost_in_the_machine",
    "list_missions",
    "make_batch",
    "register",
]

discover_missions()
