#!/usr/bin/env bash
# Lints the workflows and the shell scripts.
source platforms/tools.sh

if ! command -v actionlint >/dev/null || ! command -v shellcheck >/dev/null; then
    conda_forge linters actionlint shellcheck
    PATH=$CACHE/linters/bin:$PATH
fi
actionlint
shellcheck --external-sources .ci/run platforms/*.sh
