"""How much memory training may ask for."""

from ..agents.networks.base import Network
from ..envs.engine.spec import Spec
from ..envs.kit.errors import UsageError
from .critics import state_width
from .hyperparameters import Hyperparameters

MAX_BYTES = 8 * 2**30  # of a rollout, and of a minibatch on its way through the network
_FLOAT_BYTES = 4


def check_memory(spec: Spec, hp: Hyperparameters, network: Network, slots: int) -> None:
    decisions = hp.n_steps * slots
    state = state_width(spec) * _FLOAT_BYTES if hp.critic == "state" else 0
    rollout = decisions * (network.preprocessor.bytes_per_decision + state)
    _check("num_games and n_steps ask for a rollout", rollout)
    activations = spec.observer.size + sum(hp.hidden) + len(spec.action_names) * hp.action_width
    minibatch = min(hp.batch_size, decisions) * activations * _FLOAT_BYTES
    _check("batch_size, hidden and action_width ask for a minibatch", minibatch)


def _check(what: str, needed: int) -> None:
    if needed > MAX_BYTES:
        raise UsageError(f"{what} of {needed / 2**30:.1f} GiB, and the limit is {MAX_BYTES >> 30}")
