"""Learning policies with Stable-Baselines3. torch is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .benchmark import bench
    from .trainer import train
    from .vec_env import make_vec_env

__all__ = ["bench", "make_vec_env", "train"]

_HOMES = {"bench": ".benchmark", "make_vec_env": ".vec_env", "train": ".trainer"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
