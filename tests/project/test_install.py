"""Installs the package in clean environments outside the checkout. `make wheel` comes first."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.helpers import ROOT

pytestmark = pytest.mark.install

EXAMPLE = re.search("```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
#: Builds from source test the packaging, so they skip the optimizer and share compiled crates.
QUICK_BUILD = {
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_TARGET_DIR": str(ROOT / "target"),
}


def run(*command, folder):
    clean = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "PYO3_PYTHON")}
    done = subprocess.run(
        command, cwd=folder, env=clean | QUICK_BUILD, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_and_try(requirement, folder, python=sys.executable):
    run(python, "-m", "venv", "env", folder=folder)
    scripts = folder / "env" / SCRIPTS
    run(scripts / "python", "-m", "pip", "install", requirement, folder=folder)
    assert "dead end" in run(scripts / "csplab", "lab", folder=folder)
    assert "along a diagonal" in run(scripts / "python", "-c", EXAMPLE, folder=folder)
    return scripts / "python"


def find_python(version):
    managed = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")).glob(
        f"versions/{version}.*/bin/python"
    )
    for python in filter(None, [shutil.which(f"python{version}"), *managed]):
        if subprocess.run([python, "-c", "import ensurepip"], capture_output=True).returncode == 0:
            return python
    pytest.skip(f"there is no Python {version} here")


@pytest.mark.parametrize("version", ["3.10", "3.13"])
def test_the_wheel(tmp_path, version):
    [wheel] = (ROOT / "dist").glob("*.whl")
    assert "abi3" in wheel.name
    python = install_and_try(wheel, tmp_path, find_python(version))
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-compile",
        "pytest",
        "pytest-timeout",
        "hypothesis",
        "networkx",
        "numpy",
        "pandas",
        "anywidget",
        folder=tmp_path,
    )
    names = [
        "problems/test_lab.py",
        "views/test_state.py",
        "model/test_problem.py",
        "model/test_expressions.py",
        "storage/test_pickles.py",
        "problems/test_files.py",
        "testing/test_check_trace.py",
        "testing/test_graders.py",
        "testing/test_exercises.py",
        "widgets/test_widgets.py",
        "project/test_cli.py",
    ]
    run(
        python,
        "-m",
        "pytest",
        *(ROOT / "tests" / name for name in names),
        folder=tmp_path,
    )


def test_the_source_distribution(tmp_path):
    run(sys.executable, "-m", "maturin", "sdist", "--out", tmp_path, folder=ROOT)
    install_and_try(next(tmp_path.glob("*.tar.gz")), tmp_path)


def test_a_git_url(tmp_path):
    install_and_try(f"git+{ROOT.as_uri()}", tmp_path)
