"""What is compiled when, Numba's cache, and the messages about rules that do not compile."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from unittest.mock import patch

import numba
import numpy as np
import pytest

from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.engine import engine, kernels
from hullbreach.envs.engine.compiling import compile_kernel, type_of
from hullbreach.envs.engine.fingerprint import fingerprint
from hullbreach.envs.kit import bits
from hullbreach.envs.kit.dice import Stream, roll
from hullbreach.envs.kit.records import new_records
from hullbreach.envs.registry import MISSIONS, find_mission
from hullbreach.evaluation import evaluate
from tests import tug
from tests.support import DOWNLOAD, GHOST

KERNEL = """
from hullbreach.envs.engine.compiling import compile_kernel
from law import answer
def run():
    return answer()
print(compile_kernel(run, [], "the law")())
"""
LAW = """
import numbers_of_the_law as numbers
from hullbreach.envs.kit import rule
@rule
def answer():
    return numbers.ANSWER
"""


def start(folder, *arguments):
    own = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_CACHE")}
    command = [sys.executable, "-B", *arguments]
    done = subprocess.run(command, cwd=folder, env=own, capture_output=True, text=True)
    return done.stdout.strip(), done.stderr


def test_the_cache_follows_edits_in_other_files_and_survives_damage(tmp_path):
    def run(numbers):
        (tmp_path / "numbers_of_the_law.py").write_text(numbers)
        result, notice = start(tmp_path, "kernel.py")
        return result, "Compiling the law" in notice

    (tmp_path / "kernel.py").write_text(KERNEL)
    (tmp_path / "law.py").write_text(LAW)
    assert run("ANSWER = 1") == ("1", True)
    assert run("ANSWER = 1\nUNUSED = 2") == ("1", False)
    for pattern, kept in (("*.nbi", 0), ("*.nbc", 500)):
        (file,) = tmp_path.glob(f"__pycache__/{pattern}")
        file.write_bytes(file.read_bytes()[:kept])
        assert run("ANSWER = 1") == ("1", True)
    assert run("ANSWER = 1") == ("1", False)
    assert run("ANSWER = 22") == ("22", True)


def test_with_nowhere_to_keep_a_cache_it_still_compiles(tmp_path):
    # From no file, so Numba finds no folder for it.
    code = KERNEL.replace("from law import answer", "").replace("answer()", "7")
    result, notice = start(tmp_path, "-c", code)
    assert (result, "NUMBA_CACHE_DIR" in notice) == ("7", True)


@pytest.fixture
def module_of(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def make(source):
        names.append(f"made_{tmp_path.name[-12:]}_{len(names)}")
        (tmp_path / f"{names[-1]}.py").write_text(source)
        import_module("importlib").invalidate_caches()
        return import_module(names[-1])

    yield make
    for name in names:
        del sys.modules[name]


RULES = """
from enum import IntEnum
from typing import NamedTuple
import numpy as np
from hullbreach.envs.kit import on_stack, rule
class Kind(IntEnum):
    A = 0
    B = 1
class Pair(NamedTuple):
    x: int
    y: int = 5
class Room:
    n: int
room = on_stack(Room)
TABLE = np.array([1, 2])
SIZES = (3, 4.0)
@rule
def inner(n=6):
    return Pair(n).y + SIZES[0] + room().n
@rule
def outer():
    return inner() + TABLE[Kind.B] * 7
@rule
def apart():
    return 8
"""


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("* 7", "* 9", True),
        ("* 7", "+ 7", True),
        ("n=6", "n=9", True),
        ("[1, 2]", "[1, 9]", True),
        ("(3, 4.0)", "(3, 4)", True),
        ("B = 1", "B = -1", True),
        ("y: int = 5", "y: int = 9", True),
        ("    n: int", "    m: int\n    n: int", True),
        ("return 8", "return 9", False),
        ("def inner", "# a comment\ndef inner", False),
    ],
)
def test_a_fingerprint_changes_with_all_that_is_reached_and_nothing_else(
    module_of, old, new, changes
):
    assert old in RULES
    first, second = (fingerprint(module_of(s).outer) for s in (RULES, RULES.replace(old, new)))
    assert (first != second) == changes


def fingerprints():
    found = {}
    for mission in MISSIONS:
        found[mission.name, "play"] = kernels.play_kernel(mission.rules)
        for name, observer in mission.observers.items():
            found[mission.name, name] = kernels.observe_kernel(observer.fill)
    return {key: fingerprint(kernel) for key, kernel in found.items()}


def test_an_edit_to_an_observer_or_a_mission_leaves_the_other_kernels():
    def changed_by(function):
        with patch.object(function, "__defaults__", (1,)):
            after = fingerprints()
        return {key for key in before if after[key] != before[key]}

    before = fingerprints()
    mission = find_mission(DOWNLOAD)
    assert changed_by(mission.observers["forecast"].fill) == {(DOWNLOAD, "forecast")}
    assert changed_by(mission.rules.advance) == {(DOWNLOAD, "play")}
    assert len({mission for mission, _ in changed_by(bits.has)}) > 1


def test_only_what_is_used_is_compiled():
    with patch.object(engine, "compile_kernel", wraps=compile_kernel) as compiled:
        batch = make_batch(GHOST, observation="none")
        batch.games.engine = engine.Engine(
            batch.spec.config.mission, batch.spec.config.record.dtype
        )
        assert not compiled.called
        batch.reset()
    names = [call.args[0].__name__ for call in compiled.call_args_list]
    assert sorted(names) == ["fill_masks", "observe", "play", "score", "seat"]
    assert batch.spec.observer.size == 0


def test_the_first_use_may_come_from_several_threads():
    with patch.dict(engine._engines, clear=True), ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: evaluate(DOWNLOAD, "random", games=2).results, range(4)))
    assert results[1:] == results[:-1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("game.cuont = 1", "no field 'cuont'"),
        ("game.count = game.gaol", "gaol"),
        ("game.count = helper(2)", "marked @rule"),
        ("game.count = len([1, game.count])", "cannot make a list"),
        ("game.count = np.zeros(3)[0]", "cannot make a list"),
        ("game.count += 'a'", "iadd"),
        ("game.count = any(n > 1 for n in range(3))", "generator"),
    ],
)
def test_a_rule_that_does_not_compile_is_named_with_its_file_and_line(module_of, line, cause):
    module = module_of(
        "import numpy as np\nfrom hullbreach.envs.kit import rule\n"
        "def helper(n):\n    return n\n"
        f"@rule\ndef inner(game):\n    game.goal = 1\n    {line}\n"
        "@rule\ndef outer(game):\n    inner(game)\n"
        "def kernel(games):\n    outer(games[0])\n"
    )
    with pytest.raises(UsageError) as refusal:
        compile_kernel(module.kernel, [type_of(new_records(tug.Game, 1))], "it")
    message = str(refusal.value)
    assert message.startswith(f"the rule inner does not compile, at {module.__file__}, line 8:")
    assert line in message
    assert cause in message
    assert len(message) < 800


def test_a_users_own_compiled_function_may_call_rules():
    stream = new_records(Stream, 1)
    assert 1 <= numba.njit(lambda streams: roll(streams[0], 6))(stream) <= 6
    assert stream["drawn"] == 1


def test_a_rule_may_print_and_raise(module_of, capsys):
    module = module_of(
        "from hullbreach.envs.kit import rule\n"
        "@rule\ndef check(n):\n    print(n)\n    if n > 1:\n        raise ValueError('too many')\n"
        "def kernel(numbers):\n    check(numbers[0])\n"
    )
    kernel = compile_kernel(module.kernel, [type_of(np.array([0]))], "it")
    with pytest.raises(ValueError, match="too many"):
        kernel(np.array([2]))
    assert capsys.readouterr().out == "2\n"
