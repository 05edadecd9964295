"""The public interface, as the code has it. docs/api.md holds these tables, so a change shows."""

import inspect
from importlib import import_module

import typer

from hullbreach.cli.commands import app
from hullbreach.envs.registry import MISSIONS

PACKAGES = [
    "envs",
    *dict.fromkeys(f"envs.{m.name}" for m in MISSIONS),
    "agents",
    "evaluation",
    "training",
    "cli",
]


def signature(thing):
    full = inspect.signature(thing)
    bare = [parameter.replace(annotation=parameter.empty) for parameter in full.parameters.values()]
    return str(full.replace(parameters=bare, return_annotation=full.empty)).replace("'", '"')


def functions():
    rows = ["| In `hullbreach` | Name |", "|---|---|"]
    for name in PACKAGES:
        package, types = import_module(f"hullbreach.{name}"), []
        for public in package.__all__:
            thing = getattr(package, public)
            if inspect.isfunction(thing) or public in ("RunWriter", "MissionPPO"):
                rows.append(f"| `{name}` | `{public}{signature(thing)}` |")
            elif inspect.isclass(thing):
                types.append(f"`{public}`")
        rows += [f"| `{name}` | Types: {', '.join(types)} |"] * bool(types)
    return "\n".join(rows)


def commands():
    rows = ["| Command | Flags |", "|---|---|"]
    for name, command in typer.main.get_command(app).commands.items():
        flags = [flag for given in command.params for flag in given.opts + given.secondary_opts]
        words = [name, *(flag.upper() for flag in flags if flag[0] != "-")]
        rows.append(f"| `{' '.join(words)}` | `{' '.join(f for f in flags if f[0] == '-')}` |")
    return "\n".join(rows)


TABLES = {"functions": functions, "commands": commands}
