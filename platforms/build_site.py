"""Builds the JupyterLite site. Usage: build_site.py PYODIDE_FOLDER OUTPUT_FOLDER WHEEL...

npm's Pyodide has a runtime but no packages. The site gets a lock file of its own, with wheels from
PyPI, and its kernel loads them all at the start, so that notebooks need no `%pip`. The folder
`site` beside this file holds the settings, the welcome, and what the page and the kernel add.
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

NOTEBOOKS = Path(__file__).parents[1] / "docs" / "notebooks"
SOURCES = Path(__file__).with_name("site")
RUNTIME = ["pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip"]
LOCK = "pyodide-lock.json"
#: pip brings these along, but the kernel has stand-ins for them.
UNUSED = {"pexpect", "ptyprocess", "widgetsnbextension"}
#: Pyodide cannot duplicate its streams' file descriptors, and a cache would clutter the files.
PYTEST = "--capture=sys -p no:faulthandler -p no:cacheprovider"
#: A notebook has imported csplab before pytest starts, which does no harm.
PYTEST += " -W ignore::pytest.PytestAssertRewriteWarning"
#: A page that names no icon makes the browser ask outside the site's folder for one.
HEADS = {
    "index.html": '<link rel="icon" href="lab/favicon.ico">',
    "lab/index.html": '<link rel="icon" href="favicon.ico"><link rel="stylesheet" href="page.css">'
    '<script type="module" src="page.js"></script>',
}


def run(module: str, *arguments: object, folder: Path) -> None:
    subprocess.run([sys.executable, "-m", module, *map(str, arguments)], cwd=folder, check=True)


def make_wheel(name: str, files: dict[str, str], folder: Path) -> None:
    with zipfile.ZipFile(folder / f"{name}-0-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}-0.dist-info/METADATA", f"Name: {name}\nVersion: 0\n")
        for path, text in files.items():
            wheel.writestr(path, text)


def download(wheels: list[Path], lock: dict[str, Any], folder: Path) -> None:
    """Takes the versions that Pyodide has tested, and widgets that match the page's extensions."""
    tested = "ipython", "jedi", "micropip", "pytest"
    pins = [f"{name}=={lock['packages'][name]['version']}" for name in tested]
    pins += [f"{name}=={version(name)}" for name in ("anywidget", "ipywidgets")]
    platform = f"--platform={wheels[0].stem.split('-')[-1]}"
    python = f"--python-version={lock['info']['python']}"
    options = "--quiet", "--only-binary=:all:", platform, python
    run("pip", "download", *options, *wheels, *pins, folder=folder)
    # The kernel asks for sqlite3, which only Pyodide's full release has, and then never uses it.
    make_wheel("sqlite3", {}, folder)


def add_extension(folder: Path) -> None:
    """A wheel's data goes to Python's prefix, where IPython looks for settings."""
    settings = "c.InteractiveShellApp.extensions = ['csplab_site']"
    files = {
        "csplab_site.py": (SOURCES / "csplab_site.py").read_text("utf-8"),
        "csplab_site-0.data/data/etc/ipython/ipython_config.py": settings,
    }
    make_wheel("csplab_site", files, folder)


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


def add_pyodide(pyodide: Path, wheels: list[Path], folder: Path) -> list[str]:
    """Gives the names of its packages."""
    folder.mkdir(parents=True)
    for name in RUNTIME:
        shutil.copy(pyodide / name, folder)
    lock = json.loads((pyodide / LOCK).read_text("utf-8"))
    download(wheels, lock, folder)
    add_extension(folder)
    packages = {it["name"]: it for it in map(entry, sorted(folder.glob("*.whl")))}
    for name in UNUSED & packages.keys():
        (folder / packages.pop(name)["file_name"]).unlink()
    (folder / LOCK).write_text(json.dumps(lock | {"packages": packages}))
    return list(packages)


def link(notebook: Path) -> str:
    """A list item, with the notebook's first heading if it has one."""
    cells = json.loads(notebook.read_text("utf-8"))["cells"]
    prose = "\n".join("".join(it["source"]) for it in cells if it["cell_type"] == "markdown")
    heading = re.search(r"(?m)^# (.+)", prose)
    return f"1. [{heading[1] if heading else notebook.stem}]({quote(notebook.name)})"


def add_welcome(folder: Path) -> None:
    """An instructor's own, among the notebooks, comes first."""
    welcome = folder / "Welcome.md"
    text = (welcome if welcome.exists() else SOURCES / welcome.name).read_text("utf-8")
    links = "\n".join(map(link, sorted(folder.glob("*.ipynb"))))
    welcome.write_text(text.replace("{notebooks}", links), "utf-8")


def add_to_pages(site: Path) -> None:
    for name in "page.css", "page.js":
        shutil.copy(SOURCES / name, site / "lab")
    for name, head in HEADS.items():
        page = site / name
        page.write_text(page.read_text("utf-8").replace("</head>", f"{head}</head>"), "utf-8")


def build(pyodide: Path, output: Path, *wheels: Path) -> None:
    shutil.rmtree(output, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copy(SOURCES / "overrides.json", folder)
        add_welcome(shutil.copytree(NOTEBOOKS, folder / "files"))
        packages = add_pyodide(pyodide, list(wheels), folder / "static" / "pyodide")
        python = {"packages": packages, "env": {"PYTEST_ADDOPTS": PYTEST}}
        kernel = {"disablePyPIFallback": True, "loadPyodideOptions": python}
        plugins = {"@jupyterlite/pyodide-kernel-extension:kernel": kernel}
        settings = {"appName": "csplab", "exposeAppInBrowser": True, "litePluginSettings": plugins}
        (folder / "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": settings}))
        options = "--apps=lab", "--no-sourcemaps", "--no-unused-shared-packages"
        folders = f"--workspaces={SOURCES / 'workspaces'}", f"--output-dir={output}"
        run("jupyterlite_core", "build", *options, *folders, folder=folder)
    add_to_pages(output)


if __name__ == "__main__":
    build(*(Path(argument).resolve() for argument in sys.argv[1:]))
