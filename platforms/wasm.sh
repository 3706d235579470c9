#!/usr/bin/env bash
# The browser's platform. Usage: wasm.sh tools | wheel | numpy | site | bench [N...] | test-core | test [PYTEST_ARGUMENT...]
source platforms/tools.sh

# These go together, and with the kernel in pyproject.toml's `site` group.
PYODIDE=0.29.5 PYTHON=3.13 ABI=2025_0 EMSCRIPTEN=4.0.9
TARGET=wasm32-unknown-emscripten
PLATFORM=pyemscripten_${ABI}_wasm32
export PYODIDE_FOLDER=$CACHE/pyodide-$PYODIDE/node_modules/pyodide
export CARGO_TARGET_WASM32_UNKNOWN_EMSCRIPTEN_RUSTFLAGS=-Ctarget-feature=+simd128
# Linking at -O1 skips wasm-opt, whose conda-forge build is too old for this Emscripten.
LINK=(-Clink-arg=-O1)

use_compilers() {
    if [[ $(emcc -dumpversion 2>/dev/null) != "$EMSCRIPTEN" ]]; then
        conda_forge emscripten "emscripten=$EMSCRIPTEN"
        export PATH=$CACHE/emscripten/bin:$PATH CONDA_PREFIX=$CACHE/emscripten
    fi
    use_rust $TARGET
}

get_pyodide() {
    debian npm npm
    [[ -d $PYODIDE_FOLDER ]] || npm install --silent --prefix "$CACHE/pyodide-$PYODIDE" pyodide@$PYODIDE
}

case ${1:-} in
tools)
    get_pyodide
    use_compilers
    ;;
wheel)
    use_compilers
    # Without -Bsymbolic, emcc takes Rust's own symbols for exports, and refuses their names.
    MATURIN_PYEMSCRIPTEN_PLATFORM_VERSION=$ABI build wasm --target $TARGET -i python$PYTHON -- \
        "${LINK[@]}" -Clink-arg=-Wl,-Bsymbolic
    ;;
numpy)
    get_pyodide
    use_compilers
    conda_forge numpy-builder python=$PYTHON pip "cython<3.2" meson-python ninja
    PATH=$CACHE/numpy-builder/bin:$PATH
    rm -rf target/wasm/numpy
    python platforms/build_numpy.py "$PYODIDE_FOLDER" $PLATFORM target/wasm/numpy
    ;;
site)
    get_pyodide
    shopt -s nullglob # numpy is there only if it has been built.
    "$BIN/python" platforms/build_site.py "$PYODIDE_FOLDER" site target/wasm/{dist,numpy}/*.whl
    ;;
test-core)
    use_compilers
    LINK+=(-Clink-arg=-sALLOW_MEMORY_GROWTH -Clink-arg=-sSTACK_SIZE=8MB)
    CARGO_TARGET_WASM32_UNKNOWN_EMSCRIPTEN_RUSTFLAGS+=" ${LINK[*]}"
    CARGO_TARGET_WASM32_UNKNOWN_EMSCRIPTEN_RUNNER=node \
        cargo test --locked --lib --target $TARGET --target-dir target/wasm -- "${@:2}"
    ;;
test)
    get_pyodide
    install wasm $PYTHON $PLATFORM
    # Pyodide cannot duplicate its streams' file descriptors.
    node platforms/python.mjs pytest --capture=sys -p no:faulthandler -p no:cacheprovider \
        -o testpaths="${CORE_TESTS[*]}" "${@:2}"
    ;;
bench)
    get_pyodide
    install wasm $PYTHON $PLATFORM
    node platforms/python.mjs vectors "${@:2}"
    ;;
*) fail "expected tools, wheel, numpy, site, bench, test-core or test" ;;
esac
