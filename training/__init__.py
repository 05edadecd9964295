"""Learning policies with Stable-Baselines3. torch is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .benchmark import bench
    from .exploiting import exploit
    from .sweeps.running import Sweep, sweep
    from .trainer import train
    from .vec_env import make_vec_env
    from .writer import RunWriter

__all__ = ["RunWriter", "Sweep", "bench", "exploit", "make_vec_env", "sweep", "train"]

_HOMES = {
    "RunWriter": ".writer",
    "Sweep": ".sweeps.running",
    "bench": ".benchmark",
    "exploit": ".exploiting",
    "make_vec_env": ".vec_env",
    "sweep": ".sweeps.running",
    "train": ".trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
