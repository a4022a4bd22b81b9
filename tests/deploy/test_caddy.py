"""The shipped Caddyfile under real Caddy, with its internal certificate."""

import json
import subprocess

import pytest

from tests.support import http
from tests.support.commands import ROOT, free_port, is_listening, program, wait_until
from tests.support.http import web
from tests.support.mcp import HEADERS, Assistant, column
from tests.support.oauth import PASSWORD, OAuthClient, Visitor
from wearables.models import User

CADDYFILE = ["--config", ROOT / "deploy/Caddyfile", "--adapter", "caddyfile"]
LOOPBACK_ONLY = "admin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"


@pytest.fixture
def caddy_home(tmp_path):
    return {name: str(tmp_path) for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")}


def test_it_is_valid_for_a_public_host(caddy_home):
    env = caddy_home | {"WEARABLES_HOST": "wearables.example.org"}

    assert subprocess.run([program("caddy"), "validate", *CADDYFILE], env=env, capture_output=True).returncode == 0


def test_oauth_and_sse_pass_through_and_no_secret_reaches_its_log(cli, ring, settings, caddy_home, tmp_path):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    User.objects.create_superuser("operator", password=PASSWORD)
    alex = ring()
    alex.add_night(1, hours=7.5)
    alex.sync()
    url, caddy_path = f"https://localhost:{free_port()}", program("caddy")
    server = cli.serve("--no-sync", PUBLIC_URL=url)
    caddy = cli.start_program(
        *(caddy_path, "run", *CADDYFILE),
        **caddy_home,
        WEARABLES_HOST=url,
        WEARABLES_UPSTREAM=server.url.removeprefix("http://"),
        WEARABLES_RESTART_WAIT="0s",
        CADDY_GLOBAL_OPTIONS=LOOPBACK_ONLY,
    )
    caddy.expect("certificate obtained successfully")
    wait_until(lambda: is_listening(url))
    root_certificate = tmp_path / "caddy/pki/authorities/local/root.crt"
    http.trusted.load_verify_locations(root_certificate)

    pointer = web.post(f"{url}/mcp").headers["www-authenticate"].split('"')[1]
    (issuer,) = web.get(pointer).json()["authorization_servers"]
    assert web.get(f"{issuer}/.well-known/oauth-authorization-server").json()["token_endpoint"] == f"{url}/oauth/token"
    client = OAuthClient.registered(url, token_endpoint_auth_method="client_secret_basic")
    tokens = client.refresh(client.connect(Visitor(url).sign_in("operator"), alex.athlete)).json()
    by_oauth = Assistant(url, tokens["access_token"])
    assert column(by_oauth.call("get_sleep"), "total_h") == {str(alex.day(1)): 7.5}
    assert "Secure" in web.get(f"{url}/login/").headers["set-cookie"]
    assert web.post(f"{url}/login/", content=b" " * 1_100_000).status_code == 413
    assert "Authorization header reaches" in cli.run("doctor", PUBLIC_URL=url, SSL_CERT_FILE=root_certificate).stdout

    by_key = Assistant.with_key(url, [alex])
    with web.stream("GET", f"{url}/{by_key.key}/sse") as stream:
        data = (line.removeprefix("data: ") for line in stream.iter_lines() if line.startswith("data: "))
        web.post(url + next(data), json={"jsonrpc": "2.0", "id": 7, "method": "ping"}).raise_for_status()
        assert json.loads(next(data)) == {"jsonrpc": "2.0", "id": 7, "result": {}}
        server.process.kill()
        wait_until(lambda: not is_listening(server.url))

    assert web.post(by_key.url, headers=HEADERS | {"Referer": by_key.url}).status_code == 502
    assert by_oauth.post("ping").status_code == 502
    caddy.expect("connection refused")
    assert [secret for secret in (by_key.key, by_oauth.key, "Authorization") if secret in caddy.output] == []
