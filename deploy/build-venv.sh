#!/bin/sh
# Builds the wheel, and installs it with pinned dependencies into a new virtual environment.
# The image, the installer and CI all do it this way.
set -eu

venv=${1:?Usage: build-venv.sh FOLDER}
source=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
wheels=$(mktemp -d)
trap 'rm -rf "$wheels"' EXIT
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1

python3 -m venv "$venv"
"$venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$wheels" "$source"
set -- "$wheels"/*.whl
# The development pins include the others, and PostgreSQL's driver too.
"$venv/bin/pip" install --quiet --constraint "$source/requirements-dev.txt" "${1}[postgres]"
