"""Builds numpy for Pyodide. Usage: build_numpy.py PYODIDE_FOLDER PLATFORM OUTPUT_FOLDER

PyPI has no wheel for this Pyodide. Run this in a Python of the same version that is kept for the
purpose, since it rewrites that Python's pyconfig.h to describe the browser.
"""

import json
import os
import re
import runpy
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from typing import Any

SETTINGS = "_sysconfigdata__emscripten_wasm32-emscripten"
# The flags are those of Pyodide's ABI. Linking at -O1 skips wasm-opt, as in wasm.sh.
CROSS_FILE = """
[constants]
compile = ['-fPIC', '-fwasm-exceptions', '-sSUPPORT_LONGJMP=wasm']
link = ['-O1', '-fwasm-exceptions', '-sSUPPORT_LONGJMP=wasm', '-sSIDE_MODULE=1']
[binaries]
c = 'emcc'
cpp = 'em++'
ar = 'emar'
[built-in options]
c_args = compile
cpp_args = compile
c_link_args = link
cpp_link_args = link
[properties]
needs_exe_wrapper = true
# A side module links whatever is missing, so the probe would find this, which Pyodide lacks.
has_function_backtrace = false
longdouble_format = 'IEEE_QUAD_LE'
[host_machine]
system = 'emscripten'
cpu_family = 'wasm32'
cpu = 'wasm32'
endian = 'little'
"""


def rewrite_header(settings: dict[str, Any]) -> None:
    """npm's Pyodide has no headers, but its standard library records what pyconfig.h said."""

    def line(found: re.Match[str]) -> str:
        name = found[1]
        if name not in settings:
            return found[0]
        return f"#define {name} {settings[name]}" if settings[name] else f"/* #undef {name} */"

    header = Path(sysconfig.get_config_h_filename())
    text = re.sub(r"(?m)^(?:#define|/\* #undef) ([A-Z]\w+) .*", line, header.read_text("utf-8"))
    header.unlink()  # It is a hard link into conda's store of packages.
    header.write_text(text, "utf-8")


def build(pyodide: Path, platform: str, output: Path) -> None:
    lock = json.loads((pyodide / "pyodide-lock.json").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(pyodide / "python_stdlib.zip") as library:
            settings = library.extract(f"{SETTINGS}.py", folder)
        rewrite_header(runpy.run_path(settings)["build_time_vars"])
        cross = Path(folder, "cross.ini")
        cross.write_text(CROSS_FILE)
        target = {
            "PYTHONPATH": folder,
            "_PYTHON_SYSCONFIGDATA_NAME": SETTINGS,
            "_PYTHON_HOST_PLATFORM": platform,
        }
        setup = (
            f"--cross-file={cross}",
            "-Dblas=none",
            "-Dlapack=none",
            "-Ddisable-optimization=true",
        )
        options = [f"-Csetup-args={it}" for it in setup]
        options += ["-Cinstall-args=--tags=runtime,python-runtime", f"--wheel-dir={output}"]
        options += ["--no-deps", "--no-build-isolation", "--no-binary=numpy", "--no-cache-dir"]
        numpy = f"numpy=={lock['packages']['numpy']['version']}"
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", *options, numpy],
            env=os.environ | target,
            check=True,
        )


if __name__ == "__main__":
    build(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
