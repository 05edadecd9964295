"""The names of users' own classes. A stored name is never imported, so a user gives it again."""

from typing import TYPE_CHECKING, Any

from ...envs.kit.errors import UsageError, plain_name
from ...storage.runs import Run
from ..loading import import_named
from ..names import IMPORT_PATH

if TYPE_CHECKING:
    from .own import ModuleBuilder


def name_of(choice: object) -> str:
    """As `module:name`, unless it is a name already."""
    if isinstance(choice, str):
        return choice
    named: Any = getattr(choice, "func", choice)  # a `partial` goes by its function
    if not hasattr(named, "__name__"):
        named = type(named)
    return f"{named.__module__}:{named.__name__.strip('<>')}"


def same_class(first: str, second: str) -> bool:
    """Its module may differ, as when a script is imported later."""
    return first.rpartition(":")[2] == second.rpartition(":")[2]


def imported(kind: str, choice: object) -> Any:
    if isinstance(choice, str) and IMPORT_PATH.fullmatch(choice):
        choice = import_named(kind, choice)
    if not callable(choice):
        raise UsageError(f"the {kind} must be a class or module:name, not {choice!r}")
    return choice


def own_module_of(run: Run, given: object, advice: str) -> "ModuleBuilder | None":
    """What builds the run's network, if that is the user's own. `advice` says how to name it."""
    stored = run.network.name
    if not run.network.is_own:
        if given is not None and plain_name(name_of(given)) != stored:
            raise UsageError(f"{run.folder} has the network {stored}, not {name_of(given)}")
        return None
    if given is None:
        raise UsageError(
            f"{run.folder} has a network of your own, {stored}. A stored run never imports code, "
            f"so name it again: {advice}"
        )
    if not same_class(stored, name_of(given)):
        raise UsageError(f"{run.folder} has the network {stored}, not {name_of(given)}")
    builder: ModuleBuilder = imported("network", given)
    return builder
