# Each target sets up what it needs in .venv. Only Rust, Python and make must be installed.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
export VIRTUAL_ENV := $(CURDIR)/.venv
export PYO3_PYTHON := $(BIN)/python

.PHONY: run test test-core test-slow test-browser test-install lint lint-core lint-js lint-workflows
.PHONY: wheel bench build wasm-wheel site test-site test-wasm test-wasm-core test-windows test-arm
.PHONY: bench-wasm wasm-numpy test-arm-core test-free-threaded test-soak docs

run: build
	"$(BIN)/python" -m csplab lab

test: test-core build .venv/group-test
	"$(BIN)/python" -m pytest --numprocesses auto

test-core:
	cargo test --locked --lib

test-slow: build .venv/group-test
	"$(BIN)/python" -m pytest -m "slow and not site and not soak" --numprocesses auto

test-soak: build .venv/group-test
	"$(BIN)/python" -m pytest -m soak --numprocesses auto

test-browser: build .venv/group-browser
	"$(BIN)/python" -m pytest -m browser

test-install: wheel .venv/group-test
	"$(BIN)/python" -m pytest -m install --numprocesses auto

lint: lint-core build .venv/group-lint
	"$(BIN)/ruff" format --check
	"$(BIN)/ruff" check
	"$(BIN)/lint-imports" --no-cache
	"$(BIN)/mypy"
	"$(BIN)/python" -m mypy.stubtest csplab._core

lint-core: .venv/ready
	cargo fmt --check
	cargo clippy --locked --all-targets --all-features -- -D warnings

# Needs Node.js.
lint-js:
	npx --yes oxlint@1 --deny-warnings -D correctness -D suspicious python/csplab/widgets platforms

lint-workflows:
	platforms/lint.sh

# The API page imports the package, so that is built first.
docs: build .venv/group-docs
	rm -rf target/docs
	"$(BIN)/python" -m sphinx --fail-on-warning --quiet --fresh-env --doctree-dir target/doctrees \
		docs target/docs

# On Linux, zig links against an old glibc, so that the wheel runs on any distribution.
wheel: .venv/group-wheel
	rm -rf dist
	PATH="$(BIN):$$PATH" maturin build --release --locked --out dist --target-dir target/wheel \
		$(if $(filter Linux,$(shell uname)),--zig --compatibility manylinux2014)

# Measures the wheel as it is shipped.
bench: wheel .venv/group-bench
	"$(BIN)/python" -m pip install --quiet --upgrade --target target/bench dist/*.whl
	PYTHONPATH=target/bench "$(BIN)/python" benches/run.py $(ARGS)

build: .venv/ready
	"$(BIN)/maturin" develop --release --locked

# Other platforms. Their scripts fetch toolchains into ~/.cache/csplab, or CSPLAB_CACHE.
# ARGS goes to pytest or, for a core, to the Rust tests.

wasm-wheel: .venv/ready
	platforms/wasm.sh wheel

# Takes minutes, so it is apart. A site that is built afterwards has numpy.
wasm-numpy:
	platforms/wasm.sh numpy

site: wasm-wheel .venv/group-site
	platforms/wasm.sh site

test-site: site build .venv/group-browser
	"$(BIN)/python" -m pytest -m "site and not slow" tests/project/test_site.py $(ARGS)

test-wasm: wasm-wheel
	platforms/wasm.sh test $(ARGS)

bench-wasm: wasm-wheel
	platforms/wasm.sh bench $(ARGS)

test-wasm-core:
	platforms/wasm.sh test-core $(ARGS)

test-windows: .venv/ready
	platforms/windows.sh $(ARGS)

test-arm: .venv/ready
	platforms/arm.sh test-core
	platforms/arm.sh test $(ARGS)

test-arm-core:
	platforms/arm.sh test-core $(ARGS)

test-free-threaded: .venv/ready
	platforms/free-threaded.sh $(ARGS)

.venv/ready:
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet "pip>=25.1" "maturin>=1.16,<2"
	touch $@

.venv/group-%: pyproject.toml .venv/ready
	"$(BIN)/python" -m pip install --quiet --group $*
	touch $@
