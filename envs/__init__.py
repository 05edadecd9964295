"""The missions as environments. Importing this registers their ids."""

from . import boarding_action, digital_download, ghost_in_the_machine
from .catalogue import list_missions
from .engine.batch import Batch
from .engine.view import Spec, View
from .kit.errors import UsageError
from .registry import make_batch, register_missions

__all__ = [
    "Batch",
    "Spec",
    "UsageError",
    "View",
    "boarding_action",
    "digital_download",
    "ghost_in_the_machine",
    "list_missions",
    "make_batch",
]

register_missions()
