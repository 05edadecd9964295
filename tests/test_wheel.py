"""The built package holds all that it needs."""

import os
import shutil
import subprocess
import sys
import zipfile

from tests.generated import ROOT
from tests.test_layout import LAYERS


def test_a_wheel_is_whole_and_runs_beside_a_users_own_envs(tmp_path):
    source, site, home = (tmp_path / name for name in ("source", "site", "my work, é"))
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, source / layer, ignore=shutil.ignore_patterns("__pycache__"))
        (home / layer).mkdir(parents=True)
        (home / layer / "__init__.py").write_text("raise SystemExit('the wrong one')")
    wanted = {f"hullbreach/{f.relative_to(source).as_posix()}" for f in source.rglob("*.*")}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted
        wheel.extractall(site)
    assert {f"hullbreach/{layer}/py.typed" for layer in LAYERS} <= wanted
    code = "import hullbreach.cli as cli; print(cli.__file__); cli.main(['list'])"
    own = {"PYTHONPATH": str(site)}
    output = subprocess.check_output([sys.executable, "-c", code], cwd=home, env=os.environ | own)
    assert output.startswith(bytes(site))
    assert b"squadron" in output
