"""Copies of agents, so that no memory is shared between sides or between matches."""

import copy
import io
import pickle
import types
from contextlib import suppress
from typing import Any, TypeVar

from ..envs.kit.errors import UsageError

T = TypeVar("T")

# Classes are told by their modules, so that an agent without torch does not wait for its import.
_WEIGHTS = ("torch.nn.parameter.",)
_SB3_MODELS = ("stable_baselines3.common.base_class.", "stable_baselines3.common.policies.")
_CHANNELS = ("asyncio.", "concurrent.", "multiprocessing.", "queue.", "threading.")
_CODE = (type, types.FunctionType, types.BuiltinFunctionType)
_SUSPENDED = (types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType)
_PLAIN = {bool, bytes, dict, float, int, list, set, str, tuple, type(None)}


def copy_agent(agent: T) -> T:
    """An agent that starts with the same memory, and then keeps its own.

    The copy shares what holds no memory of games: torch's weights, SB3's models, and handles such
    as files, locks and connections. A name, a class, a function, a stateless agent or an SB3 model
    is returned.
    """
    if getattr(agent, "stateless", False) or is_sb3_model(agent):
        return agent
    try:
        return copy.deepcopy(agent, _PartFinder(agent).stand_ins)
    except Exception as error:
        raise UsageError(
            f"the agent {type(agent).__name__} is needed more than once, and its memory cannot be "
            f"copied ({error}). Give its class in place of the object, or write its __deepcopy__, "
            "or set stateless = True if it remembers nothing"
        ) from error


def is_sb3_model(agent: object) -> bool:
    """An algorithm or a policy, unless it is an agent in its own right."""
    return _comes_from(agent, _SB3_MODELS) and not hasattr(agent, "act")


def weights_in(agent: object) -> list[Any]:
    """The torch parameters that an agent holds, in a steady order, as far as they are found."""
    weights = []
    with suppress(Exception):  # its own code may refuse the visit
        for part in _PartFinder(agent).stand_ins.values():
            if _comes_from(part, _WEIGHTS):
                weights.append(part)
            elif _comes_from(part, _SB3_MODELS):
                weights += getattr(part, "policy", part).parameters()
    return weights


class _PartFinder(pickle.Pickler):
    """Pickling visits the same parts as `deepcopy`, and unlike that it asks about each one."""

    def __init__(self, agent: object) -> None:
        super().__init__(io.BytesIO())
        self._agent = agent
        self.stand_ins: dict[int, Any] = {}  # by the id of the part, as `deepcopy` takes them
        self.dump(agent)

    def persistent_id(self, part: Any) -> int | None:
        """Anything but None keeps the visit out of the part."""
        if type(part) in _PLAIN:
            return None
        if isinstance(part, _CODE):
            return id(part)
        if part is not self._agent and _is_shared(part):
            self.stand_ins[id(part)] = part
        elif _comes_from(part, ("torch.Tensor",)):  # torch copies none that has a gradient's graph
            self.stand_ins[id(part)] = part.detach().clone()
        elif not hasattr(type(part), "__deepcopy__"):
            return None
        return id(part)


def _comes_from(part: object, prefixes: tuple[str, ...]) -> bool:
    names = (f"{kind.__module__}.{kind.__name__}" for kind in type(part).__mro__)
    return any(name.startswith(prefixes) for name in names)


def _is_shared(part: object) -> bool:
    if _comes_from(part, _WEIGHTS + _SB3_MODELS + _CHANNELS):
        return True
    if isinstance(part, _SUSPENDED) or hasattr(type(part), "__deepcopy__"):
        return False  # a generator is memory, although it cannot be copied
    if hasattr(type(part), "__del__"):
        return True  # it owns something, which the end of a copy would close
    try:
        part.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
    except (TypeError, ValueError, RuntimeError, pickle.PicklingError):
        return True
    return False
