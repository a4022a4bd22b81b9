"""What each client is documented or reported to send, from discovery to a refreshed call."""

import re
from dataclasses import dataclass, field

import pytest

from tests.support.http import web
from tests.support.mcp import HEADERS
from tests.support.oauth import CLAUDE_CALLBACK, PASSWORD, OAuthClient, Visitor, query_of

BASE = ["authorization_code", "refresh_token"]
JWT_BEARER, DEVICE_CODE = "urn:ietf:params:oauth:grant-type:jwt-bearer", "urn:ietf:params:oauth:grant-type:device_code"
CHATGPT_CALLBACK = "https://chatgpt.com/connector_platform_oauth_redirect"
CURSOR = [
    "cursor://anysphere.cursor-mcp/oauth/callback",
    "https://www.cursor.com/agents/mcp/oauth/callback",
    "http://localhost:8787/callback",
]
VS_CODE = [
    "https://insiders.vscode.dev/redirect",
    "https://vscode.dev/redirect",
    "http://127.0.0.1/",
    "http://127.0.0.1:33418/",
]


@dataclass
class Replay:
    name: str
    redirect: str
    document: str | None = None
    registration: dict = field(default_factory=dict)
    scope: str | None = "read offline_access"
    extra: dict = field(default_factory=dict)
    probe: str = "POST"


def registering(name, redirect, method="none", *, uris=None, grants=BASE, metadata=None, **options):
    body = {"client_name": name, "redirect_uris": uris or [redirect], "token_endpoint_auth_method": method}
    body |= {"grant_types": grants, "response_types": ["code"]} | (metadata or {})
    return Replay(name, redirect, registration=body, **options)


NATIVE = {"application_type": "native"}
REPLAYS = [
    Replay("Claude", CLAUDE_CALLBACK, "https://claude.ai/oauth/mcp-oauth-client-metadata"),
    registering("Claude", CLAUDE_CALLBACK, "client_secret_post", grants=[*BASE, JWT_BEARER], scope="read"),
    registering("claudeai", CLAUDE_CALLBACK, metadata={"scope": "claudeai"}, scope="claudeai"),
    Replay(
        "ChatGPT",
        CHATGPT_CALLBACK,
        "https://chatgpt.com/oauth/client.json",
        extra={"state": "s" * 521, "id_token_hint": "x"},
    ),
    Replay("ChatGPT", "https://chatgpt.com/connector/oauth/aB3_x", "https://chatgpt.com/oauth/aB3_x/client.json"),
    *(
        registering("ChatGPT", CHATGPT_CALLBACK, method)
        for method in ("none", "client_secret_post", "client_secret_basic")
    ),
    Replay(
        "Claude Code",
        "http://localhost:51234/callback",
        "https://claude.ai/oauth/claude-code-client-metadata",
        extra={"prompt": "consent"},
    ),
    registering("Claude Code", "http://localhost:51235/callback", uris=["http://localhost:40000/callback"]),
    Replay("Codex", "http://127.0.0.1:51236/callback", "https://chatgpt.com/oauth/codex/client.json", probe="GET"),
    Replay(
        "Codex", "http://127.0.0.1:51237/callback/Zx9", "https://chatgpt.com/oauth/codex/Zx9/client.json", probe="GET"
    ),
    registering("Codex", "http://127.0.0.1:51238/callback", metadata=NATIVE, probe="GET"),
    *(registering("Cursor", redirect, uris=CURSOR) for redirect in CURSOR),
    registering("Cursor", CURSOR[0]),
    Replay(
        "Visual Studio Code",
        "http://127.0.0.1:33419/",
        "https://vscode.dev/oauth/client-metadata.json",
        scope="read",
        extra={"state": "abc"},
    ),
    registering(
        "Visual Studio Code",
        VS_CODE[1],
        uris=VS_CODE,
        grants=[*BASE, DEVICE_CODE],
        metadata=NATIVE | {"client_uri": "https://code.visualstudio.com"},
    ),
    registering("MCP Inspector", "http://localhost:6274/oauth/callback", metadata=NATIVE | {"scope": ""}, scope=None),
]


@pytest.mark.parametrize(
    "replay", REPLAYS, ids=lambda each: f"{each.name} by {'document' if each.document else 'registration'}"
)
def test_a_client_connects_and_stays_connected(server, alex, kim, replay):
    challenge = web.request(replay.probe, f"{server}/mcp")
    assert challenge.status_code == 401
    resource = web.get(re.search(r'resource_metadata="([^"]+)"', challenge.headers["www-authenticate"])[1]).json()
    (issuer,) = resource["authorization_servers"]
    metadata = web.get(f"{issuer}/.well-known/oauth-authorization-server").json()
    assert (resource["resource"], metadata["issuer"]) == (f"{server}/mcp", issuer)

    if replay.document:
        assert metadata["client_id_metadata_document_supported"]
        client = OAuthClient(server, replay.document, replay.redirect)
    else:
        registered = web.post(metadata["registration_endpoint"], json=replay.registration)
        answer, method = registered.json(), replay.registration["token_endpoint_auth_method"]
        assert (registered.status_code, answer["token_endpoint_auth_method"]) == (201, method)
        assert (answer["redirect_uris"], answer["grant_types"]) == (replay.registration["redirect_uris"], BASE)
        assert not [value for value in answer.values() if value in (None, "")]
        client = OAuthClient(
            server, answer["client_id"], replay.redirect, answer.get("client_secret"), "basic" in method
        )

    path, person = client.path(scope=replay.scope, resource=resource["resource"], **replay.extra), Visitor(server)
    assert metadata["authorization_endpoint"] == server + path.partition("?")[0]
    sign_in_page = person.get(path).headers["location"]
    back = person.post(sign_in_page, {"username": "coach", "password": PASSWORD}).headers["location"]
    assert replay.name in person.get(back).text
    allowed = person.post(back, {"athletes": [kim.pk], "allow": "Allow"})
    returned = query_of(allowed.headers["location"])
    assert (allowed.status_code, allowed.headers["location"].partition("?")[0]) == (302, replay.redirect)
    assert (returned["state"], returned["iss"]) == (replay.extra.get("state", "the state"), issuer)

    tokens = client.exchange(returned["code"], resource=resource["resource"]).raise_for_status().json()
    assert (tokens["token_type"], tokens["expires_in"] >= 3600, client.athletes(tokens)) == ("Bearer", True, ["kim"])
    renewed = client.refresh(tokens, resource=resource["resource"], scope=f"{replay.scope} offline_access").json()
    assert (renewed["refresh_token"] != tokens["refresh_token"], client.athletes(renewed)) == (True, ["kim"])

    headers = HEADERS | {
        "Authorization": f"bearer {renewed['access_token']}",
        "Mcp-Session-Id": "from before a restart",
    }
    for origin in ({}, {"Origin": "https://claude.ai"}):
        listing = web.post(
            f"{server}/mcp/", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}, headers=headers | origin
        )
        assert len(listing.json()["result"]["tools"]) > 20
