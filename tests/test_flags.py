"""A flag that is given twice is used twice or refused."""

from itertools import permutations

import pytest
from typer.main import get_command

from hullbreach.cli import main
from hullbreach.cli.commands import app
from hullbreach.envs.registry import find_mission
from hullbreach.evaluation.lineup import config_for
from hullbreach.storage.headings import changed_settings
from tests.support import GHOST

SINGLE_FLAGS = [
    (name, parameter)
    for name, command in get_command(app).commands.items()
    for parameter in command.params
    if parameter.param_type_name == "option" and not parameter.multiple
]


def refusal(arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 2
    return capsys.readouterr().err


def test_no_command_drops_a_flag(capsys):
    assert len(SINGLE_FLAGS) > 70
    for name, parameter in SINGLE_FLAGS:
        flag = parameter.opts[0]
        twice = [flag, flag] if parameter.is_flag else [flag, "1", f"{flag}=2"]
        message = refusal([name, "anything", *twice], capsys)
        assert flag in message
        assert f"is given 2 times, and {name} takes it once" in message


def test_a_switch_and_its_opposite_are_one_flag(capsys):
    assert "--training or --no-training" in refusal(
        ["bench", "--training", "--no-training"], capsys
    )


def test_a_value_that_looks_like_a_flag_is_not_counted(capsys):
    assert "there is no nothing" in refusal(["report", "nothing", "--title", "--title"], capsys)


@pytest.mark.parametrize(
    "flags",
    [
        "--set players=3 --set Players=4",
        "--set viral_infection=false --set viral-infection.enabled=true",
        "--set crew.engineer=false --set crew={engineer=true}",
        "--scenario default --scenario Default",
        "--agent search,budget=2,Budget=3",
        "--agent random,label=a,LABEL=b",
    ],
)
def test_nothing_is_given_twice_under_two_spellings(flags, capsys):
    assert "given twice" in refusal(["evaluate", GHOST, "--agent=random", *flags.split()], capsys)


@pytest.mark.parametrize("keys", list(permutations(["viral_infection", "viral_infection.enabled"])))
def test_a_keyword_goes_over_settings_in_either_spelling(keys):
    config = config_for(find_mission(GHOST), None, [], {keys[0]: True}, {keys[1]: False})
    assert changed_settings(config) == {"viral_infection.enabled": False}
