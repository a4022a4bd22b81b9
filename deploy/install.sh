#!/bin/bash
# Installs or upgrades wearables-mcp from this clone, as a service behind Caddy. Data and settings are kept.
set -euo pipefail
umask 022

usage="Usage: sudo deploy/install.sh [--no-proxy | --proxy] [HOST_NAME]"
deploy=$(cd "$(dirname "$0")" && pwd)
home=/opt/wearables-mcp
data=/var/lib/wearables-mcp
caddyfile=/etc/caddy/Caddyfile
host=""
wants_proxy=true
[ ! -e "$home/no-proxy" ] || wants_proxy=false

fail() {
    echo "$*" >&2
    exit 1
}

as_service() {
    (cd / && runuser -u wearables -- "$@")
}

read_arguments() {
    for argument in "$@"; do
        case $argument in
        --no-proxy) wants_proxy=false ;;
        --proxy) wants_proxy=true ;;
        -h | --help) echo "$usage" && exit ;;
        -*) fail "$usage" ;;
        *) host=$argument ;;
        esac
    done
}

choose_host() {
    local current label='[a-z0-9]([a-z0-9-]*[a-z0-9])?'
    current=$(sed -n 's|^PUBLIC_URL=https://||p' "$data/.env" 2>/dev/null || true)
    if [ -z "$host" ]; then
        read -r -p "Host name of this server [${current:-such as wearables.example.org}]: " host || true
    fi
    host=${host:-$current}
    host=${host,,}
    host=${host#https://}
    host=${host%/}
    if ! [[ $host =~ ^($label\.)+[a-z][a-z0-9-]*$ ]]; then
        fail "Give a host name whose DNS record points here, such as wearables.example.org, with no port or path."
    fi
}

caddyfile_is_free() {
    local packaged
    [ -e "$caddyfile" ] || return 0
    ! cmp -s "$caddyfile" "$home/Caddyfile.installed" || return 0
    packaged=$(dpkg-query --showformat='${Conffiles}' --show caddy 2>/dev/null || true)
    [[ $packaged == *"$(md5sum <"$caddyfile" | cut -d ' ' -f 1)"* ]]
}

check_machine() {
    [ "$(id -u)" = 0 ] || fail "Run it as root. $usage"
    if ! command -v apt-get >/dev/null || [ ! -d /run/systemd/system ]; then
        fail "This needs Debian 12, Ubuntu 24.04 or later, running systemd. Elsewhere, use Docker: see docs/deploy.md."
    fi
    if $wants_proxy && ! caddyfile_is_free; then
        fail "$caddyfile has been edited, so it is yours: add --no-proxy, and see deploy/Caddyfile for what it needs."
    fi
    if ! systemctl is-active --quiet wearables-mcp && (: </dev/tcp/127.0.0.1/8000) 2>/dev/null; then
        fail "Something else listens on port 8000, perhaps the demo: stop it, and run this again."
    fi
}

install_packages() {
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -qq
    apt-get install -y -qq python3 python3-venv curl ca-certificates >/dev/null
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "This needs Python 3.11: use Debian 12, Ubuntu 24.04 or later."
    if $wants_proxy; then
        apt-get install -y -qq caddy >/dev/null
    fi
}

# The new version is built beside the running one, so a failed build leaves that untouched.
install_program() {
    local release
    mkdir -p "$home"
    release=$(mktemp -d "$home/release-XXXXXX")
    chmod 755 "$release"
    "$deploy/build-venv.sh" "$release" || {
        rm -rf "$release"
        fail "The program could not be built, so nothing was changed: see the error above."
    }
    ln -sfn "$release" "$home/current"
    install -m 755 "$deploy/wearables-mcp.sh" /usr/local/bin/wearables-mcp
}

write_settings() {
    id wearables >/dev/null 2>&1 || useradd --system --user-group --home-dir "$data" --shell /usr/sbin/nologin wearables
    install -d -o wearables -g wearables -m 700 "$data"
    as_service touch "$data/.env"
    as_service chmod 600 "$data/.env"
    if as_service grep -q '^PUBLIC_URL=' "$data/.env"; then
        as_service sed -i "s|^PUBLIC_URL=.*|PUBLIC_URL=https://$host|" "$data/.env"
    else
        printf '\nPUBLIC_URL=https://%s\n' "$host" | as_service tee -a "$data/.env" >/dev/null
    fi
}

start_server() {
    install -m 644 "$deploy/wearables-mcp.service" /etc/systemd/system/
    systemctl daemon-reload
    systemctl enable --quiet wearables-mcp
    systemctl restart wearables-mcp
    curl --silent --fail --noproxy '*' --retry 90 --retry-delay 1 --retry-all-errors --max-time 30 \
        http://127.0.0.1:8000/healthz | grep -q '"status": "ok"' ||
        fail "The server did not start. To see why: journalctl -u wearables-mcp"
    find "$home" -maxdepth 1 -name 'release-*' ! -samefile "$home/current/" -exec rm -rf {} +
}

start_proxy() {
    rm -f "$home/no-proxy"
    sed -e "s|{\$WEARABLES_HOST}|$host|" "$deploy/Caddyfile" | tee "$home/Caddyfile.installed" >"$caddyfile"
    systemctl enable --quiet caddy
    systemctl reload-or-restart caddy ||
        fail "Caddy did not start. If another web server has port 80 or 443, add --no-proxy. See: journalctl -u caddy"
}

read_arguments "$@"
check_machine
choose_host
echo "Installing packages and building the program, which takes a few minutes..."
install_packages
install_program
write_settings
start_server
if $wants_proxy; then
    start_proxy
    echo "Caddy fetches a certificate once $host points here and ports 80 and 443 are open."
else
    touch "$home/no-proxy"
    echo "Have your proxy pass https://$host to 127.0.0.1:8000, and log no requests."
fi
echo "Check everything with: sudo wearables-mcp doctor"
echo
last_words=$(cd / && /usr/local/bin/wearables-mcp setup_link --if-needed)
[[ $last_words != http* ]] || echo "Open this link within an hour to create your account. It works once:"
echo "$last_words"
