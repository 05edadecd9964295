"""A plain function of a view, as an agent."""

import inspect
from collections.abc import Callable
from typing import Any, cast

from numpy.typing import ArrayLike

from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent, View
from ..envs.kit.errors import UsageError

_ATTRIBUTES = ("observation", "reads_features", "stateless", "version")


class FunctionAgent:
    def __init__(self, function: Callable[..., ArrayLike], options: dict[str, Any]) -> None:
        self.function = function
        self._options = options
        for name in _ATTRIBUTES:
            if hasattr(function, name):
                setattr(self, name, getattr(function, name))

    def act(self, view: View) -> ArrayLike:
        return self.function(view, **self._options)


def owner_of(agent: object) -> object:
    """What holds the agent's memory. For a method that plays, that is the method's object."""
    if isinstance(agent, FunctionAgent):
        return getattr(agent.function, "__self__", agent.function)
    return agent


def call_or_wrap(function: Callable[..., Any], spec: Spec, options: dict[str, Any]) -> Any:
    """A function either builds an agent from a spec, or plays a view. Both take one argument.

    Its name or annotation says which. Failing that, one that makes no agent of a spec plays.
    """
    if isinstance(function, type):
        return cast(Any, function)(spec, **options)
    first = next(iter(inspect.signature(function).parameters.values()))
    if first.name == "spec" or first.annotation in (Spec, "Spec"):
        return function(spec, **options)
    if first.name == "view" or first.annotation in (View, "View"):
        return FunctionAgent(function, options)
    try:
        built = function(spec, **options)
    except UsageError:
        raise
    except Exception:
        built = None
    return built if isinstance(built, Agent) else FunctionAgent(function, options)
