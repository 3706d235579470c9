#!/usr/bin/env bash
# Cross-builds for Linux on Arm, and tests under qemu-user.
# Usage: arm.sh test-core [FILTER] | test [PYTEST_ARGUMENT...]
source platforms/tools.sh

TARGET=aarch64-unknown-linux-gnu
PYTHON=3.12
QEMU="qemu-aarch64 -L /usr/aarch64-linux-gnu"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=$QEMU

debian aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
debian qemu-aarch64 qemu-user
use_rust $TARGET

case ${1:-} in
test-core)
    cargo test --locked --lib --target $TARGET --target-dir target/arm -- "${@:2}"
    ;;
test)
    CONDA_OVERRIDE_GLIBC=2.36 conda_forge python-arm --platform linux-aarch64 python=$PYTHON
    build arm --target $TARGET --compatibility linux
    install arm $PYTHON "linux_aarch64 manylinux_2_28_aarch64 manylinux2014_aarch64" \
        numpy pandas pytest-xdist
    # With -0 this script is sys.executable, so subprocesses are emulated too.
    python=$CACHE/python-arm/bin/emulated
    cat >"$python" <<SCRIPT
#!/bin/sh
exec $QEMU -0 "$python" "$CACHE/python-arm/bin/python$PYTHON" "\$@"
SCRIPT
    chmod +x "$python"
    # Emulation is too slow for the tests that race a clock, and for 18 queens. qemu 7 itself
    # aborts when a forked child starts threads.
    left_out="time_limit or interrupts or known_counts and 18 or forked"
    PYTHONPATH=$PWD/target/arm/packages "$python" -m pytest --numprocesses auto \
        -o testpaths="${CORE_TESTS[*]}" -k "not ($left_out)" "${@:2}"
    ;;
*) fail "expected test-core or test" ;;
esac
