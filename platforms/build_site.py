"""Builds the JupyterLite site. Usage: build_site.py PYODIDE_FOLDER WHEEL OUTPUT_FOLDER

npm's Pyodide has a runtime but no packages. The site gets a lock file of its own, with wheels from
PyPI, and its kernel loads them all at the start, so that notebooks need no `%pip`.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

NOTEBOOKS = Path(__file__).parents[1] / "docs" / "notebooks"
RUNTIME = ["pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip"]
LOCK = "pyodide-lock.json"
#: pip brings these along, but the kernel has stand-ins for them.
UNUSED = {"pexpect", "ptyprocess", "widgetsnbextension"}


def run(module: str, *arguments: object, folder: Path) -> None:
    subprocess.run([sys.executable, "-m", module, *map(str, arguments)], cwd=folder, check=True)


def download(wheel: Path, lock: dict[str, Any], folder: Path) -> None:
    """Takes the versions that Pyodide has tested, and widgets that match the page's extensions."""
    pins = [f"{name}=={lock['packages'][name]['version']}" for name in ("ipython", "jedi")]
    pins += [f"micropip=={lock['packages']['micropip']['version']}"]
    pins += [f"{name}=={version(name)}" for name in ("anywidget", "ipywidgets")]
    platform = f"--platform={wheel.stem.split('-')[-1]}"
    python = f"--python-version={lock['info']['python']}"
    options = "--quiet", "--only-binary=:all:", platform, python
    run("pip", "download", *options, wheel, *pins, folder=folder)
    # The kernel asks for sqlite3, which only Pyodide's full release has, and then never uses it.
    with zipfile.ZipFile(folder / "sqlite3-0-py3-none-any.whl", "w") as empty:
        empty.writestr("sqlite3-0.dist-info/METADATA", "Name: sqlite3\nVersion: 0\n")


def entry(wheel: Path) -> dict[str, Any]:
    name, release = wheel.name.split("-")[:2]
    return {
        "name": name.lower().replace("_", "-"),
        "version": release,
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "depends": [],
        "imports": [],
    }


def add_pyodide(pyodide: Path, wheel: Path, folder: Path) -> list[str]:
    """Gives the names of its packages."""
    folder.mkdir(parents=True)
    for name in RUNTIME:
        shutil.copy(pyodide / name, folder)
    lock = json.loads((pyodide / LOCK).read_text("utf-8"))
    download(wheel, lock, folder)
    packages = {it["name"]: it for it in map(entry, sorted(folder.glob("*.whl")))}
    for name in UNUSED & packages.keys():
        (folder / packages.pop(name)["file_name"]).unlink()
    (folder / LOCK).write_text(json.dumps(lock | {"packages": packages}))
    return list(packages)


def build(pyodide: Path, wheel: Path, output: Path) -> None:
    shutil.rmtree(output, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        packages = add_pyodide(pyodide, wheel, folder / "static" / "pyodide")
        kernel = {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": packages}}
        plugins = {"@jupyterlite/pyodide-kernel-extension:kernel": kernel}
        settings = {"appName": "csplab", "litePluginSettings": plugins}
        (folder / "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": settings}))
        options = "--apps=lab", "--no-sourcemaps", "--no-unused-shared-packages"
        folders = f"--contents={NOTEBOOKS}", f"--output-dir={output}"
        run("jupyterlite_core", "build", *options, *folders, folder=folder)


if __name__ == "__main__":
    build(*(Path(argument).resolve() for argument in sys.argv[1:]))
