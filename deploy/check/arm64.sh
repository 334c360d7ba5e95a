#!/bin/bash
# Runs the arm64 binary that build.sh left in FOLDER under qemu-user: a whole build, which uses SQLite and tree-sitter.
# qemu-user offers no tier of the sandbox, and the tools that Forge starts are this machine's own.
#
#     arm64.sh FOLDER
set -euo pipefail
work=$(realpath "$1")

forge() { qemu-aarch64 -L "$work/arm64/usr/aarch64-linux-gnu" "$work/arm64/out/forge" "$@"; }

export FORGE_SANDBOX=process FORGE_DATA_DIR=$work/arm64-data FORGE_CACHE_DIR=${FORGE_CACHE_DIR:-$work/arm64-cache}
forge version | grep linux/arm64
forge build "Library API: books with a title, a unique ISBN and a price"
