import pytest


@pytest.fixture(autouse=True)
def _plain_python(uncompiled):
    pass
