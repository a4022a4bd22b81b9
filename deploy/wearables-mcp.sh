#!/bin/sh
# Installed as /usr/local/bin/wearables-mcp. Runs a command as the service's user, on the service's data.
set -eu

if [ "$(id -u)" != 0 ]; then
    echo "Run it as root: sudo wearables-mcp $*" >&2
    exit 1
fi
export DATA_DIR=/var/lib/wearables-mcp
if ! runuser -u wearables -- test -x "$PWD"; then
    cd "$DATA_DIR"
    echo "The service's user cannot open this folder, so file names are relative to $DATA_DIR." >&2
fi
exec runuser -u wearables -- /opt/wearables-mcp/current/bin/wearables-mcp "$@"
