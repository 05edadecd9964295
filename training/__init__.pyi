from .benchmark import bench
from .exploiting import exploit
from .launching import train
from .ppo import MissionPPO
from .sweeps.listing import Sweep
from .sweeps.protocols import protocol, protocol_file
from .sweeps.running import sweep
from .torchrl.making import make_benchmarl_task, make_torchrl_agent, make_torchrl_env
from .vec_env import make_vec_env
from .writer import RunWriter

__all__ = [
    "MissionPPO",
    "RunWriter",
    "Sweep",
    "bench",
    "exploit",
    "make_benchmarl_task",
    "make_torchrl_agent",
    "make_torchrl_env",
    "make_vec_env",
    "protocol",
    "protocol_file",
    "sweep",
    "train",
]
