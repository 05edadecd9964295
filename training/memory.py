"""How much memory training may ask for."""

from ..agents.networks.base import Network
from ..envs.engine.spec import Spec
from ..envs.kit.errors import UsageError
from .critics import state_width
from .hyperparameters import Hyperparameters

MAX_BYTES = 8 * 2**30  # of a rollout, and of a minibatch on its way through the network
_FLOAT_BYTES = 4


def check_minibatch(spec: Spec, hp: Hyperparameters, slots: int) -> None:
    activations = spec.observer.size + sum(hp.hidden) + len(spec.action_names) * hp.action_width
    minibatch = min(hp.batch_size, hp.n_steps * slots) * activations * _FLOAT_BYTES
    _check("batch_size, hidden and action_width ask for a minibatch", minibatch)


def check_rollout(spec: Spec, hp: Hyperparameters, network: Network, slots: int) -> None:
    state = state_width(spec) * _FLOAT_BYTES if hp.critic == "state" else 0
    rollout = hp.n_steps * slots * (network.preprocessor.bytes_per_decision + state)
    _check("num_games and n_steps ask for a rollout", rollout)


def _check(what: str, needed: int) -> None:
    if needed > MAX_BYTES:
        raise UsageError(f"{what} of {needed / 2**30:.1f} GiB, and the limit is {MAX_BYTES >> 30}")
