import pytest

from tests.ghost_in_the_machine.board import Board


@pytest.fixture(autouse=True)
def _plain_python(uncompiled):
    pass


@pytest.fixture
def board():
    return Board()
