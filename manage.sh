#!/bin/sh
# Runs a wearables-mcp command, or pytest for "test", building .venv first if it is missing or out of date.
# Set-up talks on standard error only, because "stdio" owns standard output.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
venv="$root/.venv"

find_python() {
    for candidate in ${PYTHON:-} python3 python3.14 python3.13 python3.12 python3.11; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "Python 3.11 or later is needed: install it, or set PYTHON to its path." >&2
    return 1
}

install() {
    cmp -s "$root/$1" "$venv/$1" && return
    if [ ! -x "$venv/bin/pip" ]; then
        python=$(find_python)
        "$python" -m venv "$venv" >&2 || {
            echo "Could not create $venv. On Debian and Ubuntu, install python3-venv." >&2
            exit 1
        }
    fi
    echo "Installing $1 into $venv (about a minute, once)..." >&2
    "$venv/bin/python" -m pip install --quiet --requirement "$root/$1" </dev/null >&2
    cp "$root/$1" "$venv/$1"
}

if [ "${1:-}" = test ]; then
    shift
    install requirements-dev.txt
    cd "$root"
    exec "$venv/bin/python" -m pytest "$@"
fi

install requirements.txt
exec "$venv/bin/python" "$root/manage.py" "$@"
