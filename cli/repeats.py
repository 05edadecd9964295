"""A flag that is given twice is used twice or refused. The parser alone would keep the last."""

from collections import Counter
from typing import Any

from typer.core import TyperGroup

from ..envs.kit.errors import UsageError


class NoFlagDropped(TyperGroup):
    """Checks every command of the group."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        if command is not None:
            _refuse_repeats(command, rest)
        return name, command, rest


def _refuse_repeats(command: Any, arguments: list[str]) -> None:
    # The parse that follows reports any other mistake.
    lenient = command.context_class(command, resilient_parsing=True)
    _, _, parameters = command.make_parser(lenient).parse_args(list(arguments))
    for parameter, count in Counter(parameters).items():
        if count > 1 and not parameter.multiple:
            flag = " or ".join([*parameter.opts, *parameter.secondary_opts])
            raise UsageError(f"{flag} is given {count} times, and {command.name} takes it once")
