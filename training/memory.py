"""How much memory training may ask for."""

from ..agents.inputs import Preprocessor
from ..envs.engine.spec import Spec
from ..envs.kit.errors import UsageError
from .hyperparameters import Hyperparameters

MAX_BYTES = 8 * 2**30  # of a rollout, and of a minibatch on its way through the network
_FLOAT_BYTES = 4


def check_memory(spec: Spec, hp: Hyperparameters, slots: int) -> None:
    decisions = hp.n_steps * slots
    rollout = decisions * Preprocessor(spec, hp.architecture).bytes_per_decision
    _check("num_games and n_steps ask for a rollout", rollout)
    activations = spec.observer.size + sum(hp.hidden) + len(spec.action_names) * hp.action_width
    minibatch = min(hp.batch_size, decisions) * activations * _FLOAT_BYTES
    _check("batch_size, hidden and action_width ask for a minibatch", minibatch)


def _check(what: str, needed: int) -> None:
    if needed > MAX_BYTES:
        raise UsageError(f"{what} of {needed / 2**30:.1f} GiB, and the limit is {MAX_BYTES >> 30}")
