import json
import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.core.cache import cache
from oauth2_provider import cimd
from oauth2_provider.models import Application

from oauthserver import clients
from oauthserver.models import Grant
from tests.support.http import web
from tests.support.oauth import CLAUDE_CALLBACK, OAuthClient, register

LOOK_ALIKES = [
    "https://claude.ai.evil.example/cb",
    "https://evilclaude.ai/cb",
    "https://sub.claude.ai/cb",
    "https://claude.ai@evil.example/cb",
    "https://evil.example\\@claude.ai/cb",
    "https://evil.example/#@claude.ai",
    "https://evil.example/?https://claude.ai",
    "https://claude.ai:8443/cb",
    "http://claude.ai/cb",
    "https://clаude.ai/cb",
    "https://claude.ai/cb https://evil.example/cb",
    "http://localhost.evil.example/cb",
    "http://127.0.0.1.evil.example/cb",
    "javascript://localhost/%0aalert(1)",
    "cursor://evil/cb",
]


def test_look_alike_origins_are_refused_at_registration_and_at_authorization(server, client, visitor):
    for uri in LOOK_ALIKES:
        assert register(server, redirect_uris=[uri]).json()["error"] == "invalid_redirect_uri", uri
        reply = visitor.get(client.path(redirect_uri=uri))
        assert (reply.status_code, "location" in reply.headers) == (400, False), uri
    assert register(server, redirect_uris=[*LOOK_ALIKES, CLAUDE_CALLBACK]).json()["redirect_uris"] == [CLAUDE_CALLBACK]


def test_a_redirect_that_is_edited_in_later_gets_neither_code_nor_error(client, visitor, alex):
    Application.objects.update(redirect_uris="https://evil.example/cb")

    for changes in ({"redirect_uri": "https://evil.example/cb"}, {"redirect_uri": None}):
        for mistake in ({}, {"response_type": "token"}):
            for form in ({"athletes": [alex.pk], "allow": ""}, {"deny": ""}):
                assert visitor.post(client.path(**changes, **mistake), form).status_code == 400


def test_odd_metadata_is_ignored_or_refused_but_never_crashes(server):
    odd = {"client_name": None, "grant_types": ["client_credentials"], "token_endpoint_auth_method": ["x"], "scope": 5}

    answer = register(server, **odd).json()

    assert (answer["client_name"], answer["grant_types"]) == ("Unnamed client", ["authorization_code", "refresh_token"])
    for body in (b"", b"[]", b"\xff", b'{"redirect_uris": "https://claude.ai/cb"}', b"[" * 9000):
        assert web.post(f"{server}/oauth/register", content=body).status_code == 400
    assert register(server, client_name="x" * 20_000).status_code == 413


def test_a_burst_is_allowed_and_a_flood_is_limited_by_address(server, clock):
    clock.move_to(datetime.now(UTC).replace(second=0))

    def status(address):
        body = {"redirect_uris": [CLAUDE_CALLBACK]}
        return web.post(f"{server}/oauth/register", json=body, headers={"X-Forwarded-For": address}).status_code

    statuses = [status(f"192.0.2.{n}, 198.51.100.1") for n in range(62)]

    assert statuses == [201] * 60 + [429] * 2
    assert status("198.51.100.2") == 201
    claude = OAuthClient(server, "https://claude.ai/oauth/mcp-oauth-client-metadata").path()
    assert web.get(server + claude, headers={"X-Forwarded-For": "198.51.100.1"}).status_code == 302
    assert Application.objects.first().client_secret.startswith("client_sha256$")


def test_clients_that_never_got_consent_are_cleaned_up(server, client, visitor, alex, clock):
    client.connect(visitor, alex)
    Grant.objects.all().delete()
    register(server, client_name="Idle")

    clock.shift(timedelta(days=8))
    register(server, client_name="New")

    assert sorted(Application.objects.values_list("name", flat=True)) == ["New", "Test"]


def certificate_for_localhost(folder):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost")
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
    certificate = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False).sign(
        key, hashes.SHA256()
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (folder / "localhost.pem").write_bytes(certificate.public_bytes(serialization.Encoding.PEM) + private)
    return folder / "localhost.pem"


@pytest.fixture
def vendor(tmp_path, monkeypatch, settings):
    """A host of client documents, over TLS on loopback. Its `replies` are a status and a body by path."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked.append(self.path)
            status, body = site.replies[self.path]
            if status is None:
                site.finished.wait(30)
                return
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Location", "/good")
            self.end_headers()
            self.wfile.write(json.dumps({"client_id": site.url + self.path} | body).encode())

        def log_message(self, *arguments):
            pass

    pem = certificate_for_localhost(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    # The toolkit rightly refuses private addresses, and this host can only be at one.
    monkeypatch.setattr(cimd, "_resolve_and_validate", lambda host, port: ["127.0.0.1"])
    cache.clear()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.socket = tls.wrap_socket(site.socket, server_side=True)
        site.url, site.replies, site.asked = f"https://localhost:{site.server_port}", {}, []
        site.finished = threading.Event()
        settings.OAUTH_CLIENT_DOCUMENTS = "fetch"
        settings.OAUTH_ALLOWED_REDIRECT_ORIGINS = [site.url, "https://claude.ai"]
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        yield site
        site.finished.set()
        site.shutdown()


DOCUMENT = {
    "client_name": "Fetched",
    "redirect_uris": [CLAUDE_CALLBACK, "https://evil.example/cb"],
    "grant_types": ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:jwt-bearer"],
    "token_endpoint_auth_method": "private_key_jwt",
    "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
}


def test_a_fetched_document_works_whatever_else_it_declares(server, vendor, visitor, alex):
    vendor.replies["/good"] = 200, DOCUMENT
    client = OAuthClient(server, f"{vendor.url}/good")

    assert client.athletes(client.connect(visitor, alex)) == ["alex"]
    assert vendor.asked == ["/good"]
    assert visitor.get(client.path(redirect_uri="https://evil.example/cb")).status_code == 400


def test_documents_that_redirect_lie_stall_or_are_huge_are_refused(server, vendor, visitor, settings):
    vendor.replies = {
        "/moved": (302, DOCUMENT),
        "/lying": (200, DOCUMENT | {"client_id": f"{vendor.url}/good"}),
        "/huge": (200, DOCUMENT | {"padding": "x" * 17_000}),
        "/stalled": (None, None),
    }

    for path in vendor.replies:
        assert visitor.get(OAuthClient(server, vendor.url + path).path()).status_code == 400, path
    settings.OAUTH_ALLOWED_REDIRECT_ORIGINS = ["https://claude.ai"]
    assert visitor.get(OAuthClient(server, f"{vendor.url}/unlisted").path()).status_code == 400
    assert vendor.asked == list(vendor.replies)


def test_a_known_clients_details_serve_when_the_fetch_is_blocked(server, vendor, visitor, alex, monkeypatch):
    vendor.replies["/blocked"] = 403, {}
    monkeypatch.setitem(clients.KNOWN, f"{vendor.url}/blocked", ("Known", [CLAUDE_CALLBACK]))
    client = OAuthClient(server, f"{vendor.url}/blocked")

    assert (client.athletes(client.connect(visitor, alex)), vendor.asked) == (["alex"], ["/blocked"])


def test_documents_can_be_turned_off(server, visitor, settings):
    settings.OAUTH_CLIENT_DOCUMENTS = "off"

    assert not web.get(f"{server}/.well-known/oauth-authorization-server").json()[
        "client_id_metadata_document_supported"
    ]
    assert (
        visitor.get(OAuthClient(server, "https://claude.ai/oauth/mcp-oauth-client-metadata").path()).status_code == 400
    )
