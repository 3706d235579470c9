#!/usr/bin/env bash
# Cross-builds for Windows, and runs pytest under Wine. Usage: windows.sh [PYTEST_ARGUMENT...]
source platforms/tools.sh

TARGET=x86_64-pc-windows-gnu
PYTHON=3.11 # Python 3.12 and numpy 2 crash Wine 8.
export WINEPREFIX=$CACHE/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="

debian x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
debian wine wine wine64
conda_forge python-windows --platform win-64 python=$PYTHON
rm -rf "$CACHE/python-windows/lib" # It would hide Lib, as Wine ignores case.
trap 'wineserver --kill || true' EXIT
[[ -d $WINEPREFIX ]] || wine winecfg -v win10

# Rust's random numbers come from a library that Wine 8 lacks.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[[ -f $random ]] || x86_64-w64-mingw32-gcc -shared -o "$random" -x c - -ladvapi32 <<'C'
int SystemFunction036(void *, unsigned long);
int ProcessPrng(void *bytes, unsigned long long size) { return SystemFunction036(bytes, size) & 1; }
C

# conda-forge has no standard library for this target, but has its source.
use_rust $TARGET rust-src
if has_target $TARGET; then
    build windows --target $TARGET
else
    RUSTC_BOOTSTRAP=1 build windows --target $TARGET -Zbuild-std=std,panic_unwind
fi
# pip reads markers as Linux would, so what only Windows needs is named.
install windows $PYTHON win_amd64 colorama tzdata "numpy<2" "pandas<3" pytest-xdist

# Python cannot start under Wine unless its streams are pipes or a terminal.
true | PYTHONPATH=Z:$PWD/target/windows/packages \
    wine "$CACHE/python-windows/python.exe" -m pytest --numprocesses auto "$@" 2>&1 | cat
