from .benchmark import bench
from .exploiting import exploit
from .sweeps.listing import Sweep
from .sweeps.running import sweep
from .trainer import train
from .vec_env import make_vec_env
from .writer import RunWriter

__all__ = ["RunWriter", "Sweep", "bench", "exploit", "make_vec_env", "sweep", "train"]
