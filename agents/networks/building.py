"""From a network's name to the network."""

import torch

from ...envs.engine.spec import Spec
from ...storage.runs import Architecture
from .attention import Attention
from .base import Network
from .mlp import Mlp
from .own import ModuleBuilder, OwnNetwork
from .relational import Relational

_BY_NAME: dict[str, type[Mlp | Attention | Relational]] = {
    "mlp": Mlp,
    "attention": Attention,
    "conv": Mlp,
    "relational": Relational,
}


def build_network(
    spec: Spec,
    architecture: Architecture,
    own: ModuleBuilder | None = None,
    generator: torch.Generator | None = None,
) -> Network:
    """`own` builds a user's module. Without a generator, the weights are yet to be loaded."""
    if own is not None:
        seed = (
            0 if generator is None else torch.randint(2**62, (), generator=generator, device="cpu")
        )
        return OwnNetwork(spec, architecture, own, int(seed))
    network = _BY_NAME[architecture.name](spec, architecture)
    if generator is not None:
        network.initialize(generator)
    return network
