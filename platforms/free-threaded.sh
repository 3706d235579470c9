#!/usr/bin/env bash
# Builds and tests the wheel for Python with no GIL. Usage: free-threaded.sh [PYTEST_ARGUMENT...]
source platforms/tools.sh

python=python3.14t
if ! $python -c 'import ensurepip' 2>/dev/null; then
    conda_forge python-free-threaded python-freethreading=3.14
    python=$CACHE/python-free-threaded/bin/python
fi
own=$PWD/target/free-threaded/venv/bin/python
[[ -x $own ]] || "$python" -m venv target/free-threaded/venv

PYO3_PYTHON=$own build free-threaded --interpreter "$own"
"$own" -m pip uninstall --quiet --yes csplab
"$own" -m pip install --quiet --group portable numpy pandas pytest-xdist target/free-threaded/dist/*.whl
"$own" -m pytest --numprocesses auto "$@"
